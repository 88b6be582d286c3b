//! Sorts the rows by strip and by x, and rebuilds the spatial index.
//!
//! A tick moves a monster very little, so the last order is nearly right. The few that have changed
//! strip are sorted apart and merged in; the rest need only an insertion sort.

mod shuffle;

use std::ops::Range;

use super::{CHUNK, FastHorde, chunks};
use crate::simd::{Isa, Simd, dispatch, set_lanes};
use crate::stage::Stage;
use crate::store::{Columns, PAD, Roster, Rows, STRIP_SHIFT, Strips};
use shuffle::{Shuffle, copy_rows};

/// Rows are sorted by `x >> GRAIN_SHIFT`. A coarser grain means fewer swaps in a jostling crowd.
pub const GRAIN_SHIFT: i32 = 12;
/// A row that must move further back than this is no jostler, and its strip gets a full sort.
const LONGEST_INSERTION: usize = 256;

/// A row's place in the order, above its present number: strip, grain of x, row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place(u64);

impl Place {
    #[inline(always)]
    fn new(strip: usize, x: i32, row: usize) -> Self {
        Self((strip as u64) << 52 | ((x >> GRAIN_SHIFT) as u64) << 32 | row as u64)
    }

    #[inline(always)]
    fn strip(self) -> usize {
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

/// What the sort keeps between ticks, so that it allocates nothing.
#[derive(Clone, Default)]
pub struct Sorter {
    /// The rows are copied into these, and the two sets swapped.
    spare: Rows,
    /// The rows that leave their strip or the world, in order.
    departures: Vec<usize>,
    /// The rows that enter a strip, in their new order.
    arrivals: Vec<Place>,
    old_starts: Vec<usize>,
    /// Scratch for searches by place between ticks.
    pub found: Vec<usize>,
}

impl Sorter {
    /// Gives back the room that sorting a whole new crowd took.
    pub fn shrink(&mut self) {
        self.arrivals = Vec::new();
    }
}

#[derive(Default)]
pub struct Scratch {
    departures: Vec<usize>,
    places: Vec<Place>,
    shuffle: Shuffle,
}

#[inline(never)]
pub fn run(horde: &mut FastHorde, stage: &Stage, isa: Isa) {
    let FastHorde {
        rows,
        strips,
        sorter,
        crew,
        ..
    } = horde;
    let sorted = PAD..strips.starts[strips.count()];
    crew.share(chunks(sorted), |worker, chunk| {
        find_departures(
            isa,
            &rows.columns(),
            strips,
            &stage.monsters,
            chunk,
            &mut worker.index.departures,
        );
    });
    sorter.departures.clear();
    for worker in crew.workers() {
        sorter.departures.append(&mut worker.index.departures);
    }
    sorter.plan_moves(rows, strips, &stage.monsters);

    let Sorter {
        spare,
        departures,
        arrivals,
        old_starts,
        ..
    } = sorter;
    spare.resize(stage.monsters.len());
    strips.size_cells(spare.len());
    let moves = Moves {
        from: rows.columns(),
        departures,
        arrivals,
        old_starts,
        cell_shift: strips.cell_shift,
    };
    crew.share(bands(spare, strips), |worker, mut band| {
        let Scratch {
            places, shuffle, ..
        } = &mut worker.index;
        order_band(isa, &moves, &mut band, places, &mut shuffle.sources);
        copy_rows(isa, &moves.from, shuffle, &mut band.columns);
    });
    std::mem::swap(rows, spare);

    horde.players.rebuild(&stage.players, strips.count());
    horde.row_of.invalidate();
    horde.displaced.clear();
}

dispatch! {
    fn find_departures(
        columns: &Columns<&[i32]>,
        strips: &Strips,
        roster: &Roster,
        rows: Range<usize>,
        departures: &mut Vec<usize>,
    ) = find_departures_in_lanes
}

#[inline(always)]
fn find_departures_in_lanes<S: Simd>(
    simd: S,
    columns: &Columns<&[i32]>,
    strips: &Strips,
    roster: &Roster,
    rows: Range<usize>,
    departures: &mut Vec<usize>,
) {
    for (strip, part) in strips.parts(rows) {
        for row in part.clone().step_by(S::LANES) {
            let mut stays = (simd.load(columns.y, row) >> STRIP_SHIFT).eq(strip as i32);
            if roster.has_losses() {
                stays = stays & roster.are_alive(simd.load(columns.slot, row));
            }
            if !stays.all() {
                let leavers = (!stays & simd.before(row, part.end)).bits();
                departures.extend(set_lanes(leavers).map(|lane| row + lane));
            }
        }
    }
}

impl Sorter {
    /// Lists the arrivals, newly spawned rows among them, and works out where each strip will start.
    fn plan_moves(&mut self, rows: &Rows, strips: &mut Strips, roster: &Roster) {
        let columns = rows.columns();
        self.old_starts.clone_from(&strips.starts);
        self.departures.sort_unstable();
        let appended = strips.starts[strips.count()]..rows.range().end;
        let movers = self.departures.iter().copied().chain(appended);
        let place = |row: usize| {
            Place::new(
                (columns.y[row] >> STRIP_SHIFT) as usize,
                columns.x[row],
                row,
            )
        };
        self.arrivals.clear();
        self.arrivals.extend(
            movers
                .filter(|&row| roster.is_alive(columns.slot(row)))
                .map(place),
        );
        self.arrivals.sort_unstable();

        let (mut left, mut came) = (0, 0);
        for (strip, start) in strips.starts.iter_mut().enumerate() {
            left += self.departures[left..]
                .iter()
                .take_while(|&&row| row < *start)
                .count();
            came += self.arrivals[came..]
                .iter()
                .take_while(|place| place.strip() < strip)
                .count();
            *start = *start + came - left;
        }
    }
}

/// A task: whole strips, with their part of the new columns and of the cell table.
struct Band<'a> {
    strips: Range<usize>,
    first_row: usize,
    columns: Columns<&'a mut [i32]>,
    cells: std::slice::ChunksMut<'a, i32>,
}

fn bands<'a>(rows: &'a mut Rows, strips: &'a mut Strips) -> impl Iterator<Item = Band<'a>> {
    let (count, stride, starts) = (strips.count(), strips.stride, &strips.starts);
    let (mut columns, mut cells) = (rows.writable(), strips.cells.as_mut_slice());
    let mut next = 0;
    std::iter::from_fn(move || {
        let first = next;
        next = (first + 1..=count)
            .find(|&end| end == count || starts[end] - starts[first] >= CHUNK)?;
        Some(Band {
            strips: first..next,
            first_row: starts[first],
            columns: columns.split_off(starts[next] - starts[first]),
            cells: cells
                .split_off_mut(..(next - first) * stride)?
                .chunks_mut(stride),
        })
    })
}

/// Who goes where in this tick's sort.
struct Moves<'a> {
    from: Columns<&'a [i32]>,
    departures: &'a [usize],
    arrivals: &'a [Place],
    old_starts: &'a [usize],
    cell_shift: i32,
}

dispatch! {
    /// Lists the old row of each of a band's new ones, and fills its cells.
    fn order_band(moves: &Moves, band: &mut Band, places: &mut Vec<Place>, sources: &mut Vec<i32>) = order_in_lanes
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
