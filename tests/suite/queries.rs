//! The queries, against brute force.

use glam::DVec2;
use hordekeep::internals::Random;
use hordekeep::{
    Config, ErrorKind, Execution, Hit, Level, MonsterId, MonsterView, PlayerId, Tile, Vec2, World,
    limits,
};

use crate::engines::{fast, reference};

const ODD: [f32; 9] = [
    f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::MAX,
    f32::MIN,
    1e-40,
    -0.0,
    -40_000.0,
    3.5,
];

/// Holds what a query found to a filter over all the monsters, field by field.
fn assert_finds(world: &World, found: &[MonsterView], is_inside: impl Fn(Vec2) -> bool) {
    let all = world.monsters();
    let inside = (all.ids().iter().zip(all.positions())).filter(|(_, at)| is_inside(**at));
    let mut expected: Vec<_> = inside.map(|(id, _)| *id).collect();
    let mut ids: Vec<_> = found.iter().map(|one| one.id).collect();
    expected.sort();
    ids.sort();
    assert_eq!(ids, expected);
    for one in found {
        let info = world.monster(one.id).unwrap();
        assert_eq!(
            (
                one.kind,
                one.user_data,
                one.position,
                one.velocity,
                one.facing,
                one.state
            ),
            (
                info.kind,
                info.user_data,
                info.position,
                info.velocity,
                info.facing,
                info.state
            )
        );
    }
}

pub fn checked_circle(world: &World, centre: Vec2, radius: f32) -> Vec<MonsterView> {
    let found: Vec<_> = world.monsters_in_circle(centre, radius).collect();
    assert_finds(world, &found, |at| {
        centre.is_finite() && at.as_dvec2().distance(centre.as_dvec2()) <= f64::from(radius)
    });
    found
}

pub fn checked_rect(world: &World, min: Vec2, max: Vec2) -> Vec<MonsterView> {
    let found: Vec<_> = world.monsters_in_rect(min, max).collect();
    assert_finds(world, &found, |at| {
        (min.x..=max.x).contains(&at.x) && (min.y..=max.y).contains(&at.y)
    });
    found
}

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

fn world_of(map: &str) -> World {
    World::new(Level::from_text(map).unwrap(), Config::default()).unwrap()
}

fn spawn(world: &mut World, at: impl Into<[f32; 2]>) -> MonsterId {
    let skeleton = world.kind_id("skeleton").unwrap();
    world.spawn(skeleton, at, 0.0).unwrap()
}

/// A crowd on a field of pillars, part of which the game edits between steps.
struct Field {
    world: World,
    random: Random,
    /// The part of the map that is used.
    corner: Vec2,
}

impl Field {
    const SIDE: f32 = 60.0;

    fn new(size: usize, monsters: usize, execution: Execution) -> Self {
        let level = Level::from_fn(size, size, |x, y| x % 7 == 3 && y % 5 == 2).unwrap();
        let mut field = Self {
            world: World::with_execution(level, Config::default(), execution).unwrap(),
            random: Random::keyed([3]),
            corner: Vec2::splat(size as f32 - Self::SIDE),
        };
        (0..monsters).for_each(|_| field.spawn());
        let middle = field.corner + Self::SIDE / 2.0;
        field.world.add_player(middle).unwrap();
        field
    }

    fn number(&mut self, most: f32) -> f32 {
        most * self.random.fraction() as f32
    }

    /// Sometimes off the map, and often on a grid line.
    fn place(&mut self) -> Vec2 {
        let at = self.corner + Vec2::from([0; 2].map(|_| self.number(Self::SIDE + 4.0) - 2.0));
        match self.random.below(3) {
            0 => (at * 2.0).round() / 2.0,
            _ => at,
        }
    }

    fn spawn(&mut self) {
        let name = ["skeleton", "imp"][self.random.below(2) as usize];
        let (kind, at) = (self.world.kind_id(name).unwrap(), self.place());
        if let Ok(id) = self.world.spawn(kind, at, 0.0) {
            self.world.set_user_data(id, !id.to_bits()).unwrap();
        }
    }

    fn edit(&mut self, edits: usize) {
        let mut ids = self.world.monsters().ids().to_vec();
        ids.sort();
        for _ in 0..edits {
            // The newest are picked often, so that one monster has several edits.
            let back = self.number(1.0).powi(4) * (ids.len() - 1) as f32;
            let (id, at) = (ids[ids.len() - 1 - back as usize], self.place());
            let nudged = self.world.monster(id).map_or(at, |one| one.position + 0.1);
            match self.random.below(8) {
                0 | 1 => self.spawn(),
                2 => _ = self.world.despawn(id),
                3 => _ = self.world.teleport(id, nudged),
                4 => {
                    _ = self
                        .world
                        .set_wall(at.x as i32, at.y as i32, id.number() % 3 == 0)
                }
                _ => _ = self.world.teleport(id, at),
            }
        }
    }

    /// What some checked queries find, in the order that they find it.
    fn query(&mut self) -> (Vec<MonsterView>, Vec<Option<Hit>>) {
        let (mut found, mut hits) = (Vec::new(), Vec::new());
        for round in 0..12 {
            let (a, b, radius) = (self.place(), self.place(), self.number(3.0).powi(3));
            found.extend(checked_circle(&self.world, a, radius));
            found.extend(checked_rect(&self.world, a.min(b), a.max(b)));
            let to = [
                b,
                b.with_x(a.x),
                b.with_y(a.y),
                a + Vec2::splat(radius.round()),
            ];
            hits.push(checked_cast(&self.world, a, to[round % 4]));
        }
        (found, hits)
    }

    fn play(mut self) -> (Vec<MonsterView>, Vec<Option<Hit>>) {
        let mut all = self.query();
        for edits in [0, 3, 40, 600, 0, 5] {
            (0..5).for_each(|_| self.world.step());
            for _ in 0..2 {
                self.edit(edits);
                let (found, hits) = self.query();
                all.0.extend(found);
                all.1.extend(hits);
            }
            if edits == 40 {
                self.world.prepare();
            }
        }
        all
    }
}

#[test]
fn queries_see_every_edit_and_step_in_one_order_on_any_execution() {
    let play = |execution| Field::new(60, 5_000, execution).play();
    let (found, hits) = play(fast(1, true));
    assert!(play(fast(3, false)) == (found.clone(), hits.clone()));
    assert!(play(reference()) == (found, hits));
}

/// There the index's cells are wide, and an `f32` rounds places.
#[test]
fn a_loaded_or_restored_world_keeps_the_order_of_the_saved_one() {
    let order = |world: &World| {
        let ids = |one: MonsterView| one.id;
        let in_rect: Vec<_> = checked_rect(world, Vec2::ZERO, Vec2::INFINITY);
        let in_circle = world.monsters_in_circle([20.0, 20.0], 9.0).map(ids);
        let found = in_rect.into_iter().map(ids).chain(in_circle);
        (found.collect::<Vec<_>>(), world.monsters().ids().to_vec())
    };
    let mut field = Field::new(60, 1_500, fast(1, true));
    for _ in 0..30 {
        field.edit(20);
        field.world.step();
    }
    // More on one point than a query sorts at once.
    let pile = field.world.monsters().positions()[0];
    (0..200).for_each(|_| _ = spawn(&mut field.world, pile));
    let (mut saved, snapshot) = (field.world.clone(), field.world.to_snapshot());
    (0..9).for_each(|_| field.world.step());
    field.world.restore(&snapshot).unwrap();
    let load = |execution| World::from_snapshot(&snapshot, execution).unwrap();
    let mut copies = [field.world, load(fast(2, false)), load(reference())];
    for tick in 0..20 {
        let expected = order(&saved);
        for world in copies.iter_mut().chain([&mut saved]) {
            assert!(order(&*world) == expected, "tick {tick}");
            world.despawn(expected.0[3]).unwrap();
            spawn(world, pile);
            world.step();
        }
    }
}

#[test]
fn queries_are_right_in_the_far_corner_of_a_large_map() {
    let (found, hits) = Field::new(600, 700, fast(1, true)).play();
    let count = |body| (hits.iter().flatten()).filter(move |hit| hit.monster.is_some() == body);
    assert!(found.len() > 5_000 && count(true).count() > 20 && count(false).count() > 20);
}

#[test]
fn a_query_of_no_size_finds_the_monster_at_its_reported_position() {
    for execution in [fast(1, true), reference()] {
        let mut world = Field::new(600, 300, execution).world;
        (0..40).for_each(|_| world.step());
        for (id, &at) in world
            .monsters()
            .ids()
            .iter()
            .zip(world.monsters().positions())
        {
            assert!(world.monsters_in_rect(at, at).any(|one| one.id == *id));
            assert!(world.monsters_in_circle(at, 0.0).any(|one| one.id == *id));
        }
    }
}

#[test]
fn odd_numbers_give_what_brute_force_does() {
    let points = ODD.map(|x| ODD.map(|y| Vec2::new(x, y))).concat();
    for execution in [fast(1, true), reference()] {
        let mut field = Field::new(60, 30, execution);
        field.world.step();
        field.edit(5);
        let world = &field.world;
        for &a in &points {
            for radius in ODD {
                // This rim runs along the map's edge, which is too fine for the brute force.
                if radius == f32::MAX && a.to_array().contains(&f32::MIN) {
                    assert_eq!(world.monsters_in_circle(a, radius).count(), 0);
                } else {
                    checked_circle(world, a, radius);
                }
            }
            for &b in &points {
                checked_rect(world, a, b);
                if a.abs().max_element() < 1e9 {
                    checked_cast(world, a, b);
                } else if a.is_finite() && b.is_finite() {
                    assert_eq!(world.cast(a, b).map(|hit| hit.at), Some(a));
                }
            }
        }
        let everyone = world.monsters_in_circle([0.0; 2], f32::INFINITY);
        assert_eq!(everyone.count(), world.monster_count());
    }
}

#[test]
fn many_threads_query_one_world_at_once() {
    let mut field = Field::new(60, 500, fast(1, true));
    field.world.step();
    field.edit(30);
    let (world, copy) = (&field.world, field.world.clone());
    let query = |world: &World| checked_circle(world, Vec2::splat(30.0), 20.0);
    std::thread::scope(|scope| {
        for thread in [0; 4].map(|_| scope.spawn(|| query(world))) {
            assert_eq!(thread.join().unwrap(), query(&copy));
        }
    });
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

#[test]
fn the_slices_match_each_monster_in_blocks_with_holes() {
    let mut field = Field::new(60, 2_600, fast(1, true));
    (0..20).for_each(|_| field.world.step());
    let (world, mut ids) = (&mut field.world, Vec::new());
    // The first and last rows, those at the edge of a block, and two in a row.
    let last = world.monster_count() - 1;
    for (row, &id) in world.monsters().clone().ids().iter().enumerate() {
        match [0, 7, 8, 1_023, 1_024, last].contains(&row) {
            true => world.despawn(id).unwrap(),
            false => ids.push(id),
        }
    }
    ids.push(spawn(world, [0.5, 0.5]));
    let all = world.monsters();
    assert_eq!(all.ids(), ids);
    for (row, &id) in ids.iter().enumerate() {
        let info = world.monster(id).unwrap();
        assert_eq!(
            (all.kinds()[row], all.user_data()[row], all.states()[row]),
            (info.kind, info.user_data, info.state)
        );
        assert_eq!(
            (
                all.positions()[row],
                all.velocities()[row],
                all.facings()[row]
            ),
            (info.position, info.velocity, info.facing)
        );
    }
}

#[test]
fn handles_go_through_bits_and_made_up_bits_are_stale() {
    let mut world = world_of("....");
    let (gone, player) = (
        spawn(&mut world, [0.5, 0.5]),
        world.add_player([3.5, 0.5]).unwrap(),
    );
    world.despawn(gone).unwrap();
    world.step();
    let monster = spawn(&mut world, [1.5, 0.5]);
    assert_eq!(MonsterId::from_bits(monster.to_bits()), monster);
    assert_eq!(PlayerId::from_bits(player.to_bits()), player);
    for bits in [gone.to_bits(), monster.to_bits() + 1, 1 << 40, u64::MAX] {
        let error = world.despawn(MonsterId::from_bits(bits)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Stale);
    }
    assert_eq!(world.player_position(PlayerId::from_bits(u64::MAX)), None);
}
