//! Fixed-point positions, which are as precise at the far side of a map as at its origin.

use glam::{DVec2, IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::base::Packed;
use crate::{Error, Result, limits};

/// One tile, in the units of a [`Point`].
pub const TILE: i32 = 1 << 16;
/// The same as a float, so that `2.5 * TILES` is a length in units.
pub const TILES: f32 = TILE as f32;

/// A tile's column and row.
pub type TilePos = IVec2;

/// A position in 16.16 fixed point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Point {
    /// Units right of the map's left edge.
    pub x: i32,
    /// Units below the map's top edge.
    pub y: i32,
}

impl Point {
    /// A point from raw units.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The point nearest to a place given in tiles. Within the limits, no difference of two
    /// points overflows.
    pub fn from_tiles([x, y]: [f64; 2]) -> Result<Self> {
        let low = -f64::from(limits::OFF_MAP);
        let high = f64::from(limits::MAP_SIDE + limits::OFF_MAP);
        if !(low..=high).contains(&x) || !(low..=high).contains(&y) {
            return Err(Error::invalid(format!(
                "[{x}, {y}] is not a place: each coordinate must be a number from {low} to {high}"
            )));
        }
        let units = |tiles: f64| (tiles * f64::from(TILE)).round() as i32;
        Ok(Self::new(units(x), units(y)))
    }

    /// The point that lies `offset` units away.
    pub fn moved_by(self, offset: Vec2) -> Self {
        Self::new(self.x + offset.x as i32, self.y + offset.y as i32)
    }

    /// Whether it is within the limits that [`Self::from_tiles`] sets.
    pub fn is_place(self) -> bool {
        const LOW: i32 = -(limits::OFF_MAP as i32) * TILE;
        const HIGH: i32 = (limits::MAP_SIDE + limits::OFF_MAP) as i32 * TILE;
        (LOW..=HIGH).contains(&self.x) && (LOW..=HIGH).contains(&self.y)
    }

    /// The centre of a tile.
    pub const fn centre(tile: TilePos) -> Self {
        Self::new(tile.x * TILE + TILE / 2, tile.y * TILE + TILE / 2)
    }

    /// The tile that holds this point.
    pub const fn tile(self) -> TilePos {
        TilePos::new(self.x >> 16, self.y >> 16)
    }

    /// The nearest point that lies `margin` units inside a tile, or as far outside if that is negative.
    pub fn nearest_in(self, tile: TilePos, margin: i32) -> Self {
        let clamp =
            |value: i32, tile: i32| value.clamp(tile * TILE + margin, (tile + 1) * TILE - margin);
        Self::new(clamp(self.x, tile.x), clamp(self.y, tile.y))
    }

    /// The nearest point of the 1/256-tile lattice on which rays are exact, in lattice steps.
    pub const fn lattice(self) -> IVec2 {
        IVec2::new((self.x + 128) >> 8, (self.y + 128) >> 8)
    }

    /// This point in tiles, exactly.
    pub fn to_dvec2(self) -> DVec2 {
        DVec2::new(self.x.into(), self.y.into()) / f64::from(TILE)
    }

    /// This point in tiles, as near as an `f32` gets.
    #[inline]
    pub fn to_vec2(self) -> Vec2 {
        Vec2::new(self.x as f32, self.y as f32) / TILE as f32
    }

    /// The way from here to `other`, in units.
    pub fn offset_to(self, other: Self) -> Vec2 {
        Vec2::new((other.x - self.x) as f32, (other.y - self.y) as f32)
    }

    /// The square of the distance to `other`, in units, rounded as the kernels round it.
    pub fn distance_squared(self, other: Self) -> f32 {
        let offset = self.offset_to(other);
        offset.x * offset.x + offset.y * offset.y
    }

    /// In units.
    #[inline]
    pub fn distance(self, other: Self) -> f32 {
        self.distance_squared(other).sqrt()
    }

    /// Whether this is at most so many units from `other`.
    #[inline]
    pub fn is_within(self, range: f32, other: Self) -> bool {
        self.distance_squared(other) <= range * range
    }
}

impl Packed for Point {
    const BITS: usize = 64;

    #[inline(always)]
    fn pack(&self, words: &mut [u64], start: usize) {
        (self.x as u32, self.y as u32).pack(words, start);
    }

    #[inline(always)]
    fn unpack(words: &[u64], start: usize) -> Option<Self> {
        <(u32, u32)>::unpack(words, start).map(|(x, y)| Self::new(x as i32, y as i32))
    }

    #[inline(always)]
    fn is_sound(&self) -> bool {
        self.is_place()
    }
}
