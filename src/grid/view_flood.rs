//! The tiles that might be seen from some of a small square's.
//!
//! A clear ray touches a staircase of open tiles that never turns back along either axis. Such
//! staircases are flooded a row of 64 tiles at a time, with one addition, in each quarter of the map.
//! What they do not reach is certainly hidden.

use super::{TilePos, Walls};
use crate::limits;

/// The most tiles along a side of the square.
pub const SIDE: usize = 8;
/// Rows above and below the square that a ray can reach.
const REACH: usize = limits::RANGE as usize + 2;
const ROWS: usize = SIDE + 2 * REACH;
/// The last column of a row stands for itself and for all that are beyond it.
const LAST: i32 = 63;

pub struct ViewFlood {
    /// The square's top left tile.
    corner: TilePos,
    /// For each row, a bit for each tile that is reached: rightward from the square's left side, and
    /// leftward from its right side.
    reached: [[u64; 2]; ROWS],
    /// The first and the last row that have any.
    rows: [i32; 2],
}

impl Default for ViewFlood {
    fn default() -> Self {
        Self {
            corner: TilePos::ZERO,
            reached: [[0; 2]; ROWS],
            rows: [0, -1],
        }
    }
}

impl ViewFlood {
    /// Floods from the tiles whose bits are set in `seeds`, a byte for each row of the square. Only
    /// the tiles from `min` to `max` are of interest.
    pub fn fill(
        &mut self,
        walls: &Walls,
        corner: TilePos,
        seeds: [u8; SIDE],
        [min, max]: [TilePos; 2],
    ) {
        for y in self.rows[0]..=self.rows[1] {
            self.reached[self.index(y)] = [0; 2];
        }
        (self.corner, self.rows) = (corner, [corner.y, corner.y]);
        let top = min.y.max(corner.y - REACH as i32).max(0);
        let bottom = max
            .y
            .min(corner.y + (SIDE + REACH) as i32 - 1)
            .min(walls.height() - 1);
        let last_seed = (corner.y + SIDE as i32 - 1).min(bottom);
        let (down, up) = (corner.y..=bottom, (top..=last_seed).rev());
        self.rows[1] = self.sweep(walls, seeds, down).max(last_seed);
        self.rows[0] = self.sweep(walls, seeds, up).min(corner.y);
    }

    /// Floods through some rows in turn, and gives the last that it came to.
    fn sweep(&mut self, walls: &Walls, seeds: [u8; SIDE], rows: impl Iterator<Item = i32>) -> i32 {
        let (corner, mut front, mut last) = (self.corner, [0; 2], self.corner.y);
        for y in rows {
            let seed = seeds.get((y - corner.y) as usize);
            if seed.is_none() && front == [0; 2] {
                break;
            }
            let seed = seed.copied().unwrap_or(0);
            let rightward = !walls.word_from(corner.with_y(y));
            let leftward = !walls.word_from(TilePos::new(corner.x + SIDE as i32 - 64, y));
            front = [
                spread(front[0] | u64::from(seed), rightward),
                spread(
                    front[1] | u64::from(seed.reverse_bits()),
                    leftward.reverse_bits(),
                ),
            ];
            let reached = &mut self.reached[self.index(y)];
            (*reached, last) = ([reached[0] | front[0], reached[1] | front[1]], y);
        }
        last
    }

    fn index(&self, y: i32) -> usize {
        (y - self.corner.y + REACH as i32) as usize
    }

    pub fn reaches(&self, tile: TilePos) -> bool {
        let [rightward, leftward] = self
            .reached
            .get(self.index(tile.y))
            .copied()
            .unwrap_or_default();
        let has = |bits: u64, column: i32| column >= 0 && bits >> column.min(LAST) & 1 == 1;
        has(rightward, tile.x - self.corner.x)
            || has(leftward, self.corner.x + SIDE as i32 - 1 - tile.x)
    }

    /// The first and the last row that may have a tile that is reached.
    pub fn rows(&self) -> [i32; 2] {
        self.rows
    }

    /// The first and the last column that are reached in some rows, if any is.
    pub fn columns(&self, top: i32, bottom: i32) -> Option<[i32; 2]> {
        let rows =
            (top.max(self.rows[0])..=bottom.min(self.rows[1])).map(|y| self.reached[self.index(y)]);
        let all = rows.fold([0; 2], |all, row| [all[0] | row[0], all[1] | row[1]]);
        let furthest = |bits: u64| match bits.checked_ilog2().map_or(-1, |last| last as i32) {
            LAST => LAST + REACH as i32,
            last => last.max(SIDE as i32 - 1),
        };
        let (left, right) = (self.corner.x, self.corner.x + SIDE as i32 - 1);
        (all != [0; 2]).then(|| [right - furthest(all[1]), left + furthest(all[0])])
    }
}

/// The open tiles from each open seed up to the next wall. The carry of the addition runs along them.
fn spread(seeds: u64, open: u64) -> u64 {
    let open = open | 1 << LAST;
    let seeds = seeds & open;
    ((open.wrapping_add(seeds) ^ open) | seeds) & open
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::grid::{Point, TILE};

    #[test]
    fn it_reaches_the_end_of_every_clear_ray_and_does_not_pass_a_wall() {
        let (mut random, mut flood) = (Random::keyed([9]), ViewFlood::default());
        let (mut clear, mut hidden) = (0, 0);
        for round in 0..400 {
            let odds = [8, 60, 900][round % 3];
            let walls =
                Walls::from_fn(150, 150, |tile| tile.x == 140 || random.below(odds) == 0).unwrap();
            // Quarter tiles put many ends on grid lines.
            let mut place = |around: TilePos, reach: i32| {
                let at = around
                    + TilePos::new(random.between(-reach, reach), random.between(-reach, reach));
                let at = at.clamp(TilePos::ZERO, TilePos::splat(599)) * (TILE / 4);
                Point::new(at.x, at.y)
            };
            let from = place(TilePos::splat(300), 250);
            let (corner, mut seeds) = (from.tile() & !7, [0; SIDE]);
            seeds[(from.tile().y - corner.y) as usize] = 1 << (from.tile().x - corner.x);
            flood.fill(&walls, corner, seeds, [from.tile() - 64, from.tile() + 64]);
            for _ in 0..300 {
                let to = place(from.tile() * 4, [20, 255][round % 2]);
                let TilePos { x, y } = to.tile();
                if walls.ray_is_clear(from, to) {
                    let [left, right] = flood.columns(y, y).unwrap();
                    assert!(
                        flood.reaches(to.tile()) && (left..=right).contains(&x),
                        "{from:?} {to:?}"
                    );
                    clear += 1;
                } else if x > 140 && corner.x + LAST > 140 {
                    assert!(!flood.reaches(to.tile()), "{from:?} {to:?}");
                    hidden += 1;
                }
            }
        }
        assert!(clear > 30_000 && hidden > 1_000, "{clear} and {hidden}");
    }
}
