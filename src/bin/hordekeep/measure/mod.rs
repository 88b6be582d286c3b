//! Timings, their statistics, and the reports and files that are made of them.

pub mod answer;
pub mod calibration;
mod cgroup;
pub mod change;
pub mod comparison;
pub mod csv;
pub mod curve;
mod diagnosis;
#[cfg(unix)]
pub mod flame;
pub mod kinds;
pub mod machine;
pub mod progress;
pub mod record;
pub mod report;
pub mod result;
pub mod sample;
pub mod scaling;
pub mod search;
pub mod stats;
mod subject;
mod suspects;
#[cfg(test)]
mod tests;
#[cfg(unix)]
pub mod timeline;
pub mod trial;
pub mod units;
pub mod worst;

/// The time that a tick has at 60 Hz.
pub const FRAME_MS: f64 = 16.67;

/// The warning for a measurement that shared its CPU.
pub const UNRELIABLE: &str = "this measurement is unreliable: the system kept taking the CPU from it; \
                              stop other programs, or use fewer --threads";

/// Call this before timing anything.
pub fn warn_if_debug_build() {
    if cfg!(debug_assertions) {
        let advice = "this is a debug build, so its timings mean nothing; build with --release";
        crate::output::tell("warning", advice);
    }
}
