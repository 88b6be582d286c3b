//! A byte a tile against the bitset: is the box between a ray's ends all floor? Both go row by row,
//! as rays and the waypoint graph do.

use anyhow::Result;
use glam::IVec2;
use hordekeep::Scenario;
use hordekeep::internals::bench::queries;
use hordekeep::internals::inspect;

use super::{Pair, Technique};

pub const TECHNIQUE: Technique = Technique {
    name: "walls",
    sides: ["bytes", "bitset"],
    build,
};

fn build(scenario: &Scenario) -> Result<Pair> {
    let world = queries::empty_world(scenario)?;
    let rays = queries::rays(&world)?;
    let boxes: Vec<_> = rays.iter().map(|(a, b)| (a.tile(), b.tile())).collect();
    let [width, height] = world.map_size();
    let is_wall = |tile: usize| world.is_wall((tile % width) as i32, (tile / width) as i32);
    let bytes: Vec<bool> = (0..width * height).map(is_wall).collect();
    let bitset = inspect::terrain(&world).0.clone();
    Ok(Pair::new(
        boxes.len(),
        test_each(boxes.clone(), move |a, b| box_is_floor(&bytes, width, a, b)),
        test_each(boxes, move |a, b| bitset.box_is_floor(a, b)),
    ))
}

fn test_each(
    boxes: Vec<(IVec2, IVec2)>,
    is_floor: impl Fn(IVec2, IVec2) -> bool,
) -> impl FnMut(&mut [bool]) {
    move |answers| {
        for (answer, (a, b)) in answers.iter_mut().zip(&boxes) {
            *answer = is_floor(*a, *b);
        }
    }
}

fn box_is_floor(is_wall: &[bool], width: usize, a: IVec2, b: IVec2) -> bool {
    let [[left, top], [right, bottom]] =
        [a.min(b), a.max(b)].map(|at| [at.x as usize, at.y as usize]);
    (top..=bottom).all(|y| !is_wall[y * width..][left..=right].contains(&true))
}
