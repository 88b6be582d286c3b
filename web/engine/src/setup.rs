//! From what the user chose, typed or dropped to a simulation.

use std::collections::BTreeMap;

use hordekeep::{Execution, Scenario, Simulation, Threads};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

/// The most tiles in a level, since the page keeps a picture of it all.
const MOST_TILES: usize = 4_096 * 4_096;
/// The most monsters. WebAssembly has 4 GiB, and a benchmark keeps two worlds.
const MOST_MONSTERS: usize = 1_000_000;

#[derive(Deserialize)]
pub struct Setup {
    /// A built-in scenario or, with `text`, the name that errors call it by.
    name: String,
    text: Option<String>,
    settings: Vec<(String, String)>,
    simd: bool,
}

/// The user's files, by path.
#[wasm_bindgen]
#[derive(Default)]
pub struct Files(BTreeMap<String, Vec<u8>>);

#[wasm_bindgen]
impl Files {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, path: String, bytes: Vec<u8>) {
        self.0.insert(path, bytes);
    }
}

impl Files {
    /// Files that are dropped one by one have lost their folders, so a bare name stands for any.
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        let name = path.rsplit('/').next()?;
        self.0.get(path).or_else(|| self.0.get(name)).cloned()
    }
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

    pub fn start(&self, scenario: &Scenario, files: &Files) -> Result<Simulation, JsError> {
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
