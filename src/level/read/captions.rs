//! Tells the words above and below a map in text from its rows.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use super::choice::{Choice, quote};
use super::legend::SPACES;
use crate::level::LoadOptions;
use crate::{Error, Result};

/// The text without the lines of words above and below the map, and the first of those. Lines keep
/// their numbers.
pub fn without_captions<'a>(
    text: &'a str,
    options: &LoadOptions,
) -> Result<(Cow<'a, str>, Option<&'a str>)> {
    let terms = Choice::all(options).flat_map(|choice| choice.terms(|name| name.len() == 1));
    let named: HashSet<char> = terms.filter_map(|term| term.name.parse().ok()).collect();
    let Range { start, end } = find_map(text, &named)?;
    let (above, map, below) = (&text[..start], &text[start..end], &text[end..]);
    for words in [above, below] {
        check_legend(words, map, options, &named)?;
    }
    let caption = above.trim().lines().next().or(below.trim().lines().next());
    Ok(match caption {
        Some(_) => (("\n".repeat(above.lines().count()) + map).into(), caption),
        None => (text.into(), None),
    })
}

/// Where the map's lines are, or all of a text that has only words.
fn find_map(text: &str, named: &HashSet<char>) -> Result<Range<usize>> {
    let is_words = |line: &&str| line.trim().is_empty() || is_caption(line.trim(), named);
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
    let lines = |range: Range<usize>| text[range].split_inclusive('\n');
    let all = lines(0..text.len());
    let mut start: usize = all.clone().take_while(is_around).map(str::len).sum();
    let mut end = text.len() - all.rev().take_while(is_around).map(str::len).sum::<usize>();
    if start >= end {
        return Ok(0..text.len());
    }
    while let Some(row) = row_beyond(lines(start..end).next(), lines(0..start).next_back(), named)?
    {
        start -= row.len();
    }
    while let Some(row) = row_beyond(
        lines(start..end).next_back(),
        lines(end..text.len()).next(),
        named,
    )? {
        end += row.len();
    }
    Ok(start..end)
}

/// The line beyond the map's `edge`, if it only looks like words. A line may be a row if it is all
/// tiles, and fits an edge that no wall has closed.
fn row_beyond<'a>(
    edge: Option<&str>,
    line: Option<&'a str>,
    named: &HashSet<char>,
) -> Result<Option<&'a str>> {
    let [edge, row] = [edge, line].map(|it| it.unwrap_or_default().trim_end_matches(['\r', '\n']));
    let is_tile = |it: char| {
        it.is_ascii_alphanumeric()
            || "#~%@█·".contains(it)
            || SPACES.contains(&it)
            || named.contains(&it)
    };
    let is_wall = |it: char| "#█1".contains(it) || named.contains(&it);
    let is_spaced_wall = |(x, it): (usize, char)| if x % 2 == 0 { is_wall(it) } else { it == ' ' };
    let tiles = edge.trim().chars();
    let is_closed = tiles.clone().all(is_wall) || tiles.enumerate().all(is_spaced_wall);
    let fits = row.chars().count() == edge.chars().count() && !row.trim().is_empty();
    if is_closed || !fits || !row.chars().all(is_tile) || edge.contains([',', ';', '\t']) {
        return Ok(None);
    }
    let letters = row.chars().filter(char::is_ascii_alphanumeric).count();
    if !row.contains(SPACES) && 2 * letters <= row.chars().count() {
        return Ok(line);
    }
    Err(Error::invalid(format!(
        "{} could be words or a row of the map: set words apart by an empty line, \
         or draw the row's floor as '.'",
        quote(row)
    )))
}

/// Refuses a legend such as `W = wall` where the map's `W` would be read as something else, unless
/// the options say what is wall, or what `W` is.
fn check_legend(
    words: &str,
    map: &str,
    options: &LoadOptions,
    named: &HashSet<char>,
) -> Result<()> {
    let walls = if map.contains('#') { "#" } else { "123456789" };
    for (meaning, flag, option, usual) in [
        ("wall", "walls", &options.walls, walls),
        ("water", "water", &options.water, "~"),
        ("cover", "cover", &options.cover, "%"),
    ] {
        let entries = words
            .split(['\n', ',', ';', '\t'])
            .flat_map(|it| it.split("  "));
        let tiles: HashSet<char> = entries.filter_map(|it| tile_meaning(meaning, it)).collect();
        let is_misread =
            |it: &char| tiles.contains(it) && !usual.contains(*it) && !named.contains(it);
        if option.is_none()
            && !tiles.is_empty()
            && let Some(tile) = map.chars().find(is_misread)
        {
            return Err(Error::invalid(format!(
                "the legend says that '{tile}' is {meaning}, and a legend is not read: \
                 say --{flag} \"{tile}\""
            )));
        }
    }
    Ok(())
}

/// The tile to which a legend's entry gives this meaning, as `Key: 'W' -> Walls` does for `wall`.
fn tile_meaning(meaning: &str, entry: &str) -> Option<char> {
    const SIGNS: [char; 5] = ['=', ':', '-', '–', '>'];
    let (tile, said) = entry.rsplit_once(SIGNS)?;
    let said = said.trim().trim_end_matches(['s', 'S', '.']);
    let tile = tile.trim_end_matches(SIGNS).trim_end();
    let (before, tile) = tile.rsplit_once(' ').unwrap_or(("", tile));
    // After a word, as in `Level 1 - Water`, a character is part of a title.
    let is_entry = said.eq_ignore_ascii_case(meaning) && !before.ends_with(char::is_alphanumeric);
    let tile: char = tile.trim_matches(['\'', '"', '`']).parse().ok()?;
    (is_entry && tile.is_ascii_graphic()).then_some(tile)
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
