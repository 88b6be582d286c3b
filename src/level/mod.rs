//! Where walls come from: the dungeon generator and the map readers.

mod areas;
mod dungeon;
mod goals;
mod marker;
mod mask;
mod read;
#[cfg(feature = "scenario")]
mod repeat;
mod terrains;
#[cfg(test)]
mod tests;
mod tile_set;

use std::path::{Path, PathBuf};

pub use self::marker::Marker;
pub use self::read::scen::{ScenQuery, read_scen, scen_from_bytes};
use self::read::{Store, not_packed};
use self::terrains::OwnTerrain;
use crate::base::text::{read_bytes, tidy_text};
use crate::base::{ColdSort, Parallelism};
use crate::grid::{Ground, Point, Terrains, Tiles, Walls};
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
    /// What stops a body: wall and water.
    pub(crate) walls: Walls,
    pub(crate) terrains: Terrains,
    /// The names of its own terrains, in the order of their ids.
    pub(crate) terrain_names: Vec<String>,
    /// The patrol goals.
    pub(crate) goals: Vec<Point>,
    /// Whether the goals were found from the walls, and so follow them.
    has_placed_goals: bool,
    /// The `[x, y, width, height]` of each room of a generated dungeon.
    pub(crate) rooms: Vec<[i32; 4]>,
    pub(crate) markers: Vec<Marker>,
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<String>,
    linked_files: Vec<PathBuf>,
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
    /// What is wall, as names parted by commas: layers, properties, classes or values in Tiled and
    /// LDtk, characters in text, colours in a picture. Unset, it is all that the file marks as
    /// solid. In Tiled and LDtk, names that all begin with `+` or `-` amend that.
    pub walls: Option<String>,
    /// What is [water](crate::Tile::Water), named as the walls are. A layer or a value with `-`
    /// before it is left out, as in `Lake,-Bridges`. Unset, only `~` in text is water.
    pub water: Option<String>,
    /// What is [cover](crate::Tile::Cover), named as water is. Unset, only `%` in text is cover.
    pub cover: Option<String>,
    /// The level of an LDtk project, by name or by number from 0. Unset, the first.
    pub level: Option<String>,
    /// The names, classes, values and layers that stand for monsters and players. Whatever has one
    /// is a [`Marker`] and never wall, as is whatever is plainly named for a creature.
    pub spawns: Vec<String>,
    /// The level's own terrains, in the order of their ids.
    pub(crate) terrains: Vec<OwnTerrain>,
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
        Self::with_placed_goals(walls.into(), &[])
    }

    /// As [`from_fn`](Self::from_fn), for a grid that also has water or cover.
    ///
    /// ```
    /// # use hordekeep::{Level, Tile};
    /// let grid = [[Tile::Floor, Tile::Water], [Tile::Cover, Tile::Wall]];
    /// let level = Level::from_tiles(2, 2, |x, y| grid[y][x])?;
    /// assert_eq!([0, 1].map(|y| [0, 1].map(|x| level.tile(x, y))), grid);
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`from_fn`](Self::from_fn).
    pub fn from_tiles(
        width: usize,
        height: usize,
        mut tile: impl FnMut(usize, usize) -> Ground,
    ) -> Result<Self> {
        let mut tiles = Tiles::from(Walls::from_fn(width, height, |_| false)?);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            tiles.set([x as i32, y as i32].into(), tile(x, y));
        }
        Self::with_placed_goals(tiles, &[])
    }

    /// A Moving AI map, or a level drawn in text: `#` is wall, `.` or a space floor, `~` water, `%`
    /// cover, and a letter a [`Marker`].
    ///
    /// # Errors
    /// If the text holds another character, is too large, or has no floor.
    pub fn from_text(text: &str) -> Result<Self> {
        Self::from_text_with(text, &LoadOptions::default())
    }

    pub(crate) fn from_text_with(text: &str, options: &LoadOptions) -> Result<Self> {
        read::refuse_clashes(options)?;
        Self::from_reading(read::text_map(&tidy_text(text), options)?, options)
    }

    /// Reads a level file: plain text or Moving AI, and with the feature `level-formats` also
    /// Tiled, LDtk, PNG or PGM. The content decides the format, not the extension.
    ///
    /// # Errors
    /// If the file is unreadable, malformed or past a limit, or its walls cannot be told.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// [`Level::load`], with a choice of walls, terrains or level.
    ///
    /// # Errors
    /// As for `load`, and if the file has no such layer or level.
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        let path = path.as_ref();
        let bytes = read_bytes(path, limits::LEVEL_FILE_BYTES)?;
        let store = Store::Folder(path.parent().unwrap_or(Path::new("")), path);
        Self::from_store(&bytes, store, options).map_err(|error| error.at(path.display()))
    }

    /// [`Level::load`], given the file's content. It opens no file.
    ///
    /// ```
    /// let level = hordekeep::Level::from_bytes(b"####\r\n#..#\r\n####\r\n")?;
    /// assert_eq!(level.floor_tiles(), 2);
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `load`, and if the walls depend on another file: [`Level::from_pack`] reads those.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_with(bytes, &LoadOptions::default())
    }

    /// [`Level::load_with`], given the file's content.
    ///
    /// ```
    /// # use hordekeep::{Level, LoadOptions, Tile};
    /// let mut options = LoadOptions::default();
    /// (options.water, options.cover) = (Some("w".into()), Some("g".into()));
    /// let level = Level::from_bytes_with(b"#.wg#", &options)?;
    /// assert_eq!([level.tile(2, 0), level.tile(3, 0)], [Tile::Water, Tile::Cover]);
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `load_with` and [`Level::from_bytes`].
    pub fn from_bytes_with(bytes: &[u8], options: &LoadOptions) -> Result<Self> {
        Self::from_store(bytes, Store::None, options)
    }

    /// [`Level::load_with`], from a game's own archive. `read` is asked for `path`, and then for each
    /// tileset, template or level that it links to: `../art/keep.tsx` in `maps/keep.tmx` is
    /// `art/keep.tsx`. For a Tiled map, it is also asked whether there is a `maps/keep.tiled-project`.
    ///
    /// ```
    /// let read = |path: &str| (path == "maps/keep.txt").then(|| b"#..#".to_vec());
    /// let level = hordekeep::Level::from_pack("maps/keep.txt", &Default::default(), read)?;
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `load_with`.
    pub fn from_pack(
        path: &str,
        options: &LoadOptions,
        mut read: impl FnMut(&str) -> Option<Vec<u8>>,
    ) -> Result<Self> {
        let bytes = read(path).ok_or_else(|| not_packed().at(path))?;
        let store = Store::Pack(path, &mut read);
        Self::from_store(&bytes, store, options).map_err(|error| error.at(path))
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

    /// A level with no rooms and no file behind it.
    fn bare(tiles: impl Into<Tiles>, goals: Vec<Point>) -> Self {
        let Tiles { walls, terrains } = tiles.into();
        Self {
            walls,
            terrains,
            terrain_names: Vec::new(),
            goals,
            has_placed_goals: false,
            rooms: Vec::new(),
            markers: Vec::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
            linked_files: Vec::new(),
        }
    }

    pub(crate) fn with_goals(self, goals: Vec<Point>) -> Result<Self> {
        let Some(goal) = goals.iter().find(|goal| self.walls.is_wall(goal.tile())) else {
            let has_placed_goals = false;
            return Ok(Self {
                goals,
                has_placed_goals,
                ..self
            });
        };
        let place = match self.tile(goal.tile().x, goal.tile().y) {
            Ground::Water => "in water".to_owned(),
            _ if self.walls.contains(goal.tile()) => "in a wall".to_owned(),
            _ => format!("off the map of {} x {} tiles", self.width(), self.height()),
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

    /// How many tiles a body can stand on: floor and cover.
    pub fn floor_tiles(&self) -> usize {
        self.walls.floor_tiles()
    }

    /// Whether the tile stops bodies: wall, as everything off the map is, or water.
    pub fn is_wall(&self, x: i32, y: i32) -> bool {
        self.walls.is_wall([x, y].into())
    }

    /// What a tile is. Everything off the map is wall.
    pub fn tile(&self, x: i32, y: i32) -> crate::Tile {
        self.terrains
            .like(self.terrains.get(&self.walls, [x, y].into()))
    }

    /// How many tiles each separate area of the floor has, largest first. No body can walk from one
    /// to another. They are found anew on each call.
    ///
    /// ```
    /// let level = hordekeep::Level::from_text("..#...%~.")?;
    /// assert_eq!(level.area_sizes(), [4, 2, 1]);
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn area_sizes(&self) -> Vec<usize> {
        let areas = areas::areas(&self.walls);
        let mut sizes: Vec<_> = areas.map(|area| area.floor_tiles).collect();
        sizes.cold_sort_by(|a, b| b.cmp(a));
        sizes
    }

    /// The stretches of the largest area, each with its row, unless that is all of the floor. Of
    /// several that are as large, it is the first.
    #[cfg(feature = "scenario")]
    pub(crate) fn largest_area(&self) -> Option<areas::Runs> {
        let areas = areas::areas(&self.walls);
        let largest = areas.min_by_key(|area| std::cmp::Reverse(area.floor_tiles))?;
        (largest.floor_tiles < self.floor_tiles()).then(|| areas::runs([largest], &self.walls))
    }

    /// The areas within the outer wall, if the level is a building that has ground outside it.
    #[cfg(feature = "scenario")]
    pub(crate) fn indoors(&self) -> Option<areas::Indoors> {
        let places = self.markers.iter().map(|it| it.position.floor().as_ivec2());
        let is_wall = |at: crate::grid::TilePos| self.tile(at.x, at.y) == Ground::Wall;
        areas::indoors(&self.walls, is_wall, places)
    }

    /// The places that the level's designer marked, in the order of the file.
    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }

    /// The `[x, y, width, height]` of each room of a generated dungeon. Other levels have none.
    ///
    /// ```
    /// let level = hordekeep::Level::dungeon(1, 3_000)?;
    /// let [x, y, width, height] = level.rooms()[0];
    /// assert!(!level.is_wall(x + width / 2, y + height / 2));
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn rooms(&self) -> &[[i32; 4]] {
        &self.rooms
    }

    /// How the walls were found in the file, and what was passed over, in sentences for a person.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What was ambiguous in the file, and how it was read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The files that the level's own file links to, directly or through others: tilesets, images,
    /// templates, projects and separate levels. They need not exist. Only a level that was loaded from
    /// disk has any.
    pub fn linked_files(&self) -> &[PathBuf] {
        &self.linked_files
    }

    fn from_store(bytes: &[u8], store: Store, options: &LoadOptions) -> Result<Self> {
        if bytes.len() as u64 > limits::LEVEL_FILE_BYTES {
            return Err(Error::invalid(format!(
                "the level is larger than the limit, {} bytes",
                limits::LEVEL_FILE_BYTES
            )));
        }
        read::refuse_clashes(options)?;
        Self::from_reading(read::any_map(bytes, store, options)?, options)
    }

    fn from_reading(mut reading: read::Reading, options: &LoadOptions) -> Result<Self> {
        reading.note_missing_terrains(options);
        let level = Self::with_placed_goals(reading.tiles(options)?, &reading.notes)?;
        Ok(Self {
            terrain_names: options.terrains.iter().map(|it| it.name.clone()).collect(),
            markers: reading.markers,
            notes: reading.notes,
            warnings: reading.warnings,
            linked_files: reading.linked_files,
            ..level
        })
    }

    /// `notes` explain a map that turns out to have no floor.
    fn with_placed_goals(tiles: Tiles, notes: &[String]) -> Result<Self> {
        if tiles.walls.floor_tiles() == 0 {
            let how: String = notes.iter().map(|note| format!(" ({note})")).collect();
            return Err(Error::invalid(format!(
                "the map has no floor: every tile is wall or water{how}"
            )));
        }
        let goals = goals::place(&tiles.walls);
        let has_placed_goals = true;
        Ok(Self {
            has_placed_goals,
            ..Self::bare(tiles, goals)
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
    let store = folder.map_or(Store::None, |folder| Store::Folder(folder, Path::new("")));
    Level::from_store(bytes, store, options)
}
