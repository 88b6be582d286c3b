//! All the monsters as parallel slices, for a renderer.

use glam::Vec2;

use super::read::velocity;
use super::{KindId, World};
use crate::base::MonsterId;
use crate::grid::{Point, angle};
use crate::model::{State, TICKS_PER_SECOND};
use crate::sim::MonsterColumns;

/// Every monster, as slices of equal length that bytemuck can cast to bytes for a renderer.
/// The order is the same in all of them, and changes from tick to tick.
#[derive(Clone, Debug, Default)]
pub struct Monsters {
    ids: Vec<MonsterId>,
    user_data: Vec<u64>,
    kinds: Vec<KindId>,
    positions: Vec<Vec2>,
    velocities: Vec<Vec2>,
    facings: Vec<f32>,
    states: Vec<State>,
    slots: Vec<u32>,
}

impl Monsters {
    /// Their handles.
    pub fn ids(&self) -> &[MonsterId] {
        &self.ids
    }

    /// The numbers given to [`World::set_user_data`].
    pub fn user_data(&self) -> &[u64] {
        &self.user_data
    }

    /// Their kinds.
    pub fn kinds(&self) -> &[KindId] {
        &self.kinds
    }

    /// Their centres, in tiles.
    pub fn positions(&self) -> &[Vec2] {
        &self.positions
    }

    /// Their velocities over the last tick, in tiles a second.
    pub fn velocities(&self) -> &[Vec2] {
        &self.velocities
    }

    /// Their facings, in degrees from 0 to 360.
    pub fn facings(&self) -> &[f32] {
        &self.facings
    }

    /// Their states.
    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// Their centres this fraction of the way through the last tick, for smooth drawing.
    pub fn interpolated(&self, fraction: f32) -> impl ExactSizeIterator<Item = Vec2> + '_ {
        let seconds_back = (1.0 - fraction) / TICKS_PER_SECOND as f32;
        self.positions
            .iter()
            .zip(&self.velocities)
            .map(move |(&at, &velocity)| at - velocity * seconds_back)
    }

    pub(super) fn refill(&mut self, world: &World) {
        self.slots.clear();
        self.kinds.clear();
        self.positions.clear();
        self.velocities.clear();
        self.facings.clear();
        self.states.clear();
        (world.backend).for_each_run(&world.sim, &mut |run| self.append(&run));
        // Slots are scattered. With a pass to itself, each table by slot stays in the cache.
        let (handles, slots) = (world.sim.population.monsters.handles(), self.slots.iter());
        self.ids.clear();
        (self.ids).extend(slots.map(|&slot| MonsterId(handles[slot as usize])));
        world.user_data.gather(&self.slots, &mut self.user_data);
    }

    /// A loop for each column, which the compiler does in vectors.
    fn append(&mut self, run: &MonsterColumns) {
        self.slots.extend_from_slice(run.slots);
        (self.kinds).extend(run.kinds.iter().map(|&kind| KindId(kind)));
        let places = run.x.iter().zip(run.y);
        (self.positions).extend(places.map(|(&x, &y)| Point::new(x, y).to_vec2()));
        (self.velocities).extend(run.velocities.iter().map(|&step| velocity(step)));
        (self.facings).extend(run.facings.iter().map(|&facing| angle::to_degrees(facing)));
        self.states.extend_from_slice(run.states);
    }
}
