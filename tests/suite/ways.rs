//! Routes and walks on random terrains, for bodies of every size, against a plain Dijkstra.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec2};
use hordekeep::internals::Random;
use hordekeep::{Config, EventKind, Kind, KindId, Level, Order, Terrain, TerrainId, World};

use crate::engines::fast;

/// A random map, and one kind that does not roam.
struct Country {
    world: World,
    kind: KindId,
    random: Random,
    size: IVec2,
    /// Tiles across the kind's body.
    width: i32,
    /// Each terrain, and the share of its pace that the kind keeps on it, unless it is stopped.
    terrains: Vec<(TerrainId, Option<f32>)>,
}

impl Country {
    fn new(seed: u64, longest: i32) -> Self {
        let mut random = Random::keyed([seed]);
        let mut config = Config::default();
        for (name, low, high) in [("bog", 0.1, 0.3), ("mud", 0.3, 0.9), ("road", 1.1, 2.0)] {
            let mut terrain = Terrain::new(name);
            terrain.speed = low + (high - low) * random.below(5) as f32 / 4.0;
            terrain.speed = terrain.speed.min(high);
            config.terrains.push(terrain);
        }
        let mut kind = Kind::skeleton();
        kind.roams = false;
        kind.walk_speed = [1.5, 3.5][random.below(2) as usize];
        kind.radius = [0.3, 0.3, 0.3, 0.45, 0.8, 1.0, 1.3, 2.0][random.below(8) as usize];
        let names = ["floor", "wall", "water", "bog", "mud", "road"];
        kind.crosses.extend(
            names[1..5]
                .get(random.below(12) as usize)
                .map(|&name| name.into()),
        );
        config.kinds = vec![kind.clone()];
        let size = IVec2::new(random.between(12, longest), random.between(12, longest));
        let level = Level::from_fn(size.x as usize, size.y as usize, |_, _| false).unwrap();
        let world = World::with_execution(level, config, fast(1, true)).unwrap();
        let terrain = |name: &str| {
            let own = world.config().terrains.iter().find(|it| it.name == name);
            let speed = match name == "floor" || kind.crosses.iter().any(|it| it == name) {
                true => Some(1.0),
                false => own.map(|terrain| terrain.speed),
            };
            (world.terrain_id(name).unwrap(), speed)
        };
        let mut country = Self {
            terrains: names.map(terrain).into(),
            kind: world.kind_id("skeleton").unwrap(),
            width: (2.0 * kind.radius).ceil() as i32,
            world,
            random,
            size,
        };
        country.paint(4 + size.x * size.y / 150);
        // Whatever else is there, some ground is quicker than floor.
        country
            .world
            .set_terrain(0, 0, country.terrains[5].0)
            .unwrap();
        country
    }

    fn any_tile(&mut self) -> IVec2 {
        self.size
            .to_array()
            .map(|side| self.random.below(side as u32) as i32)
            .into()
    }

    /// Adds discs, lines at any angle, straight lines and specks, each of a random terrain.
    fn paint(&mut self, shapes: i32) {
        for _ in 0..shapes {
            let (terrain, from) = (
                self.terrains[self.random.below(6) as usize].0,
                self.any_tile(),
            );
            let mut way = IVec2::new(self.random.between(-40, 40), self.random.between(-40, 40));
            let (mut radius, mut odds) = (0.5 + self.random.below(3) as f32 / 2.0, 1);
            match self.random.below(5) {
                0 => (way, radius) = (IVec2::ZERO, self.random.between(1, 9) as f32),
                1 => (way, radius, odds) = (IVec2::ZERO, 8.0, self.random.between(2, 12) as u32),
                2 => way.x = 0,
                3 => way.y = 0,
                _ => {}
            }
            let (min, max) = (from.min(from + way) - 9, from.max(from + way) + 9);
            for tile in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
            {
                let (offset, way) = ((tile - from).as_vec2(), way.as_vec2());
                let share = (offset.dot(way) / way.length_squared().max(1.0)).clamp(0.0, 1.0);
                if offset.distance(way * share) <= radius && self.random.below(odds) == 0 {
                    // It may be off the map.
                    _ = self.world.set_terrain(tile.x, tile.y, terrain);
                }
            }
        }
    }

    /// Where the body's centre is when the first tile under it is this one.
    fn centre(&self, corner: IVec2) -> Vec2 {
        corner.as_vec2() + self.width as f32 / 2.0
    }

    /// The body's speed there, if it fits. Where its centre touches several tiles, the slowest counts.
    fn speed(&self, corner: IVec2) -> Option<f32> {
        let mut slowest = f32::MAX;
        for index in 0..self.width * self.width {
            let tile = corner + IVec2::new(index % self.width, index / self.width);
            let is_on_map = tile.min_element() >= 0 && tile.cmplt(self.size).all();
            let terrain = is_on_map.then(|| self.world.terrain(tile.x, tile.y))?;
            let speed = self.terrains.iter().find(|it| it.0 == terrain)?.1?;
            if (tile.as_vec2() + 0.5 - self.centre(corner))
                .abs()
                .max_element()
                < 1.0
            {
                slowest = slowest.min(speed);
            }
        }
        Some(slowest)
    }

    /// A place where the body fits, and the time from it to every such place that it can walk to in
    /// eight directions, in tiles of floor.
    fn dijkstra(&mut self) -> Option<(Vec2, Vec<(Vec2, f32)>)> {
        let tries = Vec::from_iter((0..20).map(|_| self.any_tile()));
        let start = tries.into_iter().find(|&tile| self.speed(tile).is_some())?;
        let (stride, tiles) = (self.size.x + 2, (self.size + 2).element_product());
        let index = |tile: IVec2| ((tile.y + 1) * stride + tile.x + 1) as usize;
        let speeds = Vec::from_iter(
            (0..tiles).map(|at| self.speed(IVec2::new(at % stride, at / stride) - 1)),
        );
        let (mut is_done, mut times) = (vec![false; tiles as usize], Vec::new());
        // The bits of floats that are not negative sort as the floats do.
        let mut open = BinaryHeap::from([Reverse((0, start.to_array()))]);
        while let Some(Reverse((bits, tile))) = open.pop() {
            let (time, tile) = (f32::from_bits(bits), IVec2::from(tile));
            if std::mem::replace(&mut is_done[index(tile)], true) {
                continue;
            }
            times.push((self.centre(tile), time));
            for step in (0..9).map(|way| IVec2::new(way % 3, way / 3) - 1) {
                let passed = [IVec2::ZERO, step, step.with_x(0), step.with_y(0)];
                if let [Some(here), Some(there), Some(_), Some(_)] =
                    passed.map(|it| speeds[index(tile + it)])
                    && !is_done[index(tile + step)]
                {
                    let time = time + step.as_vec2().length() * (0.5 / here + 0.5 / there);
                    open.push(Reverse((time.to_bits(), (tile + step).to_array())));
                }
            }
        }
        Some((self.centre(start), times))
    }

    /// The time that a route takes, in tiles of floor. The body must fit all along it.
    fn time_of(&self, route: &[Vec2]) -> f32 {
        let leg = |ends: &[Vec2]| {
            let length = ends[0].distance(ends[1]);
            let samples = (length * 20.0).ceil();
            let time = |sample| {
                let at = ends[0].lerp(ends[1], (sample as f32 + 0.4321) / samples);
                let corner = (at - self.centre(IVec2::ZERO)).round().as_ivec2();
                length / samples / self.speed(corner).expect("a route is open")
            };
            (0..samples as u32).map(time).sum::<f32>()
        };
        route.windows(2).map(leg).sum()
    }

    /// Orders a monster, and gives the time that it takes in tiles of floor.
    fn walk(&mut self, from: Vec2, to: Vec2) -> f32 {
        let monster = self.world.spawn(self.kind, from, 0.0).unwrap();
        self.world.order(monster, to).unwrap();
        let start = self.world.tick();
        while self.world.events().is_empty() || self.world.tick() == start {
            self.world.step();
            assert!(self.world.tick() < start + 100_000, "it never arrives");
        }
        assert_eq!(
            self.world.events()[0].kind,
            EventKind::Arrived,
            "{from} to {to}"
        );
        self.world.despawn(monster).unwrap();
        (self.world.tick() - start) as f32 / 60.0 * self.world.config().kinds[0].walk_speed
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.below(items.len() as u32) as usize]
    }
}

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("HORDEKEEP_SEEDS").map_or(usual, |seeds| seeds.parse().unwrap())
}

#[test]
fn a_route_is_nearly_the_quickest_whatever_has_changed() {
    let mut checked = 0;
    for seed in seeds(24) {
        let mut country = Country::new(seed, 120);
        for _ in 0..3 {
            let Some((from, times)) = country.dijkstra() else {
                continue;
            };
            let ends = Vec::from_iter((0..20).map(|_| country.pick(&times)));
            let queries = || ends.iter().map(|&(to, _)| (from, to));
            let routes = country.world.routes_for(country.kind, queries()).unwrap();
            for (route, &(to, least)) in routes.iter().zip(&ends) {
                let route = route.as_ref().expect("Dijkstra found a way");
                assert_eq!((route[0], route[route.len() - 1]), (from, to));
                let time = country.time_of(route);
                assert!(
                    time <= 1.15 * least,
                    "seed {seed}, {from} to {to}: {time} for {least}"
                );
                checked += 1;
            }
            // These share one search, which must not show in the routes.
            let back = Vec::from_iter(queries().map(|(from, to)| (to, from)));
            let alone = |&ends| country.world.routes_for(country.kind, [ends]).unwrap();
            let together = country
                .world
                .routes_for(country.kind, back.clone())
                .unwrap();
            assert_eq!(
                together,
                Vec::from_iter(back.iter().flat_map(alone)),
                "seed {seed}"
            );
            let restored =
                World::from_snapshot(&country.world.to_snapshot(), fast(1, true)).unwrap();
            assert_eq!(
                restored.routes_for(country.kind, queries()).unwrap(),
                routes,
                "seed {seed}"
            );

            let tile = country.any_tile();
            let (to, fits) = (country.centre(tile), country.speed(tile).is_some());
            let is_found = restored.routes_for(country.kind, [(from, to)]).unwrap()[0].is_some();
            assert!(
                !fits || is_found == times.iter().any(|it| it.0 == to),
                "seed {seed}"
            );
            country.paint(3);
        }
    }
    assert!(checked > 1_000, "{checked}");
}

#[test]
fn an_order_is_walked_nearly_as_quickly_as_it_can_be() {
    let mut walks = 0;
    for seed in seeds(20) {
        let mut country = Country::new(seed, 70);
        for _ in 0..4 {
            let Some((from, times)) = country.dijkstra() else {
                continue;
            };
            let (to, least) = country.pick(&times);
            let time = country.walk(from, to);
            // It has a tenth of a second to get its route and gather speed.
            assert!(
                time <= 1.15 * least + 0.35,
                "seed {seed}, {from} to {to}: {time} for {least}"
            );
            walks += 1;
            country.paint(2);
        }
    }
    assert!(walks > 40, "{walks}");
}

#[test]
fn a_thousand_that_are_sent_far_over_slow_ground_set_off_within_half_a_second() {
    let mut config = Config::default();
    config.terrains.push(Terrain::new("mud"));
    (config.terrains[0].speed, config.kinds[0].roams) = (0.4, false);
    let level = Level::from_fn(700, 60, |_, _| false).unwrap();
    let level = level
        .with_terrain("mud", |x, y| (x / 20 + y / 20) % 3 == 2)
        .unwrap();
    let mut world = World::with_execution(level, config, fast(1, true)).unwrap();
    let kind = world.kind_id("skeleton").unwrap();
    let place = |index: i32| IVec2::new(index % 32, index / 32).as_vec2() + 0.5;
    let group =
        Vec::from_iter((0..1_000).map(|index| world.spawn(kind, place(index), 0.0).unwrap()));
    world
        .command(&group, Order::Move(Vec2::new(680.5, 30.5)))
        .unwrap();
    (0..30).for_each(|_| world.step());
    assert!(
        group
            .iter()
            .all(|&monster| world.route_of(monster).len() > 1)
    );
}
