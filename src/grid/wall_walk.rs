//! Where a segment first touches a wall.

use std::ops::RangeInclusive;

use glam::DVec2;

use super::{TilePos, Walls};

/// Goes along a segment from one grid line to the next. Places are in tiles, and a wall is a
/// closed square, as it is to a ray.
pub struct WallWalk<'a> {
    walls: &'a Walls,
    from: DVec2,
    span: DVec2,
    /// The next grid line that it crosses along each axis.
    lines: DVec2,
}

impl<'a> WallWalk<'a> {
    /// The error is a wall that `from` touches already. Both points are finite.
    pub fn new(walls: &'a Walls, from: DVec2, to: DVec2) -> Result<Self, TilePos> {
        let span = to - from;
        let lines = DVec2::select(
            span.cmpgt(DVec2::ZERO),
            from.floor() + 1.0,
            from.ceil() - 1.0,
        );
        let walk = Self {
            walls,
            from,
            span,
            lines,
        };
        walk.wall_among(from.to_array().map(touched))
            .map_or(Ok(walk), Err)
    }

    /// Goes on to this share of the segment. If it touches a wall first: at what share, where, and which.
    pub fn advance(&mut self, until: f64) -> Option<(f64, DVec2, TilePos)> {
        loop {
            // Each share is one division, so that the two are equal at a corner.
            let shares = ((self.lines - self.from) / self.span).abs();
            let share = shares.min_element();
            if share > until {
                return None;
            }
            let crosses = shares.cmpeq(DVec2::splat(share));
            let tiles = [0, 1].map(|axis| self.tiles_along(axis, crosses.test(axis)));
            if let Some(wall) = self.wall_among(tiles) {
                let at = DVec2::select(crosses, self.lines, self.from + self.span * share);
                return Some((share, at, wall));
            }
            self.lines += DVec2::select(crosses, self.span.signum(), DVec2::ZERO);
        }
    }

    /// The columns or the rows that it touches on reaching a grid line, of this axis or the other.
    fn tiles_along(&self, axis: usize, crosses: bool) -> RangeInclusive<i32> {
        let (line, span) = (self.lines[axis], self.span[axis]);
        touched(if crosses {
            line
        } else if span == 0.0 {
            self.from[axis]
        } else {
            line - 0.5 * span.signum()
        })
    }

    fn wall_among(&self, [columns, rows]: [RangeInclusive<i32>; 2]) -> Option<TilePos> {
        let mut tiles = rows.flat_map(|y| columns.clone().map(move |x| TilePos::new(x, y)));
        tiles.find(|&tile| self.walls.is_wall(tile))
    }
}

/// The one tile that holds a coordinate, or the two that meet there.
fn touched(coordinate: f64) -> RangeInclusive<i32> {
    (coordinate.ceil() - 1.0) as i32..=coordinate.floor() as i32
}
