//! Ctrl-C, SIGTERM and SIGHUP stop a command between two ticks, so that it can keep its rows and
//! tidy its files.

use std::ffi::c_int;
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

/// The last signal that came, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// The error that unwinds a command after a signal.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// From now on the first signal makes [`check`] fail, and a second ends the process at once.
pub fn listen() {
    let signals: Vec<c_int> = [SIGINT, SIGTERM].into_iter().chain(hang_up()).collect();
    end_on_second(&signals);
    for signal in signals {
        // With no handler a signal still ends the process, so a refusal is no reason to stop.
        let _ = signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize);
    }
}

pub fn check() -> Result<(), Interrupted> {
    match SIGNAL.load(Ordering::Relaxed) {
        0 => Ok(()),
        _ => Err(Interrupted),
    }
}

/// Ends the process by the signal that came, except that Ctrl-C has a promised exit code, 130.
pub fn end() -> ! {
    let signal = SIGNAL.load(Ordering::Relaxed) as c_int;
    #[cfg(unix)]
    if signal != SIGINT {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    std::process::exit(128 + signal)
}

/// SIGHUP, unless `nohup` has had it ignored: a handler would undo that.
#[cfg(unix)]
fn hang_up() -> Option<c_int> {
    use std::io::IsTerminal;

    use signal_hook::consts::SIGHUP;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let is_ignored = match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask & 1 << (SIGHUP - 1) != 0,
        // Only Linux says. `nohup` never leaves standard error on a terminal.
        None => !std::io::stderr().is_terminal(),
    };
    (!is_ignored).then_some(SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<c_int> {
    None
}

/// For a command that is slow to reach its next [`check`], or is stuck on a full pipe.
#[cfg(unix)]
fn end_on_second(signals: &[c_int]) {
    use std::time::{Duration, Instant};

    /// `timeout` and a closing terminal send their one request twice, within this time.
    const ECHO: Duration = Duration::from_millis(300);

    let Ok(mut signals) = signal_hook::iterator::Signals::new(signals) else {
        return;
    };
    std::thread::spawn(move || {
        let mut first = None;
        for _ in &mut signals {
            if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
                crate::output::remove_drafts();
                end();
            }
        }
    });
}

#[cfg(not(unix))]
fn end_on_second(signals: &[c_int]) {
    let has_come = Arc::<std::sync::atomic::AtomicBool>::default();
    for &signal in signals {
        let _ = signal_hook::flag::register_conditional_shutdown(
            signal,
            128 + signal,
            has_come.clone(),
        );
        let _ = signal_hook::flag::register(signal, has_come.clone());
    }
}
