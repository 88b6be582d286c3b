//! Copies one block's columns out of the last tick's blocks, in their new order.

use std::ops::Range;

use super::Scratch;
use crate::fast::store::{BLOCK, Block};
use crate::fast::view::TickView;
use crate::simd::{Simd, dispatch, work_list};

work_list! {
    /// A row whose source is far from its neighbours' sources.
    pub Strays of Stray { index, old_row }
}

/// Fills `block` with these rows.
#[inline(never)]
pub fn fill_block(view: &TickView, rows: Range<usize>, block: &mut Block, scratch: &mut Scratch) {
    copy_rows(
        view.isa,
        view.old_blocks,
        &view.old_rows[rows],
        block,
        &mut scratch.strays,
    );
}

dispatch! {
    fn copy_rows(old: &[Block], old_rows: &[i32], block: &mut Block, strays: &mut Strays) = copy_rows_in_lanes
}

/// The sources of a vector of rows nearly all lie in one vector of the old columns, where a load
/// and a permutation fetch them far quicker than a gather. The strays are then copied one by one.
#[inline(always)]
fn copy_rows_in_lanes<S: Simd>(
    simd: S,
    old: &[Block],
    old_rows: &[i32],
    block: &mut Block,
    strays: &mut Strays,
) {
    let whole = old_rows.len().min(BLOCK) / S::LANES * S::LANES;
    let mut tail = strays.refill(old_rows.len());
    for index in simd.starts(0..whole) {
        let middle = old_rows[index + S::LANES / 2] as usize;
        let start = (middle % BLOCK)
            .saturating_sub(S::LANES / 2)
            .min(BLOCK - S::LANES);
        let old_row = simd.load(old_rows, index);
        let order = old_row - (middle / BLOCK * BLOCK + start) as i32;
        block.copy_lanes(index, &old[middle / BLOCK], start, order);
        let is_stray = !(order & -(S::LANES as i32)).eq(0);
        tail.push_lanes(
            is_stray,
            Stray {
                index: simd.count_from(index),
                old_row,
            },
        );
    }
    for (index, &old_row) in (whole as i32..).zip(&old_rows[whole..]) {
        tail.push_if(true, Stray { index, old_row });
    }
    drop(tail);
    for Stray { index, old_row } in strays.iter() {
        let old_row = old_row as usize;
        block.copy_row(index, &old[old_row / BLOCK], Block::index(old_row));
    }
}
