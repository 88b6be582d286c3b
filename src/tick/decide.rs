//! Applies the rules to the monsters that may change, which a mask picks out of all of them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::horde::{Memories, locate};
use super::{CHUNK, FastHorde, Percepts};
use crate::grid::{Point, Points};
use crate::mind::{Body, Gait, Mind, Monster, Outbox, Whereabouts, stirs};
use crate::profile::Counters;
use crate::simd::{Ints, Isa, List, Mask, Simd, dispatch};
use crate::stage::Stage;
use crate::store::{Columns, Key, PAD, Tag, unpack};

/// Monsters whose memories are fetched together: few enough that none is evicted before its turn.
const THINKERS: usize = 32;

#[derive(Default)]
pub struct Scratch {
    stirred: List<1>,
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
pub fn run(horde: &mut FastHorde, stage: &Stage, isa: Isa, counters: &mut Counters) {
    let FastHorde {
        rows,
        memories,
        row_of,
        findings,
        crew,
        ..
    } = horde;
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
    let whereabouts = |wanted: usize| bodies.get(locate(row_of, &slot[..len], wanted));
    let chunks = percepts.map(|(rows, found)| Chunk {
        first: rows.start - PAD,
        len: rows.len(),
        intents: columns.split_off(CHUNK),
        percepts: Percepts::new(found),
    });
    let decisions = AtomicU64::new(0);
    crew.share(chunks, |worker, mut chunk| {
        let stirred = &mut worker.decide.stirred;
        list_stirred(isa, stage, &bodies, &mut chunk, stirred);
        decisions.fetch_add(stirred.len() as u64, Relaxed);
        for indices in stirred.column(0).chunks(THINKERS) {
            chunk.think(
                indices,
                stage,
                (&bodies, memories, &whereabouts),
                &mut worker.outbox,
            );
        }
    });
    counters.decisions = decisions.into_inner();
}

impl Chunk<'_> {
    #[inline(never)]
    fn think(
        &mut self,
        indices: &[i32],
        stage: &Stage,
        (bodies, memories, whereabouts): (&Bodies, &Memories, Whereabouts),
        outbox: &mut Outbox,
    ) {
        let slot = |index: i32| bodies.slot[self.first + index as usize] as usize;
        // Each memory is a cache miss; asked for together, they arrive together.
        let walks = |index: &&i32| self.intents.tag(**index as usize).gait() == Gait::Walk;
        indices
            .iter()
            .for_each(|&index| memories.prefetch(slot(index)));
        for &index in indices.iter().filter(walks) {
            stage.planner.prefetch(slot(index));
        }
        for &index in indices.iter().filter(walks) {
            stage.planner.route(slot(index)).prefetch();
        }
        for &index in indices {
            let (mut memory, index) = (memories.lock(slot(index)), index as usize);
            let mut monster = Monster {
                kind: self.intents.tag(index).kind(),
                body: bodies.get(self.first + index),
                intent: self.intents.intent(index),
                memory: *memory,
            };
            Mind::new(stage, &mut monster, outbox).think(self.percepts.get(index), whereabouts);
            self.intents.set_intent(index, &monster.intent);
            *memory = monster.memory;
        }
    }
}

dispatch! {
    /// Lists the monsters that the rules must run for. Each of the others that senses its target
    /// needs only to save the last detected point, which is done here.
    fn list_stirred(stage: &Stage, bodies: &Bodies, chunk: &mut Chunk, stirred: &mut List<1>) = list_stirred_in_lanes
}

#[inline(always)]
fn list_stirred_in_lanes<S: Simd>(
    simd: S,
    stage: &Stage,
    bodies: &Bodies,
    chunk: &mut Chunk,
    stirred: &mut List<1>,
) {
    let Chunk {
        first,
        len,
        intents,
        percepts,
    } = chunk;
    stirred.clear();
    for index in (0..*len).step_by(S::LANES) {
        let (tag, target) = (
            Tag(simd.load(intents.tag, index)),
            simd.load(intents.target, index),
        );
        let what = simd.load(percepts.what, index);
        let same = what.eq(((tag.senses() << Key::BITS) | target).only(tag.senses().gt(0)));
        let follows = same & what.gt(0);
        let aim = Points {
            x: follows.ints(
                simd.load(percepts.x, index),
                simd.load(intents.aim_x, index),
            ),
            y: follows.ints(
                simd.load(percepts.y, index),
                simd.load(intents.aim_y, index),
            ),
        };
        aim.x.store(intents.aim_x, index);
        aim.y.store(intents.aim_y, index);

        let at = Points {
            x: simd.load(bodies.x, *first + index),
            y: simd.load(bodies.y, *first + index),
        };
        let (wake, trip) = (
            simd.load(intents.wake, index),
            simd.load(intents.trip, index).as_floats(),
        );
        let mut must_think =
            !same | stirs(stage.tick, wake, trip, at.offset_to(aim).length_squared());
        let waits = tag.has_gait(Gait::Wait);
        if waits.any() {
            must_think = must_think
                | (waits
                    & stage
                        .planner
                        .has_answered(simd.load(bodies.slot, *first + index)));
        }
        if stage.has_losses() {
            must_think = must_think | is_gone(stage, target);
        }
        stirred.push_lanes(
            must_think & simd.before(index, *len),
            [simd.count_from(index)],
        );
    }
}

#[inline(always)]
fn is_gone<S: Simd>(stage: &Stage, target: Ints<S>) -> Mask<S> {
    let (slot, is_monster) = (target & (Key::PLAYER - 1), target.lt(Key::PLAYER));
    let mut alive = target.lt(0) | (is_monster & stage.monsters.are_alive(slot));
    if stage.players.roster.has_losses() {
        alive = alive | (!is_monster & stage.players.roster.are_alive(slot));
    } else {
        alive = alive | !is_monster;
    }
    !alive
}
