//! Any bytes give a level with floor, or an error. No linked file is opened.
#![no_main]

use hordekeep::{Level, LoadOptions, Tile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A last line of `?walls?level?water?cover?mud?gate`, or the start of that, makes those choices.
    let mut parts = bytes.split(|&byte| byte == b'\n');
    let choices = parts.next_back().filter(|line| line.starts_with(b"?"));
    let (content, choices) = bytes.split_at(bytes.len() - choices.map_or(0, <[u8]>::len));
    let choices = String::from_utf8_lossy(choices);
    let mut choices = choices.split('?').skip(1);
    let mut next = || choices.next().filter(|it| !it.is_empty()).map(String::from);
    let mut options = LoadOptions::default();
    (options.walls, options.level) = (next(), next());
    (options.water, options.cover) = (next(), next());
    for (name, like) in [("mud", Tile::Floor), ("gate", Tile::Wall)] {
        if let Some(parts) = next() {
            options.add_terrain(name, like, &parts).unwrap();
        }
    }

    if let Ok(level) = Level::from_bytes_with(content, &options) {
        assert!((1..=level.width() * level.height()).contains(&level.floor_tiles()));
        assert_eq!(
            level.area_sizes().iter().sum::<usize>(),
            level.floor_tiles()
        );
        assert!(level.markers().iter().all(|it| it.position.is_finite()));
    }
});
