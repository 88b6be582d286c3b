//! Level files of every format.

mod cases;
mod ldtk;
mod linked;
mod png;
mod published;
mod scenarios;
mod terrains;
mod text;
mod tiled;
mod tiled_marks;
mod tiled_placement;
mod to_json;

use hordekeep::{Level, LoadOptions, Result, Tile, internals};

/// The level's rows, parted by `/`.
fn picture(level: &Level) -> String {
    let tile = |x, y| match level.tile(x as i32, y as i32) {
        Tile::Floor => '.',
        Tile::Water => '~',
        Tile::Cover => '%',
        _ => '#',
    };
    let row = |y| (0..level.width()).map(|x| tile(x, y)).collect::<String>();
    (0..level.height()).map(row).collect::<Vec<_>>().join("/")
}

/// Options from the two choices, of which an empty one is not made.
fn options(walls: &str, level: &str) -> LoadOptions {
    let choice = |name: &str| (!name.is_empty()).then(|| name.to_owned());
    let mut options = LoadOptions::default();
    (options.walls, options.level) = (choice(walls), choice(level));
    options
}

fn load(content: impl AsRef<[u8]>, walls: &str) -> Result<Level> {
    internals::level_from_bytes(content.as_ref(), None, &options(walls, ""))
}

/// Loads with the choices of walls, water and cover, of which an empty one is not made.
fn load_with(content: impl AsRef<[u8]>, [walls, water, cover]: [&str; 3]) -> Result<Level> {
    let choice = |name: &str| (!name.is_empty()).then(|| name.to_owned());
    let mut options = options(walls, "");
    (options.water, options.cover) = (choice(water), choice(cover));
    Level::from_bytes_with(content.as_ref(), &options)
}

#[track_caller]
fn assert_reads_with(content: impl AsRef<[u8]>, choices: [&str; 3], expected: &str) -> Level {
    let level = load_with(content, choices).unwrap();
    assert_eq!(picture(&level), expected, "{choices:?}");
    level
}

#[track_caller]
fn assert_noted(level: &Level, words: &str) {
    let notes = level.notes().join("\n");
    assert!(notes.contains(words), "{notes}\nlacks {words}");
}

/// Each marker as `name/class x y`.
fn markers(level: &Level) -> Vec<String> {
    let markers = level.markers().iter();
    let text = markers.map(|it| {
        format!(
            "{}/{} {} {}",
            it.name, it.class, it.position.x, it.position.y
        )
    });
    text.collect()
}

#[track_caller]
fn assert_reads(content: impl AsRef<[u8]>, walls: &str, expected: &str) -> Level {
    let level = load(content, walls).unwrap();
    assert_eq!(picture(&level), expected);
    level
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, cause: &str) {
    let message = result.err().expect("it was accepted").to_string();
    assert!(message.contains(cause), "{message:?} lacks {cause:?}");
}

/// A text as various editors would save it.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{text}");
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        format!("\n \n{text}\n\n").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into(),
    ]
}
