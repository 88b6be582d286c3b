//! What a scenario makes of a level: its markers, its areas, its water and its cover.

use hordekeep::{Execution, Result, Scenario, Simulation, Tile};

use super::assert_refused;

/// A hall of 18 tiles from x = 1 to 7, and a cell of 6 beyond it.
const HALL_AND_CELL: &str =
    "[map]\nrows = ['###########', '#P.z...#..#', '#..%.Z.~.z#', '#......#..#', '###########']\n";

fn set_up(text: &str) -> Result<Simulation> {
    Simulation::new(&Scenario::parse("test.toml", text)?, Execution::default())
}

fn on_the_map(more: &str) -> Result<Simulation> {
    set_up(&format!("{HALL_AND_CELL}{more}"))
}

/// Each monster as `kind x y`, sorted.
fn monsters(simulation: &Simulation) -> Vec<String> {
    let (world, monsters) = (simulation.world(), simulation.world().monsters());
    let all = monsters.kinds().iter().zip(monsters.positions());
    let name = |kind: &hordekeep::KindId| &world.config().kinds[kind.index()].name;
    let mut all: Vec<_> = all
        .map(|(kind, at)| format!("{} {} {}", name(kind), at.x, at.y))
        .collect();
    all.sort();
    all
}

fn in_the_cell(simulation: &Simulation) -> usize {
    let monsters = simulation.world().monsters();
    monsters.positions().iter().filter(|at| at.x > 7.0).count()
}

#[test]
fn markers_become_monsters_and_running_bots() {
    let mut simulation =
        on_the_map("spawns = { z = 'skeleton', Z = 'imp', P = 'player' }").unwrap();
    assert_eq!(
        monsters(&simulation),
        ["imp 5.5 2.5", "skeleton 3.5 1.5", "skeleton 9.5 2.5"]
    );
    let bot = |simulation: &Simulation| simulation.world().players().next().unwrap().1.to_array();
    assert_eq!(
        (simulation.world().player_count(), bot(&simulation)),
        (1, [1.5, 1.5])
    );
    simulation.step().unwrap();
    assert_ne!(bot(&simulation), [1.5, 1.5]);
    assert_eq!(
        [3, 7].map(|x| simulation.world().tile(x, 2)),
        [Tile::Cover, Tile::Water]
    );
}

#[test]
fn a_name_counts_before_a_class_and_that_before_a_layer() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keep.tmx");
    let objects = r#"<objectgroup name="Walls"><object width="10" height="10"/></objectgroup>
        <objectgroup name="Enemies"><object name="Boss" type="Zombie" x="15" y="5"/>
        <object type="Zombie" x="25" y="5"/><object x="35" y="5"/></objectgroup>
        <objectgroup><object name="stuck" x="8" y="5"/><object name="far" x="-50"/></objectgroup>"#;
    std::fs::write(&path, super::tiled::map([4, 1], objects)).unwrap();
    let with = |spawns| {
        set_up(&format!(
            "[map]\nfile = '{}'\nspawns = {{ {spawns} }}",
            path.display()
        ))
    };
    let all = with("boss = 'archer', zombie = 'skeleton', enemies = 'imp'").unwrap();
    assert_eq!(
        monsters(&all),
        ["archer 1.5 0.5", "imp 3.5 0.5", "skeleton 2.5 0.5"]
    );

    let stuck = with("stuck = 'imp'").unwrap();
    assert_eq!(monsters(&stuck), ["imp 1.5 0.5"]);
    assert!(stuck.warnings()[0].contains("moved to the nearest floor: 1"));
    assert_refused(with("far = 'imp'"), "\"far\" at [-5, 0] has no floor");
    assert_refused(with("stuk = 'imp'"), "did you mean `stuck`?");
}

#[test]
fn a_spawn_that_cannot_be_followed_is_refused() {
    assert_refused(
        on_the_map("spawns = { z = 'skelton' }"),
        "did you mean `skeleton`?",
    );
    assert_refused(
        on_the_map("spawns = { p = 'player' }"),
        "unknown marker `p`",
    );
    assert_refused(
        on_the_map("spawns = { P = 'player' }\n[kind.player]\nlike = 'imp'"),
        "rename the kind",
    );
    assert_refused(set_up("map.spawns.z = 'imp'"), "the level has no markers");
}

#[test]
fn a_crowd_in_sealed_pockets_is_warned_of_unless_an_area_is_chosen() {
    let with = |area| on_the_map(&format!("[crowd]\nmonsters = 16\n{area}")).unwrap();
    let unsaid = with("");
    let warning = &unsaid.warnings()[0];
    assert!(
        warning.contains("about 25% of the crowd (4 of 16"),
        "{warning}"
    );
    assert!(warning.contains("area = \"largest\""));
    assert!(in_the_cell(&unsaid) > 0);

    let all = with("area = 'all'");
    assert_eq!(
        (all.warnings().len(), monsters(&all)),
        (0, monsters(&unsaid))
    );
    assert_refused(
        on_the_map("[crowd]\narea = 'large'"),
        "did you mean `largest`?",
    );
}

#[test]
fn a_crowd_keeps_within_a_building_and_not_within_a_hut() {
    let outside = |top: &str, area: &str| {
        let rows =
            format!("'{top}', '.#####......', '.#...#......', '.#...#......', '.#####......'");
        let text = format!("map.rows = [{rows}]\n[crowd]\nmonsters = 40\n{area}");
        let simulation = set_up(&text).unwrap();
        assert_eq!(simulation.world().monster_count(), 40);
        in_the_cell(&simulation)
    };
    assert_eq!(outside("............", ""), 0);
    assert!(outside("............", "area = 'all'") > 0);
    assert!(outside(".......#.#.#", "") > 0, "a field with trees");
    assert!(outside("........P...", "") > 0, "the player starts outside");
}

#[test]
fn the_largest_area_holds_the_crowd_through_churn_and_a_snapshot() {
    let text = "[crowd]\narea = 'largest'\nfloor_per_monster = 1\nplayers = 20\n\
                [churn]\nreplace = 0.5\nmonsters_per_door = 9";
    let mut first = on_the_map(text).unwrap();
    assert_eq!(
        (first.world().monster_count(), first.warnings().len()),
        (18, 0)
    );
    assert!(first.world().players().all(|(_, at)| at.x < 7.0));
    let mut second = Simulation::from_snapshot(&first.to_snapshot(), Execution::default()).unwrap();
    for simulation in [&mut first, &mut second] {
        simulation.add_monsters(20).unwrap();
        for _ in 0..200 {
            simulation.step().unwrap();
            assert_eq!(
                (in_the_cell(simulation), simulation.world().tile(3, 2)),
                (0, Tile::Cover)
            );
        }
    }
    assert_eq!(first.to_snapshot(), second.to_snapshot());
}

#[test]
fn workloads_tell_spawns_areas_and_cover_apart() {
    let plain = format!("{HALL_AND_CELL}[crowd]\nmonsters = 4\n");
    let workload = |text: &str| set_up(text).unwrap().workload().clone();
    for other in [
        plain.replace("[crowd]", "spawns.z = 'imp'\n[crowd]"),
        plain.replace('%', "."),
        plain.clone() + "area = 'largest'",
    ] {
        assert_ne!(workload(&other), workload(&plain));
    }
}
