//! What a reader hands back, whatever the format.

use glam::DVec2;

use super::quote;
use crate::grid::{Ground, Tile, Tiles, Walls};
use crate::level::mask::Mask;
use crate::level::{LoadOptions, Marker};
use crate::{Result, limits};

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
    pub linked_files: Vec<std::path::PathBuf>,
    has_lost_markers: bool,
}

impl Reading {
    /// A map of nothing but floor.
    pub fn new(width: usize, height: usize) -> Result<Self> {
        Walls::check_size(width, height)?;
        let blank = Mask::new(Tile::new(width as i32, height as i32));
        Ok(Self {
            walls: blank.clone(),
            solid: blank.clone(),
            water: blank.clone(),
            cover: blank,
            markers: Vec::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
            linked_files: Vec::new(),
            has_lost_markers: false,
        })
    }

    pub fn size(&self) -> Tile {
        self.walls.size()
    }

    #[inline]
    pub fn put(&mut self, tile: Tile, ground: Ground) {
        match ground {
            Ground::Floor => {}
            Ground::Wall => self.walls.insert(tile),
            Ground::Water => self.water.insert(tile),
            Ground::Cover => self.cover.insert(tile),
        }
    }

    /// Adds a marker, given its name, class and layer, unless it has no usable place.
    pub fn mark(&mut self, names: [&str; 3], position: DVec2) {
        if self.markers.len() < limits::MARKERS {
            let marker = Some(Marker::new(names, position));
            self.markers
                .extend(marker.filter(|it| it.position.is_finite()));
        } else if !std::mem::replace(&mut self.has_lost_markers, true) {
            let most = limits::MARKERS;
            self.warnings
                .push(format!("only the first {most} markers are kept"));
        }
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

    /// Takes in the choices of a format that has no layers, but only tiles that `parse` can name.
    /// A choice that names anything else gets a warning.
    pub fn chosen<T>(
        options: &LoadOptions,
        parse: impl Fn(&str) -> Option<T>,
        warnings: &mut Vec<String>,
    ) -> Vec<(T, Ground)> {
        let mut chosen = Vec::new();
        for (ground, choice) in options.choices() {
            let parts = || choice.split(',').map(|part| parse(part.trim())).collect();
            match parse(choice).map(|whole| vec![whole]).or_else(parts) {
                Some(parts) => chosen.extend(parts.into_iter().map(|part| (part, ground))),
                None => warnings.push(ignored("layers", choice)),
            }
        }
        chosen
    }

    /// Warns if a level was chosen in a file that has only one.
    pub fn of_one_level(mut self, options: &LoadOptions) -> Self {
        let choice = options.level.as_deref();
        self.warnings
            .extend(choice.map(|choice| ignored("levels", choice)));
        self
    }
}

fn ignored(what: &str, choice: &str) -> String {
    let choice = quote(choice);
    format!("this format has no {what} to choose from, so {choice} is ignored")
}
