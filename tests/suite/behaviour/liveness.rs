//! Patrols get where they are going: 99.9% of journeys end within 10 s plus 1.5 times the time
//! that their route takes to walk. One that is given up, or is overdue at the end, has failed.

use std::collections::HashMap;
use std::path::Path;

use glam::Vec2;
use hordekeep::{Config, EventKind, Kind, Level, MonsterId, TICKS_PER_SECOND, World};

use super::floor_centres;

const TEN_MINUTES: u32 = 600 * TICKS_PER_SECOND;
const FLOOR_PER_MONSTER: usize = 8;

struct Journey {
    goal: Vec2,
    due: u32,
}

#[derive(Debug, Default)]
struct Tally {
    on_time: u32,
    late: u32,
    given_up: u32,
}

struct Patrols {
    world: World,
    /// Those that have no goal yet, each with the tick since which it has wanted one.
    starting: Vec<(MonsterId, u32)>,
    journeys: HashMap<MonsterId, Journey>,
    tally: Tally,
}

impl Patrols {
    fn new(level: Level) -> Self {
        let mut world = World::new(level.clone(), Config::default()).unwrap();
        let skeleton = world.kind_id("skeleton").unwrap();
        let starting = floor_centres(&level)
            .step_by(FLOOR_PER_MONSTER)
            .map(|at| world.spawn(skeleton, at, 0.0))
            .map(|monster| (monster.unwrap(), 0))
            .collect();
        Self {
            world,
            starting,
            journeys: HashMap::new(),
            tally: Tally::default(),
        }
    }

    fn step(&mut self) {
        self.world.step();
        let now = self.world.tick();
        for event in self.world.events() {
            assert_eq!(event.kind, EventKind::Arrived);
            if let Some(journey) = self.journeys.remove(&event.monster) {
                match (journey.goal == event.at, now <= journey.due) {
                    (true, true) => self.tally.on_time += 1,
                    (true, false) => self.tally.late += 1,
                    (false, _) => self.tally.given_up += 1,
                }
                self.starting.push((event.monster, now));
            }
        }
        if now.is_multiple_of(TICKS_PER_SECOND) {
            self.note_changed_goals();
        }
        self.note_departures();
    }

    fn note_changed_goals(&mut self) {
        let changed = |id: &MonsterId, journey: &mut Journey| {
            self.world.monster(*id).unwrap().goal != Some(journey.goal)
        };
        for (monster, _) in self.journeys.extract_if(changed) {
            self.tally.given_up += 1;
            self.starting.push((monster, self.world.tick()));
        }
    }

    /// The wait for the planner counts as part of a journey.
    fn note_departures(&mut self) {
        self.starting.retain(|&(monster, since)| {
            let info = self.world.monster(monster).unwrap();
            let Some(goal) = info.goal else { return true };
            let route = self
                .world
                .routes([(info.position, goal)])
                .unwrap()
                .remove(0)
                .unwrap();
            let length: f32 = route.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
            let seconds = 10.0 + 1.5 * length / Kind::skeleton().walk_speed;
            let due = since + (seconds * TICKS_PER_SECOND as f32) as u32;
            self.journeys.insert(monster, Journey { goal, due });
            false
        });
    }
}

/// The share of journeys that end in time.
fn punctuality(name: &str, level: Level) -> f64 {
    let mut patrols = Patrols::new(level);
    (0..TEN_MINUTES).for_each(|_| patrols.step());
    let Patrols {
        world,
        starting,
        journeys,
        mut tally,
    } = patrols;
    world.check().unwrap();
    let overdue = journeys
        .values()
        .filter(|journey| journey.due < TEN_MINUTES);
    let stranded = starting
        .iter()
        .filter(|(_, since)| since + 10 * TICKS_PER_SECOND < TEN_MINUTES);
    tally.late += (overdue.count() + stranded.count()) as u32;
    let share = f64::from(tally.on_time) / f64::from(tally.on_time + tally.late + tally.given_up);
    println!(
        "{name}: {} monsters, {tally:?}, {:.3}%",
        world.monster_count(),
        100.0 * share
    );
    share
}

fn assert_punctual(levels: impl IntoIterator<Item = (String, Level)>) {
    let is_tardy = |(name, level): (String, Level)| {
        let is_punctual = punctuality(&name, level) >= 0.999;
        (!is_punctual).then_some(name)
    };
    let tardy: Vec<_> = levels.into_iter().filter_map(is_tardy).collect();
    assert!(tardy.is_empty(), "under 99.9% on {tardy:?}");
}

fn dungeon(seed: u64, floor: usize) -> (String, Level) {
    (
        format!("dungeon {seed} of {floor} tiles"),
        Level::dungeon(seed, floor).unwrap(),
    )
}

fn moving_ai(names: &[&str]) -> Vec<(String, Level)> {
    let maps = Path::new(&std::env::var("HORDEKEEP_MAPS").unwrap()).join("movingai");
    let load = |name| Level::load(maps.join(format!("{name}.map"))).unwrap();
    names
        .iter()
        .map(|&name| (name.to_owned(), load(name)))
        .collect()
}

#[test]
fn patrols_are_punctual_in_a_small_dungeon() {
    assert_punctual([dungeon(1, 3_000)]);
}

#[test]
#[ignore = "needs others' levels in $HORDEKEEP_MAPS"]
fn patrols_are_punctual_on_small_published_maps() {
    assert_punctual(moving_ai(&["arena", "den312d"]));
}

#[test]
#[ignore = "takes a minute"]
fn patrols_are_punctual_in_large_dungeons() {
    assert_punctual([dungeon(2, 3_000), dungeon(3, 20_000), dungeon(4, 80_000)]);
}

#[test]
#[ignore = "takes minutes, and needs others' levels in $HORDEKEEP_MAPS"]
fn patrols_are_punctual_in_a_published_maze() {
    assert_punctual(moving_ai(&["maze512-8-0"]));
}

#[test]
#[ignore = "takes minutes, and needs others' levels in $HORDEKEEP_MAPS"]
fn patrols_are_punctual_on_large_published_maps() {
    assert_punctual(moving_ai(&["den520d", "brc202d", "16room_000"]));
}
