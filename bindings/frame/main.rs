//! A game's whole frame through Rust, C and C#, in turns, on one thread. `measure` builds and runs this.
//!
//! All three open the same snapshot of `horde` and play the same frames, so after each turn they must
//! have read the same things. Each is a child process that times itself: frame.c, Frame.cs, and this
//! program with `--play`. For each line of input they play a turn, and print its nanoseconds, their
//! tally and the hash.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use hordekeep::internals::bench::{
    Contest, Facts, Race, Ratio, Rung, facts, median, ns_each, sized, timed, warm,
};
use hordekeep::{MonsterId, PlayerId, Simulation, Vec2, World};

const ROUNDS: usize = 100;
/// Where a process's memory happens to lie moves all of its times alike, so each is replaced after
/// this many rounds.
const ROUNDS_A_PROCESS: usize = 10;
/// Timed frames in a turn. One more comes first, and wins back the caches.
const FRAMES: usize = 4;
const QUERIES: usize = 200;
const DEATHS: usize = 50;
/// A prime, by which rows are picked from all over the columns.
const STRIDE: usize = 7_919;

/// What a turn took, and the tally and the hash after it.
type Turn = (Duration, [u64; 2]);

fn main() -> Result<()> {
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    let wants_json = words.extract_if(.., |word| word == "--json").count() > 0;
    let contest = match &words[..] {
        [flag, snapshot, moves] if flag == "--play" => return play(snapshot, moves),
        [programs] => contest(programs.as_ref(), "100k")?,
        [programs, monsters] => contest(programs.as_ref(), monsters)?,
        _ => bail!("usage: bindings/frame/measure [MONSTERS] [--json]"),
    };
    if wants_json {
        return Ok(serde_json::to_writer_pretty(std::io::stdout(), &contest)?);
    }
    println!("{:6} {:>10}  over Rust", "", "ms a frame");
    for entrant in &contest.entrants {
        let ms = median(&entrant.ns) * contest.facts["monsters"] / 1e6;
        let Ratio { ratio, low, high } = Ratio::paired(&entrant.ns, &contest.entrants[0].ns)?;
        println!(
            "{:6} {ms:10.3}  {ratio:.3} ({low:.3}–{high:.3})",
            entrant.name
        );
    }
    Ok(())
}

fn contest(programs: &Path, monsters: &str) -> Result<Contest> {
    let simulation = warm(&sized("horde", monsters)?)?;
    let (snapshot, monsters) = (
        simulation.world().to_snapshot(),
        simulation.world().monster_count(),
    );
    ensure!(
        monsters >= 10 * DEATHS,
        "MONSTERS must be at least {}",
        10 * DEATHS
    );
    let folder = tempfile::tempdir()?;
    let files = ["snapshot", "moves"].map(|name| folder.path().join(name));
    std::fs::write(&files[0], snapshot)?;
    std::fs::write(&files[1], record_moves(simulation)?)?;

    let mut commands = [
        ("Rust", Command::new(std::env::current_exe()?)),
        ("C", Command::new(programs.join("frame"))),
        ("C#", Command::new("dotnet")),
    ];
    commands[0].1.arg("--play");
    commands[2].1.arg(programs.join("Frame.dll"));
    let answers = &RefCell::new(HashMap::new());
    let mut race = Race::default();
    for (name, mut command) in commands {
        command.args(&files);
        let (mut program, mut rounds) = (Program::start(&mut command)?, 0);
        race.enter(name, move || {
            if rounds == ROUNDS_A_PROCESS {
                (program, rounds) = (Program::start(&mut command)?, 0);
            }
            let (time, answer) = program.turn()?;
            rounds += 1;
            let first = *answers.borrow_mut().entry(rounds).or_insert(answer);
            ensure!(answer == first, "the games differ in round {rounds}");
            Ok((ns_each(time, FRAMES * monsters), Facts::new()))
        });
    }
    race.run(
        "bindings",
        facts([("monsters", monsters as f64)]),
        7..=ROUNDS,
        40,
    )
}

/// Where the scenario's bots take its players, tick by tick, as an array of `hk_player`.
fn record_moves(mut simulation: Simulation) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for _ in 0..(1 + ROUNDS_A_PROCESS) * (1 + FRAMES) {
        simulation.step()?;
        for (id, at) in simulation.world().players() {
            bytes.extend(id.to_bits().to_ne_bytes());
            bytes.extend(at.to_array().map(f32::to_ne_bytes).as_flattened());
        }
    }
    Ok(bytes)
}

fn read_moves(bytes: &[u8]) -> Vec<(PlayerId, Vec2)> {
    let player = |[id, at]: &[[u8; 8]; 2]| {
        let along = |axis: usize| f32::from_ne_bytes(at.as_chunks().0[axis]);
        let id = PlayerId::from_bits(u64::from_ne_bytes(*id));
        (id, Vec2::new(along(0), along(1)))
    };
    let (players, _) = bytes.as_chunks().0.as_chunks();
    players.iter().map(player).collect()
}

/// A running child.
struct Program {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Program {
    fn start(command: &mut Command) -> Result<Self> {
        let process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = process.with_context(|| format!("cannot run {command:?}"))?;
        let lines = BufReader::new(process.stdout.take().context("no pipe")?).lines();
        let mut program = Self { process, lines };
        // This turn waits for it to load, and lets it claim its scratch memory.
        program.turn().with_context(|| format!("{command:?}"))?;
        Ok(program)
    }

    fn turn(&mut self) -> Result<Turn> {
        writeln!(self.process.stdin.as_ref().context("no pipe")?)?;
        let line = self.lines.next().context("it ended early")??;
        let numbers: Vec<u64> = line.split(' ').map(str::parse).collect::<Result<_, _>>()?;
        let [ns, tally, hash] = numbers[..] else {
            bail!("it printed {line:?}");
        };
        Ok((Duration::from_nanos(ns), [tally, hash]))
    }
}

impl Drop for Program {
    /// Waiting closes its input, which ends it before another is timed.
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}

/// Rust's child. It reads and frees in the same order as frame.c, which leaves the allocator alike.
fn play(snapshot: &str, moves: &str) -> Result<()> {
    let world = World::from_snapshot(&std::fs::read(snapshot)?, Rung::Simd.execution())?;
    let mut game = Game {
        moves: read_moves(&std::fs::read(moves)?),
        players: world.players().count(),
        world,
        frames: 0,
        tally: 0,
    };
    for _ in std::io::stdin().lines() {
        let (time, [tally, hash]) = game.turn()?;
        println!("{} {tally} {hash}", time.as_nanos());
    }
    Ok(())
}

struct Game {
    world: World,
    /// Each player's place in the first frame, then in the second, and so on.
    moves: Vec<(PlayerId, Vec2)>,
    players: usize,
    frames: usize,
    /// A sum over all that has been read.
    tally: u64,
}

impl Game {
    fn turn(&mut self) -> Result<Turn> {
        self.frame()?;
        let (time, played) = timed(|| (0..FRAMES).try_for_each(|_| self.frame()));
        played.map(|()| (time, [self.tally, self.world.hash()]))
    }

    fn frame(&mut self) -> Result<()> {
        let world = &mut self.world;
        for &(player, at) in &self.moves[self.frames * self.players..][..self.players] {
            world.move_player(player, at)?;
        }
        world.step();
        let mut tally: u64 = world.events().iter().map(|event| event.user_data + 1).sum();
        let all = world.monsters();
        let is_on_map = |at: &&Vec2| at.x > 0.0 && at.y > 0.0;
        tally += all.positions().iter().filter(is_on_map).count() as u64;
        let row = |number: usize| (self.frames * QUERIES + number) * STRIDE % all.ids().len();
        for number in 0..QUERIES {
            tally += query(
                world,
                number,
                all.ids()[row(number)],
                all.positions()[row(number)],
            );
        }
        // Each of the dead comes back where another stands.
        let deaths: [_; DEATHS] = std::array::from_fn(|number| {
            let dead = (row(0) + number) % all.ids().len();
            (
                all.ids()[dead],
                all.kinds()[dead],
                all.positions()[row(number)],
            )
        });
        deaths.iter().try_for_each(|it| world.despawn(it.0))?;
        for (_, kind, at) in deaths {
            let id = world.spawn(kind, at, 0.0)?;
            world.set_user_data(id, self.frames as u64)?;
        }
        (self.frames, self.tally) = (self.frames + 1, self.tally + tally);
        Ok(())
    }
}

/// A quarter are shots, a quarter screens, and half blasts. Every field of what they find is read.
fn query(world: &World, number: usize, shooter: MonsterId, at: Vec2) -> u64 {
    let (half_screen, shot) = (Vec2::new(16.0, 9.0), Vec2::new(16.0, 12.0));
    let worth = |found: hordekeep::MonsterView| std::hint::black_box(found).user_data + 1;
    match number % 4 {
        0 => {
            let hit = world.cast_where(at, at + shot, |id| id != shooter);
            hit.is_some_and(|hit| hit.monster.is_some()).into()
        }
        1 => (world
            .monsters_in_rect(at - half_screen, at + half_screen)
            .map(worth))
        .sum(),
        _ => world.monsters_in_circle(at, 5.0).map(worth).sum(),
    }
}
