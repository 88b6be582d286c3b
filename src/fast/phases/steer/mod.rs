//! Moves every monster: seek or flee, feelers, pushes, then walls. It also turns them.
//!
//! Each step is a long chain of roots and divisions. As short passes over a block, the chains of
//! neighbouring vectors overlap; as one loop, they would run one after another. The two dearest
//! steps, the feelers and the collision, change nothing far from a wall, so the rows that are near
//! one are packed into lists for them.

mod effects;
mod feelers;
mod forces;
mod slide;
mod window;

use super::separate::{Pushes, ToAims};
use crate::base::Tally;
use crate::fast::store::{Bodies, Column, Intents, Motion, UNREAD, VectorColumn};
use crate::fast::tables::Tables;
use crate::fast::view::TickView;
use crate::grid::angle;
use crate::model::Gait;
use crate::model::motion::{FEELERS, HEADING_BIAS};
use crate::simd::{Prefetcher, Simd, Vectors, dispatch};
pub use feelers::{Feeler, FeelerCaster, Feelers};
use forces::{Speeds, accelerate, blend, feeler_length, turn, wish};
use slide::Sliders;
pub use window::REACH as WINDOW_REACH;
use window::Window;

/// What the phase reads of a block.
pub struct Reads<'a> {
    pub intents: &'a Intents,
    pub to_aims: &'a ToAims,
    pub pushes: &'a Pushes,
}

#[derive(Default)]
pub struct Scratch {
    windows: window::Scratch,
    affected: effects::Affected,
    /// The angle of the way to its aim.
    bearing: Column,
    /// The velocity that each would have with no wall or body near.
    wish: VectorColumn,
    feelers: Feelers,
    caster: FeelerCaster,
    /// The way away from the walls.
    walls_felt: VectorColumn,
    /// The velocity that it wants, all things weighed.
    wanted: VectorColumn,
    /// The step that it would take if no wall stopped it.
    free_step: VectorColumn,
    sliders: Sliders,
    slid: VectorColumn,
    /// This tick's step, as integers.
    step: VectorColumn,
}

#[inline(never)]
pub fn run(
    view: &TickView,
    reads: &Reads,
    bodies: &mut Bodies,
    motion: &mut Motion,
    upcoming: &mut Prefetcher,
    scratch: &mut Scratch,
    tally: &mut Tally,
) {
    let (isa, tables) = (view.isa, view.tables);
    window::refresh(
        isa,
        view.sim.terrain.obstacles(),
        bodies,
        &mut motion.wall_window,
        &mut scratch.windows,
    );
    effects::list(isa, &view.sim.effects, bodies, &mut scratch.affected);
    aim(isa, tables, reads, bodies, motion, upcoming, scratch);
    let kinds = bodies.kinds_of(scratch.feelers.columns().index);
    tally.count(kinds, |work, rows| work.feeler_rays += FEELERS * rows);
    scratch
        .caster
        .cast(isa, &scratch.feelers, &mut scratch.walls_felt);
    weigh(isa, tables, reads, bodies, motion, upcoming, scratch);
    slide::along_walls(
        isa,
        tables,
        bodies,
        &motion.wall_window,
        &scratch.free_step,
        &scratch.sliders,
        &mut scratch.slid,
    );
    scratch
        .step
        .scatter(scratch.sliders.columns().index, &scratch.slid);
    advance(isa, &scratch.step, bodies, motion);
}

/// Five loops that each fetch this much get through all that the next block needs.
const fn lines_a_vector<S: Simd>() -> usize {
    S::LANES * 3 / 8
}

dispatch! {
    /// Works out each wish, turns each monster, and lists those whose feelers may find a wall.
    fn aim(tables: &Tables, reads: &Reads, bodies: &Bodies, motion: &mut Motion, upcoming: &mut Prefetcher, scratch: &mut Scratch) = aim_in_lanes
}

#[inline(always)]
fn aim_in_lanes<S: Simd>(
    simd: S,
    tables: &Tables,
    reads: &Reads,
    bodies: &Bodies,
    motion: &mut Motion,
    upcoming: &mut Prefetcher,
    scratch: &mut Scratch,
) {
    let Reads {
        intents, to_aims, ..
    } = *reads;
    for index in bodies.starts(simd) {
        upcoming.fetch(lines_a_vector::<S>());
        let offset = bodies
            .places(simd, index)
            .offset_to(intents.aims(simd, index));
        scratch.bearing.store(index, angle::angles(offset));
    }
    let mut feelers = scratch.feelers.refill();
    for index in bodies.starts(simd) {
        upcoming.fetch(lines_a_vector::<S>());
        let (toward, distance) = to_aims.load(simd, index);
        let tag = intents.tags(simd, index);
        let (bearing, pose) = (
            scratch.bearing.load(simd, index),
            motion.pose.load(simd, index),
        );
        motion
            .pose
            .store(index, turn(tables, tag, pose, bearing, distance));
        let speeds = Speeds::of(tables, tag.kinds());
        let wish = wish(tables, tag, speeds, toward, distance, bearing);
        scratch.wish.store(index, wish);
        scratch
            .walls_felt
            .store(index, Vectors::new(simd.floats(0.0), simd.floats(0.0)));
    }
    (scratch.affected).correct_wishes(simd, tables, reads, &scratch.bearing, &mut scratch.wish);
    for index in bodies.starts(simd) {
        let window = Window::new(
            motion.wall_window.load(simd, index),
            bodies.places(simd, index),
        );
        let (wish, tag) = (scratch.wish.load(simd, index), intents.tags(simd, index));
        let in_reach =
            (tag.has_gait(Gait::Flee)).select_ints(-1, tables.feeler_reach.tiles(window.offset));
        // Feelers only bend a wish, so a monster that has none has no use for them.
        let has_wish = ((wish.x.as_bits() | wish.y.as_bits()) & i32::MAX).gt(0);
        let feels = (window.tiles & in_reach).only(has_wish).gt(0);
        let heading = motion.velocities(simd, index) + wish * HEADING_BIAS;
        feelers.push_lanes(
            feels,
            Feeler::new(
                simd.count_from(index),
                &window,
                heading,
                feeler_length(tables, tag),
            ),
        );
    }
    feelers.finish_before(bodies.len());
}

dispatch! {
    /// Works out each step as if no wall stopped it, and lists those that a wall may stop.
    fn weigh(tables: &Tables, reads: &Reads, bodies: &Bodies, motion: &Motion, upcoming: &mut Prefetcher, scratch: &mut Scratch) = weigh_in_lanes
}

#[inline(always)]
fn weigh_in_lanes<S: Simd>(
    simd: S,
    tables: &Tables,
    reads: &Reads,
    bodies: &Bodies,
    motion: &Motion,
    upcoming: &mut Prefetcher,
    scratch: &mut Scratch,
) {
    let Reads {
        intents, pushes, ..
    } = *reads;
    for index in bodies.starts(simd) {
        upcoming.fetch(lines_a_vector::<S>());
        let push = Vectors::from_ints(pushes.x.load(simd, index), pushes.y.load(simd, index));
        let press = pushes.press.load(simd, index).to_floats();
        let (wish, walls_felt) = (
            scratch.wish.load(simd, index),
            scratch.walls_felt.load(simd, index),
        );
        scratch.wanted.store(
            index,
            blend(intents.tags(simd, index), wish, walls_felt, push, press),
        );
    }
    for index in bodies.starts(simd) {
        upcoming.fetch(lines_a_vector::<S>());
        let run = tables.run.floats(intents.tags(simd, index).kinds());
        let step = accelerate(
            motion.velocities(simd, index),
            scratch.wanted.load(simd, index),
            run,
        );
        scratch.free_step.store(index, step);
        scratch.step.x.store(index, step.x.truncate());
        scratch.step.y.store(index, step.y.truncate());
    }
    for index in scratch.affected.starts() {
        let (kinds, wanted) = (
            intents.tags(simd, index).kinds(),
            scratch.wanted.load(simd, index),
        );
        let step = scratch.affected.step(tables, kinds, motion, wanted, index);
        scratch.free_step.store(index, step);
        scratch.step.x.store(index, step.x.truncate());
        scratch.step.y.store(index, step.y.truncate());
    }
    let reach = match scratch.affected.any() {
        true => &tables.pushed_reach,
        false => &tables.body_reach,
    };
    let mut sliders = scratch.sliders.refill();
    for index in bodies.starts(simd) {
        upcoming.fetch(lines_a_vector::<S>());
        let window = Window::new(
            motion.wall_window.load(simd, index),
            bodies.places(simd, index),
        );
        sliders.push_numbers(
            simd,
            (window.tiles & reach.tiles(window.offset)).gt(0).bits(),
            index,
        );
    }
    sliders.finish_before(bodies.len());
}

dispatch! {
    fn advance(step: &VectorColumn, bodies: &mut Bodies, motion: &mut Motion) = advance_in_lanes
}

#[inline(always)]
fn advance_in_lanes<S: Simd>(
    simd: S,
    step: &VectorColumn,
    bodies: &mut Bodies,
    motion: &mut Motion,
) {
    for index in bodies.starts(simd) {
        let (at, dx, dy) = (
            bodies.places(simd, index),
            step.x.load(simd, index),
            step.y.load(simd, index),
        );
        let (x, y) = (at.x + dx, at.y + dy);
        bodies.x.store(index, x);
        bodies.y.store(index, y);
        let changes_tile = !(((x ^ at.x) | (y ^ at.y)) >> 16).eq(0);
        let window = motion.wall_window.load(simd, index) | simd.ints(UNREAD).only(changes_tile);
        motion.wall_window.store(index, window);
        motion.velocity.store(index, (dx & 0xffff) | (dy << 16));
    }
}
