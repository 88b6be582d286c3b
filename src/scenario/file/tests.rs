//! The tree against the `toml` crate's, on random documents.

use std::path::Path;

use super::tree::{Node, Value};
use crate::base::Random;

fn plain(node: &Node) -> toml::Value {
    match &node.value {
        Value::Integer(number) => (*number as i64).into(),
        Value::Decimal(number) => (*number).into(),
        Value::Boolean(flag) => (*flag).into(),
        Value::Text(text) => text.as_str().into(),
        Value::List(items) => Vec::from_iter(items.iter().map(plain)).into(),
        Value::Table(entries, _) => {
            let entries = entries.iter().map(|(key, node)| (key.clone(), plain(node)));
            toml::Table::from_iter(entries).into()
        }
        Value::Unusable => panic!("{} is unusable", node.citation.written()),
    }
}

fn pick(random: &mut Random, choices: &[&str]) -> String {
    choices[random.below(choices.len() as u32) as usize].into()
}

fn several(random: &mut Random, item: fn(&mut Random) -> String, between: &str) -> String {
    Vec::from_iter((0..=random.below(3)).map(|_| item(random))).join(between)
}

/// There are few names, so that they often clash.
fn key(random: &mut Random) -> String {
    several(random, |random| pick(random, &["a", "b", "'a'"]), ".")
}

fn pair(random: &mut Random) -> String {
    format!("{} = {}", key(random), value(random))
}

fn value(random: &mut Random) -> String {
    let scalars = [
        "1_0",
        "0x1f",
        "-2.5e1",
        "inf",
        "true",
        r#""\u00e9""#,
        "[]",
        "{}",
    ];
    match random.below(8) {
        0 => format!("[{}]", several(random, value, ",\n")),
        1 => format!("{{ {} }}", several(random, pair, ", ")),
        _ => pick(random, &scalars),
    }
}

fn line(random: &mut Random) -> String {
    match random.below(3) {
        0 => format!("[{}]", key(random)),
        // No scenario nests these, and `toml` lets a dotted key into a nested one, which TOML forbids.
        1 => format!("[[{}]] # note", pick(random, &["a", "b"])),
        _ => pair(random),
    }
}

#[test]
fn a_document_is_read_or_refused_as_the_toml_crate_does() {
    let mut accepted = 0;
    for seed in 0..20_000 {
        let random = &mut Random::keyed([seed]);
        let mut text = several(random, |random| several(random, line, "\n"), "\n");
        if seed % 4 == 0 {
            text.remove(random.below(text.len() as u32) as usize);
        }
        let ours = Node::parse_file(Path::new("s.toml"), &text).ok();
        let theirs = text.parse::<toml::Table>().ok().map(toml::Value::from);
        assert_eq!(ours.as_ref().map(plain), theirs, "{text}");
        accepted += usize::from(ours.is_some());
    }
    assert!((4_000..16_000).contains(&accepted), "{accepted}");
}

#[test]
fn deep_nesting_is_refused() {
    let (parts, nested) = ("a.".repeat(100), "[".repeat(100_000));
    for text in [
        format!("{}a = 1", parts.repeat(1_000)),
        format!("{parts}a = {{ {parts}a = 1 }}"),
        format!("a = {nested}"),
    ] {
        assert!(Node::parse_file(Path::new("s.toml"), &text).is_err());
    }
}
