//! Routes singly against batched: the same search with the same scratch memory, given each request
//! as it comes, or all of them to sort by place first.

use anyhow::Result;
use glam::IVec2;
use hordekeep::internals::bench::queries::{self, ROUTE_BATCHES, route_cost};
use hordekeep::internals::kernels::Routes;
use hordekeep::internals::{Random, inspect};
use hordekeep::{Scenario, World};

use super::{Pair, Technique};

pub const TECHNIQUE: Technique = Technique {
    name: "routes",
    sides: ["singly", "batched"],
    build,
};

fn build(scenario: &Scenario) -> Result<Pair> {
    let (world, (_, range, most)) = (queries::empty_world(scenario)?, ROUTE_BATCHES[0]);
    let (mut ends, mut random) = (queries::routes(&world, range, most)?, Random::keyed([4]));
    // Monsters ask from all over the map.
    ends.sort_by_cached_key(|_| random.below(u32::MAX));
    let count = ends.len();
    Ok(Pair::new(
        count,
        in_batches(1, world.clone(), ends.clone()),
        in_batches(count, world, ends),
    ))
}

/// Each answer is the route's cost, and its number of legs.
fn in_batches(
    size: usize,
    world: World,
    ends: Vec<(IVec2, IVec2)>,
) -> impl FnMut(&mut [(u32, usize)]) {
    let mut routes = Routes::default();
    move |answers| {
        for (ends, answers) in ends.chunks(size).zip(answers.chunks_mut(size)) {
            routes.solve(inspect::terrain(&world), ends, |index, legs| {
                answers[index] = (route_cost(ends[index].0, legs), legs.len());
            });
        }
    }
}
