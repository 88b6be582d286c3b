//! The box round the tiles that might be seen from one tile, for a tile in each lane.
//!
//! It floods the staircases that [`ViewFlood`](super::view_flood::ViewFlood) does, through a window
//! that fits a lane. A flood that leaves the window by a side may go anywhere from there.

use super::{Points, Walls};
use crate::simd::{Ints, Mask, Simd};

/// The window has this many columns to each side of the eye.
const REACH: i32 = 12;

/// A lane's view of the walls.
#[derive(Clone, Copy)]
struct Window<'a, S: Simd> {
    walls: &'a Walls,
    /// The tile of its first column, in the eye's row.
    corner: Points<S>,
    /// A bit for each column that is of interest, and for each side beyond which there are more.
    columns: Ints<S>,
    exits: Ints<S>,
}

impl Walls {
    /// Shrinks each `active` box of tiles to what may be seen from its eye, which must be in it.
    #[inline(always)]
    pub fn view_boxes<S: Simd>(
        &self,
        eye: Points<S>,
        [min, max]: [Points<S>; 2],
        active: Mask<S>,
    ) -> [Points<S>; 2] {
        let (corner, one) = (Points::new(eye.x - REACH, eye.y), eye.x.1.ints(1));
        let (first, last) = (min.x - corner.x, max.x - corner.x);
        let exits = [
            one.only(first.lt(0)),
            (one << (2 * REACH)).only(last.gt(2 * REACH)),
        ];
        let window = Window {
            walls: self,
            corner,
            columns: (((one + 1) << last.min(2 * REACH)) - (one << first.max(0))).only(active),
            exits: exits[0] | exits[1],
        };
        let (above, up) = window.flood(-1, eye.y - min.y);
        let (below, down) = window.flood(1, max.y - eye.y);
        let seen = above | below | (one << REACH);
        let left = ((seen & exits[0]).eq(0)).select_ints(corner.x + seen.lowest_bit(), min.x);
        let right = ((seen & exits[1]).eq(0)).select_ints(corner.x + seen.highest_bit(), max.x);
        [
            Points::select(active, Points::new(left, eye.y - up), min),
            Points::select(active, Points::new(right, eye.y + down), max),
        ]
    }
}

impl<S: Simd> Window<'_, S> {
    /// Floods up or down, through at most so many `rows` besides the eye's. Gives the columns that it
    /// reaches, and how many rows it may.
    #[inline(always)]
    fn flood(self, step: i32, rows: Ints<S>) -> (Ints<S>, Ints<S>) {
        let Self { walls, corner, .. } = self;
        let (mut offset, shift) = (walls.byte_offsets(corner.x, corner.y), corner.x & 7);
        let (zero, eye) = (rows.1.ints(0), self.columns & (1 << REACH));
        let (mut leftward, mut rightward, mut seen, mut reach, mut row) =
            (eye, eye, zero, zero, zero);
        while !(leftward | rightward).eq(0).all() {
            let floor = (offset.gather_bytes(walls.bytes()) >> shift) ^ -1;
            let open = (floor & self.columns).only(!row.gt(rows));
            (leftward, rightward) = (spread_left(leftward, open), spread_right(rightward, open));
            seen = seen | leftward | rightward;
            reach = (leftward | rightward).eq(0).select_ints(reach, row);
            (offset, row) = (offset + step * walls.row_bytes(), row + 1);
        }
        (seen, (seen & self.exits).eq(0).select_ints(reach, rows))
    }
}

/// The open tiles from each open seed up to the next wall. The carry of the addition runs along them.
#[inline(always)]
fn spread_right<S: Simd>(seeds: Ints<S>, open: Ints<S>) -> Ints<S> {
    let seeds = seeds & open;
    (((open + seeds) ^ open) | seeds) & open
}

/// The same toward the low bits, in steps that double.
#[inline(always)]
fn spread_left<S: Simd>(seeds: Ints<S>, mut open: Ints<S>) -> Ints<S> {
    let mut reached = seeds & open;
    for step in [1, 2, 4, 8] {
        (reached, open) = (reached | (open & (reached >> step)), open & (open >> step));
    }
    reached
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::grid::{Point, TILE, TilePos};
    use crate::simd::Scalar;

    #[test]
    fn it_holds_the_end_of_every_clear_ray_and_leaves_out_much_that_is_hidden() {
        let (mut random, mut clear, mut left_out) = (Random::keyed([4]), 0, 0);
        let lanes = |tile: TilePos| Points::new(Scalar.ints(tile.x), Scalar.ints(tile.y));
        for round in 0..1_200 {
            let walls =
                Walls::from_fn(60, 60, |_| random.below([3, 6, 40][round % 3]) == 0).unwrap();
            // Quarter tiles put many ends on grid lines.
            let mut draw = |least, most| {
                TilePos::new(random.between(least, most), random.between(least, most))
            };
            let (eye, reach) = (draw(0, 239), [20, 48, 100, 60][round % 4]);
            let place =
                |quarters: TilePos| Point::new(quarters.x * TILE / 4, quarters.y * TILE / 4);
            let corners = [eye - reach, eye + reach].map(|it| lanes(place(it).tile()));
            let [min, max] =
                (walls.view_boxes(lanes(place(eye).tile()), corners, Scalar.ints(0).eq(0)))
                    .map(|it| TilePos::new(it.x.sum(), it.y.sum()));
            for _ in 0..200 {
                let to = place(eye + draw(-reach, reach));
                let is_held = to.tile().clamp(min, max) == to.tile();
                let is_clear = walls.ray_is_clear(place(eye), to);
                assert!(is_held || !is_clear, "round {round}: {to:?}");
                (clear, left_out) = (
                    clear + usize::from(is_clear),
                    left_out + usize::from(!is_held),
                );
            }
        }
        assert!(
            clear > 30_000 && left_out > 60_000,
            "{clear} and {left_out}"
        );
    }
}
