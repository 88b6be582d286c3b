//! Finds the [lumps](crate::model::lumps) in the sorted strips.
//!
//! Nearly always there are none, so the tests come in order of cost: whether enough rows share a
//! column of tiles, whether they share a tile, whether they share a hashed patch, and then a sort.

use std::ops::Range;
use std::vec::Drain;

use crate::fast::store::{Identity, PlacesMut};
use crate::grid::Point;
use crate::model::lumps::{Lump, MOST_IN_A_PATCH, cell_of};
use crate::sim::SimState;
use crate::simd::Simd;

const COUNTERS: usize = 1_024;

/// One worker's lumps, and its scratch memory.
#[derive(Default)]
pub struct LumpFinder {
    lumps: Vec<(usize, Lump)>,
    members: Vec<usize>,
    /// From the high bits down: the patch and the kind, the cell within the patch, and the row.
    keys: Vec<u64>,
}

const CELL_SHIFT: u32 = 24;
const PATCH_SHIFT: u32 = CELL_SHIFT + 4;

impl LumpFinder {
    /// Hands over the lumps that it has found, and their rows.
    pub(super) fn take(&mut self) -> (Drain<'_, (usize, Lump)>, Drain<'_, usize>) {
        (self.lumps.drain(..), self.members.drain(..))
    }

    /// Searches one strip, whose first row in the world is `first_row`.
    #[inline(always)]
    pub(super) fn search<S: Simd>(
        &mut self,
        simd: S,
        sim: &SimState,
        strip: &PlacesMut,
        first_row: usize,
    ) {
        let (x, mut start) = (&*strip.x, 0);
        while start + MOST_IN_A_PATCH < x.len() {
            let is_sparse = start + MOST_IN_A_PATCH + S::LANES <= x.len() && {
                let (first, last) = (simd.load(x, start), simd.load(x, start + MOST_IN_A_PATCH));
                !((first ^ last) >> 16).eq(0).any()
            };
            let tile = x[start] >> 16;
            start += if is_sparse {
                S::LANES
            } else if x[start + MOST_IN_A_PATCH] >> 16 != tile {
                1
            } else {
                // A byte for each of the strip's rows of tiles counts its bodies.
                let (mut len, mut counts) = (0, 0u64);
                let column = x[start..]
                    .iter()
                    .zip(&strip.y[start..])
                    .take_while(|(x, _)| *x >> 16 == tile);
                for (_, y) in column {
                    (len, counts) = (len + 1, counts.wrapping_add(1 << (8 * (y >> 16 & 7))));
                }
                let is_crowded = |count: u8| usize::from(count) > MOST_IN_A_PATCH;
                if len > 255 || counts.to_le_bytes().into_iter().any(is_crowded) {
                    self.search_column(sim, strip, start..start + len, first_row);
                }
                len
            };
        }
    }

    /// The rows are all those of a strip in one column of tiles, so no patch is cut.
    #[inline(never)]
    fn search_column(
        &mut self,
        sim: &SimState,
        strip: &PlacesMut,
        rows: Range<usize>,
        first_row: usize,
    ) {
        let at = |row: usize| Point::new(strip.x[row], strip.y[row]);
        let key = |row: usize| {
            let kind = Identity(strip.identity[row]).kind();
            let within = Point::new(at(row).x & 0xffff, at(row).y & 0x7_ffff);
            let [x, y] = cell_of(within, sim.kinds[kind].radius)
                .as_u64vec2()
                .to_array();
            let patch = ((y >> 2) << 13 | (x >> 2)) << 6 | u64::from(kind);
            patch << PATCH_SHIFT | ((y & 3) << 2 | (x & 3)) << CELL_SHIFT | row as u64
        };
        self.keys.clear();
        self.keys.extend(rows.map(key));
        let (mut counts, mut most) = ([0u8; COUNTERS], 0);
        for key in &self.keys {
            let hash = (key >> PATCH_SHIFT).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54;
            let count = &mut counts[hash as usize];
            *count = count.saturating_add(1);
            most = most.max(*count);
        }
        if usize::from(most) <= MOST_IN_A_PATCH {
            return;
        }
        self.keys.sort_unstable_by_key(|key| key >> CELL_SHIFT);
        let row = |key: &u64| (key % (1 << CELL_SHIFT)) as usize;
        let id = |&row: &usize| {
            sim.population
                .monsters
                .handle(Identity(strip.identity[row]).slot())
        };
        let patches = self
            .keys
            .chunk_by(|a, b| a >> PATCH_SHIFT == b >> PATCH_SHIFT);
        let piles = patches.filter(|patch| patch.len() > MOST_IN_A_PATCH);
        for cell in piles.flat_map(|pile| pile.chunk_by(|a, b| a >> CELL_SHIFT == b >> CELL_SHIFT))
        {
            let rows = cell.iter().map(row);
            let oldest = rows.clone().min_by_key(id).unwrap_or_default();
            self.lumps
                .push((first_row + oldest, Lump::new(rows.clone().map(at))));
            self.members.extend(rows.map(|row| first_row + row));
        }
    }
}
