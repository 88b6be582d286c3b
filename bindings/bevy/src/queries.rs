//! What a game asks of its horde, with entities for handles and Bevy's space for tiles.

use bevy_ecs::entity::Entity;
use bevy_math::{IVec2, Vec2, Vec3};
use hordekeep::{Kind, KindId, TerrainId};

use crate::error::Result;
use crate::{Horde, HordeError};

/// What a [`cast`](Horde::cast) met first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Where the segment first touches it.
    pub at: Vec3,
    /// Whose body it is, or `None` for a wall.
    pub monster: Option<Entity>,
    /// Which wall it is, or `None` for a body.
    pub tile: Option<IVec2>,
}

/// # Queries
/// They see the monsters as the last tick left them, a little ahead of their `Transform`s.
impl Horde {
    /// The monsters whose centres are within a radius: [`hordekeep::World::monsters_in_circle`].
    pub fn monsters_in_circle(&self, centre: Vec3, radius: f32) -> impl Iterator<Item = Entity> {
        let (centre, radius) = (self.layout.to_place(centre), radius / self.layout.tile_size);
        let found = self.world.monsters_in_circle(centre, radius);
        found.filter_map(|monster| self.entity(monster.id))
    }

    /// The monsters whose centres are in the box with these opposite corners, in either order:
    /// [`hordekeep::World::monsters_in_rect`].
    pub fn monsters_in_rect(&self, corner: Vec3, opposite: Vec3) -> impl Iterator<Item = Entity> {
        let [a, b] = [corner, opposite].map(|point| self.layout.to_place(point));
        // `Vec2::min` would lose a NaN, which must find nobody.
        let is_less = a.cmplt(b);
        let (min, max) = (Vec2::select(is_less, a, b), Vec2::select(is_less, b, a));
        let found = self.world.monsters_in_rect(min, max);
        found.filter_map(|monster| self.entity(monster.id))
    }

    /// The first wall or monster on a segment: [`hordekeep::World::cast`].
    pub fn cast(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        self.cast_where(from, to, |_| true)
    }

    /// [`cast`](Self::cast), through the monsters that `can_hit` is false for.
    pub fn cast_where(
        &self,
        from: Vec3,
        to: Vec3,
        can_hit: impl Fn(Entity) -> bool,
    ) -> Option<Hit> {
        let [from, to] = [from, to].map(|point| self.layout.to_place(point));
        let can_hit = |id| self.entity(id).is_some_and(&can_hit);
        let hit = self.world.cast_where(from, to, can_hit)?;
        Some(Hit {
            at: self.layout.to_point(hit.at),
            monster: hit.monster.and_then(|id| self.entity(id)),
            tile: hit.tile.map(IVec2::from),
        })
    }

    /// Where a disc ends if it takes a step and slides along walls, at the height that it began at:
    /// [`hordekeep::World::slide`].
    #[must_use = "this moves nobody; give the point to the player's `Transform`"]
    pub fn slide(&self, from: Vec3, step: Vec3, radius: f32) -> Vec3 {
        let layout = self.layout;
        let (place, step) = (layout.to_place(from), layout.to_tiles(step));
        let end = self.world.slide(place, step, radius / layout.tile_size);
        layout.plane.lift(layout.to_ground(end), from)
    }

    /// Whether no wall or cover is between two points: [`hordekeep::World::rays_are_clear`].
    ///
    /// # Errors
    /// If a point is not finite, or is far off the map.
    pub fn ray_is_clear(&self, from: Vec3, to: Vec3) -> Result<bool> {
        let ray = (self.layout.to_place(from), self.layout.to_place(to));
        Ok(self.world.rays_are_clear([ray])?[0])
    }

    /// A short route with both its ends, or `None` if there is no way: [`hordekeep::World::routes`].
    ///
    /// # Errors
    /// If a point is not finite, or is far off the map.
    pub fn route(&self, from: Vec3, to: Vec3) -> Result<Option<Vec<Vec3>>> {
        let ends = (self.layout.to_place(from), self.layout.to_place(to));
        let route = self.world.routes([ends])?.pop().flatten();
        Ok(route.map(|route| route.iter().map(|&at| self.layout.to_point(at)).collect()))
    }

    /// Whom a monster hunts or fears. `None` also if the entity is no monster of the horde.
    pub fn target(&self, monster: Entity) -> Option<Entity> {
        let info = self.world.monster(self.monster_id(monster).ok()?)?;
        self.entity(info.target?)
    }

    /// The kind with this name.
    ///
    /// # Errors
    /// If the world has none.
    pub fn kind(&self, name: &str) -> Result<&Kind> {
        Ok(&self.world.config().kinds[self.kind_id(name)?.index()])
    }

    pub(crate) fn kind_id(&self, name: &str) -> Result<KindId> {
        let kinds = &self.world.config().kinds;
        (self.world.kind_id(name)).ok_or_else(|| HordeError::UnknownKind {
            name: name.to_owned(),
            known: kinds.iter().map(|kind| kind.name.clone()).collect(),
        })
    }

    /// The terrain with this name: [`hordekeep::World::terrain_id`].
    pub fn terrain_id(&self, name: &str) -> Option<TerrainId> {
        self.world.terrain_id(name)
    }

    /// A tile's terrain now: [`hordekeep::World::terrain`].
    pub fn terrain(&self, tile: IVec2) -> TerrainId {
        self.world.terrain(tile.x, tile.y)
    }
}
