//! A monster as version 2 stored it, when all states shared one memory. Version 1's becomes this.

use serde::Deserialize;

use super::{Crumb, Handle, Point, Slots};
use crate::base::{self, ColdSort, TargetKey};
use crate::model::memory::{Chase, Flight, Journey, Progress, Stun, Swarm};
use crate::model::{self, Activity, Gait, SlotsRecord};
use crate::nav::Planner;
use crate::save::monsters::{BATCH, write_batch, write_route};
use crate::save::{Sink, damaged, require};
use crate::{Result, Sense, grid};

/// A place, a velocity and a facing.
pub type Body = (Point, [i16; 2], u16);
/// A place, a velocity and a tick.
pub type Sighting = (Point, [i16; 2], u32);

#[derive(Deserialize)]
pub struct Monster {
    pub kind: u8,
    pub body: Body,
    pub intent: Intent,
    pub memory: Memory,
    pub user_data: u64,
    pub crumbs: Vec<Crumb>,
    /// A goal, and tiles as little-endian pairs of `u16`.
    pub route: Option<(Point, Vec<u8>)>,
    pub post: Option<(Point, u16)>,
    pub round: Vec<Point>,
}

#[derive(Deserialize)]
pub struct Intent {
    pub state: State,
    /// The numbers of the variants of today's enums, which only grow at their ends.
    sense: usize,
    gait: usize,
    target: Option<i32>,
    aim: Point,
    queues: bool,
    ring_bearing: u8,
    spin: i16,
}

#[derive(Deserialize, PartialEq)]
#[rustfmt::skip]
pub enum State {
    Patrol, Idle, Chase, Track, Search, Confused, Watch, Flee, Investigate, Stunned, Swarm,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[rustfmt::skip]
pub enum Errand { #[default] Roam, Order, Noise, Round, Home, Detour }

#[derive(Default, Deserialize)]
pub struct Memory {
    pub id: Handle,
    pub goal: Option<Point>,
    pub errand: Errand,
    pub timer: u32,
    pub steady_until: u32,
    pub ready: u32,
    /// Ticks of distress, and the tick on which it had that many.
    pub distress: [u32; 2],
    /// The distance at the last check of progress or, for a swarmer, at the end of its leg.
    pub mark: f32,
    pub sighting: Sighting,
    pub leg: u16,
    pub stop: u16,
    pub stalls: u8,
    pub evictions: u8,
    pub hugs_corner: bool,
    pub is_diverted: bool,
    pub is_rerouting: bool,
    pub is_leashed: bool,
    pub is_baffled: bool,
    pub has_claimed: bool,
}

/// Writes every section that the monsters' records give.
pub fn write(mut monsters: Vec<Monster>, slots: Slots, to: &mut impl Sink) -> Result<()> {
    monsters.cold_sort_by_key(|monster| monster.id().slot());
    let ids = monsters.iter().map(Monster::id);
    require(ids.eq(living(slots)?), "a monster is missing")?;
    let mut bytes = Vec::new();
    for batch in monsters.chunks(BATCH) {
        let batch: Option<Vec<_>> = batch.iter().map(Monster::upgraded).collect();
        bytes.clear();
        write_batch(
            &batch.ok_or_else(|| damaged("a monster is wrong"))?,
            &mut bytes,
        );
        to.extend("monsters", &bytes);
    }
    write_routes(&monsters, to)?;
    to.put_each("user_data", by_slot(&monsters, |one| one.user_data));
    to.put_each("trails", by_slot(&monsters, |one| one.crumbs.clone()));
    to.put_each(
        "posts",
        by_slot(&monsters, |one| one.post.unwrap_or_default()),
    );
    to.put_each("rounds", by_slot(&monsters, |one| one.round.clone()));
    to.put_each("sightings", by_slot(&monsters, |one| one.memory.sighting));
    Ok(())
}

/// The planner chooses the form of each route's tiles.
fn write_routes(monsters: &[Monster], to: &mut impl Sink) -> Result<()> {
    let (mut planner, mut bytes) = (Planner::default(), Vec::new());
    let tile = |&[a, b, c, d]: &[u8; 4]| {
        grid::TilePos::from([[a, b], [c, d]].map(|number| u16::from_le_bytes(number).into()))
    };
    for monster in monsters {
        if let Some((goal, tiles)) = &monster.route {
            let (tiles, rest) = tiles.as_chunks();
            require(rest.is_empty(), "a route is wrong")?;
            planner.store(0, point(*goal), &Vec::from_iter(tiles.iter().map(tile)));
            bytes.clear();
            write_route(monster.id().slot(), planner.route(0), &mut bytes);
            to.extend("routes", &bytes);
        }
    }
    Ok(())
}

/// The handles in use, in the order of their slots.
fn living((handles, next_number, free, vacated): Slots) -> Result<Vec<base::Handle>> {
    let slots = model::Slots::restore(SlotsRecord {
        handles: handles.into_iter().map(base::Handle::from_bits).collect(),
        next_number,
        free,
        vacated,
    });
    Ok(slots.map_err(damaged)?.in_slot_order().collect())
}

/// Each slot whose monster has something other than the default, with what it has.
fn by_slot<T: Default + PartialEq>(
    monsters: &[Monster],
    value: impl Fn(&Monster) -> T,
) -> impl Iterator<Item = (usize, T)> {
    let entries = monsters
        .iter()
        .map(move |one| (one.id().slot(), value(one)));
    entries.filter(|entry| entry.1 != T::default())
}

fn point([x, y]: Point) -> grid::Point {
    grid::Point::new(x, y)
}

impl Monster {
    fn id(&self) -> base::Handle {
        base::Handle::from_bits(self.memory.id)
    }

    /// `None` if one of its numbers has no meaning.
    fn upgraded(&self) -> Option<model::Monster> {
        let (intent, old, (at, velocity, facing)) = (&self.intent, &self.memory, self.body);
        let mut new = model::Monster::new(self.id(), self.kind, false, point(at), facing);
        let (gait, [distress, since]) = (*Gait::ALL.get(intent.gait)?, old.distress);
        new.body.velocity = velocity;
        new.intent = model::Intent {
            sense: *Sense::ALL.get(intent.sense)?,
            gait,
            target: intent.target.map(TargetKey),
            aim: point(intent.aim),
            queues: intent.queues,
            ring_bearing: intent.ring_bearing,
            spin: intent.spin,
            ..new.intent
        };
        new.memory = model::Memory {
            activity: self.activity(gait, since.checked_sub(distress)?),
            ready: old.ready,
            steady_until: old.steady_until,
            distressed_until: since.checked_add(distress)?,
            stop: old.stop,
            evictions: old.evictions,
            is_leashed: old.is_leashed,
            is_baffled: old.is_baffled,
            has_claimed: old.has_claimed,
            ..new.memory
        };
        (intent.target.unwrap_or(0) >> TargetKey::BITS == 0).then_some(new)
    }

    /// The state, with those fields of the shared memory that it read.
    fn activity(&self, gait: Gait, distressed_since: u32) -> Activity {
        let old = &self.memory;
        let (until, goal, stalls) = (old.timer, old.goal.map(point), old.stalls);
        let (due, distance) = (until, old.mark);
        let progress = Progress { due, distance };
        let errand = match old.errand {
            Errand::Roam => model::Errand::Roam,
            Errand::Order => model::Errand::Order,
            Errand::Noise => model::Errand::Noise,
            Errand::Round => model::Errand::Round,
            Errand::Home => model::Errand::Home,
            Errand::Detour => model::Errand::Detour,
        };
        match self.intent.state {
            _ if matches!(gait, Gait::Wait | Gait::Walk) => Activity::Journey(Journey {
                progress,
                leg: old.leg,
                stalls,
                hugs_corner: old.hugs_corner,
                is_diverted: old.is_diverted,
                is_rerouting: old.is_rerouting,
                ..Journey::new(errand, goal)
            }),
            State::Patrol | State::Investigate => Activity::Pause(until),
            State::Idle => Activity::Idle(until),
            State::Chase => Activity::Chase(Chase {
                review: progress,
                stalls,
                ..Chase::default()
            }),
            State::Track => Activity::Track(until),
            State::Search => Activity::Search(progress),
            State::Confused => Activity::Confused(until),
            State::Watch => Activity::Watch(until),
            State::Flee => Activity::Flee(Flight {
                until,
                distressed_since,
            }),
            State::Stunned => Activity::Stunned(Stun {
                until,
                journey: goal.map(|goal| (errand, goal)),
            }),
            State::Swarm => Activity::Swarm(Swarm {
                former: None,
                until,
                leg_ends_at: Some(old.mark).filter(|&range| range > 0.0),
            }),
        }
    }
}
