//! What a picture says of where its map came from.

use hordekeep::Scenario;

use super::{LEGEND_WIDTH, panel};

/// The name of the scenario's map file, if it has one, cut into lines that fit the legend.
pub fn map_file_lines(scenario: &Scenario) -> Vec<String> {
    let name = scenario.map_file().and_then(|path| path.file_name());
    panel::wrap(
        &name.unwrap_or_default().to_string_lossy(),
        LEGEND_WIDTH as f32,
    )
}
