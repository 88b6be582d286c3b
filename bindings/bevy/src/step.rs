//! Runs the ticks that a fixed step pays for, and sends their events.

use std::time::Duration;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_math::{IVec2, Vec2, Vec3};
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use hordekeep::{EventKind, TICKS_PER_SECOND, Target, limits};

use crate::error::{Result, refuse};
use crate::{Horde, Player, Refused};

/// Something that a monster did. What it does to the game is the game's affair.
///
/// Read it with a `MessageReader`, or observe it, on the monster's entity or for all. Either entity
/// may have been despawned since, in answer to an earlier event.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MonsterEvent {
    /// What happened.
    pub kind: EventKind,
    /// Who did it.
    #[event_target]
    pub monster: Entity,
    /// To whom, if to anyone who was still in the horde.
    pub target: Option<Entity>,
    /// The tile that is attacked, if any.
    pub tile: Option<IVec2>,
    /// The place; each [`EventKind`] says which.
    pub at: Vec3,
}

/// Fixed steps are rounded to these parts of a tick, so that a sixtieth of a second is exactly one
/// tick whichever way it was rounded to nanoseconds.
const PARTS: u64 = 1_000_000;

/// Turns fixed steps of any length into ticks. The world runs ahead of `Time<Fixed>` by less than a
/// tick, so the end of a fixed step always falls within the last tick.
#[derive(Debug, Default)]
pub struct Clock {
    parts_ahead: u64,
    /// When the last fixed step that the world took part in ended.
    last_step: Duration,
}

impl Clock {
    /// How many ticks this fixed step must run.
    fn advance(&mut self, time: &Time<Fixed>) -> u64 {
        let ticks_long = time.delta_secs_f64() * f64::from(TICKS_PER_SECOND);
        let parts = (ticks_long * PARTS as f64).round() as u64;
        let ticks = parts.saturating_sub(self.parts_ahead).div_ceil(PARTS);
        self.parts_ahead = self.parts_ahead + ticks * PARTS - parts;
        self.last_step = time.elapsed();
        ticks
    }

    pub fn seconds_ahead(&self) -> f32 {
        self.parts_ahead as f32 / PARTS as f32 / TICKS_PER_SECOND as f32
    }

    /// The share of the last fixed step that this frame is not to show yet. It is 0 if a run
    /// condition has stopped the world, or each later step would show the same movement again.
    pub fn share_to_come(&self, time: &Time<Fixed>) -> f32 {
        match time.elapsed() == self.last_step {
            true => (1.0 - time.overstep_fraction()).max(0.0),
            false => 0.0,
        }
    }
}

/// `astray` has the players that are in places which the engine refuses, so each is reported once.
pub fn run_ticks(
    mut horde: ResMut<Horde>,
    time: Res<Time<Fixed>>,
    players: Query<(Entity, &Transform), With<Player>>,
    mut events: MessageWriter<MonsterEvent>,
    mut refusals: MessageWriter<Refused>,
    mut commands: Commands,
    mut astray: Local<EntityHashSet>,
) {
    let ticks = horde.clock.advance(&time);
    for ticks_left in (1..=ticks).rev() {
        for (entity, transform) in &players {
            match horde.move_player(entity, transform.translation, ticks_left) {
                Ok(()) => _ = astray.remove(&entity),
                Err(error) if astray.insert(entity) => refuse(&mut refusals, entity, error),
                Err(_) => {}
            }
        }
        horde.world.step();
        for event in horde.events() {
            events.write(event);
            commands.trigger(event);
        }
    }
}

impl Horde {
    /// Spreads a player's move over the ticks that are left, since hunters note its velocity. A move
    /// that is too quick for any monster is a teleport, and passes through no place between.
    fn move_player(&mut self, entity: Entity, to: Vec3, ticks_left: u64) -> Result {
        let Ok(Target::Player(id)) = self.handle(entity) else {
            return Ok(());
        };
        let mut to = self.layout.to_place(to);
        if ticks_left > 1
            && let Some(from) = self.world.player_position(id)
        {
            let from = Vec2::from(from.to_array());
            let stride = (to - from) / ticks_left as f32;
            if stride.length() * TICKS_PER_SECOND as f32 <= limits::SPEED {
                to = from + stride;
            }
        }
        Ok(self.world.move_player(id, to)?)
    }

    fn events(&self) -> impl Iterator<Item = MonsterEvent> {
        self.world.events().iter().filter_map(|event| {
            Some(MonsterEvent {
                kind: event.kind,
                monster: self.entity(event.monster)?,
                target: event.target.and_then(|target| self.entity(target)),
                tile: event.tile.map(IVec2::from),
                at: self.layout.to_point(event.at),
            })
        })
    }
}
