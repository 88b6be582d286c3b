//! The raw results: a file for each section, which keeps the tools' output as they gave it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde_json::{Value, json};

use crate::write_file;

const FORMAT_VERSION: u64 = 2;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Section {
    /// The largest `horde` that holds 60 Hz
    Stress,
    /// `horde` at each count, on every core
    Counts,
    /// The other scenarios at the standard count, on every core
    Scenarios,
    /// More threads against one, below the large count
    Threads,
    /// Each other vector instruction set that the CPU has, against the one that the engine picks
    Simd,
    /// The other scenarios, and a settled `horde`, against `horde`
    Workloads,
    /// The reference engine against the fast one, and the large count against the standard one
    Ladder,
    /// What each technique buys
    Techniques,
    /// Reading, queries, a whole frame, and saving and loading, against the step
    Frame,
    /// A whole frame through C and C#, against the Rust library
    Bindings,
    /// A whole frame through Bevy, against the Rust library
    Bevy,
    /// The workloads that suit the engine least, against `horde`
    Cliffs,
    /// Sight rays, beside peers
    Rays,
    /// A* on the waypoint graph, beside a peer
    Routes,
    /// The swarm field, beside a peer
    Field,
    /// `patrol`, beside other crowds
    Crowd,
    /// Routes on real maps, beside peers
    Maps,
    /// Five short runs of `stress`
    Repeatability,
    /// WebAssembly in headless Chromium, by web/measure
    Browser,
    /// The graphs in profiles/, which are drawn only when named
    Flamegraphs,
}

impl Section {
    pub fn name(self) -> String {
        self.to_possible_value()
            .expect("none is hidden")
            .get_name()
            .into()
    }

    fn path(self, root: &Path) -> PathBuf {
        root.join(format!("benches/results/{}.json", self.name()))
    }

    /// Writes an item a line. With no items, there is no file.
    pub fn save(self, root: &Path, revision: &str, seconds: u64, items: &[Value]) -> Result<()> {
        if items.is_empty() {
            return Ok(());
        }
        let origin = json!({"revision": revision, "seconds": seconds});
        let items = Vec::from_iter(items.iter().map(Value::to_string)).join(",\n");
        let text = format!(
            "{{\"format_version\":{FORMAT_VERSION},\"origin\":{origin},\"items\":[\n{items}\n]}}\n"
        );
        write_file(&self.path(root), text.as_bytes())
    }

    /// Its `origin` and its `items`, or `None` if the page can do without them and they are missing.
    pub fn load(self, root: &Path) -> Result<Option<Value>> {
        let path = self.path(root);
        let optional = [
            Self::Simd,
            Self::Bindings,
            Self::Bevy,
            Self::Browser,
            Self::Field,
            Self::Flamegraphs,
        ];
        if optional.contains(&self) && !path.exists() {
            return Ok(None);
        }
        let read = || {
            let file = read_for_markdown(&path)?;
            let is_known = file["format_version"] == FORMAT_VERSION;
            ensure!(is_known, "its format_version is not {FORMAT_VERSION}");
            Ok(Some(file))
        };
        read().with_context(|| format!("measure `{}` again", self.name()))
    }
}

/// Reads JSON, and escapes its strings so that a name, such as a map's, stays text in a table.
pub fn read_for_markdown(path: &Path) -> Result<Value> {
    let read = || {
        let text = std::fs::read_to_string(path)?;
        let text = text.replace('|', r"\\|").replace('<', "&lt;");
        anyhow::Ok(serde_json::from_str(&text)?)
    };
    read().with_context(|| format!("cannot use {}", path.display()))
}
