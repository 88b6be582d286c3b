//! The runs of a stress test: cost against count, as a table, as CSV and as JSON.

use serde::Serialize;

use super::result::{FORMAT_VERSION, RunResult};
use super::stats::ratio;
use super::units::{counted, grouped, megabytes};

/// What a monster is taken to need, its floor included, until a large enough run has shown it.
const ASSUMED_BYTES: f64 = 1_000.0;
/// In a smaller run, what the process needs anyway hides what a monster does.
const TELLING_COUNT: u64 = 50_000;

#[derive(Serialize)]
pub struct Curve {
    format: &'static str,
    format_version: u64,
    budget_ms: f64,
    /// The most monsters of any run that fitted, or 0.
    pub max_monsters: u64,
    /// In the order that they ran.
    pub runs: Vec<RunResult>,
}

impl Curve {
    pub fn new(budget_ms: f64) -> Self {
        Self {
            format: "hordekeep-stress",
            format_version: FORMAT_VERSION,
            budget_ms,
            max_monsters: 0,
            runs: Vec::new(),
        }
    }

    /// Adds a run, and returns its row of the table, below the heading if it is the first.
    pub fn add(&mut self, run: RunResult) -> String {
        let mut rows = String::new();
        if self.runs.is_empty() {
            rows = format!(
                "{}: {} engine, SIMD {}, on {}\n\n  \
                 monsters  threads  floor each     p50 ms     p99 ms    ns each     memory  fits\n",
                run.scenario.escape_debug(),
                run.engine,
                run.simd,
                run.machine.cpu
            );
        }
        rows += &format!(
            "{:>10}{:>9}{:>12.1}{:>11.3}{:>11.3}{:>11.1}{:>11}  {}\n",
            grouped(run.monsters),
            run.threads,
            floor_each(&run),
            run.tick_ms.p50,
            run.tick_ms.p99,
            run.ns_per_monster,
            megabytes(run.peak_rss_bytes),
            if self.fits(&run) { "yes" } else { "no" },
        );
        if self.fits(&run) {
            self.max_monsters = self.max_monsters.max(run.monsters);
        }
        self.runs.push(run);
        rows
    }

    /// The largest count that fitted on each number of threads.
    pub fn conclusion(&self) -> String {
        let lines = self
            .runs
            .chunk_by(|a, b| a.threads == b.threads)
            .map(|runs| {
                let fitting = runs.iter().filter(|run| self.fits(run));
                let most = fitting.map(|run| run.monsters).max();
                let most = most.map_or("none of these counts".into(), |most| {
                    counted(most, "monster")
                });
                let threads = counted(runs[0].threads, "thread");
                format!(
                    "Within {} ms at p99 on {threads}: {most}.\n",
                    self.budget_ms
                )
            });
        lines.fold("\n".into(), |text, line| text + &line)
    }

    pub fn csv(&self) -> String {
        let header = "monsters,threads,players,floor_per_monster,first_tick,ticks,\
                      mean_ms,p50_ms,p99_ms,max_ms,ns_per_monster,peak_rss_bytes,fits,hash\n";
        let rows = self.runs.iter().map(|run| {
            let tick = run.tick_ms;
            let times = [tick.mean, tick.p50, tick.p99, tick.max].map(|ms| format!("{ms:.6}"));
            format!(
                "{},{},{},{:.3},{},{},{},{:.3},{},{},{}\n",
                run.monsters,
                run.threads,
                run.players,
                floor_each(run),
                run.first_tick,
                run.ticks,
                times.join(","),
                run.ns_per_monster,
                run.peak_rss_bytes,
                self.fits(run),
                run.hash
            )
        });
        rows.fold(header.into(), |text, row| text + &row)
    }

    /// The memory that a monster took in the largest run so far.
    pub fn bytes_a_monster(&self) -> f64 {
        let telling = self
            .runs
            .iter()
            .filter(|run| run.monsters >= TELLING_COUNT && run.peak_rss_bytes > 0);
        let largest = telling.max_by_key(|run| run.monsters);
        largest.map_or(ASSUMED_BYTES, |run| {
            run.peak_rss_bytes as f64 / run.monsters as f64
        })
    }

    fn fits(&self, run: &RunResult) -> bool {
        run.tick_ms.p99 <= self.budget_ms
    }
}

fn floor_each(run: &RunResult) -> f64 {
    ratio(run.map.floor_tiles as f64, run.monsters as f64)
}
