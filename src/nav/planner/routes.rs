//! Storage for each monster's route: one slab, recycled by size class.

use glam::U16Vec2;

use crate::grid::{Point, Tile};

/// The most tiles kept of one route. A monster that reaches the end of them asks for the rest,
/// so a horde that crosses a huge map takes at most a kilobyte a monster.
const LONGEST: usize = 256;
/// Blocks come in every multiple of this many tiles.
const GRAIN: usize = 4;
/// The end of a list of free blocks.
const NO_BLOCK: u32 = u32::MAX;

/// A stored route: the tile that it starts from, and then the end of each leg. Empty if there is
/// no way to go.
#[derive(Clone, Copy, Debug)]
pub struct Route<'a> {
    pub goal: Point,
    tiles: &'a [U16Vec2],
}

impl Route<'_> {
    pub fn len(self) -> usize {
        self.tiles.len()
    }

    /// Asks for its first tiles ahead of their use.
    #[inline]
    pub fn prefetch(self) {
        self.tiles.first().map(crate::simd::prefetch);
    }

    pub fn tile(self, index: usize) -> Tile {
        self.tiles[index].as_ivec2()
    }

    /// Where to aim for the end of a leg. A goal need not be at its tile's centre.
    pub fn point(self, index: usize) -> Point {
        let tile = self.tile(index);
        if tile == self.goal.tile() {
            self.goal
        } else {
            Point::centre(tile)
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    goal: Point,
    start: u32,
    len: u32,
}

/// The routes, by slot.
#[derive(Clone, Debug, Default)]
pub struct Routes {
    entries: Vec<Entry>,
    slab: Vec<U16Vec2>,
    /// The start of the first free block of each size in grains. Each holds the start of the next
    /// in place of its first tile.
    free: Vec<u32>,
}

impl Routes {
    pub fn get(&self, slot: usize) -> Route<'_> {
        let Entry { goal, start, len } = self.entries.get(slot).copied().unwrap_or_default();
        Route {
            goal,
            tiles: &self.slab[start as usize..][..len as usize],
        }
    }

    #[inline]
    pub fn prefetch(&self, slot: usize) {
        self.entries.get(slot).map(crate::simd::prefetch);
    }

    pub fn make_room(&mut self, slots: usize) {
        self.entries
            .resize(self.entries.len().max(slots), Entry::default());
    }

    /// Replaces a slot's route with these tiles.
    pub fn set(&mut self, slot: usize, goal: Point, tiles: impl Iterator<Item = Tile> + Clone) {
        self.make_room(slot + 1);
        let old = self.entries[slot];
        if old.len > 0 {
            let next = std::mem::replace(&mut self.free[class(old.len as usize)], old.start);
            self.slab[old.start as usize] = bytemuck::cast(next);
        }
        let len = tiles.size_hint().0.min(LONGEST);
        let start = if len > 0 {
            self.allocate(class(len))
        } else {
            0
        };
        for (stored, tile) in self.slab[start as usize..][..len].iter_mut().zip(tiles) {
            *stored = tile.as_u16vec2();
        }
        self.entries[slot] = Entry {
            goal,
            start,
            len: len as u32,
        };
    }

    fn allocate(&mut self, class: usize) -> u32 {
        self.free.resize(LONGEST / GRAIN + 1, NO_BLOCK);
        let start = self.free[class];
        if start == NO_BLOCK {
            let start = self.slab.len();
            self.slab.resize(start + class * GRAIN, U16Vec2::ZERO);
            return start as u32;
        }
        self.free[class] = bytemuck::cast(self.slab[start as usize]);
        start
    }
}

fn class(len: usize) -> usize {
    len.div_ceil(GRAIN)
}
