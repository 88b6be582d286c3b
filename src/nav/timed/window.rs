//! A square of the map as large as a block, and the quickest eight-direction walks within it.

use super::{BLOCK, CLOSED, TravelTimes, diagonal};
use crate::grid::TilePos;

/// The time to a tile that cannot be reached. The longest walk in a window takes less.
pub const NEVER: u16 = u16::MAX;

const SIDE: usize = BLOCK as usize + 1;
/// A closed tile ends each row, and a closed row lies above and below, so no step needs a bounds test.
const STRIDE: usize = SIDE + 1;
const FIRST: usize = STRIDE + 1;
const END: usize = FIRST + STRIDE * SIDE;
const LEN: usize = END + STRIDE + 1;
/// How far back four of a tile's neighbours are stored: north-west, north, north-east and west.
const BACK: [usize; 4] = [STRIDE + 1, STRIDE, STRIDE - 1, 1];

/// For each tile of a window, its time from each of `N` sources.
#[derive(Clone, Debug)]
pub struct Flood<const N: usize>([[u16; N]; LEN]);

impl<const N: usize> Flood<N> {
    /// The times of the tile at this offset in the window. A tile outside it is never reached.
    #[inline]
    pub fn at(&self, offset: TilePos) -> [u16; N] {
        match offset.min_element() >= 0 && offset.max_element() <= BLOCK {
            true => self.0[place(offset)],
            false => [NEVER; N],
        }
    }
}

pub struct Window {
    origin: TilePos,
    /// The time of each tile's step to each neighbour in [`BACK`].
    steps: [[u16; LEN]; 4],
}

impl Window {
    /// The window whose first tile is `origin`. It may reach off the map.
    pub fn new(map: &TravelTimes, origin: TilePos) -> Self {
        let (mut tiles, mut steps) = ([CLOSED; LEN], [[NEVER; LEN]; 4]);
        let (min, max) = (
            origin.max(TilePos::ZERO),
            (origin + BLOCK).min(map.size - 1),
        );
        for y in min.y..=max.y {
            let row = &map.times[map.index(min.with_y(y))..=map.index(max.with_y(y))];
            tiles[place(min.with_y(y) - origin)..][..row.len()].copy_from_slice(row);
        }
        for at in FIRST..END {
            let [north_west, north, north_east, west] = BACK.map(|back| tiles[at - back]);
            let (here, east) = (tiles[at], tiles[at + 1]);
            steps[0][at] = diagonal_step(here, north_west, north.max(west));
            steps[1][at] = straight_step(here, north);
            steps[2][at] = diagonal_step(here, north_east, north.max(east));
            steps[3][at] = straight_step(here, west);
        }
        Self { origin, steps }
    }

    /// The times from up to `N` tiles of the window, all found at once.
    ///
    /// It sweeps down and up the window by turns until nothing changes, which takes three or four
    /// sweeps unless the ways wind.
    pub fn flood<const N: usize>(&self, sources: impl IntoIterator<Item = TilePos>) -> Flood<N> {
        let mut flood = [[NEVER; N]; LEN];
        for (lane, source) in sources.into_iter().enumerate() {
            flood[place(source - self.origin)][lane] = 0;
        }
        self.sweep::<N, true>(&mut flood);
        while self.sweep::<N, false>(&mut flood) && self.sweep::<N, true>(&mut flood) {}
        Flood(flood)
    }

    /// Lowers each tile's times by way of the neighbours that the sweep has passed. Says whether any fell.
    #[inline]
    fn sweep<const N: usize, const DOWN: bool>(&self, flood: &mut [[u16; N]; LEN]) -> bool {
        let mut has_fallen = false;
        for count in 0..SIDE {
            let start = FIRST + STRIDE * if DOWN { count } else { SIDE - 1 - count };
            let mut row: [[u16; N]; SIDE] = *flood[start..].first_chunk().expect("a whole row");
            // The steps from the last row do not wait for each other, so they are vectorised.
            for (steps, back) in self.steps[..3].iter().zip(BACK) {
                let from = if DOWN { start - back } else { start + back };
                let (passed, steps) = (&flood[from..][..SIDE], &steps[start.max(from)..][..SIDE]);
                (0..SIDE).for_each(|x| lower(&mut row[x], passed[x], steps[x]));
            }
            let steps = &self.steps[3][start..][..SIDE];
            for count in 1..SIDE {
                let [from, to] = if DOWN {
                    [count - 1, count]
                } else {
                    [SIDE - count, SIDE - count - 1]
                };
                let passed = row[from];
                lower(&mut row[to], passed, steps[from.max(to)]);
            }
            has_fallen = has_fallen || row != flood[start..][..SIDE];
            flood[start..][..SIDE].copy_from_slice(&row);
        }
        has_fallen
    }

    /// Visits each turn of a quickest walk between two tiles that the window joins, and then `to`.
    pub fn walk(&self, from: TilePos, to: TilePos, mut visit: impl FnMut(TilePos)) {
        let Flood(flood) = self.flood::<1>([to]);
        let (mut at, mut heading) = (place(from - self.origin), None);
        while flood[at] != [0] {
            // The first four ways lead back through the window, and the other four on.
            let next = |way: usize| [at - BACK[way % 4], at + BACK[way % 4]][way / 4];
            let is_quickest = |&way: &usize| {
                let step = self.steps[way % 4][at.max(next(way))];
                flood[next(way)][0].saturating_add(step) == flood[at][0]
            };
            let way = heading.into_iter().chain(0..8).find(is_quickest);
            let way = way.expect("a flood's time came from some neighbour");
            if heading.replace(way).is_some_and(|old| old != way) {
                let [x, y] = [(at - FIRST) % STRIDE, (at - FIRST) / STRIDE];
                visit(self.origin + TilePos::new(x as i32, y as i32));
            }
            at = next(way);
        }
        visit(to);
    }
}

#[inline(always)]
fn lower<const N: usize>(times: &mut [u16; N], passed: [u16; N], step: u16) {
    (0..N).for_each(|lane| times[lane] = times[lane].min(passed[lane].saturating_add(step)));
}

/// Where a tile is stored, given its offset in the window.
#[inline]
fn place(offset: TilePos) -> usize {
    FIRST + offset.y as usize * STRIDE + offset.x as usize
}

#[inline]
fn straight_step(a: u8, b: u8) -> u16 {
    let time = (u16::from(a) + u16::from(b)).div_ceil(2);
    if a.max(b) == CLOSED { NEVER } else { time }
}

/// `beside` is the slower of the two tiles whose corners the step passes. No walker hits the gap
/// between them exactly, so it pays a little of their time.
#[inline]
fn diagonal_step(a: u8, b: u8, beside: u8) -> u16 {
    let graze = u16::from(beside.saturating_sub(a.max(b)) / 32);
    let time = diagonal((u16::from(a) + u16::from(b)).div_ceil(2)) + graze;
    if a.max(b).max(beside) == CLOSED {
        NEVER
    } else {
        time
    }
}
