//! What a scenario adds for games of guards and of armies: `round` and `[battle]`.

use std::collections::HashSet;

use hordekeep::{EventKind, MonsterId, Scenario, Simulation, State, Target, World};

use crate::engines::{assert_same, fast};

fn start(name: &str, settings: &[(&str, &str)]) -> Simulation {
    let settings = [&[("crowd.monsters", "1500")], settings].concat();
    let scenario = Scenario::built_in(name).unwrap().with(settings).unwrap();
    Simulation::new(&scenario, fast(1, true)).unwrap()
}

fn ids(world: &World) -> HashSet<MonsterId> {
    world.monsters().ids().iter().copied().collect()
}

fn count_by_kind(world: &World) -> Vec<usize> {
    let mut counts = vec![0; world.config().kinds.len()];
    (world.monsters().kinds().iter()).for_each(|kind| counts[kind.index()] += 1);
    counts
}

fn struck(world: &World) -> HashSet<MonsterId> {
    let target = |event: &hordekeep::Event| match (event.kind, event.target) {
        (EventKind::Attack | EventKind::Fire, Some(Target::Monster(id))) => Some(id),
        _ => None,
    };
    world.events().iter().filter_map(target).collect()
}

#[test]
fn those_who_are_struck_fall_and_others_of_their_kinds_arrive() {
    let settings = [("battle.kill_chance", "1"), ("churn.replace", "0")];
    let mut battle = start("battle", &settings);
    let (kinds, mut deaths) = (count_by_kind(battle.world()), 0);
    for _ in 0..200 {
        let (before, doomed) = (ids(battle.world()), struck(battle.world()));
        battle.step().unwrap();
        assert_eq!(&before - &ids(battle.world()), doomed);
        assert_eq!(count_by_kind(battle.world()), kinds);
        deaths += doomed.len();
    }
    assert!(deaths > 500, "{deaths}");
}

#[test]
fn a_battle_keeps_moving_where_a_war_stands_still() {
    let moving = ["war", "battle"].map(|name| {
        let mut simulation = start(name, &[]);
        (0..1_800).for_each(|_| simulation.step().unwrap());
        let monsters = simulation.world().monsters();
        let velocities = monsters.velocities().iter();
        velocities.filter(|speed| speed.length() > 1.0).count()
    });
    assert!(2 * moving[1] > 3 * moving[0], "{moving:?}");
}

/// Gathers each army in the middle of its own third of the map. Chance takes tens of thousands of
/// ticks to do the like.
fn gather_in_strongholds(world: &mut World) {
    let mut places = world.monsters().positions().to_vec();
    places.sort_by(|a, b| a.x.total_cmp(&b.x));
    let ninths = places.chunks(places.len() / 9).skip(1).step_by(3);
    for (faction, stronghold) in ["goblins", "orcs", "skeletons"].into_iter().zip(ninths) {
        let mut army = world.monsters().ids().to_vec();
        let kinds = &world.config().kinds;
        army.retain(|id| kinds[world.monster(*id).unwrap().kind.index()].faction == faction);
        for (monster, place) in army.into_iter().zip(stronghold.iter().cycle()) {
            world.teleport(monster, *place).unwrap();
        }
    }
}

#[test]
fn no_faction_holds_ground_for_long_so_a_battle_never_dies_down() {
    let chasers = |settings, prepare: fn(&mut World)| {
        let mut battle = start("battle", settings);
        prepare(battle.world_mut());
        (0..1_200).for_each(|_| battle.step().unwrap());
        let states = battle.world().monsters().states().iter();
        states.filter(|state| **state == State::Chase).count()
    };
    let mixed = chasers(&[], |_| ());
    let parted = chasers(&[], gather_in_strongholds);
    assert!(10 * parted > 9 * mixed, "{parted} against {mixed}");
    // The strongholds do last where only the fallen leave.
    let lasting = chasers(&[("churn.replace", "0")], gather_in_strongholds);
    assert!(10 * lasting < 8 * mixed, "{lasting} against {mixed}");
}

#[test]
fn a_battle_that_is_saved_between_a_blow_and_its_fall_goes_on_alike() {
    let mut battle = start("battle", &[("churn.replace", "0.01")]);
    (0..100).for_each(|_| battle.step().unwrap());
    for _ in 0..10 {
        let mut copy = Simulation::from_snapshot(&battle.to_snapshot(), fast(2, true)).unwrap();
        battle.step().unwrap();
        copy.step().unwrap();
        assert_same(battle.world(), copy.world(), "after loading");
    }
}

const HALL: &str = "[map]\nrows = ['..........', '....#.....']\n\
                    [[monster]]\nkind = 'skeleton'\nat = [0.5, 0.5]\n";

#[test]
fn a_placed_monster_walks_its_round() {
    let text = format!("{HALL}round = [[9.5, 0.5], [2.5, 1.5]]");
    let scenario = Scenario::parse("round.toml", &text).unwrap();
    let mut simulation = Simulation::new(&scenario, fast(1, true)).unwrap();
    let mut stops = Vec::new();
    for _ in 0..900 {
        simulation.step().unwrap();
        stops.extend(simulation.world().events().iter().map(|event| event.at.x));
    }
    assert_eq!(stops[..3], [9.5, 2.5, 9.5]);
}

#[test]
fn a_bad_round_or_chance_is_refused_with_its_line() {
    for (rest, cause) in [
        ("round = [[4.5, 1.5]]", "wall"),
        ("round = [4.5, 1.5]", "in a list such as"),
        ("[battle]\nkill_chance = 2", "from 0 to 1"),
    ] {
        let error = Scenario::parse("bad.toml", &format!("{HALL}{rest}"))
            .and_then(|scenario| Simulation::new(&scenario, fast(1, true)))
            .unwrap_err()
            .to_string();
        assert!(error.contains("line") && error.contains(cause), "{error}");
    }
}
