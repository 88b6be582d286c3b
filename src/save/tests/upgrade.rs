//! The way up, through two made-up versions. The second grows as a real one would: kinds gain a
//! key, monsters a field, and the world a layer of tiles.

use serde::{Deserialize, Serialize};

use super::SAMPLE;
use crate::save::format::{Format, read, write};
use crate::save::v1;

mod v2 {
    use super::{Deserialize, Format, Serialize, v1};
    pub use crate::save::v1::Point;

    /// A real version lists all the fields of a record that changes. These two hold the old record
    /// whole, to be short.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct Snapshot {
        pub water: Vec<u8>,
        pub masses: Vec<f32>,
        pub rest: v1::Snapshot<Vec<Monster>>,
    }

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct Monster {
        pub post: Point,
        pub rest: v1::Monster,
    }

    impl Format for Snapshot {
        const VERSION: u32 = 2;
        type Previous = v1::Snapshot;
    }

    impl From<v1::Snapshot> for Snapshot {
        fn from(old: v1::Snapshot) -> Self {
            Self {
                water: vec![0; old.walls.len()],
                masses: vec![1.0; old.kinds.len()],
                rest: v1::Snapshot {
                    monsters: old.monsters.into_iter().map(Monster::from).collect(),
                    seed: old.seed,
                    trail_life: old.trail_life,
                    kinds: old.kinds,
                    size: old.size,
                    walls: old.walls,
                    waypoints: old.waypoints,
                    has_doors: old.has_doors,
                    tick: old.tick,
                    owed: old.owed,
                    monster_slots: old.monster_slots,
                    player_slots: old.player_slots,
                    players: old.players,
                    requests: old.requests,
                    rings: old.rings,
                    events: old.events,
                    scenario: old.scenario,
                },
            }
        }
    }

    impl From<v1::Monster> for Monster {
        fn from(old: v1::Monster) -> Self {
            Self {
                post: old.body.at,
                rest: old,
            }
        }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct V3 {
    field: Option<Vec<u16>>,
    rest: v2::Snapshot,
}

impl Format for V3 {
    const VERSION: u32 = 3;
    type Previous = v2::Snapshot;
}

impl From<v2::Snapshot> for V3 {
    fn from(rest: v2::Snapshot) -> Self {
        Self { field: None, rest }
    }
}

#[test]
fn version_1_is_upgraded_through_each_later_version() {
    let script = include_bytes!("../../../tests/samples/script-v1.snap");
    for sample in [SAMPLE, script] {
        let old: v1::Snapshot = read(sample).unwrap();
        let V3 { field, rest: new } = read(sample).unwrap();
        assert_eq!((field, new.masses), (None, vec![1.0; old.kinds.len()]));
        let monsters = new.rest.monsters.iter().map(|new| (new.post, &new.rest));
        assert!(monsters.eq(old.monsters.iter().map(|old| (old.body.at, old))));
        assert_eq!(new.rest.scenario, old.scenario);
    }
}

#[test]
fn each_version_is_read_as_itself() {
    let mut second: v2::Snapshot = read(SAMPLE).unwrap();
    (second.water[3], second.masses[1]) = (0b110, 2.5);
    let mut third: V3 = read(&write(2, &second)).unwrap();
    assert_eq!(third.rest, second);
    third.field = Some(vec![7, 8]);
    assert_eq!(read::<V3>(&write(3, &third)).unwrap(), third);
}

#[test]
fn an_unknown_version_is_refused_by_its_number() {
    let second: v2::Snapshot = read(SAMPLE).unwrap();
    for version in [0, 3, u32::MAX] {
        let error = read::<v2::Snapshot>(&write(version, &second)).unwrap_err();
        let expected = format!("version {version}: this release reads up to version 2");
        assert!(error.to_string().contains(&expected), "{error}");
    }
}

#[test]
fn a_record_that_grew_without_a_new_version_is_refused() {
    let grown = (read::<v1::Snapshot>(SAMPLE).unwrap(), 1_u8);
    let error = read::<v1::Snapshot>(&write(1, &grown)).unwrap_err();
    assert!(
        error.to_string().contains("after its last record"),
        "{error}"
    );
}
