//! What a tick cost, and how much work it did.

use std::ops::AddAssign;
use std::time::Duration;

use super::clock::{Instant, now};

/// A part of the tick, in the order of the work. The fast engine runs those from `Sight` to `Steer`
/// by turns on each block of monsters; each still has its own time.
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
    /// Sums the pushes between bodies that overlap.
    Separate,
    /// Seeks, flees, casts the feelers, slides along walls and turns.
    Steer,
    /// Serves requests for routes, and keeps up the swarm field.
    Plan,
}

impl Phase {
    /// Every phase, in order.
    pub const ALL: &[Self] = &[
        Self::Index,
        Self::Sight,
        Self::Smell,
        Self::Decide,
        Self::Separate,
        Self::Steer,
        Self::Plan,
    ];

    /// The name that reports and flamegraphs use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Index => "index",
            Self::Sight => "sight",
            Self::Smell => "smell",
            Self::Decide => "decide",
            Self::Separate => "separate",
            Self::Steer => "steer",
            Self::Plan => "plan",
        }
    }
}

/// The work of one tick. The engines skip different work, so their counts differ, and wider
/// vectors cast a few more sight rays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Monsters and players that were tested for whether another sees or hears them. No kind is
    /// charged with them.
    pub sight_candidates: u64,
    /// Rays cast to see, or to be told.
    pub sight_rays: u64,
    /// Rays cast to crumbs.
    pub smell_rays: u64,
    /// Pairs of bodies that were near enough for a push between them to be worked out. No kind is
    /// charged with them.
    pub separation_pairs: u64,
    /// Feelers cast: six for each monster that could not be shown to have no use for them.
    pub feeler_rays: u64,
    /// Live breadcrumbs.
    pub crumbs: u64,
    /// Routes searched for on the monsters' behalf. The fast engine merges equal requests first.
    pub path_searches: u64,
    /// Monsters that the rules were run for. The others were shown to have nothing to change.
    pub decisions: u64,
    /// Tiles that the swarm field settled. No kind is charged with them.
    pub field_tiles: u64,
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.sight_candidates += other.sight_candidates;
        self.separation_pairs += other.separation_pairs;
        self.sight_rays += other.sight_rays;
        self.smell_rays += other.smell_rays;
        self.feeler_rays += other.feeler_rays;
        self.crumbs += other.crumbs;
        self.path_searches += other.path_searches;
        self.decisions += other.decisions;
        self.field_tiles += other.field_tiles;
    }
}

/// Counts work in all and, on request, by the kind of monster that it was done for.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub total: Counters,
    /// Empty unless it was asked for.
    pub by_kind: Vec<Counters>,
}

impl Tally {
    /// Starts from zero, and tells this many kinds apart.
    pub fn reset(&mut self, kinds: usize) {
        self.total = Counters::default();
        self.by_kind.clear();
        self.by_kind.resize(kinds, Counters::default());
    }

    /// Counts one piece of work for each item of `kinds`, which is read only if kinds are told apart.
    #[inline(always)]
    pub fn count(
        &mut self,
        kinds: impl ExactSizeIterator<Item = u8>,
        add: impl Fn(&mut Counters, u64),
    ) {
        add(&mut self.total, kinds.len() as u64);
        if !self.by_kind.is_empty() {
            kinds.for_each(|kind| add(&mut self.by_kind[usize::from(kind)], 1));
        }
    }

    /// Adds the work that was done for one monster.
    pub fn add(&mut self, kind: u8, work: Counters) {
        self.total += work;
        if let Some(counters) = self.by_kind.get_mut(usize::from(kind)) {
            *counters += Counters {
                sight_candidates: 0,
                separation_pairs: 0,
                ..work
            };
        }
    }

    /// Adds a worker's counts.
    pub fn merge(&mut self, other: &Self) {
        self.total += other.total;
        for (ours, theirs) in self.by_kind.iter_mut().zip(&other.by_kind) {
            *ours += *theirs;
        }
    }
}

/// The part of a phase that was cut into tasks for the workers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Parallel {
    pub wall: Duration,
    /// Summed over the workers, as is `idle`.
    pub busy: Duration,
    pub idle: Duration,
    pub tasks: usize,
}

/// The cost of the last tick. On wasm32 the times are zero without the feature `web-clock`.
#[derive(Clone, Debug, Default)]
pub struct TickProfile {
    times: [Duration; Phase::ALL.len()],
    parallel: [Parallel; Phase::ALL.len()],
    overhead: Duration,
    tally: Tally,
}

impl TickProfile {
    /// The wall time of one phase.
    pub fn time(&self, phase: Phase) -> Duration {
        self.times[phase as usize]
    }

    /// The part of [`time`](Self::time) that more threads cannot shorten. It is measured on one
    /// thread too.
    pub fn serial_time(&self, phase: Phase) -> Duration {
        (self.time(phase)).saturating_sub(self.parallel[phase as usize].wall)
    }

    /// The time that the rest of a phase took, summed over the workers.
    pub fn busy_time(&self, phase: Phase) -> Duration {
        self.parallel[phase as usize].busy
    }

    /// The time that workers had no task while others still had one, summed over the workers.
    pub fn idle_time(&self, phase: Phase) -> Duration {
        self.parallel[phase as usize].idle
    }

    /// The most tasks that a phase was cut into, and so the most workers that it could have used.
    pub fn tasks(&self, phase: Phase) -> usize {
        self.parallel[phase as usize].tasks
    }

    /// The wall time outside any phase: entering and leaving the thread pool, and handing over
    /// the events.
    pub fn overhead(&self) -> Duration {
        self.overhead
    }

    /// The wall time of the whole step: the phases and the [`overhead`](Self::overhead).
    pub fn total(&self) -> Duration {
        self.times.iter().sum::<Duration>() + self.overhead
    }

    /// The work done.
    pub fn counters(&self) -> &Counters {
        &self.tally.total
    }

    /// The work done for each of [`Config::kinds`](crate::Config::kinds). It adds up to
    /// [`counters`](Self::counters), but for the players' crumbs and what no kind is charged with.
    /// Empty until a step has run with
    /// [`World::count_work_by_kind`](crate::World::count_work_by_kind) on, and again after a restore.
    pub fn counters_by_kind(&self) -> &[Counters] {
        &self.tally.by_kind
    }
}

/// A stretch of time that one thread spent in one phase. See [`World::spans`](crate::World::spans).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Span {
    /// What it was doing.
    pub phase: Phase,
    /// Its number in the rayon pool, or 0 outside one.
    pub worker: usize,
    /// When it began.
    pub start: Instant,
    /// When it ended.
    pub end: Instant,
}

/// Fills a [`TickProfile`]. A lap is the time since the previous one, so no time goes uncounted.
#[derive(Clone, Debug, Default)]
pub struct Stopwatch {
    pub profile: TickProfile,
    lap_began: Option<Instant>,
    /// How many kinds the work is counted by: all, or none.
    pub kinds: usize,
    /// The spans of this tick, if they are being recorded.
    pub spans: Option<Vec<Span>>,
}

impl Stopwatch {
    /// Forgets the last tick, and begins the first lap of the next.
    pub fn start(&mut self) {
        self.spans.iter_mut().for_each(Vec::clear);
        self.reset();
        self.resume();
    }

    fn reset(&mut self) {
        let mut tally = std::mem::take(&mut self.profile.tally);
        tally.reset(self.kinds);
        self.profile = TickProfile {
            tally,
            ..TickProfile::default()
        };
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

    /// Charges the time since the last lap to no phase.
    pub fn lap_overhead(&mut self) {
        if let (Some(start), Some(end)) = (self.lap_began, now()) {
            self.profile.overhead += end - start;
            self.lap_began = Some(end);
        }
    }

    pub fn add_parallel(&mut self, phase: Phase, more: Parallel) {
        let parallel = &mut self.profile.parallel[phase as usize];
        parallel.wall += more.wall;
        parallel.busy += more.busy;
        parallel.idle += more.idle;
        parallel.tasks = parallel.tasks.max(more.tasks);
    }

    /// Starts a worker's own stopwatch, which records whatever the world's does.
    pub fn start_like(&mut self, world: &Self) {
        self.kinds = world.kinds;
        self.spans = world.spans.as_ref().map(|_| Vec::new());
        self.reset();
    }

    /// Begins a lap, and charges the time since the last to nobody.
    pub fn resume(&mut self) {
        self.lap_began = now();
    }

    /// Ends a stretch in which workers ran several phases by turns, and timed them themselves. Each
    /// phase is charged the same share of the wall time as it took of the workers' time.
    pub fn lap_fused<'a>(
        &mut self,
        parallel: Parallel,
        workers: impl Iterator<Item = &'a mut Self>,
    ) {
        let mut busy = [Duration::ZERO; Phase::ALL.len()];
        for worker in workers {
            for (sum, time) in busy.iter_mut().zip(worker.profile.times) {
                *sum += time;
            }
            self.profile.tally.merge(&worker.profile.tally);
            if let (Some(ours), Some(theirs)) = (&mut self.spans, &mut worker.spans) {
                ours.append(theirs);
            }
        }
        let (Some(start), Some(end)) = (self.lap_began, now()) else {
            return;
        };
        self.lap_began = Some(end);
        let all: Duration = busy.iter().sum();
        for (&phase, busy) in Phase::ALL
            .iter()
            .zip(busy)
            .filter(|(_, busy)| !busy.is_zero())
        {
            let share = |time: Duration| time.mul_f64(busy.div_duration_f64(all));
            self.profile.times[phase as usize] += share(end - start);
            let (wall, idle) = (share(parallel.wall), share(parallel.idle));
            self.add_parallel(
                phase,
                Parallel {
                    wall,
                    busy: share(parallel.busy),
                    idle,
                    ..parallel
                },
            );
        }
    }

    pub fn tally(&mut self) -> &mut Tally {
        &mut self.profile.tally
    }
}

pub fn this_worker() -> usize {
    rayon::current_thread_index().unwrap_or(0)
}
