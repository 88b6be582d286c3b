//! Moves every monster: seek or flee, feelers, pushes, then walls. It also turns them.
//!
//! Most of it is done in lanes of 16 bits, in the frame of each monster's course. A CPU overlaps
//! the work of neighbouring vectors only if a loop is short, so there are several passes over the
//! block. The feelers and the collision change nothing far from a wall, so they run on lists of the
//! rows that are near one.

mod blockers;
mod effects;
mod feelers;
mod forces;
mod slide;
mod window;

use super::ToAims;
use super::separate::Pushes;
use crate::base::Tally;
use crate::fast::store::{
    Bodies, Column, Intents, Motion, ShortColumn, ShortVectorColumn, Stance, Tag, UNREAD,
};
use crate::fast::tables::Tables;
use crate::fast::view::TickView;
use crate::grid::Points;
use crate::grid::angle::UNIT;
use crate::model::Gait;
use crate::model::motion::{ACCELERATION, FEELERS, FLEE_SWERVE, HEADING_BIAS, SWERVE};
use crate::simd::{Prefetcher, ShortVectors, Shorts, Simd, Vectors, dispatch};
pub use feelers::{Feelers, Length};
use forces::{Crowding, Wish};
use slide::{Slider, Sliders};
pub use window::REACH as WINDOW_REACH;
use window::Window;

/// What the phase reads of a block.
pub struct Reads<'a> {
    pub intents: &'a Intents,
    pub to_aims: &'a ToAims,
    pub pushes: &'a Pushes,
    /// See [`Tables::span`].
    pub spans: &'a Column,
}

#[derive(Default)]
pub struct Scratch {
    windows: window::Scratch,
    affected: effects::Affected,
    barriers: blockers::Barriers,
    wishes: Wishes,
    /// Where each is within its tile, as a [`Window`] holds it.
    offset: Column,
    /// The rows that cast short feelers, and long ones.
    feeling: [Sliders; 2],
    feelers: Feelers,
    /// How the feelers bend each course.
    swerve: Column,
    push: ShortVectorColumn,
    press: ShortColumn,
    bend: ShortColumn,
    /// The velocity that it wants, all things weighed, and the change that would give it that.
    wanted: ShortVectorColumn,
    change: ShortVectorColumn,
    /// A factor in 32,768ths, which one pass of `weigh` works out and the next applies.
    share: ShortColumn,
    sliders: Sliders,
    /// The results for a list's rows.
    packed: Column,
}

/// Each row's [`Wish`], and what goes with it.
#[derive(Default)]
struct Wishes {
    course: ShortVectorColumn,
    speed: ShortColumn,
    /// Its top speed.
    run: ShortColumn,
    velocity: ShortVectorColumn,
    /// In halves, for the lists to gather: the course, or zero for no wish, and the feelers' heading.
    whole_course: Column,
    heading: Column,
}

impl Wishes {
    #[inline(always)]
    fn make<S: Simd>(
        &mut self,
        tables: &Tables,
        reads: &Reads,
        speeds: [Shorts<S>; 3],
        index: usize,
    ) {
        let wish = forces::wish(tables, reads.intents, reads.to_aims, speeds, index);
        self.course.store(index, wish.course);
        self.speed.store(index, wish.speed);
        self.run.store(index, speeds[1]);
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, index: usize) -> Wish<S> {
        Wish {
            course: self.course.load(simd, index),
            speed: self.speed.load(simd, index),
        }
    }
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
        view,
        bodies,
        &mut motion.wall_window,
        &mut scratch.windows,
    );
    effects::list(
        isa,
        view,
        bodies,
        &mut motion.velocity,
        &mut scratch.affected,
    );
    aim(isa, tables, reads, bodies, motion, upcoming, scratch);
    list_near_walls(
        isa,
        tables,
        reads.intents,
        bodies,
        motion,
        upcoming,
        scratch,
    );
    for length in [Length::Short, Length::Long] {
        let rows = scratch.feeling[length as usize].columns().index;
        tally.count(bodies.kinds_of(rows), |work, rows| {
            work.feeler_rays += FEELERS * rows
        });
        feel(isa, tables, reads.intents, motion, length, scratch);
    }
    weigh(isa, reads, bodies, motion, upcoming, scratch);
    let Scratch {
        offset,
        sliders,
        packed,
        barriers,
        ..
    } = scratch;
    let has_blockers = tables.widest_blocker > 0;
    if has_blockers {
        barriers.deflect(view, bodies, reads.spans, &mut motion.velocity);
    }
    slide::along_walls(isa, tables, bodies, offset, sliders, motion, packed);
    if has_blockers {
        barriers.enforce(&mut motion.velocity);
    }
    advance(isa, tables, reads.intents, bodies, motion);
}

/// How many cache lines a pass fetches for each step of its loop. Between them, the passes fetch
/// what the next block needs.
const fn lines_a_vector<S: Simd>() -> usize {
    S::LANES / 4
}

dispatch! {
    /// Turns each monster, and works out its wish.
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
    Scratch {
        wishes,
        affected,
        swerve,
        ..
    }: &mut Scratch,
) {
    let (starts, [walk, run]) = (simd.double_starts(bodies.len()), &tables.speeds);
    for index in starts.clone() {
        upcoming.fetch(lines_a_vector::<S>());
        let rate = tables.turn.shorts(reads.intents.kinds(simd, index));
        let poses = forces::turn(
            reads.to_aims,
            motion.pose.load_two(simd, index),
            rate,
            index,
        );
        motion.pose.store_two(index, poses);
    }
    for index in starts.clone().filter(|_| !affected.has_all) {
        upcoming.fetch(lines_a_vector::<S>());
        let kinds = reads.intents.kinds(simd, index);
        let run = run.shorts(kinds);
        wishes.make(tables, reads, [walk.shorts(kinds), run, run], index);
    }
    for index in affected.starts() {
        let usual = run.shorts(reads.intents.kinds(simd, index));
        let [walk, run] = affected.speeds(simd, index);
        wishes.make(tables, reads, [walk, run, usual], index);
    }
    for index in starts {
        let Wish { course, speed } = wishes.load(simd, index);
        let velocity = ShortVectors::from_halves(motion.velocity.load_two(simd, index));
        wishes.velocity.store(index, velocity);
        let heading = velocity + course * speed.scale(HEADING_BIAS);
        wishes.heading.store_two(index, heading.to_halves());
        let moves = speed.gt(0);
        (wishes.whole_course).store_two(index, course.x.only(moves).zip(course.y.only(moves)));
        swerve.store_two(index, [simd.ints(0); 2]);
    }
}

dispatch! {
    /// Lists the monsters whose feelers may find a wall, and those that a wall may stop.
    fn list_near_walls(tables: &Tables, intents: &Intents, bodies: &Bodies, motion: &Motion, upcoming: &mut Prefetcher, scratch: &mut Scratch) = list_near_walls_in_lanes
}

#[inline(always)]
fn list_near_walls_in_lanes<S: Simd>(
    simd: S,
    tables: &Tables,
    intents: &Intents,
    bodies: &Bodies,
    motion: &Motion,
    upcoming: &mut Prefetcher,
    scratch: &mut Scratch,
) {
    let body_reach = match scratch.affected.any() {
        true => &tables.pushed_reach,
        false => &tables.body_reach,
    };
    let ([short, long], mut sliders) = (&mut scratch.feeling, scratch.sliders.refill());
    let (mut short, mut long) = (short.refill(), long.refill());
    for index in bodies.starts(simd) {
        upcoming.fetch(lines_a_vector::<S>());
        let window = Window::new(
            motion.wall_window.load(simd, index),
            tables.to_cells(bodies.places(simd, index), bodies.identities(simd, index)),
        );
        scratch.offset.store(index, window.offset);
        let may_hit = (window.tiles & body_reach.tiles(window.offset)).gt(0);
        sliders.push_numbers(simd, may_hit.bits(), index);
        let flees = intents.tags(simd, index).has_gait(Gait::Flee);
        let in_reach = flees.select_ints(-1, tables.feeler_reach.tiles(window.offset));
        // Feelers only bend a wish, so a monster that has none has no use for them.
        let has_no_wish = scratch.wishes.whole_course.load(simd, index).eq(0);
        let feels = ((window.tiles & in_reach).gt(0) & !has_no_wish).bits();
        let are_long = flees.bits() | tables.long_feelers;
        short.push_numbers(simd, feels & !are_long, index);
        long.push_numbers(simd, feels & are_long, index);
    }
    short.finish_before(bodies.len());
    long.finish_before(bodies.len());
    sliders.finish_before(bodies.len());
}

dispatch! {
    /// Casts the feelers of one list, and sets the swerve of its rows.
    fn feel(tables: &Tables, intents: &Intents, motion: &Motion, length: Length, scratch: &mut Scratch) = feel_in_lanes
}

#[inline(always)]
fn feel_in_lanes<S: Simd>(
    simd: S,
    tables: &Tables,
    intents: &Intents,
    motion: &Motion,
    length: Length,
    scratch: &mut Scratch,
) {
    let Scratch {
        wishes,
        feelers,
        packed,
        ..
    } = scratch;
    let list = &scratch.feeling[length as usize];
    for first in list.items().starts(simd) {
        let (Slider { index }, _) = list.items().lanes(simd, first);
        let window = Window {
            tiles: index.gather(&motion.wall_window),
            offset: index.gather(&scratch.offset),
        };
        let tag = Tag(index.gather(&intents.tag));
        let flees = tag.has_gait(Gait::Flee);
        let reach = flees.select_floats(
            tables.flee_feeler.floats(tag.kinds()),
            tables.feeler.floats(tag.kinds()),
        );
        feelers.set(
            first,
            window,
            Vectors::from_halves(index.gather(&wishes.heading)),
            reach,
        );
        packed.store(
            first,
            flees
                .select_floats(FLEE_SWERVE / UNIT, SWERVE / UNIT)
                .as_bits(),
        );
    }
    feelers.cast(simd, list.len(), length);
    for first in list.items().starts(simd) {
        let course = Vectors::from_halves(
            list.items()
                .lanes(simd, first)
                .0
                .index
                .gather(&wishes.whole_course),
        );
        let swerve = feelers.away(simd, first).dot(course.perp()) * packed.floats(simd, first);
        packed.store(first, swerve.truncate());
    }
    scratch.swerve.scatter(list.columns().index, packed);
}

dispatch! {
    /// Sets each velocity to the step that it would take if no wall stopped it.
    fn weigh(reads: &Reads, bodies: &Bodies, motion: &mut Motion, upcoming: &mut Prefetcher, scratch: &mut Scratch) = weigh_in_lanes
}

#[inline(always)]
fn weigh_in_lanes<S: Simd>(
    simd: S,
    reads: &Reads,
    bodies: &Bodies,
    motion: &mut Motion,
    upcoming: &mut Prefetcher,
    scratch: &mut Scratch,
) {
    let Scratch {
        wishes,
        swerve,
        push,
        press,
        bend,
        wanted,
        change,
        share,
        affected,
        ..
    } = scratch;
    let starts = simd.double_starts(bodies.len());
    for index in starts.clone() {
        upcoming.fetch(lines_a_vector::<S>());
        let crowding = Crowding::new(simd, reads.pushes, index);
        push.store(index, crowding.push);
        press.store(index, crowding.press);
        let swerve = Shorts::new(swerve.load_two(simd, index));
        bend.store(
            index,
            forces::bend(wishes.course.load(simd, index), swerve, crowding),
        );
    }
    for index in starts.clone() {
        upcoming.fetch(lines_a_vector::<S>());
        share.store(index, forces::straightness(bend.load(simd, index)));
    }
    for index in starts.clone() {
        upcoming.fetch(lines_a_vector::<S>());
        let crowding = Crowding {
            push: push.load(simd, index),
            press: press.load(simd, index),
        };
        let (gaits, wish) = (reads.to_aims.gaits(simd, index), wishes.load(simd, index));
        let bent = [bend.load(simd, index), share.load(simd, index)];
        wanted.store(index, forces::blend(gaits, wish, bent, crowding));
    }
    for index in starts.clone() {
        upcoming.fetch(2 * lines_a_vector::<S>());
        share.store(
            index,
            forces::share_within(wanted.load(simd, index), wishes.run.load(simd, index)),
        );
    }
    for index in starts.clone() {
        upcoming.fetch(lines_a_vector::<S>());
        let within_run = wanted.load(simd, index) * share.load(simd, index);
        let more = within_run - wishes.velocity.load(simd, index);
        let most = wishes.run.load(simd, index).scale(ACCELERATION).max(1);
        wanted.store(index, within_run);
        change.store(index, more);
        share.store(index, forces::rough_share_within(more, most));
    }
    for index in starts {
        let step =
            wishes.velocity.load(simd, index) + change.load(simd, index) * share.load(simd, index);
        motion.velocity.store_two(index, step.to_halves());
    }
    for index in affected.starts() {
        affected.knock_back(wanted.load(simd, index), &mut motion.velocity, index);
    }
}

dispatch! {
    /// Takes the steps, and the stances for the next tick.
    fn advance(tables: &Tables, intents: &Intents, bodies: &mut Bodies, motion: &mut Motion) = advance_in_lanes
}

#[inline(always)]
fn advance_in_lanes<S: Simd>(
    simd: S,
    tables: &Tables,
    intents: &Intents,
    bodies: &mut Bodies,
    motion: &mut Motion,
) {
    for index in bodies.starts(simd) {
        let (at, step) = (
            bodies.places(simd, index),
            motion.velocity.load(simd, index),
        );
        let (right, down) = (step.low_half(), step >> 16);
        bodies.x.store(index, at.x + right);
        bodies.y.store(index, at.y + down);
        let Points { x, y } = tables.to_cells(at, bodies.identities(simd, index));
        let changes_tile = ((x ^ (x + right)) | (y ^ (y + down))).gt(0xffff);
        let window = motion.wall_window.load(simd, index) | simd.ints(UNREAD).only(changes_tile);
        motion.wall_window.store(index, window);
        let (tag, pose) = (intents.tags(simd, index), motion.pose.load(simd, index));
        let stance = Stance::new(&tables.running_stance, tag, pose);
        bodies.stance.store(index, stance.0);
    }
}
