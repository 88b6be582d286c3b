//! The source keeps to its layers. It is read as tokens, so comments and strings do not count.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The folders of `src`. Each may use only those of earlier rows.
const LAYERS: &[&[&str]] = &[
    &["base"],
    &["simd"],
    &["grid"],
    &["nav"],
    &["level"],
    &["model"],
    &["sim"],
    &["rules"],
    &["fast", "reference"],
    &["save"],
    &["world"],
    &["scenario"],
    &["internals"],
];

/// A source file, with its path from `src`.
struct Source {
    path: PathBuf,
    /// Brackets and braces are tokens too, and so is each character of `::`.
    tokens: Vec<String>,
}

impl Source {
    fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        let (path, mut tokens) = (path.into(), Vec::new());
        flatten(text.parse().unwrap(), &mut tokens);
        Self { path, tokens }
    }

    /// The tokens that follow each occurrence of these.
    fn after(&self, pattern: &str) -> impl Iterator<Item = &[String]> {
        let pattern: Vec<&str> = pattern.split(' ').collect();
        (0..self.tokens.len().saturating_sub(pattern.len())).filter_map(move |start| {
            let (head, rest) = self.tokens[start..].split_at(pattern.len());
            (head == pattern).then_some(rest)
        })
    }

    fn has(&self, pattern: &str) -> bool {
        self.after(pattern).next().is_some()
    }

    /// The names that it takes from the crate's root.
    fn root_names(&self) -> Vec<&str> {
        let depth = self.path.iter().count() - usize::from(self.path.ends_with("mod.rs"));
        let climb = vec!["super : :"; depth].join(" ");
        let paths = self.after("crate : :").chain(self.after(&climb));
        paths.flat_map(first_segments).collect()
    }
}

fn flatten(stream: TokenStream, tokens: &mut Vec<String>) {
    for tree in stream {
        let TokenTree::Group(group) = tree else {
            tokens.push(tree.to_string());
            continue;
        };
        let [open, close] = match group.delimiter() {
            Delimiter::Brace => ["{", "}"],
            _ => ["(", ")"],
        };
        tokens.push(open.into());
        flatten(group.stream(), tokens);
        tokens.push(close.into());
    }
}

/// `a` of `a::b`, and `a` and `c` of `{a::b, c::{d, e}}`.
fn first_segments(path: &[String]) -> Vec<&str> {
    if path[0] != "{" {
        return vec![&path[0]];
    }
    let (mut names, mut depth) = (Vec::new(), 0);
    for pair in path.windows(2) {
        depth += i32::from(pair[0] == "{") - i32::from(pair[0] == "}");
        match (depth, pair[0].as_str()) {
            (0, _) => break,
            (1, "{" | ",") if pair[1] != "}" => names.push(pair[1].as_str()),
            _ => {}
        }
    }
    names
}

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = src().join(folder).read_dir().unwrap();
    entries.map(|entry| entry.unwrap().path().strip_prefix(src()).unwrap().into())
}

/// The Rust files at or under a path.
fn sources(path: impl AsRef<Path>) -> Vec<Source> {
    let (path, whole) = (path.as_ref(), src().join(&path));
    if whole.is_dir() {
        entries(path).flat_map(sources).collect()
    } else if path.extension().is_some_and(|ending| ending == "rs") {
        vec![Source::new(path, &std::fs::read_to_string(whole).unwrap())]
    } else {
        Vec::new()
    }
}

/// The same, less the files of unit tests, which may build their input with any layer.
fn product(folder: &str) -> Vec<Source> {
    let mut files = sources(folder);
    files.retain(|file| {
        !file
            .path
            .with_extension("")
            .iter()
            .any(|part| part == "tests")
    });
    assert!(!files.is_empty(), "src/{folder} has no source");
    files
}

fn layer_names() -> impl Iterator<Item = &'static str> {
    LAYERS.iter().copied().flatten().copied()
}

/// The layer that each name of the crate's root comes from.
fn homes() -> BTreeMap<String, String> {
    let mut homes = BTreeMap::new();
    for export in sources("lib.rs")[0].after("pub use") {
        let names = export.iter().take_while(|token| *token != ";");
        homes.extend(names.map(|name| (name.clone(), export[0].clone())));
    }
    homes.extend(layer_names().map(|layer| (layer.into(), layer.into())));
    homes
}

/// The names that a file takes from a layer that is neither its own nor an earlier one.
fn trespasses<'a>(file: &'a Source, homes: &BTreeMap<String, String>) -> Vec<&'a str> {
    let own = file.path.iter().next().unwrap().to_str().unwrap();
    // Another crate has no row, and `None` is less than any.
    let row = |layer: &str| LAYERS.iter().position(|row| row.contains(&layer));
    let is_allowed = |home: &String| home == own || row(home) < row(own);
    let mut names = file.root_names();
    names.retain(|name| !homes.get(*name).is_some_and(is_allowed));
    names
}

/// The modules of a folder that are in a circle of imports, or that import from one.
fn circling_modules(folder: &str) -> Vec<String> {
    let (depth, name) = (folder.split('/').count(), folder.rsplit('/').next());
    let mut imports = BTreeMap::<String, BTreeSet<String>>::new();
    for file in product(folder) {
        let module = Path::new(file.path.iter().nth(depth).unwrap()).with_extension("");
        let climbs = file.path.iter().count() - depth - usize::from(file.path.ends_with("mod.rs"));
        let paths = [
            format!("{} : :", name.unwrap()),
            vec!["super : :"; climbs].join(" "),
        ];
        let names = (paths.iter().flat_map(|path| file.after(path))).flat_map(first_segments);
        let others = names.filter(|name| module != Path::new(name));
        let others: Vec<_> = others.map(String::from).collect();
        let module = module.display().to_string();
        imports.entry(module).or_default().extend(others);
    }
    for _ in 0..imports.len() {
        let left: BTreeSet<_> = imports.keys().cloned().collect();
        imports.retain(|_, names| !names.is_disjoint(&left));
    }
    imports.into_keys().collect()
}

#[test]
fn these_folders_have_no_circle_of_imports() {
    for folder in [
        "fast",
        "fast/phases",
        "fast/phases/sight",
        "level/read/editors/tiled",
        "bin/hordekeep/measure",
        "bin/hordekeep/play",
    ] {
        assert_eq!(circling_modules(folder), [""; 0], "in {folder}");
    }
}

#[test]
fn nothing_lies_outside_the_layers() {
    let found: BTreeSet<PathBuf> = entries(Path::new("")).collect();
    let expected = layer_names().chain(["bin", "lib.rs"]).map(PathBuf::from);
    assert_eq!(found, expected.collect());
}

#[test]
fn each_layer_uses_only_earlier_ones() {
    let (homes, mut faults) = (homes(), Vec::new());
    for file in layer_names().flat_map(product) {
        let path = file.path.display();
        let names = trespasses(&file, &homes).into_iter();
        faults.extend(names.map(|name| format!("{path} uses {name}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_trespass_is_found_however_it_is_written() {
    let homes = homes();
    for (path, text, expected) in [
        ("grid/a.rs", "use crate::nav::Graph;", &["nav"][..]),
        (
            "grid/a.rs",
            "use crate::{base::{a, b}, World, Error,};",
            &["World"],
        ),
        ("grid/a.rs", "fn f() { $crate::Level::load() }", &["Level"]),
        ("grid/a.rs", "use super::super::sim;", &["sim"]),
        ("grid/mod.rs", "use super::sim;", &["sim"]),
        ("grid/a.rs", "use crate::*;", &["*"]),
        ("fast/a.rs", "use crate::reference::Tiles;", &["reference"]),
        ("reference/a.rs", "use crate::fast::X;", &["fast"]),
        (
            "grid/a.rs",
            "/// [`crate::World`]\nuse crate::{Vec2, grid};",
            &[],
        ),
    ] {
        let file = Source::new(path, text);
        assert_eq!(trespasses(&file, &homes), expected, "{text}");
    }
}

/// The tool runs worlds through the public API, as a game does. Only `rays` looks inside one.
#[test]
fn the_tool_uses_these_internals_and_no_others() {
    let expected = [
        // What it shares with the page and the benchmarks, to draw and to profile.
        ("draw", "palette"),
        ("draw", "sight"),
        ("page", "chart"),
        ("profile", "bench"),
        // The estimate of a world's memory.
        ("measure", "footprint"),
        // Moving AI's queries, and rays between exact points.
        ("paths", "ScenQuery"),
        ("paths", "read_scen"),
        ("rays", "Point"),
        ("rays", "inspect"),
    ];
    let (files, mut used) = (sources("bin/hordekeep"), BTreeSet::new());
    for file in &files {
        let module = Path::new(file.path.iter().nth(2).unwrap()).file_stem();
        let module = module.unwrap().to_str().unwrap();
        assert!(!file.has("# ( path ="), "{module} includes a file by path");
        for rest in file.after("internals") {
            assert_eq!(rest[..2], [":", ":"], "{module} takes all of internals");
            used.extend(
                first_segments(&rest[2..])
                    .into_iter()
                    .map(|name| (module, name)),
            );
        }
    }
    assert_eq!(used, expected.into());
}

#[test]
fn scenarios_use_these_private_parts_of_a_world_and_no_others() {
    let expected = [
        // Places are in fixed point, and an `f32` would round them.
        "spawn_at",
        "add_player_at",
        "move_player_to",
        "make_noise_at",
        "set_round_of",
        // A command is given even if a door has shut on its point.
        "send_toward",
        // A battle asks this of each of the fallen, and needs no more of `monster`.
        "kind_of",
        // A file's kinds, and a snapshot's, are known by their index.
        "KindId",
        "own_kind",
        // Bots and scattering search the walls and the graph themselves, without allocating.
        "walls",
        "graph",
        "footing",
        // A crowd's size is known before it is spawned.
        "expect_crowd",
        // The level is generated on the world's threads.
        "install",
        // A simulation's snapshot is its world's with more sections, which are checked against it.
        "to_sections",
        "from_sections",
        "monster_slots",
    ];
    let (world, scenario) = (product("world"), product("scenario"));
    let is_used = |pattern: String| scenario.iter().any(|file| file.has(&pattern));
    let mut used = BTreeSet::new();
    for file in &world {
        for item in file.after("pub ( crate )") {
            let name = item[usize::from(item[0] == "fn")].as_str();
            // A bot has a `run` too, and a placed monster a `check`.
            let receiver = if matches!(name, "run" | "check") {
                "execution ."
            } else {
                "."
            };
            if is_used(format!("{receiver} {name}")) || is_used(format!("World : : {name}")) {
                used.insert(name);
            }
        }
        for item in file.after("struct") {
            if item[1..].starts_with(&["(", "pub", "("].map(String::from))
                && is_used(format!("{} (", item[0]))
            {
                used.insert(&item[0]);
            }
        }
    }
    assert_eq!(used, expected.into());

    let homes = homes();
    let names = scenario.iter().flat_map(Source::root_names);
    let layers: BTreeSet<_> = names.filter(|name| homes[*name] == *name).collect();
    let expected = ["base", "grid", "model", "nav", "save", "scenario"];
    assert_eq!(
        layers,
        expected.into(),
        "the layers that are named directly"
    );
}
