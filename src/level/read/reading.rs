//! What a reader hands back, whatever the format.

use std::path::PathBuf;

use glam::DVec2;

use super::choice::quote;
use crate::grid::{Ground, TerrainId, TilePos, Tiles, Walls};
use crate::level::mask::Mask;
use crate::level::{LoadOptions, Marker};
use crate::{Error, Result, limits};

pub const FORMATS: &str =
    "a map is plain text, Moving AI, Tiled (.tmx, .tmj, .json), LDtk, PNG or PGM";

/// What a reader found. A tile in none of the sets is floor.
pub struct Reading {
    pub walls: Mask,
    /// Said only to stop bodies: wall, unless it is also a terrain that does.
    pub solid: Mask,
    /// Water, cover and the level's own terrains. Of two that are alike, the later lies on top.
    pub terrains: Vec<(TerrainId, Mask)>,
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
            solid: blank,
            terrains: Vec::new(),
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
    pub fn put(&mut self, tile: TilePos, terrain: TerrainId) {
        if terrain != Ground::Floor.into() {
            self.tiles_of(terrain).insert(tile);
        }
    }

    /// The tiles that have been given a terrain other than floor.
    #[inline]
    pub fn tiles_of(&mut self, terrain: TerrainId) -> &mut Mask {
        if terrain == Ground::Wall.into() {
            return &mut self.walls;
        }
        let known = self.terrains.iter().position(|it| it.0 == terrain);
        let place = known.unwrap_or_else(|| {
            self.terrains.push((terrain, Mask::new(self.size())));
            self.terrains.len() - 1
        });
        &mut self.terrains[place].1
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
                 --walls, --water, --cover or --terrain",
                limits::MARKERS
            )));
        }
        let marker = Some(Marker::new(names, values, position));
        self.markers
            .extend(marker.filter(|it| it.position.is_finite()));
        Ok(())
    }

    /// Settles the tiles that are in several sets: each stops all that any of its terrains does.
    pub fn tiles(&self, options: &LoadOptions) -> Result<Tiles> {
        let is_wall = |tile| self.walls.contains(tile) || self.solid.contains(tile);
        let [width, height] = self.size().to_array().map(|side| side as usize);
        let mut tiles = Tiles::from(Walls::from_fn(width, height, is_wall)?);
        tiles.redefine(options.terrains.iter().map(|it| it.like), &[]);
        let mut hidden = self.walls.clone();
        for like in [Ground::Floor, Ground::Cover, Ground::Water, Ground::Wall] {
            for (terrain, mask) in &self.terrains {
                if tiles.terrains.like(*terrain) != like {
                    continue;
                }
                for tile in mask.tiles() {
                    match like {
                        Ground::Floor | Ground::Cover if is_wall(tile) => {}
                        Ground::Water if hidden.contains(tile) => tiles.set(tile, Ground::Wall),
                        _ => tiles.set(tile, *terrain),
                    }
                }
                if like == Ground::Cover {
                    hidden.add(mask);
                }
            }
        }
        Ok(tiles)
    }

    /// A game may name terrains that only its other levels have, so one that is missing is no error.
    pub fn note_missing_terrains(&mut self, options: &LoadOptions) {
        for (place, terrain) in options.terrains.iter().enumerate() {
            if self.tiles_of(TerrainId::own(place)).count() == 0 {
                let (name, parts) = (quote(&terrain.name), quote(&terrain.parts));
                (self.notes).push(format!("no tile is {name}: the level has no {parts}"));
            }
        }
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
