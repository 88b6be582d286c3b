//! The engine as the page's worker calls it, through the library's public face alone.
//!
//! Small values cross as JSON, in the shapes that `web/src/protocol.ts` declares. Bodies and tiles
//! cross as bytes.

mod bodies;
mod ground;
mod marks;
mod overlays;
mod session;
mod setup;
mod view;

// The tool's own colours, view cones and explanations, so that the page and `play` agree.
#[allow(dead_code)]
#[path = "../../../src/bin/hordekeep/draw/palette.rs"]
mod palette;
#[path = "../../../src/bin/hordekeep/play/reasons.rs"]
mod reasons;
#[path = "../../../src/bin/hordekeep/draw/sight.rs"]
mod sight;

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
