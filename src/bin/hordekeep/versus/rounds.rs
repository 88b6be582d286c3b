//! The course of a comparison: one warm-up, and then the same ticks in round after round.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use indexmap::IndexMap;
use indicatif::ProgressBar;
use serde::de::DeserializeOwned;

use super::process::{Contender, Process, Snapshot};
use super::protocol::{Description, Hashed, Request, Saved, Tick, Turn};
use crate::measure::estimate::Pairs;
use crate::measure::machine::CpuTime;
use crate::measure::{progress, turns};
use crate::{Failed, limits, output};

/// The last ticks of the warm-up are left to each round, to fill its caches and scratch memory.
const LEAD_IN: u32 = 4;
/// The rounds that the time is divided into, unless they are so short that more fit.
const PLANNED_ROUNDS: u32 = 10;
/// With fewer, the interval is too wide to say anything.
const FEWEST_ROUNDS: u32 = 5;
const FEWEST_TICKS: u32 = 8;
/// A forecast from less work than this is not worth telling.
const TELLING_TIME: Duration = Duration::from_secs(1);

/// The processes of the two sides, which are always at the same tick.
type Pair<'a> = [Process<'a>; 2];

#[derive(Default)]
pub struct Outcome {
    pub descriptions: [Description; 2],
    pub tick: Pairs,
    /// The phases that both sides have.
    pub phases: IndexMap<String, Pairs>,
    /// For each side, the phases that the other lacks.
    pub own_phases: [Vec<String>; 2],
    /// Of the sides that report theirs.
    pub cpu: CpuTime,
    /// After the last timed tick.
    pub hashes: [String; 2],
    pub time: Duration,
}

impl Outcome {
    fn add_round(&mut self, [a, b]: &[Vec<Tick>; 2]) {
        if self.tick.is_empty() {
            let names = |side: &Tick, other: &Tick, is_shared: bool| -> Vec<String> {
                let wanted = |name: &&String| other.phases.contains_key(*name) == is_shared;
                side.phases.keys().filter(wanted).cloned().collect()
            };
            let shared = names(&b[0], &a[0], true).into_iter();
            self.phases = shared.map(|name| (name, Pairs::new())).collect();
            self.own_phases = [names(&a[0], &b[0], false), names(&b[0], &a[0], false)];
        }
        let pairs = |time: &dyn Fn(&Tick) -> f64| {
            let pair = |(a, b)| [time(a) as f32, time(b) as f32];
            a.iter().zip(b).map(pair).collect()
        };
        self.tick.push(pairs(&|tick| tick.ms));
        for (name, rounds) in &mut self.phases {
            rounds.push(pairs(&|tick| tick.phases.get(name).copied().unwrap_or(0.0)));
        }
        a.iter().chain(b).for_each(|tick| self.cpu.add(tick.cpu));
    }
}

pub fn play(contenders: &[Contender; 2], allowed: Duration) -> Result<Outcome> {
    let bar = progress::bar("versus".into(), allowed.as_millis() as u64);
    let mut clock = Clock {
        start: Instant::now(),
        allowed,
        has_warned: false,
        bar,
    };
    let (pair, descriptions) = start(contenders, &Default::default(), 0)?;
    let (warmup, mut ticks) = common_length(&descriptions)?;
    tell_remarks(&descriptions);
    let lead_in = warmup.min(LEAD_IN);
    let snapshots = warm_up(pair, warmup - lead_in, &mut clock)?;

    clock.bar.set_message("measuring");
    let (began, mut outcome) = (Instant::now(), Outcome::default());
    for round in 1.. {
        // Where a process's memory happens to lie is worth a few percent, so each round has new ones.
        let (mut pair, _) = start(contenders, &snapshots, round)?;
        ask_both::<Turn>(&mut pair, Request::Step { ticks: lead_in })?;
        // The first round finds how many ticks a round has.
        let end = (round == 1).then(|| clock.end_of_first_round(began.elapsed()));
        let times = time(&mut pair, ticks, end, &clock)?;
        ticks = times[0].len() as u32;
        outcome.add_round(&times);
        // A hash costs several ticks, and two rounds show whether a side repeats itself.
        if round <= 2 {
            let hashes =
                ask_both::<Hashed>(&mut pair, Request::Hash)?.map(|(answer, _)| answer.hash);
            if let Some(side) =
                (0..2).find(|side| round == 2 && hashes[*side] != outcome.hashes[*side])
            {
                let name = contenders[side].name;
                bail!(Failed(format!(
                    "side {name} ended its second round in another state than its first"
                )));
            }
            outcome.hashes = hashes;
        }
        let length = began.elapsed() / round;
        if round < FEWEST_ROUNDS {
            clock.expect(Duration::ZERO, length, FEWEST_ROUNDS - round);
        } else if length > clock.left() || (round + 1) * ticks > limits::VERSUS_TICKS {
            break;
        }
    }
    (outcome.descriptions, outcome.time) = (descriptions, clock.start.elapsed());
    Ok(outcome)
}

fn start<'a>(
    contenders: &'a [Contender; 2],
    snapshots: &[Snapshot; 2],
    round: u32,
) -> Result<(Pair<'a>, [Description; 2])> {
    // The process that starts first may get better memory, so the sides take turns at that.
    let first = round as usize % 2;
    let start = |side: usize| Process::start(&contenders[side], &snapshots[side]);
    let mut pair = [start(first)?, start(1 - first)?];
    pair.rotate_left(first);
    let descriptions = [pair[0].receive()?.0, pair[1].receive()?.0];
    Ok((pair, descriptions))
}

fn ask_both<T: DeserializeOwned>(pair: &mut Pair, request: Request) -> Result<[(T, Vec<u8>); 2]> {
    (pair.iter()).for_each(|process| process.send(request.clone(), Snapshot::default()));
    Ok([pair[0].receive()?, pair[1].receive()?])
}

/// The untimed and the timed ticks.
fn common_length([a, b]: &[Description; 2]) -> Result<(u32, u32)> {
    let [of_a, of_b] = [a, b].map(|side| format!("{} after {}", side.ticks, side.warmup));
    ensure!(
        of_a == of_b,
        "the sides must run the same ticks, but a times {of_a}, and b {of_b}; \
         give --ticks and --warmup outside the sides"
    );
    ensure!(
        a.ticks > 0,
        "ticks = 0: versus needs at least one timed tick"
    );
    Ok((a.warmup, a.ticks.min(limits::VERSUS_TICKS / PLANNED_ROUNDS)))
}

fn tell_remarks(descriptions: &[Description; 2]) {
    for (name, Description { about, .. }) in ["a", "b"].iter().zip(descriptions) {
        output::tell_remarks(&about.notes, &about.warnings);
        if about.debug {
            let advice = "so its timings mean nothing; build with --release";
            output::tell("warning", format!("side {name} is a debug build, {advice}"));
        }
    }
}

/// Each side's snapshot after these ticks. With none, each round sets the scenario up as `run` does.
fn warm_up(mut pair: Pair, ticks: u32, clock: &mut Clock) -> Result<[Snapshot; 2]> {
    const STRIDE: u32 = 4;
    if ticks == 0 {
        return Ok(Default::default());
    }
    clock.bar.set_message("warming up");
    let (began, mut done) = (Instant::now(), 0);
    while done < ticks {
        let stride = STRIDE.min(ticks - done);
        ask_both::<Turn>(&mut pair, Request::Step { ticks: stride })?;
        done += stride;
        clock.show();
        if began.elapsed() >= TELLING_TIME {
            let (set_up, tick) = (began - clock.start, began.elapsed() / done);
            clock.expect(
                tick * (ticks - done),
                set_up + tick * 2 * FEWEST_TICKS,
                FEWEST_ROUNDS,
            );
        }
    }
    Ok(ask_both::<Saved>(&mut pair, Request::Save)?.map(|(_, bytes)| bytes.into()))
}

/// Times `ticks` in turns, or as many as fit before the `end`.
fn time(
    pair: &mut Pair,
    ticks: u32,
    end: Option<Instant>,
    clock: &Clock,
) -> Result<[Vec<Tick>; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    let play = |side: usize, ticks| {
        pair[side].send(Request::Step { ticks }, Snapshot::default());
        let turn = pair[side].receive::<Turn>()?.0.ticks;
        ensure!(turn.len() == ticks as usize, pair[side].garbled());
        let ms = turn.iter().map(|tick| tick.ms).sum();
        times[side].extend(turn);
        clock.show();
        Ok(ms)
    };
    let goes_on = |done| done < FEWEST_TICKS || end.is_none_or(|end| Instant::now() < end);
    turns::take_turns(&[ticks; 2], play, goes_on)?;
    Ok(times)
}

/// The time that `--seconds` allows.
struct Clock {
    start: Instant,
    allowed: Duration,
    has_warned: bool,
    bar: ProgressBar,
}

impl Clock {
    fn left(&self) -> Duration {
        self.allowed.saturating_sub(self.start.elapsed())
    }

    fn show(&self) {
        (self.bar).set_position(self.start.elapsed().as_millis() as u64);
    }

    /// The sides of the first round have just been started, which took `restart`.
    fn end_of_first_round(&self, restart: Duration) -> Instant {
        let left = self.left() + restart;
        let share = |rounds| (left / rounds).saturating_sub(restart);
        // Where restarts would take most of the time, fewer rounds of more ticks say more.
        Instant::now() + restart.clamp(share(PLANNED_ROUNDS), share(FEWEST_ROUNDS))
    }

    /// Warns once if what must still be done will overrun. A shorter warm-up would be another workload.
    fn expect(&mut self, warm_up: Duration, round: Duration, rounds: u32) {
        let least = self.start.elapsed() + warm_up + round * rounds;
        if least <= self.allowed.mul_f64(1.1) + TELLING_TIME {
            return;
        }
        self.bar.set_length(least.as_millis() as u64);
        if !std::mem::replace(&mut self.has_warned, true) {
            let warning = format!(
                "--seconds {} is too short here: the warm-up and the fewest rounds, {FEWEST_ROUNDS}, will take \
                 about {:.0} s, and may give a wide interval; give --seconds {:.0}, or a shorter --warmup",
                self.allowed.as_secs_f64(),
                least.as_secs_f64(),
                (least + round * 2 * FEWEST_ROUNDS).as_secs_f64().ceil(),
            );
            self.bar.suspend(|| output::tell("warning", warning));
        }
    }
}
