//! Finds the nodes that a tile is joined to.

use std::ops::ControlFlow;

use super::CELL;
use crate::grid::{TilePos, Walls};

/// Visits each node within [`CELL`] tiles on both axes whose box with `from` holds no wall and no
/// other node. What `from` itself is does not matter. `stops` marks both walls and nodes.
///
/// Row by row away from `from`, the first stop on each side is a neighbour if it is a node, and
/// either way it hides all that is at least as far out in the rows beyond.
#[inline]
pub fn scan<B>(
    walls: &Walls,
    stops: &Walls,
    from: TilePos,
    mut visit: impl FnMut(TilePos) -> ControlFlow<B>,
) -> ControlFlow<B> {
    // Both bitsets have one layout, and a row of the border ends every scan.
    let (row_bytes, first) = (walls.row_bytes() as isize, from.x - CELL);
    let column = (first + Walls::BORDER_COLUMNS) as usize;
    let level = (from.y + Walls::BORDER_ROWS) as usize * row_bytes as usize + column / 8;
    // The tiles of a row from `first` on. `from`'s column is bit `CELL`.
    let read = |tiles: &Walls, byte: usize| {
        let bytes = tiles.bytes()[byte..]
            .first_chunk()
            .expect("the border is wider");
        let row = u128::from_le_bytes(*bytes);
        [
            row as u64 >> (column % 8),
            (row >> CELL) as u64 >> (column % 8),
        ]
    };
    let side = (1 << CELL) - 1;
    let mut beside = [side, side << 1];
    for step in [0, -1, 1] {
        // The columns still in view on the left and on the right, neither with `from`'s.
        let (mut open, mut byte) = (beside, level);
        for rows in 1..CELL + 1 {
            byte = byte.wrapping_add_signed(step as isize * row_bytes);
            let [left, right] = read(stops, byte);
            let is_last = step != 0 && right & 1 != 0;
            let seen = match is_last {
                true => [0, 1],
                false => [left & open[0], right & open[1]],
            };
            if seen[0] | seen[1] != 0 {
                // A bit past each end stands in for a side that has no stop.
                let nearest = [
                    (seen[0] << 1 | 1).ilog2(),
                    (seen[1] | 1 << 63).trailing_zeros(),
                ];
                open = [
                    open[0] & u64::MAX << nearest[0],
                    open[1] & ((1 << nearest[1]) - 1),
                ];
                let ([left, right], y) = (read(walls, byte), from.y + step * rows);
                if (seen[0] & !left) << 1 >> nearest[0] & 1 != 0 {
                    visit(TilePos::new(first + nearest[0] as i32 - 1, y))?;
                }
                if (seen[1] & !right) >> nearest[1] & 1 != 0 {
                    visit(TilePos::new(from.x + nearest[1] as i32, y))?;
                }
            }
            if step == 0 {
                beside = open;
            }
            if is_last || step == 0 {
                break;
            }
        }
    }
    ControlFlow::Continue(())
}

/// A [`scan`] that runs to its end.
#[inline]
pub fn scan_all(walls: &Walls, stops: &Walls, from: TilePos, mut visit: impl FnMut(TilePos)) {
    let _: ControlFlow<()> = scan(walls, stops, from, |tile| {
        visit(tile);
        ControlFlow::Continue(())
    });
}
