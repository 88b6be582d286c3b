//! A game's own batches of rays and routes, through the kernels that the monsters use.

use glam::Vec2;

use super::World;
use super::population::point;
use crate::Result;
use crate::base::Workers;
use crate::grid::{Point, Ray, RayBatch, RayCaster};
use crate::nav::{Batch, Solutions, straighten};

/// Rays in one task.
const RAYS_PER_TASK: usize = 1_024;
/// Fewer routes than this are quicker on one thread.
const FEWEST_ROUTES_FOR_THREADS: usize = 32;

impl World {
    /// For each pair of points, whether the segment between them touches no wall or cover: the
    /// monsters' own line of sight. The answer is exact once the points are rounded to 1/256 of a
    /// tile; a tile's faces and corners count as the tile.
    ///
    /// # Errors
    /// If a point is not finite, or is far off the map.
    pub fn rays_are_clear<P: Into<[f32; 2]>>(
        &self,
        rays: impl IntoIterator<Item = (P, P)>,
    ) -> Result<Vec<bool>> {
        Ok(self.cast_rays(&ends(rays)?))
    }

    /// For each pair of points, a short route from the first to the second, both included, or
    /// `None` if there is no way. No leg touches wall or water, but one may cross cover. It takes
    /// none of the monsters' budget.
    ///
    /// # Errors
    /// If a point is not finite, or is far off the map.
    pub fn routes<P: Into<[f32; 2]>>(
        &self,
        queries: impl IntoIterator<Item = (P, P)>,
    ) -> Result<Vec<Option<Vec<Vec2>>>> {
        let in_tiles = |route: Vec<Point>| route.into_iter().map(Point::to_vec2).collect();
        Ok(self
            .solve(&ends(queries)?)
            .into_iter()
            .map(|route| route.map(in_tiles))
            .collect())
    }

    pub(crate) fn cast_rays(&self, rays: &[(Point, Point)]) -> Vec<bool> {
        let mut clear = vec![false; rays.len()];
        let (tasks, obstacles) = (
            rays.chunks(RAYS_PER_TASK)
                .zip(clear.chunks_mut(RAYS_PER_TASK)),
            self.sim.map.plain().sight_obstacles(),
        );
        self.execution.run(rays.len() > 8 * RAYS_PER_TASK, |exec| {
            let mut workers = Workers::<(RayBatch, RayCaster)>::default();
            workers.resize(exec.threads, false);
            workers.for_each_task(tasks, |(batch, caster), (rays, clear)| {
                batch.clear();
                rays.iter()
                    .for_each(|(from, to)| batch.push(Ray::between(*from, *to)));
                caster.answer(exec.isa, obstacles, batch, clear);
            });
        });
        clear
    }

    pub(crate) fn solve(&self, queries: &[(Point, Point)]) -> Vec<Option<Vec<Point>>> {
        let (mut routes, terrain) = (vec![None; queries.len()], (self.walls(), self.graph()));
        self.execution
            .run(queries.len() >= FEWEST_ROUTES_FOR_THREADS, |exec| {
                let mut workers = Workers::<Solutions>::default();
                workers.resize(exec.threads, false);
                let tiles = queries.iter().map(|(from, to)| (from.tile(), to.tile()));
                Batch::default().solve(exec.isa, terrain, tiles, &mut workers, |index, legs| {
                    let ((from, to), route) = (queries[index], routes[index].insert(Vec::new()));
                    straighten(terrain.0, from, to, legs, route);
                });
            });
        routes
    }
}

fn ends<P: Into<[f32; 2]>>(pairs: impl IntoIterator<Item = (P, P)>) -> Result<Vec<(Point, Point)>> {
    pairs
        .into_iter()
        .map(|(from, to)| Ok((point(from)?, point(to)?)))
        .collect()
}
