//! Sorts the rows by strip and by x, and rebuilds the spatial index.
//!
//! A tick moves a monster very little, so the last order is nearly right. The few that have changed
//! strip are sorted apart and merged in; the rest need only an insertion sort.

mod order;
mod shuffle;

use std::ops::Range;

use crate::fast::store::{Columns, PAD, Rows, STRIP_SHIFT, Strips};
use crate::fast::{CHUNK, FastBackend, chunks};
use crate::model::Slots;
use crate::sim::SimState;
use crate::simd::{Isa, Simd, dispatch, set_lanes};
pub use order::GRAIN_SHIFT;
use order::{Moves, Place, order_band};
use shuffle::{Shuffle, copy_rows};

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
pub fn run(backend: &mut FastBackend, sim: &SimState, isa: Isa) {
    let FastBackend {
        rows,
        strips,
        sorter,
        workers,
        ..
    } = backend;
    let sorted = PAD..strips.starts[strips.count()];
    workers.for_each_task(chunks(sorted), |worker, chunk| {
        find_departures(
            isa,
            &rows.columns(),
            strips,
            &sim.monsters,
            chunk,
            &mut worker.index.departures,
        );
    });
    sorter.departures.clear();
    for worker in workers.iter_mut() {
        sorter.departures.append(&mut worker.index.departures);
    }
    sorter.plan_moves(rows, strips, &sim.monsters);

    let Sorter {
        spare,
        departures,
        arrivals,
        old_starts,
        ..
    } = sorter;
    spare.resize(sim.monsters.len());
    strips.size_cells(spare.len());
    let moves = Moves {
        from: rows.columns(),
        departures,
        arrivals,
        old_starts,
        cell_shift: strips.cell_shift,
    };
    workers.for_each_task(bands(spare, strips), |worker, mut band| {
        let Scratch {
            places, shuffle, ..
        } = &mut worker.index;
        order_band(isa, &moves, &mut band, places, &mut shuffle.sources);
        copy_rows(isa, &moves.from, shuffle, &mut band.columns);
    });
    std::mem::swap(rows, spare);

    backend.players.rebuild(&sim.players, strips.count());
    backend.row_of.invalidate();
    backend.displaced.clear();
}

dispatch! {
    fn find_departures(
        columns: &Columns<&[i32]>,
        strips: &Strips,
        slots: &Slots,
        rows: Range<usize>,
        departures: &mut Vec<usize>,
    ) = find_departures_in_lanes
}

#[inline(always)]
fn find_departures_in_lanes<S: Simd>(
    simd: S,
    columns: &Columns<&[i32]>,
    strips: &Strips,
    slots: &Slots,
    rows: Range<usize>,
    departures: &mut Vec<usize>,
) {
    for (strip, part) in strips.parts(rows) {
        for row in simd.starts(part.clone()) {
            let mut stays = (simd.load(columns.y, row) >> STRIP_SHIFT).eq(strip as i32);
            if slots.has_removals() {
                stays = stays & slots.are_alive(simd.load(columns.slot, row));
            }
            if !stays.all() {
                let leavers = (!stays & simd.tail_mask(row, part.end)).bits();
                departures.extend(set_lanes(leavers).map(|lane| row + lane));
            }
        }
    }
}

impl Sorter {
    /// Lists the arrivals, newly spawned rows among them, and works out where each strip will start.
    fn plan_moves(&mut self, rows: &Rows, strips: &mut Strips, slots: &Slots) {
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
                .filter(|&row| slots.is_alive(columns.slot(row)))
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
pub struct Band<'a> {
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
