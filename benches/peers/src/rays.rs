//! Sight rays: is the segment between two points clear of walls?

use anyhow::{Result, ensure};
use glam::IVec2;
use hordekeep::internals::bench::{Contest, Race, facts, queries};
use hordekeep::internals::kernels::Rays;
use hordekeep::internals::{Point, inspect};
use hordekeep::{Scenario, World};
use line_drawing::Supercover;
use parry2d::bounding_volume::Aabb;
use parry2d::partitioning::{Bvh, BvhBuildStrategy, TraversalAction};
use parry2d::query::Ray;

use crate::maps::Grid;

pub fn contest() -> Result<Contest> {
    let world = queries::empty_world(&Scenario::built_in("horde")?)?;
    let (walls, rays) = (inspect::terrain(&world).0, queries::rays(&world)?);
    let exact: Vec<bool> = rays
        .iter()
        .map(|(a, b)| walls.ray_is_clear(*a, *b))
        .collect();
    let count = rays.len();
    let may_differ = |most: f64| {
        let exact = &exact;
        move |clear: Vec<bool>| {
            let wrong = exact.iter().zip(&clear).filter(|(a, b)| a != b).count();
            let share = wrong as f64 / count as f64;
            ensure!(
                clear.len() == count && share <= most,
                "{wrong} answers differ"
            );
            Ok(facts([("differing", share)]))
        }
    };

    let mut batch = Rays::new(&rays);
    let (grid, tree) = (Grid::of(&world), wall_tree(&world));
    let as_tiles = |(a, b): &(Point, Point)| (a.tile().into(), b.tile().into());
    let snapped: Vec<((i32, i32), (i32, i32))> = rays.iter().map(as_tiles).collect();
    let as_ray = |(a, b): &(Point, Point)| {
        let (origin, way) = (a.to_vec2(), b.to_vec2() - a.to_vec2());
        Ray::new(origin.to_array().into(), way.to_array().into())
    };
    let floating: Vec<Ray> = rays.iter().map(as_ray).collect();

    let mut race = Race::default();
    race.enter_job(
        "hordekeep",
        count,
        || batch.cast(walls, true).to_vec(),
        may_differ(0.0),
    );
    let cover = |(a, b): &(_, _)| Supercover::new(*a, *b).all(|tile| !grid.is_wall(tile.into()));
    race.enter_job(
        "line_drawing",
        count,
        || snapped.iter().map(cover).collect(),
        may_differ(0.1),
    );
    let misses = |ray| misses_every_box(&tree, ray);
    race.enter_job(
        "parry2d",
        count,
        || floating.iter().map(misses).collect(),
        may_differ(0.01),
    );

    let clear = exact.iter().filter(|clear| **clear).count();
    let job = facts([
        ("rays", count as f64),
        ("longest", queries::LONGEST_RAY.into()),
        ("clear", clear as f64 / count as f64),
    ]);
    race.run("rays", job, 9..=21, 3)
}

/// Stops at the first box that it meets, which is quicker than finding the nearest.
fn misses_every_box(tree: &Bvh, ray: &Ray) -> bool {
    let mut clear = true;
    tree.traverse(|node| {
        if node.cast_ray(ray, 1.0) > 1.0 {
            return TraversalAction::Prune;
        }
        clear = !node.is_leaf();
        if clear {
            TraversalAction::Continue
        } else {
            TraversalAction::EarlyExit
        }
    });
    clear
}

/// The walls that face the floor, merged into boxes. No ray from the floor can meet another first.
fn wall_tree(world: &World) -> Bvh {
    let faces_floor = |at: IVec2| {
        let around = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|way| at + way);
        world.is_wall(at.x, at.y) && around.iter().any(|tile| !world.is_wall(tile.x, tile.y))
    };
    let [width, height] = world.map_size().map(|side| side as i32);
    let tiles = (-1..=height).flat_map(|y| (-1..=width).map(move |x| IVec2::new(x, y)));
    let faces: Vec<IVec2> = tiles.filter(|tile| faces_floor(*tile)).collect();
    let mut left: std::collections::HashSet<IVec2> = faces.iter().copied().collect();
    let mut boxes = Vec::new();
    for first in faces {
        let way = if left.contains(&(first + IVec2::X)) {
            IVec2::X
        } else {
            IVec2::Y
        };
        let run = (0..).map(|step| first + way * step);
        if let Some(last) = run.take_while(|tile| left.remove(tile)).last() {
            let [min, max] = [first, last + 1].map(|corner| corner.as_vec2().to_array().into());
            boxes.push(Aabb::new(min, max));
        }
    }
    Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes)
}
