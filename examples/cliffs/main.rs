//! What the workloads that suit the engine least cost, next to `horde`.
//!
//! `cargo run --release --example cliffs -- [NAME]... [--json]` runs those whose names start with a
//! NAME.

mod levels;

use std::time::Duration;

use anyhow::{Result, bail};
use hordekeep::internals::bench::{Facts, Race, Rung, Turn, ns_each, timed};
use hordekeep::{Phase, Scenario, Simulation, World};
use levels::{Dice, maze, open, pillars};
use serde_json::json;

const MONSTERS: usize = 20_000;
/// Ticks that let the routes be served and the chases start.
const WARM_UP: u32 = 300;
/// A workload and `horde` take this many turns of this many ticks.
const TURNS: usize = 12;
const TURN: u32 = 10;
/// A slow workload ends its warm-up, and then its timed ticks, after this long.
const PATIENCE: Duration = Duration::from_secs(3);

/// What a game does to its world before each tick.
type Script = Box<dyn FnMut(&mut World) -> hordekeep::Result<()>>;

/// A built-in scenario with some keys changed, and a script.
struct Workload {
    scenario: &'static str,
    settings: Vec<(&'static str, String)>,
    warm_up: u32,
    script: Script,
}

type Named<T> = (&'static str, fn() -> T);

const WORKLOADS: &[Named<Workload>] = &[
    ("sight-64", || {
        horde()
            .on(open(400))
            .set("kind.skeleton.sight", 64)
            .set("kind.imp.sight", 64)
    }),
    ("long-trails", || {
        horde().set("trail.life", 60).set("kind.skeleton.smell", 30)
    }),
    ("stacked-2k", || stacked(2_000)),
    ("stacked-5k", || stacked(5_000)),
    ("stacked-20k", || stacked(20_000)),
    ("maze-cold", || horde().on(maze(567, 0)).cold()),
    ("maze-cold-200k", || {
        horde().on(maze(1_791, 0)).monsters(200_000).cold()
    }),
    ("maze-churn", || built_in("churn").on(maze(567, 0))),
    ("maze-loops-cold", || horde().on(maze(567, 20)).cold()),
    ("maze-loops-churn", || built_in("churn").on(maze(567, 20))),
    ("noise-100x10", || noisy(open(400), 100, 10.0)),
    ("noise-10x64", || noisy(open(400), 10, 64.0)),
    ("noise-10x64-200", || {
        noisy(open(400), 10, 64.0).monsters(200)
    }),
    ("noise-pillars-100x10", || noisy(pillars(400), 100, 10.0)),
    ("noise-pillars-10x64", || noisy(pillars(400), 10, 64.0)),
    ("door-200", || swinging_doors().monsters(200)),
];

const SET_UPS: &[Named<String>] = &[
    ("set-up-open", || open(4_096)),
    ("set-up-maze", || maze(4_095, 0)),
    ("set-up-maze-loops", || maze(4_095, 20)),
];

fn main() {
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    let wants_json = words.extract_if(.., |word| word == "--json").count() > 0;
    if let Err(message) = check(&words).and_then(|()| run(&words, wants_json)) {
        eprintln!("error: {message:#}");
        std::process::exit(2);
    }
}

fn check(filters: &[String]) -> Result<()> {
    let names = WORKLOADS.iter().map(|named| named.0);
    let names: Vec<_> = names.chain(SET_UPS.iter().map(|named| named.0)).collect();
    let is_known = |filter: &&String| names.iter().any(|name| name.starts_with(*filter));
    match filters.iter().find(|filter| !is_known(filter)) {
        Some(it) => bail!("no name starts with `{it}`; try {}", names.join(", ")),
        None => Ok(()),
    }
}

fn run(filters: &[String], wants_json: bool) -> Result<()> {
    let is_wanted = |name: &str| filters.is_empty() || filters.iter().any(|f| name.starts_with(f));
    let (baseline, mut workloads, mut set_ups) = (horde().start()?, Vec::new(), Vec::new());
    if !wants_json {
        println!("workload              monsters  tick, ms  worst, ms  over horde  most in");
    }
    for (name, workload) in WORKLOADS.iter().filter(|named| is_wanted(named.0)) {
        let mut own = workload().start()?;
        let mut horde = Running::new(baseline.simulation.clone(), Box::new(|_| Ok(())));
        let mut race = Race::default();
        race.enter(name, || own.turn(TURN, PATIENCE / TURNS as u32));
        race.enter("horde", || horde.turn(TURN, PATIENCE));
        race.run(name, Facts::new(), 2..=TURNS, PATIENCE.as_secs())?;
        let (monsters, (phase, share)) = (own.monsters(), own.largest_part());
        let [mean, worst] = [own.mean(), own.worst].map(|time| time.as_secs_f64() * 1e3);
        // Means, and not medians, since a workload's spikes are part of its cost.
        let ratio = ns_each(own.mean(), monsters) / ns_each(horde.mean(), horde.monsters());
        workloads.push(json!({"name": name, "monsters": monsters, "mean_ms": mean,
            "worst_ms": worst, "over_horde": ratio, "phase": phase, "share": share}));
        if !wants_json {
            let most = format!("{phase} {:.0}%", share * 100.0);
            println!("{name:<21} {monsters:>8}  {mean:>8.2}  {worst:>9.2}  {ratio:>10.1}  {most}");
        }
    }
    for (name, level) in SET_UPS.iter().filter(|named| is_wanted(named.0)) {
        let scenario = horde().on(level()).scenario()?;
        let one = set_up(&scenario, Rung::Simd)?;
        let all = set_up(&scenario, Rung::Threads)?;
        set_ups.push(json!({"name": name, "one_thread_s": one, "all_threads_s": all}));
        if !wants_json {
            println!("{name:<21} {MONSTERS:>8}  {one:.2} s on one thread, {all:.2} s on all");
        }
    }
    if wants_json {
        println!("{}", json!({"workloads": workloads, "set_ups": set_ups}));
    }
    Ok(())
}

fn built_in(scenario: &'static str) -> Workload {
    let workload = Workload {
        scenario,
        settings: Vec::new(),
        warm_up: WARM_UP,
        script: Box::new(|_| Ok(())),
    };
    workload.monsters(MONSTERS)
}

fn horde() -> Workload {
    built_in("horde")
}

/// Skeletons that are all spawned on one point before the first tick.
fn stacked(count: usize) -> Workload {
    horde()
        .on(open(400))
        .monsters(0)
        .cold()
        .script(move |world| {
            let skeleton = world.kind_id("skeleton").expect("it is built in");
            (world.monster_count()..count)
                .try_for_each(|_| world.spawn(skeleton, [200.5; 2], 0.0).map(drop))
        })
}

/// So many noises on every tick, at random places, among monsters that hear as far as any can.
fn noisy(level: String, count: usize, loudness: f32) -> Workload {
    let mut dice = Dice(2);
    let keen = horde()
        .on(level)
        .set("kind.skeleton.hearing", 64)
        .set("kind.imp.hearing", 64);
    keen.script(move |world| {
        (0..count).try_for_each(|_| {
            let at = world.map_size().map(|side| dice.below(side) as f32 + 0.5);
            world.make_noise(at, loudness)
        })
    })
}

/// A random cell of a large maze shuts on one tick, which parts the maze, and opens on the next.
fn swinging_doors() -> Workload {
    const SIDE: usize = 1_791;
    let (mut dice, mut shut) = (Dice(3), None::<[i32; 2]>);
    horde()
        .on(maze(SIDE, 0))
        .script(move |world| match shut.take() {
            Some([x, y]) => world.set_wall(x, y, false),
            None => {
                let [x, y] = *shut.insert([(); 2].map(|()| 2 * dice.below(SIDE / 2) as i32 + 1));
                world.set_wall(x, y, true)
            }
        })
}

/// Seconds from a scenario to its first tick.
fn set_up(scenario: &Scenario, rung: Rung) -> Result<f64> {
    let (time, simulation) = timed(|| Simulation::new(scenario, rung.execution()));
    simulation?;
    Ok(time.as_secs_f64())
}

impl Workload {
    fn set(mut self, key: &'static str, value: impl ToString) -> Self {
        self.settings.push((key, value.to_string()));
        self
    }

    fn monsters(self, count: usize) -> Self {
        self.set("crowd.monsters", count)
    }

    fn on(self, level: String) -> Self {
        self.set("map.rows", format!("'''{level}'''"))
    }

    /// Timed from its first tick.
    fn cold(self) -> Self {
        Self { warm_up: 0, ..self }
    }

    fn script(self, script: impl FnMut(&mut World) -> hordekeep::Result<()> + 'static) -> Self {
        let script = Box::new(script);
        Self { script, ..self }
    }

    fn scenario(&self) -> Result<Scenario> {
        Ok(Scenario::built_in(self.scenario)?.with(self.settings.clone())?)
    }

    /// Sets it up on one thread, and warms it up.
    fn start(self) -> Result<Running> {
        let simulation = Simulation::new(&self.scenario()?, Rung::Simd.execution())?;
        let mut running = Running::new(simulation, self.script);
        running.turn(self.warm_up, PATIENCE)?;
        Ok(Running::new(running.simulation, running.script))
    }
}

/// A simulation, and what its ticks have cost so far.
struct Running {
    simulation: Simulation,
    script: Script,
    ticks: u32,
    total: Duration,
    worst: Duration,
    phases: [Duration; Phase::ALL.len()],
}

impl Running {
    fn new(simulation: Simulation, script: Script) -> Self {
        Self {
            simulation,
            script,
            ticks: 0,
            total: Duration::ZERO,
            worst: Duration::ZERO,
            phases: [Duration::ZERO; _],
        }
    }

    /// Runs so many ticks, or fewer if they take longer than `patience`.
    fn turn(&mut self, ticks: u32, patience: Duration) -> Result<Turn> {
        let (mut done, mut spent) = (0, Duration::ZERO);
        while done < ticks && spent < patience {
            let (time, stepped) = timed(|| {
                (self.script)(self.simulation.world_mut())?;
                self.simulation.step()
            });
            stepped?;
            (done, spent, self.worst) = (done + 1, spent + time, self.worst.max(time));
            for (sum, phase) in self.phases.iter_mut().zip(Phase::ALL) {
                *sum += self.simulation.world().profile().time(*phase);
            }
        }
        (self.ticks, self.total) = (self.ticks + done, self.total + spent);
        Ok((ns_each(spent / done.max(1), self.monsters()), Facts::new()))
    }

    fn monsters(&self) -> usize {
        self.simulation.world().monster_count()
    }

    fn mean(&self) -> Duration {
        self.total / self.ticks
    }

    /// The phase that took longest, or else the script, and its share of the time.
    fn largest_part(&self) -> (&'static str, f64) {
        let script = self.total.saturating_sub(self.phases.iter().sum());
        let phases = self
            .phases
            .into_iter()
            .zip(Phase::ALL.iter().map(|phase| phase.name()));
        let (time, name) = phases.fold((script, "script"), Ord::max);
        (name, time.div_duration_f64(self.total))
    }
}
