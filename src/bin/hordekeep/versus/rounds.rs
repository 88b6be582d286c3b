//! The course of a comparison: one warm-up, and then the same ticks in round after round.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::estimate::Timings;
use super::pair::{Lineup, Pair};
use super::process::Snapshot;
use super::protocol::{Description, Tick};
use super::schedule::Schedule;
use crate::{Failed, output};

/// The last ticks of the warm-up are left to each round, to fill its caches and scratch memory.
const LEAD_IN: u32 = 4;
/// The ticks of the warm-up that are asked for at a time.
const WARM_UP_STRIDE: u32 = 4;

pub struct Outcome {
    pub descriptions: [Description; 2],
    pub timings: Timings,
    /// After the last timed tick.
    pub hashes: [String; 2],
    pub rounds: u32,
    /// Timed in each round.
    pub ticks: u32,
    pub time: Duration,
}

pub fn play(lineup: &Lineup, mut schedule: Schedule) -> Result<Outcome> {
    let pair = Pair::start(lineup, &Default::default(), 0)?;
    let descriptions = pair.descriptions.clone();
    let (warmup, mut ticks) = common_length(&descriptions)?;
    schedule.bar.suspend(|| tell_remarks(&descriptions));
    let lead_in = warmup.min(LEAD_IN);
    let snapshots = warm_up(pair, warmup - lead_in, &mut schedule)?;

    schedule.bar.set_message("measuring");
    let (began, mut rounds) = (Instant::now(), 0);
    let (mut timings, mut hashes) = (Timings::default(), Default::default());
    while rounds == 0 || schedule.goes_on(began, rounds, ticks) {
        rounds += 1;
        // Where a process's memory happens to lie is worth a few percent, so each round has new ones.
        let mut pair = Pair::start(lineup, &snapshots, rounds)?;
        pair.skip(lead_in)?;
        let times = if rounds == 1 {
            time(
                &mut pair,
                ticks,
                schedule.first_round(began.elapsed()),
                &schedule,
            )?
        } else {
            time(&mut pair, ticks, |_| true, &schedule)?
        };
        ticks = times[0].len() as u32;
        timings.add(&times);
        // A hash costs several ticks, and two rounds show whether a side repeats itself.
        match rounds {
            1 => hashes = pair.hashes()?,
            2 => refuse_drift(&hashes, &pair.hashes()?)?,
            _ => {}
        }
    }
    let time = schedule.elapsed();
    Ok(Outcome {
        descriptions,
        timings,
        hashes,
        rounds,
        ticks,
        time,
    })
}

/// The untimed and the timed ticks.
fn common_length(descriptions: &[Description; 2]) -> Result<(u32, u32)> {
    let [a, b] = descriptions
        .each_ref()
        .map(|side| (side.warmup, side.ticks));
    ensure!(
        a == b,
        "the sides must run the same ticks, but a times {} after {}, and b {} after {}; \
         give --ticks and --warmup outside the sides",
        a.1,
        a.0,
        b.1,
        b.0
    );
    ensure!(a.1 > 0, "ticks = 0: versus needs at least one timed tick");
    Ok(a)
}

fn tell_remarks(descriptions: &[Description; 2]) {
    let [a, b] = descriptions.each_ref().map(|side| &side.about);
    output::tell_remarks(&a.notes, &a.warnings);
    if (&a.notes, &a.warnings) != (&b.notes, &b.warnings) {
        output::tell_remarks(&b.notes, &b.warnings);
    }
    for (name, _) in [("a", a), ("b", b)].iter().filter(|(_, side)| side.debug) {
        let advice = "so its timings mean nothing; build with --release";
        output::tell(
            "warning",
            format_args!("side {name} is a debug build, {advice}"),
        );
    }
}

/// Each side's snapshot after these ticks. With none, each round sets the scenario up as `run` does.
fn warm_up(mut pair: Pair, ticks: u32, schedule: &mut Schedule) -> Result<[Snapshot; 2]> {
    if ticks == 0 {
        return Ok(Default::default());
    }
    let (began, mut done) = (Instant::now(), 0);
    while done < ticks {
        let stride = WARM_UP_STRIDE.min(ticks - done);
        pair.skip(stride)?;
        done += stride;
        schedule.warming_up(began, done, ticks);
    }
    pair.snapshots()
}

/// Times up to `ticks` in turns, for as long as `goes_on`, given the number so far, says.
fn time(
    pair: &mut Pair,
    ticks: u32,
    goes_on: impl Fn(u32) -> bool,
    schedule: &Schedule,
) -> Result<[Vec<Tick>; 2]> {
    let (mut times, mut done) = ([Vec::new(), Vec::new()], 0);
    while done < ticks && goes_on(done) {
        pair.take_turns(ticks - done, &mut times)?;
        done = times[0].len() as u32;
        schedule.show_progress();
    }
    Ok(times)
}

fn refuse_drift(first: &[String; 2], second: &[String; 2]) -> Result<()> {
    match (0..2).find(|side| first[*side] != second[*side]) {
        Some(side) => bail!(Failed(format!(
            "side {} ended its second round in another state than its first",
            ["a", "b"][side]
        ))),
        None => Ok(()),
    }
}
