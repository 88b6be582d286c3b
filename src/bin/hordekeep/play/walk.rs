//! Moves the user's body, sliding along walls and round their corners.

use glam::{IVec2, Vec2};
use hordekeep::{TICKS_PER_SECOND, World};

use crate::draw::PLAYER_RADIUS;

/// Tiles a tick: as fast as a bot, and well under the body's radius.
const STRIDE: f32 = 4.5 / TICKS_PER_SECOND as f32;
/// Faces come first: stepping clear of one may clear its corners too.
const NEIGHBOURS: [[i32; 2]; 8] = [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
    [1, 1],
    [1, -1],
    [-1, 1],
    [-1, -1],
];

/// Where one tick's walk this way ends.
pub fn walk(world: &World, from: Vec2, way: Vec2) -> Vec2 {
    let mut at = from + way.normalize_or_zero() * STRIDE;
    let home = at.floor().as_ivec2();
    if world.is_wall(home.x, home.y) {
        // A script put the player in rock, or a door has shut on it.
        return IVec2::from(world.nearest_floor(home.x, home.y)).as_vec2() + 0.5;
    }
    let tiles = NEIGHBOURS.map(|side| home + IVec2::from(side));
    for wall in tiles
        .into_iter()
        .filter(|tile| world.is_wall(tile.x, tile.y))
    {
        let away = at - at.clamp(wall.as_vec2(), wall.as_vec2() + 1.0);
        let outward = away.normalize_or((home - wall).as_vec2());
        at += outward * (PLAYER_RADIUS - away.length()).max(0.0);
    }
    at
}

#[cfg(test)]
mod tests {
    use hordekeep::{Config, Level};

    use super::*;

    fn end_of_walk(map: &str, from: [f32; 2], way: [f32; 2]) -> Vec2 {
        let world = World::new(Level::from_text(map).unwrap(), Config::default()).unwrap();
        (0..200).fold(from.into(), |at, _| walk(&world, at, way.into()))
    }

    #[test]
    fn a_walker_slides_along_a_wall_and_into_a_doorway() {
        let end = end_of_walk("....\n##.#\n##.#", [0.5, 0.5], [1.0, 2.0]);
        assert!(end.abs_diff_eq(Vec2::new(2.7, 2.7), 1e-3), "{end}");
    }

    #[test]
    fn a_walker_cannot_pass_between_walls_that_meet_at_a_corner() {
        let end = end_of_walk(".#\n#.", [0.5, 0.5], [1.0, 1.0]);
        assert!(end.abs_diff_eq(Vec2::splat(0.7), 1e-3), "{end}");
    }

    #[test]
    fn a_walker_in_rock_comes_out_on_the_nearest_floor() {
        let end = end_of_walk(".####.", [3.5, -7.0], [0.0, 0.0]);
        assert_eq!(end, Vec2::new(5.5, 0.5));
    }
}
