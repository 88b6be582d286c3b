//! One hash for each built-in scenario, whatever runs it. `.ci/cross` runs the pinned ones on Arm.

use hordekeep::internals::engines::{assert_same, fast, reference};
use hordekeep::{Config, Execution, InstructionSet, Level, Scenario, Simulation, World};

/// Enough for several chunks and for threads, and a multiple of no lane width.
const MONSTERS: usize = 4_603;

/// A scenario, a number of ticks, and the hash after them. A change here is a change of behaviour.
const PINNED: [(&str, u32, u64); 11] = [
    ("horde", 400, 0xccbb_1f4a_0c2c_58dd),
    ("patrol", 200, 0x90f3_e157_0c1f_61fe),
    ("chase", 150, 0xcbc0_a381_0803_4ce8),
    ("pileup", 150, 0x59ff_ee2e_0894_a829),
    ("pathstorm", 200, 0xaa22_0947_73cc_b37b),
    ("churn", 200, 0x59bd_be83_bffc_1540),
    ("war", 150, 0x2807_ce58_d390_f4b8),
    ("siege", 200, 0xb46f_2cc8_6737_fe19),
    ("battle", 200, 0xc59d_0d63_5b29_e494),
    ("fortress", 300, 0x254e_cc6f_3c56_34fc),
    ("demo", 3_600, 0xbecd_a50a_25ad_d114),
];

/// Two threads on each wide instruction set that this CPU has.
fn wide_executions() -> Vec<Execution> {
    use InstructionSet::{Avx2, Avx512, Neon};
    let on = |set: InstructionSet| {
        let mut execution = fast(2, true);
        execution.instruction_set = Some(set);
        assert_eq!(execution.simd_name(), set.name());
        execution
    };
    let sets = [Avx2, Avx512, Neon].into_iter();
    sets.filter(|set| set.is_available()).map(on).collect()
}

fn start(name: &str, monsters: usize, execution: Execution) -> Simulation {
    let count = (name != "demo").then(|| ("crowd.monsters", monsters.to_string()));
    Simulation::new(
        &Scenario::built_in(name).unwrap().with(count).unwrap(),
        execution,
    )
    .unwrap()
}

fn assert_pinned(execution: &Execution) {
    let hashes = PINNED.map(|(name, ticks, _)| {
        let mut simulation = start(name, MONSTERS, execution.clone());
        (0..ticks).for_each(|_| simulation.step().unwrap());
        (name, ticks, simulation.world().hash())
    });
    let list = |rows: [(&str, u32, u64); PINNED.len()]| {
        rows.map(|(name, _, hash)| format!("{name} {hash:#018x}"))
    };
    assert_eq!(list(hashes), list(PINNED), "{}", execution.simd_name());
}

/// Steps the engines together, so that a failure names the first tick, monster and field.
fn assert_engines_agree(name: &str, monsters: usize, ticks: u32) {
    let mut executions = wide_executions();
    if executions.is_empty() {
        executions.push(fast(2, false));
    }
    let start = |execution| start(name, monsters, execution);
    let mut oracle = start(reference());
    let mut others: Vec<_> = executions.into_iter().map(start).collect();
    for _ in 0..ticks {
        oracle.step().unwrap();
        for other in &mut others {
            other.step().unwrap();
            let (world, simd) = (other.world(), other.world().execution().simd_name());
            world.check().unwrap();
            assert_same(
                world,
                oracle.world(),
                &format!("{name} with {monsters} on {simd}"),
            );
        }
    }
}

#[test]
fn every_built_in_scenario_is_pinned() {
    for (name, _) in Scenario::built_in_files() {
        assert!(PINNED.iter().any(|pinned| pinned.0 == name), "{name}");
    }
}

#[test]
fn pinned_hashes_hold_on_each_instruction_set() {
    let (executions, best) = (wide_executions(), Execution::default().simd_name());
    assert!(
        executions.iter().any(|one| one.simd_name() == best)
            || std::env::var_os("HORDEKEEP_NO_SIMD").is_some(),
        "the default, {best}, is no wide set that is tested; set HORDEKEEP_NO_SIMD=1 to accept that"
    );
    executions.iter().for_each(assert_pinned);
}

#[test]
fn pinned_hashes_hold_on_the_scalar_path() {
    assert_pinned(&fast(1, false));
}

#[test]
fn one_thread_and_seven_give_the_same_hashes() {
    assert_pinned(&fast(1, true));
    assert_pinned(&fast(7, true));
}

#[test]
fn the_engines_agree_on_every_tick() {
    for (name, ticks, _) in PINNED {
        assert_engines_agree(name, MONSTERS, ticks);
    }
}

#[test]
fn any_count_of_monsters_works() {
    for monsters in [0, 1, 2, 7, 8, 9, 15, 17, 63, 2_047, 2_048, 2_049] {
        assert_engines_agree("horde", monsters, 40);
    }
}

#[test]
fn a_crush_that_spans_several_chunks_is_pushed_apart_alike() {
    assert_crush_alike(0.3, 3, 3);
    // Bodies this small overlap only a few of their many neighbours, so no sum reaches its cap.
    assert_crush_alike(0.02, 1_000, 10);
}

fn assert_crush_alike(radius: f32, imp_every: usize, ticks: u32) {
    let crush = |execution| {
        let level = Level::from_fn(12, 12, |_, _| false).unwrap();
        let mut config = Config::default();
        (config.kinds[0].radius, config.kinds[1].mass) = (radius, 3.0);
        let mut world = World::with_execution(level, config, execution).unwrap();
        let kinds = ["skeleton", "imp"].map(|name| world.kind_id(name).unwrap());
        world.add_player([7.0, 4.0]).unwrap();
        // All in reach of each other along x, and some on the very same point.
        for n in 0..MONSTERS {
            let at = [5.0 + (n % 53) as f32 / 100.0, 1.0 + (n % 71) as f32 / 11.0];
            let kind = kinds[usize::from(n % imp_every == 0)];
            world.spawn(kind, at, n as f32).unwrap();
        }
        world
    };
    let mut oracle = crush(reference());
    let executions = wide_executions().into_iter().chain([fast(1, false)]);
    let mut worlds: Vec<_> = executions.map(crush).collect();
    for _ in 0..ticks {
        oracle.step();
        for world in &mut worlds {
            world.step();
            assert_same(world, &oracle, world.execution().simd_name());
        }
    }
}

/// One corridor that turns at every other tile, and winds over a square of 101 by 99.
fn winding_corridor() -> Level {
    let is_wall = |x: usize, y: usize| match y % 4 {
        0 => x % 4 == 3,
        1 => x % 2 == 1,
        2 => x % 4 == 1,
        _ => x != if y % 8 == 3 { 100 } else { 0 },
    };
    Level::from_fn(101, 99, is_wall).unwrap()
}

#[test]
fn detours_spend_the_budget_alike_everywhere_and_everyone_is_served() {
    let mut worlds = [fast(1, true), fast(7, true), reference()].map(|execution| {
        let mut world =
            World::with_execution(winding_corridor(), Config::default(), execution).unwrap();
        let imp = world.kind_id("imp").unwrap();
        for n in 0..MONSTERS {
            let [x, y] = [n % 51 * 2, n / 51 % 25 * 4].map(|tile| tile as f32 + 0.5);
            let id = world.spawn(imp, [x, y], 0.0).unwrap();
            // One in a hundred must wind through hundreds of turns to a place 8 tiles away.
            if n % 100 == 0 {
                world.order(id, [x, (y + 8.0) % 100.0]).unwrap();
            }
        }
        world
    });
    let orders = worlds[0].waiting_for_route();
    let mut ticks = 0;
    while worlds[0].waiting_for_route() > 0 {
        let waiting = worlds[0].waiting_for_route();
        ticks += 1;
        if ticks == 2 {
            worlds[1] = World::from_snapshot(&worlds[1].to_snapshot(), fast(2, true)).unwrap();
        }
        worlds.iter_mut().for_each(World::step);
        worlds[0].check().unwrap();
        assert_same(&worlds[0], &worlds[1], "on threads");
        assert_same(&worlds[0], &worlds[2], "in the reference engine");
        // By distance alone, the budget would serve all 47 on the first tick.
        let searches = worlds[0].profile().counters().path_searches as usize;
        assert!((1..=24).contains(&searches), "{searches} searches");
        assert_eq!(worlds[0].waiting_for_route(), waiting - searches);
    }
    assert!(
        orders == 47 && ticks > 2,
        "{orders} orders in {ticks} ticks"
    );
}
