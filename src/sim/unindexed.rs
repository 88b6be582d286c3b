//! Where the monsters are that the game has spawned or moved since an engine last indexed them.
//!
//! Each is in the list of its cell, so a search pays only for those near it, however many there are.

use super::Area;
use crate::grid::{Point, TilePos, Walls};

/// A cell is `1 << CELL_SHIFT` units a side: eight tiles.
const CELL_SHIFT: i32 = 19;
const NONE: u32 = u32::MAX;

/// An engine names a monster here by a number of its own choice: a row, or a slot.
#[derive(Clone)]
pub struct Unindexed {
    /// The map's, in cells.
    size: TilePos,
    entries: Vec<Entry>,
    /// The first entry of each cell. It is empty until it is needed.
    firsts: Vec<u32>,
    entry_by_number: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Entry {
    number: u32,
    cell: u32,
    previous: u32,
    next: u32,
}

impl Unindexed {
    pub fn new(walls: &Walls) -> Self {
        Self {
            size: ((TilePos::new(walls.width(), walls.height()) - 1) >> (CELL_SHIFT - 16)) + 1,
            entries: Vec::new(),
            firsts: Vec::new(),
            entry_by_number: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether the engine's index is out of date about this monster.
    #[inline]
    pub fn contains(&self, number: usize) -> bool {
        (self.entry_by_number.get(number)).is_some_and(|&entry| entry != NONE)
    }

    /// Adds a monster, or moves one that is here already.
    pub fn place(&mut self, number: usize, at: Point) {
        (self.firsts).resize(self.size.element_product() as usize, NONE);
        if number >= self.entry_by_number.len() {
            self.entry_by_number.resize(number + 1, NONE);
        }
        let mut index = self.entry_by_number[number];
        if index == NONE {
            index = self.entries.len() as u32;
            self.entry_by_number[number] = index;
        } else {
            self.unlink(self.entries[index as usize]);
        }
        let cell = self.index_of(self.cell_of(at));
        let entry = Entry {
            number: number as u32,
            cell: cell as u32,
            previous: NONE,
            next: std::mem::replace(&mut self.firsts[cell], index),
        };
        if let Some(next) = self.entries.get_mut(entry.next as usize) {
            next.previous = index;
        }
        match self.entries.get_mut(index as usize) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
    }

    fn unlink(&mut self, entry: Entry) {
        match self.entries.get_mut(entry.previous as usize) {
            Some(previous) => previous.next = entry.next,
            None => self.firsts[entry.cell as usize] = entry.next,
        }
        if let Some(next) = self.entries.get_mut(entry.next as usize) {
            next.previous = entry.previous;
        }
    }

    /// The engine has indexed everyone.
    pub fn clear(&mut self) {
        for Entry { number, cell, .. } in self.entries.drain(..) {
            self.firsts[cell as usize] = NONE;
            self.entry_by_number[number as usize] = NONE;
        }
    }

    /// [`Self::clear`], and gives back the room that a whole new crowd took.
    pub fn release(&mut self) {
        (self.entries, self.firsts, self.entry_by_number) = Default::default();
    }

    /// Visits once each monster that is in the box, and some that are not.
    pub fn near(&self, area: Area, mut visit: impl FnMut(usize)) {
        let (min, max) = (self.cell_of(area.min), self.cell_of(area.max));
        if self.entries.len() <= (max - min + 1).element_product() as usize {
            return (self.entries.iter()).for_each(|entry| visit(entry.number as usize));
        }
        for cell in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| TilePos::new(x, y))) {
            let mut link = self.firsts[self.index_of(cell)];
            while let Some(entry) = self.entries.get(link as usize) {
                visit(entry.number as usize);
                link = entry.next;
            }
        }
    }

    fn cell_of(&self, at: Point) -> TilePos {
        (TilePos::new(at.x, at.y) >> CELL_SHIFT).clamp(TilePos::ZERO, self.size - 1)
    }

    fn index_of(&self, cell: TilePos) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }
}
