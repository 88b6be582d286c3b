//! Puts the places of a band of strips in their new order, and notes where each cell starts.

use std::ops::Range;

use super::lumps::LumpFinder;
use crate::fast::store::{GRAIN_SHIFT, Places, PlacesMut, STRIP_SHIFT, coarse};
use crate::grid::Point;
use crate::sim::SimState;
use crate::simd::{Simd, dispatch, prefetch_at};

/// An insertion sort that moves this many rows for each that it passes gives way to a full sort.
const MOST_MOVES_PER_ROW: usize = 5;

/// A row that enters a strip. These sort by strip, and then by x.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arrival(u64);

impl Arrival {
    pub fn new(at: Point, row: usize) -> Self {
        Self(
            ((at.y >> STRIP_SHIFT) as u64) << 52
                | ((at.x >> GRAIN_SHIFT) as u64) << 32
                | row as u64,
        )
    }

    pub fn strip(self) -> usize {
        (self.0 >> 52) as usize
    }

    pub fn row(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Who goes where in this tick's sort.
#[derive(Clone, Default)]
pub struct Moves {
    /// The rows that leave their strip or the world, in order.
    pub departures: Vec<usize>,
    pub arrivals: Vec<Arrival>,
    pub old_starts: Vec<usize>,
    /// Whether the cells are as wide as they were, so that those of an empty strip still hold.
    pub keeps_cells: bool,
}

/// A task: whole strips, with their part of the new columns and of the cell table.
pub struct Band<'a> {
    pub first_strip: usize,
    /// The new first row of each strip, and the end of the last.
    pub starts: &'a [usize],
    pub places: PlacesMut<'a>,
    pub old_rows: &'a mut [i32],
    pub coarse: &'a mut [i32],
    pub cells: std::slice::ChunksMut<'a, i32>,
    pub cell_shift: i32,
}

/// One strip's new rows.
struct Strip<'a> {
    places: PlacesMut<'a>,
    old_rows: &'a mut [i32],
    filled: usize,
}

dispatch! {
    pub fn sort_band(old: &Places, moves: &Moves, band: Band, sim: &SimState, lumps: &mut LumpFinder) = sort_band_in_lanes
}

#[inline(always)]
fn sort_band_in_lanes<S: Simd>(
    simd: S,
    old: &Places,
    moves: &Moves,
    mut band: Band,
    sim: &SimState,
    lumps: &mut LumpFinder,
) {
    let strips = band.starts.windows(2).zip(band.cells);
    for (number, (bounds, cells)) in (band.first_strip..).zip(strips) {
        let len = bounds[1] - bounds[0];
        let next = moves.old_starts[number + 1];
        if len == 0 && moves.old_starts[number] == next && moves.keeps_cells {
            continue;
        }
        let mut strip = Strip {
            places: band.places.split_off(len),
            old_rows: band.old_rows.split_off_mut(..len).unwrap_or_default(),
            filled: 0,
        };
        strip.merge(old, moves, number);
        strip.mend_order(simd, old);
        let places = strip.places.x.iter().zip(&*strip.places.y);
        for (word, (&x, &y)) in band
            .coarse
            .split_off_mut(..len)
            .unwrap_or_default()
            .iter_mut()
            .zip(places)
        {
            *word = coarse(Point::new(x, y));
        }
        lumps.search(simd, sim, &strip.places, bounds[0]);
        fill_cells(
            simd,
            cells,
            strip.places.x,
            bounds[0],
            band.cell_shift,
            [
                &old.x[next..],
                &old.y[next..],
                &old.identity[next..],
                &old.stance[next..],
                band.places.x,
                band.places.y,
                band.places.identity,
                band.places.stance,
                band.old_rows,
                band.coarse,
            ],
        );
    }
}

impl Strip<'_> {
    /// Copies the rows that stay, in long runs, with each arrival about where it belongs.
    #[inline(always)]
    fn merge(&mut self, old: &Places, moves: &Moves, number: usize) {
        let mut rest = moves.old_starts[number]..moves.old_starts[number + 1];
        let mut departures = within(&moves.departures, rest.clone(), |&row| row);
        for arrival in within(&moves.arrivals, number..number + 1, |one| one.strip()) {
            let row = arrival.row();
            let before = rest.start + old.x[rest.clone()].partition_point(|&x| x < old.x[row]);
            self.push_stayers(old, rest.start..before, &mut departures);
            self.set(self.filled, old, row);
            (self.filled, rest.start) = (self.filled + 1, before);
        }
        self.push_stayers(old, rest, &mut departures);
    }

    #[inline(always)]
    fn push_stayers(&mut self, old: &Places, mut rows: Range<usize>, departures: &mut &[usize]) {
        while !rows.is_empty() {
            let departure = departures.first().copied().filter(|&row| row < rows.end);
            let run = rows.start..departure.unwrap_or(rows.end);
            let new = self.filled..self.filled + run.len();
            self.places.x[new.clone()].copy_from_slice(&old.x[run.clone()]);
            self.places.y[new.clone()].copy_from_slice(&old.y[run.clone()]);
            self.places.identity[new.clone()].copy_from_slice(&old.identity[run.clone()]);
            self.places.stance[new.clone()].copy_from_slice(&old.stance[run.clone()]);
            for (old_row, row) in self.old_rows[new.clone()]
                .iter_mut()
                .zip(run.start as i32..)
            {
                *old_row = row;
            }
            *departures = &departures[usize::from(departure.is_some())..];
            (self.filled, rows.start) = (new.end, run.end + 1);
        }
    }

    #[inline(always)]
    fn set(&mut self, index: usize, old: &Places, row: usize) {
        let places = &mut self.places;
        (places.x[index], places.y[index]) = (old.x[row], old.y[row]);
        (places.identity[index], places.stance[index]) = (old.identity[row], old.stance[row]);
        self.old_rows[index] = row as i32;
    }

    /// An insertion sort, which skips a vector of rows at a time where they are in order.
    #[inline(always)]
    fn mend_order<S: Simd>(&mut self, simd: S, old: &Places) {
        let (mut next, mut moved) = (1, 0);
        while let Some(disorder) = first_disorder(simd, self.places.x, next) {
            let (row, grain) = (
                self.old_rows[disorder],
                self.places.x[disorder] >> GRAIN_SHIFT,
            );
            let mut hole = disorder;
            while hole > 0 && grain < self.places.x[hole - 1] >> GRAIN_SHIFT {
                self.set(hole, old, self.old_rows[hole - 1] as usize);
                hole -= 1;
            }
            self.set(hole, old, row as usize);
            (next, moved) = (disorder + 1, moved + disorder - hole);
            if moved > MOST_MOVES_PER_ROW * next + self.filled {
                return self.sort_afresh(old);
            }
        }
    }

    #[cold]
    fn sort_afresh(&mut self, old: &Places) {
        self.old_rows
            .sort_unstable_by_key(|&row| old.x[row as usize] >> GRAIN_SHIFT);
        for index in 0..self.filled {
            self.set(index, old, self.old_rows[index] as usize);
        }
    }
}

/// The items of a sorted list whose key is in the range.
fn within<T>(sorted: &[T], range: Range<usize>, key: impl Fn(&T) -> usize) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| key(item) < range.start)..];
    &rest[..rest.partition_point(|item| key(item) < range.end)]
}

/// The first row from `start` on that belongs before the one before it.
#[inline(always)]
fn first_disorder<S: Simd>(simd: S, x: &[i32], mut start: usize) -> Option<usize> {
    while start + S::LANES <= x.len() {
        let (before, here) = (simd.load(x, start - 1), simd.load(x, start));
        match (here >> GRAIN_SHIFT).lt(before >> GRAIN_SHIFT).bits() {
            0 => start += S::LANES,
            lanes => return Some(start + lanes.trailing_zeros() as usize),
        }
    }
    (start..x.len()).find(|&row| x[row] >> GRAIN_SHIFT < x[row - 1] >> GRAIN_SHIFT)
}

/// Each row writes its own end as the start of the next vector of cells, and later rows overwrite
/// what they know better. A last sweep carries the ends across longer stretches of empty cells.
/// Meanwhile it fetches the `upcoming` columns, which the next strip will read and write.
#[inline(always)]
pub(super) fn fill_cells<S: Simd, const N: usize>(
    simd: S,
    cells: &mut [i32],
    x: &[i32],
    first_row: usize,
    cell_shift: i32,
    upcoming: [&[i32]; N],
) {
    cells.fill(first_row as i32);
    let (whole, mut end) = (x.chunks_exact(S::LANES), first_row as i32 + 1);
    for (x, row) in whole.clone().zip((0..).step_by(S::LANES)) {
        ((simd.load(x, 0) >> cell_shift) + 1).store_counts_at(cells, end);
        end += S::LANES as i32;
        for column in upcoming {
            prefetch_at(column, row);
        }
    }
    for (&x, end) in whole.remainder().iter().zip(end..) {
        simd.ints(end).store(cells, (x >> cell_shift) as usize + 1);
    }
    let mut carried = simd.ints(0);
    for vector in cells.chunks_exact_mut(S::LANES) {
        let last = vector[S::LANES - 1];
        simd.load(vector, 0).max(carried).store(vector, 0);
        carried = carried.max(last);
    }
}
