//! The walls round a monster, cut out of its footing's panes into one lane.
//!
//! The feelers and the collision then need no memory: a step to the next tile is a shift. A row
//! keeps its window until it moves to another tile, which takes it many ticks.

use crate::fast::store::{Bodies, Column, Identity, UNREAD};
use crate::fast::view::TickView;
use crate::grid::{Panes, Points};
use crate::simd::{Ints, Mask, Simd, Vectors, dispatch, set_lanes, work_list};

/// The bit of a monster's own tile.
pub const CENTRE: i32 = 12;
/// Bits from a tile to the one below it.
pub const ROW: i32 = 5;
/// How many tiles a window reaches from its centre.
pub const REACH: i32 = 2;
/// The middle column and the middle row of the three by three tiles round a monster.
pub const MIDDLE_COLUMN: i32 = 1 << (CENTRE - ROW) | 1 << CENTRE | 1 << (CENTRE + ROW);
pub const MIDDLE_ROW: i32 = 0b111 << (CENTRE - 1);

/// Five by five tiles a lane, row by row.
pub struct Window<S: Simd> {
    pub tiles: Ints<S>,
    /// Where the monster is within its own tile: x in the low half, y in the high.
    pub offset: Ints<S>,
}

/// Which are wall, of the three tiles that meet a monster's own at one of its corners.
pub struct Corner<S: Simd> {
    pub in_row: Mask<S>,
    pub in_column: Mask<S>,
    pub diagonal: Mask<S>,
}

work_list! {
    /// A row whose window is out of date.
    StaleRows of StaleRow { index }
}

#[derive(Default)]
pub struct Scratch {
    stale: StaleRows,
    tiles: Column,
}

dispatch! {
    /// Reads the windows that are out of date.
    pub fn refresh(view: &TickView, bodies: &Bodies, windows: &mut Column, scratch: &mut Scratch) = refresh_in_lanes
}

#[inline(always)]
fn refresh_in_lanes<S: Simd>(
    simd: S,
    view: &TickView,
    bodies: &Bodies,
    windows: &mut Column,
    scratch: &mut Scratch,
) {
    let mut stale = scratch.stale.refill();
    for index in bodies.starts(simd) {
        let is_stale = windows.load(simd, index).eq(UNREAD);
        stale.push_numbers(simd, is_stale.bits(), index);
    }
    stale.finish_before(bodies.len());
    let stale = scratch.stale.items();
    for first in stale.starts(simd) {
        let (StaleRow { index }, _) = stale.lanes(simd, first);
        let identities = Identity(index.gather(&bodies.identity));
        let at = view.tables.to_cells(bodies.gather(index), identities);
        let (own, mut tiles) = (view.tables.footing.ints(identities.kinds()), simd.ints(0));
        for footing in set_lanes(view.tables.footings_in_use) {
            let has_it = own.eq(footing as i32);
            if has_it.any() {
                let panes = view.sim.map.footings[footing].obstacles().panes;
                tiles = has_it.select_ints(cut(panes, at), tiles);
            }
        }
        scratch.tiles.store(first, tiles);
    }
    for (StaleRow { index }, &tiles) in scratch.stale.iter().zip(scratch.tiles.iter()) {
        windows[index] = tiles;
    }
}

/// The tiles of each place's window.
#[inline(always)]
pub fn cut<S: Simd>(panes: &Panes, at: Points<S>) -> Ints<S> {
    let (top, shift) = panes.locate(Points::new((at.x >> 16) - REACH, (at.y >> 16) - REACH));
    let mut tiles = at.x.1.ints(0);
    for row in 0..ROW {
        let run = (top + row).gather(panes.words()) >> shift;
        tiles = tiles | ((run & 0b11111) << (row * ROW));
    }
    tiles
}

impl<S: Simd> Window<S> {
    #[inline(always)]
    pub fn new(tiles: Ints<S>, at: Points<S>) -> Self {
        Self {
            tiles,
            offset: (at.x & 0xffff) | (at.y << 16),
        }
    }

    /// Where the monster is within its own tile.
    #[inline(always)]
    pub fn within(&self) -> Vectors<S> {
        Vectors::from_ints(self.offset & 0xffff, (self.offset >> 16) & 0xffff)
    }

    /// Whether the tile with this bit is wall.
    #[inline(always)]
    pub fn is_wall(&self, bit: Ints<S>) -> Mask<S> {
        self.tiles.has_bit(bit)
    }

    /// The tiles at the bottom right corner, or at the one that is left of it, or up, or both.
    #[inline(always)]
    pub fn corner(&self, left: Mask<S>, up: Mask<S>) -> Corner<S> {
        // Shifted so that the tile wanted is the sign bit, which is all that a select looks at.
        let at = |bit: i32| 31 - (CENTRE + bit);
        let side = left.select_ints(self.tiles << at(ROW - 1), self.tiles << at(ROW + 1));
        Corner {
            in_row: (side << ROW).is_negative(),
            in_column: up
                .select_ints(self.tiles << at(-ROW), self.tiles << at(ROW))
                .is_negative(),
            diagonal: up.select_ints(side << (2 * ROW), side).is_negative(),
        }
    }
}
