//! Works out the new order of one band's rows, and where each of its cells starts.

use std::ops::Range;

use super::Band;
use crate::fast::store::Columns;
use crate::simd::{Simd, dispatch};

/// Rows are sorted by `x >> GRAIN_SHIFT`. A coarser grain means fewer swaps in a jostling crowd.
pub const GRAIN_SHIFT: i32 = 12;
/// A row that must move further back than this is no jostler, and its strip gets a full sort.
const LONGEST_INSERTION: usize = 256;

/// A row's place in the order, above its present number: strip, grain of x, row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(u64);

impl Place {
    #[inline(always)]
    pub fn new(strip: usize, x: i32, row: usize) -> Self {
        Self((strip as u64) << 52 | ((x >> GRAIN_SHIFT) as u64) << 32 | row as u64)
    }

    #[inline(always)]
    pub fn strip(self) -> usize {
        (self.0 >> 52) as usize
    }

    #[inline(always)]
    fn cell(self, cell_shift: i32) -> usize {
        (self.0 << 12 >> (44 + cell_shift - GRAIN_SHIFT)) as usize
    }

    #[inline(always)]
    fn row(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Who goes where in this tick's sort.
pub struct Moves<'a> {
    pub from: Columns<&'a [i32]>,
    pub departures: &'a [usize],
    pub arrivals: &'a [Place],
    pub old_starts: &'a [usize],
    pub cell_shift: i32,
}

dispatch! {
    /// Lists the old row of each of a band's new ones, and fills its cells.
    pub fn order_band(moves: &Moves, band: &mut Band, places: &mut Vec<Place>, sources: &mut Vec<i32>) = order_in_lanes
}

#[inline(always)]
fn order_in_lanes<S: Simd>(
    simd: S,
    moves: &Moves,
    band: &mut Band,
    places: &mut Vec<Place>,
    sources: &mut Vec<i32>,
) {
    sources.clear();
    for (strip, cells) in band.strips.clone().zip(&mut band.cells) {
        let arrivals = within(moves.arrivals, strip..strip + 1, |place| place.strip());
        moves.list_stayers(strip, places);
        sort_nearly_sorted(places);
        merge(places, arrivals);
        let first_row = band.first_row + sources.len();
        fill_cells(simd, cells, places, first_row, moves.cell_shift);
        sources.extend(places.iter().map(|place| place.row() as i32));
    }
}

impl Moves<'_> {
    #[inline(always)]
    fn list_stayers(&self, strip: usize, places: &mut Vec<Place>) {
        let rows = self.old_starts[strip]..self.old_starts[strip + 1];
        let mut start = rows.start;
        places.clear();
        for &end in within(self.departures, rows.clone(), |&row| row)
            .iter()
            .chain([&rows.end])
        {
            let run = self.from.x[start..end].iter().zip(start..end);
            places.extend(run.map(|(&x, row)| Place::new(strip, x, row)));
            start = end + 1;
        }
    }
}

/// The items of a sorted list whose key is in the range.
fn within<T>(sorted: &[T], range: Range<usize>, key: impl Fn(&T) -> usize) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| key(item) < range.start)..];
    &rest[..rest.partition_point(|item| key(item) < range.end)]
}

#[inline(always)]
fn sort_nearly_sorted(places: &mut [Place]) {
    let mut next = 1;
    while let Some(disorder) = first_disorder(places, next) {
        let (place, mut hole) = (places[disorder], disorder);
        while hole > 0 && place < places[hole - 1] {
            places[hole] = places[hole - 1];
            hole -= 1;
        }
        places[hole] = place;
        if disorder - hole > LONGEST_INSERTION {
            return places.sort_unstable();
        }
        next = disorder + 1;
    }
}

/// The first place from `start` on that is below the one before it.
#[inline(always)]
fn first_disorder(places: &[Place], mut start: usize) -> Option<usize> {
    // Eight are compared with no branch, which the compiler does in vectors.
    while let Some(run) = places.get(start - 1..)?.first_chunk::<9>() {
        let falls = |index: usize| u32::from(run[index + 1] < run[index]) << index;
        match (0..8).map(falls).sum::<u32>() {
            0 => start += 8,
            bits => return Some(start + bits.trailing_zeros() as usize),
        }
    }
    (start..places.len()).find(|&index| places[index] < places[index - 1])
}

/// Merges from the back, moving the run between two arrivals as a block.
fn merge(places: &mut Vec<Place>, arrivals: &[Place]) {
    let mut unmoved = places.len();
    places.extend_from_slice(arrivals);
    for (earlier, &arrival) in arrivals.iter().enumerate().rev() {
        let before = places[..unmoved].partition_point(|&place| place < arrival);
        places.copy_within(before..unmoved, before + earlier + 1);
        places[before + earlier] = arrival;
        unmoved = before;
    }
}

/// Each row notes where its cell ends, and the vector of cells after it too, until a later row
/// says otherwise. Empty cells beyond those end where the last vector did.
#[inline(always)]
fn fill_cells<S: Simd>(
    simd: S,
    cells: &mut [i32],
    places: &[Place],
    first_row: usize,
    cell_shift: i32,
) {
    let mut end = simd.ints(first_row as i32);
    cells.fill(first_row as i32);
    for place in places {
        end = end + 1;
        end.store(cells, place.cell(cell_shift) + 1);
    }
    let mut carried = 0;
    for vector in cells.chunks_exact_mut(S::LANES) {
        let last = vector[S::LANES - 1];
        simd.load(vector, 0).max(carried).store(vector, 0);
        carried = carried.max(last);
    }
}
