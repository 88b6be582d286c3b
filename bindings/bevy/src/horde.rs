//! The engine's world as a resource, and which entity is which of its monsters and players.

use std::sync::atomic::{AtomicU64, Ordering};

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::{Entity, Resource};
use hordekeep::{MonsterId, Target, World};

use crate::error::Result;
use crate::step::Clock;
use crate::{HordeError, Layout};

/// A level with its monsters and players. Commands and queries are its methods.
///
/// Insert another to change level. Every [`Monster`](crate::Monster) and [`Player`](crate::Player)
/// that is left then joins the new one where it stands, so first despawn those of the old level.
/// While there is no `Horde`, nothing moves.
#[derive(Resource, Debug)]
pub struct Horde {
    pub(crate) world: World,
    pub(crate) layout: Layout,
    pub(crate) clock: Clock,
    /// Differs from that of every other `Horde`, which is how the plugin sees a replacement.
    pub(crate) serial: u64,
    /// The engine's user data would do for entities, but it is hashed and saved, and they differ
    /// from one run to the next.
    handles: EntityHashMap<Target>,
    /// The players and the monsters, each by the `index` of its handle.
    entities: [Vec<Option<(Target, Entity)>>; 2],
}

impl Horde {
    /// Takes a world to run.
    ///
    /// If it has monsters or players already, as one from a snapshot does, the plugin spawns an
    /// entity for each. `Added<Monster>` and `Added<Player>` find those, to give them sprites.
    ///
    /// # Errors
    /// If the tile size is not above 0, or a number of the layout is not finite.
    pub fn new(world: World, layout: Layout) -> Result<Self> {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        let size = layout.tile_size;
        if !(size > 0.0 && size.is_finite() && layout.origin.is_finite()) {
            return Err(HordeError::Layout(layout));
        }
        Ok(Self {
            world,
            layout,
            clock: Clock::default(),
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            handles: EntityHashMap::default(),
            entities: Default::default(),
        })
    }

    /// Where the map lies in Bevy's space.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The engine's world, for its hash, profile, snapshots and the like. It speaks in tiles and
    /// handles, which [`layout`](Self::layout), [`handle`](Self::handle) and
    /// [`entity`](Self::entity) convert.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The engine's world, for `set_execution`, `set_user_data` and the like.
    ///
    /// Leave stepping, spawning and despawning to the plugin: a monster that is spawned here has no
    /// entity, and one that is despawned here leaves its entity standing. To load a snapshot,
    /// insert a new `Horde`.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The engine's handle for a monster or a player.
    ///
    /// # Errors
    /// If the entity is not in the horde.
    pub fn handle(&self, entity: Entity) -> Result<Target> {
        let handle = self.handles.get(&entity).copied();
        handle.ok_or(HordeError::NotJoined(entity))
    }

    /// The engine's handle for a monster.
    ///
    /// # Errors
    /// If the entity is not in the horde, or is a player.
    pub fn monster_id(&self, entity: Entity) -> Result<MonsterId> {
        match self.handle(entity)? {
            Target::Monster(id) => Ok(id),
            Target::Player(_) => Err(HordeError::NotAMonster(entity)),
        }
    }

    /// The entity for one of the engine's handles, or `None` if it is gone.
    pub fn entity(&self, handle: impl Into<Target>) -> Option<Entity> {
        let handle = handle.into();
        let (list, index) = position(handle);
        let (holder, entity) = (*self.entities[list].get(index)?)?;
        (holder == handle).then_some(entity)
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = (Target, Entity)> {
        self.entities.iter().flatten().flatten().copied()
    }

    pub(crate) fn link(&mut self, entity: Entity, handle: Target) {
        let (list, index) = position(handle);
        let list = &mut self.entities[list];
        list.resize(list.len().max(index + 1), None);
        list[index] = Some((handle, entity));
        self.handles.insert(entity, handle);
    }

    /// Removes an entity's monster or player, if it has one.
    pub(crate) fn remove(&mut self, entity: Entity) {
        let Some(handle) = self.handles.remove(&entity) else {
            return;
        };
        let (list, index) = position(handle);
        self.entities[list][index].take_if(|(holder, _)| *holder == handle);
        // This fails only if the game has removed it already, through `world_mut`.
        let _ = match handle {
            Target::Monster(id) => self.world.despawn(id),
            Target::Player(id) => self.world.remove_player(id),
        };
    }
}

/// Where a handle is in `Horde::entities`.
fn position(handle: Target) -> (usize, usize) {
    match handle {
        Target::Player(id) => (0, id.index()),
        Target::Monster(id) => (1, id.index()),
    }
}
