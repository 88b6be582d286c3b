//! The walls again, laid out so that the tiles near each other share a cache line.
//!
//! A *pane* is 32 tiles wide and 16 tall, with a word for each row, so one load reads a vector of rows.
//! Panes overlap by half each way. Any box of up to 16 by 8 tiles therefore lies within one.

use bytemuck::{Pod, Zeroable};

use super::{Points, TilePos, Walls};
use crate::simd::{Ints, Scalar, Simd};

/// A pane starts every so many columns, and every so many rows.
pub const PANE_STEP: TilePos = TilePos::new(1 << 4, 1 << 3);
/// The first pane starts this far above and left of the map.
const MARGIN: i32 = PANE_STEP.y;
const ROWS: i32 = 2 * PANE_STEP.y;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Pane([i32; ROWS as usize]);

#[derive(Clone, Debug)]
pub struct Panes {
    /// Row by row. The last is padding.
    panes: Vec<Pane>,
    across: i32,
}

impl Panes {
    pub fn new(walls: &Walls) -> Self {
        let count = (walls.size() + MARGIN) / PANE_STEP + 1;
        let pane = |index: i32| Pane::new(walls, TilePos::new(index % count.x, index / count.x));
        Self {
            panes: (0..=count.element_product()).map(pane).collect(),
            across: count.x,
        }
    }

    /// Follows a change to one tile of the walls.
    pub fn update(&mut self, walls: &Walls, tile: TilePos) {
        let last = (tile + MARGIN) / PANE_STEP;
        for y in (last.y - 1).max(0)..=last.y {
            for x in (last.x - 1).max(0)..=last.x {
                let row = (tile.y + MARGIN - y * PANE_STEP.y) as usize;
                self.panes[(y * self.across + x) as usize].0[row] = word(walls, x, tile.y);
            }
        }
    }

    /// The rows of every pane.
    #[inline(always)]
    pub fn words(&self) -> &[i32] {
        bytemuck::cast_slice(&self.panes)
    }

    /// The word and the bit of each tile, in the pane that has most room to its right and below it.
    #[inline(always)]
    pub fn locate<S: Simd>(&self, tile: Points<S>) -> (Ints<S>, Ints<S>) {
        let (x, y) = (tile.x + MARGIN, tile.y + MARGIN);
        let [right, down] = PANE_STEP.to_array();
        let pane = (y >> down.ilog2() as i32) * self.across + (x >> right.ilog2() as i32);
        (pane * ROWS + (y & (down - 1)), x & (right - 1))
    }

    #[inline(always)]
    fn locate_one(&self, tile: TilePos) -> (usize, i32) {
        let (word, bit) = self.locate(Points::new(Scalar.ints(tile.x), Scalar.ints(tile.y)));
        (word.sum() as usize, bit.sum())
    }

    /// The words from one tile's pane to a later tile's. Both must be on the map.
    pub fn between(&self, first: TilePos, last: TilePos) -> &[i32] {
        let [first, last] = [first, last].map(|tile| self.locate_one(tile).0);
        &self.words()[first.min(last)..=last]
    }

    /// Whether a box of the map is all floor, given its first tile and its last.
    #[inline]
    pub(super) fn box_is_floor(&self, first: TilePos, last: TilePos) -> bool {
        let mut corner = first;
        while corner.y <= last.y {
            let ((top, bit), extent) =
                (self.locate_one(corner), (last - corner).min(PANE_STEP - 1));
            let rows = &self.words()[top..][..PANE_STEP.y as usize];
            // Reading the last row again spares a loop whose end could not be predicted.
            let row = |row: usize| rows[row.min(extent.y as usize)];
            if (0..rows.len()).fold(0, |all, it| all | row(it)) >> bit << (31 - extent.x) != 0 {
                return false;
            }
            corner.x += PANE_STEP.x;
            if corner.x > last.x {
                corner = TilePos::new(first.x, corner.y + PANE_STEP.y);
            }
        }
        true
    }
}

impl Pane {
    fn new(walls: &Walls, place: TilePos) -> Self {
        let top = place.y * PANE_STEP.y - MARGIN;
        Self(std::array::from_fn(|row| {
            word(walls, place.x, top + row as i32)
        }))
    }
}

/// A row of the map, in the panes that are so many from the left.
fn word(walls: &Walls, pane: i32, row: i32) -> i32 {
    match (0..walls.height()).contains(&row) {
        true => walls.run_from(TilePos::new(pane * PANE_STEP.x - MARGIN, row)) as i32,
        false => -1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;

    #[test]
    fn a_box_is_floor_in_the_panes_when_it_is_in_the_walls() {
        let mut random = Random::keyed([3]);
        let mut walls = Walls::from_fn(73, 41, |_| random.below(200) == 0).unwrap();
        let (mut panes, mut floor) = (Panes::new(&walls), 0);
        for round in 0..20_000 {
            let mut tile = || TilePos::new(random.between(0, 72), random.between(0, 40));
            let (a, b, door) = (tile(), tile(), tile());
            walls.set(door, round % 200 == 0);
            panes.update(&walls, door);
            let is_floor = walls.box_is_floor(a, b);
            assert_eq!(panes.box_is_floor(a.min(b), a.max(b)), is_floor, "{a} {b}");
            floor += usize::from(is_floor);
        }
        assert!((4_000..16_000).contains(&floor), "{floor} were floor");
    }
}
