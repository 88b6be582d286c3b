//! The memory that this process holds, and how much more it may have.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Result, ensure};
pub use hordekeep::internals::footprint::bytes_needed as needed_by;
use hordekeep::internals::footprint::simulation_if;
use hordekeep::{Execution, Scenario, Simulation};
use sysinfo::{ProcessesToUpdate, System};

use super::units::megabytes;
use crate::output;

/// What the process held when its peak was first forgotten.
static BASE: OnceLock<u64> = OnceLock::new();

/// Sets a scenario up, unless its world needs more bytes than are available.
pub fn set_up(scenario: &Scenario, execution: Execution) -> Result<Simulation> {
    require(needed_by(scenario))?;
    let fits = |bytes| require(bytes).map_err(|error| error.to_string());
    Ok(simulation_if(scenario, execution, fits)?)
}

/// Refuses a world that needs more bytes than are available.
pub fn require(bytes: u64) -> Result<()> {
    let free = available();
    let (needed, left) = (megabytes(bytes), megabytes(free));
    let sizes = format!("this world needs about {needed} of memory, and {left} is available");
    ensure!(
        bytes <= free,
        "{sizes}; use fewer monsters or a smaller map, or raise the limit"
    );
    if bytes > free / 2 {
        output::tell_remarks(&[format!("{sizes}, so it may run out")], &[]);
    }
    Ok(())
}

/// The bytes that are still to be had, within the limits of cgroups and of `ulimit`.
pub fn available() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let limits = [
        (system.total_memory() > 0).then(|| system.available_memory()),
        super::cgroup::available_memory(Path::new("/")),
        left_under_ulimit(),
    ];
    limits.into_iter().flatten().min().unwrap_or(u64::MAX)
}

/// Under `ulimit`, a world may need more than [`require`] was told. Rust then names the allocation
/// that failed and aborts, and this turns the abort into exit code 2.
pub fn exit_when_exhausted() {
    if left_under_ulimit().is_some() {
        let always = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(true));
        let _ = signal_hook::flag::register_conditional_shutdown(
            signal_hook::consts::SIGABRT,
            2,
            always,
        );
    }
}

fn left_under_ulimit() -> Option<u64> {
    #[cfg(unix)]
    {
        use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};
        let left = |(resource, used)| {
            let limit =
                Some(getrlimit(resource).ok()?.0).filter(|limit| *limit != RLIM_INFINITY)?;
            Some((limit as u64).saturating_sub(proc_bytes("status", used).unwrap_or(0)))
        };
        let limits = [
            (Resource::RLIMIT_AS, "VmSize:"),
            (Resource::RLIMIT_DATA, "VmData:"),
        ];
        limits.into_iter().filter_map(left).min()
    }
    #[cfg(not(unix))]
    None
}

/// The most memory that this process has held. Where the system does not say, what it holds now.
pub fn peak() -> u64 {
    let peak = proc_bytes("status", "VmHWM:").unwrap_or_else(resident);
    // What has not been touched since the peak was forgotten belongs to earlier worlds.
    let stale = |base: &u64| {
        let [resident, touched] =
            ["Rss:", "Referenced:"].map(|key| proc_bytes("smaps_rollup", key));
        resident?.checked_sub(touched? + base)
    };
    peak.saturating_sub(BASE.get().and_then(stale).unwrap_or(0))
}

/// Starts [`peak`] afresh, on systems that can.
pub fn forget_peak() {
    const RESET_PEAK: &str = "5";
    const MARK_UNTOUCHED: &str = "1";
    BASE.get_or_init(resident);
    for command in [RESET_PEAK, MARK_UNTOUCHED] {
        let _ = fs::write("/proc/self/clear_refs", command);
    }
}

fn resident() -> u64 {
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
