//! A game's whole frame through Rust, C and C#, in turns, on one thread. `measure` builds and runs this.
//!
//! All three open the same snapshot of `horde` and play the same frames, so after each turn they must
//! have read the same things. frame.c and Frame.cs are processes of their own, which time themselves.
//! For each line of input they play a turn, and print its nanoseconds, their tally and the hash.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use hordekeep::internals::bench::{
    Contest, Facts, Race, Ratio, Rung, facts, median, ns_each, sized, timed, warm,
};
use hordekeep::{MonsterId, PlayerId, Simulation, Vec2, World};

const ROUNDS: usize = 101;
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
    let mut game = Game {
        world: World::from_snapshot(&snapshot, Rung::Simd.execution())?,
        moves: record_moves(simulation)?,
        frames: 0,
        tally: 0,
    };
    let folder = tempfile::tempdir()?;
    let files = ["snapshot", "moves"].map(|name| folder.path().join(name));
    std::fs::write(&files[0], snapshot)?;
    std::fs::write(&files[1], game.moves_as_c_has_them())?;

    let mut c = child(Command::new(programs.join("frame")).args(&files))?;
    let mut csharp = child(
        Command::new("dotnet")
            .arg(programs.join("Frame.dll"))
            .args(&files),
    )?;
    let entrants: [(&str, &mut dyn FnMut() -> Result<Turn>); 3] = [
        ("Rust", &mut || game.turn()),
        ("C", &mut c),
        ("C#", &mut csharp),
    ];
    let answers = &RefCell::new(HashMap::new());
    let mut race = Race::default();
    for (name, turn) in entrants {
        // This first turn also waits for the other processes to load.
        turn().context(name.to_owned())?;
        let mut round = 0;
        race.enter(name, move || {
            let (time, answer) = turn()?;
            round += 1;
            let first = *answers.borrow_mut().entry(round).or_insert(answer);
            ensure!(answer == first, "the games differ in round {round}");
            Ok((ns_each(time, FRAMES * monsters), Facts::new()))
        });
    }
    race.run(
        "bindings",
        facts([("monsters", monsters as f64)]),
        7..=ROUNDS,
        20,
    )
}

/// Where the scenario's bots take its players, tick by tick.
fn record_moves(mut simulation: Simulation) -> Result<Vec<Vec<(PlayerId, Vec2)>>> {
    let tick = |_| {
        simulation.step()?;
        Ok(simulation.world().players().collect())
    };
    (0..(1 + ROUNDS) * (1 + FRAMES)).map(tick).collect()
}

/// Starts a program, and gives what has it play a turn. It ends when its input closes.
fn child(command: &mut Command) -> Result<impl FnMut() -> Result<Turn> + use<>> {
    let process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let process = process.with_context(|| format!("cannot run {command:?}"))?;
    let (mut input, output) = process.stdin.zip(process.stdout).context("no pipes")?;
    let mut lines = BufReader::new(output).lines();
    Ok(move || {
        writeln!(input)?;
        let line = lines.next().context("it ended early")??;
        let numbers: Vec<u64> = line.split(' ').map(str::parse).collect::<Result<_, _>>()?;
        let [ns, tally, hash] = numbers[..] else {
            bail!("it printed {line:?}");
        };
        Ok((Duration::from_nanos(ns), [tally, hash]))
    })
}

struct Game {
    world: World,
    moves: Vec<Vec<(PlayerId, Vec2)>>,
    frames: usize,
    /// A sum over all that has been read.
    tally: u64,
}

impl Game {
    /// An array of `hk_player`.
    fn moves_as_c_has_them(&self) -> Vec<u8> {
        let bytes = |(id, at): &(PlayerId, Vec2)| {
            let place = at.to_array().into_iter().flat_map(f32::to_ne_bytes);
            id.to_bits().to_ne_bytes().into_iter().chain(place)
        };
        self.moves.iter().flatten().flat_map(bytes).collect()
    }

    fn turn(&mut self) -> Result<Turn> {
        self.frame()?;
        let (time, played) = timed(|| (0..FRAMES).try_for_each(|_| self.frame()));
        played.map(|()| (time, [self.tally, self.world.hash()]))
    }

    fn frame(&mut self) -> Result<()> {
        let world = &mut self.world;
        for &(player, at) in &self.moves[self.frames] {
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
