//! The engine as the page's worker calls it.
//!
//! Small values cross as JSON, in the shapes that `web/src/protocol.ts` declares. Bodies and tiles
//! cross as bytes.

mod bodies;
mod ground;
mod marks;
mod overlays;
mod session;
mod setup;
mod squad;
mod view;

use hordekeep::internals::{palette, sight};
use hordekeep::{Phase, Scenario, State};
use serde_json::json;
use wasm_bindgen::prelude::*;

/// What the page needs before any world exists: the built-in scenarios, the states and the phases.
#[wasm_bindgen]
pub fn catalogue() -> String {
    let states = State::ALL.iter().copied();
    let states: Vec<_> = states.map(|it| (it, palette::of_state(it))).collect();
    json!({
        "scenarios": Scenario::built_in_files().collect::<Vec<_>>(),
        "states": states,
        "phases": Phase::ALL.iter().map(|phase| phase.name()).collect::<Vec<_>>(),
    })
    .to_string()
}
