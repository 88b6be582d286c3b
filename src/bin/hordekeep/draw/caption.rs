//! What a picture says of where its map came from.

use hordekeep::Scenario;

use super::LEGEND_WIDTH;
use super::canvas::LETTER;
use super::panel::PADDING;

/// The name of the scenario's map file, if it has one, cut into lines that fit the legend.
pub fn map_file_lines(scenario: &Scenario) -> Vec<String> {
    let name = scenario.map_file().and_then(|path| path.file_name());
    let letters: Vec<char> = name.unwrap_or_default().to_string_lossy().chars().collect();
    let room = (LEGEND_WIDTH as f32 - 2.0 * PADDING) / LETTER.x;
    letters
        .chunks(room as usize)
        .map(String::from_iter)
        .collect()
}
