//! Who hears one noise, and from which way.
//!
//! A listener's distance is the straight line, plus the detour: what the walls add to its shortest
//! walk in eight directions. A listener with a clear ray to the noise has no detour.

use super::direct::Direct;
use super::flood::{Flood, STRAIGHT, open_walk};
use crate::grid::{Point, TILE, TilePos, Walls};

/// How many tiles along its walk a listener looks for the way that a noise comes from.
const GLANCE: usize = 8;

/// What is known of the floor round one noise.
#[derive(Clone, Default)]
pub struct Earshot {
    source: Point,
    direct: Direct,
    pub(super) flood: Flood,
}

impl Earshot {
    /// Starts on a noise that is made on floor, and that nobody hears beyond `range` tiles.
    pub fn restart(&mut self, walls: &Walls, source: Point, range: f32) {
        let reach = range as i32 + 1;
        self.source = source;
        self.direct.find(walls, source.tile(), reach);
        self.flood.restart(reach);
    }

    /// Whether a listener's distance from the noise is at most `range` units.
    #[inline]
    pub fn reaches(&mut self, walls: &Walls, at: Point, range: f32) -> bool {
        let (spare, offset) = (range - at.offset_to(self.source).length(), self.offset(at));
        if spare < 0.0 {
            return false;
        }
        let longest = open_walk(offset) + (spare / (TILE / i32::from(STRAIGHT)) as f32) as i16;
        self.direct.contains(offset)
            || self.flood.is_within(&self.direct, offset, longest)
            || self.is_in_view(walls, at)
    }

    /// The place that a listener faces, if the noise [`reaches`](Self::reaches) it: the source if
    /// that way looks open, or else the furthest tile in view among the first few of its walk.
    pub fn way(&mut self, walls: &Walls, at: Point) -> Point {
        let (offset, to_source) = (self.offset(at), at.offset_to(self.source));
        let glance = at.moved_by(to_source.clamp_length_max((GLANCE as i32 * TILE) as f32));
        let looks_open = self.direct.contains(offset) && walls.ray_is_clear(at, glance);
        if looks_open || self.is_in_view(walls, at) {
            return self.source;
        }
        self.flood.is_within(&self.direct, offset, i16::MAX - 1);
        let (mut places, mut tile) = ([self.source; GLANCE], offset);
        for place in &mut places {
            tile = self.flood.towards_source(tile).unwrap_or(TilePos::ZERO);
            *place = Point::centre(self.source.tile() + tile);
        }
        let is_in_view = |place: &Point| walls.ray_is_clear(at, *place);
        places.into_iter().rfind(is_in_view).unwrap_or(places[0])
    }

    /// The tiles under a clear ray are a walk along the axes, so a longer walk rules a ray out.
    fn is_in_view(&mut self, walls: &Walls, at: Point) -> bool {
        let offset = self.offset(at);
        let along_axes = (offset.abs().element_sum() * i32::from(STRAIGHT)).min(32_000) as i16;
        self.flood.is_within(&self.direct, offset, along_axes)
            && walls.ray_is_clear(at, self.source)
    }

    fn offset(&self, at: Point) -> TilePos {
        at.tile() - self.source.tile()
    }
}
