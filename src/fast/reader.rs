//! Reads every monster in full, in an order that has nothing to do with the rows'.

use super::store::{Identity, Memories, Rows};
use crate::base::Handle;
use crate::model::{Body, Intent, Monster};
use crate::simd::prefetch;

/// A row lies in a dozen cache lines. This copies each into one or two, in a pass down the columns.
pub struct Reader<'a> {
    by_row: Vec<(u8, Body, Intent)>,
    row_by_slot: Vec<u32>,
    memories: &'a Memories,
}

impl<'a> Reader<'a> {
    /// No two rows have one slot, even if a monster is gone: slots wait for a sort to be used again.
    pub fn new(rows: &Rows, memories: &'a Memories, slots: usize) -> Self {
        let mut row_by_slot = vec![0; slots];
        (0..rows.len()).for_each(|row| row_by_slot[rows.places.slot(row)] = row as u32);
        let whole = |row| {
            let kind = Identity(rows.places.identity[row]).kind();
            (kind, rows.body(row), rows.intent(row))
        };
        Self {
            by_row: (0..rows.len()).map(whole).collect(),
            row_by_slot,
            memories,
        }
    }

    /// Adds these monsters to a list. All are asked for first, so that their cache misses overlap.
    pub fn read(&self, ids: &[Handle], monsters: &mut Vec<Monster>) {
        let row = |id: &Handle| &self.by_row[self.row_by_slot[id.slot()] as usize];
        for id in ids {
            prefetch(row(id));
            self.memories.prefetch(id.slot());
        }
        monsters.extend(ids.iter().map(|id| {
            let (&(kind, body, intent), memory) = (row(id), self.memories.get(id.slot()));
            Monster {
                kind,
                body,
                intent,
                memory,
            }
        }));
    }
}
