//! Sorts the rows by strip and by x, and rebuilds the spatial index.
//!
//! A tick moves a monster very little, so the last order is nearly right. The few that have changed
//! strip are sorted apart and merged in; the rest need only an insertion sort. Only the columns that
//! neighbours read are moved here. The others follow in [`fill_block`], when their block's turn comes.

mod order;
mod shuffle;

use std::ops::Range;

use crate::base::Workers;
use crate::fast::pass::Worker;
use crate::fast::store::{Locator, Places, PlayerStrips, STRIP_SHIFT, Strips};
use crate::grid::Walls;
use crate::model::Slots;
use crate::sim::SimState;
use crate::simd::{Isa, Simd, dispatch, set_lanes};
pub use order::GRAIN_SHIFT;
use order::{Arrival, Band, Moves, sort_band};
pub use shuffle::fill_block;

/// About how many rows a task has.
const TASK_ROWS: usize = 4_096;

/// The result of a sort.
#[derive(Clone)]
pub struct Sorted {
    pub places: Places,
    /// The row that each of those came from.
    pub old_rows: Vec<i32>,
    pub strips: Strips,
    pub players: PlayerStrips,
    moves: Moves,
}

#[derive(Default)]
pub struct Scratch {
    departures: Vec<usize>,
    strays: shuffle::Strays,
}

impl Sorted {
    pub fn new(walls: &Walls) -> Self {
        Self {
            places: Places::default(),
            old_rows: Vec::new(),
            strips: Strips::new(walls),
            players: PlayerStrips::default(),
            moves: Moves::default(),
        }
    }

    /// Gives back the room that sorting a whole new crowd took.
    pub fn shrink(&mut self) {
        self.moves.arrivals = Vec::new();
    }
}

/// Reads `places`, which are in the order that `sorted` describes, and describes their new order.
#[inline(never)]
pub fn sort(
    isa: Isa,
    sim: &SimState,
    places: &Places,
    sorted: &mut Sorted,
    locator: &mut Locator,
    workers: &mut Workers<Worker>,
) {
    let Sorted { strips, moves, .. } = sorted;
    let end = strips.end();
    let tasks = (0..end)
        .step_by(4 * TASK_ROWS)
        .map(|start| start..end.min(start + 4 * TASK_ROWS));
    workers.for_each_task(tasks, |worker, rows| {
        find_departures(
            isa,
            places,
            strips,
            &sim.population.monsters,
            rows,
            &mut worker.index.departures,
        );
    });
    moves.departures.clear();
    for worker in workers.iter_mut() {
        moves.departures.append(&mut worker.index.departures);
    }
    plan_moves(moves, places, strips, &sim.population.monsters);
    locator.forget_rows();
    for arrival in &moves.arrivals {
        locator.set_strip(places.slot(arrival.row()), arrival.strip());
    }

    let len = sim.population.monsters.len();
    sorted.places.resize(len);
    sorted.old_rows.resize(len, 0);
    strips.size_cells(len);
    let tasks = bands(&mut sorted.places, &mut sorted.old_rows, strips);
    workers.for_each_task(tasks, |_, band| sort_band(isa, places, moves, band));
    sorted
        .players
        .rebuild(&sim.population.players, strips.count());
}

dispatch! {
    /// Lists the rows that have left their strip or the world.
    fn find_departures(places: &Places, strips: &Strips, slots: &Slots, rows: Range<usize>, departures: &mut Vec<usize>) = find_departures_in_lanes
}

#[inline(always)]
fn find_departures_in_lanes<S: Simd>(
    simd: S,
    places: &Places,
    strips: &Strips,
    slots: &Slots,
    rows: Range<usize>,
    departures: &mut Vec<usize>,
) {
    let (places, has_removals) = (places.view(), slots.has_removals());
    for (strip, part) in strips.parts(rows) {
        for row in simd.starts(part.clone()) {
            let mut stays = (places.places(simd, row).y >> STRIP_SHIFT).eq(strip as i32);
            if has_removals {
                stays = stays & slots.are_alive(places.identities(simd, row).slots());
            }
            if !stays.all() {
                let leavers = (!stays & simd.tail_mask(row, part.end)).bits();
                departures.extend(set_lanes(leavers).map(|lane| row + lane));
            }
        }
    }
}

/// Lists the arrivals, newly spawned rows among them, and works out where each strip will start.
fn plan_moves(moves: &mut Moves, places: &Places, strips: &mut Strips, slots: &Slots) {
    let Moves {
        departures,
        arrivals,
        old_starts,
    } = moves;
    old_starts.clone_from(&strips.starts);
    departures.sort_unstable();
    let movers = departures.iter().copied().chain(strips.end()..places.len());
    let alive = movers.filter(|&row| !slots.has_removals() || slots.is_alive(places.slot(row)));
    arrivals.clear();
    arrivals.extend(alive.map(|row| Arrival::new(places.at(row), row)));
    arrivals.sort_unstable();

    let (mut left, mut came) = (0, 0);
    for (strip, start) in strips.starts.iter_mut().enumerate() {
        left += departures[left..]
            .iter()
            .take_while(|&&row| row < *start)
            .count();
        came += arrivals[came..]
            .iter()
            .take_while(|arrival| arrival.strip() < strip)
            .count();
        *start = *start + came - left;
    }
}

fn bands<'a>(
    places: &'a mut Places,
    mut old_rows: &'a mut [i32],
    strips: &'a mut Strips,
) -> impl Iterator<Item = Band<'a>> {
    let (count, stride, cell_shift) = (strips.count(), strips.stride, strips.cell_shift);
    let (starts, mut cells) = (&strips.starts, strips.cells.as_mut_slice());
    let (mut places, mut next) = (places.writable(), 0);
    std::iter::from_fn(move || {
        let first = next;
        next = (first + 1..=count)
            .find(|&end| end == count || starts[end] - starts[first] >= TASK_ROWS)?;
        let rows = starts[next] - starts[first];
        Some(Band {
            first_strip: first,
            starts: &starts[first..=next],
            places: places.split_off(rows),
            old_rows: old_rows.split_off_mut(..rows)?,
            cells: cells
                .split_off_mut(..(next - first) * stride)?
                .chunks_mut(stride),
            cell_shift,
        })
    })
}
