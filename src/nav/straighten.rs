//! Cuts the needless turns out of a route.

use crate::grid::{Point, Tile, Walls};

/// Appends `from`, the turns that a walk along a route still needs, and `to`. `tiles` is what
/// [`Graph::route`](super::Graph::route) gave for the two points' tiles.
///
/// The ray along each leg is clear, unless `from` or `to` itself touches a wall.
pub fn straighten(walls: &Walls, from: Point, to: Point, tiles: &[Tile], out: &mut Vec<Point>) {
    let centres = tiles.iter().map(|&tile| Point::centre(tile));
    let (mut anchor, mut last) = (from, Point::centre(from.tile()));
    out.push(from);
    for next in centres.chain([to]) {
        if last != anchor && last != next && !walls.ray_is_clear(anchor, next) {
            out.push(last);
            anchor = last;
        }
        last = next;
    }
    out.push(to);
}
