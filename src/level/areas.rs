//! The separate areas of a map's floor. Tiles that meet only at a corner are not joined.

use std::ops::Range;

use super::mask::Mask;
use crate::base::ColdSort;
use crate::grid::{TilePos, Walls};

/// One connected area.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub floor_tiles: usize,
    #[cfg_attr(not(feature = "scenario"), expect(dead_code))]
    first: TilePos,
}

/// The areas, in the order of their first tiles.
pub fn areas(walls: &Walls) -> impl Iterator<Item = Area> {
    let mut seen = blank(walls);
    walls.floor().filter_map(move |first| {
        let mut floor_tiles = 0;
        if !seen.contains(first) {
            flood(walls, first, &mut seen, |_, run| floor_tiles += run.len());
        }
        (floor_tiles > 0).then_some(Area { floor_tiles, first })
    })
}

/// Stretches of floor, each with its row, in reading order.
#[cfg(feature = "scenario")]
pub type Runs = Vec<(i32, Range<i32>)>;

#[cfg(feature = "scenario")]
pub fn runs(areas: impl IntoIterator<Item = Area>, walls: &Walls) -> Runs {
    let (mut runs, mut seen) = (Vec::new(), blank(walls));
    for area in areas {
        flood(walls, area.first, &mut seen, |y, run| runs.push((y, run)));
    }
    runs.cold_sort_by_key(|(y, run)| (*y, run.start));
    runs
}

/// The floor within a building's outer wall.
#[cfg(feature = "scenario")]
pub struct Indoors {
    pub runs: Runs,
    /// Each area's tiles, largest first.
    pub sizes: Vec<usize>,
}

/// An area is outdoors if the map's edge is a quarter or more of what bounds it. The level is a
/// building, and not a field with a hut in it, if a third or more of the walls' sides face indoors,
/// and most of its `markers` are not outdoors.
#[cfg(feature = "scenario")]
pub fn indoors(
    walls: &Walls,
    is_wall: impl Fn(TilePos) -> bool,
    markers: impl ExactSizeIterator<Item = TilePos>,
) -> Option<Indoors> {
    let (width, height) = (walls.width(), walls.height());
    let rows = (0..width).flat_map(|x| [TilePos::new(x, 0), TilePos::new(x, height - 1)]);
    let columns = (0..height).flat_map(|y| [TilePos::new(0, y), TilePos::new(width - 1, y)]);
    if rows.chain(columns).all(|tile| walls.is_wall(tile)) {
        return None;
    }
    let (mut seen, mut outdoors, mut inner) = (blank(walls), blank(walls), Vec::new());
    let (mut facing_in, mut facing_out) = (0, 0);
    for area in areas(walls) {
        let (mut on_edge, mut on_wall) = (0, 0);
        flood(walls, area.first, &mut seen, |y, run| {
            let ends = [TilePos::new(run.start - 1, y), TilePos::new(run.end, y)];
            let beside = run.flat_map(|x| [TilePos::new(x, y - 1), TilePos::new(x, y + 1)]);
            for tile in beside.chain(ends).filter(|tile| is_wall(*tile)) {
                *(if walls.contains(tile) {
                    &mut on_wall
                } else {
                    &mut on_edge
                }) += 1;
            }
        });
        if on_edge > 0 && 3 * on_edge >= on_wall {
            flood(walls, area.first, &mut outdoors, |_, _| ());
            facing_out += on_wall;
        } else {
            inner.push(area);
            facing_in += on_wall;
        }
    }
    let is_used = markers.len() < 2 * markers.filter(|at| outdoors.contains(*at)).count();
    (facing_out > 0 && 2 * facing_in >= facing_out && !is_used).then(|| {
        let mut sizes: Vec<_> = inner.iter().map(|area| area.floor_tiles).collect();
        sizes.cold_sort_by(|a, b| b.cmp(a));
        let runs = runs(inner, walls);
        Indoors { runs, sizes }
    })
}

fn blank(walls: &Walls) -> Mask {
    Mask::new(TilePos::new(walls.width(), walls.height()))
}

/// A scanline fill, which visits each stretch of the area once.
fn flood(walls: &Walls, start: TilePos, seen: &mut Mask, mut visit: impl FnMut(i32, Range<i32>)) {
    /// The tiles that one read of the walls holds.
    const READ: i32 = 56;
    let floor = |x, y| !walls.run_from(TilePos::new(x, y)) & ((1 << READ) - 1);
    let mut open = std::collections::VecDeque::from([start]);
    while let Some(TilePos { x, y }) = open.pop_front() {
        if seen.contains(TilePos::new(x, y)) {
            continue;
        }
        let mut run = x..x;
        while floor(run.start - READ, y).trailing_ones() == READ as u32 {
            run.start -= READ;
        }
        run.start -= (floor(run.start - READ, y) << (64 - READ)).leading_ones() as i32;
        while floor(run.end, y).trailing_ones() == READ as u32 {
            run.end += READ;
        }
        run.end += floor(run.end, y).trailing_ones() as i32;
        seen.insert_run(y, run.clone());
        for first in run.clone().step_by(READ as usize) {
            for y in [y - 1, y + 1] {
                let beside = floor(first, y) & ((1 << READ.min(run.end - first)) - 1);
                let mut starts = beside & !(beside << 1);
                while starts != 0 {
                    let tile = TilePos::new(first + starts.trailing_zeros() as i32, y);
                    open.extend((!seen.contains(tile)).then_some(tile));
                    starts &= starts - 1;
                }
            }
        }
        visit(y, run);
    }
}
