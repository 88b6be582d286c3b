//! The kernels at the greatest width, on any CPU.

use super::FastBackend;
use crate::base::{Random, Stopwatch};
use crate::grid::{Point, Walls};
use crate::model::kind::Kind;
use crate::model::{DropSchedule, KindTable, Monster, TerrainTable, TrailRule};
use crate::nav::Graph;
use crate::reference::ReferenceBackend;
use crate::sim::{Backend, ExecContext, Map, SimState};
use crate::simd::Isa;
use crate::{Level, base::TargetKey};

/// More than a block, and a multiple of no width.
const MONSTERS: usize = 1_301;

/// Kinds that between them take every path of the kernels, in a list so long that its tables need
/// gathers and its sets of kinds both halves of a word.
fn kinds(count: usize) -> Vec<Kind> {
    let kind = |number: usize| {
        let mut kind = [Kind::skeleton(), Kind::imp(), Kind::archer()][number % 3].clone();
        (kind.name, kind.leaves_trail) = (format!("kind {number}"), number.is_multiple_of(2));
        if number % 3 != 1 {
            kind.faction = format!("faction {}", number % 4);
            kind.hunts = Some(vec!["players".into(), "faction 0".into()]);
            (kind.shares_alert, kind.surround) = (5.0, number % 4 == 2);
        }
        kind.sight += 9.0 * (number % 5 / 4) as f32;
        kind.feeler += (number % 7 / 6) as f32;
        kind
    };
    (0..count).map(kind).collect()
}

fn populate(walls: &Walls, sim: &mut SimState, backend: &mut dyn Backend) {
    let (floor, mut random) = (walls.floor().collect::<Vec<_>>(), Random::keyed([7]));
    // Some monsters share a tile's centre, and so begin stacked.
    let mut place = || Point::centre(floor[random.below(floor.len() as u32) as usize]);
    for number in 0..MONSTERS {
        let id = sim.population.monsters.admit(MONSTERS, "monsters").unwrap();
        let kind = (number % sim.kinds.iter().len()) as u8;
        let monster = Monster::new(
            id,
            kind,
            sim.kinds[kind].roams,
            place(),
            977 * (number % 64) as u16,
        );
        sim.population.kind_by_slot.push(kind);
        sim.population.count_in(kind);
        backend.insert(&monster);
        if sim.kinds[kind].leaves_trail {
            backend.open_trail(TargetKey::monster(id.slot()), monster.schedule(), &[]);
        }
    }
    for _ in 0..20 {
        let (slot, at) = (
            sim.population
                .players
                .slots
                .admit(20, "players")
                .unwrap()
                .slot(),
            place(),
        );
        sim.population.players.place(slot, at, at);
        backend.open_trail(TargetKey::player(slot), DropSchedule::PLAYER, &[]);
    }
}

/// Every monster after some seconds, without its wake-up, which only saves work.
fn play(kind_count: usize, isa: Option<Isa>) -> Vec<Monster> {
    let Level { walls, goals, .. } = Level::dungeon(3, 6_000).unwrap();
    let terrains = TerrainTable::new(&[]).unwrap();
    let kinds = KindTable::new(&kinds(kind_count), &terrains).unwrap();
    let (tiles, graph) = (walls.clone().into(), |_, cells: &Walls, goals| {
        Graph::new(cells, goals)
    });
    let map = Map::new(tiles, terrains, kinds.mobilities(), &goals, graph);
    let mut sim = SimState::new(1, map, kinds, TrailRule { life: 200 });
    let mut backend: Box<dyn Backend> = match isa {
        Some(_) => Box::new(FastBackend::new(&sim)),
        None => Box::new(ReferenceBackend::new(&sim)),
    };
    populate(&walls, &mut sim, &mut *backend);
    let exec = ExecContext {
        isa: isa.unwrap_or(Isa::Scalar),
        threads: 1,
    };
    for _ in 0..240 {
        sim.tick += 1;
        backend.step(&mut sim, exec, &mut Stopwatch::default());
    }
    let without_wake_up = |mut monster: Monster| {
        (monster.intent.wake_tick, monster.intent.wake_distance) = (0, 0.0);
        monster
    };
    (0..MONSTERS)
        .map(|slot| without_wake_up(backend.get(slot)))
        .collect()
}

#[test]
fn every_width_gives_the_monsters_of_the_reference() {
    for kinds in [3, 40] {
        let expected = play(kinds, None);
        for isa in Isa::wide().chain([Isa::Scalar]) {
            for (found, expected) in play(kinds, Some(isa)).iter().zip(&expected) {
                assert_eq!(found, expected, "{isa:?} with {kinds} kinds");
            }
        }
    }
}
