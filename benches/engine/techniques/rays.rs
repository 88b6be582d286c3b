//! Rays singly against packed: the reference engine's branchless walk, which is the quickest way
//! that we know to cast one, against the kernel that casts a batch from columns.

use anyhow::Result;
use hordekeep::Scenario;
use hordekeep::internals::bench::queries;
use hordekeep::internals::kernels::Rays;
use hordekeep::internals::{Tiles, inspect};

use super::{Pair, Technique};

pub const TECHNIQUE: Technique = Technique {
    name: "rays",
    sides: ["singly", "packed"],
    build,
};

fn build(scenario: &Scenario) -> Result<Pair> {
    let world = queries::empty_world(scenario)?;
    let (walls, rays) = (inspect::terrain(&world).0.clone(), queries::rays(&world)?);
    let (tiles, singles) = (Tiles::new(&walls), rays.clone());
    let mut batch = Rays::new(&rays);
    Ok(Pair::new(
        rays.len(),
        move |answers| {
            for (answer, (from, to)) in answers.iter_mut().zip(&singles) {
                *answer = tiles.ray_is_clear(*from, *to);
            }
        },
        move |answers| answers.copy_from_slice(batch.cast(&walls, true)),
    ))
}
