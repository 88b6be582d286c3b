//! The queries that find monsters, against brute force.

use hordekeep::internals::Random;
use hordekeep::{
    Config, ErrorKind, Execution, Hit, Level, MonsterId, MonsterView, PlayerId, Vec2, World,
};

use crate::engines::{fast, reference};
use crate::sweeps::checked_cast;

pub const ODD: [f32; 9] = [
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

pub fn world_of(map: &str) -> World {
    World::new(Level::from_text(map).unwrap(), Config::default()).unwrap()
}

pub fn spawn(world: &mut World, at: impl Into<[f32; 2]>) -> MonsterId {
    let skeleton = world.kind_id("skeleton").unwrap();
    world.spawn(skeleton, at, 0.0).unwrap()
}

/// A crowd on a field of pillars, part of which the game edits between steps.
pub struct Field {
    pub world: World,
    random: Random,
    /// The part of the map that is used.
    corner: Vec2,
}

impl Field {
    const SIDE: f32 = 60.0;

    pub fn new(size: usize, monsters: usize, execution: Execution) -> Self {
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
    pub fn place(&mut self) -> Vec2 {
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
