//! `kernel/NAME`: each kernel on one thread, with its answers checked in every iteration.

use anyhow::ensure;
use criterion::{Criterion, Throughput};
use glam::{IVec2, Vec2};
use hordekeep::internals::bench::queries::{self, RAYS};
use hordekeep::internals::bench::timed;
use hordekeep::internals::kernels::{Feelers, Rays, Routes};
use hordekeep::internals::{Graph, Point, Search, inspect};
use hordekeep::{Kind, Level, Phase, World};

use crate::subject::Subject;
use crate::ticks::time_phases;
use crate::{Group, bench, field, group, kernel, lazily};

const MODES: [(&str, bool); 2] = [("scalar", false), ("simd", true)];
/// Kernels that are a whole phase, each with the built-in scenario that loads it most.
const PHASES: [(&str, &str, Phase); 3] = [
    ("smell", "chase", Phase::Smell),
    ("separation", "pileup", Phase::Separate),
    ("spatial_sort", "churn", Phase::Index),
];

pub fn all(criterion: &mut Criterion, subject: &Subject) {
    let mut group = group(criterion, "kernel");
    sight_rays(&mut group, subject);
    feelers(&mut group, subject);
    routes(&mut group, subject);
    field::both(&mut group, subject);
    for (name, scenario, phase) in PHASES {
        let workload = subject.or_built_in(scenario);
        time_phases(&mut group, &workload, [(subject.id(name), phase)]);
    }
    dungeon(&mut group);
}

fn sight_rays(group: &mut Group, subject: &Subject) {
    let mut input = lazily(|| {
        let world = queries::empty_world(&subject.workload.scenario)?;
        let (walls, rays) = (inspect::terrain(&world).0, queries::rays(&world)?);
        let exact = rays.iter().map(|(from, to)| walls.ray_is_clear(*from, *to));
        Ok((walls.clone(), Rays::new(&rays), exact.collect::<Vec<_>>()))
    });
    group.throughput(Throughput::Elements(RAYS as u64));
    for (mode, simd) in MODES {
        let id = subject.id(&format!("sight_rays/{mode}"));
        kernel(group, id, &mut input, |(walls, batch, exact)| {
            batch.cast(walls, simd) == exact
        });
    }
}

/// A skeleton stands at the start of each ray, and heads along it.
fn feelers(group: &mut Group, subject: &Subject) {
    let length = Kind::skeleton().feeler;
    let mut input = lazily(|| {
        let world = queries::empty_world(&subject.workload.scenario)?;
        let (walls, rays) = (inspect::terrain(&world).0, queries::rays(&world)?);
        let body = |(from, to): &(Point, Point)| (*from, from.offset_to(*to).normalize_or(Vec2::X));
        let mut feelers = Feelers::new(walls, &rays.iter().map(body).collect::<Vec<_>>(), length);
        let expected = feelers.cast(false).to_vec();
        assert!(expected.iter().any(|push| *push != 0), "no wall was felt");
        Ok((feelers, expected))
    });
    group.throughput(Throughput::Elements(RAYS as u64));
    for (mode, simd) in MODES {
        let id = subject.id(&format!("feelers/{mode}"));
        kernel(group, id, &mut input, |(feelers, expected)| {
            feelers.cast(simd) == expected
        });
    }
}

fn routes(group: &mut Group, subject: &Subject) {
    for (name, range, count) in queries::ROUTE_BATCHES {
        let mut input = lazily(|| {
            let world = queries::empty_world(&subject.workload.scenario)?;
            let ends = queries::routes(&world, range, count)?;
            // A level with too few routes is asked for them again, in batches of their own.
            let batches = (0..count).step_by(ends.len());
            let batches: Vec<_> = batches.map(|done| ends.len().min(count - done)).collect();
            let cost = |len: &usize| cost_without_landmarks(&world, &ends[..*len]);
            let expected: u64 = batches.iter().map(cost).sum();
            Ok((Routes::default(), world, ends, batches, expected))
        });
        group.throughput(Throughput::Elements(count as u64));
        let id = subject.id(&format!("astar/{name}"));
        kernel(group, id, &mut input, |input| {
            let ((routes, world, ends, batches, expected), mut total) = (input, 0);
            for len in batches {
                routes.solve(inspect::terrain(world), &ends[..*len], |index, legs| {
                    total += u64::from(queries::route_cost(ends[index].0, legs));
                });
            }
            total == *expected
        });
    }
}

fn cost_without_landmarks(world: &World, ends: &[(IVec2, IVec2)]) -> u64 {
    let (walls, graph) = inspect::terrain(world);
    let graph = Graph::without_landmarks(walls, graph.goals().to_vec());
    let mut search = Search::default();
    let cost = |&(from, to): &_| {
        let mut legs = Vec::new();
        assert!(graph.route(walls, from, to, &mut search, &mut legs));
        u64::from(queries::route_cost(from, &legs))
    };
    ends.iter().map(cost).sum()
}

/// In floor tiles a second.
fn dungeon(group: &mut Group) {
    const FLOOR_TILES: usize = 800_000;
    let generate = || Level::dungeon(1, FLOOR_TILES).expect("the size is allowed");
    let mut input = lazily(|| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
        Ok((pool, generate()))
    });
    group.throughput(Throughput::Elements(FLOOR_TILES as u64));
    bench(group, "dungeon".into(), &mut input, |(pool, expected)| {
        let (time, level) = pool.install(|| timed(generate));
        let is_same = inspect::level_parts(&level) == inspect::level_parts(expected);
        ensure!(is_same, "the same seed gave another dungeon");
        Ok(time)
    });
}
