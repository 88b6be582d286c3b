//! Levels.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use hordekeep::{Config, Level, LoadOptions, Tile};

use crate::boundary::{
    Buffer, Fault, Outcome, array, c_text, create, give, given, guard, hk_status, text,
};
use crate::config::{hk_config, terrain_names};
use crate::handles::{HK_COVER, HK_WALL, HK_WATER, hk_terrain_id};
use crate::threads::Workers;
use crate::values::hk_vec2;

/// A map, and the places that monsters patrol between.
pub struct hk_level {
    pub level: Level,
    /// The name, class and layer of each marker.
    labels: Vec<[CString; 3]>,
    warnings: CString,
}

impl From<Level> for hk_level {
    fn from(level: Level) -> Self {
        let markers = level.markers().iter();
        let labels = markers.map(|it| [&it.name, &it.class, &it.layer].map(|text| c_text(text)));
        Self {
            labels: labels.collect(),
            warnings: c_text(&level.warnings().join("\n")),
            level,
        }
    }
}

/// A place that a level's designer marked: an object, an entity, a letter or a dot of colour.
#[repr(C)]
pub struct hk_marker {
    /// Its name or letter.
    pub name: *const c_char,
    /// Its class, or "".
    pub class_name: *const c_char,
    /// The layer that holds it, or "".
    pub layer: *const c_char,
    /// Its middle.
    pub position: hk_vec2,
}

/// Makes a level from `width` x `height` tiles, row by row from the top. `config` may be NULL if none
/// is a terrain that you added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_level_from_grid(
    tiles: *const hk_terrain_id,
    count: usize,
    width: usize,
    height: usize,
    config: Option<&hk_config>,
    result: Option<&mut MaybeUninit<*mut hk_level>>,
) -> hk_status {
    create(result, || {
        if width.checked_mul(height) != Some(count) {
            let problem = format_args!("{count} tiles do not make a grid of {width} x {height}");
            return Err(Fault::invalid(problem));
        }
        // SAFETY: the rules for pointers.
        let tiles = unsafe { array("tiles", tiles, count) }?;
        let plain = Config::default();
        let config = config.map_or(&plain, |config| &config.world);
        Ok(from_grid(tiles, [width, height], config)?.into())
    })
}

fn from_grid(
    tiles: &[hk_terrain_id],
    [width, height]: [usize; 2],
    config: &Config,
) -> Outcome<Level> {
    let names = Vec::from_iter(terrain_names(config));
    if let Some(at) = tiles.iter().position(|&id| usize::from(id) >= names.len()) {
        let (id, x, y) = (tiles[at], at % width, at / width);
        return Err(Fault::invalid(format_args!(
            "the tile [{x}, {y}] is {id}, and the terrains from 0 are {names:?}"
        )));
    }
    let mut level = Level::from_tiles(width, height, |x, y| match tiles[y * width + x] {
        HK_WALL => Tile::Wall,
        HK_WATER => Tile::Water,
        HK_COVER => Tile::Cover,
        _ => Tile::Floor,
    })?;
    for (id, name) in (0..=hk_terrain_id::MAX).zip(names) {
        if id > HK_COVER && tiles.contains(&id) {
            level = level.with_terrain(name, |x, y| tiles[y * width + x] == id)?;
        }
    }
    Ok(level)
}

/// Reads a level from a file's content: text, Moving AI, Tiled, LDtk, PNG or PGM. It opens no file,
/// so a Tiled map must embed its tilesets. `config` says how to read it, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_level_from_bytes(
    bytes: *const u8,
    count: usize,
    config: Option<&hk_config>,
    result: Option<&mut MaybeUninit<*mut hk_level>>,
) -> hk_status {
    create(result, || {
        // SAFETY: the rules for pointers.
        let bytes = unsafe { array("bytes", bytes, count) }?;
        Ok(Level::from_bytes_with(bytes, &options(config)?)?.into())
    })
}

/// Reads a level file, and the files that it links to. `config` says how to read it, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_level_load(
    path: *const c_char,
    config: Option<&hk_config>,
    result: Option<&mut MaybeUninit<*mut hk_level>>,
) -> hk_status {
    create(result, || {
        // SAFETY: the rules for pointers.
        let path = unsafe { text("path", path) }?;
        Ok(Level::load_with(path, &options(config)?)?.into())
    })
}

fn options(config: Option<&hk_config>) -> Outcome<LoadOptions> {
    config.map_or(Ok(LoadOptions::default()), hk_config::load_options)
}

/// Generates a connected dungeon of about this many floor tiles, on threads that end with the call.
#[unsafe(no_mangle)]
pub extern "C" fn hk_level_dungeon(
    seed: u64,
    floor_tiles: usize,
    result: Option<&mut MaybeUninit<*mut hk_level>>,
) -> hk_status {
    create(result, || {
        let mut workers = Workers::default();
        let pool = workers.start(0)?;
        Ok(pool.install(|| Level::dungeon(seed, floor_tiles))?.into())
    })
}

/// Frees a level, unless it is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn hk_level_free(level: Option<Box<hk_level>>) {
    drop(level);
}

/// Makes these the only places that monsters patrol between.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_level_set_waypoints(
    level: Option<&mut hk_level>,
    places: *const hk_vec2,
    count: usize,
) -> hk_status {
    guard(|| {
        // SAFETY: the rules for pointers.
        let places = unsafe { array("places", places, count) }?;
        let level = &mut given("level", level)?.level;
        *level = level.clone().with_waypoints(places.iter().copied())?;
        Ok(())
    })
}

/// Lists the markers, in the order of the file. Their texts are lent until the level is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_level_markers(
    level: Option<&hk_level>,
    buffer: *mut hk_marker,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> hk_status {
    guard(|| {
        // SAFETY: the rules for pointers.
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        let hk_level { level, labels, .. } = given("level", level)?;
        let markers = level.markers().iter().zip(labels);
        buffer.fill(markers.map(|(marker, [name, class, layer])| hk_marker {
            name: name.as_ptr(),
            class_name: class.as_ptr(),
            layer: layer.as_ptr(),
            position: marker.position.into(),
        }))
    })
}

/// What was ambiguous in the file and how it was read, a line each, or "". The text is lent until the
/// level is freed.
#[unsafe(no_mangle)]
pub extern "C" fn hk_level_warnings(
    level: Option<&hk_level>,
    result: Option<&mut MaybeUninit<*const c_char>>,
) -> hk_status {
    give(result, || Ok(given("level", level)?.warnings.as_ptr()))
}
