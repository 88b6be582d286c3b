//! The computer that a figure was measured on, and its memory.

use std::fs;
use std::path::Path;

use hordekeep::{Engine, Execution, Threads};
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, ProcessesToUpdate, System};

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

/// How often the system has taken the CPU from a thread of this process that could have run on:
/// its involuntary context switches. Outside Unix, 0.
pub fn preemptions() -> u64 {
    #[cfg(unix)]
    {
        use nix::sys::resource::{UsageWho, getrusage};
        let usage = getrusage(UsageWho::RUSAGE_SELF);
        usage.map_or(0, |usage| usage.involuntary_context_switches() as u64)
    }
    #[cfg(not(unix))]
    0
}

/// The most memory that this process has held. Where the system does not say, what it holds now.
pub fn peak_memory() -> u64 {
    let peak = || {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let line = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))?;
        Some(line.trim_end_matches("kB").trim().parse::<u64>().ok()? * 1024)
    };
    peak().unwrap_or_else(held_memory)
}

/// The memory that this process holds now.
pub fn held_memory() -> u64 {
    let held = || {
        let (mut system, pid) = (System::new(), sysinfo::get_current_pid().ok()?);
        system.refresh_processes(ProcessesToUpdate::Some(&[pid]), false);
        Some(system.process(pid)?.memory())
    };
    held().unwrap_or(0)
}

/// Starts [`peak_memory`] afresh from what the process holds now, on systems that can.
pub fn forget_peak_memory() {
    const RESET_PEAK: &str = "5";
    let _ = fs::write("/proc/self/clear_refs", RESET_PEAK);
}

/// The memory that is still to be had, within the container's limit if there is one.
pub fn available_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    let container = super::cgroup::available_memory(Path::new("/")).unwrap_or(u64::MAX);
    Some(system.available_memory().min(container)).filter(|_| system.total_memory() > 0)
}
