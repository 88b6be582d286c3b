//! Changes each field of the records, and looks at the hash. The fields are found by walking the
//! records as JSON, so a new one is tested without being listed.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::SAMPLE;
use crate::save::latest::{Effect, Field, Flood, Post, Snapshot, Source};
use crate::save::{first_difference, hash, read};

/// The fields that the hash passes over. It gives the reason for each.
const UNHASHED: &[&str] = &[
    "/trail_life",
    "/kinds",
    "/waypoints",
    "/has_doors",
    "/owed",
    "/events",
    "/scenario",
    "/monster_slots/next_number",
    "/player_slots/next_number",
    "/monsters/*/user_data",
    "/requests/*/goal",
    // Who is alive is hashed, but not which slots the others left.
    "/monster_slots/free",
    "/monster_slots/vacated",
    "/player_slots/free",
    "/player_slots/vacated",
];

/// Lists under each field, such as `/players/*/at/0`, the JSON pointers of its instances.
fn walk(value: &Value, field: String, pointer: String, fields: &mut BTreeMap<String, Vec<String>>) {
    let mut descend = |child, name: &str, step: &str| {
        walk(
            child,
            format!("{field}/{name}"),
            format!("{pointer}/{step}"),
            fields,
        );
    };
    match value {
        Value::Object(object) => object
            .iter()
            .for_each(|(key, child)| descend(child, key, key)),
        Value::Array(list) => {
            let is_pair = list.len() == 2 && list[0].is_number();
            for (index, child) in list.iter().enumerate() {
                let index = index.to_string();
                descend(child, if is_pair { &index } else { "*" }, &index);
            }
        }
        _ => {}
    }
    fields.entry(field).or_default().push(pointer);
}

/// Other values for a field: a number with one bit changed, or whatever another instance holds.
fn changes<'a>(value: &Value, mut peers: impl Iterator<Item = &'a Value>) -> Vec<Value> {
    match (value, value.as_i64()) {
        // The higher bit is the lowest of a handle's spawn number.
        (_, Some(number)) => vec![(number ^ 1).into(), (number ^ 1 << 24).into()],
        (Value::Number(number), _) => vec![(number.as_f64().unwrap() + 1.0).into()],
        (Value::Bool(flag), _) => vec![(!flag).into()],
        _ => Vec::from_iter(peers.find(|&peer| peer != value).cloned()),
    }
}

/// Whether some change to one of these instances changes the hash.
fn shows(records: &Value, pointers: &[String], unchanged: u64) -> bool {
    let values = || pointers.iter().map(|at| records.pointer(at).unwrap());
    let mut changed = records.clone();
    pointers.iter().zip(values()).any(|(pointer, value)| {
        changes(value, values()).into_iter().any(|change| {
            *changed.pointer_mut(pointer).unwrap() = change;
            let snapshot = <Snapshot>::deserialize(&changed);
            *changed.pointer_mut(pointer).unwrap() = value.clone();
            snapshot.is_ok_and(|snapshot| hash(&snapshot) != unchanged)
        })
    })
}

/// The sample, with something in the fields that its version lacked.
fn full_snapshot() -> Snapshot {
    let mut snapshot = read(SAMPLE).unwrap();
    snapshot.opaque = snapshot.walls.clone();
    let (player, tile) = (0, [1, 2]);
    let flood = Flood {
        sources: vec![Source { player, tile }],
        changed: vec![3],
        settled: 4,
    };
    snapshot.field = Some(Field {
        floods: [flood.clone(), flood.clone(), flood],
        hurried: 0,
    });
    snapshot.effects = vec![Effect {
        monster: snapshot.monsters[0].memory.id,
        scale: 0.5,
        push: [1.0, 2.0],
        unsettled: 3,
    }];
    for monster in &mut snapshot.monsters {
        let (at, facing) = (monster.body.at, monster.body.facing);
        (monster.post, monster.round) = (Some(Post { at, facing }), vec![at]);
    }
    snapshot
}

#[test]
fn every_field_is_hashed_or_is_known_not_to_be() {
    let snapshot = full_snapshot();
    let (records, mut fields) = (serde_json::to_value(&snapshot).unwrap(), BTreeMap::new());
    walk(&records, String::new(), String::new(), &mut fields);
    assert!(UNHASHED.iter().all(|&field| fields.contains_key(field)));
    let is_within =
        |field: &str, outer: &str| format!("{field}/").starts_with(&format!("{outer}/"));
    let is_leaf = |field: &str| {
        fields
            .keys()
            .filter(|other| is_within(other, field))
            .count()
            == 1
    };
    let is_wrong = |field: &&String| {
        let is_unhashed = UNHASHED.iter().any(|outer| is_within(field, outer));
        is_leaf(field) && shows(&records, &fields[*field], hash(&snapshot)) == is_unhashed
    };
    assert_eq!(Vec::from_iter(fields.keys().filter(is_wrong)), [""; 0]);
}

#[test]
fn a_difference_is_named_by_its_monster_and_field() {
    let ours = read(SAMPLE).unwrap();
    let mut theirs = ours.clone();
    theirs.monsters[3].memory.ready += 1;
    let expected = format!("monster {}, cooldown:", ours.monsters[3].memory.id >> 24);
    assert!(first_difference(&ours, &theirs).starts_with(&expected));
}
