//! A large level, made of copies of a small one.

use super::{Level, Marker};
use crate::grid::{TerrainId, TilePos, Tiles, Walls};
use crate::{Error, Result, limits};

impl Level {
    /// Copies of this level and its markers, side by side in a squarish grid with about this much floor.
    pub(crate) fn repeated(self, floor_tiles: usize) -> Result<Self> {
        let size = self.walls.size();
        let wanted = (floor_tiles as f64 / self.floor_tiles() as f64).max(1.0);
        let aspect = f64::from(size.x) / f64::from(size.y);
        let rows = (wanted * aspect).sqrt().round().clamp(1.0, wanted.round());
        let [columns, rows] = [(wanted / rows).round(), rows].map(|count| count as usize);
        let (width, height) = (columns * self.width(), rows * self.height());
        let walls = Walls::from_fn(width, height, |at| self.walls.is_wall(at % size))?;
        let mut tiles = Tiles::from(walls);
        if !self.terrains.are_plain() {
            let own = (0..limits::TERRAINS).map(TerrainId::own);
            tiles.redefine(own.map(|terrain| self.terrains.like(terrain)), &[]);
            for (x, y) in (0..height as i32).flat_map(|y| (0..width as i32).map(move |x| (x, y))) {
                let tile = TilePos::new(x, y);
                tiles.set(tile, self.terrains.get(&self.walls, tile % size));
            }
        }
        if self.markers.len() * columns * rows > limits::MARKERS {
            return Err(Error::invalid(format!(
                "{columns} x {rows} copies of the level have more markers than the limit, {}",
                limits::MARKERS
            )));
        }
        let mut markers = Vec::new();
        for copy in 0..columns * rows {
            let corner = TilePos::new((copy % columns) as i32, (copy / columns) as i32) * size;
            markers.extend(self.markers.iter().map(|marker| Marker {
                position: marker.position + corner.as_vec2(),
                ..marker.clone()
            }));
        }
        let whole = Self::with_placed_goals(tiles, &[])?;
        Ok(Self {
            walls: whole.walls,
            terrains: whole.terrains,
            goals: whole.goals,
            markers,
            ..self
        })
    }
}
