//! A swarmer's way over slow and quick ground, against a plain Dijkstra.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;
use hordekeep::internals::Random;

use super::{SECOND, spawn, speed_of, world_of};

/// The time of the quickest walk by eight steps that cut no corner, in tiles of floor, for a body whose
/// place is the first tile of a block `width` wide.
fn quickest_walk(land: &Land, width: i32, ends: [IVec2; 2]) -> Option<f32> {
    let time_at = |at: IVec2| {
        let mut block = (0..width * width).map(|i| at + IVec2::new(i % width, i / width));
        let [low, high] = [(width - 1) / 2, width / 2];
        let under_centre = [[low, low], [low, high], [high, low], [high, high]];
        let times = under_centre.map(|it| 1.0 / speed_of(land.letter(at + IVec2::from(it))));
        let fits = block.all(|tile| land.letter(tile) != '#');
        fits.then(|| times.into_iter().fold(0.0, f32::max))
    };
    let times = Vec::from_iter(Land::tiles().map(time_at));
    let time = |at: IVec2| times[Land::index(at)?];
    let (mut done, mut open) = (vec![false; times.len()], BinaryHeap::new());
    open.push(Reverse((0, ends[0].to_array())));
    while let Some(Reverse((cost, at))) = open.pop() {
        let (at, here) = (IVec2::from(at), time(at.into())?);
        if at == ends[1] {
            return Some(cost as f32 / 1000.0);
        } else if std::mem::replace(&mut done[Land::index(at)?], true) {
            continue;
        }
        for step in (0..9).map(|index| IVec2::new(index % 3, index / 3) - 1) {
            if let [Some(there), Some(_), Some(_)] =
                [step, step.with_x(0), step.with_y(0)].map(|it| time(at + it))
            {
                let more = 500.0 * step.as_vec2().length() * (here + there);
                open.push(Reverse((cost + more as u32, (at + step).to_array())));
            }
        }
    }
    None
}

/// A letter for each tile.
struct Land(Vec<char>);

impl Land {
    const SIZE: IVec2 = IVec2::new(44, 28);

    /// Patches, strips and diagonal lines of every terrain, and on some a speckle of single tiles.
    fn random(random: &mut Random) -> Self {
        let mut land = Self(vec!['.'; Self::SIZE.element_product() as usize]);
        let speckles = [0, 0, 100, 600][random.below(4) as usize];
        for patch in 0..random.between(5, 25) + speckles {
            let letter = ['#', 'b', 'm', 'm', 'r', 'r', 'i'][random.below(7) as usize];
            let corner = Self::SIZE.map(|side| random.between(0, side));
            let [long, thick] =
                [20, 5].map(|most| random.between(1, if patch < speckles { 1 } else { most }));
            let along = IVec2::from([[1, 0], [0, 1], [1, 1], [1, -1]][random.below(4) as usize]);
            let across = if along.x == 0 { IVec2::X } else { IVec2::Y };
            let tiles =
                (0..long * thick).map(|i| corner + along * (i / thick) + across * (i % thick));
            tiles
                .filter_map(Self::index)
                .for_each(|index| land.0[index] = letter);
        }
        land
    }

    fn tiles() -> impl Iterator<Item = IVec2> {
        (0..Self::SIZE.y).flat_map(|y| (0..Self::SIZE.x).map(move |x| IVec2::new(x, y)))
    }

    fn index(IVec2 { x, y }: IVec2) -> Option<usize> {
        let is_on_map = x >= 0 && y >= 0 && x < Self::SIZE.x && y < Self::SIZE.y;
        is_on_map.then(|| (y * Self::SIZE.x + x) as usize)
    }

    fn letter(&self, tile: IVec2) -> char {
        Self::index(tile).map_or('#', |index| self.0[index])
    }
}

#[test]
fn on_random_terrains_a_body_of_any_size_is_at_most_15_percent_slower_than_the_quickest_walk() {
    let mut ratios = Vec::new();
    for seed in 0..150 {
        let mut random = Random::keyed([seed]);
        let mut land = Land::random(&mut random);
        let (radius, width) =
            [(0.3, 1), (0.1, 1), (0.45, 1), (0.8, 2), (1.3, 3), (1.9, 4)][seed as usize % 6];
        let mut world = world_of(
            Land::SIZE,
            |at| land.letter(at),
            |kinds| {
                (kinds[0].radius, kinds[0].sight, kinds[0].reach) = (radius, 0.0, 0.0);
            },
        );
        let ends =
            [1, Land::SIZE.x - 5].map(|x| IVec2::new(x, random.between(0, Land::SIZE.y - 4)));
        let [start, end] = ends.map(|at| at.as_vec2() + 0.5 * width as f32);
        world.add_player(end).unwrap();
        world.step();
        for (door, letter) in Land::tiles()
            .zip(&mut land.0)
            .filter(|_| random.below(200) == 0)
        {
            *letter = if *letter == '#' { '.' } else { '#' };
            world.set_wall(door.x, door.y, *letter == '#').unwrap();
        }
        let Some(walk) = quickest_walk(&land, width, ends) else {
            continue;
        };
        let monster = spawn(&mut world, "skeleton", start);
        let arrives = |_: &u32| {
            world.step();
            world.monster(monster).unwrap().position.distance(end) < radius + 0.4
        };
        let ticks = (1..100 * SECOND).find(arrives).unwrap_or(u32::MAX);
        ratios.push((ticks as f32 * 3.5 / 60.0 / walk, seed));
    }
    ratios.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!("the slowest, with their seeds: {:?}", &ratios[..5]);
    assert!(ratios.len() > 100 && ratios[0].0 <= 1.15);
}
