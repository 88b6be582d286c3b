//! Routes that count time, for a map on which some ground is slower or quicker than floor.
//!
//! The graph has nodes only where a shortest walk bends, and a quickest walk may bend anywhere. So
//! these routes are searched on the tiles, a block at a time (HPA*). Each block knows the time
//! between every two *ports* on its border. A* goes from port to port, a flood of each block fills
//! in the way across it, and the turns that a straight line beats are dropped.
//!
//! A block is measured when a search first needs it, so changing a tile only has to forget a few.
//! A route depends on nothing but the tiles as they are.

mod block;
mod legs;
mod search;
mod window;

use glam::Vec2;

pub use self::search::{TimedSearch, shares_search};
use crate::base::{Cached, Parallelism};
use crate::grid::{Point, TILE, TilePos};
use block::Block;

/// The time that a tile of floor takes. The slowest ground takes ten times this, which fits a byte.
const FLOOR: u8 = 24;
/// The time of a tile that stops a body.
const CLOSED: u8 = u8::MAX;
/// The tiles from one block's corner to the next. Neighbours share the row or column between them.
const BLOCK: i32 = 16;

/// How long each tile takes to cross.
#[derive(Clone)]
pub struct TravelTimes {
    size: TilePos,
    /// Row by row.
    times: Vec<u8>,
    /// How many tiles take each time.
    counts: [u32; 256],
    /// The least time of any tile.
    quickest: u8,
    /// How many open tiles do not take the time of floor.
    unusual: u32,
    /// Row by row.
    blocks: Vec<Cached<Block>>,
}

impl TravelTimes {
    /// `speed` gives the share of its pace that a body keeps on a tile, or `None` if it is closed.
    pub fn new(size: TilePos, speed: impl Fn(TilePos) -> Option<f32>) -> Self {
        let mut times = Vec::with_capacity(size.element_product() as usize);
        for y in 0..size.y {
            times.extend((0..size.x).map(|x| time_at(speed(TilePos::new(x, y)))));
        }
        let mut counts = [0; 256];
        (times.iter()).for_each(|&time| counts[usize::from(time)] += 1);
        let mut this = Self {
            size,
            times,
            counts,
            quickest: FLOOR,
            unusual: 0,
            blocks: vec![Cached::default(); block_counts(size).element_product() as usize],
        };
        this.sum_up();
        this
    }

    /// Changes a tile of the map.
    pub fn set(&mut self, tile: TilePos, speed: Option<f32>) {
        let (index, new) = (self.index(tile), time_at(speed));
        let old = std::mem::replace(&mut self.times[index], new);
        if old == new {
            return;
        }
        self.counts[usize::from(old)] -= 1;
        self.counts[usize::from(new)] += 1;
        self.sum_up();
        // A block's ports depend on the tiles just outside it too.
        let first = (tile - 2).max(TilePos::ZERO) / BLOCK;
        let last = (tile + 1).min(self.size - 1) / BLOCK;
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let index = self.block_index(TilePos::new(x, y));
                self.blocks[index].invalidate();
            }
        }
    }

    /// Measures every block now, so that no search has to.
    pub fn prepare(&self, parallelism: Parallelism) {
        let counts = block_counts(self.size);
        parallelism.map(counts.y as usize, |y| {
            (0..counts.x).for_each(|x| _ = self.block(TilePos::new(x, y as i32)));
        });
    }

    fn sum_up(&mut self) {
        let quickest = self.counts.iter().position(|&count| count > 0);
        let usual = self.counts[usize::from(FLOOR)] + self.counts[usize::from(CLOSED)];
        self.quickest = quickest.map_or(CLOSED, |time| time as u8);
        self.unusual = self.times.len() as u32 - usual;
    }

    /// Whether every open tile is as quick as floor, so that the shortest way is the quickest.
    #[inline]
    pub fn are_all_floor(&self) -> bool {
        self.unusual == 0
    }

    /// Whether all the tiles of the box with these corners, which is on the map, take the time that
    /// the tile `like` does.
    pub fn box_is_like(&self, a: TilePos, b: TilePos, like: TilePos) -> bool {
        let (min, max, time) = (a.min(b), a.max(b), self.at(like));
        let row = |y| &self.times[self.index(min.with_y(y))..=self.index(max.with_y(y))];
        (min.y..=max.y).all(|y| row(y).iter().all(|&other| other == time))
    }

    /// Whether the straight line from the first point to the last takes no longer than the way by
    /// the second does.
    pub fn may_skip(&self, [from, by, to]: [Point; 3]) -> bool {
        is_as_quick(
            self.along(from, to),
            self.along(from, by) + self.along(by, to),
        )
    }

    /// The time that a straight line takes. A closed tile counts as the slowest ground.
    fn along(&self, from: Point, to: Point) -> f32 {
        let (mut tile, last, span) = (from.tile(), to.tile(), from.offset_to(to).abs());
        let step = (last - tile).signum();
        // How far it is on each axis to the edge by which the line leaves the tile.
        let mut edges = from.offset_to(Point::centre(tile)) * step.as_vec2() + (TILE / 2) as f32;
        let (mut done, mut time) = (0.0, 0.0);
        while tile != last {
            let shares = Vec2::select(tile.cmpeq(last), Vec2::INFINITY, edges / span);
            let axis = usize::from(shares.y < shares.x);
            time += (shares[axis] - done) * f32::from(self.at(tile));
            done = shares[axis];
            tile[axis] += step[axis];
            edges[axis] += TILE as f32;
        }
        (time + (1.0 - done) * f32::from(self.at(last))) * from.distance(to) / TILE as f32
    }

    /// Everything off the map is closed.
    #[inline]
    fn at(&self, tile: TilePos) -> u8 {
        match tile.cmpge(TilePos::ZERO).all() && tile.cmplt(self.size).all() {
            true => self.times[self.index(tile)],
            false => CLOSED,
        }
    }

    #[inline]
    fn index(&self, tile: TilePos) -> usize {
        (tile.y * self.size.x + tile.x) as usize
    }

    /// The block in this column and row of blocks.
    #[inline]
    fn block(&self, place: TilePos) -> &Block {
        self.blocks[self.block_index(place)].get(|block| block.measure(self, place * BLOCK))
    }

    #[inline]
    fn block_index(&self, place: TilePos) -> usize {
        (place.y * block_counts(self.size).x + place.x) as usize
    }
}

fn block_counts(size: TilePos) -> TilePos {
    (size + (BLOCK - 1)) / BLOCK
}

fn time_at(speed: Option<f32>) -> u8 {
    speed.map_or(CLOSED, |speed| (f32::from(FLOOR) / speed + 0.5) as u8)
}

/// Allows for rounding, so that a turn on a straight line is always dropped.
fn is_as_quick(time: f32, other: f32) -> bool {
    time <= other * 1.001
}

/// The time of a diagonal step, given that of a straight one.
#[inline]
fn diagonal(time: u16) -> u16 {
    time + ((time * 53 + 64) >> 7)
}
