//! Any bytes give a level with floor, or an error. With no folder, no linked file is opened.
#![no_main]

use hordekeep::LoadOptions;
use hordekeep::internals::level_from_bytes;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A last line of `?walls` or `?walls?level` makes those choices.
    let mut parts = bytes.split(|&byte| byte == b'\n');
    let choices = parts.next_back().filter(|line| line.starts_with(b"?"));
    let (content, choices) = bytes.split_at(bytes.len() - choices.map_or(0, <[u8]>::len));
    let choices = String::from_utf8_lossy(choices);
    let mut choices = choices.split('?').skip(1).map(String::from);
    let mut options = LoadOptions::default();
    (options.walls, options.level) = (choices.next(), choices.next());

    if let Ok(level) = level_from_bytes(content, None, &options) {
        assert!((1..=level.width() * level.height()).contains(&level.floor_tiles()));
    }
});
