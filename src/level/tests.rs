//! The generator and the placing of goals. The readers are tested through the public API.

use super::Level;
use crate::base::{Random, mix};
use crate::grid::flood::flood;
use crate::grid::{TilePos, Walls};
use crate::limits;

fn goal_tiles(level: &Level) -> Vec<TilePos> {
    level.goals.iter().map(|goal| goal.tile()).collect()
}

/// The pieces of wall that floor surrounds: one for each loop.
fn loops(walls: &Walls) -> i32 {
    let quad = |at: TilePos| {
        [TilePos::ZERO, TilePos::X, TilePos::Y, TilePos::ONE].map(|s| !walls.is_wall(at + s))
    };
    let euler = walls.floor().map(quad).map(|[_, right, below, across]| {
        1 - i32::from(right) - i32::from(below) + i32::from(right && below && across)
    });
    1 - euler.sum::<i32>()
}

#[test]
fn every_dungeon_is_connected_walled_in_and_has_goals_in_its_rooms() {
    let sizes = [
        1, 9, 40, 149, 150, 200, 300, 700, 3_000, 4_499, 4_500, 6_749, 6_750, 20_000,
    ];
    for (seed, floor) in (0..30).flat_map(|seed| sizes.map(|floor| (seed, floor))) {
        let level = Level::dungeon(seed, floor).unwrap();
        let (walls, goals) = (&level.walls, goal_tiles(&level));
        let case = format!("seed {seed}, floor {floor}, got {}", walls.floor_tiles());
        assert_eq!(
            flood(walls, [goals[0]]).len(),
            walls.floor_tiles(),
            "{case}"
        );
        assert!(
            walls.floor_tiles().abs_diff(floor) <= 60 + floor / 12,
            "{case}"
        );
        let inside = |tile: TilePos| walls.contains(tile - 1) && walls.contains(tile + 1);
        assert!(walls.floor().all(inside), "{case}");
        assert!(goals.iter().all(|&goal| !walls.is_wall(goal)), "{case}");
        assert!(goals.len() >= 2, "{case}");
        for &[x, y, width, height] in &level.rooms {
            let (min, max) = (
                TilePos::new(x, y),
                TilePos::new(x + width - 1, y + height - 1),
            );
            assert!(walls.box_is_floor(min, max), "{case}");
            let held = goals.iter().filter(|goal| goal.clamp(min, max) == **goal);
            assert!((1..=3).contains(&held.count()), "{case}");
        }
    }
}

#[test]
fn a_large_dungeon_has_the_floor_asked_for_and_the_same_texture_at_any_size() {
    for floor in [80_000, 123_456, 800_000] {
        let level = Level::dungeon(7, floor).unwrap();
        assert!(level.floor_tiles().abs_diff(floor) * 100 < floor * 3);
        assert!(level.floor_tiles() * 100 > level.width() * level.height() * 35);
        assert!(level.width().abs_diff(level.height()) * 4 < level.width());
        let floor_a_room = floor / level.rooms.len();
        assert!((150..185).contains(&floor_a_room), "{floor_a_room}");
        let floor_a_loop = floor as i32 / loops(&level.walls);
        assert!((200..450).contains(&floor_a_loop), "{floor_a_loop}");
        assert!(level.goals.len() > level.rooms.len() * 5 / 4);
    }
}

#[test]
fn a_seed_gives_one_dungeon_on_any_number_of_threads() {
    let fingerprint = |seed, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let level = pool
            .unwrap()
            .install(|| Level::dungeon(seed, 50_000).unwrap());
        let tiles = level.walls.floor().chain(goal_tiles(&level));
        tiles.fold(
            0,
            |hash, at| mix(hash ^ ((at.x as u64) << 32 | at.y as u64)),
        )
    };
    // Scenarios store only a seed, so a change here changes what they simulate.
    assert_eq!(
        [1, 2, 7].map(|threads| fingerprint(1, threads)),
        [2_911_333_856_390_504_170; 3]
    );
    assert_ne!(fingerprint(2, 1), fingerprint(1, 1));
}

#[test]
fn an_absurd_dungeon_is_refused() {
    for floor in [0, limits::DUNGEON_FLOOR + 1, usize::MAX] {
        let error = Level::dungeon(1, floor).unwrap_err().to_string();
        assert!(error.contains("from 1 to 100000000"), "{error}");
    }
}

#[test]
fn goals_keep_to_the_middles_of_rooms_and_corridors() {
    let room = |x, y| x < 11 && y < 11;
    let level = Level::from_fn(80, 11, |x, y| !room(x, y) && !(4..7).contains(&y)).unwrap();
    let goals = goal_tiles(&level);
    assert_eq!(goals[0], TilePos::new(5, 5));
    assert!(goals.iter().all(|goal| goal.y == 5), "{goals:?}");
    assert!(
        goals
            .windows(2)
            .all(|two| (8..=14).contains(&(two[1].x - two[0].x)))
    );
    assert!(goals.last().unwrap().x > 69);
}

#[test]
fn every_area_has_a_goal_and_two_where_a_patrol_fits() {
    for seed in 0..300 {
        let mut random = Random::keyed([seed]);
        let [width, height] = [(); 2].map(|()| 1 + random.below(40) as usize);
        let rock = random.below(60);
        let is_wall = |x, y| (x, y) != (0, 0) && random.below(100) < rock;
        let level = Level::from_fn(width, height, is_wall).unwrap();
        let goals = goal_tiles(&level);
        let nearest = flood(&level.walls, goals.iter().copied());
        assert_eq!(nearest.len(), level.floor_tiles(), "seed {seed}");
        assert!(nearest.values().all(|&steps| steps <= 28), "seed {seed}");

        let mut left = goals.clone();
        while let Some(&goal) = left.last() {
            let area = flood(&level.walls, [goal]);
            let held: Vec<_> = left.extract_if(.., |at| area.contains_key(at)).collect();
            let tiles: Vec<_> = area.into_keys().collect();
            let spread = |of: &[TilePos]| {
                of.iter()
                    .any(|a| of.iter().any(|b| a.distance_squared(*b) > 4))
            };
            assert_eq!(spread(&held), spread(&tiles), "seed {seed}, near {goal}");
        }
    }
}

#[test]
fn waypoints_replace_the_goals_and_must_be_on_floor() {
    let level = Level::from_text("#....#").unwrap();
    let with = |point: [f32; 2]| level.clone().with_waypoints([point]);
    assert_eq!(
        with([2.25, 0.5]).unwrap().goals[0].to_vec2(),
        [2.25, 0.5].into()
    );
    assert_eq!(with([2.25, 0.5]).unwrap().goals.len(), 1);
    for (point, cause) in [
        ([0.5, 0.5], "[0.5, 0.5] is in a wall"),
        ([9.0, 0.5], "off the map of 6 x 1"),
        ([f32::NAN, 0.5], "not a place"),
    ] {
        assert!(with(point).unwrap_err().to_string().contains(cause));
    }
}
