//! What the page is looking at.

use glam::Vec2;
use serde::Deserialize;

/// Pixels a tile below which overlays and words would hide the monsters.
const LEAST_DETAILED_SCALE: f32 = 6.0;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Overlay {
    Cones,
    Rays,
    Crumbs,
    Feelers,
    Routes,
    Labels,
    Field,
}

#[derive(Clone, Default, Deserialize)]
pub struct View {
    /// The corners, in tiles.
    pub min: Vec2,
    pub max: Vec2,
    /// Pixels a tile.
    pub scale: f32,
    pub overlays: Vec<Overlay>,
}

impl View {
    pub fn is_close(&self) -> bool {
        self.scale >= LEAST_DETAILED_SCALE
    }

    pub fn contains(&self, at: Vec2) -> bool {
        at.cmpge(self.min).all() && at.cmple(self.max).all()
    }

    pub fn shows(&self, overlay: Overlay) -> bool {
        self.overlays.contains(&overlay)
    }
}
