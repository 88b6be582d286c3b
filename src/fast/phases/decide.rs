//! Applies the rules to the monsters that may change, which a mask picks out of all of them.

use super::Percepts;
use crate::base::{Tally, TargetKey};
use crate::fast::store::{Bodies, Column, Identity, Intents, Memories, Tag};
use crate::fast::view::TickView;
use crate::grid::Points;
use crate::model::{Body, Gait, Sense, State};
use crate::nav::field::{Legs, NextLeg};
use crate::rules::{Agent, may_change, runner};
use crate::sim::{Outbox, SimState};
use crate::simd::{Ints, Mask, Simd, dispatch, set_lanes, work_list};

/// How many monsters' cache misses are started together.
const GROUP: usize = 32;

work_list! {
    /// A row that the rules must run for.
    Thinkers of Thinker { index }
}

#[derive(Default)]
pub struct Scratch {
    thinkers: Thinkers,
    legs: Legs,
}

/// What the phase writes.
pub struct Writes<'a> {
    pub intents: &'a mut Intents,
    /// Only the spin.
    pub pose: &'a mut Column,
    /// Only read.
    pub velocity: &'a Column,
    /// Only those of this block's monsters.
    pub memories: &'a Memories,
    pub outbox: &'a mut Outbox,
}

#[inline(never)]
pub fn run(
    view: &TickView,
    bodies: &Bodies,
    percepts: &Percepts,
    mut writes: Writes,
    scratch: &mut Scratch,
    tally: &mut Tally,
) {
    list_thinkers(
        view.isa,
        view.sim,
        bodies,
        percepts,
        writes.intents,
        &mut scratch.thinkers,
    );
    let thinkers = scratch.thinkers.columns().index;
    tally.count(bodies.kinds_of(thinkers), |work, count| {
        work.decisions += count
    });
    for group in thinkers.chunks(GROUP) {
        prefetch(view.sim, bodies, percepts, &writes, group);
        let legs = find_legs(view, bodies, &writes, group, &mut scratch.legs);
        for (place, &index) in group.iter().enumerate() {
            let leg = legs.as_ref().and_then(|legs| legs[place]);
            think(view, bodies, percepts, &mut writes, index, leg);
        }
    }
}

/// Lets allies know, on the next tick, who has something to tell.
#[inline(never)]
pub fn show_who_sees(intents: &Intents, identities: &mut Column) {
    for (identity, &tag) in identities.iter_mut().zip(intents.tag.iter()) {
        *identity = Identity(*identity)
            .seeing(Tag(tag).has_sense(Sense::Sight))
            .0;
    }
}

/// A monster's memory, where its route is, and the route are three cache misses, and the last
/// needs the one before it. Asked for together, a whole group's take little longer than one.
fn prefetch(sim: &SimState, bodies: &Bodies, percepts: &Percepts, writes: &Writes, group: &[i32]) {
    let walks = |index: &&i32| Tag(writes.intents.tag[**index]).gait() == Gait::Walk;
    for &index in group {
        writes.memories.prefetch(bodies.slot(index));
        let sensed = percepts.what[index] & Percepts::TARGET;
        // Anything but a monster's key is some slot too, which does no harm.
        sim.population.prefetch(TargetKey(sensed).slot());
    }
    for &index in group.iter().filter(|_| !sim.swarms.is_empty()) {
        if let Some(swarm) = sim.swarms.group_of(bodies.kind(index)) {
            swarm.field.prefetch(bodies.at(index).tile());
        }
    }
    for &index in group.iter().filter(walks) {
        sim.planner.prefetch(bodies.slot(index));
    }
    for &index in group.iter().filter(walks) {
        sim.planner.route(bodies.slot(index)).prefetch();
    }
}

/// Works out the next legs of a group's swarmers in lanes, a field at a time, if any kind swarms.
fn find_legs(
    view: &TickView,
    bodies: &Bodies,
    writes: &Writes,
    group: &[i32],
    batch: &mut Legs,
) -> Option<[Option<NextLeg>; GROUP]> {
    let sim = view.sim;
    if sim.swarms.is_empty() {
        return None;
    }
    let (mut legs, mut left) = ([None; GROUP], 0_u32);
    for (place, &index) in group.iter().enumerate() {
        left |= u32::from(Tag(writes.intents.tag[index]).state() == State::Swarm) << place;
    }
    let kind = |place: usize| bodies.kind(group[place]);
    while let Some(first) = set_lanes(left).next() {
        let Some(swarm) = sim.swarms.group_of(kind(first)) else {
            left ^= 1 << first;
            continue;
        };
        let bit = |place: usize| u32::from(swarm.includes(kind(place))) << place;
        let (alike, footing) = (set_lanes(left).map(bit).sum(), sim.footing(kind(first)));
        let runners = set_lanes(alike).map(|place| {
            let id = writes.memories.id(bodies.slot(group[place]));
            runner(
                &sim.kinds[kind(place)],
                footing,
                id,
                bodies.at(group[place]),
            )
        });
        batch.find(view.isa, &swarm.field, &footing.walls, runners);
        for (number, place) in set_lanes(alike).enumerate() {
            legs[place] = batch.get(number);
        }
        left ^= alike;
    }
    Some(legs)
}

#[inline(never)]
fn think(
    view: &TickView,
    bodies: &Bodies,
    percepts: &Percepts,
    writes: &mut Writes,
    index: i32,
    leg: Option<NextLeg>,
) {
    let mut memory = writes.memories.get(bodies.slot(index));
    let mut intent = writes.intents.get(writes.pose, index);
    let body = Body {
        at: bodies.at(index),
        velocity: bytemuck::cast(writes.velocity[index]),
        facing: writes.pose[index] as u16,
    };
    let kind = bodies.kind(index);
    Agent::from_parts(
        view.sim,
        kind,
        body,
        &mut intent,
        &mut memory,
        writes.outbox,
    )
    .with_leg(leg)
    .think(percepts.get(index), view);
    writes.intents.set(writes.pose, index, &intent);
    writes.memories.set(&memory);
}

dispatch! {
    /// Lists the monsters that the rules must run for. Each of the others that senses its target
    /// needs only to save the last detected point, which is done here.
    fn list_thinkers(sim: &SimState, bodies: &Bodies, percepts: &Percepts, intents: &mut Intents, thinkers: &mut Thinkers) = list_thinkers_in_lanes
}

#[inline(always)]
fn list_thinkers_in_lanes<S: Simd>(
    simd: S,
    sim: &SimState,
    bodies: &Bodies,
    percepts: &Percepts,
    intents: &mut Intents,
    thinkers: &mut Thinkers,
) {
    let (now, has_removals) = (sim.tick, sim.population.has_removals());
    let mut thinkers = thinkers.refill();
    for index in bodies.starts(simd) {
        let (tag, target) = (intents.tags(simd, index), intents.target.load(simd, index));
        let what = percepts.what.load(simd, index);
        let same = what.eq(Percepts::pack(tag.senses(), target));
        let (follows, old_aim) = (same & what.gt(0), intents.aims(simd, index));
        let aim = Points::new(
            follows.select_ints(percepts.x.load(simd, index), old_aim.x),
            follows.select_ints(percepts.y.load(simd, index), old_aim.y),
        );
        let distance = bodies.places(simd, index).offset_to(aim).length_squared();
        let (wake_tick, wake_distance) = (
            intents.wake_tick.load(simd, index),
            intents.wake_distance.floats(simd, index),
        );
        let mut must_think = !same | may_change(now, wake_tick, wake_distance, distance);
        let waits = tag.has_gait(Gait::Wait);
        if waits.any() {
            let slots = bodies.identities(simd, index).slots();
            must_think = must_think | (waits & sim.planner.has_answered(slots));
        }
        if has_removals {
            must_think = must_think | is_gone(sim, target);
        }
        if sim.population.any_changed_kind {
            // Waking a monster needlessly is harmless, so a target that is no monster needs no mask.
            let slots = target & (TargetKey::PLAYER - 1);
            must_think = must_think | slots.are_in(&sim.population.changed_kind);
        }
        thinkers.push_numbers(simd, must_think.bits(), index);
        // Right after their loads these would be compiled to masked stores, which AMD does slowly.
        intents.aim_x.store(index, aim.x);
        intents.aim_y.store(index, aim.y);
    }
    thinkers.finish_before(bodies.len());
}

/// Which lanes have a target that has left the world.
#[inline(always)]
fn is_gone<S: Simd>(sim: &SimState, target: Ints<S>) -> Mask<S> {
    let (slot, is_monster) = (
        target & (TargetKey::PLAYER - 1),
        target.lt(TargetKey::PLAYER),
    );
    let mut alive = target.is_negative() | (is_monster & sim.population.monsters.are_alive(slot));
    if sim.population.players.slots.has_removals() {
        alive = alive | (!is_monster & sim.population.players.slots.are_alive(slot));
    } else {
        alive = alive | !is_monster;
    }
    !alive
}
