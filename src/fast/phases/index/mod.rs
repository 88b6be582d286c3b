//! Sorts the rows by strip and by x, and rebuilds the spatial index.
//!
//! A tick moves a monster very little, so the last order is nearly right. The few that have changed
//! strip are sorted apart and merged in; the rest need only an insertion sort. Only the columns that
//! neighbours read are moved here. The others follow in [`fill_block`], when their block's turn comes.

mod lumps;
mod order;
mod shuffle;
mod subjects;

use std::ops::Range;

use crate::base::Workers;
use crate::fast::store::{Block, Locator, Lumps, Places, STRIP_SHIFT, SpatialIndex, Strips};
use crate::grid::Walls;
use crate::model::Slots;
use crate::sim::SimState;
use crate::simd::{Isa, MAX_LANES, Simd, dispatch, set_lanes};
use order::{Arrival, Band, Moves, sort_band};
pub use shuffle::fill_block;
pub use subjects::select;

/// About how many rows a task has.
const TASK_ROWS: usize = 4_096;

/// The result of a sort.
#[derive(Clone)]
pub struct Sorted {
    pub monsters: SpatialIndex,
    /// The row that each of those came from, and a vector of padding.
    pub old_rows: Vec<i32>,
    pub lumps: Lumps,
    pub players: SpatialIndex,
    moves: Moves,
}

#[derive(Default)]
pub struct Scratch {
    departures: Vec<usize>,
    lumps: lumps::LumpFinder,
    strays: shuffle::Strays,
    spare: Box<Block>,
}

impl Sorted {
    pub fn new(walls: &Walls) -> Self {
        Self {
            monsters: SpatialIndex::new(walls),
            old_rows: Vec::new(),
            lumps: Lumps::default(),
            players: SpatialIndex::new(walls),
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
    workers: &mut Workers<impl AsMut<Scratch> + Send>,
) {
    let (strips, moves) = (&mut sorted.monsters.strips, &mut sorted.moves);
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
            &mut worker.as_mut().departures,
        );
    });
    moves.departures.clear();
    for worker in workers.iter_mut() {
        moves.departures.append(&mut worker.as_mut().departures);
    }
    plan_moves(moves, places, strips, &sim.population.monsters);
    locator.forget_rows();
    for arrival in &moves.arrivals {
        locator.set_strip(places.slot(arrival.row()), arrival.strip());
    }

    let len = sim.population.monsters.len();
    moves.keeps_cells = strips.size_cells(len, strips.count_in_use());
    sorted.monsters.resize(len);
    sorted.old_rows.resize(len + MAX_LANES, 0);
    let tasks = bands(&mut sorted.monsters, &mut sorted.old_rows);
    workers.for_each_task(tasks, |worker, band| {
        sort_band(isa, places, moves, band, sim, &mut worker.as_mut().lumps);
    });
    let found = workers
        .iter_mut()
        .map(|worker| worker.as_mut().lumps.take());
    sorted.lumps.collect(len, found);
    sorted.players.fill_with(&sim.population.players);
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
        ..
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
    index: &'a mut SpatialIndex,
    mut old_rows: &'a mut [i32],
) -> impl Iterator<Item = Band<'a>> {
    let (places, strips, mut coarse) =
        (&mut index.places, &mut index.strips, &mut index.coarse[..]);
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
            coarse: coarse.split_off_mut(..rows)?,
            cells: cells
                .split_off_mut(..(next - first) * stride)?
                .chunks_mut(stride),
            cell_shift,
        })
    })
}
