//! The cold half of each monster, by slot, so that sorting never moves it.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::base::Handle;
use crate::grid::Point;
use crate::model::{Errand, Memory, Sighting};

/// The `x` of the goal of a monster that has none.
const NO_GOAL: i32 = i32::MIN;
const WORDS: usize = 16;

/// One cache line. A block's monsters have scattered slots, and atomics let the workers write to
/// those in safe code. No two ever want the same one, so these are plain loads and stores.
#[derive(Default)]
#[repr(align(64))]
struct Cell([AtomicU32; WORDS]);

#[derive(Default)]
pub struct Memories(Vec<Cell>);

impl Memories {
    #[inline]
    pub fn get(&self, slot: usize) -> Memory {
        decode(self.0[slot].words())
    }

    /// Replaces the memory of a slot that has had one.
    #[inline]
    pub fn set(&self, memory: &Memory) {
        for (cell, word) in self.0[memory.id.slot()].0.iter().zip(encode(memory)) {
            cell.store(word, Relaxed);
        }
    }

    pub fn insert(&mut self, memory: &Memory) {
        self.0
            .resize_with(self.0.len().max(memory.id.slot() + 1), Cell::default);
        self.set(memory);
    }

    #[inline]
    pub fn prefetch(&self, slot: usize) {
        crate::simd::prefetch_at(&self.0, slot);
    }
}

impl Cell {
    #[inline(always)]
    fn words(&self) -> [u32; WORDS] {
        self.0.each_ref().map(|word| word.load(Relaxed))
    }
}

impl Clone for Memories {
    fn clone(&self) -> Self {
        Self(
            self.0
                .iter()
                .map(|cell| Cell(cell.words().map(AtomicU32::new)))
                .collect(),
        )
    }
}

#[inline(always)]
fn encode(memory: &Memory) -> [u32; WORDS] {
    let Memory {
        id,
        goal,
        timer,
        steady_until,
        ready,
        distress,
        distress_since,
        mark,
        sighting,
        leg,
        stalls,
        hugs_corner,
        is_diverted,
        errand,
        stop,
        evictions,
        is_rerouting,
        is_leashed,
        is_baffled,
        has_claimed,
    } = *memory;
    let [id_low, id_high]: [u32; 2] = bytemuck::cast(id);
    let goal = goal.unwrap_or(Point::new(NO_GOAL, 0));
    let flags = u32::from(hugs_corner)
        | u32::from(is_diverted) << 1
        | u32::from(is_rerouting) << 2
        | u32::from(is_leashed) << 3
        | u32::from(has_claimed) << 4
        | u32::from(is_baffled) << 5;
    [
        id_low,
        id_high,
        goal.x as u32,
        goal.y as u32,
        timer,
        steady_until,
        ready,
        distress,
        distress_since,
        mark.to_bits(),
        sighting.at.x as u32,
        sighting.at.y as u32,
        bytemuck::cast(sighting.velocity),
        sighting.tick,
        u32::from(leg) | u32::from(stalls) << 16 | flags << 24,
        u32::from(stop) | u32::from(evictions) << 16 | (errand as u32) << 24,
    ]
}

#[inline(always)]
fn decode(words: [u32; WORDS]) -> Memory {
    let [
        id_low,
        id_high,
        goal_x,
        goal_y,
        timer,
        steady_until,
        ready,
        distress,
        distress_since,
        mark,
        seen_x,
        seen_y,
        seen_velocity,
        seen_tick,
        small,
        duty,
    ] = words;
    let id = u64::from(id_high) << 32 | u64::from(id_low);
    let point = |x: u32, y: u32| Point::new(x as i32, y as i32);
    Memory {
        id: Handle::new(id / Handle::SLOTS as u64, id_low as usize % Handle::SLOTS),
        goal: Some(point(goal_x, goal_y)).filter(|goal| goal.x != NO_GOAL),
        timer,
        steady_until,
        ready,
        distress,
        distress_since,
        mark: f32::from_bits(mark),
        sighting: Sighting {
            at: point(seen_x, seen_y),
            velocity: bytemuck::cast(seen_velocity),
            tick: seen_tick,
        },
        leg: small as u16,
        stalls: (small >> 16) as u8,
        hugs_corner: small >> 24 & 1 == 1,
        is_diverted: small >> 25 & 1 == 1,
        is_rerouting: small >> 26 & 1 == 1,
        is_leashed: small >> 27 & 1 == 1,
        is_baffled: small >> 29 & 1 == 1,
        has_claimed: small >> 28 & 1 == 1,
        stop: duty as u16,
        evictions: (duty >> 16) as u8,
        errand: Errand::ALL[(duty >> 24) as usize],
    }
}
