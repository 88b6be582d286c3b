//! What the world asks of an engine.

use crate::base::{Handle, Stopwatch, TargetKey};
use crate::grid::{Point, TilePos};
use crate::model::{Crumb, DropSchedule, Monster, Slots, State};
use crate::sim::{Area, SimState};
use crate::simd::Isa;

/// What a renderer wants of a monster, and an engine can give without reading its `Memory`.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub struct MonsterSummary {
    pub at: Point,
    pub velocity: [i16; 2],
    pub facing: u16,
    pub kind: u8,
    pub state: State,
}

impl MonsterSummary {
    /// What a buffer holds before it is filled.
    pub const NOBODY: Self = Self {
        at: Point::new(0, 0),
        velocity: [0; 2],
        facing: 0,
        kind: 0,
        state: State::Patrol,
    };
}

/// How many monsters are in each of [`State::ALL`].
pub type StateCounts = [usize; State::ALL.len()];

/// Adds the monsters that have these handles to a list.
pub type ReadMonsters<'a> = Box<dyn Fn(&[Handle], &mut Vec<Monster>) + 'a>;

/// The instructions and threads that a tick may use. They never change its result.
#[derive(Clone, Copy)]
pub struct ExecContext {
    pub isa: Isa,
    /// More than 1 only on a thread of the rayon pool that has them.
    pub threads: usize,
}

/// A store of monsters and trails that can run a tick on them. Monsters go in and out as
/// whole [`Monster`] structs, and are named by their slots.
pub trait Backend: Send + Sync {
    /// Monsters in up to this many slots are about to be inserted, and [`Self::prepare`] will follow.
    fn expect_crowd(&mut self, _slots: usize) {}
    fn insert(&mut self, monster: &Monster);
    /// The slot has already been released in [`SimState::monsters`].
    fn remove(&mut self, slot: usize);
    fn get(&self, slot: usize) -> Monster;
    /// [`Self::get`] for whoever wants them all. An engine may make ready by a pass over them.
    fn reader(&self, _sim: &SimState) -> ReadMonsters<'_> {
        Box::new(|ids, monsters| monsters.extend(ids.iter().map(|id| self.get(id.slot()))))
    }
    /// Replaces a monster that has been inserted.
    fn put(&mut self, monster: &Monster);
    /// Writes each live monster at its slot. The other slots may get anything.
    fn summarise(&self, by_slot: &mut [MonsterSummary]);
    fn state_counts(&self, sim: &SimState) -> StateCounts;
    /// Visits each live monster whose centre is in the box, with its slot, in no particular order.
    fn find(&self, sim: &SimState, area: Area, visit: &mut dyn FnMut(usize, MonsterSummary));
    /// Visits each live monster of the kinds that have their bits set, with its slot, in no particular
    /// order.
    fn find_kinds(&self, slots: &Slots, kinds: u64, visit: &mut dyn FnMut(usize, Point));
    /// Lets `edit` change each wanted monster whose centre is in the box, in no particular order.
    fn edit_within(
        &mut self,
        area: Area,
        sim: &SimState,
        is_wanted: &dyn Fn(MonsterSummary) -> bool,
        edit: &mut dyn FnMut(&mut Monster),
    );

    /// Starts the trail of a player, or of a monster that has been inserted, newest crumb first.
    fn open_trail(&mut self, owner: TargetKey, schedule: DropSchedule, crumbs: &[Crumb]);
    fn close_trail(&mut self, owner: TargetKey, now: u32);
    /// The live crumbs, newest first.
    fn trail(&self, owner: TargetKey, now: u32) -> Vec<Crumb>;

    /// The tile has already changed in [`SimState::map`].
    fn note_tile(&mut self, sim: &SimState, tile: TilePos);
    /// Does now whatever the first tick would otherwise have to do for newly inserted monsters.
    fn prepare(&mut self, sim: &SimState, exec: ExecContext);
    /// Runs tick `sim.tick`.
    fn step(&mut self, sim: &mut SimState, exec: ExecContext, watch: &mut Stopwatch);
    fn boxed_clone(&self) -> Box<dyn Backend>;
}

impl Clone for Box<dyn Backend> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}
