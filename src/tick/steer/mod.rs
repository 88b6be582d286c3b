//! Moves every monster: seek or flee, feelers, pushes, then walls. Last, it turns.

mod feelers;
mod slide;
mod window;

use super::tables::Tables;
use super::{CHUNK, FastHorde};
use crate::grid::{Points, Walls, angle};
use crate::mind::Gait;
use crate::mind::motion::*;
use crate::profile::Counters;
use crate::simd::{Floats, Ints, Isa, Simd, Vectors, dispatch};
use crate::stage::Stage;
use crate::store::{Columns, Tag};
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
    let mut columns = super::writable(rows);
    let chunks = pushes.map(|(rows, pushes)| (rows.len(), columns.split_off(CHUNK), pushes));
    crew.share(chunks, |_, (len, mut columns, pushes)| {
        steer(isa, &stage.walls, tables, len, &mut columns, &pushes);
    });
}

dispatch! {
    fn steer(
        walls: &Walls,
        tables: &Tables,
        len: usize,
        columns: &mut Columns<&mut [i32]>,
        pushes: &[&mut [i32]; 3],
    ) = steer_in_lanes
}

#[inline(always)]
fn steer_in_lanes<S: Simd>(
    simd: S,
    walls: &Walls,
    tables: &Tables,
    len: usize,
    columns: &mut Columns<&mut [i32]>,
    pushes: &[&mut [i32]; 3],
) {
    for index in (0..len).step_by(S::LANES) {
        let at = Points {
            x: simd.load(columns.x, index),
            y: simd.load(columns.y, index),
        };
        let aim = Points {
            x: simd.load(columns.aim_x, index),
            y: simd.load(columns.aim_y, index),
        };
        let mover = Mover::new(
            tables,
            Tag(simd.load(columns.tag, index)),
            at.offset_to(aim),
        );
        let velocity = simd.load(columns.velocity, index);
        let velocity = Vectors::from_ints(velocity.low_half(), velocity >> 16);
        let push = Vectors::from_ints(simd.load(pushes[0], index), simd.load(pushes[1], index));
        let press = simd.load(pushes[2], index).to_floats();

        let feeler = mover.feeler();
        let window = Window::around(walls, at, feeler);
        let wish = mover.wish();
        let (heading, _) = (velocity + wish * HEADING_BIAS).split();
        let walls_felt = feelers::feel(&window, heading, feeler);
        let velocity = mover.accelerate(velocity, mover.blend(wish, walls_felt, push, press));
        let [dx, dy] = slide::along_walls(&window, velocity, tables.radius.floats(mover.kind));

        // The padding after the last monster must stay where it is.
        let live = simd.before(index, len);
        (at.x + dx.only(live)).store(columns.x, index);
        (at.y + dy.only(live)).store(columns.y, index);
        ((dx & 0xffff) | (dy << 16)).store(columns.velocity, index);
        mover
            .turn(simd.load(columns.pose, index))
            .store(columns.pose, index);
    }
}

/// A vector of monsters, and where they stand to their aims.
struct Mover<'a, S: Simd> {
    tables: &'a Tables,
    tag: Tag<Ints<S>>,
    kind: Ints<S>,
    run: Floats<S>,
    toward: Vectors<S>,
    distance: Floats<S>,
    bearing: Ints<S>,
}

impl<'a, S: Simd> Mover<'a, S> {
    #[inline(always)]
    fn new(tables: &'a Tables, tag: Tag<Ints<S>>, offset: Vectors<S>) -> Self {
        let (kind, (toward, distance)) = (tag.kinds(), offset.split());
        Self {
            tables,
            tag,
            kind,
            run: tables.run.floats(kind),
            toward,
            distance,
            bearing: angle::angles(offset),
        }
    }

    #[inline(always)]
    fn feeler(&self) -> Floats<S> {
        let flees = self.tag.has_gait(Gait::Flee);
        flees.floats(
            self.tables.flee_feeler.floats(self.kind),
            self.tables.feeler.floats(self.kind),
        )
    }

    /// Seek and flee: the velocity that it would have with no wall or body near. Each gait has a
    /// band of distances in which it stands; beyond that it closes in, and within it backs off.
    #[inline(always)]
    fn wish(&self) -> Vectors<S> {
        let (tables, tag) = (self.tables, self.tag);
        let surrounds = tag.has_gait(Gait::Surround);
        let engages = tag.has_gait(Gait::Engage) | surrounds;
        let top = tag
            .has_gait(Gait::Walk)
            .floats(tables.walk.floats(self.kind), self.run);
        let top = top.only(tag.gaits().gt(Gait::Face as i32));
        let far = engages.floats(tables.reach.floats(self.kind), STOP_SHORT);
        let near = tables.keep_distance.floats(self.kind).only(engages);
        let closing = ((self.distance - far + OVERSTEP) * APPROACH)
            .min(top)
            .only(self.distance.gt(far));
        let backing = ((near - self.distance + OVERSTEP) * APPROACH)
            .min(top)
            .only(self.distance.lt(near));
        let wish = self.toward * tag.has_gait(Gait::Flee).floats(-top, closing - backing);
        if !surrounds.any() {
            return wish;
        }
        let round = ((tag.quirks() << 8) - self.bearing).low_half().to_floats();
        let circling = (round * (-angle::RADIANS_PER_STEP * APPROACH) * self.distance)
            .min(top)
            .max(-top);
        wish + self.toward.perp() * circling.only(surrounds & self.distance.lt(far + CIRCLING_BAND))
    }

    /// Bends the wish away from walls, gives way to those ahead, and adds the pushes.
    #[inline(always)]
    fn blend(
        &self,
        wish: Vectors<S>,
        walls_felt: Vectors<S>,
        push: Vectors<S>,
        press: Floats<S>,
    ) -> Vectors<S> {
        let (walks, (course, speed)) = (self.tag.has_gait(Gait::Walk), wish.split());
        let one = speed.1.floats(1.0);
        let pressure = (press * (1.0 / FULL_PRESS)).min(1.0);
        // Feelers only ever bend a course, so they cannot trap a monster short of its aim.
        let swerve = self.tag.has_gait(Gait::Flee).floats(FLEE_SWERVE, SWERVE);
        let bend = walls_felt.dot(course.perp()) * swerve + (pressure * KEEP_RIGHT).only(walks);
        let pace = (one - pressure).max(speed.1.floats(WALKER_PERSISTENCE).only(walks));
        let own = (wish + wish.perp() * bend) * (pace / (bend * bend + 1.0).sqrt());
        let push = push * PUSH;
        let excess = (-push.dot(course) - speed * WALKER_SETBACK)
            .max(0.0)
            .only(walks);
        own + push + course * excess
    }

    #[inline(always)]
    fn accelerate(&self, velocity: Vectors<S>, wanted: Vectors<S>) -> Vectors<S> {
        velocity + (wanted.at_most(self.run) - velocity).at_most(self.run * ACCELERATION)
    }

    /// The pose after one tick of turning toward the aim, or of spinning.
    #[inline(always)]
    fn turn(&self, pose: Ints<S>) -> Ints<S> {
        let rate = self.tables.turn.ints(self.kind);
        let faces = self.tag.gaits().gt(Gait::Wait as i32) & self.distance.gt(TOO_NEAR_TO_FACE);
        let change = faces.ints(
            (self.bearing - pose).low_half().min(rate).max(-rate),
            pose >> 16,
        );
        ((pose + change) & 0xffff) | (pose & !0xffff)
    }
}
