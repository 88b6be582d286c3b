//! The raw results: a file for each section, which keeps the tools' output as they gave it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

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
    /// The workloads that suit the engine least, against `horde`
    Cliffs,
    /// Sight rays, beside peers
    Rays,
    /// A* on the waypoint graph, beside a peer
    Routes,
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

/// Where a section's results came from.
#[derive(Serialize, Deserialize)]
pub struct Origin {
    pub revision: String,
    pub seconds: u64,
}

impl Section {
    pub fn name(self) -> String {
        self.to_possible_value()
            .expect("none is hidden")
            .get_name()
            .into()
    }

    pub fn is_a_contest(self) -> bool {
        use Section::*;
        [Workloads, Ladder, Techniques, Rays, Routes, Crowd, Maps].contains(&self)
    }

    fn path(self, root: &Path) -> PathBuf {
        root.join(format!("benches/results/{}.json", self.name()))
    }

    /// An item a line. With no items, there is no file.
    pub fn save(self, root: &Path, origin: &Origin, items: &[Value]) -> Result<()> {
        if items.is_empty() {
            return Ok(());
        }
        let origin = serde_json::to_string(origin)?;
        let items = items
            .iter()
            .map(Value::to_string)
            .collect::<Vec<_>>()
            .join(",\n");
        let text = format!(
            "{{\"format_version\":{FORMAT_VERSION},\"origin\":{origin},\"items\":[\n{items}\n]}}\n"
        );
        write_file(&self.path(root), text.as_bytes())
    }

    /// The one item of a section that the page can do without.
    pub fn load_if_measured<T: DeserializeOwned>(
        self,
        root: &Path,
        origins: &mut Vec<(Self, Origin)>,
    ) -> Result<Option<T>> {
        match self.path(root).exists() {
            true => Ok(self.load(root, origins)?.pop()),
            false => Ok(None),
        }
    }

    pub fn load<T: DeserializeOwned>(
        self,
        root: &Path,
        origins: &mut Vec<(Self, Origin)>,
    ) -> Result<Vec<T>> {
        let path = self.path(root);
        let mut read = || {
            let file: Value = serde_json::from_slice(&std::fs::read(&path)?)?;
            ensure!(
                file["format_version"] == FORMAT_VERSION,
                "its format_version is not {FORMAT_VERSION}"
            );
            origins.push((self, Origin::deserialize(&file["origin"])?));
            let items = Vec::deserialize(&file["items"])?;
            ensure!(!items.is_empty(), "it has no items");
            Ok(items)
        };
        read().with_context(|| {
            format!(
                "cannot use {} (`measure {}` writes it)",
                path.display(),
                self.name()
            )
        })
    }
}
