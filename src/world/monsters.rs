//! All the monsters as parallel slices, for a renderer.

use glam::Vec2;

use super::read::velocity;
use super::{KindId, World};
use crate::base::MonsterId;
use crate::grid::angle;
use crate::model::{State, TICKS_PER_SECOND};
use crate::sim::MonsterSummary;

/// Every monster, as slices of equal length that bytemuck can cast to bytes for a renderer.
///
/// The order is the same in all of them. It changes only when monsters come and go, and depends on
/// nothing but the world's state, so it is the same after a save and a load.
#[derive(Clone, Debug, Default)]
pub struct Monsters {
    ids: Vec<MonsterId>,
    user_data: Vec<u64>,
    kinds: Vec<KindId>,
    positions: Vec<Vec2>,
    velocities: Vec<Vec2>,
    facings: Vec<f32>,
    states: Vec<State>,
    by_slot: Vec<MonsterSummary>,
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
        let slots = &world.sim.population.monsters;
        self.by_slot
            .resize(slots.capacity(), MonsterSummary::NOBODY);
        world.backend.summarise(&mut self.by_slot);
        self.ids.clear();
        self.user_data.clear();
        self.kinds.clear();
        self.positions.clear();
        self.velocities.clear();
        self.facings.clear();
        self.states.clear();
        for run in slots.live_runs() {
            let handles = &slots.handles()[run.clone()];
            self.ids.extend(handles.iter().copied().map(MonsterId));
            world.user_data.copy(run.clone(), &mut self.user_data);
            // A loop for each column, over as many monsters as stay in the first-level cache.
            for piece in self.by_slot[run].chunks(512) {
                (self.kinds).extend(piece.iter().map(|one| KindId(one.kind)));
                (self.positions).extend(piece.iter().map(|one| one.at.to_vec2()));
                (self.velocities).extend(piece.iter().map(|one| velocity(one.velocity)));
                (self.facings).extend(piece.iter().map(|one| angle::to_degrees(one.facing)));
                (self.states).extend(piece.iter().map(|one| one.state));
            }
        }
    }
}
