//! Shares a list of tasks among rayon's threads, each with scratch memory of its own.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::base::{Parallel, Phase, Span, Stopwatch, now, since, this_worker};

/// One `W` of scratch memory for each thread.
#[derive(Default)]
pub struct Workers<W> {
    seats: Vec<Seat<W>>,
    threads: usize,
    records: bool,
    /// What has been shared since the last lap.
    parallel: Parallel,
}

/// Aligned so that no two workers write to one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Seat<W> {
    worker: W,
    busy: Duration,
    /// The thread that sat here, from when and until when.
    shifts: Vec<(usize, Instant, Instant)>,
}

impl<W: Default> Workers<W> {
    /// Sets how many threads work from now on, and whether their shifts are recorded.
    pub fn resize(&mut self, threads: usize, records: bool) {
        (self.threads, self.records, self.parallel) = (threads, records, Parallel::default());
        self.seats
            .resize_with(self.seats.len().max(threads), Seat::default);
    }
}

impl<W: Send> Workers<W> {
    /// Runs `work` on every task. Workers take the next task as they come free, so which worker
    /// gets which must never show in a result.
    pub fn for_each_task<T>(
        &mut self,
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut W, T) + Sync,
    ) {
        let threads = self.threads.min(tasks.size_hint().1.unwrap_or(usize::MAX));
        let (start, seats) = (now(), &mut self.seats[..threads.max(1)]);
        let mut count = 0;
        let tasks = Mutex::new(tasks.inspect(|_| count += 1));
        let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
        let records = self.records;
        fork(seats, &|seat| {
            let start = now();
            while let Some(task) = next() {
                work(&mut seat.worker, task);
            }
            seat.busy = since(start);
            let shift = start.map(|start| (this_worker(), start, start + seat.busy));
            seat.shifts.extend(shift.filter(|_| records));
        });
        drop(tasks);
        let (wall, busy) = (since(start), seats.iter().map(|seat| seat.busy).sum());
        self.parallel.wall += wall;
        self.parallel.busy += busy;
        if self.threads > 1 {
            self.parallel.idle += (wall * self.threads as u32).saturating_sub(busy);
        }
        self.parallel.tasks = self.parallel.tasks.max(count);
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut W> {
        self.seats.iter_mut().map(|seat| &mut seat.worker)
    }

    /// What has been shared since the last lap, for a caller whose workers time themselves.
    pub fn take_parallel(&mut self) -> Parallel {
        self.seats.iter_mut().for_each(|seat| seat.shifts.clear());
        std::mem::take(&mut self.parallel)
    }

    /// Ends a phase on the stopwatch, adding the other threads' shifts to its spans.
    pub fn lap(&mut self, watch: &mut Stopwatch, phase: Phase) {
        watch.lap(phase);
        watch.add_parallel(phase, std::mem::take(&mut self.parallel));
        if let Some(spans) = &mut watch.spans {
            let shifts = self.seats.iter_mut().flat_map(|seat| seat.shifts.drain(..));
            let others = shifts.filter(|shift| shift.0 != this_worker());
            spans.extend(others.map(|(worker, start, end)| Span {
                phase,
                worker,
                start,
                end,
            }));
        }
    }
}

/// A clone starts with fresh scratch memory.
impl<W: Default> Clone for Workers<W> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Unlike a scope or a parallel iterator's fold, `join` allocates nothing.
fn fork<S: Send>(seats: &mut [S], work: &(impl Fn(&mut S) + Sync)) {
    if let [seat] = seats {
        return work(seat);
    }
    let (left, right) = seats.split_at_mut(seats.len() / 2);
    rayon::join(|| fork(left, work), || fork(right, work));
}
