//! What each format version stored still opens, as `tests/samples/README.md` describes.

mod describe;

use hordekeep::{Execution, Kind, Personality, Scenario, Simulation, World};

use crate::engines::{assert_same, fast, reference};

/// Each snapshot, and its hash on opening. A change here is a change of the hash, not of behaviour.
const SNAPSHOTS: [(&str, u64); 12] = [
    ("skirmish-v1", 0xeb18_7e02_04ec_ac92),
    ("melee-v1", 0x16b4_aed0_20a9_15fb),
    ("brawl-v1", 0xa994_b02e_613f_c096),
    ("queue-v1", 0xdafe_4bbf_7749_2cf3),
    ("empty-v1", 0xa83b_128e_1ca0_1d2f),
    ("script-v1", 0x5077_68ee_fae7_052f),
    ("churn-v1", 0xde0a_4190_091e_76d3),
    ("keep-v2", 0xdd0d_8d3a_27a8_9ff9),
    ("keep-v3", 0xdd0d_8d3a_27a8_9ff9),
    ("fort-v3", 0xb906_62ed_1ad2_12be),
    ("march-v3", 0x967a_1f97_8fe8_bb2b),
    ("simulation-v1", 0xb25b_8b0d_9362_248c),
];

fn bytes(file: &str) -> Vec<u8> {
    std::fs::read(format!(
        "{}/tests/samples/{file}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn text(file: &str) -> String {
    String::from_utf8(bytes(file)).unwrap()
}

enum Sample {
    World(Box<World>),
    Simulation(Box<Simulation>),
}

impl Sample {
    fn open(name: &str, execution: Execution) -> Self {
        let bytes = bytes(&format!("{name}.snap"));
        let simulations = [
            "script-v1",
            "churn-v1",
            "simulation-v1",
            "keep-v2",
            "keep-v3",
            "fort-v3",
            "march-v3",
        ];
        match simulations.contains(&name) {
            true => Self::Simulation(Simulation::from_snapshot(&bytes, execution).unwrap().into()),
            false => Self::World(World::from_snapshot(&bytes, execution).unwrap().into()),
        }
    }

    fn world(&self) -> &World {
        match self {
            Self::World(world) => world,
            Self::Simulation(simulation) => simulation.world(),
        }
    }

    fn step(&mut self) {
        match self {
            Self::World(world) => world.step(),
            Self::Simulation(simulation) => simulation.step().unwrap(),
        }
    }

    fn to_snapshot(&self) -> Vec<u8> {
        match self {
            Self::World(world) => world.to_snapshot(),
            Self::Simulation(simulation) => simulation.to_snapshot(),
        }
    }
}

/// Each snapshot's name, opened on each engine.
fn samples() -> impl Iterator<Item = (&'static str, Sample)> {
    let open = |name| [fast(1, true), reference()].map(|on| (name, Sample::open(name, on)));
    SNAPSHOTS.into_iter().flat_map(move |(name, _)| open(name))
}

#[test]
fn each_snapshot_opens_as_it_was_saved() {
    for (name, sample) in samples() {
        let expected = text(&format!("{name}.txt"));
        let pending = expected.lines().filter(|line| line.starts_with("event "));
        let mut found = match &sample {
            Sample::World(world) => describe::world(world, pending.count()),
            Sample::Simulation(simulation) => describe::simulation(simulation),
        };
        if !name.ends_with("-v1") {
            found.extend(describe::since_version_2(sample.world()));
        }
        if !sample.world().config().terrains.is_empty() {
            found.extend(describe::since_version_3(sample.world()));
        }
        for (found, expected) in found.iter().zip(expected.lines()) {
            assert_eq!(found, expected, "{name}");
        }
        assert_eq!(found.len(), expected.lines().count(), "{name}");
    }
}

#[test]
fn saving_a_snapshot_at_once_gives_the_same_sections() {
    let sections = |bytes: &[u8]| hordekeep::internals::snapshot_sections(bytes).unwrap();
    for (name, sample) in samples() {
        let stored = bytes(&format!("{name}.snap"));
        assert_eq!(sections(&sample.to_snapshot()), sections(&stored), "{name}");
    }
}

/// Much of a monster's memory shows nowhere else, so this is what finds two fields swapped.
#[test]
fn the_hashes_on_opening_are_pinned() {
    let line = |(name, hash): (&str, u64)| format!("{name} {hash:#018x}");
    let open = |(name, _)| (name, Sample::open(name, fast(1, true)).world().hash());
    assert_eq!(SNAPSHOTS.map(open).map(line), SNAPSHOTS.map(line));
}

#[test]
fn each_snapshot_goes_on_soundly_and_alike_on_both_engines() {
    for (name, _) in SNAPSHOTS {
        let mut pair = [fast(1, true), reference()].map(|on| Sample::open(name, on));
        for _ in 0..200 {
            pair.iter_mut().for_each(Sample::step);
            pair[0].world().check().expect(name);
            assert_same(pair[0].world(), pair[1].world(), name);
        }
    }
}

#[test]
fn a_scenario_has_the_workload_of_its_stored_result() {
    for name in ["script", "siege"] {
        let scenario = Scenario::parse(name, &text(&format!("{name}-v1.toml"))).unwrap();
        let simulation = Simulation::new(&scenario, Execution::default()).unwrap();
        let result = text(&format!("{name}-result-v1.json"));
        let result: serde_json::Value = serde_json::from_str(&result).unwrap();
        assert_eq!(serde_json::json!(simulation.workload()), result["workload"]);
    }
}

/// The kinds of a game's own struct, as each of three serde formats stored them.
fn stored_kinds(name: &str) -> [Vec<Kind>; 3] {
    #[derive(serde::Deserialize)]
    struct Game {
        level: u32,
        boss: Kind,
        gold: u64,
        kinds: Vec<Kind>,
        motto: String,
    }
    let games: [Game; 3] = [
        serde_json::from_str(&text(&format!("{name}.json"))).unwrap(),
        toml::from_str(&text(&format!("{name}.toml"))).unwrap(),
        postcard::from_bytes(&bytes(&format!("{name}.postcard"))).unwrap(),
    ];
    games.map(|game| {
        let own = (game.level, game.gold, game.motto.as_str());
        assert_eq!(own, (7, 123_456_789, "after the kinds"));
        [game.boss].into_iter().chain(game.kinds).collect()
    })
}

#[test]
fn stored_kinds_read_inside_a_games_own_struct() {
    for kinds in stored_kinds("kinds-v1") {
        let lines = kinds.iter().map(|kind| describe::kind(kind) + "\n");
        assert_eq!(lines.collect::<String>(), text("kinds-v1.txt"));
    }
}

#[test]
fn stored_kinds_keep_the_keys_of_version_2() {
    let keys = |kind: &Kind| {
        let numbers = [kind.swarms, kind.leash, kind.touch, kind.loyalty, kind.mass];
        (kind.personality, kind.returns, numbers)
    };
    let expected = [
        (Personality::Aggressive, true, [40.0, 8.0, 1.5, 2.0, 4.0]),
        (Personality::Shy, false, [0.0, 0.0, 0.0, 0.0, 0.5]),
    ];
    for kinds in stored_kinds("kinds-v2") {
        assert_eq!(Vec::from_iter(kinds.iter().map(keys)), expected);
    }
}
