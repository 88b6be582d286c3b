//! Puts one block's columns in their new order.
//!
//! The block is copied into the worker's spare one, and the two swap. The spare was read a moment
//! ago, so it is in cache, and the world needs no second set of blocks.

use super::Scratch;
use crate::fast::store::{BLOCK, Block, Bodies};
use crate::fast::view::TickView;
use crate::simd::{Simd, dispatch, work_list};

work_list! {
    /// A row that has not moved as its neighbours have.
    pub Strays of Stray { index }
}

/// Gives `block` the rows of `bodies`.
#[inline(never)]
pub fn fill_block(view: &TickView, bodies: &Bodies, block: &mut Box<Block>, scratch: &mut Scratch) {
    let Scratch { spare, strays, .. } = scratch;
    let old_rows = &view.old_rows[bodies.first_row..];
    copy_rows(view.isa, block, (old_rows, bodies.len()), spare, strays);
    for (row, values) in view.transit.arriving_in(bodies.rows()) {
        spare.set_row(Block::index(*row), values);
    }
    std::mem::swap(block, spare);
}

dispatch! {
    /// A row that comes from another block gets any values.
    fn copy_rows(old: &Block, old_rows: (&[i32], usize), block: &mut Block, strays: &mut Strays) = copy_rows_in_lanes
}

/// Nearly all rows keep their neighbours, so a vector of them is a plain copy of the vector round
/// its middle row's source. The strays are then copied one by one.
#[inline(always)]
fn copy_rows_in_lanes<S: Simd>(
    simd: S,
    old: &Block,
    (old_rows, len): (&[i32], usize),
    block: &mut Block,
    strays: &mut Strays,
) {
    let mut tail = strays.refill();
    for index in simd.starts(0..len.min(BLOCK)) {
        let sources = simd.load(old_rows, index) & (BLOCK as i32 - 1);
        let middle = Block::index(old_rows[index + S::LANES / 2] as usize);
        let start = (middle as usize).saturating_sub(S::LANES / 2);
        block.copy_lanes(simd, index, old, start);
        tail.push_numbers(simd, (!sources.eq(simd.count_from(start))).bits(), index);
    }
    tail.finish_before(len);
    for Stray { index } in strays.iter() {
        let source = Block::index(old_rows[index as usize] as usize);
        block.set_row(index, &old.row(source));
    }
}
