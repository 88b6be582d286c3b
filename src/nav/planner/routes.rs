//! Storage for each monster's route: one slab, recycled by size class.
//!
//! Most routes stay near their goal. Their tiles are stored as offsets from it, two to a word.

use glam::{I8Vec2, U16Vec2};

use crate::grid::{Point, TilePos};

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
/// no way to go. Its tiles and its goal are among the cells of its monster's footing.
#[derive(Clone, Copy, Debug)]
pub struct Route<'a> {
    pub goal: Point,
    words: &'a [u32],
    len: u16,
    is_near: bool,
}

/// A route's tiles as the slab holds them, which is also how a snapshot does.
#[derive(Clone, Copy)]
pub struct StoredTiles<'a> {
    /// Whether each tile is its offset from the goal's tile, as two `i8`. If not, it is two `u16`.
    pub is_near: bool,
    pub bytes: &'a [u8],
}

impl StoredTiles<'_> {
    fn len(self) -> usize {
        self.bytes.len() / bytes_per_tile(self.is_near)
    }

    /// Whether they are a route, or the lack of one, on a map of this size.
    #[inline]
    pub fn are_sound(self, goal: Point, size: TilePos) -> bool {
        let is_on_map = |tile: TilePos| tile.cmpge(TilePos::ZERO).all() && tile.cmplt(size).all();
        let is_whole = self.len() * bytes_per_tile(self.is_near) == self.bytes.len();
        let are_on_map = if self.is_near {
            let tile = |&[x, y]: &[u8; 2]| goal.tile() + I8Vec2::new(x as i8, y as i8).as_ivec2();
            // Far from the map's edges, no offset can leave it.
            is_on_map(goal.tile() - 128) && is_on_map(goal.tile() + 127)
                || self.bytes.as_chunks().0.iter().map(tile).all(is_on_map)
        } else {
            let tile = |&tile: &[u8; 4]| bytemuck::cast::<_, U16Vec2>(tile).as_ivec2();
            self.bytes.as_chunks().0.iter().map(tile).all(is_on_map)
        };
        is_whole && are_on_map && self.len() != 1 && self.len() <= LONGEST
    }
}

fn bytes_per_tile(is_near: bool) -> usize {
    if is_near { 2 } else { 4 }
}

impl<'a> Route<'a> {
    pub fn len(self) -> usize {
        self.len.into()
    }

    /// Asks for its first tiles ahead of their use.
    #[inline]
    pub fn prefetch(self) {
        self.words.first().map(crate::simd::prefetch);
    }

    #[inline]
    pub fn tile(self, index: usize) -> TilePos {
        if self.is_near {
            let offsets: &[I8Vec2] = bytemuck::cast_slice(self.words);
            self.goal.tile() + offsets[..self.len()][index].as_ivec2()
        } else {
            bytemuck::cast::<_, U16Vec2>(self.words[index]).as_ivec2()
        }
    }

    #[inline]
    pub fn stored_tiles(self) -> StoredTiles<'a> {
        let (is_near, bytes): (_, &[u8]) = (self.is_near, bytemuck::cast_slice(self.words));
        let bytes = &bytes[..self.len() * bytes_per_tile(is_near)];
        StoredTiles { is_near, bytes }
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
    pub fn set(&mut self, slot: usize, goal: Point, from: TilePos, legs: &[TilePos]) {
        self.clear(slot, goal);
        let (legs, origin) = (&legs[..legs.len().min(LONGEST - 1)], goal.tile());
        let offset = |tile: &TilePos| (*tile - origin).abs();
        let reach = legs.iter().map(offset).fold(offset(&from), TilePos::max);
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

    /// Replaces a slot's route with tiles that are sound.
    pub fn load(&mut self, slot: usize, goal: Point, tiles: StoredTiles) {
        self.clear(slot, goal);
        if tiles.len() > 0 {
            let mut entry = self.entries[slot];
            (entry.len, entry.is_near) = (tiles.len() as u16, tiles.is_near);
            entry.start = self.allocate(entry.class());
            self.entries[slot] = entry;
            let block: &mut [u8] = bytemuck::cast_slice_mut(&mut self.slab[entry.start as usize..]);
            block[..tiles.bytes.len()].copy_from_slice(tiles.bytes);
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

fn write<T: bytemuck::Pod>(
    block: &mut [u32],
    from: TilePos,
    legs: &[TilePos],
    pack: impl Fn(TilePos) -> T,
) {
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
    fn stored_tiles_are_sound_only_if_they_are_whole_and_on_the_map() {
        let are_sound = |goal, is_near, bytes: &[u8]| {
            let goal = Point::centre(TilePos::splat(goal));
            StoredTiles { is_near, bytes }.are_sound(goal, TilePos::splat(300))
        };
        let [back, on] = [[0, 0, 0, 128], [0, 0, 127, 0]];
        assert!(are_sound(128, true, &back) && !are_sound(127, true, &back));
        assert!(are_sound(172, true, &on) && !are_sound(173, true, &on));
        assert!(are_sound(0, false, &[0, 0, 0, 0, 43, 1, 0, 0]));
        assert!(!are_sound(0, false, &[0, 0, 0, 0, 44, 1, 0, 0]));
        let lengths = [0, 2, 4, 5, 512, 514].map(|len| are_sound(0, true, &vec![0; len]));
        assert_eq!(lengths, [true, false, true, false, true, false]);
    }

    #[test]
    fn routes_read_back_whether_near_or_far_while_blocks_are_recycled() {
        let (mut routes, mut random) = (Routes::default(), Random::keyed([1]));
        let mut expected = vec![Vec::new(); 20];
        let goal = Point::centre(TilePos::splat(4_000));
        for _ in 0..2_000 {
            let slot = random.below(20) as usize;
            let reach = [1, 127, 128, 4_000][random.below(4) as usize];
            let len = [1, 2, 3, 8, 300][random.below(5) as usize];
            let mut along = || 4_000 + reach * random.between(-1, 1);
            let mut tiles: Vec<_> = (0..len).map(|_| TilePos::new(along(), along())).collect();
            routes.set(slot, goal, tiles[0], &tiles[1..]);
            tiles.truncate(LONGEST);
            expected[slot] = tiles;
            for (slot, tiles) in expected.iter().enumerate() {
                let route = routes.get(slot);
                let stored = (0..route.len()).map(|index| route.tile(index));
                assert!(stored.eq(tiles.iter().copied()));
                let mut copy = Routes::default();
                copy.load(0, goal, route.stored_tiles());
                let loaded = (0..copy.get(0).len()).map(|index| copy.get(0).tile(index));
                assert!(loaded.eq(tiles.iter().copied()));
            }
        }
        assert!(routes.slab.len() < 2 * 20 * LONGEST);
    }
}
