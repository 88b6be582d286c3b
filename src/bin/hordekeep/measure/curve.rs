//! The runs of a stress test: cost against count, as a table, as CSV and as JSON.

use serde::Serialize;

use super::answer::Answer;
use super::csv;
use super::result::{FORMAT_VERSION, RunResult};
use super::stats::{Steady, ratio};
use super::units::{grouped, megabytes};

/// What a monster is taken to need, its floor included, until a large enough run has shown it.
const ASSUMED_BYTES: f64 = 1_000.0;
/// In a smaller run, what the process needs anyway hides what a monster does.
const TELLING_COUNT: u64 = 50_000;

#[derive(Serialize)]
pub struct Curve {
    format: &'static str,
    format_version: u64,
    pub budget_ms: f64,
    /// The most monsters of any run that fitted, or 0.
    pub max_monsters: u64,
    /// Whether any of the answers is.
    pub unreliable: bool,
    /// One for each number of threads.
    pub answers: Vec<Answer>,
    /// In the order that they ran.
    pub runs: Vec<RunResult>,
    /// The best estimate of each run's steady p99.
    #[serde(skip)]
    estimates: Vec<f64>,
    #[serde(skip)]
    is_soak: bool,
}

impl Curve {
    pub fn new(budget_ms: f64, is_soak: bool) -> Self {
        Self {
            format: "hordekeep-stress",
            format_version: FORMAT_VERSION,
            budget_ms,
            max_monsters: 0,
            unreliable: false,
            answers: Vec::new(),
            runs: Vec::new(),
            estimates: Vec::new(),
            is_soak,
        }
    }

    /// Adds a run and the best estimate of its steady p99. Returns its row of the table, below the
    /// heading if it is the first.
    pub fn add(&mut self, run: RunResult, p99_ms: f64) -> String {
        let heading = self.runs.is_empty().then(|| self.heading(&run));
        let rows = heading.unwrap_or_default() + &self.row(&run);
        if self.fits(&run) {
            self.max_monsters = self.max_monsters.max(run.monsters);
        }
        self.runs.push(run);
        self.estimates.push(p99_ms);
        let runs: Vec<_> = self
            .runs
            .iter()
            .zip(self.estimates.iter().copied())
            .collect();
        let by_threads = runs.chunk_by(|a, b| a.0.threads == b.0.threads);
        self.answers = by_threads
            .map(|runs| Answer::of(runs, self.budget_ms))
            .collect();
        self.unreliable = self.answers.iter().any(|answer| answer.unreliable);
        rows
    }

    /// A soak has no repeats, so its rows say which ticks they cover in place of steady times.
    fn heading(&self, run: &RunResult) -> String {
        let (title, columns) = match self.is_soak {
            true => (String::new(), "     max ms       after tick"),
            false => (
                format!("   {:-^25}", " steady "),
                "    p50 ms   p99 ms  timings",
            ),
        };
        format!(
            "{}: {} engine, SIMD {}, on {}\n\n\
             {:34}{:-^24}{title}\n  \
             monsters  threads  floor each   p50 ms   p99 ms  ns each{columns}    memory  fits\n",
            run.title(),
            run.engine,
            run.simd,
            run.machine.cpu,
            "",
            " raw ",
        )
    }

    fn row(&self, run: &RunResult) -> String {
        let steady = |ms: Option<f64>| ms.map_or("-".into(), |ms| format!("{ms:.3}"));
        let cells = match self.is_soak {
            true => format!("{:>11.3}{:>17}", run.tick_ms.max, grouped(run.first_tick)),
            false => format!(
                "{:>10}{:>9}{:>9.1}",
                steady(run.steady_ms.map(|ms| ms.p50)),
                steady(run.steady_ms.map(|ms| ms.p99)),
                run.timings_a_tick(),
            ),
        };
        format!(
            "{:>10}{:>9}{:>12.1}{:>9.3}{:>9.3}{:>9.1}{cells}{:>10}  {}{}\n",
            grouped(run.monsters),
            run.threads,
            floor_each(run),
            run.tick_ms.p50,
            run.tick_ms.p99,
            run.ns_per_monster,
            megabytes(run.peak_rss_bytes),
            if self.fits(run) { "yes" } else { "no" },
            if run.unreliable { ", unreliable" } else { "" },
        )
    }

    /// The largest count that fitted on each number of threads.
    pub fn conclusion(&self) -> String {
        let answers = self.answers.iter().map(Answer::to_string);
        answers.fold("\n".into(), |text, answer| text + &answer)
    }

    pub fn csv(&self) -> String {
        let header = "monsters,threads,players,floor_per_monster,first_tick,ticks,\
                      mean_ms,p50_ms,p99_ms,max_ms,ns_per_monster,peak_rss_bytes,fits,hash,\
                      steady_mean_ms,steady_p50_ms,steady_p99_ms,steady_max_ms,\
                      repeats,replayed_ticks,calibration_us,context_switches,unreliable,map_file\n";
        let rows = self.runs.iter().map(|run| self.csv_row(run));
        rows.fold(header.into(), |text, row| text + &row)
    }

    fn csv_row(&self, run: &RunResult) -> String {
        let times = |ms: Steady| [ms.mean, ms.p50, ms.p99, ms.max].map(|ms| format!("{ms:.6}"));
        format!(
            "{},{},{},{:.3},{},{},{},{:.3},{},{},{},{},{},{},{:.3},{},{},{}\n",
            run.monsters,
            run.threads,
            run.players,
            floor_each(run),
            run.first_tick,
            run.ticks,
            times(run.tick_ms.into()).join(","),
            run.ns_per_monster,
            run.peak_rss_bytes,
            self.fits(run),
            run.hash,
            run.steady_ms.map(times).unwrap_or_default().join(","),
            run.repeats,
            run.replayed_ticks,
            run.calibration_us.map_or(0.0, |us| us.p50),
            run.context_switches,
            run.unreliable,
            csv::text(run.map.file.as_deref().unwrap_or("")),
        )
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
        run.steady_or_raw().p99 <= self.budget_ms
    }
}

fn floor_each(run: &RunResult) -> f64 {
    ratio(run.map.floor_tiles as f64, run.monsters as f64)
}
