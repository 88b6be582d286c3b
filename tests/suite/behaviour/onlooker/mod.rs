//! Throws seeded levels and kinds at the engine, and looks for what a player would call a fault.

mod stage;

use glam::Vec2;
use hordekeep::{EventKind, Kind, MonsterInfo, Order, Personality, State, Target};
use rayon::prelude::*;

use stage::Stage;

/// Faults are judged over windows of this many ticks.
const WINDOW: usize = 300;
const WINDOWS: usize = 4;
/// A movement of this many tiles is two pixels, at 32 to a tile.
const VISIBLE: f32 = 1.0 / 16.0;
const PLAYER_RADIUS: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
enum Fault {
    IsStuck,
    IgnoresAPlayer,
    Trembles,
    FlipsBetweenStates,
    SetsOutAgainAndAgain,
}

/// A monster after one tick.
struct Frame {
    info: MonsterInfo,
    /// Whether it stayed calm, though the tick found a player in its plain view.
    overlooks_a_player: bool,
    faces_someone: bool,
    /// Whether it stands under a command, or stands to attack someone whom it swarms to.
    may_stand: bool,
}

/// Every frame of one monster so far.
struct Film<'a> {
    stage: &'a Stage,
    kind: &'a Kind,
    frames: &'a [Frame],
}

fn kind_of<'a>(stage: &'a Stage, info: &MonsterInfo) -> &'a Kind {
    &stage.world.config().kinds[info.kind.index()]
}

fn degrees_aside(info: &MonsterInfo, place: Vec2) -> f32 {
    let gaze = Vec2::from_angle(info.facing.to_radians());
    gaze.angle_to(place - info.position).abs().to_degrees()
}

fn frame(stage: &Stage, index: usize, before: &MonsterInfo, info: MonsterInfo) -> Frame {
    let (id, order) = (stage.monsters[index], stage.orders[index]);
    let (kind, world) = (kind_of(stage, &info), &stage.world);
    let is_in_plain_view = |at: Vec2| {
        before.position.distance(at) < kind.sight - 0.1
            && degrees_aside(before, at) < kind.fov / 2.0 - 1.0
            && stage.is_clear(before.position, at)
    };
    let players = || world.players().map(|(_, at)| at);
    let has_raised = |kind| (world.events().iter()).any(|it| (it.monster, it.kind) == (id, kind));
    // A command may tell it to pass him by, up to and on the tick that ends the command.
    let must_heed = |at| match order {
        Some(_) if has_raised(EventKind::Arrived) || has_raised(EventKind::GaveUp) => false,
        Some(Order::Move(_) | Order::Hold) => before.goal.or(info.goal).is_none(),
        Some(Order::AttackMove(_)) => stage.can_get_at(kind, info.position, at, 0.0),
        _ => true,
    };
    let overlooks_a_player =
        !info.state.is_alert() && players().any(|at| is_in_plain_view(at) && must_heed(at));
    Frame {
        faces_someone: overlooks_a_player && players().any(|at| degrees_aside(&info, at) < 10.0),
        may_stand: match info.state {
            State::Chase => matches!(order, Some(Order::Hold | Order::Move(_))),
            State::Swarm => has_raised(EventKind::Attack),
            _ => false,
        },
        overlooks_a_player,
        info,
    }
}

impl Film<'_> {
    fn fault(&self) -> Option<Fault> {
        let faults = [
            (self.is_stuck(), Fault::IsStuck),
            (self.ignores_a_player(), Fault::IgnoresAPlayer),
            (self.swings() > 15, Fault::Trembles),
            (self.changes_of_state() > 15, Fault::FlipsBetweenStates),
            (self.is_a_yo_yo(), Fault::SetsOutAgainAndAgain),
        ];
        (faults.into_iter()).find_map(|(is_seen, fault)| is_seen.then_some(fault))
    }

    fn window(&self) -> &[Frame] {
        &self.frames[self.frames.len() - WINDOW..]
    }

    fn last(&self) -> &MonsterInfo {
        &self.frames[self.frames.len() - 1].info
    }

    /// It has somewhere to go and a way there, is in no queue, and stays where it is.
    fn is_stuck(&self) -> bool {
        let last = self.last();
        let stays = |frame @ Frame { info, .. }: &Frame| {
            !frame.may_stand
                && info.position.distance(last.position) < 0.3
                && !matches!(info.state, State::Watch | State::Flee)
                && info.goal.is_some()
        };
        let has_way = |Frame { info, .. }: &Frame| {
            let (goal, reach) = destination(self.stage, info);
            goal.distance(info.position) > reach + 0.1
                && (self.stage).can_get_at(self.kind, info.position, goal, reach)
        };
        self.window().iter().all(stays) && self.window().iter().all(has_way) && !self.is_queueing()
    }

    /// Whether it is in a throng of hunters whose front has come within reach of its target.
    fn is_queueing(&self) -> bool {
        let stage = self.stage;
        // A command may only just have called the throng away.
        if (stage.last_command).is_some_and(|tick| stage.world.tick() < tick + 15) {
            return true;
        }
        let infos = (stage.monsters.iter()).map(|&id| stage.world.monster(id).unwrap());
        let mut others: Vec<_> = infos.filter(|info| info.target.is_some()).collect();
        let mut throng = Vec::from_iter(self.last().target.map(|_| *self.last()));
        while let Some(one) = throng.pop() {
            let is_there = matches!(one.state, State::Chase | State::Swarm) && {
                let (goal, reach) = destination(stage, &one);
                goal.distance(one.position) <= reach + 0.1
            };
            if is_there {
                return true;
            }
            throng.extend(others.extract_if(.., |other| {
                let radii = kind_of(stage, &one).radius + kind_of(stage, other).radius;
                one.position.distance(other.position) < radii + VISIBLE
            }));
        }
        false
    }

    /// A monster on a leash may heed a player by watching him, or be on its way home.
    fn ignores_a_player(&self) -> bool {
        let stands_by = |frame: &Frame| {
            frame.overlooks_a_player && !frame.faces_someone && frame.info.goal.is_none()
        };
        match self.kind.leash > 0.0 {
            true => (self.window().windows(90)).any(|frames| frames.iter().all(stands_by)),
            false => self.window().iter().any(|frame| frame.overlooks_a_player),
        }
    }

    /// How often it turns back, having gone far enough each way to be seen.
    fn swings(&self) -> usize {
        let (mut from, mut course, mut count) = (self.window()[0].info.position, Vec2::ZERO, 0);
        for Frame { info, .. } in self.window() {
            let way = info.position - from;
            if way.length() > VISIBLE {
                count += usize::from(way.dot(course) < 0.0);
                (from, course) = (info.position, way);
            }
        }
        count
    }

    fn spells(&self) -> impl Iterator<Item = &[Frame]> {
        self.window().chunk_by(|a, b| a.info.state == b.info.state)
    }

    fn changes_of_state(&self) -> usize {
        self.spells().count() - 1
    }

    /// A hunter that does not roam gives up more than twice on players who have never moved.
    fn is_a_yo_yo(&self) -> bool {
        let gives_up =
            |pair: &&[Frame]| pair[0].info.target.is_some() && pair[1].info.target.is_none();
        !self.stage.is_lively()
            && !self.kind.roams
            && self.kind.personality == Personality::Aggressive
            && self.frames.windows(2).filter(gives_up).count() > 2
    }

    fn describe(&self) -> String {
        let spell = |run: &[Frame]| format!("{} {}", run[0].info.state.name(), run.len());
        let spells: Vec<_> = self.spells().take(8).map(spell).collect();
        let (tick, at) = (self.frames.len(), self.last().position);
        format!("by tick {tick}, at {at:.2}: {spells:?}")
    }
}

/// Where a monster that has a goal is bound, and how near it must come.
fn destination(stage: &Stage, info: &MonsterInfo) -> (Vec2, f32) {
    let (kind, goal) = (kind_of(stage, info), info.goal.unwrap());
    let reach = kind.reach.max(kind.radius + PLAYER_RADIUS);
    match (info.state, info.target) {
        (State::Swarm, Some(Target::Player(id))) => {
            (stage.world.player_position(id).unwrap(), kind.radius + 0.5)
        }
        (State::Chase, _) => (goal, reach),
        _ => (goal, 1.0),
    }
}

fn first_fault(seed: u64) -> Option<String> {
    let mut stage = Stage::new(seed);
    let mut reels: Vec<Vec<Frame>> = stage.monsters.iter().map(|_| Vec::new()).collect();
    let info = |stage: &Stage, index: usize| stage.world.monster(stage.monsters[index]).unwrap();
    let mut before = Vec::from_iter((0..reels.len()).map(|index| info(&stage, index)));
    for _ in 0..WINDOWS {
        for _ in 0..WINDOW {
            stage.play();
            stage.world.step();
            for (index, (reel, before)) in reels.iter_mut().zip(&mut before).enumerate() {
                let now = info(&stage, index);
                let before = std::mem::replace(before, now);
                reel.push(frame(&stage, index, &before, now));
            }
        }
        for (index, frames) in reels.iter().enumerate() {
            let (stage, kind) = (&stage, kind_of(&stage, &frames[0].info));
            let film = Film {
                stage,
                kind,
                frames,
            };
            if let Some(fault) = film.fault() {
                let scene = film.describe();
                return Some(format!("seed {seed}, monster {index}: {fault:?} {scene}"));
            }
        }
    }
    None
}

/// `HORDEKEEP_SEEDS` is a count of seeds, such as 5000, or a list of them, such as `17,` or `3,17`.
#[test]
fn no_monster_does_what_a_player_would_call_a_fault() {
    let given = std::env::var("HORDEKEEP_SEEDS").unwrap_or("300".into());
    let seeds: Vec<u64> = match given.parse() {
        Ok(count) => (0..count).collect(),
        Err(_) => (given.split_terminator(',').map(|it| it.parse().unwrap())).collect(),
    };
    let faults: Vec<_> = seeds.into_par_iter().filter_map(first_fault).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
