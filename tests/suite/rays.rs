//! Every ray routine against an oracle of another method: a separating-axis test on every wall.

use hordekeep::internals::{Point, Tiles, Walls};
use hordekeep::{Config, Level, World};
use proptest::prelude::*;

use crate::engines::fast;

/// A point in 1/256 tiles.
type Lattice = [i32; 2];
type Ray = (Lattice, Lattice);

struct Grid {
    size: [i32; 2],
    walls: Vec<[i32; 2]>,
}

impl Grid {
    fn oracle(&self, a: Lattice, b: Lattice) -> bool {
        let is_inside = |point: Lattice| {
            (0..2).all(|axis| 0 < point[axis] && point[axis] < self.size[axis] * 256)
        };
        is_inside(a) && is_inside(b) && !self.walls.iter().any(|&wall| touches(a, b, wall))
    }

    /// Holds the wide kernel, the scalar kernel, the 64-bit routine and the reference's walk to the
    /// oracle, in both directions. Gives how many rays were clear.
    fn assert_exact(&self, rays: &[Ray]) -> usize {
        let [width, height] = self.size.map(|side| side as usize);
        let mut walls = Walls::from_fn(width, height, |_| false).unwrap();
        self.walls
            .iter()
            .for_each(|&wall| walls.set(wall.into(), true));
        let level = Level::from_fn(width, height, |x, y| {
            walls.is_wall([x as i32, y as i32].into())
        })
        .unwrap();
        let (mut world, tiles) = (
            World::new(level, Config::default()).unwrap(),
            Tiles::new(&walls),
        );
        let expected: Vec<bool> = rays.iter().map(|&(a, b)| self.oracle(a, b)).collect();
        for backward in [false, true] {
            let ends = || {
                rays.iter()
                    .map(|&(a, b)| if backward { (b, a) } else { (a, b) })
            };
            let in_tiles = |point: Lattice| point.map(|steps| steps as f32 / 256.0);
            let in_units = |[x, y]: Lattice| Point::new(x << 8, y << 8);
            let [wide, scalar] = [true, false].map(|simd| {
                world.set_execution(fast(1, simd)).unwrap();
                world
                    .rays_are_clear(ends().map(|(a, b)| (in_tiles(a), in_tiles(b))))
                    .unwrap()
            });
            for (index, (a, b)) in ends().enumerate() {
                let (from, to) = (in_units(a), in_units(b));
                let answers = [
                    wide[index],
                    scalar[index],
                    walls.ray_is_clear(from, to),
                    tiles.ray_is_clear(from, to),
                ];
                assert_eq!(
                    answers, [expected[index]; 4],
                    "{a:?} to {b:?} among {:?}",
                    self.walls
                );
            }
        }
        expected.iter().filter(|&&clear| clear).count()
    }
}

/// A segment misses a square only if an axis of the square, or its own normal, parts them.
fn touches(a: Lattice, b: Lattice, wall: [i32; 2]) -> bool {
    let overlaps = |axis: usize| {
        a[axis].min(b[axis]) <= (wall[axis] + 1) * 256 && a[axis].max(b[axis]) >= wall[axis] * 256
    };
    let sides = [[0, 0], [0, 1], [1, 0], [1, 1]].map(|[dx, dy]| {
        let (x, y) = ((wall[0] + dx) * 256 - a[0], (wall[1] + dy) * 256 - a[1]);
        (i64::from(b[0] - a[0]) * i64::from(y) - i64::from(b[1] - a[1]) * i64::from(x)).signum()
    });
    overlaps(0) && overlaps(1) && sides != [1; 4] && sides != [-1; 4]
}

fn all_pairs(points: &[Lattice]) -> Vec<Ray> {
    let later = |(index, &a): (usize, &Lattice)| points[index..].iter().map(move |&b| (a, b));
    points.iter().enumerate().flat_map(later).collect()
}

fn square_of(steps: &[i32], origin: Lattice) -> Vec<Lattice> {
    steps
        .iter()
        .flat_map(|&y| steps.iter().map(move |&x| [origin[0] + x, origin[1] + y]))
        .collect()
}

#[test]
fn every_three_by_three_grid_is_exact() {
    let rays = all_pairs(&square_of(&[0, 128, 255, 256, 384, 512, 513, 640], [0, 0]));
    let mut clear = 0;
    for bits in 0..511 {
        let walls = (0..9)
            .filter(|tile| bits >> tile & 1 == 1)
            .map(|tile| [tile % 3, tile / 3]);
        clear += Grid {
            size: [3, 3],
            walls: walls.collect(),
        }
        .assert_exact(&rays);
    }
    assert!(clear > 50_000, "only {clear} rays were clear");
}

#[test]
fn rays_round_a_diagonal_seam_are_exact_at_every_word_boundary() {
    for left in [0, 5, 6, 7, 29, 30, 31, 61, 62, 63, 64, 126] {
        let points = square_of(
            &[-1, 1, 128, 256, 384, 511, 512, 513, 768, 769, 900],
            [left * 256, 0],
        );
        for walls in [
            [[left + 1, 1], [left + 2, 2]],
            [[left + 2, 1], [left + 1, 2]],
        ] {
            Grid {
                size: [left + 4, 4],
                walls: walls.into(),
            }
            .assert_exact(&all_pairs(&points));
        }
    }
}

/// The kernel's floats are nearest to failing on its longest rays, one step from a corner.
#[test]
fn long_rays_that_graze_a_corner_are_exact() {
    let grid = Grid {
        size: [40, 40],
        walls: vec![[20, 20]],
    };
    let mut rays = Vec::new();
    for (corner, sign) in [([20, 20], -1), ([21, 21], -1), ([21, 20], 1), ([20, 21], 1)] {
        let [x, y] = corner.map(|tile| tile * 256);
        for (dx, dy) in
            (3_300..3_700).flat_map(|dx| [(dx, dx - 1), (dx, dx + 1), (dx, 7), (11, dx)])
        {
            for past in [[1, 1], [1, 0], [0, 1], [2, 2], [dx / 50, dy / 50]] {
                rays.push(([x - dx, y - sign * dy], [x + past[0], y + sign * past[1]]));
            }
        }
    }
    let clear = grid.assert_exact(&rays);
    assert!(
        (rays.len() / 10..rays.len() * 9 / 10).contains(&clear),
        "{clear} of {}",
        rays.len()
    );
}

/// Any coordinate, with grid lines, their neighbours and tile centres over-represented.
fn coordinate(tiles: std::ops::Range<i32>) -> impl Strategy<Value = i32> {
    (
        tiles,
        prop_oneof![Just(0), Just(1), Just(255), Just(128), 0..256],
    )
        .prop_map(|(tile, steps)| tile * 256 + steps)
}

fn ray(size: [i32; 2]) -> impl Strategy<Value = Ray> {
    let offset = |side: i32| prop_oneof![1 => Just(0), 6 => coordinate(-16..16), 2 => coordinate(-side..side)];
    let start = [coordinate(-1..size[0] + 1), coordinate(-1..size[1] + 1)];
    (start, [offset(size[0]), offset(size[1])])
        .prop_map(|(a, step)| (a, [a[0] + step[0], a[1] + step[1]]))
}

fn grid_and_rays() -> impl Strategy<Value = (Vec<[i32; 2]>, [i32; 2], Vec<Ray>)> {
    prop_oneof![[20..200, 20..200], Just([3_000, 24])].prop_flat_map(|size: [i32; 2]| {
        let walls = prop::collection::vec([0..size[0], 0..size[1]], 0..200);
        (
            walls,
            Just(size),
            prop::collection::vec(ray(size), 1..1_500),
        )
    })
}

/// The same cases on every run, so that a failure can be repeated and CI never flickers.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(2013),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn rays_of_any_length_are_exact_on_large_grids((walls, size, rays) in grid_and_rays()) {
        Grid { size, walls }.assert_exact(&rays);
    }
}
