//! The profile of a tick: its times add up, and each counter counts what its name says.

use std::time::{Duration, Instant};

use hordekeep::{Config, Counters, Execution, Level, Phase, Scenario, Simulation, State, World};

use crate::engines::{fast, reference};

fn room(execution: Execution) -> World {
    let level = Level::from_fn(40, 40, |x, y| x == 20 && y > 10).unwrap();
    World::with_execution(level, Config::default(), execution).unwrap()
}

fn spawn(world: &mut World, kind: &str, at: [f32; 2], facing: f32) {
    let kind = world.kind_id(kind).unwrap();
    world.spawn(kind, at, facing).unwrap();
}

fn step(world: &mut World) -> Counters {
    world.step();
    *world.profile().counters()
}

fn war(execution: Execution) -> Simulation {
    let scenario = Scenario::built_in("war").unwrap();
    let scenario = scenario.with([("crowd.monsters", "9000")]).unwrap();
    Simulation::new(&scenario, execution).unwrap()
}

#[test]
fn the_phases_and_the_overhead_add_up_to_the_step() {
    for (execution, threads) in [(fast(1, true), 1), (fast(2, true), 2), (reference(), 0)] {
        let mut simulation = war(execution);
        let world = simulation.world_mut();
        let mut least_unaccounted = 1.0_f64;
        for _ in 0..20 {
            let start = Instant::now();
            world.step();
            let (wall, profile) = (start.elapsed(), world.profile());
            let phases: Duration = Phase::ALL.iter().map(|&phase| profile.time(phase)).sum();
            assert_eq!(phases + profile.overhead(), profile.total());
            assert!(profile.total() <= wall && profile.overhead() > Duration::ZERO);
            let unaccounted = 1.0 - profile.total().div_duration_f64(wall);
            least_unaccounted = least_unaccounted.min(unaccounted);
            for &phase in Phase::ALL {
                assert!(profile.time(phase) > Duration::ZERO, "{phase:?}");
                let shared = profile.time(phase) - profile.serial_time(phase);
                let spent = profile.busy_time(phase) + profile.idle_time(phase);
                assert!(
                    spent <= shared * threads + Duration::from_micros(1),
                    "{phase:?}"
                );
            }
            let is_shared = profile.busy_time(Phase::Steer) > Duration::ZERO;
            assert_eq!(
                (is_shared, profile.tasks(Phase::Steer) > 1),
                (threads > 0, threads > 0)
            );
        }
        assert!(least_unaccounted < 0.02, "{least_unaccounted}");
    }
}

#[test]
fn feelers_are_counted_only_when_cast() {
    for execution in [fast(1, true), fast(1, false)] {
        let mut world = room(execution);
        spawn(&mut world, "skeleton", [10.5, 10.5], 0.0);
        world.add_player([15.5, 10.5]).unwrap();
        assert_eq!(step(&mut world).feeler_rays, 0, "no wall is near");
        let monster = world.monsters().ids()[0];
        world.teleport(monster, [19.5, 11.5]).unwrap();
        assert_eq!(step(&mut world).feeler_rays, 6);
    }
    let mut world = room(reference());
    spawn(&mut world, "skeleton", [10.5, 10.5], 0.0);
    assert_eq!(
        step(&mut world).feeler_rays,
        6,
        "the reference skips nothing"
    );
}

#[test]
fn rays_crumbs_searches_and_decisions_are_those_of_the_scene() {
    for execution in [fast(1, true), reference()] {
        let mut world = room(execution);
        // One sees the player, a wall hides it from the next, and the last looks away.
        spawn(&mut world, "skeleton", [12.5, 20.5], 0.0);
        spawn(&mut world, "skeleton", [22.5, 20.5], 180.0);
        spawn(&mut world, "skeleton", [17.5, 26.5], 90.0);
        let player = world.add_player([17.5, 20.5]).unwrap();
        let first = step(&mut world);
        assert_eq!((first.sight_rays, first.smell_rays), (2, 0));
        assert_eq!(
            (first.crumbs, first.decisions, first.path_searches),
            (1, 3, 2)
        );

        world.move_player(player, [38.5, 1.5]).unwrap();
        let second = step(&mut world);
        assert!(world.monsters().states().contains(&State::Track));
        assert_eq!((second.sight_rays, second.smell_rays), (0, 1));
        assert_eq!(second.path_searches, 0);
        for _ in 0..200 {
            let crumbs = step(&mut world).crumbs;
            assert_eq!(crumbs, world.trail_of(player).len() as u64);
        }
    }
}

#[test]
fn the_work_of_the_kinds_adds_up_to_the_whole() {
    for execution in [fast(2, true), reference()] {
        let mut simulation = war(execution);
        simulation.step().unwrap();
        assert!(simulation.world().profile().counters_by_kind().is_empty());
        simulation.world_mut().count_work_by_kind(true);
        let mut searches = 0;
        for _ in 0..12 {
            simulation.step().unwrap();
            let world = simulation.world();
            let (profile, mut sum) = (world.profile(), Counters::default());
            profile
                .counters_by_kind()
                .iter()
                .for_each(|work| sum += *work);
            let crumbs = world
                .players()
                .map(|(player, _)| world.trail_of(player).len() as u64);
            sum.crumbs += crumbs.sum::<u64>();
            let uncharged = profile.counters();
            assert!(uncharged.sight_candidates > sum.sight_rays && uncharged.separation_pairs > 0);
            sum.sight_candidates += uncharged.sight_candidates;
            sum.separation_pairs += uncharged.separation_pairs;
            assert_eq!(sum, *profile.counters());
            let imps = profile.counters_by_kind()[world.kind_id("imp").unwrap().index()];
            assert!(imps.sight_rays > 0 && imps.path_searches == 0);
            searches += sum.path_searches;
        }
        assert!(searches > 0);
    }
}

#[test]
fn an_instruction_set_that_the_cpu_lacks_is_refused() {
    let mut execution = Execution::default();
    execution.instruction_set = Some(hordekeep::InstructionSet::Simd128);
    let mut world = room(Execution::default());
    let level = hordekeep::Level::from_text("....").unwrap();
    let errors = [
        world.set_execution(execution.clone()).err(),
        World::from_snapshot(&world.to_snapshot(), execution.clone()).err(),
        World::with_execution(level, Default::default(), execution).err(),
    ];
    for error in errors {
        assert!(
            error
                .unwrap()
                .to_string()
                .contains("lacks the instruction set simd128")
        );
    }
    assert_eq!(world.execution().instruction_set, None);
}

#[test]
fn only_bodies_that_are_there_count_as_pairs() {
    let mut world = World::new(Level::from_text("........").unwrap(), Config::default()).unwrap();
    let imp = world.kind_id("imp").unwrap();
    world.spawn(imp, [4.5, 0.5], 0.0).unwrap();
    assert_eq!(step(&mut world).separation_pairs, 0);
    world.spawn(imp, [4.7, 0.5], 0.0).unwrap();
    assert_eq!(step(&mut world).separation_pairs, 1);
}
