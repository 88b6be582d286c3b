//! What the world asks of an engine.

use crate::grid::{Point, Tile};
use crate::mind::{Body, Crumb, Dropper, Monster, State};
use crate::profile::Stopwatch;
use crate::simd::Isa;
use crate::stage::Stage;
use crate::store::Key;

/// What a renderer wants of a monster, and an engine can give without touching its memory.
#[derive(Clone, Copy)]
pub struct Glimpse {
    pub slot: usize,
    pub kind: u8,
    pub state: State,
    pub body: Body,
}

/// The means that a tick may use. They never change its result.
#[derive(Clone, Copy)]
pub struct Means {
    pub isa: Isa,
    /// More than 1 only on a thread of the rayon pool that has them.
    pub threads: usize,
}

/// A store of monsters and trails that can run a tick on them. Monsters go in and out as
/// canonical records, named by their slots.
pub trait Horde: Send + Sync {
    fn insert(&mut self, monster: &Monster);
    /// The stage's roster has already let the slot go.
    fn remove(&mut self, slot: usize);
    fn get(&self, slot: usize) -> Monster;
    fn put(&mut self, monster: &Monster);
    /// Visits the live monsters in no particular order.
    fn glimpse_all(&self, stage: &Stage, visit: &mut dyn FnMut(Glimpse));
    /// Lets `edit` change each live monster whose centre is in the box, in no particular order.
    fn edit_within(
        &mut self,
        corners: [Point; 2],
        stage: &Stage,
        edit: &mut dyn FnMut(&mut Monster),
    );

    /// Starts the trail of a player, or of a monster that has been inserted, newest crumb first.
    fn open_trail(&mut self, owner: Key, dropper: Dropper, crumbs: &[Crumb]);
    fn close_trail(&mut self, owner: Key, now: u32);
    /// The live crumbs, newest first.
    fn trail(&self, owner: Key, now: u32) -> Vec<Crumb>;

    fn set_wall(&mut self, tile: Tile, wall: bool);
    /// Does now whatever the first tick would otherwise have to do for newly inserted monsters.
    fn prepare(&mut self, stage: &Stage, means: Means);
    /// Runs tick `stage.tick`.
    fn step(&mut self, stage: &mut Stage, means: Means, watch: &mut Stopwatch);
    fn boxed_clone(&self) -> Box<dyn Horde>;
}

impl Clone for Box<dyn Horde> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// Whether a point is in the box, edges included.
pub fn is_within(at: Point, [min, max]: [Point; 2]) -> bool {
    (min.x..=max.x).contains(&at.x) && (min.y..=max.y).contains(&at.y)
}
