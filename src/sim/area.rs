//! A box in which monsters are searched for between ticks.

use crate::grid::{Point, TILE};

/// No monster is further than this from where an engine last indexed it, unless the game has
/// moved it: a tick's step fits 16 bits.
pub const DRIFT: i32 = TILE / 2;

/// Its edges are in it.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub min: Point,
    pub max: Point,
}

impl Area {
    #[inline]
    pub fn around(at: Point, reach: i32) -> Self {
        let [min, max] = [-reach, reach].map(|by| Point::new(at.x + by, at.y + by));
        Self { min, max }
    }

    #[inline]
    pub fn holds(self, at: Point) -> bool {
        let Self { min, max } = self;
        (min.x <= at.x) & (at.x <= max.x) & (min.y <= at.y) & (at.y <= max.y)
    }

    /// The box in which an index has the monsters that are now in this one.
    pub fn before_the_step(self) -> Self {
        Self {
            min: Point::new(self.min.x - DRIFT, self.min.y - DRIFT),
            max: Point::new(self.max.x + DRIFT, self.max.y + DRIFT),
        }
    }
}

impl From<[Point; 2]> for Area {
    fn from([min, max]: [Point; 2]) -> Self {
        debug_assert!(min.x <= max.x && min.y <= max.y);
        Self { min, max }
    }
}
