//! What a game does to its monsters and its map. Each call is the engine's own, with entities for
//! handles and Bevy's space for tiles.

use std::borrow::Borrow;

use bevy_ecs::entity::Entity;
use bevy_math::{IVec2, Vec3};
use hordekeep::{Kind, TerrainId};

use crate::Horde;
use crate::error::Result;

/// A [`hordekeep::Order`], for [`Horde::command`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Go there, ignoring every target on the way, and stand.
    Move(Vec3),
    /// Go there, fighting what is on the way.
    AttackMove(Vec3),
    /// Go for this monster or player until it is gone.
    Attack(Entity),
    /// Stay, and attack what is in reach.
    Hold,
    /// Go back to the kind's own behaviour.
    Release,
}

/// # Commands
/// Each fails, and changes nothing, if an entity is not in the horde or the engine's call fails.
impl Horde {
    /// Gives a group an order that holds until it is done or replaced: [`hordekeep::World::command`].
    pub fn command(
        &mut self,
        monsters: impl IntoIterator<Item = impl Borrow<Entity>>,
        order: Order,
    ) -> Result {
        let ids = monsters
            .into_iter()
            .map(|one| self.monster_id(*one.borrow()));
        let ids = ids.collect::<Result<Vec<_>>>()?;
        let place = |point| self.layout.to_place(point).to_array().into();
        let order = match order {
            Order::Move(to) => hordekeep::Order::Move(place(to)),
            Order::AttackMove(to) => hordekeep::Order::AttackMove(place(to)),
            Order::Attack(target) => hordekeep::Order::Attack(self.handle(target)?),
            Order::Hold => hordekeep::Order::Hold,
            Order::Release => hordekeep::Order::Release,
        };
        Ok(self.world.command(&ids, order)?)
    }

    /// Sends a monster walking, until it notices a target: [`hordekeep::World::order`].
    pub fn order(&mut self, monster: Entity, to: Vec3) -> Result {
        let id = self.monster_id(monster)?;
        Ok(self.world.order(id, self.layout.to_place(to))?)
    }

    /// Gives a monster stops to patrol while it is calm: [`hordekeep::World::set_round`].
    pub fn set_round(&mut self, monster: Entity, stops: impl IntoIterator<Item = Vec3>) -> Result {
        let id = self.monster_id(monster)?;
        let stops = stops.into_iter().map(|stop| self.layout.to_place(stop));
        Ok(self.world.set_round(id, stops)?)
    }

    /// Makes a monster alert to a monster or a player: [`hordekeep::World::alert`].
    pub fn alert(&mut self, monster: Entity, to: Entity) -> Result {
        let (id, to) = (self.monster_id(monster)?, self.handle(to)?);
        Ok(self.world.alert(id, to)?)
    }

    /// Stops a monster from sensing and acting for a time: [`hordekeep::World::stun`].
    pub fn stun(&mut self, monster: Entity, seconds: f32) -> Result {
        let id = self.monster_id(monster)?;
        Ok(self.world.stun(id, seconds)?)
    }

    /// Knocks a monster back: [`hordekeep::World::push`].
    pub fn push(&mut self, monster: Entity, velocity: Vec3) -> Result {
        let id = self.monster_id(monster)?;
        Ok(self.world.push(id, self.layout.to_tiles(velocity))?)
    }

    /// Slows a monster or hastens it: [`hordekeep::World::set_speed_scale`].
    pub fn set_speed_scale(&mut self, monster: Entity, scale: f32) -> Result {
        let id = self.monster_id(monster)?;
        Ok(self.world.set_speed_scale(id, scale)?)
    }

    /// Turns a monster to look in a direction: [`hordekeep::World::face`].
    pub fn face(&mut self, monster: Entity, direction: Vec3) -> Result {
        let id = self.monster_id(monster)?;
        Ok(self.world.face(id, self.layout.plane.bearing(direction))?)
    }

    /// Makes a noise that carries `loudness` of Bevy's units: [`hordekeep::World::make_noise`].
    pub fn make_noise(&mut self, at: Vec3, loudness: f32) -> Result {
        let loudness = loudness / self.layout.tile_size;
        Ok(self.world.make_noise(self.layout.to_place(at), loudness)?)
    }

    /// Replaces the [kind](Self::kind) that has this one's name, for the living too:
    /// [`hordekeep::World::replace_kind`].
    pub fn replace_kind(&mut self, kind: Kind) -> Result {
        let id = self.kind_id(&kind.name)?;
        Ok(self.world.replace_kind(id, kind)?)
    }

    /// Changes a tile, to open a gate or to break a wall: [`hordekeep::World::set_terrain`].
    /// [`Layout::tile_at`](crate::Layout::tile_at) gives the tile under a point.
    pub fn set_terrain(&mut self, tile: IVec2, terrain: TerrainId) -> Result {
        Ok(self.world.set_terrain(tile.x, tile.y, terrain)?)
    }
}
