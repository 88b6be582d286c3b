//! From what the user chose, typed or dropped to a simulation.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use hordekeep::{Execution, Scenario, Simulation, Threads};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

/// The most tiles in a level. The dungeon for the most monsters has about 20 million.
const MOST_TILES: usize = 1 << 25;
/// The most monsters. WebAssembly has 4 GiB, and a benchmark keeps two worlds.
/// `web/src/protocol.ts` has the same figure.
const MOST_MONSTERS: usize = 1_000_000;

#[derive(Deserialize)]
pub struct Setup {
    /// A built-in scenario or, with `text`, the name that errors call it by.
    name: String,
    text: Option<String>,
    settings: Vec<(String, String)>,
    simd: bool,
    /// The faction that the user commands.
    pub squad: Option<String>,
}

/// The user's files, by path.
#[wasm_bindgen]
#[derive(Default)]
pub struct Files {
    contents: BTreeMap<String, Vec<u8>>,
    used: BTreeSet<String>,
    missing: BTreeSet<String>,
}

#[wasm_bindgen]
impl Files {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, path: String, bytes: Vec<u8>) {
        self.contents.insert(path, bytes);
    }

    /// Which files a set-up has read, and which it has asked for in vain.
    pub fn reads(&self) -> String {
        json!({ "used": self.used, "missing": self.missing }).to_string()
    }
}

impl Files {
    /// A dropped file has lost some or all of its folders, so the longest end of the path counts.
    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        let mut ends = successors(Some(path), |rest| Some(rest.split_once('/')?.1));
        let found = ends.find_map(|end| self.contents.get_key_value(end));
        let Some((found, bytes)) = found.or_else(|| self.project_for(path)) else {
            self.missing.insert(path.into());
            return None;
        };
        let (found, bytes) = (found.clone(), bytes.clone());
        self.used.insert(found);
        Some(bytes)
    }

    /// A Tiled map asks for a project of its own name. On a disk it would go on to the project in
    /// the nearest folder above it, whatever that is called, so it does here.
    fn project_for(&self, path: &str) -> Option<(&String, &Vec<u8>)> {
        let is_project = |path: &str| path.ends_with(".tiled-project");
        let folder_length = |path: &str| path.rfind('/').map_or(0, |slash| slash + 1);
        let projects = (self.contents.iter()).filter(|(it, _)| is_project(path) && is_project(it));
        let above = projects.filter(|(it, _)| path.starts_with(&it[..folder_length(it)]));
        above.max_by_key(|(it, _)| folder_length(it))
    }
}

/// Fails unless the text is a scenario. It reads no level.
#[wasm_bindgen]
pub fn check_scenario(name: &str, text: &str) -> Result<(), JsError> {
    Scenario::parse(name, text)?;
    Ok(())
}

pub fn execution(simd: bool) -> Execution {
    let mut execution = Execution::default();
    (execution.threads, execution.simd) = (Threads::One, simd);
    execution
}

impl Setup {
    pub fn scenario(&self) -> Result<Scenario, JsError> {
        let scenario = match &self.text {
            Some(text) => Scenario::parse(&self.name, text)?,
            None => Scenario::built_in(&self.name)?,
        };
        Ok(scenario.with(self.settings.iter().cloned())?)
    }

    pub fn start(&self, scenario: &Scenario, files: &mut Files) -> Result<Simulation, JsError> {
        require_within(
            scenario.crowd_monsters().unwrap_or(0),
            MOST_MONSTERS,
            "monsters",
        )?;
        let read = |path: &str| files.read(path);
        let mut simulation = Simulation::from_pack(scenario, execution(self.simd), read)?;
        let [width, height] = simulation.world().map_size();
        require_within(width * height, MOST_TILES, "tiles")?;
        require_within(
            simulation.world().monster_count(),
            MOST_MONSTERS,
            "monsters",
        )?;
        simulation.world_mut().prepare();
        Ok(simulation)
    }
}

fn require_within(count: usize, most: usize, what: &str) -> Result<(), JsError> {
    if count <= most {
        return Ok(());
    }
    Err(JsError::new(&format!(
        "{count} {what} is past this page's limit of {most}; the command-line tool takes more"
    )))
}
