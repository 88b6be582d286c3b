//! Stops a command early: at a signal, or when nobody reads its output.

use std::ffi::c_int;
use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::output;

/// How often a wait looks for a signal.
pub const POLL: Duration = Duration::from_millis(50);
/// `timeout` and a closing terminal send their one request twice, within this time.
#[cfg(unix)]
const ECHO: Duration = Duration::from_millis(300);

/// The last signal that came, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);

/// The error that unwinds a command that has no reason to go on.
#[derive(Debug, PartialEq)]
pub enum Stop {
    Signal,
    /// Standard output is a pipe that its reader has closed.
    Unread,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Signal => "interrupted",
            Self::Unread => "nobody reads the output",
        })
    }
}

impl std::error::Error for Stop {}

/// From now on Ctrl-C, SIGTERM and SIGHUP wait for a file that is being put in its place.
pub fn listen() {
    let signals: Vec<c_int> = [SIGINT, SIGTERM].into_iter().chain(hang_up()).collect();
    // With no handler a signal still ends the process, so a refusal is no reason to stop.
    if watch(&signals).is_ok() {
        for signal in signals {
            let _ = signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize);
        }
    }
}

/// For a command that has measurements to keep: from now on the first signal only makes [`check`]
/// fail, and a second one ends the process.
pub fn defer() {
    IS_DEFERRED.store(true, Ordering::Relaxed);
}

pub fn check() -> Result<(), Stop> {
    match SIGNAL.load(Ordering::Relaxed) {
        0 => Ok(()),
        _ => Err(Stop::Signal),
    }
}

/// Does work that cannot call [`check`] on another thread, and abandons it at a signal.
pub fn abandonable<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, outcome) = mpsc::channel();
    let worker = thread::Builder::new().stack_size(8 << 20);
    (worker.spawn(move || _ = sender.send(work()))).context("cannot start a thread")?;
    loop {
        check()?;
        match outcome.recv_timeout(POLL) {
            Ok(outcome) => return outcome,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => panic!("the set-up panicked"),
        }
    }
}

/// Ends the process by the signal that came, if one did, so that a shell's loop stops too.
pub fn end_if_signalled() {
    match SIGNAL.load(Ordering::Relaxed) {
        0 => {}
        signal => end(signal as c_int),
    }
}

fn end(signal: c_int) -> ! {
    let _renaming = output::RENAMING.lock();
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal)
}

/// Starts the thread that ends the process at any signal that is not deferred.
#[cfg(unix)]
fn watch(signals: &[c_int]) -> std::io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new(signals)?;
    let mut first = None;
    let watcher = thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            let is_second = first.get_or_insert_with(std::time::Instant::now).elapsed() > ECHO;
            if is_second || !IS_DEFERRED.load(Ordering::Relaxed) {
                end(signal);
            }
        }
    });
    watcher.map(drop)
}

/// Elsewhere a thread cannot wait for signals, so the first is always deferred.
#[cfg(not(unix))]
fn watch(signals: &[c_int]) -> std::io::Result<()> {
    let has_come = Arc::<AtomicBool>::default();
    signals.iter().try_for_each(|&signal| {
        signal_hook::flag::register_conditional_shutdown(signal, 128 + signal, has_come.clone())?;
        signal_hook::flag::register(signal, has_come.clone()).map(drop)
    })
}

/// SIGHUP, unless `nohup` has had it ignored: a handler would undo that.
fn hang_up() -> Option<c_int> {
    const SIGHUP: c_int = 1;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let is_ignored = match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask & 1 << (SIGHUP - 1) != 0,
        // Only Linux says. `nohup` never leaves standard error on a terminal.
        None => !std::io::IsTerminal::is_terminal(&std::io::stderr()),
    };
    (cfg!(unix) && !is_ignored).then_some(SIGHUP)
}
