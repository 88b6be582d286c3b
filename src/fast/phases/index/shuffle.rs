//! Copies one block's columns out of the last tick's blocks, in their new order.

use super::Scratch;
use crate::fast::store::{BLOCK, Block, Bodies, Stance};
use crate::fast::tables::Tables;
use crate::fast::view::TickView;
use crate::simd::{Simd, dispatch, work_list};

work_list! {
    /// A row that has not moved as its neighbours have.
    pub Strays of Stray { index }
}

/// Fills `block` with the rows of `bodies`, and gives those their stances.
#[inline(never)]
pub fn fill_block(view: &TickView, bodies: &mut Bodies, block: &mut Block, scratch: &mut Scratch) {
    let old_rows = &view.old_rows[bodies.rows()];
    copy_rows(
        view.isa,
        view.old_blocks,
        old_rows,
        block,
        &mut scratch.strays,
    );
    take_stances(view.isa, view.tables, block, bodies);
}

dispatch! {
    fn take_stances(tables: &Tables, block: &Block, bodies: &mut Bodies) = take_stances_in_lanes
}

#[inline(always)]
fn take_stances_in_lanes<S: Simd>(simd: S, tables: &Tables, block: &Block, bodies: &mut Bodies) {
    for index in bodies.starts(simd) {
        let (tag, pose) = (
            block.intents.tags(simd, index),
            block.motion.pose.load(simd, index),
        );
        bodies
            .stance
            .store(index, Stance::new(&tables.running_stance, tag, pose).0);
    }
}

dispatch! {
    fn copy_rows(old: &[Block], old_rows: &[i32], block: &mut Block, strays: &mut Strays) = copy_rows_in_lanes
}

/// Nearly all rows keep their neighbours, so a vector of them is a plain copy of the vector round
/// its middle row's source. The strays are then copied one by one.
#[inline(always)]
fn copy_rows_in_lanes<S: Simd>(
    simd: S,
    old: &[Block],
    old_rows: &[i32],
    block: &mut Block,
    strays: &mut Strays,
) {
    let whole = old_rows.len().min(BLOCK) / S::LANES * S::LANES;
    let mut tail = strays.refill();
    for index in simd.starts(0..whole) {
        let middle = old_rows[index + S::LANES / 2] as usize;
        let start = (middle % BLOCK)
            .saturating_sub(S::LANES / 2)
            .min(BLOCK - S::LANES);
        block.copy_lanes(simd, index, &old[middle / BLOCK], start);
        let copied = simd.count_from(middle / BLOCK * BLOCK + start);
        tail.push_numbers(simd, (!simd.load(old_rows, index).eq(copied)).bits(), index);
    }
    for index in whole as i32..old_rows.len() as i32 {
        tail.push_if(true, Stray { index });
    }
    drop(tail);
    for Stray { index } in strays.iter() {
        let old_row = old_rows[index as usize] as usize;
        block.copy_row(index, &old[old_row / BLOCK], Block::index(old_row));
    }
}
