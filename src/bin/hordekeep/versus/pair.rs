//! The processes of the two sides, which are always at the same tick.

use std::thread;
use std::time::Duration;

use anyhow::Result;
use serde::de::DeserializeOwned;

use super::contender::Contender;
use super::process::{Process, Snapshot};
use super::protocol::{Description, Hashed, Request, Saved, SetUp, Tick, Turn};

/// A turn lasts about this long. In a shorter one, refilling the caches that the other side
/// emptied would count for much. In a longer one, the two sides would meet different noise.
const TURN_MS: f64 = 10.0;
/// The most ticks in a turn, so that the sides of a small world still alternate often.
const TURN_TICKS: u32 = 32;
/// Lets the workers of the side that has just had its turn stop spinning, and sleep.
const PAUSE: Duration = Duration::from_micros(200);

/// What both sides are started with.
pub struct Lineup {
    pub contenders: [Contender; 2],
    pub shared: Vec<String>,
    pub timeout: Duration,
}

pub struct Pair<'a> {
    processes: [Process<'a>; 2],
    pub descriptions: [Description; 2],
    random: fastrand::Rng,
    /// What a tick took the quicker side in the last turn.
    tick_ms: f64,
}

impl<'a> Pair<'a> {
    /// Starts two new processes, each from its own snapshot or, if that is empty, from the scenario.
    pub fn start(lineup: &'a Lineup, snapshots: &[Snapshot; 2], round: u32) -> Result<Self> {
        let start = |side: usize| -> Result<_> {
            let process = Process::start(&lineup.contenders[side], lineup.timeout)?;
            let set_up = SetUp {
                shared: lineup.shared.clone(),
                own: lineup.contenders[side].options.clone(),
                bytes: snapshots[side].len() as u64,
            };
            process.send(Request::SetUp(set_up), snapshots[side].clone());
            Ok(process)
        };
        // The process that starts first may get better memory, so the sides take turns at that.
        let first = round as usize % 2;
        let mut processes = [start(first)?, start(1 - first)?];
        processes.rotate_left(first);
        Ok(Self {
            descriptions: [processes[0].receive()?.0, processes[1].receive()?.0],
            processes,
            random: fastrand::Rng::new(),
            tick_ms: TURN_MS,
        })
    }

    /// Gives each side a turn of the same ticks, at most `most` of them, and adds their times.
    pub fn take_turns(&mut self, most: u32, times: &mut [Vec<Tick>; 2]) -> Result<()> {
        // Turns vary in length, so that no tick is the first of its turn in every round.
        let fitting = (TURN_MS / self.tick_ms).min(TURN_TICKS.into());
        let ticks = ((fitting * (0.75 + self.random.f64() / 2.0)).round() as u32).clamp(1, most);
        let first = self.random.usize(..2);
        self.tick_ms = f64::MAX;
        for side in [first, 1 - first] {
            let process = &mut self.processes[side];
            thread::sleep(PAUSE);
            process.send(Request::Step { ticks }, Snapshot::default());
            let turn = process.receive::<Turn>()?.0.ticks;
            if turn.len() != ticks as usize {
                return Err(process.garbled());
            }
            let total: f64 = turn.iter().map(|tick| tick.ms).sum();
            self.tick_ms = self.tick_ms.min(total / f64::from(ticks));
            times[side].extend(turn);
        }
        Ok(())
    }

    /// Steps both sides at once, untimed.
    pub fn skip(&mut self, ticks: u32) -> Result<()> {
        self.ask_both::<Turn>(&Request::Step { ticks }).map(drop)
    }

    pub fn snapshots(&mut self) -> Result<[Snapshot; 2]> {
        Ok(self
            .ask_both::<Saved>(&Request::Save)?
            .map(|(_, bytes)| bytes.into()))
    }

    pub fn hashes(&mut self) -> Result<[String; 2]> {
        Ok(self
            .ask_both::<Hashed>(&Request::Hash)?
            .map(|(answer, _)| answer.hash))
    }

    fn ask_both<T: DeserializeOwned>(&mut self, request: &Request) -> Result<[(T, Vec<u8>); 2]> {
        for process in &self.processes {
            process.send(request.clone(), Snapshot::default());
        }
        Ok([self.processes[0].receive()?, self.processes[1].receive()?])
    }
}
