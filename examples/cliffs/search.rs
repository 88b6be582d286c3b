//! Ordinary settings, drawn at random from a seed.
//!
//! A setting is ordinary if a horde game might ship with it. The ranges below come from what such
//! games have, and not from what the engine does well: never narrow one because it proves dear.
//! They leave out only what a game would use for a few monsters or a moment, such as sight across
//! several screens, a body under a tenth of a tile, or a wave on one point. `cases.rs` has those.

use hordekeep::internals::Random;

use crate::levels::{draw, maze, open, pillars};
use crate::workload::{Army, Workload};

/// A description of the level, and the workload.
pub fn ordinary(seed: u64) -> (String, Workload) {
    let mut dice = Dice(Random::keyed([seed]));
    // Cost is taken for each monster, so a modest crowd shows what a large one would.
    let count = dice.pick(&[2_000, 3_000, 5_000, 8_000]);
    let floor_tiles = count * dice.pick(&[2, 4, 8, 16, 32, 64]);
    let (shape, rows) = level(&mut dice, floor_tiles);
    let factions = dice.pick(&[1, 1, 2, 2, 3, 4]);
    let mut workload = Workload::default().settling(600);
    let kinds: Vec<_> = (0..factions)
        .map(|faction| troops(&mut dice, faction, factions, &mut workload.keys))
        .collect();

    // A lone player, a party, a server, or a world that is full of them.
    let players = dice.pick(&[1, 4, 16, count / 200, count / 50]);
    workload = workload.with(format!("seed = {seed}\ncrowd.players = {players}"));
    workload = match &rows {
        Some(rows) if factions <= 2 && dice.chance(50) => in_ranks(workload, rows, kinds, count),
        _ => scattered(workload, &kinds.concat(), count),
    };
    workload = match rows {
        Some(rows) => workload.on(rows),
        None => workload.with(format!("map.floor_tiles = {floor_tiles}")),
    };
    let about = format!("{shape}, {floor_tiles} tiles");
    (about, eventful(&mut dice, workload))
}

/// The name of a shape, and its rows unless it is the generated dungeon.
fn level(dice: &mut Dice, floor_tiles: usize) -> (&'static str, Option<String>) {
    let (side, street) = (floor_tiles.isqrt(), dice.pick(&[2, 3, 5]));
    let (block, size) = (street + dice.pick(&[4, 8, 12]), [side; 2]);
    let is_house = |x, y| x % block > street && y % block > street;
    // Gates three tiles wide.
    let rampart = || draw(size, |x, y| x == side / 2 && y % 24 >= 3);
    let (shape, rows) = match dice.0.below(9) {
        0 | 1 => return ("dungeon", None),
        2 => ("open ground", open(side)),
        3 => ("forest", pillars(side, dice.pick(&[1, 5, 15]))),
        4 => ("town", draw([side * 5 / 4; 2], is_house)),
        5 => ("maze", maze((side * 7 / 5) | 1, dice.pick(&[0, 20, 200]))),
        6 => ("rampart with gates", rampart()),
        7 => ("river with bridges", rampart().replace(".#.", "~~~")),
        _ => ("thickets", draw(size, is_house).replace('#', "%")),
    };
    (shape, Some(rows))
}

/// Writes the kinds of one faction. Each name is returned as often as its weight in the faction.
fn troops(dice: &mut Dice, faction: usize, factions: usize, keys: &mut String) -> Vec<String> {
    let rivals = (0..factions).filter(|other| *other != faction);
    let foes: String = rivals.map(|other| format!(", 'side{other}'")).collect();
    // The last of several factions may be civilians, or game.
    let is_prey = faction > 0 && faction + 1 == factions && dice.chance(30);
    let stance = match is_prey {
        true => format!("like = 'imp', fears = ['players'{foes}]"),
        false => format!("like = 'skeleton', hunts = ['players'{foes}]"),
    };
    let weights = dice.pick(&[&[1][..], &[1, 1], &[4, 1], &[14, 5, 1]]);
    let mut names = Vec::new();
    for (index, weight) in weights.iter().enumerate() {
        let (name, kind) = (format!("kind{faction}{index}"), kind(dice, is_prey));
        *keys += &format!("kind.{name} = {{ faction = 'side{faction}', {stance}{kind} }}\n");
        names.extend(vec![name; weight * 20 / weights.iter().sum::<usize>()]);
    }
    names
}

/// Keys for an inline table, each after a comma.
fn kind(dice: &mut Dice, is_prey: bool) -> String {
    // The chance in a hundred that a kind sets a key, and the values that it may have.
    #[rustfmt::skip]
    const KEYS: &[(u32, &str, &[&str])] = &[
        // From a short-sighted zombie to a soldier who sees a whole screen.
        (100, "sight", &["5", "8", "10", "12", "16", "20", "24", "32"]),
        (100, "fov", &["90", "120", "180", "270", "360"]),
        // From a rat to an ogre.
        (100, "radius", &["0.1", "0.15", "0.2", "0.3", "0.3", "0.4", "0.49"]),
        (100, "run_speed", &["1.5", "2.5", "3.5", "5", "7"]),
        (50, "smell", &["0", "3", "10", "16"]),
        (30, "roams", &["false"]),
        (30, "patrol_range", &["8", "16", "32", "0"]),
        (40, "shares_alert", &["3", "6", "10", "16"]),
        (40, "hearing", &["8", "16", "32"]),
        (25, "leaves_trail", &["true"]),
        (20, "touch", &["1", "2"]),
        (20, "loyalty", &["1", "3"]),
        (20, "mass", &["0.2", "4", "20"]),
    ];
    #[rustfmt::skip]
    const HUNTERS_KEYS: &[(u32, &str, &[&str])] = &[
        (30, "swarms", &["20", "50", "inf"]),
        (25, "surround", &["true"]),
        (25, "reach", &["2", "7, keep_distance = 5", "12, keep_distance = 8"]),
        (15, "leash", &["10", "30"]),
    ];
    let all = KEYS.iter().chain(if is_prey { &[] } else { HUNTERS_KEYS });
    let mut written = String::new();
    for (percent, key, values) in all {
        if dice.chance(*percent) {
            written += &format!(", {key} = {}", dice.pick(values));
        }
    }
    written
}

fn scattered(workload: Workload, kinds: &[String], count: usize) -> Workload {
    let alike = kinds.chunk_by(|a, b| a == b);
    let mix: Vec<_> = alike
        .map(|run| format!("{} = {}", run[0], run.len()))
        .collect();
    let mix = mix.join(", ");
    workload.with(format!("crowd.monsters = {count}\ncrowd.mix = {{ {mix} }}"))
}

/// Each faction stands a tile apart in its own half of the map, and faces the middle.
fn in_ranks(mut workload: Workload, rows: &str, kinds: Vec<Vec<String>>, count: usize) -> Workload {
    let (side, count) = (rows.lines().count(), count / kinds.len());
    let rank_length = (2 * count.isqrt()).min(side - 2);
    for (kinds, offset) in kinds.into_iter().zip([-2.5, 3.5]) {
        let top = (side - rank_length) / 2;
        workload = workload.and(Army {
            kinds,
            count,
            corner: [(side / 2) as f32 + offset, top as f32 + 0.5],
            rank_length,
            spacing: 1.0,
            faces_east: offset < 0.0,
        });
    }
    workload.with("crowd.monsters = 0")
}

/// Adds what goes on in a game: deaths, gunfire, doors, and scent that lingers.
fn eventful(dice: &mut Dice, mut workload: Workload) -> Workload {
    let life = dice.pick(&[2, 2, 5, 10]);
    workload = workload.with(format!("trail.life = {life}"));
    if dice.chance(40) {
        let chance = dice.pick(&[0.05, 0.2, 0.5]);
        workload = workload.with(format!("battle.kill_chance = {chance}"));
    }
    if dice.chance(25) {
        workload = workload.with("churn = { replace = 0.001, monsters_per_door = 5_000 }");
    }
    if dice.chance(30) {
        workload.noises = (1, dice.pick(&[8.0, 16.0, 32.0]));
    }
    workload
}

struct Dice(Random);

impl Dice {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.below(choices.len() as u32) as usize]
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.0.below(100) < percent
    }
}
