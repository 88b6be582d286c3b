//! Which tiles a picture shows, and how large.

use glam::{UVec2, Vec2};

/// Pixels a tile below which nothing is drawn but walls and bodies.
const LEAST_DETAILED_SCALE: f32 = 3.0;
/// How far from the middle of the view, as a share of its size, a followed body may stray.
const SLACK: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The place at the top left, in tiles.
    pub origin: Vec2,
    /// Pixels a tile.
    pub scale: f32,
    /// In pixels.
    pub size: UVec2,
}

impl Camera {
    pub fn pixel(&self, place: Vec2) -> Vec2 {
        (place - self.origin) * self.scale
    }

    pub fn place(&self, pixel: Vec2) -> Vec2 {
        self.origin + pixel / self.scale
    }

    /// The width and height of the view, in tiles.
    pub fn span(&self) -> Vec2 {
        self.size.as_vec2() / self.scale
    }

    /// Whether a place is in view, or within `margin` tiles of it.
    pub fn sees(&self, place: Vec2, margin: f32) -> bool {
        let offset = place - self.origin;
        offset.min_element() >= -margin && (offset - self.span()).max_element() <= margin
    }

    /// Whether a tile is large enough for lines and marks to be told apart.
    pub fn is_detailed(&self) -> bool {
        self.scale >= LEAST_DETAILED_SCALE
    }

    pub fn centre_on(&mut self, place: Vec2) {
        self.origin = place - self.span() / 2.0;
    }

    /// Moves as little as keeps a place near the middle, and shows no more void than it must.
    pub fn follow(&mut self, place: Vec2, map: Vec2) {
        let (span, spare) = (self.span(), map - self.span());
        let centred = place - span / 2.0;
        let origin = (self.origin).clamp(centred - span * SLACK, centred + span * SLACK);
        let origin = origin.clamp(Vec2::ZERO, spare.max(Vec2::ZERO));
        let origin = Vec2::select(spare.cmplt(Vec2::ZERO), spare / 2.0, origin);
        // Whole pixels keep the walls from shimmering.
        self.origin = (origin * self.scale).round() / self.scale;
    }

    /// Changes the scale, and keeps what is under `pixel` there.
    pub fn zoom(&mut self, scale: f32, pixel: Vec2) {
        self.origin = self.place(pixel) - pixel / scale;
        self.scale = scale;
    }
}
