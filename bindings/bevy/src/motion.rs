//! Monsters' places: from the engine to their bodies in each fixed step, and from there to their
//! transforms in each frame.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemChangeTick;
use bevy_math::{Vec2, Vec3};
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use hordekeep::{MonsterId, MonsterInfo, State};

use crate::error::{Result, refuse};
use crate::{Horde, Layout, MonsterState, Plane, Refused, Upright};

/// A monster as it is at the end of the last fixed step. Its `Transform` is up to one step behind,
/// and depends on the frame rate, so a game's rules should read this.
///
/// The plugin adds it when the monster joins the horde, and removes it when it leaves. To command a
/// new monster, look for `Added<Body>`, or observe `On<Add, Body>`.
#[derive(Component, Debug)]
pub struct Body {
    id: MonsterId,
    plane: Plane,
    /// This and the other vectors are on the ground, as `layout` defines that.
    position: Vec2,
    velocity: Vec2,
    /// In the engine's degrees.
    facing: f32,
    /// How far it moved and turned in the last fixed step.
    moved: Vec2,
    turned: f32,
    /// Where the plugin left its `Transform`. If that is anywhere else, the game has moved it.
    drawn: Vec2,
}

impl Body {
    pub(crate) fn new(id: MonsterId, info: &MonsterInfo, layout: Layout, at: &Transform) -> Self {
        Self {
            id,
            plane: layout.plane,
            position: layout.to_ground(info.position),
            velocity: Vec2::from(info.velocity.to_array()) * layout.tile_size,
            facing: info.facing,
            moved: Vec2::ZERO,
            turned: 0.0,
            drawn: layout.plane.ground(at.translation),
        }
    }

    /// Its centre, at height 0.
    pub fn position(&self) -> Vec3 {
        self.plane.lift(self.position, Vec3::ZERO)
    }

    /// Its velocity, in Bevy's units a second.
    pub fn velocity(&self) -> Vec3 {
        self.plane.lift(self.velocity, Vec3::ZERO)
    }

    /// The way that it looks, as a unit vector.
    pub fn facing(&self) -> Vec3 {
        let way = Vec2::from_angle(self.facing.to_radians());
        self.plane.lift(way, Vec3::ZERO)
    }

    #[inline]
    fn was_moved_by_game(&self, transform: &Transform) -> bool {
        self.plane.ground(transform.translation) != self.drawn
    }

    #[inline]
    fn move_to(&mut self, position: Vec2, facing: f32) {
        self.moved = position - self.position;
        self.turned = match facing - self.facing {
            turn if turn > 180.0 => turn - 360.0,
            turn if turn < -180.0 => turn + 360.0,
            turn => turn,
        };
        (self.position, self.facing) = (position, facing);
    }
}

/// When the plugin last wrote transforms.
#[derive(Resource, Default)]
pub struct LastDrawn(Tick);

pub fn teleport(
    mut horde: ResMut<Horde>,
    last_drawn: Res<LastDrawn>,
    mut monsters: Query<(Entity, &mut Body, &mut Transform)>,
    mut refusals: MessageWriter<Refused>,
) {
    (monsters.iter_mut()).for_each(|(entity, mut body, mut transform)| {
        // The first test spares most monsters a read of their components.
        if transform.last_changed() != last_drawn.0
            && body.was_moved_by_game(&transform)
            && let Err(error) = horde.teleport(&mut body, &transform)
        {
            transform.translation = body.plane.lift(body.drawn, transform.translation);
            refuse(&mut refusals, entity, error);
        }
    });
}

impl Horde {
    #[cold]
    fn teleport(&mut self, body: &mut Body, to: &Transform) -> Result {
        (self.world).teleport(body.id, self.layout.to_place(to.translation))?;
        if let Some(info) = self.world.monster(body.id) {
            *body = Body::new(body.id, &info, self.layout, to);
        }
        Ok(())
    }
}

/// All that a body needs from the engine. Bevy visits monsters in another order than the engine's,
/// so this is packed to cost one cache miss, where the engine's slices would cost one each.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Reading {
    id: MonsterId,
    position: Vec2,
    velocity: Vec2,
    facing: f32,
    state: State,
}

impl Horde {
    /// Lists the monsters as they are at the end of the fixed step, by the `index` of their handles.
    fn take_readings(&self, readings: &mut Vec<Option<Reading>>) {
        let (monsters, layout) = (self.world.monsters(), self.layout);
        let seconds_ahead = self.clock.seconds_ahead();
        let length = monsters.ids().iter().map(|id| id.index() + 1).max();
        readings.clear();
        readings.resize(length.unwrap_or(0), None);
        for (row, &id) in monsters.ids().iter().enumerate() {
            let velocity = Vec2::from(monsters.velocities()[row].to_array()) * layout.tile_size;
            readings[id.index()] = Some(Reading {
                id,
                position: layout.to_ground(monsters.positions()[row]) - velocity * seconds_ahead,
                velocity,
                facing: monsters.facings()[row],
                state: monsters.states()[row],
            });
        }
    }
}

pub fn read_bodies(
    horde: Res<Horde>,
    mut bodies: Query<(&mut Body, &mut MonsterState)>,
    mut readings: Local<Vec<Option<Reading>>>,
) {
    horde.take_readings(&mut readings);
    let readings = &readings[..];
    bodies.par_iter_mut().for_each(|(mut body, mut state)| {
        let body = &mut *body;
        match readings.get(body.id.index()) {
            Some(Some(reading)) if reading.id == body.id => {
                body.velocity = reading.velocity;
                body.move_to(reading.position, reading.facing);
                state.set_if_neq(MonsterState(reading.state));
            }
            // The game has despawned it through `world_mut`.
            _ => {
                body.velocity = Vec2::ZERO;
                body.move_to(body.position, body.facing);
            }
        }
    });
}

pub fn write_transforms(
    horde: Res<Horde>,
    time: Res<Time<Fixed>>,
    ticks: SystemChangeTick,
    mut last_drawn: ResMut<LastDrawn>,
    mut monsters: Query<(&mut Body, &mut Transform, Has<Upright>)>,
) {
    last_drawn.0 = ticks.this_run();
    let (plane, to_come) = (horde.layout.plane, horde.clock.share_to_come(&time));
    (monsters.par_iter_mut()).for_each(|(mut body, mut transform, is_upright)| {
        let body = body.bypass_change_detection();
        // The next `Sync` must still find a teleport.
        if body.was_moved_by_game(&transform) {
            return;
        }
        body.drawn = body.position - body.moved * to_come;
        let translation = plane.lift(body.drawn, transform.translation);
        let rotation = match is_upright {
            true => transform.rotation,
            false => plane.rotation(body.facing - body.turned * to_come),
        };
        // Bevy has no work to do for a monster that stands still.
        if (translation, rotation) != (transform.translation, transform.rotation) {
            let transform = &mut *transform;
            (transform.translation, transform.rotation) = (translation, rotation);
        }
    });
}
