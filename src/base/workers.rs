//! Shares a list of tasks among rayon's threads, each with scratch memory of its own.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::base::{Instant, Parallel, Phase, Span, Stopwatch, now, since, this_worker};

/// One `W` of scratch memory for each thread.
#[derive(Default)]
pub struct Workers<W> {
    workers: Vec<Worker<W>>,
    threads: usize,
    records: bool,
    /// The time spent in tasks since the last lap.
    parallel: Parallel,
}

/// Aligned so that no two workers write to one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Worker<W> {
    scratch: W,
    busy: Duration,
    /// Which thread used it, from when and until when. Kept only while spans are recorded.
    stretches: Vec<(usize, Instant, Instant)>,
}

impl<W: Default> Workers<W> {
    /// Sets how many threads work from now on, and whether their spans are recorded.
    pub fn resize(&mut self, threads: usize, records: bool) {
        (self.threads, self.records, self.parallel) = (threads, records, Parallel::default());
        // A worker is so large that even a call which adds none would probe pages of stack.
        if self.workers.len() < threads {
            self.add(threads);
        }
    }

    #[cold]
    #[inline(never)]
    fn add(&mut self, threads: usize) {
        self.workers.resize_with(threads, Worker::default);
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
        let (start, workers) = (now(), &mut self.workers[..threads.max(1)]);
        let mut count = 0;
        let tasks = Mutex::new(tasks.inspect(|_| count += 1));
        let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
        let records = self.records;
        fork(workers, &|worker| {
            let start = now();
            while let Some(task) = next() {
                work(&mut worker.scratch, task);
            }
            worker.busy = since(start);
            let stretch = start.map(|start| (this_worker(), start, start + worker.busy));
            worker.stretches.extend(stretch.filter(|_| records));
        });
        drop(tasks);
        let (wall, busy) = (since(start), workers.iter().map(|worker| worker.busy).sum());
        self.parallel.wall += wall;
        self.parallel.busy += busy;
        if self.threads > 1 {
            self.parallel.idle += (wall * self.threads as u32).saturating_sub(busy);
        }
        self.parallel.tasks = self.parallel.tasks.max(count);
    }

    /// The scratch memory for work that runs on one thread.
    pub fn first(&mut self) -> &mut W {
        &mut self.workers[0].scratch
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut W> {
        self.workers.iter_mut().map(|worker| &mut worker.scratch)
    }

    /// The time spent in tasks since the last lap, for a caller whose workers time themselves.
    pub fn take_parallel(&mut self) -> Parallel {
        self.workers
            .iter_mut()
            .for_each(|worker| worker.stretches.clear());
        std::mem::take(&mut self.parallel)
    }

    /// Ends a phase on the stopwatch, and gives it the other threads' spans.
    pub fn lap(&mut self, watch: &mut Stopwatch, phase: Phase) {
        watch.lap(phase);
        watch.add_parallel(phase, std::mem::take(&mut self.parallel));
        if let Some(spans) = &mut watch.spans {
            let stretches = self
                .workers
                .iter_mut()
                .flat_map(|worker| worker.stretches.drain(..));
            let others = stretches.filter(|stretch| stretch.0 != this_worker());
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
fn fork<S: Send>(workers: &mut [S], work: &(impl Fn(&mut S) + Sync)) {
    if let [worker] = workers {
        return work(worker);
    }
    let (left, right) = workers.split_at_mut(workers.len() / 2);
    rayon::join(|| fork(left, work), || fork(right, work));
}
