//! Shares a list of tasks among rayon's threads, each with scratch memory of its own.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use crate::profile::{Phase, Span, Stopwatch, now, this_worker};

/// One `W` of scratch memory for each thread.
#[derive(Default)]
pub struct Crew<W> {
    seats: Vec<Seat<W>>,
    threads: usize,
    records: bool,
}

/// Aligned so that no two workers write to one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Seat<W> {
    worker: W,
    /// The thread that sat here, from when and until when.
    shifts: Vec<(usize, Instant, Instant)>,
}

impl<W: Default> Crew<W> {
    /// Sets how many threads work from now on, and whether their shifts are recorded.
    pub fn muster(&mut self, threads: usize, records: bool) {
        (self.threads, self.records) = (threads, records);
        self.seats
            .resize_with(self.seats.len().max(threads), Seat::default);
    }
}

impl<W: Send> Crew<W> {
    /// Runs `work` on every task. Workers take the next task as they come free, so which worker
    /// gets which must never show in a result.
    pub fn share<T>(
        &mut self,
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut W, T) + Sync,
    ) {
        let threads = self.threads.min(tasks.size_hint().1.unwrap_or(usize::MAX));
        if threads <= 1 {
            return tasks.for_each(|task| work(&mut self.seats[0].worker, task));
        }
        let tasks = Mutex::new(tasks);
        let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
        let records = self.records;
        fork(&mut self.seats[..threads], &|seat| {
            let start = records.then(now).flatten();
            while let Some(task) = next() {
                work(&mut seat.worker, task);
            }
            seat.shifts
                .extend(start.map(|start| (this_worker(), start, Instant::now())));
        });
    }

    pub fn workers(&mut self) -> impl Iterator<Item = &mut W> {
        self.seats.iter_mut().map(|seat| &mut seat.worker)
    }

    /// The scratch memory for work that is not shared.
    pub fn leader(&mut self) -> &mut W {
        &mut self.seats[0].worker
    }

    /// Ends a phase on the stopwatch, adding the other threads' shifts to its spans.
    pub fn lap(&mut self, watch: &mut Stopwatch, phase: Phase) {
        watch.lap(phase);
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
impl<W: Default> Clone for Crew<W> {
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
