//! The monsters and players in view, as WebGL instances.

use bytemuck::NoUninit;
use glam::Vec2;
use hordekeep::World;

use crate::palette::{self, Colour, PLAYER};
use crate::view::View;

pub const PLAYER_RADIUS: f32 = 0.3;
/// In place of a kind's number.
const PLAYER_SHAPE: u8 = u8::MAX;

/// The attributes that `web/src/stage/bodies.ts` reads.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
struct Instance {
    at: [f32; 2],
    colour: Colour,
    shape: u8,
    /// Both in 1/65,536: of a turn, and of a tile.
    facing: u16,
    radius: u16,
}

pub fn instances(world: &World, view: &View) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut add = |at: Vec2, colour: Colour, shape: u8, degrees: f32, radius: f32| {
        bytes.extend_from_slice(bytemuck::bytes_of(&Instance {
            at: at.into(),
            colour,
            shape,
            facing: (degrees * (65_536.0 / 360.0)) as u16,
            radius: (radius * 65_536.0) as u16,
        }));
    };
    let kinds = &world.config().kinds;
    for one in world.monsters_in_rect(view.min, view.max) {
        let (kind, colour) = (one.kind.index(), palette::of_state(one.state));
        add(
            one.position,
            colour,
            kind as u8,
            one.facing,
            kinds[kind].radius,
        );
    }
    for (_, at) in world.players().filter(|(_, at)| view.contains(*at)) {
        add(at, PLAYER, PLAYER_SHAPE, 0.0, PLAYER_RADIUS);
    }
    bytes
}
