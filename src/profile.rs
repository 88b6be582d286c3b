//! What a tick cost, and how much work it did.

use std::time::{Duration, Instant};

/// A part of the tick. They run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Sorts the monsters by place, and rebuilds the spatial index.
    Index,
    /// Finds the nearest target that each monster sees, or is told of.
    Sight,
    /// Drops breadcrumbs, and finds the newest that each alert monster smells.
    Smell,
    /// Applies the rules.
    Decide,
    /// Serves requests for routes.
    Plan,
    /// Sums the pushes between bodies that overlap.
    Separate,
    /// Seeks, flees, casts the feelers, slides along walls and turns.
    Steer,
}

impl Phase {
    /// Every phase, in order.
    pub const ALL: &[Self] = &[
        Self::Index,
        Self::Sight,
        Self::Smell,
        Self::Decide,
        Self::Plan,
        Self::Separate,
        Self::Steer,
    ];

    /// The name that reports and flamegraphs use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Index => "index",
            Self::Sight => "sight",
            Self::Smell => "smell",
            Self::Decide => "decide",
            Self::Plan => "plan",
            Self::Separate => "separate",
            Self::Steer => "steer",
        }
    }
}

/// The work of one tick. The engines skip different work, so their counts differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Rays cast to see, or to be told.
    pub sight_rays: u64,
    /// Rays cast to crumbs.
    pub smell_rays: u64,
    /// Feelers: six a monster.
    pub feeler_rays: u64,
    /// Live breadcrumbs.
    pub crumbs: u64,
    /// Routes searched for, after equal requests were merged.
    pub path_searches: u64,
    /// Monsters that the rules were run for. The others were shown to have nothing to change.
    pub decisions: u64,
}

/// The cost of the last tick. On wasm32, which has no clock, the times are zero.
#[derive(Clone, Debug, Default)]
pub struct TickProfile {
    times: [Duration; Phase::ALL.len()],
    counters: Counters,
}

impl TickProfile {
    /// The wall time of one phase.
    pub fn time(&self, phase: Phase) -> Duration {
        self.times[phase as usize]
    }

    /// The wall time of the whole step: the sum of the phases.
    pub fn total(&self) -> Duration {
        self.times.iter().sum()
    }

    /// The work done.
    pub fn counters(&self) -> &Counters {
        &self.counters
    }
}

/// A stretch of time that one worker spent in one phase.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// What it was doing.
    pub phase: Phase,
    /// Its number in the rayon pool.
    pub worker: usize,
    /// When it began.
    pub start: Instant,
    /// When it ended.
    pub end: Instant,
}

/// Fills a [`TickProfile`]. Each lap begins where the last ended, so no time goes uncounted.
#[derive(Clone, Debug, Default)]
pub struct Stopwatch {
    pub profile: TickProfile,
    lap_began: Option<Instant>,
    /// The spans so far, if they are being recorded.
    pub spans: Option<Vec<Span>>,
}

impl Stopwatch {
    pub fn start(&mut self) {
        self.profile = TickProfile::default();
        self.lap_began = now();
    }

    /// Charges the time since the last lap to a phase.
    pub fn lap(&mut self, phase: Phase) {
        let (Some(start), Some(end)) = (self.lap_began, now()) else {
            return;
        };
        self.profile.times[phase as usize] += end - start;
        self.lap_began = Some(end);
        if let Some(spans) = &mut self.spans {
            spans.push(Span {
                phase,
                worker: this_worker(),
                start,
                end,
            });
        }
    }

    pub fn counters(&mut self) -> &mut Counters {
        &mut self.profile.counters
    }
}

pub fn now() -> Option<Instant> {
    cfg!(not(target_arch = "wasm32")).then(Instant::now)
}

pub fn this_worker() -> usize {
    rayon::current_thread_index().unwrap_or(0)
}
