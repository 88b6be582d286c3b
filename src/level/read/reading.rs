//! What a reader hands back, whatever the format.

use std::path::PathBuf;

use glam::DVec2;

use super::choice::quote;
use crate::grid::{Ground, TilePos, Tiles, Walls};
use crate::level::mask::Mask;
use crate::level::{LoadOptions, Marker};
use crate::{Error, Result, limits};

pub const FORMATS: &str =
    "a map is plain text, Moving AI, Tiled (.tmx, .tmj, .json), LDtk, PNG or PGM";

/// What a reader found. A tile in none of the sets is floor.
pub struct Reading {
    pub walls: Mask,
    /// Said only to stop bodies: wall, unless it is also water.
    pub solid: Mask,
    pub water: Mask,
    pub cover: Mask,
    pub markers: Vec<Marker>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    pub linked_files: Vec<PathBuf>,
}

impl Reading {
    /// A map of nothing but floor.
    pub fn new(width: usize, height: usize) -> Result<Self> {
        Walls::check_size(width, height)?;
        let blank = Mask::new(TilePos::new(width as i32, height as i32));
        Ok(Self {
            walls: blank.clone(),
            solid: blank.clone(),
            water: blank.clone(),
            cover: blank,
            markers: Vec::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
            linked_files: Vec::new(),
        })
    }

    pub fn size(&self) -> TilePos {
        self.walls.size()
    }

    #[inline]
    pub fn put(&mut self, tile: TilePos, ground: Ground) {
        match ground {
            Ground::Floor => {}
            Ground::Wall => self.walls.insert(tile),
            Ground::Water => self.water.insert(tile),
            Ground::Cover => self.cover.insert(tile),
        }
    }

    /// Adds a marker, given its name, class and layer, unless it has no usable place.
    pub fn mark<'a>(
        &mut self,
        names: [&str; 3],
        values: impl IntoIterator<Item = &'a str>,
        position: DVec2,
    ) -> Result<()> {
        if self.markers.len() == limits::MARKERS {
            return Err(Error::invalid(format!(
                "the level has more markers than the limit, {}: remove some, or name them with \
                 --walls, --water or --cover",
                limits::MARKERS
            )));
        }
        let marker = Some(Marker::new(names, values, position));
        self.markers
            .extend(marker.filter(|it| it.position.is_finite()));
        Ok(())
    }

    /// Settles the tiles that are in several sets. Cover over what stops bodies is wall.
    pub fn tiles(&self) -> Result<Tiles> {
        let mut walls = self.solid.clone();
        walls.remove(&self.water);
        walls.add(&self.walls);
        let [width, height] = self.size().to_array().map(|side| side as usize);
        let mut tiles = Tiles::from(Walls::from_fn(width, height, |at| walls.contains(at))?);
        for tile in self.water.tiles().filter(|tile| !walls.contains(*tile)) {
            let is_hidden = self.cover.contains(tile);
            tiles.set(
                tile,
                if is_hidden {
                    Ground::Wall
                } else {
                    Ground::Water
                },
            );
        }
        for tile in self.cover.tiles() {
            if tiles.get(tile) == Ground::Floor {
                tiles.set(tile, Ground::Cover);
            }
        }
        Ok(tiles)
    }

    /// Warns if a level was chosen in a file that has only one.
    pub fn of_one_level(mut self, options: &LoadOptions) -> Self {
        let warning = |choice| format!("the file has one level, so --level {choice} is ignored");
        (self.warnings).extend(options.level.as_deref().map(quote).map(warning));
        self
    }
}

/// Whether `floor` is all of a level's floor, so that its `empty` cells are outside, and not just a
/// rug or some torches. A whole floor meets a fair share of the walls. Unless it `is_named` as the
/// floor, it also ends mostly at walls, or has them standing in it.
#[cfg(feature = "level-formats")]
pub fn is_whole_floor(floor: &Mask, walls: &Mask, empty: &Mask, is_named: bool) -> bool {
    let (held, loose) = (floor.sides_on(walls), floor.sides_on(empty));
    let bare = walls.sides_on(empty);
    floor.count() > 0 && 4 * held >= bare && (is_named || held >= 2 * loose || held >= 2 * bare)
}

/// Refuses data that would unpack to more than the limit, before it is unpacked.
#[cfg(feature = "level-formats")]
pub fn check_unpacked(bytes: u64) -> Result<()> {
    if bytes > limits::UNPACKED_BYTES {
        return Err(Error::invalid(format!(
            "the map unpacks to {bytes} bytes, and the limit is {}",
            limits::UNPACKED_BYTES
        )));
    }
    Ok(())
}
