//! The separate areas of a map's floor. Tiles that meet only at a corner are not joined.

use std::mem::take;
#[cfg(feature = "scenario")]
use std::ops::Range;

#[cfg(feature = "scenario")]
use super::mask::Mask;
#[cfg(feature = "scenario")]
use crate::base::ColdSort;
use crate::grid::{TilePos, Walls};
use crate::simd::set_lanes;

/// One connected area.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub floor_tiles: usize,
    #[cfg_attr(not(any(test, feature = "scenario")), expect(dead_code))]
    first: TilePos,
}

/// The areas, in the order of their first tiles. Row by row, each stretch of floor joins the areas
/// of those above it (union-find).
pub fn areas(walls: &Walls) -> impl Iterator<Item = Area> {
    // An area is its own parent, until it turns out to be a part of an earlier one.
    let (mut areas, mut parents) = (Vec::<Area>::new(), Vec::<u32>::new());
    let (mut above, mut row) = (Vec::<([i32; 2], u32)>::new(), Vec::new());
    for y in 0..walls.height() {
        let mut passed = 0;
        for &[start, end] in ends_of_stretches(walls, y).as_chunks().0 {
            passed += (above[passed..].iter())
                .take_while(|it| it.0[1] <= start)
                .count();
            let mut own = parents.len() as u32;
            for &(_, other) in above[passed..].iter().take_while(|it| it.0[0] < end) {
                let other = root(&mut parents, other);
                let later = own.max(other) as usize;
                own = own.min(other);
                if later < parents.len() {
                    parents[later] = own;
                    let tiles = take(&mut areas[later].floor_tiles);
                    areas[own as usize].floor_tiles += tiles;
                }
            }
            if own as usize == parents.len() {
                parents.push(own);
                areas.push(Area {
                    floor_tiles: 0,
                    first: TilePos::new(start, y),
                });
            }
            areas[own as usize].floor_tiles += (end - start) as usize;
            row.push(([start, end], own));
        }
        std::mem::swap(&mut above, &mut row);
        row.clear();
    }
    areas.into_iter().filter(|area| area.floor_tiles > 0)
}

fn root(parents: &mut [u32], mut area: u32) -> u32 {
    while parents[area as usize] != area {
        parents[area as usize] = parents[parents[area as usize] as usize];
        area = parents[area as usize];
    }
    area
}

/// The columns at which a row turns to floor, and back to wall.
fn ends_of_stretches(walls: &Walls, y: i32) -> Vec<i32> {
    let mut ends = Vec::new();
    for first in (0..=walls.width()).step_by(u32::BITS as usize) {
        let tiles = walls.run_from(TilePos::new(first - 1, y));
        let turns = set_lanes((tiles ^ tiles >> 1) as u32);
        ends.extend(turns.map(|x| first + x as i32));
    }
    ends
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

#[cfg(feature = "scenario")]
fn blank(walls: &Walls) -> Mask {
    Mask::new(TilePos::new(walls.width(), walls.height()))
}

/// A scanline fill, which visits each stretch of the area once.
#[cfg(feature = "scenario")]
fn flood(walls: &Walls, start: TilePos, seen: &mut Mask, mut visit: impl FnMut(i32, Range<i32>)) {
    let floor = |x, y| !walls.run_from(TilePos::new(x, y)) & ((1 << Walls::RUN) - 1);
    let mut open = std::collections::VecDeque::from([start]);
    while let Some(TilePos { x, y }) = open.pop_front() {
        if seen.contains(TilePos::new(x, y)) {
            continue;
        }
        let mut run = x..x;
        while floor(run.start - Walls::RUN, y).trailing_ones() == Walls::RUN as u32 {
            run.start -= Walls::RUN;
        }
        run.start -= (floor(run.start - Walls::RUN, y) << (64 - Walls::RUN)).leading_ones() as i32;
        while floor(run.end, y).trailing_ones() == Walls::RUN as u32 {
            run.end += Walls::RUN;
        }
        run.end += floor(run.end, y).trailing_ones() as i32;
        seen.insert_run(y, run.clone());
        for first in run.clone().step_by(Walls::RUN as usize) {
            for y in [y - 1, y + 1] {
                let beside = floor(first, y) & ((1 << Walls::RUN.min(run.end - first)) - 1);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;

    #[test]
    fn areas_are_those_of_a_plain_flood() {
        for seed in 0..60 {
            let mut random = Random::keyed([seed]);
            let (width, rock) = ([1, 31, 32, 64, 90][seed as usize % 5], random.below(60));
            let walls = Walls::from_fn(width, 40, |_| random.below(100) < rock).unwrap();
            let (mut seen, mut expected) = (std::collections::HashSet::new(), Vec::new());
            for first in walls.floor() {
                if !seen.contains(&first) {
                    let area = crate::grid::flood::flood(&walls, [first]);
                    expected.push((first, area.len()));
                    seen.extend(area.into_keys());
                }
            }
            let found = areas(&walls).map(|area| (area.first, area.floor_tiles));
            assert_eq!(Vec::from_iter(found), expected, "seed {seed}");
        }
    }
}
