//! Applies the rules to the monsters that may change, which a mask picks out of all of them.

use crate::base::{Tally, TargetKey};
use crate::fast::backend::{Memories, locate};
use crate::fast::store::{Columns, PAD, Tag, unpack};
use crate::fast::{CHUNK, FastBackend, Percepts};
use crate::grid::{Point, Points};
use crate::model::{Body, Gait, Monster};
use crate::rules::{Agent, BodyLookup, may_change};
use crate::sim::{Outbox, SimState};
use crate::simd::{Ints, Isa, List, Mask, Simd, dispatch, prefetch_at, same_length};

/// How many monsters' turns it takes for a cache line to arrive.
const LEAD: usize = 8;

#[derive(Default)]
pub struct Scratch {
    stirred: List<1>,
    pub tally: Tally,
}

/// What this phase reads of all monsters, and does not write.
struct Bodies<'a> {
    x: &'a [i32],
    y: &'a [i32],
    velocity: &'a [i32],
    slot: &'a [i32],
}

impl Bodies<'_> {
    fn get(&self, index: usize) -> Body {
        // The rules never read a facing.
        Body {
            at: Point::new(self.x[index], self.y[index]),
            velocity: unpack(self.velocity[index]),
            facing: 0,
        }
    }
}

/// One task.
struct Chunk<'a> {
    /// How many monsters come before it, and how many it has.
    first: usize,
    len: usize,
    /// Its intents. The columns of [`Bodies`] are empty here.
    intents: Columns<&'a mut [i32]>,
    percepts: Percepts<'a>,
}

#[inline(never)]
pub fn run(backend: &mut FastBackend, sim: &SimState, isa: Isa) {
    let FastBackend {
        rows,
        memories,
        row_of,
        findings,
        workers,
        ..
    } = backend;
    let (len, percepts) = (rows.len(), findings.chunks(rows));
    let mut columns = rows.writable();
    let [x, y, velocity, slot] = [
        &mut columns.x,
        &mut columns.y,
        &mut columns.velocity,
        &mut columns.slot,
    ]
    .map(|column| &*std::mem::take(column));
    let bodies = Bodies {
        x,
        y,
        velocity,
        slot,
    };
    let body_of = |wanted: usize| bodies.get(locate(row_of, &slot[..len], wanted));
    let chunks = percepts.map(|(rows, found)| Chunk {
        first: rows.start - PAD,
        len: rows.len(),
        intents: columns.split_off(CHUNK),
        percepts: Percepts::new(found),
    });
    workers.for_each_task(chunks, |worker, mut chunk| {
        let Scratch { stirred, tally } = &mut worker.decide;
        list_stirred(isa, sim, &bodies, &mut chunk, stirred);
        let kind = |&index: &i32| chunk.intents.tag(index as usize).kind();
        tally.count(stirred.column(0).iter().map(kind), |work, count| {
            work.decisions += count
        });
        let shared = (&bodies, &*memories, &body_of as BodyLookup);
        chunk.think(stirred.column(0), sim, shared, &mut worker.outbox);
    });
}

impl Chunk<'_> {
    #[inline(never)]
    fn think(
        &mut self,
        indices: &[i32],
        sim: &SimState,
        (bodies, memories, body_of): (&Bodies, &Memories, BodyLookup),
        outbox: &mut Outbox,
    ) {
        let slot = |index: i32| bodies.slot[self.first + index as usize] as usize;
        // A monster's memory, where its route is, and the route are three cache misses. Each is
        // asked for some turns ahead, and the last needs the one before it.
        for step in 0..indices.len() + 2 * LEAD {
            let behind = |lag: usize| indices.get(step.wrapping_sub(lag)).copied();
            let walks = |index: &i32| self.intents.tag(*index as usize).gait() == Gait::Walk;
            if let Some(index) = behind(0) {
                memories.prefetch(slot(index));
                sim.planner.prefetch(slot(index));
                prefetch_at(self.intents.pose, index as usize);
                prefetch_at(bodies.velocity, self.first + index as usize);
            }
            if let Some(index) = behind(LEAD).filter(walks) {
                sim.planner.route(slot(index)).prefetch();
            }
            let Some(index) = behind(2 * LEAD) else {
                continue;
            };
            let (mut memory, index) = (memories.lock(slot(index)), index as usize);
            let mut monster = Monster {
                kind: self.intents.tag(index).kind(),
                body: bodies.get(self.first + index),
                intent: self.intents.intent(index),
                memory: *memory,
            };
            Agent::new(sim, &mut monster, outbox).think(self.percepts.get(index), body_of);
            self.intents.set_intent(index, &monster.intent);
            *memory = monster.memory;
        }
    }
}

dispatch! {
    /// Lists the monsters that the rules must run for. Each of the others that senses its target
    /// needs only to save the last detected point, which is done here.
    fn list_stirred(sim: &SimState, bodies: &Bodies, chunk: &mut Chunk, stirred: &mut List<1>) = list_stirred_in_lanes
}

#[inline(always)]
fn list_stirred_in_lanes<S: Simd>(
    simd: S,
    sim: &SimState,
    bodies: &Bodies,
    chunk: &mut Chunk,
    stirred: &mut List<1>,
) {
    let (len, has_removals) = (chunk.len, sim.has_removals());
    let Columns {
        tag,
        target,
        wake_tick,
        wake_distance,
        aim_x,
        aim_y,
        ..
    } = &mut chunk.intents;
    let (Percepts { what, x, y }, first) = (&chunk.percepts, chunk.first);
    let alarms = same_length([tag, target, wake_tick, wake_distance, what, x, y]);
    let places = [bodies.x, bodies.y, bodies.slot].map(|column| &column[first..][..tag.len()]);
    let (aim_x, aim_y) = (&mut aim_x[..tag.len()], &mut aim_y[..tag.len()]);
    let mut stirred = stirred.refill(len);
    for index in simd.starts(0..len) {
        let [tag, target, wake_tick, wake_distance, what, x, y] = simd.load_each(alarms, index);
        let tag = Tag(tag);
        let same = what.eq(((tag.senses() << TargetKey::BITS) | target).only(tag.senses().gt(0)));
        let follows = same & what.gt(0);
        let aim = Points {
            x: follows.select_ints(x, simd.load(aim_x, index)),
            y: follows.select_ints(y, simd.load(aim_y, index)),
        };
        let [x, y, slot] = simd.load_each(places, index);
        let distance = Points { x, y }.offset_to(aim).length_squared();
        let mut must_think =
            !same | may_change(sim.tick, wake_tick, wake_distance.as_floats(), distance);
        let waits = tag.has_gait(Gait::Wait);
        if waits.any() {
            must_think = must_think | (waits & sim.planner.has_answered(slot));
        }
        if has_removals {
            must_think = must_think | is_gone(sim, target);
        }
        stirred.push_lanes(
            must_think & simd.tail_mask(index, len),
            [simd.count_from(index)],
        );
        // Right after their loads these would be compiled to masked stores, which AMD does slowly.
        aim.x.store(aim_x, index);
        aim.y.store(aim_y, index);
    }
}

#[inline(always)]
fn is_gone<S: Simd>(sim: &SimState, target: Ints<S>) -> Mask<S> {
    let (slot, is_monster) = (
        target & (TargetKey::PLAYER - 1),
        target.lt(TargetKey::PLAYER),
    );
    let mut alive = target.lt(0) | (is_monster & sim.monsters.are_alive(slot));
    if sim.players.slots.has_removals() {
        alive = alive | (!is_monster & sim.players.slots.are_alive(slot));
    } else {
        alive = alive | !is_monster;
    }
    !alive
}
