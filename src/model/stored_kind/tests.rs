//! Kinds that the first release stored inside a game's own struct, read by kinds with more keys.

use serde::de::DeserializeOwned;

use super::*;

const JSON: &str = include_str!("../../../tests/samples/kinds-v1.json");
const TOML: &str = include_str!("../../../tests/samples/kinds-v1.toml");
const POSTCARD: &[u8] = include_bytes!("../../../tests/samples/kinds-v1.postcard");

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Game<K> {
    level: u32,
    boss: K,
    gold: u64,
    kinds: Vec<K>,
    motto: String,
}

/// Declares `Kind` as some release might have it.
macro_rules! release {
    ($Kind:ident { $($key:ident: $Type:ty = $absent:expr,)* }) => {
        #[derive(Debug, PartialEq)]
        struct $Kind {
            name: String, personality: Personality, roams: bool, fov: f32, sight: f32, smell: f32,
            walk_speed: f32, run_speed: f32, turn_rate: f32, radius: f32, feeler: f32,
            flee_feeler: f32, reach: f32, cooldown: f32, look_time: f32, pursuit: Pursuit,
            guess: Guess, patrol_range: f32, flee_distance: f32, distress_time: f32,
            shares_alert: f32, surround: bool, keep_distance: f32, faction: String,
            hunts: Option<Vec<String>>, fears: Option<Vec<String>>, leaves_trail: bool,
            hearing: f32, $($key: $Type,)*
        }
        stored_kind!($Kind, later { $($key: $Type = $absent,)* });
    };
}

release!(First {});
release!(Second {
    swarms: f32 = 0.0,
    mass: f32 = 1.0,
});
release!(Third { swarms: f32 = 0.0, mass: f32 = 1.0, leash: Option<u8> = Some(9), });

fn samples<K: DeserializeOwned>() -> [Game<K>; 3] {
    [
        serde_json::from_str(JSON).unwrap(),
        toml::from_str(TOML).unwrap(),
        postcard::from_bytes(POSTCARD).unwrap(),
    ]
}

/// Stores a game in each format, and reads it back with another release's kind.
fn pass_on<K: DeserializeOwned>(game: &Game<impl Serialize>) -> [Game<K>; 3] {
    [
        serde_json::from_str(&serde_json::to_string(game).unwrap()).unwrap(),
        toml::from_str(&toml::to_string(game).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_stdvec(game).unwrap()).unwrap(),
    ]
}

#[test]
fn a_kind_with_no_later_keys_is_written_as_the_first_release_wrote_it() {
    let [game, ..] = samples::<First>();
    assert_eq!(
        serde_json::to_string_pretty(&game).unwrap(),
        JSON.trim_end()
    );
    assert_eq!(toml::to_string(&game).unwrap(), TOML);
    assert_eq!(postcard::to_stdvec(&game).unwrap(), POSTCARD);
}

#[test]
fn the_first_kinds_read_after_keys_are_added() {
    for game in samples::<Third>() {
        for kind in game.kinds.iter().chain([&game.boss]) {
            assert_eq!((kind.swarms, kind.mass, kind.leash), (0.0, 1.0, Some(9)));
        }
        // Nothing else has moved, in the kinds or after them.
        assert_eq!(postcard::to_stdvec(&game).unwrap(), POSTCARD);
    }
}

#[test]
fn keys_that_were_added_read_after_more_are() {
    let ([mut second, ..], [mut third, ..]) = (samples::<Second>(), samples::<Third>());
    (
        second.boss.mass,
        second.kinds[1].swarms,
        second.kinds[1].mass,
    ) = (8.0, 40.0, 0.5);
    (third.boss.mass, third.kinds[1].swarms, third.kinds[1].mass) = (8.0, 40.0, 0.5);
    for game in pass_on::<Third>(&second) {
        assert_eq!(game, third);
    }
    third.boss.leash = None;
    let [json, _, postcard] = pass_on::<Third>(&third);
    assert_eq!([&json, &postcard], [&third; 2]);
}

#[test]
fn a_later_key_is_a_plain_key_in_text() {
    let [mut game, ..] = samples::<Second>();
    game.boss.mass = 8.0;
    let boss = serde_json::to_value(&game.boss).unwrap();
    assert_eq!(boss["personality"], "aggressive");
    assert_eq!(boss["mass"], 8.0);
}

#[test]
fn a_key_from_a_later_release_is_an_error_in_a_binary_format() {
    let [mut game, ..] = samples::<Third>();
    game.boss.leash = Some(3);
    let bytes = postcard::to_stdvec(&game).unwrap();
    assert!(postcard::from_bytes::<Game<Second>>(&bytes).is_err());
}

#[test]
fn a_kind_that_swarms_from_any_distance_reads_back() {
    let [mut game, ..] = samples::<Kind>();
    (game.boss.swarms, game.kinds[0].swarms) = (f32::INFINITY, 0.1);
    for read in pass_on::<Kind>(&game) {
        assert_eq!(read, game);
    }
}
