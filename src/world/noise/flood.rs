//! The walk from a noise to the tiles round it, measured only as far as some listener needs.
//! A tile is named by its offset from the source.

use super::direct::{Direct, QUADRANTS, Row};
use crate::grid::TilePos;

/// The length of a step to a neighbouring tile.
pub const STRAIGHT: i16 = 128;
pub const DIAGONAL: i16 = 181;
/// No walk is measured past this many tiles, which is twice the longest range and more.
const LONGEST: usize = 140;
/// What stands in place of the length of a walk.
const WALL: i16 = -1;
const UNREACHED: i16 = i16::MAX;

/// The walk to a tile if there were no walls.
#[inline]
pub fn open_walk(tile: TilePos) -> i16 {
    let (x, y) = (tile.x.abs() as i16, tile.y.abs() as i16);
    x.max(y) * STRAIGHT + x.min(y) * (DIAGONAL - STRAIGHT)
}

/// Dijkstra's search over a square of tiles, from the rim of the [`Direct`] ones. No step is shorter
/// than a tile, so walks of the same whole number of tiles are expanded in any order, with no heap.
#[derive(Clone, Default)]
pub struct Flood {
    /// Tiles from the source to each side of the square.
    reach: i32,
    /// Each tile's walk from the source, row by row, in a border of wall. Empty until it is needed.
    walks: Vec<i16>,
    /// What `walks` would be with no walls. It serves every noise of this reach.
    open_walks: Vec<i16>,
    /// The tiles to expand, by their walk in whole tiles.
    open: Vec<Vec<u16>>,
    /// The whole number of tiles to expand next.
    front: usize,
    /// How many tiles have been expanded, for tests of what a noise costs.
    #[cfg(test)]
    pub expanded: usize,
}

impl Flood {
    /// Forgets the last noise. It measures nothing yet.
    pub fn restart(&mut self, reach: i32) {
        (self.reach, self.front) = (reach, 0);
        self.walks.clear();
    }

    /// Whether the walk to a tile of the square is at most `longest`.
    pub fn is_within(&mut self, direct: &Direct, tile: TilePos, longest: i16) -> bool {
        if self.walks.is_empty() {
            self.start(direct);
        }
        let index = self.index(tile);
        while self.front < whole_tiles(self.walks[index].min(longest)).min(LONGEST) {
            self.expand_front();
        }
        (0..=longest).contains(&self.walks[index])
    }

    /// The next tile towards the source, from one that has been walked to. Of several it is the
    /// one that is nearest to the straight line.
    pub fn towards_source(&self, tile: TilePos) -> Option<TilePos> {
        let walk = |tile| self.walks[self.index(tile)];
        let mut best = (i32::MAX, None);
        for [x, y] in [
            [-1, -1],
            [-1, 1],
            [1, -1],
            [1, 1],
            [-1, 0],
            [0, -1],
            [0, 1],
            [1, 0],
        ] {
            let next = tile + TilePos::new(x, y);
            let step = if x * y == 0 { STRAIGHT } else { DIAGONAL };
            if walk(next) == walk(tile) - step
                && walk(next) != WALL
                && walk(next.with_x(tile.x)) != WALL
                && walk(next.with_y(tile.y)) != WALL
                && tile.perp_dot(next).abs() < best.0
            {
                best = (tile.perp_dot(next).abs(), Some(next));
            }
        }
        best.1
    }

    /// Gives the direct tiles their walks, and queues those that are next to other floor.
    fn start(&mut self, direct: &Direct) {
        if self.open_walks.len() != self.stride().pow(2) {
            self.measure_open_walks();
        }
        self.walks.extend_from_slice(&self.open_walks);
        self.open.resize_with(LONGEST + 2, Vec::new);
        self.open.iter_mut().for_each(Vec::clear);
        let indirect = |row: &Row| row.floor & !row.direct;
        for (rows, signs) in direct.quadrants.iter().zip(QUADRANTS) {
            for (y, row) in rows.iter().enumerate() {
                let start = signs * TilePos::new(0, y as i32);
                self.fill(start, signs.x, !row.floor & ((2 << self.reach) - 1), WALL);
                self.fill(start, signs.x, indirect(row), UNREACHED);
                let near = &rows[y.saturating_sub(1)..rows.len().min(y + 2)];
                let near = near.iter().fold(0, |tiles, row| tiles | indirect(row));
                let mut rim = row.direct & (near | near << 1 | near >> 1);
                while rim != 0 {
                    let index = self.index(start.with_x(signs.x * rim.trailing_zeros() as i32));
                    self.open[whole_tiles(self.walks[index])].push(index as u16);
                    rim &= rim - 1;
                }
            }
        }
    }

    fn measure_open_walks(&mut self) {
        let (reach, stride) = (self.reach, self.stride());
        self.open_walks.clear();
        self.open_walks.resize(stride.pow(2), WALL);
        for (y, row) in (-reach..=reach).zip(self.open_walks[stride..].chunks_mut(stride)) {
            for (x, walk) in (-reach..reach + 1).zip(&mut row[1..]) {
                *walk = open_walk(TilePos::new(x, y));
            }
        }
    }

    /// Sets the walks of some of the tiles of a quadrant's row, a run at a time.
    fn fill(&mut self, start: TilePos, sign: i32, mut tiles: u128, walk: i16) {
        let start = self.index(start);
        while tiles != 0 {
            let past_run = tiles + (tiles & tiles.wrapping_neg());
            let [first, end] = [tiles, past_run].map(|bits| bits.trailing_zeros() as usize);
            let run = match sign > 0 {
                true => start + first..start + end,
                false => start + 1 - end..start + 1 - first,
            };
            self.walks[run].fill(walk);
            tiles &= past_run;
        }
    }

    fn expand_front(&mut self) {
        let (stride, front) = (self.stride(), self.front);
        let mut tiles = std::mem::take(&mut self.open[front]);
        #[cfg(test)]
        {
            self.expanded += tiles.len();
        }
        for here in tiles.drain(..).map(usize::from) {
            let walk = self.walks[here];
            // A shorter walk has been found since the tile was queued.
            if whole_tiles(walk) != front {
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
        self.open[front] = tiles;
        self.front += 1;
    }

    #[inline(always)]
    fn offer(&mut self, index: usize, walk: i16) {
        let known = &mut self.walks[index];
        if walk < *known && whole_tiles(std::mem::replace(known, walk)) != whole_tiles(walk) {
            self.open[whole_tiles(walk)].push(index as u16);
        }
    }

    fn stride(&self) -> usize {
        2 * self.reach as usize + 3
    }

    fn index(&self, tile: TilePos) -> usize {
        let place = tile + self.reach + 1;
        place.y as usize * self.stride() + place.x as usize
    }
}

#[inline]
fn whole_tiles(walk: i16) -> usize {
    (walk / STRAIGHT) as usize
}
