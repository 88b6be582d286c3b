//! Terrains in scenario files and in the tool, tiles that fall, and `fortress`.

use std::collections::{BTreeMap, BTreeSet};

use hordekeep::{Result, Scenario, Simulation, World};
use serde_json::json;

use crate::cli::{Desk, items};
use crate::engines::{assert_same, fast};

/// A zombie, a palisade at (4, 1) and a house at (8, 1).
const RAID: &str = "[map]
rows = ['##########', '#.m.p.::h#', '##########']
[terrain.mud]
tiles = 'm'
speed = 0.5
[terrain.yard]
tiles = ':'
[terrain.palisade]
tiles = 'p'
like = 'wall'
blows = 3
[terrain.house]
tiles = 'h'
like = 'wall'
[kind.zombie]
like = 'skeleton'
swarms = inf
cooldown = 0.5
breaks = { palisade = 10 }
raids = ['house']
[[monster]]
kind = 'zombie'
at = [1.5, 1.5]
";

fn start(text: &str, settings: &[(&str, &str)]) -> Result<Simulation> {
    let scenario = Scenario::parse("s.toml", text)?.with(settings.iter().copied())?;
    Simulation::new(&scenario, fast(1, true))
}

fn terrain_at(world: &World, at: impl Into<[f32; 2]>) -> &str {
    let [x, y] = at.into().map(|it| it as i32);
    let own = world.config().terrains.iter().map(|it| it.name.as_str());
    let mut names = ["floor", "wall", "water", "cover"].into_iter().chain(own);
    names.nth(world.terrain(x, y).index()).unwrap()
}

/// Each monster's kind, and the terrain that it is on.
fn stands(world: &World) -> impl Iterator<Item = (&str, &str)> {
    let all = (world.monsters().kinds().iter()).zip(world.monsters().positions());
    all.map(|(kind, at)| {
        (
            &*world.config().kinds[kind.index()].name,
            terrain_at(world, *at),
        )
    })
}

#[test]
fn a_bad_terrain_is_refused_with_its_line_and_its_cause() {
    let many = |count, table: fn(u32) -> String| (1..=count).map(table).collect::<String>();
    let terrains = many(17, |it| format!("[terrain.t{it:02}]\n"));
    let ways = many(16, |it| {
        format!("[terrain.t{it:02}]\n[kind.k{it:02}]\nlike='imp'\ncrosses='t{it:02}'\n")
    });
    let rows = "map.rows = '#.m'\n[terrain.mud]\n";
    for (text, expected) in [
        (
            "[terrain.mud]\nsped = 1",
            "line 2: terrain.mud.sped = 1: unknown key `sped`; did you mean `speed`?",
        ),
        (
            "[terrain.mud]\nspeed = 0",
            "line 2: terrain.mud.speed = 0: must be a number from 0.1 to 2",
        ),
        ("[terrain.mud]\nlike = 'wal'", "did you mean `wall`?"),
        (
            "[terrain.mud]\nblows = 0",
            "blows = 0: must be a whole number from 1",
        ),
        ("[terrain.mud]\nrebuild_time = 1", "give it `blows` too"),
        (
            "[terrain.mud]\ntiles = 'm'",
            "line 2: terrain.mud.tiles = 'm': this needs a level file or `rows`",
        ),
        (
            "[terrain.water]\nspeed = 1",
            "line 2: terrain.water.speed = 1: every world has water",
        ),
        ("[terrain.floor]", "every world has floor"),
        ("[terrain.walls]\nblows = 2", "call it `wall`"),
        ("[terrain.Water]", "call it `water`"),
        (
            &format!("{rows}tiles = 'mm'"),
            "line 3: terrain.mud.tiles = 'mm': in map.rows: ",
        ),
        (&format!("{rows}tiles = []"), "names no part"),
        (
            &format!("{rows}[kind.imp]\ncrosses = 'mdu'"),
            "line 4: kind.imp.crosses = 'mdu': unknown terrain `mdu`; did you mean `mud`?",
        ),
        ("kind.imp.raids = ['hut']", "unknown terrain `hut`"),
        (
            "kind.imp.breaks = { wal = 2 }",
            "unknown terrain `wal`; did you mean `wall`?",
        ),
        ("kind.imp.breaks = ['wall']", "must be a table"),
        (
            "kind.imp.layer = 0.5",
            "must be a whole number from 0 to 255",
        ),
        (
            "crowd.starts.imp = 'mud'",
            "crowd.starts.imp = 'mud': unknown terrain `mud`",
        ),
        (
            "map.rows = '...'\nkind.imp.radius = 1\ncrowd.monsters = 9",
            "\"imp\" fits nowhere",
        ),
        (&terrains, "line 17: [terrain.t17]: too many terrains"),
        (&ways, "line 62: kind \"k16\": too many ways of moving"),
    ] {
        let message = start(text, &[]).unwrap_err().to_string();
        assert!(
            message.starts_with("s.toml: line ") && message.contains(expected),
            "{text}: {message}"
        );
    }
}

#[test]
fn a_setting_that_misspells_a_terrain_is_refused_and_one_that_declares_it_is_not() {
    for (setting, near) in [
        (("terrain.mdu.speed", "0.3"), "mud"),
        (("terrain.Mud.like", "water"), "mud"),
        (("terrain.pallisades.like", "water"), "palisade"),
        (("terrain.wal.blows", "2"), "wall"),
    ] {
        let message = start(RAID, &[setting]).unwrap_err().to_string();
        let guess = format!("did you mean `{near}`?");
        assert!(
            message.starts_with(setting.0) && message.contains(&guess),
            "{message}"
        );
    }
    let in_the_file = format!("{RAID}[terrain.muds]");
    for (text, name, setting) in [
        (RAID, "gate", ("terrain.gate.like", "wall")),
        (RAID, "muds", ("terrain.muds", "{ speed = 0.3 }")),
        (RAID, "muds", ("terrain.muds.tiles", ".")),
        (&in_the_file, "muds", ("terrain.muds.speed", "0.3")),
    ] {
        assert!(
            start(text, &[setting])
                .unwrap()
                .world()
                .terrain_id(name)
                .is_some()
        );
    }
}

#[test]
fn water_is_a_terrain_like_any_other() {
    let hashes = ["map.water", "terrain.water.tiles"].map(|key| {
        let simulation = start("map.rows = '#.w.'", &[(key, "w")]).unwrap();
        assert_eq!(terrain_at(simulation.world(), [2.0, 0.0]), "water");
        simulation.world().hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_monster_may_be_placed_on_what_it_crosses() {
    let on_the_palisade = ("monster[0].at", "[4.5, 1.5]");
    let refusal = start(RAID, &[on_the_palisade]).unwrap_err().to_string();
    assert!(refusal.contains("is in a wall"), "{refusal}");
    let flyer = start(
        RAID,
        &[on_the_palisade, ("kind.zombie.crosses", "palisade")],
    )
    .unwrap();
    assert_eq!(
        Vec::from_iter(stands(flyer.world())),
        [("zombie", "palisade")]
    );
}

#[test]
fn a_crowd_starts_and_returns_on_its_own_terrains() {
    let settings = [
        ("crowd.monsters", "10"),
        (
            "crowd.starts",
            "{ imp = 'mud', skeleton = ['yard', 'house'] }",
        ),
        ("churn.replace", "1"),
    ];
    let mut simulation = start(RAID, &settings).unwrap();
    for _ in 0..20 {
        let mut places = Vec::from_iter(stands(simulation.world()));
        places.sort();
        places.dedup();
        assert_eq!(places[..2], [("imp", "mud"), ("skeleton", "yard")]);
        assert_eq!(places.len(), 3, "{places:?}");
        simulation = Simulation::from_snapshot(&simulation.to_snapshot(), fast(1, true)).unwrap();
        simulation.step().unwrap();
    }
}

#[test]
fn a_key_that_can_have_no_effect_gets_a_warning() {
    for (setting, expected) in [
        (
            ("crowd.starts.imp", "house"),
            "crowd.starts.imp: the map has no such tile",
        ),
        (
            ("terrain.palisade.like", "floor"),
            "kind.zombie.breaks: palisade stops nobody",
        ),
    ] {
        let said = |settings: &[_]| start(RAID, settings).unwrap().warnings().concat();
        assert!(said(&[setting]).contains(expected) && said(&[]).is_empty());
    }
}

#[test]
fn churn_leaves_terrains_as_they_were() {
    let settings = [("crowd.monsters", "1"), ("churn.monsters_per_door", "1")];
    let mut simulation = start(RAID, &settings).unwrap();
    (0..100).for_each(|_| simulation.step().unwrap());
    let found = [2.0, 6.0, 7.0].map(|x| terrain_at(simulation.world(), [x, 1.0]));
    assert_eq!(found, ["mud", "yard", "yard"]);
}

#[test]
fn a_repeated_level_grows_to_hold_its_crowd() {
    let text = "terrain.mud.tiles = 'm'\ncrowd.monsters = 150\n\
                [map]\nrows = ['#m..', '.z.#']\nrepeat = true\nspawns.z = 'archer'";
    let simulation = start(text, &[]).unwrap();
    let world = simulation.world();
    assert_eq!(
        (world.map_size(), world.monster_count()),
        ([40, 40], 150 + 200)
    );
    assert_eq!(
        [36.0, 37.0, 38.0].map(|x| terrain_at(world, [x, 38.0])),
        ["wall", "mud", "floor"]
    );
}

#[test]
fn each_key_of_a_terrain_is_part_of_the_workload() {
    let workload = |settings: &[_]| start(RAID, settings).unwrap().workload().clone();
    for setting in [
        ("terrain.mud.speed", "0.6"),
        ("terrain.mud.tiles", "[m, .]"),
        ("terrain.palisade.blows", "4"),
        ("terrain.palisade.rebuild_time", "4"),
    ] {
        assert_ne!(
            workload(&[setting]).get(setting.0),
            workload(&[]).get(setting.0)
        );
    }
}

#[test]
fn map_letters_the_terrains_that_the_flags_name() {
    let desk = Desk::with([("a.txt", "#####\n#x=+#\n#...#\n#####\n")]);
    let flags = "--terrain mud=x --terrain road== --terrain moat=+";
    let line = format!(
        "map --map a.txt {flags} --set terrain.moat.like=water --set terrain.mud.speed=0.5"
    );
    let said = desk.run(&line).stderr;
    assert!(
        said.contains("'M' is \"mud\": 1 tile, like floor, speed 0.5"),
        "{said}"
    );
    let map = desk.json(&line);
    assert_eq!(map["rows"][1], "#Mrm#");
    assert_eq!(
        items(&map["terrains"])[0],
        json!({"letter": "m", "name": "moat", "like": "water", "speed": 1.0})
    );
    desk.refuses("map --map a.txt --terrain mud", "must be NAME=PARTS");
    desk.refuses(
        "map --map a.txt --terrain mud=x --terrain mud=+",
        "keep one of the two",
    );
}

#[test]
fn rays_and_paths_refuse_a_terrain_that_they_could_only_guess_at() {
    let desk = Desk::with([
        ("a.txt", "#####\n#.g.#\n#####\n"),
        ("rays", "1.5 1.5 3.5 1.5"),
        ("a.scen", "version 1\n0 a.txt 5 3 1 1 3 1 2\n"),
    ]);
    for command in ["rays a.txt rays", "paths a.txt a.scen"] {
        desk.refuses(
            &format!("{command} --terrain gate=g"),
            "nothing says what gate stops",
        );
    }
    assert_eq!(desk.ok("rays a.txt rays --walls #,g"), "0\n");
    assert_eq!(desk.ok("rays a.txt rays --terrain water=g"), "1\n");
}

#[test]
fn a_tile_falls_after_its_blows_and_a_trace_names_it() {
    let trace = Desk::with([("raid.toml", RAID)]).trace("raid.toml --ticks 600");
    let events = trace.iter().flat_map(|line| items(&line["events"]));
    let attacks = Vec::from_iter(events.filter(|event| event["type"] == "attack"));
    assert!(attacks.len() > 8, "{attacks:?}");
    for (count, attack) in attacks.into_iter().enumerate() {
        // The house has no `blows`, and so stands.
        assert_eq!(attack["tile"], json!([if count < 3 { 4 } else { 8 }, 1]));
        assert!(attack.get("target").is_none());
    }
}

#[test]
fn a_ruin_is_rebuilt_whole_through_snapshots_too() {
    let settings = [
        ("terrain.house.blows", "2"),
        ("terrain.house.rebuild_time", "0.1"),
    ];
    let (mut story, mut raid) = (String::new(), start(RAID, &settings).unwrap());
    let mut resumed = raid.clone();
    for _ in 0..600 {
        resumed = Simulation::from_snapshot(&resumed.to_snapshot(), fast(1, true)).unwrap();
        [&mut raid, &mut resumed]
            .map(Simulation::step)
            .into_iter()
            .for_each(Result::unwrap);
        assert_same(raid.world(), resumed.world(), "resumed");
        let is_struck = raid
            .world()
            .events()
            .iter()
            .any(|it| it.tile == Some([8, 1]));
        story.extend(is_struck.then_some('!'));
        story.extend((terrain_at(raid.world(), [8.0, 1.0]) == "floor").then_some('_'));
    }
    assert!(story.starts_with("!!______!!______"), "{story}");
}

#[test]
fn a_fort_is_fought_over_for_good() {
    let scenario = Scenario::built_in("fortress").unwrap();
    let scenario = scenario.with([("crowd.monsters", "800")]).unwrap();
    let mut fortress = Simulation::new(&scenario, fast(1, true)).unwrap();
    assert!(fortress.warnings().is_empty() && fortress.notes().is_empty());
    // Guards pass the gates all through the first assault, and later only by chance.
    let at_gates = (0..900).filter(|_| {
        fortress.step().unwrap();
        stands(fortress.world()).any(|it| it == ("guard", "gate"))
    });
    assert!(at_gates.count() > 100);
    let (mut struck, mut seen) = (BTreeMap::new(), BTreeSet::new());
    let before = fortress.world().clone();
    for _ in 0..600 {
        fortress.step().unwrap();
        let world = fortress.world();
        for tile in world.events().iter().filter_map(|event| event.tile) {
            let name = terrain_at(world, tile.map(|it| it as f32));
            *struck.entry(name.to_owned()).or_insert(0) += 1;
        }
        seen.extend(stands(world).map(|(kind, terrain)| format!("{kind} on {terrain}")));
    }
    for name in ["palisade", "gate", "house"] {
        assert!(struck.get(name) > Some(&10), "{struck:?}");
    }
    for sight in ["zombie on yard", "giant on road", "harpy on palisade"] {
        assert!(seen.contains(sight), "{seen:?}");
    }
    assert!(!seen.contains("zombie on gate"));
    let ids = before.monsters().ids().iter();
    let fallen = ids.filter(|id| fortress.world().monster(**id).is_none());
    assert!(fallen.count() > 100 && fortress.world().monster_count() == 800);
}

#[test]
fn fortress_can_be_played_on_a_level_with_no_terrains() {
    let level = include_str!("levels/cases/mixed-objects.tmx");
    let result = Desk::with([("a.tmx", level)])
        .json("run fortress --map a.tmx --monsters 40 --warmup 0 --ticks 5");
    assert_eq!(result["map"]["floor_tiles"], 25);
}
