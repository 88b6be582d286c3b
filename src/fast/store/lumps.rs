//! The [lumps](crate::model::lumps) that `index` has found, for `separate` to look up by row.

use std::ops::Range;
use std::vec::Drain;

use fixedbitset::FixedBitSet;

use crate::model::lumps::Lump;

/// All of a tick's lumps.
#[derive(Clone, Default)]
pub struct Lumps {
    /// Each with the row of its oldest body, in order of row.
    by_row: Vec<(usize, Lump)>,
    /// The rows that are in one.
    members: FixedBitSet,
}

impl Lumps {
    /// Replaces them with what each worker has found: its lumps, and the rows that are in those.
    pub fn collect<'a>(
        &mut self,
        rows: usize,
        found: impl Iterator<Item = (Drain<'a, (usize, Lump)>, Drain<'a, usize>)>,
    ) {
        if !self.is_empty() {
            self.by_row.clear();
            self.members.clear();
        }
        self.members.grow(rows);
        for (lumps, members) in found {
            self.by_row.extend(lumps);
            self.members.extend(members);
        }
        self.by_row.sort_unstable_by_key(|&(row, _)| row);
    }

    pub fn is_empty(&self) -> bool {
        self.by_row.is_empty()
    }

    /// Those whose oldest body is in these rows.
    pub fn in_rows(&self, rows: Range<usize>) -> &[(usize, Lump)] {
        let before = |end: usize| self.by_row.partition_point(|&(row, _)| row < end);
        &self.by_row[before(rows.start)..before(rows.end)]
    }

    /// Those of these rows that are in no lump.
    pub fn loose(&self, rows: Range<usize>) -> impl Iterator<Item = usize> {
        const WORD: usize = usize::BITS as usize;
        let words = (rows.start / WORD..rows.end.div_ceil(WORD))
            .filter(|&word| self.members.as_slice()[word] != usize::MAX);
        words
            .flat_map(move |word| rows.start.max(word * WORD)..rows.end.min((word + 1) * WORD))
            .filter(|&row| !self.members.contains(row))
    }
}
