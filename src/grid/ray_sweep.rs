//! Exact rays, with a row of tiles in each lane.
//!
//! A ray covers one run of tiles in each row that it meets, and the ends of those runs advance evenly
//! from row to row. So a few operations and one load from a [pane](super::panes) test eight rows, with
//! no gather and no branch. That much of a ray is a *piece*. Most rays are one piece. The others go from
//! left to right, a piece in each round, until one is blocked.

use bytemuck::Zeroable;

use super::panes::{PANE_STEP, Panes};
use super::{Obstacles, Points};
use crate::simd::{Ints, MAX_LANES, Mask, Simd, dispatch, prefetch_at, work_list};

/// The most tiles along either axis of a ray. The arithmetic is exact this far.
pub const LONGEST_SWEPT: i32 = 80;
/// The rows of a piece.
const HEIGHT: i32 = PANE_STEP.y;
/// A piece ends before this column of its pane, since a shift by 32 is not defined.
const LAST_COLUMN: i32 = 31;
/// How many pieces go through the passes together.
const GROUP: usize = 128;

work_list! {
    /// A place in a batch of rays.
    pub RayNumbers of RayNumber { number }
}

work_list! {
    /// A ray on the map, in lattice steps from its top end. The low half of `done` counts the columns
    /// that its pieces have passed, and the high half the rows.
    pub Rests of Rest { x, y, across, down, done, eyes, number }
}

#[derive(Default)]
pub struct Sweeper {
    pub rests: Rests,
    spare: Rests,
    pieces: Box<Pieces>,
}

type Values = [i32; GROUP + MAX_LANES];

/// A group of pieces. Columns count from the left of the pane, and are the bits of floats.
#[derive(Zeroable)]
struct Pieces {
    /// Where the run of the top row would start and end if the ray had no ends. A run leaves its end out.
    start: Values,
    end: Values,
    /// What each further row adds to both.
    slope: Values,
    /// The columns that hold the ray.
    least: Values,
    most: Values,
    /// The top row's word, and how many rows there are.
    word: Values,
    rows: Values,
    /// What the piece adds to its ray's `done`, or 0 if it is the last.
    advance: Values,
    /// A bit for each row whose run is floor.
    floor: Values,
}

impl Default for Pieces {
    fn default() -> Self {
        Self::zeroed()
    }
}

dispatch! {
    /// Empties the rests, and adds to `clear` those that touch no wall of their eyes' obstacles.
    pub fn sweep(obstacles: &[Obstacles], sweeper: &mut Sweeper, clear: &mut RayNumbers) = sweep_in_lanes
}

#[inline(always)]
fn sweep_in_lanes<S: Simd>(
    simd: S,
    obstacles: &[Obstacles],
    sweeper: &mut Sweeper,
    clear: &mut RayNumbers,
) {
    let Sweeper {
        rests,
        spare,
        pieces,
    } = sweeper;
    while rests.len() > 0 {
        spare.clear();
        for first in (0..rests.len()).step_by(GROUP) {
            let (items, count) = (rests.items(), (rests.len() - first).min(GROUP));
            for at in simd.starts(0..count) {
                pieces.cut(at, items.lanes(simd, first + at).0, obstacles[0].panes);
            }
            pieces.test_all(simd, &rests.columns().eyes[first..][..count], obstacles);
            let (mut clear, mut spare) = (clear.append(), spare.append());
            for at in simd.starts(0..count) {
                let (rest, live) = items.lanes(simd, first + at);
                let (is_clear, advance) = (
                    live & pieces.are_clear(simd, at),
                    simd.load(&pieces.advance, at),
                );
                let (ends, done) = (advance.eq(0), rest.done + advance);
                clear.push_lanes(
                    is_clear & ends,
                    RayNumber {
                        number: rest.number,
                    },
                );
                spare.push_lanes(is_clear & !ends, Rest { done, ..rest });
            }
        }
        std::mem::swap(rests, spare);
    }
}

impl Pieces {
    /// Sets a vector of pieces, to the next of each ray.
    #[inline(always)]
    fn cut<S: Simd>(&mut self, at: usize, rest: Rest<Ints<S>>, panes: &Panes) {
        let Rest {
            x,
            y,
            across,
            down,
            done,
            ..
        } = rest;
        let first = Points::new((x + across.min(0) - 1) >> 8, (y - 1) >> 8);
        let last = Points::new((x + across.max(0)) >> 8, (y + down) >> 8);
        let (column, rows_done) = (first.x + (done & 0xffff), done >> 16);
        let going_up = (last.y - rows_done - (HEIGHT - 1)).max(first.y);
        let row = (across.is_negative()).select_ints(going_up, first.y + rows_done);
        let (word, bit) = panes.locate(Points::new(column, row));
        word.store(&mut self.word, at);
        (last.y - row + 1).min(HEIGHT).store(&mut self.rows, at);

        // A run's end is a whole number divided by `down`. With a half added to that number, no
        // quotient comes so near to the edge of a column that rounding could take it across.
        let origin = column - bit;
        let crossing = (x - (origin << 8)) * down + across * ((row << 8) - y);
        let is_level = down.eq(0);
        let scale = (x.1.floats(1.0) / down.to_floats()).only(!is_level);
        let start = ((((crossing - 1) >> 8) + across.min(0)).to_floats() + 0.5) * scale;
        let end = (((crossing >> 8) + across.max(0) + down).to_floats() + 0.5) * scale;
        let (end, slope) = (
            is_level.select_floats(64.0, end),
            across.to_floats() * scale,
        );
        let (least, most) = ((first.x - origin).max(0), last.x - origin + 1);
        start.as_bits().store(&mut self.start, at);
        end.as_bits().store(&mut self.end, at);
        slope.as_bits().store(&mut self.slope, at);
        least.to_floats().as_bits().store(&mut self.least, at);
        (most.min(LAST_COLUMN).to_floats().as_bits()).store(&mut self.most, at);

        let furthest = end + slope.max(0.0) * (HEIGHT - 1) as f32;
        let leaves_pane = most.gt(LAST_COLUMN) & furthest.gt(LAST_COLUMN as f32);
        let has_more_rows = (last.y - first.y - rows_done).gt(HEIGHT - 1);
        let next_rows = x.1.ints(HEIGHT << 16).only(has_more_rows);
        (leaves_pane.select_ints(PANE_STEP.x, next_rows)).store(&mut self.advance, at);
    }

    /// Tests a piece for each of these eyes.
    #[inline(always)]
    fn test_all<S: Simd>(&mut self, simd: S, eyes: &[i32], obstacles: &[Obstacles]) {
        let places = 0..eyes.len().min(GROUP);
        if let [only] = obstacles {
            let words = only.panes.words();
            for place in places {
                self.test(simd, place, words);
            }
            return;
        }
        let words = |place: usize| obstacles[eyes[place] as u32 as usize].panes.words();
        // The pass over the blocks fetches only the first of the obstacles ahead.
        for place in places.clone() {
            prefetch_at(words(place), self.word[place] as u32 as usize);
        }
        for place in places {
            self.test(simd, place, words(place));
        }
    }

    #[inline(always)]
    fn test<S: Simd>(&mut self, simd: S, place: usize, words: &[i32]) {
        let (start, end) = (simd.ints(self.start[place]), simd.ints(self.end[place]));
        let (least, most) = (simd.ints(self.least[place]), simd.ints(self.most[place]));
        let (least, most, one) = (least.as_floats(), most.as_floats(), simd.ints(1));
        let rows = if S::LANES == 1 {
            self.rows[place]
        } else {
            HEIGHT
        };
        let mut floor = 0;
        for row in simd.starts(0..rows as usize) {
            let drift = simd.ints(self.slope[place]).as_floats() * simd.count_from(row).to_floats();
            let start = (start.as_floats() + drift).max(least).min(most).truncate();
            let end = (end.as_floats() + drift).max(least).min(most).truncate();
            let tiles = simd.load(words, self.word[place] as u32 as usize + row);
            floor |= (tiles & ((one << end) - (one << start))).eq(0).bits() << row;
        }
        self.floor[place] = floor as i32;
    }

    #[inline(always)]
    fn are_clear<S: Simd>(&self, simd: S, at: usize) -> Mask<S> {
        let rows = (simd.ints(1) << simd.load(&self.rows, at)) - 1;
        (simd.load(&self.floor, at) & rows).eq(rows)
    }
}
