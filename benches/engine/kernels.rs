//! `kernel/NAME`: each kernel on one thread, with its answers checked in every iteration.

use std::cell::LazyCell;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput};
use hordekeep::internals::kernels::{Feelers, Rays, Routes};
use hordekeep::internals::{Graph, Point, Search, Tiles, inspect};
use hordekeep::{Kind, Level, Phase, World};

use crate::ticks::{group, kernel_phase};
use crate::{lazily, queries};

type Group<'a> = BenchmarkGroup<'a, WallTime>;

const MODES: [(&str, bool); 2] = [("scalar", false), ("simd", true)];

pub fn all(criterion: &mut Criterion) {
    let mut group = group(criterion, "kernel");
    let world = queries::dungeon().expect("the dungeon is built in");
    let rays = queries::rays(&world);
    sight_rays(&mut group, &world, &rays);
    feelers(&mut group, &world, &rays);
    routes(&mut group, &world);
    kernel_phase(&mut group, "smell", "chase", Phase::Smell);
    kernel_phase(&mut group, "separation", "pileup", Phase::Separate);
    kernel_phase(&mut group, "spatial_sort", "churn", Phase::Index);
    dungeon(&mut group);
}

fn sight_rays(group: &mut Group, world: &World, rays: &[(Point, Point)]) {
    let walls = inspect::terrain(world).0;
    let exact = rays.iter().map(|(from, to)| walls.ray_is_clear(*from, *to));
    let (exact, mut batch): (Vec<bool>, _) = (exact.collect(), Rays::new(rays));
    group.throughput(Throughput::Elements(rays.len() as u64));
    let (tiles, mut clear) = (Tiles::new(walls), Vec::new());
    group.bench_function("sight_rays/walk", |bencher| {
        bencher.iter(|| {
            clear.clear();
            clear.extend(rays.iter().map(|(from, to)| tiles.ray_is_clear(*from, *to)));
            assert!(clear == exact);
        });
    });
    for (mode, simd) in MODES {
        group.bench_function(format!("sight_rays/{mode}"), |bencher| {
            bencher.iter(|| assert!(batch.cast(walls, simd) == exact));
        });
    }
}

/// A skeleton stands at the start of each ray, and heads along it.
fn feelers(group: &mut Group, world: &World, rays: &[(Point, Point)]) {
    let (walls, length) = (inspect::terrain(world).0, Kind::skeleton().feeler);
    let body =
        |(from, to): &(Point, Point)| (*from, from.offset_to(*to).normalize_or(glam::Vec2::X));
    let mut feelers = Feelers::new(&rays.iter().map(body).collect::<Vec<_>>());
    let expected = feelers.cast(walls, length, false).to_vec();
    assert!(expected.iter().any(|push| *push != 0), "no wall was felt");
    group.throughput(Throughput::Elements(6 * expected.len() as u64));
    for (mode, simd) in MODES {
        group.bench_function(format!("feelers/{mode}"), |bencher| {
            bencher.iter(|| assert!(feelers.cast(walls, length, simd) == expected));
        });
    }
}

fn routes(group: &mut Group, world: &World) {
    let (terrain, mut routes) = (inspect::terrain(world), Routes::default());
    for (name, range, count) in queries::ROUTE_BATCHES {
        let input = lazily(|| {
            let ends = queries::routes(world, range, count);
            Ok((cost_without_landmarks(world, &ends), ends))
        });
        group.throughput(Throughput::Elements(count as u64));
        group.bench_function(format!("astar/{name}"), |bencher| {
            let (expected, ends) = LazyCell::force(&input);
            bencher.iter(|| {
                let mut total = 0;
                routes.solve(terrain, ends, |index, legs| {
                    total += queries::route_cost(ends[index].0, legs);
                });
                assert_eq!(total, *expected);
            });
        });
    }
}

fn cost_without_landmarks(world: &World, ends: &[(glam::IVec2, glam::IVec2)]) -> u32 {
    let (walls, graph) = inspect::terrain(world);
    let graph = Graph::without_landmarks(walls, graph.goals().to_vec());
    let mut search = Search::default();
    let cost = |&(from, to): &_| {
        let mut legs = Vec::new();
        assert!(graph.route(walls, from, to, &mut search, &mut legs));
        queries::route_cost(from, &legs)
    };
    ends.iter().map(cost).sum()
}

/// In floor tiles a second.
fn dungeon(group: &mut Group) {
    const FLOOR_TILES: usize = 800_000;
    let generate = || Level::dungeon(1, FLOOR_TILES).expect("the size is allowed");
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    let (pool, expected) = (pool.expect("no thread"), lazily(|| Ok(generate())));
    group.throughput(Throughput::Elements(FLOOR_TILES as u64));
    group.bench_function("dungeon", |bencher| {
        let expected = inspect::level_parts(&expected);
        bencher.iter(|| assert!(inspect::level_parts(&pool.install(generate)) == expected));
    });
}
