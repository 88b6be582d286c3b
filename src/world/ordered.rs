//! The monsters in a box, in an order that owes nothing to an engine's index or to its history.
//!
//! The box is cut into level bands. Monsters come band by band, from left to right, and then by
//! slot. An engine finds them in any order, and a query may not allocate, so they are fetched and
//! sorted a batch at a time, from a stretch of the box that is sized to hold about one batch.

use std::ops::Range;

use super::World;
use crate::base::Handle;
use crate::grid::Point;
use crate::sim::{Area, MonsterSummary};

/// The most monsters that are sorted together.
const BATCH: usize = 64;
/// A band is `1 << BAND_SHIFT` units tall: eight tiles.
const BAND_SHIFT: i32 = 19;
/// A band is cut into columns `1 << COLUMN_SHIFT` units wide.
const COLUMN_SHIFT: i32 = 8;
const SLOTS: u64 = Handle::SLOTS as u64;

/// A monster's rank is its place in the order: its column's number in the box, and then its slot.
pub struct Ordered<'a> {
    world: &'a World,
    area: Area,
    /// The columns in one band.
    width: u64,
    /// The ranks that have yet to be fetched.
    rest: Range<u64>,
    /// How many of them the next fetch tries.
    stride: u64,
    /// Each monster's rank times [`BATCH`], plus its place in `found`.
    keys: [u64; BATCH],
    found: [MonsterSummary; BATCH],
    /// The keys that have yet to be given out.
    unread: Range<usize>,
}

impl<'a> Ordered<'a> {
    pub fn new(world: &'a World, area: Option<Area>) -> Self {
        let Area { min, max } = area.unwrap_or([Point::default(); 2].into());
        let width = ((max.x - min.x) >> COLUMN_SHIFT) as u64 + 1;
        let bands = ((max.y >> BAND_SHIFT) - (min.y >> BAND_SHIFT)) as u64 + 1;
        let ranks = area.map_or(0, |_| bands * width * SLOTS);
        Self {
            world,
            area: Area { min, max },
            width,
            rest: 0..ranks,
            stride: ranks,
            keys: [0; BATCH],
            found: [MonsterSummary::NOBODY; BATCH],
            unread: 0..0,
        }
    }

    /// Fetches the monsters of the next stride. If they overflow the batch, it keeps the first.
    fn fetch(&mut self) {
        let mut ranks = self.next_ranks();
        let (World { backend, sim, .. }, mut len) = (self.world, 0);
        backend.find(sim, self.area_of(ranks.clone()), &mut |slot, one| {
            let rank = self.column_of(one.at) * SLOTS + slot as u64;
            if len == BATCH && ranks.contains(&rank) {
                (len, ranks.end) = (BATCH / 2, self.drop_later_half());
            }
            if ranks.contains(&rank) {
                (self.keys[len], self.found[len]) = (rank * BATCH as u64 + len as u64, one);
                len += 1;
            }
        });
        self.keys[..len].sort_unstable();
        (self.rest.start, self.unread) = (ranks.end, 0..len);
        let growth = if len < BATCH / 3 { 2 } else { 1 };
        self.stride = (ranks.end - ranks.start).max(SLOTS) * growth;
    }

    /// A stride that is shorter than a band ends with its band, so that its box is narrow.
    fn next_ranks(&self) -> Range<u64> {
        let (start, band) = (self.rest.start, self.width * SLOTS);
        let end = match self.stride < band {
            true => (start + 1).next_multiple_of(band),
            false => self.rest.end,
        };
        start..end.min(start + self.stride)
    }

    /// Halves a full batch, and gives the least rank that it dropped.
    fn drop_later_half(&mut self) -> u64 {
        let (kept, first_dropped, _) = self.keys.select_nth_unstable(BATCH / 2);
        let found = self.found;
        for (place, key) in kept.iter_mut().enumerate() {
            let old_place = *key % BATCH as u64;
            self.found[place] = found[old_place as usize];
            *key = *key - old_place + place as u64;
        }
        *first_dropped / BATCH as u64
    }

    fn column_of(&self, at: Point) -> u64 {
        let band = (at.y >> BAND_SHIFT) - (self.area.min.y >> BAND_SHIFT);
        band as u64 * self.width + ((at.x - self.area.min.x) >> COLUMN_SHIFT) as u64
    }

    /// The part of the box in which monsters of these ranks stand.
    fn area_of(&self, ranks: Range<u64>) -> Area {
        let Area { mut min, mut max } = self.area;
        let [first, last] = [ranks.start, ranks.end - 1].map(|rank| rank / SLOTS);
        let top =
            |column: u64| ((min.y >> BAND_SHIFT) + (column / self.width) as i32) << BAND_SHIFT;
        let left = |column: u64| min.x + (((column % self.width) as i32) << COLUMN_SHIFT);
        let (tops, lefts) = ([first, last].map(top), [first, last].map(left));
        if tops[0] == tops[1] {
            (min.x, max.x) = (lefts[0], max.x.min(lefts[1] + (1 << COLUMN_SHIFT) - 1));
        }
        (min.y, max.y) = (
            min.y.max(tops[0]),
            max.y.min(tops[1] + (1 << BAND_SHIFT) - 1),
        );
        Area { min, max }
    }
}

impl Iterator for Ordered<'_> {
    /// With its slot.
    type Item = (usize, MonsterSummary);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        while self.unread.is_empty() && !self.rest.is_empty() {
            self.fetch();
        }
        let key = self.keys[self.unread.next()?];
        let slot = key / BATCH as u64 % SLOTS;
        Some((slot as usize, self.found[key as usize % BATCH]))
    }
}
