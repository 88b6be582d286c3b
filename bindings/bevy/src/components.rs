//! The components that make an entity a monster or a player.

use std::borrow::Cow;

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use hordekeep::State;

/// Makes an entity a monster of the kind with this name.
///
/// It joins the [`Horde`](crate::Horde) in the next [`Sync`](crate::HordeSystems::Sync), or when
/// there is one, at the place and facing of its `Transform`. It then has a [`Body`](crate::Body),
/// and takes commands. If it cannot join, the game gets a [`Refused`](crate::Refused).
///
/// | To | Do |
/// |---|---|
/// | Change its kind, or try again after a refusal | Insert `Monster` again |
/// | Teleport it | Set its translation |
/// | Turn it | Call [`Horde::face`](crate::Horde::face). A rotation that you set is overwritten |
/// | Remove it, at once | Despawn the entity, remove `Monster`, or insert `Disabled` |
///
/// Its scale and its height above the [`Plane`](crate::Plane) are the game's own.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[component(immutable)]
#[require(Transform)]
pub struct Monster {
    /// The name of one of the world's [kinds](hordekeep::Config::kinds).
    pub kind: Cow<'static, str>,
}

impl Monster {
    /// A monster of the kind with this name.
    pub fn new(kind: impl Into<Cow<'static, str>>) -> Self {
        Self { kind: kind.into() }
    }
}

/// Makes an entity a player, whom monsters hunt or fear. It joins and leaves as a [`Monster`] does.
///
/// The game moves its `Transform`, and the plugin only reads that.
/// [`Horde::slide`](crate::Horde::slide) keeps it out of walls.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct Player;

/// Leaves a monster's rotation to the game, for sprites that are not drawn from above.
/// [`Body::facing`](crate::Body::facing) tells which way it looks.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Upright;

/// What a monster is doing. The plugin writes it only when it changes, so `Changed<MonsterState>`
/// can start an animation.
#[derive(Component, Debug, PartialEq, Eq)]
pub struct MonsterState(pub(crate) State);

impl MonsterState {
    /// The state after the last tick.
    pub fn get(&self) -> State {
        self.0
    }
}
