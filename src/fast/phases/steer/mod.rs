//! Moves every monster: seek or flee, feelers, pushes, then walls. Last, it turns.

mod alone;
mod feelers;
mod forces;
mod slide;
mod window;

use crate::base::Tally;
use crate::fast::store::{Columns, Tag, UNCUT};
use crate::fast::tables::Tables;
use crate::fast::{CHUNK, FastBackend, VectorColumn};
use crate::grid::{Points, Walls};
use crate::model::motion::{FEELERS, HEADING_BIAS};
use crate::sim::SimState;
use crate::simd::{Ints, Isa, Items, List, Simd, Vectors, dispatch, set_lanes};
pub use alone::cast_feelers;
use forces::{Mover, accelerate, blend, feeler_length};
pub use window::REACH as WINDOW_REACH;
use window::Window;

#[inline(never)]
pub fn run(backend: &mut FastBackend, sim: &SimState, isa: Isa) {
    let FastBackend {
        rows,
        tables,
        findings,
        workers,
        ..
    } = backend;
    let pushes = findings.chunks(rows);
    let mut columns = rows.writable();
    let chunks = pushes.map(|(rows, pushes)| (rows.len(), columns.split_off(CHUNK), pushes));
    workers.for_each_task(chunks, |worker, (len, columns, pushes)| {
        let chunk = Chunk {
            walls: &sim.walls,
            tables,
            len,
            columns,
            pushes,
        };
        steer(isa, chunk, &mut worker.steer);
    });
}

/// What one pass over a chunk leaves for the next.
#[derive(Default)]
pub struct Scratch {
    /// The wish, and later the step.
    velocity: VectorColumn,
    heading: VectorColumn,
    walls_felt: VectorColumn,
    /// The index and the place of each row that needs a new window.
    uncut: List<3>,
    /// The index of each row whose feelers are long.
    far_feelers: List<1>,
    pub tally: Tally,
}

/// One task.
struct Chunk<'a> {
    walls: &'a Walls,
    tables: &'a Tables,
    len: usize,
    columns: Columns<&'a mut [i32]>,
    pushes: [&'a mut [i32]; 3],
}

dispatch! {
    fn steer(chunk: Chunk, scratch: &mut Scratch) = steer_in_lanes
}

/// Each step is a long chain of roots and divisions. As short passes over a chunk that is in cache,
/// the chains of neighbouring vectors overlap; as one loop, they would run one after another.
#[inline(always)]
fn steer_in_lanes<S: Simd>(simd: S, mut chunk: Chunk, scratch: &mut Scratch) {
    chunk.columns = chunk.columns.same_length();
    let indices = simd.starts(0..chunk.len);
    chunk.list_exceptions(simd, scratch);
    chunk.cut_windows(simd, scratch.uncut.items());
    for index in indices.clone() {
        chunk.aim(simd, index, scratch);
    }
    for index in indices.clone() {
        chunk.head(simd, index, scratch);
    }
    for index in indices.clone() {
        chunk.feel_near(simd, index, scratch);
    }
    chunk.feel_far(simd, scratch);
    for index in indices.clone() {
        chunk.blend(simd, index, scratch);
    }
    for index in indices.clone() {
        chunk.accelerate(simd, index, scratch);
    }
    for index in indices {
        chunk.advance(simd, index, scratch);
    }
}

impl Chunk<'_> {
    /// Cutting a window and walking long feelers are dear, and few rows need either.
    #[inline(always)]
    fn list_exceptions<S: Simd>(&self, simd: S, scratch: &mut Scratch) {
        let mut uncut = scratch.uncut.refill(self.len);
        let mut far_feelers = scratch.far_feelers.refill(self.len);
        for index in simd.starts(0..self.len) {
            let (at, indices) = (self.places(simd, index), simd.count_from(index));
            let live = simd.tail_mask(index, self.len);
            let is_uncut = simd.load(self.columns.window, index).eq(UNCUT);
            uncut.push_lanes(is_uncut & live, [indices, at.x, at.y]);
            let is_far = feeler_length(self.tables, self.tags(simd, index)).gt(window::NARROW);
            far_feelers.push_lanes(is_far & live, [indices]);
        }
    }

    #[inline(always)]
    fn cut_windows<S: Simd>(&mut self, simd: S, uncut: Items<3>) {
        for start in uncut.starts(simd) {
            let ([indices, x, y], live) = uncut.lanes(simd, start);
            let tiles = window::cut(self.walls, Points { x, y });
            tiles.scatter(self.columns.window, indices, live);
        }
    }

    #[inline(always)]
    fn aim<S: Simd>(&mut self, simd: S, index: usize, scratch: &mut Scratch) {
        let aim = Points {
            x: simd.load(self.columns.aim_x, index),
            y: simd.load(self.columns.aim_y, index),
        };
        let mover = Mover::new(
            self.tables,
            self.tags(simd, index),
            self.places(simd, index).offset_to(aim),
        );
        scratch.velocity.store(index, mover.wish());
        mover
            .turn(simd.load(self.columns.pose, index))
            .store(self.columns.pose, index);
    }

    #[inline(always)]
    fn head<S: Simd>(&self, simd: S, index: usize, scratch: &mut Scratch) {
        let wish = scratch.velocity.lanes(simd, index);
        let (heading, _) = (self.velocities(simd, index) + wish * HEADING_BIAS).split();
        scratch.heading.store(index, heading);
    }

    #[inline(always)]
    fn feel_near<S: Simd>(&self, simd: S, index: usize, scratch: &mut Scratch) {
        let length = feeler_length(self.tables, self.tags(simd, index));
        let heading = scratch.heading.lanes(simd, index);
        let window = self.window(simd, index);
        if !window.is_open() {
            let casts = length.le(window::NARROW) & simd.tail_mask(index, self.len);
            let rows = set_lanes(casts.bits()).map(|lane| index + lane);
            self.count_feelers(rows, casts.bits().count_ones() as usize, &mut scratch.tally);
        }
        let felt = feelers::feel::<S, false>(&window, heading, length);
        scratch.walls_felt.store(index, felt);
    }

    #[inline(always)]
    fn count_feelers(&self, rows: impl Iterator<Item = usize>, len: usize, tally: &mut Tally) {
        tally.total.feeler_rays += FEELERS * len as u64;
        if !tally.by_kind.is_empty() {
            for row in rows {
                tally.by_kind[usize::from(self.columns.tag(row).kind())].feeler_rays += FEELERS;
            }
        }
    }

    #[inline(always)]
    fn feel_far<S: Simd>(&self, simd: S, scratch: &mut Scratch) {
        let (rows, columns) = (scratch.far_feelers.items(), &self.columns);
        let indices = rows.iter().map(|[index]| index as usize);
        self.count_feelers(indices, rows.len(), &mut scratch.tally);
        for start in rows.starts(simd) {
            let ([indices], live) = rows.lanes(simd, start);
            let (x, y) = (indices.gather(columns.x), indices.gather(columns.y));
            let window = Window::new(indices.gather(columns.window), Points { x, y });
            let length = feeler_length(self.tables, Tag(indices.gather(columns.tag)));
            let felt = feelers::feel::<S, true>(&window, scratch.heading.gather(indices), length);
            let VectorColumn { x, y } = &mut scratch.walls_felt;
            felt.x.as_bits().scatter(x, indices, live);
            felt.y.as_bits().scatter(y, indices, live);
        }
    }

    #[inline(always)]
    fn blend<S: Simd>(&self, simd: S, index: usize, scratch: &mut Scratch) {
        let push = Vectors::from_ints(
            simd.load(self.pushes[0], index),
            simd.load(self.pushes[1], index),
        );
        let press = simd.load(self.pushes[2], index).to_floats();
        let (wish, walls_felt) = (
            scratch.velocity.lanes(simd, index),
            scratch.walls_felt.lanes(simd, index),
        );
        scratch.velocity.store(
            index,
            blend(self.tags(simd, index), wish, walls_felt, push, press),
        );
    }

    #[inline(always)]
    fn accelerate<S: Simd>(&self, simd: S, index: usize, scratch: &mut Scratch) {
        let run = self.tables.run.floats(self.tags(simd, index).kinds());
        let wanted = scratch.velocity.lanes(simd, index);
        scratch
            .velocity
            .store(index, accelerate(self.velocities(simd, index), wanted, run));
    }

    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, index: usize, scratch: &Scratch) {
        let (at, radius) = (
            self.places(simd, index),
            self.tables.radius.floats(self.tags(simd, index).kinds()),
        );
        let window = self.window(simd, index);
        let [dx, dy] = slide::along_walls(&window, scratch.velocity.lanes(simd, index), radius);
        // The padding after the last monster must stay where it is.
        let live = simd.tail_mask(index, self.len);
        let (x, y) = (at.x + dx.only(live), at.y + dy.only(live));
        x.store(self.columns.x, index);
        y.store(self.columns.y, index);
        let keeps_tile = (((x ^ at.x) | (y ^ at.y)) >> 16).eq(0);
        keeps_tile
            .select_ints(window.tiles, UNCUT)
            .store(self.columns.window, index);
        ((dx & 0xffff) | (dy << 16)).store(self.columns.velocity, index);
    }

    /// Twins of the readers of [`Columns`]. Through those, this kernel runs a tenth more instructions.
    #[inline(always)]
    fn places<S: Simd>(&self, simd: S, index: usize) -> Points<S> {
        Points {
            x: simd.load(self.columns.x, index),
            y: simd.load(self.columns.y, index),
        }
    }

    #[inline(always)]
    fn window<S: Simd>(&self, simd: S, index: usize) -> Window<S> {
        Window::new(
            simd.load(self.columns.window, index),
            self.places(simd, index),
        )
    }

    #[inline(always)]
    fn velocities<S: Simd>(&self, simd: S, index: usize) -> Vectors<S> {
        let halves = simd.load(self.columns.velocity, index);
        Vectors::from_ints(halves.low_half(), halves >> 16)
    }

    #[inline(always)]
    fn tags<S: Simd>(&self, simd: S, index: usize) -> Tag<Ints<S>> {
        Tag(simd.load(self.columns.tag, index))
    }
}
