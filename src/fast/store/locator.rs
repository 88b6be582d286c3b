//! Finds the row of a slot.
//!
//! Rows move on every tick, and a table of them all would cost a cache miss a monster to keep up.
//! Few monsters change strip, though, so only the strip is kept, and a look-up scans it. A caller
//! that makes many look-ups gets the table after all.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Identity, Places, Strips};
use crate::base::Cached;

/// Marks a home that is a row, of a monster spawned since the last sort.
const UNSORTED: u32 = 1 << 31;
/// Building the table costs about as much as scanning every row this many times.
const SCANS_PER_TABLE: usize = 8;

#[derive(Default)]
pub struct Locator {
    /// Each slot's strip, or its row with [`UNSORTED`].
    homes: Vec<u32>,
    table: Cached<Vec<u32>>,
    /// Rows scanned since the last sort.
    scanned: AtomicUsize,
}

impl Locator {
    pub fn set_unsorted(&mut self, slot: usize, row: usize) {
        self.homes.resize(self.homes.len().max(slot + 1), 0);
        self.homes[slot] = UNSORTED | row as u32;
    }

    pub fn set_strip(&mut self, slot: usize, strip: usize) {
        self.homes[slot] = strip as u32;
    }

    /// The rows have been sorted again.
    pub fn forget_rows(&mut self) {
        self.table.invalidate();
        *self.scanned.get_mut() = 0;
    }

    /// The row of a slot that is in use.
    pub fn row(&self, slot: usize, places: &Places, strips: &Strips) -> usize {
        let home = self.homes[slot];
        if home & UNSORTED != 0 {
            return (home ^ UNSORTED) as usize;
        }
        if self.scanned.load(Relaxed) > SCANS_PER_TABLE * places.len() {
            let fill = |table: &mut Vec<u32>| {
                table.resize(self.homes.len(), 0);
                (0..strips.end()).for_each(|row| table[places.slot(row)] = row as u32);
            };
            return self.table.get(fill)[slot] as usize;
        }
        let rows = strips.rows(home as usize);
        self.scanned.fetch_add(rows.len(), Relaxed);
        rows.start + position(&places.identity[rows], slot).expect("a monster is in its home strip")
    }
}

/// Where a slot is among some identities.
#[inline]
pub fn position(identities: &[i32], slot: usize) -> Option<usize> {
    const GROUP: usize = 32;
    let is_it = |&identity: &i32| Identity(identity).slot() as u32 == slot as u32;
    // A group is tested with no branch, which the compiler does in vectors.
    let lacks_it = |group: &&[i32; GROUP]| !group.iter().fold(false, |any, one| any | is_it(one));
    let passed = GROUP * identities.as_chunks().0.iter().take_while(lacks_it).count();
    Some(passed + identities[passed..].iter().position(is_it)?)
}

impl Clone for Locator {
    fn clone(&self) -> Self {
        Self {
            homes: self.homes.clone(),
            ..Self::default()
        }
    }
}
