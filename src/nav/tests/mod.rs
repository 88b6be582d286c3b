//! The graph against oracles that work on tiles, on random, drawn and real maps.

mod doors;
mod goals;
mod routes;
mod shape;

use std::collections::HashMap;

use super::{Graph, Search};
use crate::base::Random;
use crate::grid::flood::flood;
use crate::grid::{Point, TILE, TilePos, Walls};

/// A map with its graph.
struct Scene {
    walls: Walls,
    graph: Graph,
}

impl Scene {
    fn new(walls: Walls, goals: Vec<Point>) -> Self {
        let graph = Graph::new(&walls, goals);
        Self { walls, graph }
    }

    /// Noise, rooms, or an open field with a few blocks; from one tile to several cells a side.
    fn random(seed: u64) -> (Self, Random) {
        let mut random = Random::keyed([seed]);
        let longest = [8, 30, 70, 150][random.below(4) as usize];
        let size = TilePos::new(random.between(1, longest), random.between(1, longest));
        let percent = [0, 1, 10, 30, 42, 100, 100, 100][random.below(8) as usize];
        let is_wall = |_| random.below(100) < percent;
        let mut walls = Walls::from_fn(size.x as usize, size.y as usize, is_wall).unwrap();
        for _ in 0..if percent == 100 {
            1 + size.x * size.y / 120
        } else {
            0
        } {
            let corner = any_tile(&walls, &mut random);
            let extent = TilePos::new(random.between(0, 3), random.between(0, 40));
            let extent = if random.below(2) == 0 {
                extent
            } else {
                TilePos::new(extent.y, extent.x)
            };
            walls.carve(corner, (corner + extent).min(size - 1));
        }
        let goals = (0..random.below(40))
            .map(|_| any_point(&walls, &mut random))
            .collect();
        (Self::new(walls, goals), random)
    }

    fn route(&self, from: TilePos, to: TilePos, search: &mut Search) -> Option<Vec<TilePos>> {
        let mut tiles = Vec::new();
        let found = self.graph.route(&self.walls, from, to, search, &mut tiles);
        assert_eq!(found, !tiles.is_empty());
        found.then_some(tiles)
    }

    fn set_tile(&mut self, tile: TilePos, wall: bool) {
        self.graph.set_tile(&mut self.walls, tile, wall);
    }
}

/// One corridor that turns at every other tile, and winds over the whole map.
fn winding_corridor(width: usize, height: usize) -> Walls {
    let is_wall = |TilePos { x, y }| match y % 4 {
        0 => x % 4 == 3,
        1 => x % 2 == 1,
        2 => x % 4 == 1,
        _ => x != if y % 8 == 3 { width as i32 - 1 } else { 0 },
    };
    Walls::from_fn(width, height, is_wall).unwrap()
}

/// Whether the landmarks' account is empty once every edge has been counted with this sign.
fn balances_savings(mut graph: Graph, sign: i64) -> bool {
    for (slot, _) in graph.nodes.iter() {
        let edges = graph.nodes.edges(slot).iter().map(|&edge| (slot, edge));
        graph.landmarks.count_savings(&Vec::from_iter(edges), sign);
    }
    graph.landmarks.savings.iter().all(|&saving| saving == 0)
}

fn any_tile(walls: &Walls, random: &mut Random) -> TilePos {
    any_point(walls, random).tile()
}

fn any_point(walls: &Walls, random: &mut Random) -> Point {
    let mut along = |tiles: i32| random.between(0, tiles * TILE - 1);
    Point::new(along(walls.width()), along(walls.height()))
}

/// A floor tile, unless there are hardly any.
fn likely_floor(walls: &Walls, random: &mut Random) -> TilePos {
    let mut tries = (0..20).map(|_| any_tile(walls, random));
    tries
        .find(|&tile| !walls.is_wall(tile))
        .unwrap_or(TilePos::NEG_ONE)
}

/// A drawing (`/` ends a row, `G` is a goal), turned and mirrored in all eight ways and set in rock
/// across the borders of cells and of words. `check` gets the scene and where each letter is.
fn in_every_pose(drawing: &str, check: impl Fn(Scene, &dyn Fn(char) -> TilePos)) {
    let rows: Vec<_> = drawing.split('/').collect();
    let size = TilePos::new(rows[0].len() as i32, rows.len() as i32);
    for (pose, shift) in (0..8).flat_map(|pose| [0, 1, 43, 46, 48, 61].map(|shift| (pose, shift))) {
        let place = |x: i32, y: i32| {
            let x = if pose & 1 == 0 { x } else { size.x - 1 - x };
            let y = if pose & 2 == 0 { y } else { size.y - 1 - y };
            shift
                + if pose & 4 == 0 {
                    TilePos::new(x, y)
                } else {
                    TilePos::new(y, x)
                }
        };
        let side = (shift + size.max_element()) as usize;
        let mut walls = Walls::solid(side, side).unwrap();
        let (mut letters, mut goals) = (HashMap::new(), Vec::new());
        for (y, row) in (0..).zip(&rows) {
            for (x, letter) in (0..).zip(row.chars()) {
                walls.set(place(x, y), letter == '#');
                letters.insert(letter, place(x, y));
                goals.extend((letter == 'G').then(|| Point::centre(place(x, y))));
            }
        }
        check(Scene::new(walls, goals), &|letter| letters[&letter]);
    }
}
