//! What few monsters have. It is kept by slot, and takes no memory in a world that has none of it.

use serde::{Deserialize, Serialize};

use crate::grid::Point;
use crate::model::Command;

/// Where a guard belongs. For a leashed monster with no post, it is where the alert began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Post {
    pub at: Point,
    pub facing: u16,
}

/// A monster's last sight of its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub at: Point,
    pub velocity: [i16; 2],
    pub tick: u32,
}

/// The rules read these tables, and write to them through their [`Outbox`](crate::sim::Outbox).
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub posts: BySlot<Post>,
    /// The stops that each monster patrols.
    pub rounds: BySlot<Box<[Point]>>,
    /// Only for kinds that extrapolate.
    pub sightings: BySlot<Sighting>,
    pub commands: BySlot<Option<Command>>,
}

impl Extras {
    /// Forgets the monster that had this slot.
    pub fn vacate(&mut self, slot: usize) {
        let Self {
            posts,
            rounds,
            sightings,
            commands,
        } = self;
        posts.set(slot, Post::default());
        rounds.set(slot, Box::default());
        sightings.set(slot, Sighting::default());
        commands.set(slot, None);
    }
}

/// A value for each slot. The table grows only when a slot gets something other than the default.
#[derive(Clone, Debug, Default)]
pub struct BySlot<T> {
    values: Vec<T>,
    default: T,
}

impl<T: Default + PartialEq> BySlot<T> {
    #[inline]
    pub fn get(&self, slot: usize) -> &T {
        self.values.get(slot).unwrap_or(&self.default)
    }

    #[inline]
    pub fn set(&mut self, slot: usize, value: T) {
        if let Some(stored) = self.values.get_mut(slot) {
            *stored = value;
        } else if value != self.default {
            self.values.resize_with(slot, T::default);
            self.values.push(value);
        }
    }

    /// The slots that have something other than the default, in order, with their values.
    pub fn entries(&self) -> impl Iterator<Item = (usize, &T)> {
        (self.values.iter().enumerate()).filter(|(_, value)| **value != self.default)
    }
}

impl BySlot<u64> {
    /// Adds the values of these slots to a list.
    pub fn copy(&self, slots: std::ops::Range<usize>, list: &mut Vec<u64>) {
        let len = list.len() + slots.len();
        list.extend(self.values.iter().take(slots.end).skip(slots.start));
        list.resize(len, 0);
    }
}
