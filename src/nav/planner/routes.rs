//! Storage for each monster's route: one slab, recycled by size class.
//!
//! Most routes stay near their goal. Their tiles are stored as offsets from it, two to a word.

use glam::{I8Vec2, U16Vec2};

use crate::grid::{Point, Tile};

/// The most tiles kept of one route. A monster that reaches the end of them asks for the rest,
/// so a horde that crosses a huge map takes at most a kilobyte a monster.
const LONGEST: usize = 256;
/// Blocks come in every multiple of this many words.
const GRAIN: usize = 2;
/// A little more than the mean route of a patrol takes.
const USUAL_WORDS: usize = 12;
/// The end of a list of free blocks.
const NO_BLOCK: u32 = u32::MAX;

/// A stored route: the tile that it starts from, and then the end of each leg. Empty if there is
/// no way to go.
#[derive(Clone, Copy, Debug)]
pub struct Route<'a> {
    pub goal: Point,
    words: &'a [u32],
    len: u16,
    is_near: bool,
}

impl Route<'_> {
    pub fn len(self) -> usize {
        self.len.into()
    }

    /// Asks for its first tiles ahead of their use.
    #[inline]
    pub fn prefetch(self) {
        self.words.first().map(crate::simd::prefetch);
    }

    #[inline]
    pub fn tile(self, index: usize) -> Tile {
        if self.is_near {
            let offsets: &[I8Vec2] = bytemuck::cast_slice(self.words);
            self.goal.tile() + offsets[..self.len()][index].as_ivec2()
        } else {
            bytemuck::cast::<_, U16Vec2>(self.words[index]).as_ivec2()
        }
    }

    /// Sets a list to all its tiles.
    #[inline]
    pub fn list_tiles(self, tiles: &mut Vec<[u16; 2]>) {
        tiles.clear();
        if self.is_near {
            let offsets: &[[i8; 2]] = bytemuck::cast_slice(self.words);
            let origin = self.goal.tile().as_u16vec2();
            let tile =
                |offset: &[i8; 2]| [0, 1].map(|i| origin[i].wrapping_add_signed(offset[i].into()));
            tiles.extend(offsets[..self.len()].iter().map(tile));
        } else {
            tiles.extend_from_slice(bytemuck::cast_slice(self.words));
        }
    }

    /// Where to aim for the end of a leg. A goal need not be at its tile's centre.
    #[inline]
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
    len: u16,
    /// Whether the tiles are stored as offsets.
    is_near: bool,
}

impl Entry {
    fn words(&self) -> usize {
        usize::from(self.len + u16::from(self.is_near)) >> u8::from(self.is_near)
    }

    fn class(&self) -> usize {
        self.words().div_ceil(GRAIN)
    }
}

/// The routes, by slot.
#[derive(Clone, Debug, Default)]
pub struct Routes {
    entries: Vec<Entry>,
    slab: Vec<u32>,
    /// The start of the first free block of each size in grains. Each holds the start of the next
    /// in its first word.
    free: Vec<u32>,
}

impl Routes {
    #[inline]
    pub fn get(&self, slot: usize) -> Route<'_> {
        let entry = self.entries.get(slot).copied().unwrap_or_default();
        Route {
            goal: entry.goal,
            words: &self.slab[entry.start as usize..][..entry.words()],
            len: entry.len,
            is_near: entry.is_near,
        }
    }

    #[inline]
    pub fn prefetch(&self, slot: usize) {
        self.entries.get(slot).map(crate::simd::prefetch);
    }

    /// Reserves a usual route for each slot. Its pages cost nothing until they are used, whereas a
    /// slab that doubles may for a moment be held twice.
    pub fn make_room(&mut self, slots: usize) {
        self.add_slots(slots);
        let words = slots * USUAL_WORDS;
        self.slab.reserve(words.saturating_sub(self.slab.len()));
    }

    fn add_slots(&mut self, slots: usize) {
        self.entries
            .resize(self.entries.len().max(slots), Entry::default());
    }

    /// Replaces a slot's route with an empty one.
    pub fn clear(&mut self, slot: usize, goal: Point) {
        self.add_slots(slot + 1);
        let empty = Entry {
            goal,
            ..Entry::default()
        };
        let old = std::mem::replace(&mut self.entries[slot], empty);
        if old.len > 0 {
            self.slab[old.start as usize] =
                std::mem::replace(&mut self.free[old.class()], old.start);
        }
    }

    /// Replaces a slot's route.
    pub fn set(&mut self, slot: usize, goal: Point, from: Tile, legs: &[Tile]) {
        self.clear(slot, goal);
        let (legs, origin) = (&legs[..legs.len().min(LONGEST - 1)], goal.tile());
        let offset = |tile: &Tile| (*tile - origin).abs();
        let reach = legs.iter().map(offset).fold(offset(&from), Tile::max);
        let mut entry = Entry {
            goal,
            start: 0,
            len: legs.len() as u16 + 1,
            is_near: reach.max_element() <= i8::MAX.into(),
        };
        entry.start = self.allocate(entry.class());
        self.entries[slot] = entry;
        let block = &mut self.slab[entry.start as usize..][..entry.words()];
        if entry.is_near {
            write(block, from, legs, |tile| (tile - origin).as_i8vec2());
        } else {
            write(block, from, legs, |tile| tile.as_u16vec2());
        }
    }

    fn allocate(&mut self, class: usize) -> u32 {
        self.free.resize(LONGEST / GRAIN + 1, NO_BLOCK);
        let start = self.free[class];
        if start == NO_BLOCK {
            let start = self.slab.len();
            self.slab.resize(start + class * GRAIN, 0);
            return start as u32;
        }
        self.free[class] = self.slab[start as usize];
        start
    }
}

fn write<T: bytemuck::Pod>(block: &mut [u32], from: Tile, legs: &[Tile], pack: impl Fn(Tile) -> T) {
    let block: &mut [T] = bytemuck::cast_slice_mut(block);
    block[0] = pack(from);
    for (stored, &tile) in block[1..].iter_mut().zip(legs) {
        *stored = pack(tile);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;

    #[test]
    fn routes_read_back_whether_near_or_far_while_blocks_are_recycled() {
        let (mut routes, mut random) = (Routes::default(), Random::keyed([1]));
        let mut expected = vec![Vec::new(); 20];
        let goal = Point::centre(Tile::splat(4_000));
        for _ in 0..2_000 {
            let slot = random.below(20) as usize;
            let reach = [1, 127, 128, 4_000][random.below(4) as usize];
            let len = [1, 2, 3, 8, 300][random.below(5) as usize];
            let mut along = || 4_000 + reach * random.between(-1, 1);
            let mut tiles: Vec<_> = (0..len).map(|_| Tile::new(along(), along())).collect();
            routes.set(slot, goal, tiles[0], &tiles[1..]);
            tiles.truncate(LONGEST);
            expected[slot] = tiles;
            for (slot, tiles) in expected.iter().enumerate() {
                let route = routes.get(slot);
                let stored = (0..route.len()).map(|index| route.tile(index));
                assert!(stored.eq(tiles.iter().copied()));
                let mut listed = vec![[9; 2]];
                route.list_tiles(&mut listed);
                let listed = listed.iter().map(|tile| Tile::from(tile.map(i32::from)));
                assert!(listed.eq(tiles.iter().copied()));
            }
        }
        assert!(routes.slab.len() < 2 * 20 * LONGEST);
    }
}
