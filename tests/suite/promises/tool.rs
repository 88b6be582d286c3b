//! Each release's commands still run, and still print and write the names that they did.
//!
//! In a list, a line `$ ARGUMENTS` runs the tool. Each line after it starts with a file, or with `-`
//! for standard output, and goes on with names that must be found there.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::cli::Desk;

const HAS_PROFILER: bool = cfg!(all(unix, target_pointer_width = "64"));

/// A CSV file's columns with their numbers, JSON's keys with their types, or else the word that
/// each line starts with, such as a flag.
fn names(file: &str, text: &str) -> BTreeSet<String> {
    if file.ends_with(".csv") {
        let columns = text.lines().next().unwrap().split(',').zip(1..);
        columns.map(|(name, at)| format!("{name}:{at}")).collect()
    } else if text.starts_with('{') {
        let values = serde_json::Deserializer::from_str(text).into_iter();
        values.flat_map(|value| keys("", &value.unwrap())).collect()
    } else {
        let first_word = |line: &str| line.split_whitespace().next().map(String::from);
        text.lines().filter_map(first_word).collect()
    }
}

fn keys(path: &str, value: &Value) -> Vec<String> {
    let leaf = |kind| vec![format!("{path}:{kind}")];
    match value {
        Value::Object(fields) => (fields.iter())
            .flat_map(|(key, field)| keys(&format!("{path}.{key}"), field))
            .collect(),
        Value::Array(items) => (items.iter())
            .flat_map(|item| keys(&format!("{path}[]"), item))
            .collect(),
        Value::Number(number) if number.is_f64() => leaf("float"),
        Value::Number(_) => leaf("int"),
        Value::String(_) => leaf("text"),
        Value::Bool(_) => leaf("bool"),
        Value::Null => leaf("null"),
    }
}

/// Runs a command, and returns those of its listed names that are gone.
fn lost_names(desk: &Desk, entry: &str) -> Vec<String> {
    let (command, lines) = entry.split_once('\n').unwrap_or((entry, ""));
    if command.starts_with("profile") && !HAS_PROFILER {
        return Vec::new();
    }
    let (printed, mut lost) = (desk.ok(command), Vec::new());
    for (file, expected) in lines.lines().filter_map(|line| line.split_once(' ')) {
        let found = match file {
            "-" => names(file, &printed),
            _ => names(file, &desk.read(file)),
        };
        let gone = expected.split(' ').filter(|name| !found.contains(*name));
        lost.extend(gone.map(|name| format!("{command}: {file} lacks {name}")));
    }
    lost
}

fn assert_kept(list: &str) {
    let desk = Desk::with([
        ("v1.toml", include_str!("../../samples/scenario-v1.toml")),
        ("v2.toml", include_str!("../../samples/keep-v2.toml")),
        ("v1.json", include_str!("../../samples/result-v1.json")),
        (
            "keep.json",
            include_str!("../../samples/keep-result-v1.json"),
        ),
        ("room.txt", "#####\n#...#\n#####\n"),
        ("marked.txt", "#####\n#z~%#\n#####\n"),
        ("room.scen", "version 1\n0 m 5 3 1 1 3 1 2\n"),
        ("rays.txt", "1.5 1.5 3.5 1.5\n"),
    ]);
    let entries: Vec<&str> = list.split("\n$ ").skip(1).collect();
    assert!(!entries.is_empty());
    let lost = entries.iter().flat_map(|entry| lost_names(&desk, entry));
    let lost: Vec<String> = lost.collect();
    assert!(lost.is_empty(), "{lost:#?}");
}

#[test]
fn the_flags_keys_and_columns_of_release_0_1_are_kept() {
    assert_kept(include_str!("../../samples/tool-0.1.txt"));
}

#[test]
fn the_flags_keys_and_columns_of_release_0_2_are_kept() {
    assert_kept(include_str!("../../samples/tool-0.2.txt"));
}
