//! The charts of one run, tick by tick.

use anyhow::Result;

use super::chart::{Chart, Ink, Mark, Series};
use super::figure::{amount, percent};
use super::html::Page;
use super::thin::{Columns, histogram};
use crate::measure::record::Recording;
use crate::measure::result::RunResult;
use crate::measure::sample::{COUNTERS, OUTSIDE, PHASES, Times, phase_names, state_names};
use crate::measure::stats::ratio;
use crate::measure::units::{grouped, words};

/// A spike is cut off at this multiple of the p99, so that it does not flatten the rest.
const HEADROOM: f64 = 2.0;

pub struct Ticks<'a> {
    run: &'a RunResult,
    recording: &'a Recording,
    columns: Columns,
    steady: Vec<Times>,
}

impl<'a> Ticks<'a> {
    /// The recording must have a tick.
    pub fn new(run: &'a RunResult, recording: &'a Recording) -> Self {
        Self {
            run,
            recording,
            columns: Columns::new(recording.first_tick(), recording.ticks()),
            steady: recording.steady(),
        }
    }

    fn is_repeated(&self) -> bool {
        self.run.steady_ms.is_some()
    }

    pub fn times(&self, page: &mut Page) -> Result<()> {
        let names = phase_names().chain([OUTSIDE]).enumerate();
        let layers = names.map(|(index, name)| {
            let so_far = |tick: usize| self.steady[tick].parts[..=index].iter().sum::<f32>();
            let points = self.columns.means(|tick| so_far(tick).into());
            let ink = if index < PHASES {
                Ink::Series(index)
            } else {
                Ink::Faint
            };
            Series::new(name, ink, Mark::Area, points)
        });
        let mut chart = Chart::new("tick", "ms", layers.chain(self.peaks()).collect());
        chart.y_top = chart
            .y_top
            .min(HEADROOM * self.run.steady_or_raw().p99.max(1e-6));
        let chart = chart.with_budget(self.run.budget_ms);
        page.section("Time per tick, by phase", &self.times_caption(&chart));
        page.chart(&chart)
    }

    /// The lines for what the stack leaves out: the spikes within a column, and the noise.
    fn peaks(&self) -> Vec<Series> {
        let (raw, steady) = (self.recording.raw(), &self.steady);
        let mut lines = Vec::new();
        if self.columns.width > 1 {
            let points = self.columns.peaks(|tick| steady[tick].total.into());
            lines.push(Series::new("slowest tick", Ink::Text, Mark::Line, points));
        }
        if self.is_repeated() {
            let points = self.columns.peaks(|tick| {
                let repeats = raw[tick..].iter().step_by(steady.len());
                repeats.map(|times| times.total.into()).fold(0.0, f64::max)
            });
            lines.push(Series::new(
                "slowest raw time",
                Ink::Noise,
                Mark::Line,
                points,
            ));
        }
        lines
    }

    fn times_caption(&self, chart: &Chart) -> String {
        let mut caption = String::from(if self.is_repeated() {
            "The stack is steady time: the least of each phase over the repeats. A spike in it \
             came in every repeat, as the engine's own do. One in the raw line alone is the machine's."
        } else {
            "Raw times, so a spike may be the engine's or the machine's. Repeats tell them apart."
        });
        if self.columns.width > 1 {
            let width = grouped(self.columns.width as u64);
            caption += &format!(" Each point of the stack is the mean of {width} ticks.");
        }
        if self.run.tick_ms.max > chart.y_top {
            let most = amount(self.run.tick_ms.max);
            caption += &format!(" Arrows mark times above the chart, of up to {most} ms.");
        }
        caption
    }

    pub fn distribution(&self, page: &mut Page) -> Result<()> {
        let (raw, judged) = (self.run.tick_ms, self.run.steady_or_raw());
        let end = (raw.max * 1.1).min(HEADROOM * judged.p99).max(1e-6);
        let outline = |ticks: &[Times]| histogram(ticks.iter().map(|tick| tick.total.into()), end);
        let name = if self.is_repeated() { "steady" } else { "raw" };
        let mut series = Vec::new();
        if self.is_repeated() {
            let points = outline(self.recording.raw());
            series.push(Series::new("raw", Ink::Text, Mark::Line, points));
        }
        let points = outline(&self.steady);
        series.push(Series::new(name, Ink::Series(0), Mark::Area, points));
        let mut chart = Chart::new("ms a tick", "% of ticks", series);
        let rules = [
            ("budget".into(), self.run.budget_ms, Ink::Budget),
            (format!("{name} p99"), judged.p99, Ink::Series(1)),
            (format!("{name} p50"), judged.p50, Ink::Series(2)),
        ];
        for (name, ms, ink) in rules.into_iter().filter(|rule| rule.1 <= end) {
            let (name, points) = (
                format!("{name}, {} ms", amount(ms)),
                [(ms, 0.0), (ms, chart.y_top)],
            );
            (chart.series).insert(0, Series::new(name, ink, Mark::Dashes, points));
        }
        let overflow = format!(
            "The last bar also holds all slower ticks, of up to {} ms.",
            amount(raw.max)
        );
        page.section(
            "Distribution of tick times",
            if raw.max > end { &overflow } else { "" },
        );
        page.chart(&chart)
    }

    pub fn workload(&self, page: &mut Page) -> Result<()> {
        page.section(
            "Workload over time",
            "What the monsters were doing, with each state's mean share, and the work that it took.",
        );
        if self.run.monsters > 0 {
            page.chart(&self.states())?;
        }
        let counters = (0..COUNTERS.len()).map(|index| self.counter(index));
        page.small_charts(&counters.collect::<Vec<_>>())
    }

    fn states(&self) -> Chart {
        let work = &self.recording.work;
        let states = state_names().zip(self.run.states.values()).enumerate();
        let layers =
            states
                .filter(|(_, (_, share))| **share > 0.0)
                .map(|(index, (name, share))| {
                    let points = self.columns.means(|tick| {
                        let sum = |states: &[u32]| f64::from(states.iter().sum::<u32>());
                        100.0 * ratio(sum(&work[tick].states[..=index]), sum(&work[tick].states))
                    });
                    let name = format!("{name} {}", percent(*share, 1.0));
                    Series::new(name, Ink::Series(index), Mark::Area, points)
                });
        let mut chart = Chart::new("tick", "% of monsters", layers.collect());
        // Rounding may put the top of the stack a hair over 100.
        chart.y_top = 100.001;
        chart
    }

    /// Its name, its mean and its chart.
    fn counter(&self, index: usize) -> (String, String, Chart) {
        let (name, work) = (COUNTERS[index].0, &self.recording.work);
        let points = self.columns.peaks(|tick| work[tick].counters[index].into());
        let line = Series::new("", Ink::Series(0), Mark::Line, points);
        let unit = if self.columns.width > 1 {
            "most in a tick"
        } else {
            "in a tick"
        };
        let mean = format!("mean {}", amount(self.run.per_tick[name]));
        (words(name), mean, Chart::new("tick", unit, vec![line]))
    }
}
