//! Moves every monster: seek or flee, feelers, pushes, then walls. Last, it turns.

mod alone;
mod feelers;
mod forces;
mod slide;
mod window;

use super::tables::Tables;
use super::{CHUNK, FastHorde, VectorColumn};
use crate::grid::{Points, Walls};
use crate::mind::motion::HEADING_BIAS;
use crate::profile::Counters;
use crate::simd::{Ints, Isa, List, Simd, Vectors, dispatch};
use crate::stage::Stage;
use crate::store::{Columns, Tag};
pub use alone::cast_feelers;
use forces::{Mover, accelerate, blend, feeler_length};
use window::Window;

#[inline(never)]
pub fn run(horde: &mut FastHorde, stage: &Stage, isa: Isa, counters: &mut Counters) {
    let FastHorde {
        rows,
        tables,
        findings,
        crew,
        ..
    } = horde;
    counters.feeler_rays = 6 * rows.len() as u64;
    let pushes = findings.chunks(rows);
    let mut columns = rows.writable();
    let chunks = pushes.map(|(rows, pushes)| (rows.len(), columns.split_off(CHUNK), pushes));
    crew.share(chunks, |worker, (len, columns, pushes)| {
        let chunk = Chunk {
            walls: &stage.walls,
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
    tiles: Vec<i32>,
    /// The rows whose feelers are long.
    far_feelers: List<1>,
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
    let indices = (0..chunk.len).step_by(S::LANES);
    scratch.tiles.resize(CHUNK, 0);
    scratch.far_feelers.clear();
    for index in indices.clone() {
        chunk.aim(simd, index, scratch);
    }
    for index in indices.clone() {
        chunk.cut_window(simd, index, scratch);
    }
    for index in indices.clone() {
        chunk.feel_near(simd, index, scratch);
    }
    for start in (0..scratch.far_feelers.len()).step_by(S::LANES) {
        chunk.feel_far(simd, start, scratch);
    }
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
    fn cut_window<S: Simd>(&self, simd: S, index: usize, scratch: &mut Scratch) {
        let wish = scratch.velocity.lanes(simd, index);
        scratch.heading.store(
            index,
            (self.velocities(simd, index) + wish * HEADING_BIAS)
                .split()
                .0,
        );
        let window = Window::around(self.walls, self.places(simd, index), simd.floats(0.0));
        window.tiles.store(&mut scratch.tiles, index);
    }

    /// Long feelers take twice the steps, and few monsters have them, so those are set aside.
    #[inline(always)]
    fn feel_near<S: Simd>(&self, simd: S, index: usize, scratch: &mut Scratch) {
        let length = feeler_length(self.tables, self.tags(simd, index));
        let window = Window::narrow(simd.load(&scratch.tiles, index), self.places(simd, index));
        scratch.walls_felt.store(
            index,
            feelers::feel(&window, scratch.heading.lanes(simd, index), length),
        );
        let is_far = length.gt(window::NARROW) & simd.before(index, self.len);
        scratch
            .far_feelers
            .push_lanes(is_far, [simd.count_from(index)]);
    }

    #[inline(always)]
    fn feel_far<S: Simd>(&self, simd: S, start: usize, scratch: &mut Scratch) {
        let [indices] = scratch.far_feelers.lanes(simd, start);
        let at = Points {
            x: indices.gather(self.columns.x),
            y: indices.gather(self.columns.y),
        };
        let length = feeler_length(self.tables, Tag(indices.gather(self.columns.tag)));
        let felt = feelers::feel(
            &Window::around(self.walls, at, length),
            scratch.heading.gather(indices),
            length,
        );
        let (x, y) = (felt.x.as_bits().to_array(), felt.y.as_bits().to_array());
        for (lane, &index) in scratch.far_feelers.column(0)[start..]
            .iter()
            .take(S::LANES)
            .enumerate()
        {
            (
                scratch.walls_felt.x[index as usize],
                scratch.walls_felt.y[index as usize],
            ) = (x[lane], y[lane]);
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
        let window = Window::narrow(simd.load(&scratch.tiles, index), at);
        let [dx, dy] = slide::along_walls(&window, scratch.velocity.lanes(simd, index), radius);
        // The padding after the last monster must stay where it is.
        let live = simd.before(index, self.len);
        (at.x + dx.only(live)).store(self.columns.x, index);
        (at.y + dy.only(live)).store(self.columns.y, index);
        ((dx & 0xffff) | (dy << 16)).store(self.columns.velocity, index);
    }

    #[inline(always)]
    fn places<S: Simd>(&self, simd: S, index: usize) -> Points<S> {
        Points {
            x: simd.load(self.columns.x, index),
            y: simd.load(self.columns.y, index),
        }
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
