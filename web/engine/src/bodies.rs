//! The monsters and players in view, as WebGL instances.

use bytemuck::NoUninit;
use glam::Vec2;
use hordekeep::{MonsterView, World};

use crate::palette::{self, Colour, PLAYER};
use crate::view::View;

pub const PLAYER_RADIUS: f32 = 0.3;
/// In place of a kind's number.
const PLAYER_SHAPE: u8 = u8::MAX;
/// Added to the number of a kind in a higher layer.
const WINGS: u8 = 128;

/// The attributes that `web/src/stage/bodies.ts` reads.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
struct Instance {
    at: [f32; 2],
    colour: Colour,
    shape: u8,
    /// In 1/65,536 of a turn.
    facing: u16,
    /// In 1/16,384 of a tile.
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
            radius: (radius * 16_384.0) as u16,
        }));
    };
    let kinds = &world.config().kinds;
    let mut add_monster = |one: MonsterView, wings: u8| {
        let (kind, colour) = (one.kind.index(), palette::of_state(one.state));
        let (shape, radius) = (kind as u8 + wings, kinds[kind].radius);
        add(one.position, colour, shape, one.facing, radius);
    };
    // Flyers come last, and so are drawn on top.
    let mut flyers = Vec::new();
    for one in world.monsters_in_rect(view.min, view.max) {
        match kinds[one.kind.index()].layer {
            0 => add_monster(one, 0),
            _ => flyers.push(one),
        }
    }
    flyers.into_iter().for_each(|one| add_monster(one, WINGS));
    for (_, at) in world.players().filter(|(_, at)| view.contains(*at)) {
        add(at, PLAYER, PLAYER_SHAPE, 0.0, PLAYER_RADIUS);
    }
    bytes
}
