//! Which handles are alive.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use crate::base::{ColdSort, Handle};
use crate::simd::{Ints, Mask, Simd};
use crate::{Error, Result};

/// Hands out handles, and recycles their slots. A slot is an index into the tables that have an
/// entry for each monster, or for each player.
#[derive(Clone, Debug, Default)]
pub struct Slots {
    /// Each slot's latest holder, alive or not.
    handles: Vec<Handle>,
    alive: FixedBitSet,
    len: usize,
    next_number: u64,
    free: Vec<u32>,
    /// Slots freed since the last tick. See [`TargetKey`](crate::base::TargetKey) for why they wait.
    vacated: Vec<u32>,
}

/// [`Slots`] as a snapshot stores them. A slot that is neither free nor vacated is in use.
#[derive(Default, Serialize, Deserialize)]
pub struct SlotsRecord {
    pub handles: Vec<Handle>,
    pub next_number: u64,
    pub free: Vec<u32>,
    pub vacated: Vec<u32>,
}

impl Slots {
    pub fn record(&self) -> SlotsRecord {
        let Self {
            handles,
            next_number,
            free,
            vacated,
            ..
        } = self.clone();
        SlotsRecord {
            handles,
            next_number,
            free,
            vacated,
        }
    }

    pub fn restore(
        SlotsRecord {
            handles,
            next_number,
            free,
            vacated,
        }: SlotsRecord,
    ) -> Result<Self> {
        let mut alive = FixedBitSet::with_capacity(handles.len());
        alive.insert_range(..);
        for &slot in free
            .iter()
            .chain(&vacated)
            .filter(|&&slot| (slot as usize) < handles.len())
        {
            alive.remove(slot as usize);
        }
        let len = alive.count_ones(..);
        let is_in_place = |(slot, handle): (usize, &Handle)| {
            handle.slot() == slot && handle.number() < next_number
        };
        let adds_up =
            len + free.len() + vacated.len() == handles.len() && next_number <= Handle::NUMBERS;
        if !adds_up || !handles.iter().enumerate().all(is_in_place) {
            return Err(Error::invalid("its handles do not add up"));
        }
        Ok(Self {
            handles,
            alive,
            len,
            next_number,
            free,
            vacated,
        })
    }

    /// A new handle, unless `limit` of `what` are alive already.
    pub fn admit(&mut self, limit: usize, what: &str) -> Result<Handle> {
        let slot = self
            .free
            .last()
            .map_or(self.handles.len(), |&slot| slot as usize);
        if self.len >= limit {
            return Err(Error::invalid(format!(
                "a world holds at most {limit} {what}"
            )));
        }
        if slot == Handle::SLOTS || self.next_number == Handle::NUMBERS {
            return Err(Error::invalid(format!(
                "out of handles for {what}: at most {} may be added between two ticks, and {} in all",
                Handle::SLOTS - limit,
                Handle::NUMBERS
            )));
        }
        let handle = Handle::new(self.next_number, slot);
        match self.free.pop() {
            Some(_) => self.handles[slot] = handle,
            None => self.handles.push(handle),
        }
        self.alive.grow_and_insert(slot);
        self.next_number += 1;
        self.len += 1;
        Ok(handle)
    }

    /// Ends the life of a handle that is alive.
    pub fn release(&mut self, handle: Handle) {
        self.alive.remove(handle.slot());
        self.vacated.push(handle.slot() as u32);
        self.len -= 1;
    }

    /// Lets the slots vacated before this tick be used again.
    pub fn end_tick(&mut self) {
        self.free.append(&mut self.vacated);
    }

    /// Whether any handle has gone stale since the last tick.
    pub fn has_removals(&self) -> bool {
        !self.vacated.is_empty()
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn contains(&self, handle: Handle) -> bool {
        self.is_alive(handle.slot()) && self.handles[handle.slot()] == handle
    }

    #[inline]
    pub fn is_alive(&self, slot: usize) -> bool {
        self.alive.contains(slot)
    }

    /// [`Self::is_alive`] for each lane.
    #[inline(always)]
    pub fn are_alive<S: Simd>(&self, slots: Ints<S>) -> Mask<S> {
        slots.are_in(&self.alive)
    }

    /// How many slots have ever been used.
    pub fn capacity(&self) -> usize {
        self.handles.len()
    }

    /// The slot's latest holder.
    #[inline]
    pub fn handle(&self, slot: usize) -> Handle {
        self.handles[slot]
    }

    /// Each slot's latest holder.
    pub fn handles(&self) -> &[Handle] {
        &self.handles
    }

    /// The stretches of slots that are in use.
    pub fn live_runs(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        let ends = self.alive.zeroes().chain([self.alive.len()]);
        let runs = ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end));
        runs.filter(|run| !run.is_empty())
    }

    /// The slots in use, in no order that may show in a tick's result.
    pub fn live_slots(&self) -> impl Iterator<Item = usize> + '_ {
        self.alive.ones()
    }

    /// The live handles in the order of their slots.
    pub fn in_slot_order(&self) -> impl Iterator<Item = Handle> + '_ {
        self.live_slots().map(|slot| self.handles[slot])
    }

    /// The live handles in the order of spawning.
    pub fn in_spawn_order(&self) -> Vec<Handle> {
        let mut handles: Vec<_> = self.in_slot_order().collect();
        // Slots are first given out in that order, and this sort makes use of what is left of it.
        handles.cold_sort();
        handles
    }
}
