//! From a Tiled map's pixels to its tiles.

use glam::{DAffine2, DMat2, DVec2};

use super::model::Map;
use crate::level::read::choice::quote;
use crate::level::read::editors::raster::direction;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub struct Grid {
    /// The size of a cell on the screen.
    pub cell: DVec2,
    pub is_isometric: bool,
}

impl Grid {
    pub fn of(map: &Map) -> Result<Self> {
        if !matches!(&*map.orientation, "orthogonal" | "isometric" | "") {
            return Err(Error::invalid(format!(
                "the map's orientation is {}: only orthogonal and isometric maps are supported",
                quote(&map.orientation)
            )));
        }
        let cell = DVec2::new(map.tilewidth, map.tileheight);
        if !cell.is_finite() || cell.min_element() <= 0.0 {
            return Err(Error::invalid(
                "a Tiled map needs a tilewidth and a tileheight above 0",
            ));
        }
        let is_isometric = map.orientation == "isometric";
        Ok(Self { cell, is_isometric })
    }

    /// From a step on the screen to one in tiles.
    pub fn screen_to_tiles(&self) -> DMat2 {
        let DVec2 { x, y } = self.cell.recip();
        match self.is_isometric {
            true => DMat2::from_cols(DVec2::new(x, -x), DVec2::splat(y)),
            false => DMat2::from_diagonal(DVec2::new(x, y)),
        }
    }

    /// A tile layer's offset, in tiles. On an isometric map, an offset straight up or down is the
    /// layer's height.
    pub fn layer_offset(&self, offset: DVec2) -> DVec2 {
        match self.is_isometric && offset.x == 0.0 {
            true => DVec2::ZERO,
            false => self.screen_to_tiles() * offset,
        }
    }

    /// From an object's own pixels to tiles. It stands `at` in a layer with this offset, and is
    /// turned on the screen.
    pub fn object_to_tiles(&self, at: DVec2, degrees: f64, offset: DVec2) -> DAffine2 {
        let unit = match self.is_isometric {
            true => DVec2::splat(self.cell.y),
            false => self.cell,
        };
        let screen = self.screen_to_tiles();
        let turned = screen * turn(degrees) * screen.inverse();
        let linear = turned * DMat2::from_diagonal(unit.recip());
        DAffine2::from_mat2_translation(linear, at / unit + screen * offset)
    }
}

/// Clockwise, as y points down.
pub fn turn(degrees: f64) -> DMat2 {
    let along = direction(degrees / 360.0);
    DMat2::from_cols(along, along.perp())
}
