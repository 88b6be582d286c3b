//! Who hears one noise, and from which way. Each listener takes the cheapest test that settles it.

use std::ops::Range;

use super::flood::Flood;
use crate::grid::{Point, TILE, Tile, Walls};

/// A factor that covers the rounding of a sum of lengths.
const ROUNDING: f32 = 1.001;
/// What the two ends of a walk can add to it by being off their tiles' centres.
const OFF_CENTRE: f32 = 1.5 * TILE as f32;

/// A monster that might hear a noise.
#[derive(Clone, Copy, Debug)]
pub struct Listener {
    pub at: Point,
    /// The longest walk over which it hears this noise, in units.
    pub range: f32,
    /// Whether it matters which way the noise comes from.
    pub needs_way: bool,
}

/// What is known of the floor round one noise.
#[derive(Clone, Default)]
pub struct Earshot {
    source: Point,
    /// The row of the map that is first in `open_columns`.
    top: i32,
    /// For each row, the columns whose box with the source's tile is all floor.
    open_columns: Vec<Range<i32>>,
    pub(super) flood: Flood,
}

impl Earshot {
    /// Starts on a noise that is made on floor, and that nobody hears beyond `range` tiles.
    pub fn restart(&mut self, walls: &Walls, source: Point, range: f32) {
        let (centre, reach) = (source.tile(), range as i32 + 1);
        (self.source, self.top) = (source, centre.y - reach);
        self.flood.restart(centre, reach);
        self.open_columns.clear();
        self.open_columns.resize(2 * reach as usize + 1, 0..0);
        for step in [-1, 1] {
            let mut left = (centre.x - reach).max(0);
            let mut right = (centre.x + reach).min(walls.width() - 1);
            let rows = (0..=reach).map(|rows| centre.y + step * rows);
            for y in rows.take_while(|&y| !walls.is_wall(centre.with_y(y))) {
                while !walls.run_is_floor(y, left, centre.x) {
                    left += 1;
                }
                while !walls.run_is_floor(y, centre.x, right) {
                    right -= 1;
                }
                self.open_columns[(y - self.top) as usize] = left..right + 1;
            }
        }
    }

    /// If the listener hears the noise, the first turn on its way there. That is the source if
    /// there is no turn, and may be if the way is not needed.
    pub fn hear(&mut self, walls: &Walls, listener: Listener) -> Option<Point> {
        let Listener { at, range, .. } = listener;
        let straight = at.offset_to(self.source).length();
        if straight > range * ROUNDING {
            return None;
        }
        if self.is_in_the_open(at) || walls.ray_is_clear(at, self.source) {
            return (straight <= range).then_some(self.source);
        }
        // Pulled straight, a walk over tiles never grows, and shrinks by less than a third.
        let longest = (1.5 * range) as i32 / TILE + 4;
        let walk = self.flood.walk_to(walls, at.tile(), longest)?;
        let surely_hears = walk as f32 * ROUNDING + OFF_CENTRE <= range;
        if surely_hears && !listener.needs_way {
            return Some(self.source);
        }
        let mut turns = self.turns(walls, at);
        let first = turns.next().unwrap_or(self.source);
        let length = || {
            let start = (first, at.offset_to(first).length());
            let add_leg = |(from, sum): (Point, f32), to| (to, sum + from.offset_to(to).length());
            turns.chain([self.source]).fold(start, add_leg).1
        };
        (surely_hears || length() <= range).then_some(first)
    }

    /// Whether the box of all the tiles that a ray from here to the source could touch is floor.
    fn is_in_the_open(&self, at: Point) -> bool {
        let (a, b) = (at.lattice(), self.source.lattice());
        let (min, max): (Tile, Tile) = ((a.min(b) - 1) >> 8, a.max(b) >> 8);
        [min.y, max.y].into_iter().all(|y| {
            let columns = self.open_columns.get((y - self.top) as usize);
            columns.is_some_and(|columns| columns.start <= min.x && max.x < columns.end)
        })
    }

    /// The turns of the walk from a listener to the source, when it is pulled straight.
    fn turns(&self, walls: &Walls, listener: Point) -> impl Iterator<Item = Point> {
        let (mut from, mut tile) = (listener, listener.tile());
        std::iter::from_fn(move || {
            if walls.ray_is_clear(from, self.source) {
                return None;
            }
            loop {
                let next = self.flood.towards_source(tile)?;
                let here = Point::centre(std::mem::replace(&mut tile, next));
                if next == self.source.tile() || !walls.ray_is_clear(from, Point::centre(next)) {
                    from = here;
                    return Some(here);
                }
            }
        })
    }
}
