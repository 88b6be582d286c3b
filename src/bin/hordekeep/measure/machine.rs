//! The computer that a figure was measured on, and how much of it a run had.

use hordekeep::{Engine, Execution, Threads};
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, System};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    /// The logical cores that this process may use.
    pub cores: usize,
    pub os: String,
    pub arch: String,
}

impl Machine {
    pub fn this() -> Self {
        let mut system = System::new();
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        let cpu = system.cpus().first().map_or("unknown", |cpu| cpu.brand());
        Self {
            cpu: cpu.trim().into(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            os: std::env::consts::OS.into(),
            arch: std::env::consts::ARCH.into(),
        }
    }
}

/// How much of the machine a run may use.
pub struct Setting {
    pub engine: &'static str,
    pub simd: &'static str,
    pub threads: u64,
}

impl Setting {
    pub fn of(execution: &Execution) -> Self {
        let (engine, threads) = match (execution.engine, &execution.threads) {
            (Engine::Reference, _) => ("reference", 1),
            (_, Threads::One) => ("fast", 1),
            (_, Threads::Pool(pool)) => ("fast", pool.current_num_threads()),
            _ => ("fast", rayon::current_num_threads()),
        };
        Self {
            engine,
            simd: execution.simd_name(),
            threads: threads as u64,
        }
    }
}

/// The CPU time that some ticks needed, and what the system gave them, in milliseconds.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct CpuTime {
    /// How long the threads had work to do, summed over the threads.
    pub wanted: f64,
    pub received: f64,
}

impl CpuTime {
    /// Ticks that received less than this share of the time they wanted were sharing their CPU.
    const FAIR_SHARE: f64 = 0.85;
    /// The system's chores can take this many milliseconds from any run, however short.
    const CHORES: f64 = 10.0;

    pub fn add(&mut self, more: Self) {
        self.wanted += more.wanted;
        self.received += more.received;
    }

    /// The part of the wanted time that was received, where the system says.
    pub fn share(self) -> Option<f64> {
        (self.received > 0.0).then(|| (self.received / self.wanted).min(1.0))
    }

    pub fn is_unreliable(self) -> bool {
        let is_short = self.share().is_some_and(|share| share < Self::FAIR_SHARE);
        is_short && self.wanted - self.received > Self::CHORES
    }
}

/// This process's CPU time in milliseconds, and its involuntary context switches, since the last
/// call. Outside Unix both are 0.
pub fn usage_since_last_call() -> (f64, u64) {
    #[cfg(unix)]
    {
        use nix::sys::resource::{UsageWho, getrusage};
        use nix::sys::time::TimeValLike;

        thread_local!(static LAST: std::cell::Cell<(i64, u64)> = const { std::cell::Cell::new((0, 0)) });
        let usage = getrusage(UsageWho::RUSAGE_SELF).expect("a process may ask about itself");
        let micros = (usage.user_time() + usage.system_time()).num_microseconds();
        let switches = usage.involuntary_context_switches() as u64;
        let last = LAST.replace((micros, switches));
        ((micros - last.0) as f64 / 1e3, switches - last.1)
    }
    #[cfg(not(unix))]
    (0.0, 0)
}
