//! A world's threads. They have ended once it is freed, so that an editor may then unload the library.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use hordekeep::{Execution, Threads};

use crate::boundary::{Fault, Outcome, hk_status};

const MOST_THREADS: u32 = 1_024;

/// Waits for a pool's threads when it is dropped, so it must be dropped after the pool.
#[derive(Default)]
pub struct Workers(Vec<JoinHandle<()>>);

impl Drop for Workers {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|worker| _ = worker.join());
    }
}

impl Workers {
    /// Starts a pool of this many threads, or of one for each core if that is 0.
    pub fn start(&mut self, threads: u32) -> Outcome<rayon::ThreadPool> {
        let spawn = |worker: rayon::ThreadBuilder| {
            let builder = thread::Builder::new().name("hordekeep".into());
            self.0.push(builder.spawn(|| worker.run())?);
            Ok(())
        };
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads as usize);
        let pool = builder.spawn_handler(spawn).build();
        pool.map_err(|error| Fault::new(hk_status::Io, error).at("cannot start a thread"))
    }

    /// As [`Self::start`], but one thread is the caller's own.
    pub fn execution(&mut self, threads: u32) -> Outcome<Execution> {
        let mut execution = Execution::default();
        execution.threads = match threads {
            1 => Threads::One,
            0..=MOST_THREADS => Threads::Pool(Arc::new(self.start(threads)?)),
            _ => {
                return Err(Fault::invalid(format_args!(
                    "{threads} threads: must be from 1 to {MOST_THREADS}, or 0 for one a core"
                )));
            }
        };
        Ok(execution)
    }
}
