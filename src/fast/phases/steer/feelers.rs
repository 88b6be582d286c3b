//! Six feeler rays a monster, 60 degrees apart, walked through its window of walls.

use super::window::{CENTRE, ROW, Window};
use crate::grid::TILE;
use crate::model::motion::{LEAST_SLOPE, SIN_60};
use crate::simd::{Floats, Mask, Simd, Vectors};

/// The way away from the walls: each feeler pushes back by the share of it that is in a wall.
/// Unless `LONG`, the feelers must be no longer than [`NARROW`](super::window::NARROW).
#[inline(always)]
pub fn feel<S: Simd, const LONG: bool>(
    window: &Window<S>,
    heading: Vectors<S>,
    length: Floats<S>,
) -> Vectors<S> {
    let (zero, one) = (length.1.floats(0.0), length.1.floats(1.0));
    let mut away = Vectors::new(zero, zero);
    if !LONG && window.is_open() {
        return away;
    }
    let (ahead, aside) = (heading * 0.5, heading.perp() * SIN_60);
    // The feelers lie on three lines, and the two on each share their divisions.
    for line in [heading, ahead + aside, ahead - aside] {
        let slowness = Vectors::new(
            one / line.x.abs().max(LEAST_SLOPE),
            one / line.y.abs().max(LEAST_SLOPE),
        );
        let forward = Feeler::new(line, slowness, length);
        let backward = Feeler::new(Vectors::new(-line.x, -line.y), slowness, length);
        let surplus = if LONG {
            forward.long_reach(window) - backward.long_reach(window)
        } else {
            forward.short_reach(window) - backward.short_reach(window)
        };
        away = away + line * surplus;
    }
    away * (one / length.max(1.0))
}

struct Feeler<S: Simd> {
    left: Mask<S>,
    up: Mask<S>,
    /// How far it goes along itself for each unit along an axis.
    slowness: Vectors<S>,
    length: Floats<S>,
}

impl<S: Simd> Feeler<S> {
    #[inline(always)]
    fn new(way: Vectors<S>, slowness: Vectors<S>, length: Floats<S>) -> Self {
        // The sign bit serves as a mask with no comparison.
        let (left, up) = (way.x.as_bits().lt(0), way.y.as_bits().lt(0));
        Self {
            left,
            up,
            slowness,
            length,
        }
    }

    /// How far along it the first upright grid line is, and the first level one.
    #[inline(always)]
    fn crossings(&self, within: Vectors<S>) -> (Floats<S>, Floats<S>) {
        let tile = self.length.1.floats(TILE as f32);
        (
            self.left.select_floats(within.x, tile - within.x) * self.slowness.x,
            self.up.select_floats(within.y, tile - within.y) * self.slowness.y,
        )
    }

    /// How far it gets, if it is under a tile long and so crosses at most one grid line each way.
    #[inline(always)]
    fn short_reach(&self, window: &Window<S>) -> Floats<S> {
        let (x, y) = self.crossings(window.within);
        let (walls, sideways) = (window.corner(self.left, self.up), x.lt(y));
        let second = walls.diagonal.select_floats(x.max(y), self.length);
        let first = sideways.select_floats(
            walls.in_row.select_floats(x, second),
            walls.in_column.select_floats(y, second),
        );
        first.min(self.length)
    }

    /// How far any gets: a grid walk of four steps, which is the most, with no branch.
    #[inline(always)]
    fn long_reach(&self, window: &Window<S>) -> Floats<S> {
        let (mut x, mut y) = self.crossings(window.within);
        let (step_x, step_y) = (self.left.select_ints(-1, 1), self.up.select_ints(-ROW, ROW));
        let (mut bit, mut reach) = (self.length.1.ints(CENTRE), self.length);
        for _ in 0..4 {
            let sideways = x.lt(y);
            bit = bit + sideways.select_ints(step_x, step_y);
            reach = window
                .is_wall(bit)
                .select_floats(reach.min(x.min(y)), reach);
            x = x + (self.slowness.x * TILE as f32).only(sideways);
            y = y + (self.slowness.y * TILE as f32).only(!sideways);
        }
        reach
    }
}
