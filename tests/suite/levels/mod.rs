//! Level files of every format.

#[cfg(feature = "level-formats")]
mod ldtk;
#[cfg(feature = "level-formats")]
mod png;
#[cfg(feature = "level-formats")]
mod published;
mod text;
#[cfg(feature = "level-formats")]
mod tiled;

use hordekeep::{Level, LoadOptions, Result, internals};

/// The level's rows, parted by `/`.
fn picture(level: &Level) -> String {
    let tile = |x, y| {
        if level.is_wall(x as i32, y as i32) {
            '#'
        } else {
            '.'
        }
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
        utf16(text, u16::to_le_bytes),
        marked.into(),
    ]
}
