//! The separate areas of a map's floor. Tiles that meet only at a corner are not joined.

use std::ops::Range;

use super::mask::Mask;
use crate::grid::{Tile, Walls};

/// One connected area.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub floor_tiles: usize,
    #[cfg_attr(not(feature = "scenario"), expect(dead_code))]
    first: Tile,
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

impl Area {
    /// Its stretches of floor, each with its row, in reading order.
    #[cfg(feature = "scenario")]
    pub fn runs(&self, walls: &Walls) -> Vec<(i32, Range<i32>)> {
        let mut runs = Vec::new();
        let record = |y, run| runs.push((y, run));
        flood(walls, self.first, &mut blank(walls), record);
        runs.sort_unstable_by_key(|(y, run)| (*y, run.start));
        runs
    }
}

fn blank(walls: &Walls) -> Mask {
    Mask::new(Tile::new(walls.width(), walls.height()))
}

/// A scanline fill, which visits each stretch of the area once.
fn flood(walls: &Walls, start: Tile, seen: &mut Mask, mut visit: impl FnMut(i32, Range<i32>)) {
    let is_floor = |x, y| !walls.is_wall(Tile::new(x, y));
    let mut open = std::collections::VecDeque::from([start]);
    while let Some(Tile { x, y }) = open.pop_front() {
        if seen.contains(Tile::new(x, y)) {
            continue;
        }
        let left = (0..x).rev().take_while(|&x| is_floor(x, y)).count() as i32;
        let right = (x..).take_while(|&x| is_floor(x, y)).count() as i32;
        let run = x - left..x + right;
        seen.insert_run(y, run.clone());
        for y in [y - 1, y + 1] {
            let begins = |&x: &i32| is_floor(x, y) && (x == run.start || !is_floor(x - 1, y));
            let next = run.clone().filter(begins).map(|x| Tile::new(x, y));
            open.extend(next.filter(|tile| !seen.contains(*tile)));
        }
        visit(y, run);
    }
}
