//! A set of a map's tiles, for the readers to paint on.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::grid::TilePos;

/// Tiles off the map are never members, and adding one does nothing.
#[derive(Clone, Debug)]
pub struct Mask {
    bits: FixedBitSet,
    size: TilePos,
}

impl Mask {
    /// An empty set. The size must be one that a map may have.
    pub fn new(size: TilePos) -> Self {
        let bits = FixedBitSet::with_capacity(size.element_product() as usize);
        Self { bits, size }
    }

    pub fn size(&self) -> TilePos {
        self.size
    }

    pub fn count(&self) -> usize {
        self.bits.count_ones(..)
    }

    #[inline]
    pub fn contains(&self, tile: TilePos) -> bool {
        self.index(tile).is_some_and(|bit| self.bits.contains(bit))
    }

    #[inline]
    pub fn insert(&mut self, tile: TilePos) {
        if let Some(bit) = self.index(tile) {
            self.bits.insert(bit);
        }
    }

    pub fn insert_run(&mut self, y: i32, columns: Range<i32>) {
        let (first, end) = (columns.start.max(0), columns.end.min(self.size.x));
        if let Some(bit) = self.index(TilePos::new(first, y)).filter(|_| first < end) {
            self.bits.insert_range(bit..bit + (end - first) as usize);
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.bits.union_with(&other.bits);
    }

    #[cfg(feature = "level-formats")]
    pub fn remove(&mut self, other: &Self) {
        self.bits.difference_with(&other.bits);
    }

    #[cfg(feature = "level-formats")]
    pub fn invert(&mut self) {
        self.bits.toggle_range(..);
    }

    /// How many sides of its tiles meet a tile of `other`.
    #[cfg(feature = "level-formats")]
    pub fn sides_on(&self, other: &Self) -> usize {
        let sides = |tile| {
            TilePos::AXES
                .into_iter()
                .flat_map(move |side| [tile + side, tile - side])
        };
        self.tiles()
            .flat_map(sides)
            .filter(|tile| other.contains(*tile))
            .count()
    }

    /// The members, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = TilePos> {
        let width = self.size.x;
        let tile = move |bit: usize| TilePos::new(bit as i32 % width, bit as i32 / width);
        self.bits.ones().map(tile)
    }

    #[inline]
    fn index(&self, tile: TilePos) -> Option<usize> {
        let on_map = tile.as_uvec2().cmplt(self.size.as_uvec2()).all();
        on_map.then(|| (tile.y * self.size.x + tile.x) as usize)
    }
}
