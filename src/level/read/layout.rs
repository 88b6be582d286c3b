//! Takes away what people put around and between the tiles of a map in text. Lines keep their numbers.

use std::borrow::Cow;
use std::collections::HashSet;

use super::choice::Choice;
use super::legend::SPACES;
use crate::level::LoadOptions;

/// A list of lists, as JSON has it, with a row on each line. Lines then count rows.
pub fn without_lists(text: &str) -> Option<String> {
    let lists = text
        .trim()
        .strip_prefix('[')?
        .trim_start()
        .strip_prefix('[')?;
    let rows = lists
        .split(']')
        .map(|row| row.trim_matches([',', '[', ' ', '\t', '\n']));
    let rows = rows.filter(|row| !row.is_empty());
    Some(rows.map(|row| row.replace('\n', " ") + "\n").collect())
}

/// The text without a first line that gives its width and height, in either order.
pub fn without_size(text: &str) -> Option<String> {
    let (first, rows) = text.trim_start().split_once('\n')?;
    let (a, b) = first.trim().split_once([' ', ',', 'x'])?;
    let sides: [usize; 2] = [a.parse().ok()?, b.trim().parse().ok()?];
    let lines = rows.trim().lines();
    let is_size = sides.iter().all(|side| *side > 2)
        && sides.contains(&lines.clone().count())
        && lines
            .clone()
            .all(|row| row.split([' ', ',']).count() != 2 || row.contains('#'));
    is_size.then(|| text.replacen(first, "", 1))
}

/// The text without the lines of words above and below the map, and the first of those.
pub fn without_captions<'a>(
    text: &'a str,
    options: &LoadOptions,
) -> (Cow<'a, str>, Option<&'a str>) {
    let terms = Choice::all(options).flat_map(|choice| choice.terms(|name| name.len() == 1));
    let named: HashSet<char> = terms.filter_map(|term| term.name.parse().ok()).collect();
    let is_words = |line: &&str| line.trim().is_empty() || is_caption(line.trim(), &named);
    // Where spaces are floor, the letters on a row of the map may look like words.
    let width = |line: &str| line.trim_end().chars().count();
    let mut rows = text.lines().filter(|line| !is_words(line));
    let spaced = (rows.clone().next()).filter(|_| !rows.any(|row| row.contains('.')));
    let is_walled = |line: &str| {
        line.starts_with('#')
            && line.trim_end().ends_with('#')
            && spaced.map(width) == Some(width(line))
    };
    let is_around = |line: &&str| is_words(line) && !is_walled(line);
    let lines = text.split_inclusive('\n');
    let (above, below) = (
        lines.clone().take_while(is_around),
        lines.rev().take_while(is_around),
    );
    let start: usize = above.clone().map(str::len).sum();
    let end = text.len() - below.clone().map(str::len).sum::<usize>();
    match above
        .clone()
        .chain(below)
        .map(str::trim)
        .find(|line| !line.is_empty())
    {
        Some(caption) if start < end => (
            ("\n".repeat(above.count()) + &text[start..end]).into(),
            Some(caption),
        ),
        _ => (text.into(), None),
    }
}

/// Whether a line is a title, a comment, a legend or a rule under one. `named` are tiles.
fn is_caption(line: &str, named: &HashSet<char>) -> bool {
    let is_word = |word: &str| {
        let letters = word
            .chars()
            .take(40)
            .filter(|letter| !named.contains(letter));
        letters.collect::<HashSet<_>>().len() >= 3
    };
    let cells = line.split([',', ';', '\t']).map(str::trim);
    let is_heading = cells.clone().take(3).eq(["A", "B", "C"]);
    let is_row = match line.contains(' ') {
        true => line.contains(".."),
        false => line.contains('.') || line.ends_with('#'),
    };
    // A row with one bad cell must be refused, and not dropped.
    let is_number = |cell: &&str| cell.trim_matches('"').parse::<f64>().is_ok();
    let words = line.split_whitespace();
    let has_tiles = cells.filter(|it| it.len() == 1 || is_number(it)).count() > 1
        || 2 * words.clone().filter(is_number).count() > words.count();
    if line.starts_with("//") && !named.contains(&'/') {
        return true;
    } else if is_row || has_tiles {
        return is_heading;
    }
    let is_comment = line.starts_with("# ")
        && !line.contains(['.', '~', '%'])
        && line.ends_with(char::is_alphanumeric);
    let is_rule = line
        .chars()
        .all(|it| "=-`".contains(it) && !named.contains(&it));
    line.split(|it: char| !it.is_alphabetic()).any(is_word)
        || (is_comment || is_rule)
        || line.starts_with("; ")
}

/// The text without the indent that all its rows share, and without a space after every tile, and a
/// note of what it has lost.
pub fn without_padding(text: &str) -> (Cow<'_, str>, Option<String>) {
    let rows = text.lines().filter(|row| !row.trim().is_empty());
    let first = rows.clone().next().unwrap_or_default().trim();
    let is_blank = |it: &char| SPACES.contains(it) || *it == '\t';
    let indent = (rows
        .clone()
        .map(|row| row.chars().take_while(is_blank).count()))
    .min();
    let indent = indent.unwrap_or_default();
    let has_gaps = |row: &str| {
        row.chars()
            .skip(indent + 1)
            .step_by(2)
            .all(|it| is_blank(&it))
    };
    let is_wall = |row: &str| row.trim().chars().step_by(2).all(|it| it == '#');
    // Spaces are floor in some maps, so it takes other floor, or an unbroken top wall, to tell.
    let spells_floor = text.contains(['.', '0']);
    let is_spaced = first.contains(SPACES)
        && rows.clone().all(has_gaps)
        && (spells_floor || first.len() >= 5 && is_wall(first) && !rows.clone().all(is_wall));
    let is_indented = indent > 0 && (spells_floor || first.len() >= 3 && !first.contains(SPACES));
    let note = match (is_spaced, is_indented) {
        (true, _) => "the space after each tile is no part of the map".into(),
        (_, true) => {
            format!("the indent of {indent} is no part of the map, so x counts from its end")
        }
        _ => return (text.into(), None),
    };
    let step = if is_spaced { 2 } else { 1 };
    let tiles = |row| str::chars(row).skip(indent).step_by(step).chain(['\n']);
    (text.lines().flat_map(tiles).collect(), Some(note))
}
