//! A game's own batches of rays and routes, through the kernels that the monsters use.

use glam::Vec2;

use super::population::point;
use super::{KindId, World};
use crate::Result;
use crate::base::Workers;
use crate::grid::{Point, Ray, RayBatch, RayCaster};
use crate::nav::{Batch, Solutions};
use crate::sim::Footing;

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

    /// For each pair of points, a quick route from the first to the second, both included, or
    /// `None` if there is no way. No leg touches wall or water, but one may cross cover. It goes
    /// round slow ground and along roads where that saves time, and takes none of the monsters' budget.
    ///
    /// # Errors
    /// If a point is not finite, or is far off the map.
    pub fn routes<P: Into<[f32; 2]>>(
        &self,
        queries: impl IntoIterator<Item = (P, P)>,
    ) -> Result<Vec<Option<Vec<Vec2>>>> {
        Ok(self.solve(self.sim.map.plain(), ends(queries)?))
    }

    /// [`routes`](Self::routes) for the centre of a body of this kind, which goes over what it
    /// [`crosses`](crate::Kind::crosses), and only through gaps that it fits. An end that is too
    /// near a wall for a wide body is moved clear, as the goal of an [`order`](Self::order) is.
    ///
    /// # Errors
    /// As for `routes`, and if the kind is of another world.
    pub fn routes_for<P: Into<[f32; 2]>>(
        &self,
        kind: KindId,
        queries: impl IntoIterator<Item = (P, P)>,
    ) -> Result<Vec<Option<Vec<Vec2>>>> {
        Ok(self.solve(self.sim.footing(self.own_kind(kind)?), ends(queries)?))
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

    fn solve(&self, footing: &Footing, mut queries: Vec<(Point, Point)>) -> Vec<Option<Vec<Vec2>>> {
        for (from, to) in &mut queries {
            [*from, *to] = [*from, *to].map(|end| footing.to_cells(footing.goal_for(end)));
        }
        let (mut routes, mut points, ways) =
            (vec![None; queries.len()], Vec::new(), footing.ways());
        self.execution
            .run(queries.len() >= FEWEST_ROUTES_FOR_THREADS, |exec| {
                let mut workers = Workers::<Solutions>::default();
                workers.resize(exec.threads, false);
                let tiles = queries.iter().map(|(from, to)| (from.tile(), to.tile()));
                Batch::default().solve(exec.isa, ways, tiles, &mut workers, |index, legs| {
                    let (from, to) = queries[index];
                    ways.straighten(from, to, legs, &mut points);
                    let on_map = points.drain(..).map(|at| footing.from_cells(at).to_vec2());
                    routes[index] = Some(on_map.collect());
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
