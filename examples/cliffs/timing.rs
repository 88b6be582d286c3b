//! Lets a workload settle on one thread, and then times it in turns with `horde`.

use std::time::Duration;

use anyhow::Result;
use hordekeep::internals::bench::{Facts, Race, Rung, Turn, ns_each, timed};
use hordekeep::{Phase, Simulation};
use serde::Serialize;

use crate::cases::{HORDE, horde};
use crate::workload::Workload;

/// A workload and `horde` take this many turns of this many ticks.
const TURNS: u32 = 12;
const TURN: u32 = 10;
/// Settling, and then timing, may each take this long. They may go on until they have cost
/// `ALLOWANCE` times what all their ticks would at `horde`'s price.
const PATIENCE: Duration = Duration::from_secs(1);
const ALLOWANCE: f64 = 12.0;

#[derive(Serialize)]
pub struct Cost {
    pub monsters: usize,
    pub mean_ms: f64,
    pub worst_ms: f64,
    /// A monster's cost over its cost in `horde`.
    pub over_horde: f64,
    /// The phase that took longest, or else `script`, and its share of the time.
    pub phase: &'static str,
    pub share: f64,
    /// Whether it was too slow to be given all its ticks to settle in.
    pub unsettled: bool,
}

/// `horde`, settled.
pub struct Baseline {
    workload: Workload,
    simulation: Simulation,
    /// Roughly what a monster costs, to bound other workloads' time by.
    ns: f64,
}

impl Baseline {
    pub fn new() -> Result<Self> {
        let workload = horde(HORDE);
        let mut simulation = workload.start(Rung::Simd.execution())?;
        let mut meter = Meter::new(&workload, &mut simulation);
        let (ns, _) = meter.turn(workload.settles_in, Duration::MAX)?;
        Ok(Self {
            workload,
            simulation,
            ns,
        })
    }

    pub fn time(&self, workload: &Workload) -> Result<Cost> {
        let mut simulation = workload.start(Rung::Simd.execution())?;
        let monsters = simulation.world().monster_count();
        let allowance = |ticks: u32| {
            let ns = ALLOWANCE * self.ns * monsters as f64 * f64::from(ticks);
            Duration::from_nanos(ns as u64).max(PATIENCE)
        };
        let ticks = workload.settles_in;
        Meter::new(workload, &mut simulation).turn(ticks, allowance(ticks))?;
        let unsettled = simulation.world().tick() < ticks;

        let mut copy = self.simulation.clone();
        let mut own = Meter::new(workload, &mut simulation);
        let mut horde = Meter::new(&self.workload, &mut copy);
        let (mut race, mut left) = (Race::default(), allowance(TURNS * TURN));
        race.enter("workload", || {
            let before = own.total;
            let turn = own.turn(TURN, left);
            left = left.saturating_sub(own.total - before);
            turn
        });
        race.enter("horde", || horde.turn(TURN, Duration::MAX));
        race.run("cliffs", Facts::new(), TURNS as usize..=TURNS as usize, 0)?;
        let (phase, share) = own.largest_part();
        Ok(Cost {
            monsters,
            mean_ms: own.mean().as_secs_f64() * 1e3,
            worst_ms: own.worst.as_secs_f64() * 1e3,
            // Means, and not medians, since a workload's spikes are part of its cost.
            over_horde: own.ns() / horde.ns(),
            phase,
            share,
            unsettled,
        })
    }
}

/// Steps a simulation, and sums what its ticks cost.
struct Meter<'a> {
    workload: &'a Workload,
    simulation: &'a mut Simulation,
    ticks: u32,
    total: Duration,
    worst: Duration,
    phases: [Duration; Phase::ALL.len()],
}

impl<'a> Meter<'a> {
    fn new(workload: &'a Workload, simulation: &'a mut Simulation) -> Self {
        Self {
            workload,
            simulation,
            ticks: 0,
            total: Duration::ZERO,
            worst: Duration::ZERO,
            phases: [Duration::ZERO; _],
        }
    }

    /// Runs so many ticks, or fewer if they take longer than `patience`.
    fn turn(&mut self, ticks: u32, patience: Duration) -> Result<Turn> {
        let (last, before) = (self.ticks + ticks, self.total);
        while self.ticks < last && self.total - before < patience {
            self.tick()?;
        }
        Ok((self.ns(), Facts::new()))
    }

    fn tick(&mut self) -> Result<()> {
        let start = cpu_time()?;
        let (wall, stepped) = timed(|| -> Result<()> {
            self.workload.play(self.simulation.world_mut())?;
            Ok(self.simulation.step()?)
        });
        let time = cpu_time()? - start;
        self.ticks += 1;
        (self.total, self.worst) = (self.total + time, self.worst.max(time));
        // The phases are timed by the wall clock, so only their shares are taken.
        for (sum, phase) in self.phases.iter_mut().zip(Phase::ALL) {
            let phase_time = self.simulation.world().profile().time(*phase);
            *sum += time.mul_f64(phase_time.div_duration_f64(wall));
        }
        stepped
    }

    fn mean(&self) -> Duration {
        self.total / self.ticks.max(1)
    }

    fn ns(&self) -> f64 {
        ns_each(self.mean(), self.simulation.world().monster_count())
    }

    fn largest_part(&self) -> (&'static str, f64) {
        let script = self.total.saturating_sub(self.phases.iter().sum());
        let names = Phase::ALL.iter().map(|phase| phase.name());
        let phases = self.phases.into_iter().zip(names);
        let (time, name) = phases.fold((script, "script"), Ord::max);
        (name, time.div_duration_f64(self.total))
    }
}

/// The CPU time of this process. A mean of wall times would count every wait for a busy core.
#[cfg(unix)]
fn cpu_time() -> Result<Duration> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;
    let usage = getrusage(UsageWho::RUSAGE_SELF)?;
    let time = usage.user_time() + usage.system_time();
    Ok(Duration::from_micros(time.num_microseconds() as u64))
}

#[cfg(not(unix))]
fn cpu_time() -> Result<Duration> {
    Ok(std::time::UNIX_EPOCH.elapsed()?)
}
