//! The private parts of a level or a world that the kernels take as input.

use crate::grid::{Point, Walls};
use crate::nav::Graph;
use crate::{Level, World};

/// The walls as they are now, and their graph.
pub fn terrain(world: &World) -> (&Walls, &Graph) {
    (world.walls(), world.graph())
}

/// A level's walls, patrol goals and rooms.
pub fn level_parts(level: &Level) -> (&Walls, &[Point], &[[i32; 4]]) {
    (&level.walls, &level.goals, &level.rooms)
}

/// [`World::rays_are_clear`], for exact points.
pub fn cast(world: &World, rays: &[(Point, Point)]) -> Vec<bool> {
    world.cast_rays(rays)
}
