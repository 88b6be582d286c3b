//! Times ticks, and sums the timings up in results.

pub mod calibration;
mod causes;
mod cgroup;
pub mod differences;
pub mod estimate;
pub mod machine;
pub mod memory;
pub mod progress;
pub mod record;
pub mod result;
pub mod sample;
pub mod stats;
pub mod subject;
#[cfg(test)]
mod tests;
#[cfg(unix)]
pub mod timeline;
pub mod turns;
pub mod units;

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
