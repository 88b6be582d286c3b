//! The walk from each tile to the nearest player, by fast marching that can stop after any tile.

use std::hint::select_unpredictable;

use serde::{Deserialize, Serialize};

use super::around::Nine;
use super::pages::{Pages, UNREACHED, neighbours};
use crate::base::Handle;
use crate::grid::{Points, TilePos, Walls};
use crate::nav::{key, tile_of};
use crate::simd::{Ints, Simd};

/// The length of a step along an axis.
pub const STEP: u32 = 32;
/// The length of a diagonal step.
const DIAGONAL: u32 = 45;
/// The least by which a tile is further than the only neighbour that has reached it. That
/// neighbour may be round a corner, where a body cannot take the diagonal that a point could.
const ROUND_CORNER: u32 = 27;
/// The distances that share a bucket. No step is shorter, so no tile improves another of its bucket.
const BUCKET: u32 = 8;
/// More than one step spans.
const BUCKETS: usize = 8;
/// Tiles that are settled before the neighbours which they improved are queued.
const BATCH: usize = 128;
const MOVES: usize = 4 * BATCH;

/// How far a front advances in one step along an axis, by how far it does along the other. This is
/// what makes a front round, where steps of fixed lengths would make it an octagon.
/// Each entry is for a tile's first offer, and then for a later one.
const ADVANCES: [[u32; 2]; STEP as usize + 1] = {
    let mut table = [[0; 2]; STEP as usize + 1];
    let mut across = 0;
    while across <= STEP {
        let advance = if 2 * across < DIAGONAL {
            (4 * (STEP * STEP - across * across)).isqrt().div_ceil(2)
        } else {
            DIAGONAL - across
        };
        let first = advance + ROUND_CORNER.saturating_sub(advance);
        table[across as usize] = [first, advance];
        across += 1;
    }
    table
};
const _: () = assert!(DIAGONAL - STEP >= BUCKET && STEP / BUCKET + 1 < BUCKETS as u32);

/// A player, and the floor tile that it counts as standing on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// Whose it is.
    pub player: Handle,
    /// Where it is.
    #[serde(with = "StoredTile")]
    pub tile: TilePos,
}

/// Gives a tile a stored form without glam's `serde` feature.
#[derive(Serialize, Deserialize)]
#[serde(remote = "TilePos")]
struct StoredTile {
    x: i32,
    y: i32,
}

/// All that a flood follows from, and so all that a snapshot stores of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FloodRecord {
    /// In the order of spawning. A flood without any is not in use.
    pub sources: Vec<Source>,
    /// The [`key`]s of the tiles that have opened or closed since it began, in order. It goes on
    /// over the walls as they were.
    pub changed: Vec<u32>,
    /// How many tiles it has settled.
    pub settled: u32,
}

/// A cell holds its distance above the index of its source, so one addition passes both on.
#[derive(Clone, Debug, Default)]
pub struct Flood {
    record: FloodRecord,
    pages: Pages,
    source_bits: u32,
    /// The longest distance that it measures.
    reach: u32,
    /// Every distance below this is final. It is where the current bucket starts.
    horizon: u32,
    /// A ring of lists of cells. A cell that has moved to an earlier bucket leaves its entry behind.
    buckets: [Vec<u32>; BUCKETS],
    /// How many entries of the current bucket have been taken.
    taken: usize,
    /// Scratch: each cell that a batch has moved to another bucket, and what it now holds.
    moved: Vec<[u32; 2]>,
}

impl Flood {
    /// Begins anew over the walls as they are now. It will go no further than `reach`.
    pub fn start(&mut self, walls: &Walls, sources: &[Source], reach: u32) {
        self.clear();
        self.record.sources.extend_from_slice(sources);
        self.seed(walls, reach);
    }

    /// The flood that has this record, whose tiles must be on the map.
    pub fn replay(walls: &Walls, record: FloodRecord, reach: u32) -> Self {
        let mut flood = Self::default();
        for &key in &record.changed {
            flood.pages.flip(walls, tile_of(key));
        }
        let settled = record.settled;
        flood.record = FloodRecord {
            settled: 0,
            ..record
        };
        flood.seed(walls, reach);
        flood.run(walls, settled);
        flood
    }

    /// Takes it out of use, and keeps its memory.
    pub fn clear(&mut self) {
        self.record.sources.clear();
        self.record.changed.clear();
        self.pages.clear();
        self.buckets.iter_mut().for_each(Vec::clear);
        (self.record.settled, self.horizon, self.taken) = (0, 0, 0);
    }

    fn seed(&mut self, walls: &Walls, reach: u32) {
        self.source_bits = self.record.sources.len().next_power_of_two().ilog2();
        self.reach = reach.min((UNREACHED as u32 >> self.source_bits) - 2 * STEP);
        for (number, source) in self.record.sources.iter().enumerate() {
            let index = self.pages.touch(walls, source.tile);
            if self.pages.cells[index] == UNREACHED {
                self.pages.cells[index] = number as i32;
                self.buckets[0].push(index as u32);
            }
        }
    }

    /// To be called before a tile opens or closes.
    pub fn note_change(&mut self, walls: &Walls, tile: TilePos) {
        if self.record.sources.is_empty() {
            return;
        }
        self.pages.touch(walls, tile);
        let changed = &mut self.record.changed;
        match changed.binary_search(&key(tile)) {
            Ok(index) => _ = changed.remove(index),
            Err(index) => changed.insert(index, key(tile)),
        }
    }

    /// Settles up to `budget` tiles, nearest first, and says how many. How the work is cut into
    /// calls does not show in the result.
    pub fn run(&mut self, walls: &Walls, budget: u32) -> u32 {
        self.moved.resize(MOVES, [0; 2]);
        let mut settled = 0;
        while self.seek() && settled < budget {
            settled += self.settle_batch(walls, BATCH.min((budget - settled) as usize));
        }
        self.record.settled += settled;
        settled
    }

    /// Goes to the next tile that is to be settled, if there is one.
    fn seek(&mut self) -> bool {
        while !self.is_done() {
            let (number, shift) = (self.horizon / BUCKET, self.bucket_shift());
            let bucket = &mut self.buckets[number as usize % BUCKETS];
            let is_due = |&index: &u32| self.pages.cells[index as usize] as u32 >> shift == number;
            if let Some(skipped) = bucket[self.taken..].iter().position(is_due) {
                self.taken += skipped;
                return true;
            }
            bucket.clear();
            (self.horizon, self.taken) = (self.horizon + BUCKET, 0);
        }
        false
    }

    /// Takes up to `most` entries of the current bucket.
    fn settle_batch(&mut self, walls: &Walls, most: usize) -> u32 {
        let (number, shift) = (self.horizon / BUCKET, self.bucket_shift());
        let entries = &mut self.buckets[number as usize % BUCKETS][self.taken..];
        let (taken, mut due) = (entries.len().min(most), 0);
        for entry in 0..taken {
            let index = entries[entry];
            self.pages.link(walls, index);
            entries[due] = index;
            due += usize::from(self.pages.cells[index as usize] as u32 >> shift == number);
        }
        self.taken += taken;
        let moved = self.moved.first_chunk_mut().expect("`run` has sized it");
        let moves = spread(&mut self.pages, &entries[..due], self.source_bits, moved);
        for &[index, cell] in &moved[..moves] {
            self.buckets[(cell >> shift) as usize % BUCKETS].push(index);
        }
        due as u32
    }

    fn bucket_shift(&self) -> u32 {
        self.source_bits + BUCKET.ilog2()
    }

    /// Whether it has settled all that is within its reach.
    pub fn is_done(&self) -> bool {
        self.horizon > self.reach || self.buckets.iter().all(Vec::is_empty)
    }

    /// No tile that it has yet to settle is nearer than this.
    pub fn horizon(&self) -> u32 {
        self.horizon
    }

    /// What it follows from.
    pub fn record(&self) -> &FloodRecord {
        &self.record
    }

    /// The walk from a tile, if it is settled. The tile may lie just off the map.
    #[inline]
    pub fn distance(&self, tile: TilePos) -> Option<u32> {
        let distance = self.pages.get(tile) as u32 >> self.source_bits;
        (distance < self.horizon).then_some(distance)
    }

    /// [`Self::distance`] for a tile a lane, with -1 for none.
    #[inline(always)]
    pub fn distances<S: Simd>(&self, tile: Points<S>) -> Ints<S> {
        match self.horizon {
            0 => tile.x.1.ints(-1),
            _ => self.distances_in(self.pages.gather(tile.x, tile.y)),
        }
    }

    /// The [`Self::distances`] of the three by three tiles round each lane's.
    #[inline(always)]
    pub fn distances_around<S: Simd>(&self, tile: Points<S>) -> Nine<S> {
        if self.horizon == 0 {
            return [tile.x.1.ints(-1); 9];
        }
        let mut cells = self.pages.gather_around(tile);
        for cell in &mut cells {
            *cell = self.distances_in(*cell);
        }
        cells
    }

    #[inline(always)]
    fn distances_in<S: Simd>(&self, cells: Ints<S>) -> Ints<S> {
        // The shift keeps the sign, so a wall stays -1.
        let distance = cells >> self.source_bits as i32;
        distance.lt(self.horizon as i32).select_ints(distance, -1)
    }

    /// Asks for the distances round a tile of the map ahead of their use.
    #[inline]
    pub fn prefetch(&self, tile: TilePos) {
        self.pages.prefetch_around(tile);
    }

    /// The source nearest to a tile that has a [`Self::distance`].
    #[inline]
    pub fn source(&self, tile: TilePos) -> Source {
        self.record.sources[self.pages.get(tile) as usize & ((1 << self.source_bits) - 1)]
    }
}

/// Lets settled cells improve their neighbours, and lists those that change bucket. Whether one
/// improves is a toss-up, so nothing branches on it. Written with `min`, the compiler would.
#[inline(never)]
fn spread(pages: &mut Pages, settled: &[u32], bits: u32, moved: &mut [[u32; 2]; MOVES]) -> usize {
    let (cells, headers) = (&mut pages.cells[..], &pages.headers[..]);
    let (unit, mut moves) = (1 << bits, 0);
    for &index in settled {
        let (here, around) = (cells[index as usize] as u32, neighbours(headers, index));
        let read = |side: usize| cells[around[side]] as u32;
        let old = [read(0), read(1), read(2), read(3)];
        for (sides, across) in [([0, 1], old[2].min(old[3])), ([2, 3], old[0].min(old[1]))] {
            let rise = (here.wrapping_sub(across) >> bits).min(STEP);
            let [first, later] = ADVANCES[select_unpredictable(across < here, rise, 0) as usize];
            let (first, later) = (here + first * unit, here + later * unit);
            for side in sides {
                let old = old[side];
                let offer = select_unpredictable(old == UNREACHED as u32, first, later);
                let new = select_unpredictable((later as i32) < old as i32, offer, old);
                cells[around[side]] = new as i32;
                moved[moves % MOVES] = [around[side] as u32, new];
                moves += usize::from(new ^ old >= BUCKET * unit);
            }
        }
    }
    moves
}
