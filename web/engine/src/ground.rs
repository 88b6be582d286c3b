//! The level as a picture, a pixel a tile.

use glam::IVec2;
use hordekeep::{Tile, World};

use crate::palette::{self, Colour, WALL};

/// Red, green, blue and alpha, row by row, of one tile in `stride` along each axis.
pub fn picture(world: &World, [left, top, width, height]: [i32; 4], stride: usize) -> Vec<u8> {
    let mut pixels = Vec::with_capacity(4 * (width * height) as usize / stride.pow(2));
    for y in (top..top + height).step_by(stride) {
        for x in (left..left + width).step_by(stride) {
            pixels.extend(colour(world, x, y));
            pixels.push(u8::MAX);
        }
    }
    pixels
}

/// The names and colours of the special tiles that this level has.
pub fn legend(world: &World) -> Vec<(&'static str, Colour)> {
    let [width, height] = world.map_size().map(|side| side as i32);
    let has = |tile| (0..height).any(|y| (0..width).any(|x| world.tile(x, y) == tile));
    let special = [("water", Tile::Water), ("cover", Tile::Cover)].into_iter();
    let present = special.filter(|(_, tile)| has(*tile));
    present
        .map(|(name, tile)| (name, palette::of_tile(tile)))
        .collect()
}

/// The corners of a box round all that is not wall, and one tile more. Editors often leave most of
/// a level's canvas empty.
pub fn bounds(world: &World) -> [[i32; 2]; 2] {
    let size = IVec2::from(world.map_size().map(|side| side as i32));
    let tiles = (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y)));
    let open = tiles.filter(|at| world.tile(at.x, at.y) != Tile::Wall);
    let corners = open.map(|at| (at - 1, at + 2));
    let joined = corners.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)));
    let (min, max) = joined.unwrap_or((IVec2::ZERO, size));
    [min, max].map(|corner| corner.clamp(IVec2::ZERO, size).into())
}

fn colour(world: &World, x: i32, y: i32) -> Colour {
    let is_open = |near: i32| world.tile(x + near % 3 - 1, y + near / 3 - 1) != Tile::Wall;
    match world.tile(x, y) {
        Tile::Wall if (0..9).any(is_open) => WALL,
        tile => palette::of_tile(tile),
    }
}
