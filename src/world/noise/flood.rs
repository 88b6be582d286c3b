//! The walk from a noise to the tiles round it, measured only as far as some listener needs.

use crate::grid::{TILE, Tile, Walls};

/// The length of a step to a neighbouring tile, in units.
const STRAIGHT: i32 = TILE;
const DIAGONAL: i32 = 92_682;
/// What stands in place of the length of a walk.
const WALL: i32 = -1;
const UNREACHED: i32 = i32::MAX;

/// Dijkstra's search over a square of tiles. No step is shorter than a tile, so the tiles whose
/// walks have the same whole number of tiles can be expanded in any order, and need no heap.
#[derive(Clone, Default)]
pub struct Flood {
    source: Tile,
    /// Tiles from the source to each side of the square.
    reach: i32,
    /// Each tile's walk from the source, row by row, in a border of wall. Empty until it is needed.
    walks: Vec<i32>,
    /// The tiles to expand, by their walk in whole tiles, modulo 3.
    open: [Vec<u32>; 3],
    /// The whole number of tiles to expand next.
    front: i32,
}

impl Flood {
    /// Forgets the last noise. It measures nothing yet.
    pub fn restart(&mut self, source: Tile, reach: i32) {
        (self.source, self.reach, self.front) = (source, reach, 0);
        self.walks.clear();
    }

    /// The length in units of the walk to a tile of the square. It may be `None` if that is over
    /// `longest` tiles.
    pub fn walk_to(&mut self, walls: &Walls, tile: Tile, longest: i32) -> Option<i32> {
        if self.walks.is_empty() {
            self.read_walls(walls);
        }
        let index = self.index(tile);
        while self.walks[index] / TILE > self.front {
            if self.front >= longest {
                return None;
            }
            self.expand_front();
        }
        Some(self.walks[index]).filter(|&walk| walk != WALL)
    }

    /// The next tile towards the source, from one that has been walked to. Of several it is the
    /// nearest to the source, then the leftmost, then the topmost.
    pub fn towards_source(&self, tile: Tile) -> Option<Tile> {
        const STEPS: [[i32; 2]; 8] = [
            [-1, -1],
            [-1, 1],
            [1, -1],
            [1, 1],
            [-1, 0],
            [0, -1],
            [0, 1],
            [1, 0],
        ];
        let walk = |tile| self.walks[self.index(tile)];
        let leads_here = |&next: &Tile| {
            let is_diagonal = next.x != tile.x && next.y != tile.y;
            walk(next) == walk(tile) - if is_diagonal { DIAGONAL } else { STRAIGHT }
                && walk(next.with_x(tile.x)) != WALL
                && walk(next.with_y(tile.y)) != WALL
        };
        STEPS
            .into_iter()
            .map(|step| tile + Tile::from(step))
            .find(leads_here)
    }

    fn read_walls(&mut self, walls: &Walls) {
        const RUN: usize = 56;
        self.walks.resize(self.stride().pow(2), WALL);
        let min = (self.source - self.reach).max(Tile::ZERO);
        let max = (self.source + self.reach).min(Tile::new(walls.width(), walls.height()) - 1);
        for y in min.y..=max.y {
            let row = self.index(min.with_y(y))..=self.index(max.with_y(y));
            for (x, walks) in (min.x..).step_by(RUN).zip(self.walks[row].chunks_mut(RUN)) {
                let mut run = walls.run_from(Tile::new(x, y));
                for walk in walks {
                    *walk = if run & 1 == 0 { UNREACHED } else { WALL };
                    run >>= 1;
                }
            }
        }
        let source = self.index(self.source);
        self.walks[source] = 0;
        self.open.iter_mut().for_each(Vec::clear);
        self.open[0].push(source as u32);
    }

    fn expand_front(&mut self) {
        let (stride, front) = (self.stride(), self.front);
        let mut tiles = std::mem::take(&mut self.open[front as usize % 3]);
        for here in tiles.drain(..).map(|index| index as usize) {
            let walk = self.walks[here];
            // A shorter walk has been found since it was put here.
            if walk / TILE != front {
                continue;
            }
            let [left, right, up, down] = [here - 1, here + 1, here - stride, here + stride];
            for side in [left, right, up, down] {
                self.offer(side, walk + STRAIGHT);
            }
            for (across, along) in [(left, up), (right, up), (left, down), (right, down)] {
                if self.walks[across] != WALL && self.walks[along] != WALL {
                    self.offer(across + along - here, walk + DIAGONAL);
                }
            }
        }
        self.open[front as usize % 3] = tiles;
        self.front += 1;
    }

    #[inline(always)]
    fn offer(&mut self, index: usize, walk: i32) {
        let known = &mut self.walks[index];
        if walk < *known && std::mem::replace(known, walk) / TILE != walk / TILE {
            self.open[(walk / TILE) as usize % 3].push(index as u32);
        }
    }

    fn stride(&self) -> usize {
        2 * self.reach as usize + 3
    }

    fn index(&self, tile: Tile) -> usize {
        let place = tile - self.source + self.reach + 1;
        place.y as usize * self.stride() + place.x as usize
    }

    /// How many tiles have been reached.
    #[cfg(test)]
    pub fn reached(&self) -> usize {
        let is_reached = |walk: &&i32| ![WALL, UNREACHED].contains(walk);
        self.walks.iter().filter(is_reached).count()
    }
}
