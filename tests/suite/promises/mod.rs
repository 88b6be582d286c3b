//! What the manual shows works: its commands, its scenarios, its flags and its table of keys. Its
//! Rust runs as doctests of `src/lib.rs`.

mod commands;

use std::fs;
use std::path::Path;

use hordekeep::internals::{Domain, KIND_KEYS, Key};
use hordekeep::{Config, Kind};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn read(path: &str) -> String {
    let text = fs::read_to_string(Path::new(ROOT).join(path)).expect(path);
    text.replace("\r\n", "\n")
}

/// The path and the text of each page.
fn pages() -> Vec<(String, String)> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let docs = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let mut paths = Vec::from_iter(docs.filter(|path| path.ends_with(".md")));
    paths.extend(["README.md", "profiles/README.md"].map(String::from));
    paths.sort();
    let page = |path: String| (path.clone(), read(&path));
    paths.into_iter().map(page).collect()
}

/// The text of each fenced block that is in one of these languages.
fn blocks<'a>(page: &'a str, languages: &[&str]) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    let fenced = fenced.filter_map(|block| block.split_once('\n'));
    let chosen = fenced.filter(|(language, _)| languages.contains(language));
    chosen.map(|(_, text)| text).collect()
}

#[test]
fn each_page_with_a_program_is_a_doctest() {
    let (library, mut programs) = (read("src/lib.rs"), 0);
    for (path, page) in pages() {
        // What uses the internals is a recipe for a contributor, and the Bevy plugin tests its own.
        let is_exempt = |it: &str| it.contains("::internals") || it.contains("bevy_hordekeep");
        let is_program = |it: &&str| it.contains("hordekeep::") && !is_exempt(it);
        if blocks(&page, &["rust"]).iter().any(is_program) {
            let included = format!("include_str!(\"../{path}\")");
            assert!(library.contains(&included), "src/lib.rs lacks {included}");
            programs += 1;
        }
    }
    assert!(programs > 0);
}

/// A key's row in the manual. The default is the skeleton's, and other kinds follow if they differ.
fn row(key: &Key<Kind>) -> String {
    let default = (key.get)(&Kind::skeleton());
    let mut defaults = default.to_string();
    for kind in Config::default().kinds {
        if (key.get)(&kind) != default {
            defaults += &format!("; {} {}", kind.name, (key.get)(&kind));
        }
    }
    let range = match key.domain {
        Domain::Byte => " 0–255".into(),
        Domain::Number(low, high, unit) | Domain::ByTerrain(low, high, unit) => {
            format!(" {low}–{high} {unit}")
        }
        Domain::Choice(words) => format!(" {}", words.join(", ")),
        Domain::Flag | Domain::Faction | Domain::Factions | Domain::Terrains => String::new(),
    };
    let (name, range, meaning) = (key.name, range.trim_end(), key.meaning);
    format!("| `{name}` | {defaults} |{range} | {meaning} |\n")
}

#[test]
fn the_manuals_table_of_keys_is_the_codes() {
    let rows: String = KIND_KEYS.iter().map(row).collect();
    let table = format!("| Key | Default | Range | Meaning |\n|---|---|---|---|\n{rows}\n");
    assert!(
        read("docs/behaviour.md").contains(&table),
        "docs/behaviour.md must have this table:\n\n{table}"
    );
}
