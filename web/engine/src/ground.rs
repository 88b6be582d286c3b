//! The level as a picture, a pixel a tile.

use glam::IVec2;
use hordekeep::{TerrainId, Tile, World};
use serde_json::{Value, json};

use crate::palette::{self, WALL};

/// Red, green, blue and alpha, row by row, of one tile in `stride` along each axis.
pub fn picture(world: &World, [left, top, width, height]: [i32; 4], stride: usize) -> Vec<u8> {
    let looks = palette::of_terrains(&world.config().terrains);
    let mut pixels = Vec::with_capacity(4 * (width * height) as usize / stride.pow(2));
    for y in (top..top + height).step_by(stride) {
        for x in (left..left + width).step_by(stride) {
            let is_open = |near: i32| !is_rock(world, IVec2::new(x + near % 3, y + near / 3) - 1);
            pixels.extend(match is_rock(world, IVec2::new(x, y)) {
                true if (0..9).any(is_open) => WALL,
                _ => looks[world.terrain(x, y).index()].colour,
            });
            pixels.push(u8::MAX);
        }
    }
    pixels
}

/// How each terrain is drawn. The legend lists the world's own, and any water or cover that it has.
pub fn terrains(world: &World) -> Vec<Value> {
    let bit = |terrain: TerrainId| 1_u32 << terrain.index();
    let present = tiles(world).fold(0, |all, at| all | bit(world.terrain(at.x, at.y)));
    let unlisted = |tile: Tile| match tile {
        Tile::Floor | Tile::Wall => bit(tile.into()),
        _ => bit(tile.into()) & !present,
    };
    let unlisted: u32 = [Tile::Floor, Tile::Wall, Tile::Water, Tile::Cover]
        .map(unlisted)
        .iter()
        .sum();
    let looks = palette::of_terrains(&world.config().terrains).into_iter();
    let described = looks.enumerate().map(|(index, look)| {
        let is_wall = index == TerrainId::from(Tile::Wall).index();
        json!({
            "name": look.name,
            "colour": if is_wall { WALL } else { look.colour },
            "marks": look.pattern.marks(),
            "ink": palette::of_pattern(look.colour),
            "isListed": unlisted >> index & 1 == 0,
        })
    });
    described.collect()
}

/// The corners of a box round all that is not plain wall, and one tile more. Editors often leave
/// most of a level's canvas empty.
pub fn bounds(world: &World) -> [[i32; 2]; 2] {
    let open = tiles(world).filter(|at| !is_rock(world, *at));
    let corners = open.map(|at| (at - 1, at + 2));
    let joined = corners.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)));
    let (min, max) = joined.unwrap_or((IVec2::ZERO, size(world)));
    [min, max].map(|corner| corner.clamp(IVec2::ZERO, size(world)).into())
}

fn size(world: &World) -> IVec2 {
    world.map_size().map(|side| side as i32).into()
}

fn tiles(world: &World) -> impl Iterator<Item = IVec2> {
    let size = size(world);
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
}

fn is_rock(world: &World, at: IVec2) -> bool {
    world.terrain(at.x, at.y) == Tile::Wall.into()
}
