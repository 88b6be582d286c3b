//! Where walls come from: the dungeon generator and the map readers.

mod dungeon;
mod goals;
mod read;
#[cfg(test)]
mod tests;
mod tile_set;

use std::path::Path;

pub use self::read::scen::{ScenQuery, read_scen, scen_from_bytes};
use crate::base::Parallelism;
use crate::base::text::{read_bytes, tidy_text};
use crate::grid::{Point, Walls};
use crate::{Error, Result, limits};

/// The walls of a world, and the places that its monsters patrol between.
///
/// ```
/// let level = hordekeep::Level::from_text("#####\n#...#\n#####")?;
/// assert_eq!((level.width(), level.height(), level.floor_tiles()), (5, 3, 3));
/// assert!(level.is_wall(0, 0));
/// # Ok::<(), hordekeep::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Level {
    pub(crate) walls: Walls,
    /// The patrol goals.
    pub(crate) goals: Vec<Point>,
    /// The `[x, y, width, height]` of each room of a generated dungeon.
    pub(crate) rooms: Vec<[i32; 4]>,
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

/// Choices for [`Level::load_with`], where a file leaves them open.
///
/// ```
/// let mut options = hordekeep::LoadOptions::default();
/// options.walls = Some("Collisions".into());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The layer of a Tiled or LDtk file that holds the walls. Unset, the reader looks for it.
    pub walls: Option<String>,
    /// The level of an LDtk project, by name or by number from 0. Unset, the first.
    pub level: Option<String>,
}

impl Level {
    /// Generates a connected dungeon of about `floor_tiles`; 3,000 is the size of one in TinyKeep.
    /// The same arguments give the same dungeon, on any number of threads. It runs on the caller's
    /// rayon pool.
    ///
    /// # Errors
    /// If `floor_tiles` is 0 or above [`limits::DUNGEON_FLOOR`].
    pub fn dungeon(seed: u64, floor_tiles: usize) -> Result<Self> {
        Self::dungeon_with(seed, floor_tiles, Parallelism::CurrentPool)
    }

    pub(crate) fn dungeon_with(
        seed: u64,
        floor_tiles: usize,
        parallelism: Parallelism,
    ) -> Result<Self> {
        dungeon::generate(seed, floor_tiles, parallelism)
    }

    /// A level from a game's own grid: `is_wall(x, y)` is asked once for each tile.
    ///
    /// # Errors
    /// If a side is 0 or above [`limits::MAP_SIDE`], or no tile is floor.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut is_wall: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self> {
        let walls = Walls::from_fn(width, height, |at| is_wall(at.x as usize, at.y as usize))?;
        Self::from_reading(walls.into())
    }

    /// A level drawn in text, where `#` is wall and `.` or a space is floor, or a Moving AI map.
    ///
    /// # Errors
    /// If the text holds another character, is too large, or has no floor.
    pub fn from_text(text: &str) -> Result<Self> {
        Self::from_reading(read::text_map(&tidy_text(text))?)
    }

    /// Reads a level file: plain text or Moving AI, and with the feature `level-formats` also
    /// Tiled, LDtk or PNG. The content decides the format, not the extension.
    ///
    /// # Errors
    /// If the file is unreadable, malformed or past a limit, or its walls cannot be told.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// [`Level::load`], with a choice of wall layer or level.
    ///
    /// # Errors
    /// As for `load`, and if the file has no such layer or level.
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        let path = path.as_ref();
        let bytes = read_bytes(path, limits::LEVEL_FILE_BYTES)?;
        level_from_bytes(&bytes, path.parent(), options).map_err(|error| error.at(path.display()))
    }

    /// Makes these points, in tiles, the only patrol goals and best guesses.
    ///
    /// # Errors
    /// If one is in a wall or off the map.
    pub fn with_waypoints(
        self,
        points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<Self> {
        let points = points.into_iter();
        let goals = points.map(|point| Point::from_tiles(point.into().map(f64::from)));
        self.with_goals(goals.collect::<Result<_>>()?)
    }

    pub(crate) fn with_goals(self, goals: Vec<Point>) -> Result<Self> {
        let Some(goal) = goals.iter().find(|goal| self.walls.is_wall(goal.tile())) else {
            return Ok(Self { goals, ..self });
        };
        let place = if self.walls.contains(goal.tile()) {
            "in a wall".to_owned()
        } else {
            format!("off the map of {} x {} tiles", self.width(), self.height())
        };
        Err(Error::invalid(format!(
            "the waypoint {} is {place}: put it on a floor tile",
            goal.to_vec2()
        )))
    }

    /// Tiles in a row.
    pub fn width(&self) -> usize {
        self.walls.width() as usize
    }

    /// Tiles in a column.
    pub fn height(&self) -> usize {
        self.walls.height() as usize
    }

    /// How many tiles are floor.
    pub fn floor_tiles(&self) -> usize {
        self.walls.floor_tiles()
    }

    /// Whether the tile is wall, as everything off the map is.
    pub fn is_wall(&self, x: i32, y: i32) -> bool {
        self.walls.is_wall([x, y].into())
    }

    /// The `[x, y, width, height]` of each room of a generated dungeon. Other levels have none.
    pub fn rooms(&self) -> &[[i32; 4]] {
        &self.rooms
    }

    /// How the walls were found in the file, in sentences for a person.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What was ambiguous in the file, and how it was read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn from_reading(reading: read::Reading) -> Result<Self> {
        if reading.walls.floor_tiles() == 0 {
            let how: String = reading.notes.iter().map(|n| format!(" ({n})")).collect();
            return Err(Error::invalid(format!(
                "the map has no floor: every tile is wall{how}"
            )));
        }
        Ok(Self {
            goals: goals::place(&reading.walls),
            walls: reading.walls,
            rooms: Vec::new(),
            notes: reading.notes,
            warnings: reading.warnings,
        })
    }
}

/// A level from a file's content. The files that it links to are looked for from `folder`;
/// with none, no file is opened.
pub fn level_from_bytes(
    bytes: &[u8],
    folder: Option<&Path>,
    options: &LoadOptions,
) -> Result<Level> {
    Level::from_reading(read::any_map(bytes, folder, options)?)
}
