//! A set of a map's tiles, as rows of bits, for work on many tiles at a time.

use crate::grid::{TilePos, Walls};

/// How far off the map a tile may be and still be read. It is never a member.
const MARGIN: i32 = u32::BITS as i32;

#[derive(Clone)]
pub struct TileSet {
    words: Vec<u32>,
    /// Words from one row to the next.
    stride: usize,
}

impl TileSet {
    /// An empty set for this map.
    pub fn new(walls: &Walls) -> Self {
        let stride = ((walls.width() + 3 * MARGIN) as u32).div_ceil(u32::BITS) as usize;
        let words = vec![0; stride * (walls.height() + 2 * MARGIN) as usize];
        Self { words, stride }
    }

    pub fn floor(walls: &Walls) -> Self {
        let mut floor = Self::new(walls);
        for y in 0..walls.height() {
            for x in (0..walls.width()).step_by(u32::BITS as usize) {
                let start = TilePos::new(x, y);
                floor.insert_run(start, !walls.run_from(start) as u32);
            }
        }
        floor
    }

    #[inline]
    pub fn contains(&self, tile: TilePos) -> bool {
        let (word, bit) = self.place(tile);
        self.words[word] >> bit & 1 != 0
    }

    #[inline]
    pub fn set(&mut self, tile: TilePos, member: bool) {
        let (word, bit) = self.place(tile);
        self.words[word] = self.words[word] & !(1 << bit) | u32::from(member) << bit;
    }

    /// The 32 tiles from `start` rightwards, lowest bit first.
    #[inline]
    pub fn run_from(&self, start: TilePos) -> u32 {
        let (word, bit) = self.place(start);
        ((u64::from(self.words[word + 1]) << u32::BITS | u64::from(self.words[word])) >> bit) as u32
    }

    /// Adds tiles that are given as [`Self::run_from`] gives them.
    #[inline]
    pub fn insert_run(&mut self, start: TilePos, run: u32) {
        let (word, bit) = self.place(start);
        let wide = u64::from(run) << bit;
        self.words[word] |= wide as u32;
        self.words[word + 1] |= (wide >> u32::BITS) as u32;
    }

    /// The members whose eight neighbours are all members.
    pub fn eroded(&self) -> Self {
        self.fold_neighbours(|a, b| a & b)
    }

    /// The members that are neither in `other` nor next to a tile of it.
    pub fn away_from(&self, other: &Self) -> Self {
        let mut set = other.fold_neighbours(|a, b| a | b);
        for (near, own) in set.words.iter_mut().zip(&self.words) {
            *near = own & !*near;
        }
        set
    }

    /// Visits the members that are not in `skipped`, row by row. `visit` may add to `skipped`.
    pub fn for_each_not_in(&self, skipped: &mut Self, mut visit: impl FnMut(TilePos, &mut Self)) {
        for (index, &word) in self.words.iter().enumerate() {
            let mut left = word;
            while let bits @ 1.. = left & !skipped.words[index] {
                let bit = bits.trailing_zeros();
                let x = (index % self.stride) as u32 * u32::BITS + bit;
                visit(
                    TilePos::new(x as i32, (index / self.stride) as i32) - MARGIN,
                    skipped,
                );
                left &= !(1 << bit);
            }
        }
    }

    /// Combines the bits of each tile's square of 3 x 3.
    fn fold_neighbours(&self, combine: impl Fn(u32, u32) -> u32) -> Self {
        let (old, stride) = (&self.words, self.stride);
        let column = |at: usize| combine(combine(old[at - stride], old[at]), old[at + stride]);
        let mut words = vec![0; old.len()];
        let inner = words.iter_mut().enumerate().take(old.len() - stride - 1);
        for (at, word) in inner.skip(stride + 1) {
            let [left, middle, right] = [at - 1, at, at + 1].map(column);
            let sides = combine(middle << 1 | left >> 31, middle >> 1 | right << 31);
            *word = combine(middle, sides);
        }
        Self { words, stride }
    }

    /// The word and the bit of a tile.
    #[inline]
    fn place(&self, tile: TilePos) -> (usize, u32) {
        let [x, y] = (tile + MARGIN).as_uvec2().to_array();
        (
            y as usize * self.stride + (x / u32::BITS) as usize,
            x % u32::BITS,
        )
    }
}
