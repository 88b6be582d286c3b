//! Entities join the horde and leave it.
//!
//! An entity leaves at once, so that no query finds one that is despawned. It joins only in `Sync`,
//! by when the game has given it all its components.

use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use hordekeep::Target;

use crate::error::{Result, refuse};
use crate::{Body, Horde, HordeError, Monster, MonsterState, Player, Refused};

#[derive(Resource, Default)]
pub struct Roster {
    /// The entities that `admit` must look at. They join in the order in which the game spawned
    /// them, since that order decides their random choices.
    waiting: EntityIndexSet,
    /// The serial of the `Horde` that the entities belong to.
    adopted: Option<u64>,
}

/// What the plugin adds to a monster's entity.
type Outputs = (Body, MonsterState);
type HasRole = Or<(With<Monster>, With<Player>)>;
type Role<'a> = (Option<&'a Monster>, Has<Player>, &'a Transform, Has<Body>);

pub fn is_adopted(horde: Option<Res<Horde>>, roster: Res<Roster>) -> bool {
    horde.is_some_and(|horde| roster.adopted == Some(horde.serial))
}

pub fn on_insert(insert: On<Insert, (Monster, Player)>, mut roster: ResMut<Roster>) {
    roster.waiting.insert(insert.entity);
}

pub fn on_enable(enable: On<Remove, Disabled>, mut roster: ResMut<Roster>) {
    roster.waiting.insert(enable.entity);
}

pub fn on_remove(
    remove: On<Remove, (Monster, Player)>,
    horde: Option<ResMut<Horde>>,
    mut roster: ResMut<Roster>,
    commands: Commands,
) {
    leave(remove.entity, horde, commands);
    // It may have the other role too.
    roster.waiting.insert(remove.entity);
}

pub fn on_disable(
    disable: On<Add, Disabled>,
    horde: Option<ResMut<Horde>>,
    mut roster: ResMut<Roster>,
    commands: Commands,
) {
    leave(disable.entity, horde, commands);
    roster.waiting.insert(disable.entity);
}

fn leave(entity: Entity, horde: Option<ResMut<Horde>>, mut commands: Commands) {
    if let Some(mut horde) = horde {
        horde.remove(entity);
    }
    commands.entity(entity).try_remove::<Outputs>();
}

/// When the `Horde` is another than before, matches its population with the entities.
pub fn adopt(
    horde: Option<ResMut<Horde>>,
    mut roster: ResMut<Roster>,
    roles: Query<(Entity, Has<Monster>), HasRole>,
    mut commands: Commands,
) {
    let Some(mut horde) = horde else {
        roster.adopted = None;
        roster.waiting.retain(|&entity| roles.contains(entity));
        return;
    };
    if roster.adopted.replace(horde.serial) == Some(horde.serial) {
        return;
    }
    // A `Horde` that the game put aside and has brought back still names its old entities.
    for (handle, entity) in horde.members().collect::<Vec<_>>() {
        let was_monster = matches!(handle, Target::Monster(_));
        if roles.get(entity).ok() != Some((entity, was_monster)) {
            horde.remove(entity);
        }
    }
    for (entity, _) in &roles {
        roster.waiting.insert(entity);
        commands.entity(entity).try_remove::<Outputs>();
    }
    spawn_missing_entities(&mut horde, &mut commands);
}

fn spawn_missing_entities(horde: &mut Horde, commands: &mut Commands) {
    let (layout, world) = (horde.layout, &horde.world);
    let at = |place| Transform::from_translation(layout.to_point(place));
    let is_missing = |handle: Target| horde.entity(handle).is_none();
    let mut links = Vec::new();
    for (id, place) in world.players().filter(|&(id, _)| is_missing(id.into())) {
        links.push((commands.spawn((Player, at(place))).id(), id.into()));
    }
    let monsters = world.monsters();
    let ids = monsters.ids().iter().copied().enumerate();
    for (row, id) in ids.filter(|&(_, id)| is_missing(id.into())) {
        let kind = &world.config().kinds[monsters.kinds()[row].index()];
        let rotation = layout.plane.rotation(monsters.facings()[row]);
        let transform = at(monsters.positions()[row]).with_rotation(rotation);
        let entity = commands.spawn((Monster::new(kind.name.clone()), transform));
        links.push((entity.id(), id.into()));
    }
    for (entity, handle) in links {
        horde.link(entity, handle);
    }
}

pub fn admit(
    mut horde: ResMut<Horde>,
    mut roster: ResMut<Roster>,
    roles: Query<Role, HasRole>,
    mut refusals: MessageWriter<Refused>,
    mut commands: Commands,
) {
    let mut joined = Vec::new();
    for entity in roster.waiting.drain(..) {
        let Ok((monster, is_player, transform, has_body)) = roles.get(entity) else {
            // `leave` finds no `Horde` while the game holds that in a `resource_scope`.
            horde.remove(entity);
            continue;
        };
        let admitted = match monster {
            Some(_) if is_player => Err(HordeError::MonsterAndPlayer),
            Some(monster) => horde.admit_monster(entity, monster, transform),
            None => horde.admit_player(entity, transform),
        };
        if let Err(error) = admitted {
            refuse(&mut refusals, entity, error);
        }
        if !has_body
            && let Ok(id) = horde.monster_id(entity)
            && let Some(info) = horde.world.monster(id)
        {
            let body = Body::new(id, &info, horde.layout, transform);
            joined.push((entity, (body, MonsterState(info.state))));
        }
    }
    if !joined.is_empty() {
        commands.try_insert_batch(joined);
    }
}

impl Horde {
    fn admit_monster(&mut self, entity: Entity, monster: &Monster, at: &Transform) -> Result {
        let kind = self.kind_id(&monster.kind)?;
        if let Ok(id) = self.monster_id(entity) {
            return Ok(self.world.set_kind(id, kind)?);
        }
        let place = self.layout.to_place(at.translation);
        let id = (self.world).spawn(kind, place, self.layout.plane.facing(at.rotation))?;
        self.link(entity, id.into());
        Ok(())
    }

    fn admit_player(&mut self, entity: Entity, at: &Transform) -> Result {
        if self.handle(entity).is_err() {
            let id = (self.world).add_player(self.layout.to_place(at.translation))?;
            self.link(entity, id.into());
        }
        Ok(())
    }
}
