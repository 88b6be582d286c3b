//! Cuts the needless turns out of a route.

use crate::grid::{Point, TilePos, Walls};

/// Appends `from`, the turns that a walk along a route still needs, and `to`. `tiles` is what
/// [`Graph::route`](super::Graph::route) gave for the two points' tiles.
///
/// The ray along each leg is clear, unless `from` or `to` itself touches a wall.
pub fn straighten(walls: &Walls, from: Point, to: Point, tiles: &[TilePos], out: &mut Vec<Point>) {
    // Every point of the route sees the next, since a floor box holds them both.
    let last = tiles.len() + 2;
    let point = |index: usize| match index {
        0 => from,
        1 => Point::centre(from.tile()),
        _ => tiles.get(index - 2).map_or(to, |&tile| Point::centre(tile)),
    };
    out.push(from);
    let mut index = 0;
    while index < last {
        let turn = point(index);
        index = far_seen(index + 1, last, |ahead| {
            walls.ray_is_clear(turn, point(ahead))
        });
        if point(index) != turn && point(index) != to {
            out.push(point(index));
        }
    }
    out.push(to);
}

/// An index from `seen` to `last` that is seen while the next is not. Most turns can be skipped,
/// so it tries two at a time.
fn far_seen(mut seen: usize, last: usize, is_seen: impl Fn(usize) -> bool) -> usize {
    while seen + 2 <= last && is_seen(seen + 2) {
        seen += 2;
    }
    seen + usize::from(seen < last && is_seen(seen + 1))
}
