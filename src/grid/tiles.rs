//! What each tile of a map is.

use serde::{Deserialize, Serialize};

use super::{TilePos, Walls};

/// What a tile is, which is to say what it stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename = "TilePos", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Ground {
    /// Stops nothing.
    Floor,
    /// Stops bodies, sight and noise.
    Wall,
    /// Stops bodies only, as do a pit, a fence and a window.
    Water,
    /// Stops sight only, as do smoke, a curtain and tall grass. Whoever stands in it is hidden, and
    /// blind.
    Cover,
}

impl Ground {
    pub(crate) fn stops_bodies(self) -> bool {
        matches!(self, Self::Wall | Self::Water)
    }

    pub(crate) fn stops_sight(self) -> bool {
        matches!(self, Self::Wall | Self::Cover)
    }
}

/// A map as bitsets. One with neither water nor cover has only the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tiles {
    /// Wall or water: what stops a body.
    pub walls: Walls,
    pub layers: Option<Layers>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layers {
    /// Wall or cover: what stops sight.
    pub opaque: Walls,
    /// Wall alone.
    pub solid: Walls,
}

impl From<Walls> for Tiles {
    fn from(walls: Walls) -> Self {
        let layers = None;
        Self { walls, layers }
    }
}

impl Tiles {
    /// Everything off the map is wall.
    pub fn get(&self, tile: TilePos) -> Ground {
        ground(&self.walls, self.layers.as_ref(), tile)
    }

    /// The tile must be on the map.
    pub fn set(&mut self, tile: TilePos, ground: Ground) {
        set_in_layers(&mut self.layers, &self.walls, tile, ground);
        self.walls.set(tile, ground.stops_bodies());
    }
}

pub fn ground(walls: &Walls, layers: Option<&Layers>, tile: TilePos) -> Ground {
    let opaque = layers.map_or(walls, |layers| &layers.opaque);
    match (walls.is_wall(tile), opaque.is_wall(tile)) {
        (false, false) => Ground::Floor,
        (true, true) => Ground::Wall,
        (true, false) => Ground::Water,
        (false, true) => Ground::Cover,
    }
}

/// The first water or cover makes the layers, from the walls as they were before it.
pub fn set_in_layers(layers: &mut Option<Layers>, walls: &Walls, tile: TilePos, ground: Ground) {
    if layers.is_none() && ground.stops_bodies() == ground.stops_sight() {
        return;
    }
    let Layers { opaque, solid } = layers.get_or_insert_with(|| Layers {
        opaque: walls.clone(),
        solid: walls.clone(),
    });
    opaque.set(tile, ground.stops_sight());
    solid.set(tile, ground == Ground::Wall);
}
