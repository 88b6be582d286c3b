//! Where swarmers have lately been held up. A flood takes those cells for slow ground.
//!
//! Each report warms the cells round it, and all cells cool slowly. So the line between two ways drifts as their
//! queues change, and does not swing the whole horde from one to the other.

use serde::{Deserialize, Serialize};

use super::going::JAM_SHIFT;
use super::pages::{Page, SIDE, page_key};
use crate::grid::{TilePos, Walls};
use crate::nav::tile_of;

/// The levels of a jam, the lowest of which is none.
pub const LEVELS: u32 = 8;
/// The most by which a jam multiplies a cost, rounded up.
pub const DEAREST_JAM: u32 = 3;
/// Ticks between two coolings, each of which takes an eighth of the heat.
const COOLING_PERIOD: u32 = 16;
/// The heat of one report, on each of three by three cells. A rougher map of heat would have channels
/// in it, and a horde would go down those in streaks. A body that is held up reports about once for
/// each cooling.
const REPORT: u8 = 2;
/// Heat up to this counts for nothing, so a lone body makes no jam.
const LUKEWARM: u8 = 8;
/// The heat of one level, as a shift.
const LEVEL_SHIFT: u32 = 4;

/// A cost in a jam of some level. The highest level is short of three times, so that no jam sends a
/// swarmer on a way that is three times as long.
pub fn in_jam(cost: u32, level: u32) -> u32 {
    cost * (4 + level) / 4
}

/// A byte for each cell of one page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch {
    /// The [`page_key`] of its cells.
    pub key: u32,
    pub cells: Page,
}

/// The heat of each cell, stored only for the pages that have some.
#[derive(Clone, Debug, Default)]
pub struct Jams {
    /// In the order of their first reports, which must not show in a result.
    patches: Vec<Patch>,
    /// For each page of the map, one more than its place in `patches`, or 0.
    table: Vec<u32>,
    columns: usize,
}

impl Jams {
    /// The jams that have this [`record`](Self::record), whose pages must be on the map.
    pub fn restore(cells: &Walls, record: &[Patch]) -> Self {
        let mut jams = Self::default();
        for patch in record {
            *jams.page(cells, tile_of(patch.key)) = patch.cells;
        }
        jams
    }

    pub fn is_empty(&self) -> bool {
        self.patches.is_empty()
    }

    pub fn record(&self) -> Vec<Patch> {
        let mut patches = self.patches.clone();
        patches.sort_unstable_by_key(|patch| patch.key);
        patches
    }

    /// Someone is held up at a cell of the map. The order of reports does not matter.
    #[inline]
    pub fn report(&mut self, cells: &Walls, cell: TilePos) {
        let (min, max) = (
            (cell - 1).max(TilePos::ZERO),
            (cell + 1).min(cells.size() - 1),
        );
        for down in min.y / SIDE..=max.y / SIDE {
            for right in min.x / SIDE..=max.x / SIDE {
                let corner = TilePos::new(right, down) * SIDE;
                let first = (min - corner).max(TilePos::ZERO).as_usizevec2();
                let end = (max + 1 - corner).min(TilePos::splat(SIDE)).as_usizevec2();
                for row in &mut self.page(cells, corner)[first.y..end.y] {
                    for heat in &mut row[first.x..end.x] {
                        *heat = heat.saturating_add(REPORT);
                    }
                }
            }
        }
    }

    #[inline]
    fn page(&mut self, cells: &Walls, cell: TilePos) -> &mut Page {
        if self.table.is_empty() {
            let pages = (cells.size() + SIDE - 1) / SIDE;
            self.columns = pages.x as usize;
            self.table = vec![0; pages.element_product() as usize];
        }
        let place = self.place(cell);
        if self.table[place] == 0 {
            let (key, cells) = (page_key(cell), Page::default());
            self.patches.push(Patch { key, cells });
            self.table[place] = self.patches.len() as u32;
        }
        &mut self.patches[self.table[place] as usize - 1].cells
    }

    #[inline]
    fn place(&self, cell: TilePos) -> usize {
        let page = cell.as_uvec2() / SIDE as u32;
        page.y as usize * self.columns + page.x as usize
    }

    /// To be called on every tick.
    pub fn cool(&mut self, tick: u32) {
        if !tick.is_multiple_of(COOLING_PERIOD) {
            return;
        }
        let mut kept = 0;
        for index in 0..self.patches.len() {
            let mut patch = self.patches[index];
            for heat in patch.cells.as_flattened_mut() {
                *heat = (u16::from(*heat) * 7 / 8) as u8;
            }
            let (place, is_warm) = (
                self.place(tile_of(patch.key)),
                patch.cells != Page::default(),
            );
            self.patches[kept] = patch;
            kept += usize::from(is_warm);
            self.table[place] = if is_warm { kept as u32 } else { 0 };
        }
        self.patches.truncate(kept);
    }

    /// Fills `levels` with the pages that have a jam, sorted by key. Each cell holds its jam's level,
    /// shifted to the bits that a grade uses for the level.
    pub fn list_levels(&self, levels: &mut Vec<Patch>) {
        levels.clear();
        for &(mut patch) in &self.patches {
            for cell in patch.cells.as_flattened_mut() {
                let level = cell.saturating_sub(LUKEWARM) >> LEVEL_SHIFT;
                *cell = level.min(LEVELS as u8 - 1) << JAM_SHIFT;
            }
            levels.extend((patch.cells != Page::default()).then_some(patch));
        }
        levels.sort_unstable_by_key(|patch| patch.key);
    }
}
