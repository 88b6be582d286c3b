//! The known hard cases. Each is built from its count of monsters, so it can be had at any size.

use crate::levels::{draw, maze, open, pillars};
use crate::workload::{Army, Workload};

/// The count that `horde` is timed at.
pub const HORDE: usize = 20_000;

/// A name, a description, a count of monsters, and the workload for a count.
pub type Case = (&'static str, &'static str, usize, fn(usize) -> Workload);

#[rustfmt::skip]
pub const CASES: &[Case] = &[
    ("foe-absent", "An idle throng hunts a faction with no members", 30_000, |n| throng(n, 0)),
    ("foe-far", "The same, with one member far off", 30_000, |n| throng(n, 1)),
    ("wall-10", "Two armies with a wall between, `sight = 10`", 5_000, |n| walled(n, 10)),
    ("wall-20", "The same, `sight = 20`", 5_000, |n| walled(n, 20)),
    ("wall-32", "The same, `sight = 32`", 5_000, |n| walled(n, 32)),
    ("wall-64", "The same, `sight = 64`", 5_000, |n| walled(n, 64)),
    ("armies-20", "Two armies that have met in the open, `sight = 20`", HORDE, |n| met(n, 20)),
    ("armies-64", "The same, `sight = 64`", HORDE, |n| met(n, 64)),
    ("sight-64", "`horde` in the open, `sight = 64`", HORDE,
        |n| horde(n).on(open(side(n))).with(both("sight = 64"))),
    ("crush", "Swarmers packed round one player", 5_000, |n| crush(n, 0.3)),
    ("alert-crush-4", "That crush, `shares_alert = 4`", 5_000, |n| alerting(crush(n, 0.3), 4)),
    ("alert-crush-6", "The same, `shares_alert = 6`", 5_000, |n| alerting(crush(n, 0.3), 6)),
    ("alert-crush-8", "The same, `shares_alert = 8`", 5_000, |n| alerting(crush(n, 0.3), 8)),
    ("alert-crush-64", "The same, `shares_alert = 64`", 5_000, |n| alerting(crush(n, 0.3), 64)),
    ("alert-horde-16", "`horde`, `shares_alert = 16`", HORDE, |n| alerting(horde(n), 16)),
    ("alert-horde-64", "The same, `shares_alert = 64`", HORDE, |n| alerting(horde(n), 64)),
    ("rats-0.2", "A crush of rats, `radius = 0.2`", 5_000, |n| crush(n, 0.2)),
    ("rats-0.15", "The same, `radius = 0.15`", 5_000, |n| crush(n, 0.15)),
    ("rats-0.1", "The same, `radius = 0.1`", 5_000, |n| crush(n, 0.1)),
    ("rats-0.05", "The same, `radius = 0.05`", 5_000, |n| crush(n, 0.05)),
    ("rats-and-ogres", "`radius = 0.1`, and one in a hundred at 0.499", 5_000, rats_and_ogres),
    ("clump-small-map", "A clump a tile apart, on a map that suits it", HORDE, |n| clump(n, side(n), 1.0)),
    ("clump-large-map", "The same, on 4,096 tiles a side", HORDE, |n| clump(n, 4_096, 1.0)),
    ("wave", "All spawned on one point, from tick 0", HORDE, wave),
    ("long-trails", "`trail.life = 60` and `smell = 30`, once the trails are full", HORDE,
        |n| horde(n).with("trail.life = 60\nkind.skeleton.smell = 30").settling(3_600)),
    ("many-players", "A player for each monster", HORDE,
        |n| horde(n).with("crowd.monsters_per_player = 1")),
    ("noise-open-10", "100 noises of loudness 10 a tick, in the open", HORDE, |n| noisy(n, 0, 100, 10.0)),
    ("noise-open-64", "10 noises of loudness 64 a tick, in the open", HORDE, |n| noisy(n, 0, 10, 64.0)),
    ("noise-pillars-10", "The quieter noises among pillars", HORDE, |n| noisy(n, 1, 100, 10.0)),
    ("noise-pillars-64", "The louder noises among pillars", HORDE, |n| noisy(n, 1, 10, 64.0)),
    ("noise-few", "The louder noises in the open, with few monsters", 200,
        |n| Workload { keys: noisy(n, 0, 0, 0.0).keys, ..noisy(100 * n, 0, 10, 64.0) }),
    ("doors-100", "100 doors a tick", HORDE, |n| horde(n).with("churn.monsters_per_door = 200")),
    ("doors-1k", "1,000 doors a tick", HORDE, |n| horde(n).with("churn.monsters_per_door = 20")),
    ("maze-cold", "`horde` in a maze, from tick 0", HORDE, |n| in_maze(n, 0).settling(0)),
    ("maze-churn", "`churn` in that maze", HORDE, |n| in_maze(n, 0).with(CHURN)),
    ("maze-door", "A door a tick, which parts that maze", HORDE,
        |n| Workload { swings_a_door: true, ..in_maze(n, 0) }),
    ("maze-door-few", "The same with few monsters, on 1,791 tiles a side", 200,
        |n| Workload { swings_a_door: true, ..horde(n).on(maze(1_791, 0)) }),
    ("maze-loops-cold", "A maze with loops, from tick 0", HORDE, |n| in_maze(n, 20).settling(0)),
    ("maze-loops-churn", "`churn` in the maze with loops", HORDE, |n| in_maze(n, 20).with(CHURN)),
];

/// A name, a description, and a level whose set-up is timed.
pub type SetUp = (&'static str, &'static str, fn() -> String);

#[rustfmt::skip]
pub const SET_UPS: &[SetUp] = &[
    ("set-up-open", "Open ground, 4,096 tiles a side", || open(4_096)),
    ("set-up-maze", "A maze, 4,095 tiles a side", || maze(4_095, 0)),
    ("set-up-maze-loops", "That maze with loops", || maze(4_095, 20)),
];

const CHURN: &str = "churn = { replace = 0.01, monsters_per_door = 10_000 }";
const IDLE: &str = "kind.skeleton.roams = false";
/// Skeletons and goblins, which are alike, and hunt each other.
const FEUD: &str = "kind.skeleton.hunts = ['goblins']
kind.goblin = { like = 'skeleton', faction = 'goblins', hunts = ['skeletons'] }";

/// The default crowd, which is the built-in `horde`.
pub fn horde(count: usize) -> Workload {
    let keys = format!("crowd.monsters = {count}");
    Workload::default().with(keys).settling(300)
}

/// The side of a square that has as much floor for each monster as `horde` has.
fn side(count: usize) -> usize {
    (8 * count).isqrt()
}

/// One key for both kinds of `horde`.
fn both(key: &str) -> String {
    format!("kind.skeleton.{key}\nkind.imp.{key}")
}

fn alerting(workload: Workload, range: u32) -> Workload {
    workload.with(format!("kind.skeleton.shares_alert = {range}"))
}

fn in_maze(count: usize, loops: u32) -> Workload {
    horde(count).on(maze(side(2 * count) | 1, loops))
}

/// A larger crowd has a larger map, and so more noises.
fn noisy(count: usize, pillar_percent: u32, noises: usize, loudness: f32) -> Workload {
    let keen = horde(count).with(both("hearing = 64"));
    Workload {
        noises: (noises * count / HORDE, loudness),
        ..keen.on(pillars(side(count), pillar_percent))
    }
}

/// A square of skeletons in the middle of an open level.
fn clump(count: usize, side: usize, spacing: f32) -> Workload {
    let rank_length = count.isqrt();
    let corner = (side as f32 - rank_length as f32 * spacing) / 2.0;
    let army = Army {
        kinds: vec!["skeleton".into()],
        count,
        corner: [corner; 2],
        rank_length,
        spacing,
        faces_east: false,
    };
    Workload::default().on(open(side)).and(army).settling(300)
}

fn wave(count: usize) -> Workload {
    clump(count, side(count), 0.0).settling(0)
}

fn throng(count: usize, foes: usize) -> Workload {
    let foes = Army {
        kinds: vec!["goblin".into()],
        count: foes,
        corner: [2.5; 2],
        rank_length: 1,
        spacing: 1.0,
        faces_east: false,
    };
    let throng = clump(count, side(count), 0.6).and(foes).settling(60);
    throng.with(FEUD).with(IDLE).with("kind.skeleton.fov = 360")
}

/// They start shoulder to shoulder, so a large crush forms as soon as a small one.
fn crush(count: usize, radius: f32) -> Workload {
    let middle = side(count) / 2;
    let keys = format!(
        "player = [{{ path = [[0, {middle}, {middle}]] }}]
         kind.skeleton.swarms = inf
         kind.skeleton.radius = {radius}"
    );
    let packed = clump(count, side(count), 2.0 * radius);
    packed.with(keys).settling(600)
}

fn rats_and_ogres(count: usize) -> Workload {
    let mut rats = crush(count, 0.1).with("kind.ogre = { like = 'skeleton', radius = 0.499 }");
    rats.armies[0].kinds = vec!["skeleton".into(); 99];
    rats.armies[0].kinds.push("ogre".into());
    rats
}

/// Two armies face each other, 50 ranks deep and a tile apart. Larger armies have a longer front,
/// so that the same share of them is near the foe.
fn armies(count: usize, sight: u32, has_wall: bool) -> Workload {
    const RANKS: usize = 50;
    const MARGIN: usize = 20;
    let (rank_length, middle) = (count / 2 / RANKS, RANKS + MARGIN);
    let army = |kind: &str, x: usize| Army {
        kinds: vec![kind.into()],
        count: count / 2,
        corner: [x, MARGIN].map(|tile| tile as f32 + 0.5),
        rank_length,
        spacing: 1.0,
        faces_east: x < middle,
    };
    let size = [2 * middle + 1, rank_length + 2 * MARGIN];
    Workload::default()
        .with(format!("kind.skeleton.sight = {sight}\n{FEUD}"))
        .on(draw(size, |x, _| has_wall && x == middle))
        .and(army("skeleton", middle - 1))
        .and(army("goblin", middle + 1))
}

fn walled(count: usize, sight: u32) -> Workload {
    armies(count, sight, true).with(IDLE).settling(30)
}

fn met(count: usize, sight: u32) -> Workload {
    armies(count, sight, false).settling(600)
}
