//! Kinds inside a game's own struct, in a text format, another with no null, and a binary one.

use super::*;

const JSON_1: &str = include_str!("../../../tests/samples/kinds-v1.json");
const JSON_2: &str = include_str!("../../../tests/samples/kinds-v2.json");

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Game {
    level: u32,
    boss: Kind,
    gold: u64,
    kinds: Vec<Kind>,
    motto: String,
}

fn game(json: &str) -> Game {
    serde_json::from_str(json).unwrap()
}

/// Values at each end of a key's domain.
fn extremes(domain: Domain) -> Vec<Value> {
    let word = |word: &&str| Value::Word(word.to_string());
    match domain {
        Domain::Flag => [false, true].map(Value::Flag).into(),
        Domain::Number(low, high, _) => [low, high].map(Value::Number).into(),
        Domain::Choice(words) => words.iter().map(word).collect(),
        Domain::Byte => [0.0, 255.0].map(Value::Number).into(),
        Domain::Terrains => vec![Value::Words(Some(vec!["mud".into()]))],
        Domain::ByTerrain(low, high, _) => {
            vec![Value::Table(
                [("mud".into(), low), ("wall".into(), high)].into(),
            )]
        }
        Domain::Faction => vec![word(&"rats")],
        Domain::Factions => [None, Some(vec![]), Some(vec!["rats".into()])]
            .map(Value::Words)
            .into(),
    }
}

#[test]
fn every_key_reads_back_from_each_format() {
    for key in KIND_KEYS {
        for value in extremes(key.domain) {
            let mut game = game(JSON_2);
            (key.set)(&mut game.boss, value.clone()).expect(key.name);
            assert_eq!((key.get)(&game.boss), value);
            let read: [Game; 3] = [
                serde_json::from_str(&serde_json::to_string(&game).unwrap()).unwrap(),
                toml::from_str(&toml::to_string(&game).unwrap()).unwrap(),
                postcard::from_bytes(&postcard::to_stdvec(&game).unwrap()).unwrap(),
            ];
            assert_eq!(read.each_ref(), [&game; 3], "{} = {value}", key.name);
        }
    }
}

#[test]
fn text_has_the_fields_that_it_always_had() {
    let stored: serde_json::Value = serde_json::from_str(JSON_2).unwrap();
    let written = serde_json::to_value(game(JSON_2).boss).unwrap();
    for (field, value) in stored["boss"].as_object().unwrap() {
        let number = |value: &serde_json::Value| value.as_f64().map(|number| number as f32);
        let is_same_number = number(value).is_some() && number(value) == number(&written[field]);
        assert!(is_same_number || written[field] == *value, "{field}");
    }
}

/// The binary sample leaves out each key that had its default, and the JSON spells them all out.
#[test]
fn kinds_stored_by_name_open_whole_so_no_default_has_changed() {
    let mut expected = game(JSON_2);
    expected.kinds.extend(game(JSON_1).kinds);
    let stored = include_bytes!("../../../tests/samples/kinds-v3.postcard");
    assert_eq!(postcard::from_bytes::<Game>(stored).unwrap(), expected);
}

#[test]
fn a_binary_kind_with_an_unknown_key_or_value_is_refused() {
    let read = |key: &str, value| {
        let stored = ("rat", Head::ByName(vec![(key.into(), value)]));
        postcard::from_bytes::<Kind>(&postcard::to_stdvec(&stored).unwrap())
    };
    assert_eq!(read("sight", Value::Number(3.0)).unwrap().sight, 3.0);
    assert!(read("wings", Value::Number(3.0)).is_err());
    assert!(read("sight", Value::Flag(true)).is_err());
    assert!(read("guess", Value::Word("psychic".into())).is_err());
}

#[test]
fn a_misspelt_or_repeated_field_is_refused_and_a_games_own_is_skipped() {
    let read = |to| serde_json::from_str::<Game>(&JSON_2.replacen("\"sight\"", to, 1));
    let refusal = |to| read(to).unwrap_err().to_string();
    assert!(refusal("\"sihgt\"").contains("missing field `sight`"));
    assert!(refusal("\"sight\": 1, \"sight\"").contains("duplicate field `sight`"));
    let with_own = read("\"hp\": [3], \"loot\": 1, \"sight\"");
    assert_eq!(with_own.unwrap(), game(JSON_2));
}
