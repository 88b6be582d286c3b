//! The computer that a figure was measured on, and its memory.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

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

/// What the process held when its peak was first forgotten.
static BASE_MEMORY: OnceLock<u64> = OnceLock::new();

/// The most memory that this process has held. Where the system does not say, what it holds now.
pub fn peak_memory() -> u64 {
    let peak = proc_bytes("status", "VmHWM:").unwrap_or_else(resident_memory);
    peak.saturating_sub(stale_memory())
}

/// The memory that this process holds now.
pub fn held_memory() -> u64 {
    resident_memory().saturating_sub(stale_memory())
}

/// Starts [`peak_memory`] afresh, on systems that can. What the allocator has kept of earlier
/// worlds no longer counts, until it is used again.
pub fn forget_peak_memory() {
    const RESET_PEAK: &str = "5";
    const MARK_UNTOUCHED: &str = "1";
    BASE_MEMORY.get_or_init(resident_memory);
    for command in [RESET_PEAK, MARK_UNTOUCHED] {
        let _ = fs::write("/proc/self/clear_refs", command);
    }
}

/// The memory that has not been touched since [`forget_peak_memory`], beyond the program's own.
fn stale_memory() -> u64 {
    let stale = |base: &u64| {
        let [resident, touched] =
            ["Rss:", "Referenced:"].map(|key| proc_bytes("smaps_rollup", key));
        resident?.checked_sub(touched? + base)
    };
    BASE_MEMORY.get().and_then(stale).unwrap_or(0)
}

fn resident_memory() -> u64 {
    let resident = || {
        let (mut system, pid) = (System::new(), sysinfo::get_current_pid().ok()?);
        system.refresh_processes(ProcessesToUpdate::Some(&[pid]), false);
        Some(system.process(pid)?.memory())
    };
    resident().unwrap_or(0)
}

/// A size from one of Linux's files about this process.
fn proc_bytes(file: &str, key: &str) -> Option<u64> {
    let text = fs::read_to_string(Path::new("/proc/self").join(file)).ok()?;
    let line = text.lines().find_map(|line| line.strip_prefix(key))?;
    Some(line.trim_end_matches("kB").trim().parse::<u64>().ok()? * 1024)
}

/// The memory that is still to be had, within the container's limit if there is one.
pub fn available_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    let container = super::cgroup::available_memory(Path::new("/")).unwrap_or(u64::MAX);
    Some(system.available_memory().min(container)).filter(|_| system.total_memory() > 0)
}
