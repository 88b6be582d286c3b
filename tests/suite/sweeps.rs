//! Casts and slides, against brute force.

use glam::DVec2;
use hordekeep::internals::Random;
use hordekeep::{Config, Hit, Level, MonsterId, Tile, Vec2, World, limits};

use crate::engines::fast;
use crate::queries::{Field, ODD, spawn, world_of};

/// The lower corner of each tile in a box, of those on the map or round it, for which this is true.
fn tiles_where(world: &World, [a, b]: [DVec2; 2], is: impl Fn(i32, i32) -> bool) -> Vec<DVec2> {
    let beyond = DVec2::from(world.map_size().map(|side| side as f64));
    let [min, max] =
        [a.min(b) - 1.0, a.max(b) + 1.0].map(|at| at.clamp(DVec2::NEG_ONE, beyond).as_ivec2());
    let tiles = (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| (x, y)));
    let walls = tiles.filter(|&(x, y)| is(x, y));
    walls.map(|(x, y)| DVec2::new(x.into(), y.into())).collect()
}

/// The share of a segment at which it first touches a tile, by clipping it to each pair of sides.
fn clip(from: DVec2, span: DVec2, tile: DVec2) -> Option<f64> {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for axis in 0..2 {
        let [a, b] = [0.0, 1.0].map(|side| tile[axis] + side - from[axis]);
        if span[axis] != 0.0 {
            enters = enters.max((a / span[axis]).min(b / span[axis]));
            leaves = leaves.min((a / span[axis]).max(b / span[axis]));
        } else if a > 0.0 || b < 0.0 {
            return None;
        }
    }
    (enters <= leaves).then_some(enters)
}

/// How far along a segment each body is first touched, if bodies are so much wider than they are.
fn bodies_on(world: &World, from: DVec2, span: DVec2, wider: f64) -> Vec<(f64, MonsterId)> {
    let (all, way) = (world.monsters(), span.normalize_or(DVec2::X));
    let touch = |(&id, kind): (&MonsterId, &hordekeep::KindId)| {
        let radius = f64::from(world.config().kinds[kind.index()].radius) + wider;
        let centre = DVec2::from(world.exact_position(id).unwrap()) - from;
        let nearest = centre.dot(way);
        let half_chord = (radius * radius - centre.distance_squared(way * nearest)).sqrt();
        let is_met = nearest + half_chord >= 0.0 && nearest - half_chord <= span.length();
        is_met.then_some(((nearest - half_chord).max(0.0), id))
    };
    all.ids()
        .iter()
        .zip(all.kinds())
        .filter_map(touch)
        .collect()
}

pub fn checked_cast(world: &World, from: Vec2, to: Vec2) -> Option<Hit> {
    // A radius is kept to 1/65,536 of a tile, and a hit is rounded to `f32`.
    const GRAZE: f64 = 1e-4;
    const ERROR: f64 = 2e-3;
    let (hit, context) = (world.cast(from, to), format!("from {from} to {to}"));
    if !from.is_finite() || !to.is_finite() {
        assert_eq!(hit, None, "{context}");
        return hit;
    }
    let (from, span) = (from.as_dvec2(), to.as_dvec2() - from.as_dvec2());
    let is_solid = |x, y| world.tile(x, y) == Tile::Wall;
    let walls = tiles_where(world, [from, from + span], is_solid);
    let shares = walls.into_iter().filter_map(|tile| clip(from, span, tile));
    let starts_in_rock = is_solid(from.x.floor() as i32, from.y.floor() as i32);
    let wall = (shares.chain(starts_in_rock.then_some(0.0)))
        .map(|share| share * span.length())
        .fold(f64::INFINITY, f64::min);
    let sure = bodies_on(world, from, span, -GRAZE).into_iter();
    let latest = sure.map(|(distance, _)| distance).fold(wall, f64::min);
    let Some(Hit { at, monster, .. }) = hit else {
        assert_eq!(latest, f64::INFINITY, "{context}");
        return hit;
    };
    let earliest = monster.map_or(wall, |id| {
        let mut bodies = bodies_on(world, from, span, GRAZE).into_iter();
        bodies.find(|body| body.1 == id).expect(&context).0
    });
    let distance = at.as_dvec2().distance(from);
    let astray = (from + span.normalize_or_zero() * distance).distance(at.as_dvec2());
    assert!(
        (earliest - ERROR..=latest + ERROR).contains(&distance) && astray <= ERROR,
        "{context}: {hit:?} is not from {earliest} to {latest} along it"
    );
    hit
}

/// How far a point is from the nearest wall, up to `most`.
fn clearance(world: &World, at: Vec2, most: f32) -> f32 {
    let (at, reach) = (at.as_dvec2(), f64::from(most));
    let walls = tiles_where(world, [at - reach, at + reach], |x, y| world.is_wall(x, y));
    let gaps = walls
        .iter()
        .map(|&tile| at.distance(at.clamp(tile, tile + 1.0)) as f32);
    gaps.fold(most, f32::min)
}

/// A disc ends on the floor, no deeper in a wall than it began, and no further than its step.
pub fn checked_slide(world: &World, from: Vec2, step: Vec2, radius: f32) -> Vec2 {
    let (start, end) = (
        world.slide(from, Vec2::ZERO, radius),
        world.slide(from, step, radius),
    );
    let context = format!("from {from} by {step} with radius {radius}, to {end}");
    let room = clearance(world, start, radius);
    assert!(
        !world.is_wall(end.x.floor() as i32, end.y.floor() as i32),
        "{context}"
    );
    assert!(clearance(world, end, radius) >= room - 1e-3, "{context}");
    assert!(radius > 0.499 || room >= radius - 1e-3, "{context}");
    assert!(start.distance(end) <= step.length() + 1e-3, "{context}");
    let margin = radius + 0.02;
    let samples = (step.length().min(200.0) * 50.0).ceil().max(1.0);
    let mut way = (0..=samples as u32).map(|sample| from + step * (sample as f32 / samples));
    let is_free = |at: Vec2| {
        !world.is_wall(at.x.floor() as i32, at.y.floor() as i32)
            && clearance(world, at, margin) == margin
    };
    if way.all(is_free) {
        assert_eq!(end, from + step, "{context}");
    }
    end
}

#[test]
fn a_cast_agrees_with_the_rays_on_their_lattice() {
    let mut field = Field::new(60, 0, fast(1, true));
    for _ in 0..3_000 {
        let from = field.place();
        let to = from + (field.place() - from) / 8.0;
        let [from, to] = [from, to].map(|at| (at * 4.0).round() / 4.0);
        let is_clear = field.world.rays_are_clear([(from, to)]).unwrap()[0];
        assert_eq!(checked_cast(&field.world, from, to).is_none(), is_clear);
    }
}

#[test]
fn a_cast_hits_where_it_starts_in_a_body_or_a_wall_and_ties_go_to_the_oldest() {
    let mut world = world_of("....#..");
    let [first, second] = [0; 2].map(|_| spawn(&mut world, [2.5, 0.5]));
    world.add_player([1.5, 0.5]).unwrap();
    let cast = |world: &World, from: f32, to: f32| {
        let hit = world.cast([from, 0.5], [to, 0.5]);
        hit.map(|hit| ((hit.at.x * 1e3).round() / 1e3, hit.monster))
    };
    let rim = 2.5 - world.config().kinds[0].radius;
    assert_eq!(cast(&world, 0.5, 6.5), Some((rim, Some(first))));
    assert_eq!(cast(&world, 2.6, 6.5), Some((2.6, Some(first))));
    assert_eq!(cast(&world, 2.6, 2.6), Some((2.6, Some(first))));
    assert_eq!(cast(&world, 6.5, 0.5), Some((5.0, None)));
    assert_eq!(cast(&world, 4.5, 0.5), Some((4.5, None)));
    assert_eq!(cast(&world, 5.5, 1e30), Some((7.0, None)));
    assert_eq!([cast(&world, 0.5, 2.0), cast(&world, 0.5, 0.5)], [None; 2]);
    world.despawn(first).unwrap();
    world.set_wall(4, 0, false).unwrap();
    assert_eq!(cast(&world, 6.5, 0.5), Some((5.0 - rim, Some(second))));
}

#[test]
fn a_cast_names_its_wall_from_every_side_and_can_pass_through_bodies() {
    let mut world = world_of("#####\n#...#\n#...#\n#...#\n#####");
    let centre = Vec2::splat(2.5);
    let shooter = spawn(&mut world, centre);
    for (way, wall) in [
        (Vec2::X, [4, 2]),
        (-Vec2::X, [0, 2]),
        (Vec2::Y, [2, 4]),
        (-Vec2::Y, [2, 0]),
    ] {
        let (end, victim) = (centre + way * 9.0, spawn(&mut world, centre + way));
        let hit = |spared: &[MonsterId]| {
            let hit = world
                .cast_where(centre, end, |id| !spared.contains(&id))
                .unwrap();
            (hit.monster, hit.tile)
        };
        assert_eq!(hit(&[]), (Some(shooter), None));
        assert_eq!(hit(&[shooter]), (Some(victim), None));
        assert_eq!(hit(&[shooter, victim]), (None, Some(wall)));
    }
    assert_eq!(world.cast([0.5, 3.5], centre).unwrap().tile, Some([0, 3]));
}

#[test]
fn water_stops_a_slide_and_not_a_cast_and_cover_stops_neither() {
    let mut world = world_of("......#.");
    world.set_tile(2, 0, Tile::Cover).unwrap();
    world.set_tile(4, 0, Tile::Water).unwrap();
    let (from, step) = (Vec2::splat(0.5), Vec2::new(7.0, 0.0));
    assert_eq!(world.slide(from, step, 0.25).x, 3.75);
    assert_eq!(world.cast(from, from + step).map(|hit| hit.at.x), Some(6.0));
}

#[test]
fn a_slide_never_enters_or_crosses_a_wall() {
    let mut random = Random::keyed([9]);
    // A diagonal of walls that meet at their corners parts the map.
    let level = Level::from_fn(24, 24, |x, y| x == y || random.below(9) == 0).unwrap();
    let world = World::new(level, Config::default()).unwrap();
    let mut number = |most: f32| most * random.fraction() as f32;
    for round in 0..4_000 {
        let radius = [0.0, 0.5, number(0.5), number(0.5), number(2.0)][round % 5];
        let mut from = Vec2::new(number(26.0), number(26.0)) - 1.0;
        let mut step = Vec2::from_angle(number(7.0)) * number(3.0).powi(3);
        if round % 3 == 0 {
            (from, step) = ((from * 2.0).round() / 2.0, step.round());
        }
        let start = world.slide(from, Vec2::ZERO, radius);
        let end = checked_slide(&world, from, step, radius);
        assert_eq!(start.x < start.y, end.x < end.y, "{from} {step} {radius}");
    }
}

#[test]
fn a_disc_slides_along_walls_and_round_corners_without_catching() {
    let ends_at = |map, from: [f32; 2], step: [f32; 2], radius, expected: [f32; 2]| {
        let world = world_of(map);
        let step = Vec2::from(step);
        let at_once = checked_slide(&world, from.into(), step, radius);
        let walked = (0..100).fold(from.into(), |at, _| world.slide(at, step / 100.0, radius));
        for end in [at_once, walked] {
            assert!(end.abs_diff_eq(expected.into(), 1e-3), "{map}: {end}");
        }
    };
    ends_at(".......", [0.5, 0.5], [5.0, 3.0], 0.3, [5.5, 0.7]);
    ends_at("....\n##.#\n##.#", [0.5, 0.5], [7.0, 14.0], 0.3, [2.7, 2.7]);
    ends_at(".#\n#.", [0.5, 0.5], [9.0, 9.0], 0.3, [0.7, 0.7]);
    // It fills the corridor, and passes a doorway; then it is too wide for the corridor.
    ends_at(".......\n###.###", [0.5, 0.5], [5.0, 0.0], 0.5, [5.5, 0.5]);
    ends_at(".......", [1.5, 0.5], [3.0, 1.0], 0.8, [4.5, 0.5]);
    // It wedges in a gap that is too narrow.
    ends_at(
        ".....\n.....\n##.##\n.....",
        [2.4, 0.7],
        [0.0, 9.0],
        0.625,
        [2.5, 1.625],
    );
    ends_at(".####.", [3.5, -7.0], [0.0, 0.0], 0.3, [5.3, 0.3]);
}

#[test]
fn a_slide_with_odd_numbers_stays_put_or_on_the_floor() {
    let world = world_of("....\n.#..\n....");
    for [a, b] in ODD.map(|a| ODD.map(|b| [a, b])).concat() {
        for radius in ODD.into_iter().chain([limits::RANGE, limits::RANGE + 1.0]) {
            for (from, step) in [([a, 0.5], [b, 1.0]), ([0.5, a], [b, b])] {
                let end = world.slide(from, step, radius);
                if a.is_finite() && b.is_finite() && (0.0..=limits::RANGE).contains(&radius) {
                    assert!(
                        clearance(&world, end, 1.0) > 0.0,
                        "{from:?} {step:?} {radius}"
                    );
                } else {
                    assert_eq!(end.to_array().map(f32::to_bits), from.map(f32::to_bits));
                }
            }
        }
    }
}
