//! Finds the nodes that a tile is joined to.

use std::ops::ControlFlow;

use super::CELL;
use crate::grid::{Tile, Walls};

/// Visits each node within [`CELL`] tiles on both axes whose box with `from` holds no wall and no
/// other node. What `from` itself is does not matter. `stops` marks both walls and nodes.
///
/// Row by row away from `from`, the first stop on each side is a neighbour if it is a node, and
/// either way it hides all that is at least as far out in the rows beyond.
#[inline]
pub fn scan<B>(
    walls: &Walls,
    stops: &Walls,
    from: Tile,
    mut visit: impl FnMut(Tile) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut hit = |tile: Tile| {
        if walls.run_from(tile) & 1 == 0 {
            visit(tile)?;
        }
        ControlFlow::Continue(())
    };
    // `open` masks the columns still in view on the left and on the right, neither with `from`'s.
    let mut sweep = |y: i32, open: &mut [u64; 2]| {
        let left = stops.run_from(Tile::new(from.x - CELL, y));
        let right = stops.run_from(Tile::new(from.x, y));
        if y != from.y && right & 1 != 0 {
            hit(from.with_y(y))?;
            return ControlFlow::Continue(false);
        }
        if let Some(bit) = (left & open[0]).checked_ilog2() {
            open[0] &= !1 << bit;
            hit(Tile::new(from.x - CELL + bit as i32, y))?;
        }
        if right & open[1] != 0 {
            let bit = (right & open[1]).trailing_zeros();
            open[1] &= (1 << bit) - 1;
            hit(Tile::new(from.x + bit as i32, y))?;
        }
        ControlFlow::Continue(true)
    };
    let side = (1 << CELL) - 1;
    let mut level = [side, side << 1];
    sweep(from.y, &mut level)?;
    for step in [-1, 1] {
        let mut open = level;
        for rows in 1..=CELL {
            if !sweep(from.y + step * rows, &mut open)? {
                break;
            }
        }
    }
    ControlFlow::Continue(())
}

/// A [`scan`] that runs to its end.
#[inline]
pub fn scan_all(walls: &Walls, stops: &Walls, from: Tile, mut visit: impl FnMut(Tile)) {
    let _: ControlFlow<()> = scan(walls, stops, from, |tile| {
        visit(tile);
        ControlFlow::Continue(())
    });
}
