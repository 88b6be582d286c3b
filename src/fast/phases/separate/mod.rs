//! Sums the pushes on each body from those that overlap it.
//!
//! Most neighbours are in a body's own strip and block. Only bodies near the edge of either look
//! beyond it. The sums are integers, so their order never shows.
//!
//! The pushes from those ahead of a body in its own queue are summed apart, as its press.

mod across;
mod along;
mod piles;
mod stance;

use crate::fast::store::{Bodies, Column, Intents, NearPlayer, NearPlayers, VectorColumn};
use crate::fast::view::TickView;
use crate::grid::Points;
use crate::model::motion::{DEEPEST, unstacking_push};
use crate::model::{Gait, Players};
use crate::simd::{Floats, Ints, Mask, Simd, Vectors, dispatch, set_lanes};
pub use stance::{Stances, take_stances};

/// The way from each body to its aim. `steer` needs it too.
#[derive(Default)]
pub struct ToAims {
    pub direction: VectorColumn,
    /// The bits of a float.
    pub distance: Column,
}

impl ToAims {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, index: usize) -> (Vectors<S>, Floats<S>) {
        (
            self.direction.load(simd, index),
            self.distance.floats(simd, index),
        )
    }
}

/// The sum of the pushes on each body.
#[derive(Default)]
pub struct Pushes {
    pub x: Column,
    pub y: Column,
    /// How much of the pushing comes from those ahead of it in its queue.
    pub press: Column,
}

#[derive(Default)]
pub struct Scratch {
    /// The bits of each body's radius.
    radius: Column,
    /// The bits of its mass, if masses differ.
    mass: Column,
    /// The unit vector against each body's travel: a push along it presses on the body from ahead.
    back: VectorColumn,
    /// Nonzero for a body that lies exactly on another monster. All zero between blocks.
    is_stacked: Column,
    along: along::Scratch,
    across: across::Scratch,
    near_players: NearPlayers,
}

/// One block's bodies, as they are pushed.
#[derive(Clone, Copy)]
struct Crowd<'a> {
    view: &'a TickView<'a>,
    bodies: &'a Bodies,
    radius: &'a Column,
    mass: Option<&'a Column>,
    back: &'a VectorColumn,
    stances: &'a Stances,
}

#[inline(never)]
pub fn run(
    view: &TickView,
    bodies: &Bodies,
    intents: &Intents,
    stances: &Stances,
    to_aims: &mut ToAims,
    pushes: &mut Pushes,
    scratch: &mut Scratch,
) {
    describe_bodies(view.isa, view, bodies, intents, to_aims, scratch);
    let Scratch {
        radius,
        mass,
        back,
        is_stacked,
        along,
        across,
        near_players,
    } = scratch;
    let crowd = Crowd {
        view,
        bodies,
        radius,
        mass: view.tables.mass.as_ref().map(|_| &*mass),
        back,
        stances,
    };
    let any_along = along::push(view.isa, &crowd, pushes, is_stacked, along);
    let any_across = across::push(view.isa, &crowd, pushes, is_stacked, across);
    if any_along || any_across {
        for index in (0..bodies.len() as i32).filter(|&index| is_stacked[index] != 0) {
            crowd.unstack(index, pushes);
        }
        is_stacked.fill(0);
    }
    let reach = Players::RADIUS as i32 + view.tables.longest_touch / 2;
    view.players
        .list_near(view.isa, view.strips, bodies.rows(), reach, near_players);
    push_from_players(view.isa, &crowd, &near_players.found, pushes);
}

dispatch! {
    fn describe_bodies(view: &TickView, bodies: &Bodies, intents: &Intents, to_aims: &mut ToAims, scratch: &mut Scratch) = describe_in_lanes
}

#[inline(always)]
fn describe_in_lanes<S: Simd>(
    simd: S,
    view: &TickView,
    bodies: &Bodies,
    intents: &Intents,
    to_aims: &mut ToAims,
    scratch: &mut Scratch,
) {
    let radii = &view.tables.radius;
    for index in bodies.starts(simd) {
        let tag = intents.tags(simd, index);
        let (direction, distance) = bodies
            .places(simd, index)
            .offset_to(intents.aims(simd, index))
            .split();
        to_aims.direction.store(index, direction);
        to_aims.distance.store(index, distance.as_bits());
        let seeks = !tag.has_gait(Gait::Flee);
        scratch.back.store(
            index,
            Vectors::new(direction.x.negate_if(seeks), direction.y.negate_if(seeks)),
        );
        scratch.radius.store(index, radii.ints(tag.kinds()));
    }
    if let Some(masses) = &view.tables.mass {
        for index in bodies.starts(simd) {
            let kinds = intents.tags(simd, index).kinds();
            scratch.mass.store(index, masses.ints(kinds));
        }
    }
}

/// One other body's push on each lane: as long as the overlap, up to a limit, and away from it.
#[derive(Clone, Copy)]
struct Contact<S: Simd> {
    push: Vectors<S>,
    /// Whether the one lies exactly on the other.
    stacked: Mask<S>,
}

impl<S: Simd> Contact<S> {
    #[inline(always)]
    fn new(away: Vectors<S>, radii: Floats<S>, active: Mask<S>) -> Self {
        let distance = away.length();
        let depth = (radii - distance).min(DEEPEST).max(0.0).only(active);
        Self {
            push: away * (depth / distance.max(1.0)),
            stacked: active & distance.le(0.0),
        }
    }
}

/// What a push adds to the sums in x and in y, and to the press, of bodies with these backs.
#[inline(always)]
fn sums<S: Simd>(push: Vectors<S>, back: Vectors<S>, queues: Mask<S>) -> [Ints<S>; 3] {
    [
        push.x.truncate(),
        push.y.truncate(),
        push.dot(back).max(0.0).truncate().only(queues),
    ]
}

/// [`sums`] for the bodies that it comes from.
#[inline(always)]
fn opposite_sums<S: Simd>(push: Vectors<S>, back: Vectors<S>, queues: Mask<S>) -> [Ints<S>; 3] {
    [
        -push.x.truncate(),
        -push.y.truncate(),
        -push.dot(back).min(0.0).truncate().only(queues),
    ]
}

impl Pushes {
    #[inline(always)]
    fn columns(&mut self) -> [&mut Column; 3] {
        [&mut self.x, &mut self.y, &mut self.press]
    }

    #[inline(always)]
    fn clear(&mut self, simd: impl Simd, index: usize) {
        for column in self.columns() {
            column.store(index, simd.ints(0));
        }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, index: usize, sums: [Ints<S>; 3]) {
        for (column, lanes) in self.columns().into_iter().zip(sums) {
            column.store(index, column.load(lanes.1, index) + lanes);
        }
    }

    #[inline(always)]
    fn add_one(&mut self, index: i32, sums: [i32; 3]) {
        for (column, sum) in self.columns().into_iter().zip(sums) {
            column[index] = column[index].wrapping_add(sum);
        }
    }
}

impl Crowd<'_> {
    #[cold]
    fn unstack(&self, index: i32, pushes: &mut Pushes) {
        let sim = self.view.sim;
        let [x, y] = unstacking_push(
            sim.random_for(sim.population.monsters.handle(self.bodies.slot(index))),
        );
        pushes.add_one(index, [x, y, 0]);
    }
}

dispatch! {
    fn push_from_players(crowd: &Crowd, near: &[NearPlayer], pushes: &mut Pushes) = players_in_lanes
}

#[inline(always)]
fn players_in_lanes<S: Simd>(simd: S, crowd: &Crowd, near: &[NearPlayer], pushes: &mut Pushes) {
    let bodies = crowd.bodies;
    for player in near {
        let indices = player.indices.clone();
        let player = Points::splat(simd, player.at);
        for index in simd.starts(indices.clone()) {
            let radii = crowd.radius.floats(simd, index) + Players::RADIUS;
            let away = player.offset_to(bodies.places(simd, index));
            let contact = Contact::new(away, radii, simd.tail_mask(index, indices.end));
            let queues = crowd.stances.load(simd, index).queues_behind_players();
            pushes.add(
                index,
                sums(contact.push, crowd.back.load(simd, index), queues),
            );
            for lane in set_lanes(contact.stacked.bits()) {
                crowd.unstack((index + lane) as i32, pushes);
            }
        }
    }
}
