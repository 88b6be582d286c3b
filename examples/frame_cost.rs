//! What a game pays beside the step: reading, queries, commands, a whole frame, and the calls of rollback.
//! All take turns with the plain step, in one `horde` on one thread.
//!
//! `cargo run --release --example frame_cost -- [MONSTERS] [--json]`

use std::cell::RefCell;
use std::hint::black_box;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use hordekeep::internals::Random;
use hordekeep::internals::bench::{
    Contest, Facts, Race, Ratio, Rung, facts, median, ns_each, sized, timed, timed_step, warm,
};
use hordekeep::{MonsterId, Order, Phase, Simulation, Vec2, World};

const QUERIES: usize = 200;
const DEATHS: usize = 50;
const SQUAD: usize = 1_000;
/// Steps or frames in a turn.
const TICKS: u32 = 4;

fn main() -> Result<()> {
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    let wants_json = words.extract_if(.., |word| word == "--json").count() > 0;
    let contest = match &words[..] {
        [] => contest("100k")?,
        [monsters] => contest(monsters)?,
        _ => bail!("usage: frame_cost [MONSTERS] [--json]"),
    };
    if wants_json {
        return Ok(serde_json::to_writer_pretty(std::io::stdout(), &contest)?);
    }
    let step = &contest.entrants[0].ns;
    println!("{:20} {:>12} {:>8}", "", "ns a monster", "steps");
    for entrant in &contest.entrants {
        let (ns, steps) = (median(&entrant.ns), Ratio::paired(&entrant.ns, step)?.ratio);
        println!("{:20} {ns:12.3} {steps:8.4}", entrant.name);
    }
    Ok(())
}

fn contest(monsters: &str) -> Result<Contest> {
    type Job = fn(&mut Game) -> Result<Duration>;
    let jobs: [(&str, Job); 15] = [
        ("step", Game::steps),
        ("read", Game::read),
        ("read after an edit", |game| game.after_edit(Game::read)),
        ("name", Game::name),
        ("name after an edit", |game| game.after_edit(Game::name)),
        ("queries", Game::queries),
        ("frame", Game::frames),
        ("command", |game| Ok(game.command(false)?[0])),
        ("command and plan", |game| {
            Ok(game.command(false)?.iter().sum())
        }),
        ("the same, scattered", |game| {
            Ok(game.command(true)?.iter().sum())
        }),
        ("clone", Game::copy),
        ("hash", Game::hash),
        ("save", Game::save),
        ("restore", Game::restore),
        ("load", Game::load),
    ];
    let game = &RefCell::new(Game::new(monsters)?);
    let monsters = game.borrow().ids.len();
    let mut race = Race::default();
    for (name, job) in jobs {
        race.enter(name, move || {
            // Each job finds the world and the caches as a step leaves them.
            let game = &mut game.borrow_mut();
            (0..2).try_for_each(|_| game.step().map(drop))?;
            let ns = ns_each(job(game)?, monsters);
            Ok((ns, std::mem::take(&mut game.facts)))
        });
    }
    let sizes = facts([
        ("monsters", monsters as f64),
        ("queries", QUERIES as f64),
        ("deaths", DEATHS as f64),
        ("squad", SQUAD as f64),
    ]);
    race.run("frame", sizes, 7..=31, 20)
}

/// A warmed-up horde, in which every monster has user data, as a game's would.
struct Game {
    simulation: Simulation,
    ids: Vec<MonsterId>,
    /// Where the monsters once stood: floor, and most of it where they are.
    places: Vec<Vec2>,
    random: Random,
    /// What the last job had to show.
    facts: Facts,
}

impl Game {
    fn new(monsters: &str) -> Result<Self> {
        let mut simulation = Rung::Simd.fork(&warm(&sized("horde", monsters)?)?)?;
        let world = simulation.world_mut();
        let (ids, places) = (
            world.monsters().ids().to_vec(),
            world.monsters().positions().to_vec(),
        );
        (ids.iter()).try_for_each(|&id| world.set_user_data(id, id.to_bits()))?;
        Ok(Self {
            simulation,
            ids,
            places,
            random: Random::keyed([7]),
            facts: Facts::new(),
        })
    }

    fn world(&self) -> &World {
        self.simulation.world()
    }

    fn any_index(&mut self) -> usize {
        self.random.below(self.ids.len() as u32) as usize
    }

    fn any_place(&mut self) -> Vec2 {
        let index = self.any_index();
        self.places[index]
    }

    /// The time of the world's step, without the bots'.
    fn step(&mut self) -> Result<Duration> {
        let time = timed_step(&mut self.simulation)?;
        Ok(time.saturating_sub(self.simulation.script_time()))
    }

    fn steps(&mut self) -> Result<Duration> {
        let total: Result<Duration> = (0..TICKS).map(|_| self.step()).sum();
        Ok(total? / TICKS)
    }

    /// Fills every slice, and goes through the positions.
    fn read(&mut self) -> Result<Duration> {
        let is_on_map = |at: &&Vec2| at.x > 0.0 && at.y > 0.0;
        let (time, read) = timed(|| {
            self.world()
                .monsters()
                .positions()
                .iter()
                .filter(is_on_map)
                .count()
        });
        ensure!(read == self.ids.len(), "a position is missing");
        Ok(time)
    }

    fn name(&mut self) -> Result<Duration> {
        let index = self.any_index();
        let id = self.ids[index];
        let (time, monster) = timed(|| self.world().monster(id));
        ensure!(
            monster.is_some_and(|one| one.user_data == id.to_bits()),
            "it named another"
        );
        Ok(time)
    }

    fn after_edit<T>(&mut self, job: fn(&mut Self) -> Result<T>) -> Result<T> {
        job(self)?;
        self.replace_one()?;
        job(self)
    }

    /// A death, and a spawn of the same kind somewhere else.
    fn replace_one(&mut self) -> Result<()> {
        let (index, place) = (self.any_index(), self.any_place());
        let (world, id) = (self.simulation.world_mut(), &mut self.ids[index]);
        let kind = world.monster(*id).context("a monster is missing")?.kind;
        world.despawn(*id)?;
        *id = world.spawn(kind, place, 0.0)?;
        Ok(world.set_user_data(*id, id.to_bits())?)
    }

    /// Half are blasts, a quarter shots, and a quarter screens. Every field found is read.
    fn queries(&mut self) -> Result<Duration> {
        const HALF_SCREEN: Vec2 = Vec2::new(16.0, 9.0);
        let query = |number: usize| {
            let (at, world) = (self.any_place(), self.simulation.world());
            match number % 4 {
                0 => {
                    let way = Vec2::from_angle(number as f32);
                    let hit = world.cast(at + way, at + way * 21.0);
                    usize::from(black_box(hit).is_some_and(|hit| hit.monster.is_some()))
                }
                1 => {
                    (world.monsters_in_rect(at - HALF_SCREEN, at + HALF_SCREEN)).fold(0, count_read)
                }
                _ => world.monsters_in_circle(at, 5.0).fold(0, count_read),
            }
        };
        let (time, found) = timed(|| (0..QUERIES).map(query).sum::<usize>());
        ensure!(found > 0, "the queries found nobody");
        self.facts = facts([("found", found as f64)]);
        Ok(time)
    }

    /// Each step follows the edits of the frame before, and so pays for them.
    fn frames(&mut self) -> Result<Duration> {
        self.frame()?;
        let total: Result<Duration> = (0..TICKS).map(|_| self.frame()).sum();
        Ok(total? / TICKS)
    }

    fn frame(&mut self) -> Result<Duration> {
        let rest = self.step()? + self.read()? + self.queries()?;
        let (edits, replaced) = timed(|| (0..DEATHS).try_for_each(|_| self.replace_one()));
        replaced.map(|()| rest + edits)
    }

    /// Sends a squad to anywhere on the map: those nearest to some place, or any. It gives the time of
    /// the call, and what that adds to planning until all have their routes. The world is a copy.
    fn command(&mut self, is_scattered: bool) -> Result<[Duration; 2]> {
        let (from, to) = (self.any_place(), self.any_place());
        let [mut world, mut twin] = [(); 2].map(|()| self.world().clone());
        // A copy has no scratch memory until it has stepped.
        [&mut world, &mut twin].into_iter().for_each(World::step);
        let view = world.monsters();
        let mut all = Vec::from_iter(view.ids().iter().zip(view.positions()));
        match is_scattered {
            true => all.sort_by_key(|(id, _)| **id),
            false => all.sort_by_key(|(_, at)| at.distance(from).to_bits()),
        }
        let squad = Vec::from_iter(all.iter().take(SQUAD).map(|(id, _)| **id));
        let (call, given) = timed(|| world.command(&squad, Order::Move(to)));
        given?;
        let plan = |world: &mut World| {
            world.step();
            world.profile().time(Phase::Plan)
        };
        let (mut with, mut without) = (Duration::ZERO, Duration::ZERO);
        let waits = |world: &World, id| world.monster(id).is_some_and(|one| one.is_waiting);
        while squad.iter().any(|&id| waits(&world, id)) {
            (with, without) = (with + plan(&mut world), without + plan(&mut twin));
            ensure!(
                world.tick() < self.world().tick() + 30,
                "they were slow to set off"
            );
        }
        Ok([call, with.saturating_sub(without)])
    }

    fn copy(&mut self) -> Result<Duration> {
        let (time, copy) = timed(|| self.world().clone());
        ensure!(copy.hash() == self.world().hash(), "the clone differs");
        Ok(time)
    }

    fn hash(&mut self) -> Result<Duration> {
        Ok(timed(|| self.world().hash()).0)
    }

    fn save(&mut self) -> Result<Duration> {
        let (time, bytes) = timed(|| self.world().to_snapshot());
        self.facts = facts([("bytes", bytes.len() as f64)]);
        Ok(time)
    }

    /// A copy that has gone on for a step is taken back.
    fn restore(&mut self) -> Result<Duration> {
        let (bytes, mut world) = (self.world().to_snapshot(), self.world().clone());
        world.step();
        let (time, restored) = timed(|| world.restore(&bytes));
        restored?;
        ensure!(
            world.hash() == self.world().hash(),
            "the restored world differs"
        );
        Ok(time)
    }

    fn load(&mut self) -> Result<Duration> {
        let (bytes, execution) = (self.world().to_snapshot(), self.world().execution().clone());
        let (time, loaded) = timed(|| World::from_snapshot(&bytes, execution));
        ensure!(
            loaded?.hash() == self.world().hash(),
            "the loaded world differs"
        );
        Ok(time)
    }
}

fn count_read<T>(count: usize, found: T) -> usize {
    black_box(found);
    count + 1
}
