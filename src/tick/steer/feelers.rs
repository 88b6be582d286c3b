//! Six feeler rays a monster, 60 degrees apart, walked through its window of walls.

use super::window::{CENTRE, ROW, Window};
use crate::grid::TILE;
use crate::mind::motion::{LEAST_SLOPE, SIN_60};
use crate::simd::{Floats, Simd, Vectors};

/// The way away from the walls: each feeler pushes back by the share of it that is in a wall.
#[inline(always)]
pub fn feel<S: Simd>(window: &Window<S>, heading: Vectors<S>, length: Floats<S>) -> Vectors<S> {
    let zero = length.1.floats(0.0);
    let mut away = Vectors::new(zero, zero);
    if window.tiles.eq(0).all() {
        return away;
    }
    let (ahead, aside) = (heading * 0.5, heading.perp() * SIN_60);
    // The feelers lie on three lines, and the two on each share their divisions.
    for line in [heading, ahead + aside, ahead - aside] {
        let one = length.1.floats(1.0);
        let slowness = Vectors::new(
            one / line.x.abs().max(LEAST_SLOPE),
            one / line.y.abs().max(LEAST_SLOPE),
        );
        let backward = Vectors::new(-line.x, -line.y);
        away = away
            + line
                * (reach(window, line, slowness, length)
                    - reach(window, backward, slowness, length));
    }
    away * (length.1.floats(1.0) / length.max(1.0))
}

/// How far a feeler gets: a grid walk of a fixed number of steps, with no branch. One that is under
/// a tile long crosses at most one grid line each way, and any other at most four in all.
#[inline(always)]
fn reach<S: Simd>(
    window: &Window<S>,
    way: Vectors<S>,
    slowness: Vectors<S>,
    length: Floats<S>,
) -> Floats<S> {
    let (simd, within) = (length.1, window.within);
    let (left, up) = (way.x.lt(0.0), way.y.lt(0.0));
    let mut next_x = left.floats(within.x, simd.floats(TILE as f32) - within.x) * slowness.x;
    let mut next_y = up.floats(within.y, simd.floats(TILE as f32) - within.y) * slowness.y;
    let (step_x, step_y) = (left.ints(-1, 1), up.ints(-ROW, ROW));
    if !window.is_wide {
        let first_tile = next_x.lt(next_y).ints(step_x, step_y) + CENTRE;
        let second = window
            .is_wall(step_x + step_y + CENTRE)
            .floats(next_x.max(next_y), length);
        return window
            .is_wall(first_tile)
            .floats(next_x.min(next_y), second)
            .min(length);
    }
    let (mut bit, mut reach) = (simd.ints(CENTRE), length);
    for _ in 0..4 {
        let sideways = next_x.lt(next_y);
        bit = bit + sideways.ints(step_x, step_y);
        reach = window
            .is_wall(bit)
            .floats(reach.min(next_x.min(next_y)), reach);
        next_x = next_x + (slowness.x * TILE as f32).only(sideways);
        next_y = next_y + (slowness.y * TILE as f32).only(!sideways);
    }
    reach
}
