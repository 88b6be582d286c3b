//! Finds the short rays that lie in a box of floor. They are clear, and need no sweep.

use bytemuck::Zeroable;

use super::{Obstacles, PANE_STEP, Points, RayBatch, Walls};
use crate::simd::{ListField, Mask, Simd};

/// The box of each ray of a batch, as a pane has it.
#[derive(Zeroable)]
pub struct Boxes {
    /// The word of its top row, and a bit for each of its columns.
    word: ListField,
    columns: ListField,
    /// A bit for each of its rows, and some more if it is too large to test.
    rows: ListField,
    /// A bit for each row that is floor in those columns.
    floor: ListField,
}

impl Default for Boxes {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl Boxes {
    #[inline(always)]
    pub fn test<S: Simd>(
        &mut self,
        simd: S,
        Obstacles { walls, panes }: Obstacles,
        rays: &RayBatch,
    ) {
        let (items, words) = (rays.items(), panes.words());
        for at in items.starts(simd) {
            let [min, max] = items.lanes(simd, at).0.corners();
            let first = Points::new((min.x - 1) >> 8, (min.y - 1) >> 8);
            let (word, bit) = panes.locate(first);
            let (width, height) = ((max.x >> 8) - first.x + 1, (max.y >> 8) - first.y + 1);
            let fits =
                are_on(walls, [min, max]) & width.lt(PANE_STEP.x + 1) & height.lt(PANE_STEP.y + 1);
            let one = simd.ints(1);
            word.only(fits).store(&mut self.word, at);
            (((one << width) - 1) << bit).store(&mut self.columns, at);
            (fits.select_ints((one << height) - 1, -1)).store(&mut self.rows, at);
        }
        for at in 0..rays.len() {
            let (top, mut floor) = (self.word[at] as u32 as usize, 0);
            for row in simd.starts(0..PANE_STEP.y as usize) {
                floor |= (simd.load(words, top + row) & self.columns[at])
                    .eq(0)
                    .bits()
                    << row;
            }
            self.floor[at] = floor as i32;
        }
    }

    #[inline(always)]
    pub fn are_floor<S: Simd>(&self, simd: S, at: usize) -> Mask<S> {
        let rows = simd.load(&self.rows, at);
        (simd.load(&self.floor, at) & rows).eq(rows)
    }
}

/// Whether each box of the lattice lies on the map.
#[inline(always)]
pub fn are_on<S: Simd>(walls: &Walls, [min, max]: [Points<S>; 2]) -> Mask<S> {
    min.x.min(min.y).gt(0) & max.x.lt(walls.width() << 8) & max.y.lt(walls.height() << 8)
}
