//! What a debugger, a renderer or a benchmark reads of a world and a simulation.

use hordekeep::{Config, Execution, Level, Phase, Scenario, Sense, Simulation, State, World};

use crate::engines::fast;

fn world(map: &str) -> World {
    World::new(Level::from_text(map).unwrap(), Config::default()).unwrap()
}

fn simulation(text: &str) -> Simulation {
    let scenario = Scenario::parse("crypt.toml", text).unwrap();
    Simulation::new(&scenario, Execution::default()).unwrap()
}

#[test]
fn exact_places_keep_what_an_f32_loses() {
    let far = 9_000.5 + 1.0 / 65_536.0;
    let row = ".".repeat(9_010);
    let mut simulation = simulation(&format!(
        "map.rows = ['{row}']
         monster = [{{ kind = 'skeleton', at = [8995.5, 0.5] }}]
         player = [{{ path = [[0, {far}, 0.5]] }}]"
    ));
    simulation.step().unwrap();
    let world = simulation.world_mut();
    let (monster, (player, rounded)) = (world.monsters().ids()[0], world.players().next().unwrap());
    assert_eq!(rounded.x, 9_000.5);
    assert_eq!(world.exact_position(player), Some([far, 0.5]));
    assert_eq!(world.exact_goal(monster), Some([far, 0.5]));
    assert_eq!(world.events()[0].exact_at(), [far, 0.5]);
    let (info, exact) = (
        world.monster(monster).unwrap(),
        world.exact_position(monster).unwrap(),
    );
    assert_eq!(exact.map(|side| side as f32), info.position.to_array());
    assert_eq!(info.sense, Sense::Sight);
    let counts: Vec<_> = world
        .state_counts()
        .filter(|(_, count)| *count > 0)
        .collect();
    assert_eq!(counts, [(State::Chase, 1)]);
    world.despawn(monster).unwrap();
    assert_eq!(
        (world.exact_position(monster), world.exact_goal(monster)),
        (None, None)
    );
}

#[test]
fn the_floor_and_the_graph_follow_the_doors() {
    let mut world = world(".....\n.###.\n.....");
    let edges = |world: &World| {
        let tiles = (-1..4).flat_map(|y| (-1..6).map(move |x| [x, y]));
        let nodes: Vec<_> = tiles
            .filter_map(|[x, y]| Some(([x, y], world.graph_neighbours(x, y)?)))
            .collect();
        assert_eq!(nodes.len(), world.graph_node_count());
        let from = |(node, ends): ([i32; 2], Vec<_>)| ends.into_iter().map(move |end| [node, end]);
        nodes.into_iter().flat_map(from).collect::<Vec<_>>()
    };
    let crosses_the_top = |[a, b]: &[[i32; 2]; 2]| a[1] + b[1] == 0 && a[0] <= 2 && 2 <= b[0];
    assert!(edges(&world).iter().any(crosses_the_top));
    assert_eq!(
        (world.floor_tiles(), world.nearest_floor(2, i32::MIN)),
        (12, [2, 0])
    );
    world.set_wall(2, 0, true).unwrap();
    world.set_wall(1, 0, true).unwrap();
    let edges = edges(&world);
    assert!(!edges.iter().any(crosses_the_top));
    assert!(edges.iter().all(|&[a, b]| edges.contains(&[b, a])));
    assert_eq!(
        (world.floor_tiles(), world.nearest_floor(2, i32::MIN)),
        (10, [3, 0])
    );
}

#[test]
fn spans_are_of_the_last_tick_and_only_on_request() {
    let scenario = Scenario::built_in("horde").unwrap();
    let scenario = scenario.with([("crowd.monsters", "5k")]).unwrap();
    let mut simulation = Simulation::new(&scenario, fast(2, true)).unwrap();
    for on in [false, true, false] {
        simulation.world_mut().record_spans(on);
        simulation.step().unwrap();
        let start = std::time::Instant::now();
        simulation.step().unwrap();
        let spans = simulation.world().spans();
        for phase in Phase::ALL {
            assert_eq!(spans.iter().any(|span| span.phase == *phase), on);
        }
        assert!((spans.iter()).all(|span| start <= span.start && span.worker < 2));
    }
}

#[test]
fn a_scenario_says_what_it_holds_without_its_level() {
    let facts = |text| {
        let scenario = Scenario::parse("maps/crypt.toml", text).unwrap();
        let file = scenario.map_file().map(ToOwned::to_owned);
        (scenario.crowd_monsters(), scenario.placed_monsters(), file)
    };
    assert_eq!(facts("crowd.monsters = '2k'"), (Some(2_000), 0, None));
    assert_eq!(
        facts("monster = [{ kind = 'imp', at = [1, 1] }]"),
        (Some(0), 1, None)
    );
    assert_eq!(
        facts("map.file = 'none.map'\n[crowd]"),
        (None, 0, Some("maps/none.map".into()))
    );
}

#[test]
fn a_snapshot_keeps_what_a_result_says_of_the_scenario() {
    let saved = simulation("ticks = 7\ncrowd.monsters = 10").to_snapshot();
    let loaded = Simulation::from_snapshot(&saved, Execution::default()).unwrap();
    assert_eq!(
        (loaded.scenario_name(), loaded.scenario_ticks()),
        ("crypt", 7)
    );
    assert_eq!(loaded.workload()["crowd.monsters"], "10");
}

#[test]
fn added_monsters_keep_the_mix_of_kinds() {
    let mut simulation = simulation("crowd = { monsters = 40, mix = { imp = 3, archer = 1 } }");
    simulation.add_monsters(60).unwrap();
    let (world, place) = (simulation.world(), simulation.random_place());
    let count = |name| {
        let kinds = world.monsters().kinds().iter();
        kinds
            .filter(|kind| Some(**kind) == world.kind_id(name))
            .count()
    };
    assert_eq!(["skeleton", "imp", "archer"].map(count), [0, 75, 25]);
    assert!(!world.is_wall(place.x as i32, place.y as i32));
    world.check().unwrap();
}
