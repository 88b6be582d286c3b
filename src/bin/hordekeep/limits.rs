//! The tool's own limits, beside the engine's.

pub use hordekeep::limits::*;

/// Bytes in a snapshot file that the tool resumes.
pub const SNAPSHOT_BYTES: u64 = 4 << 30;
/// Bytes in a result file that the tool compares.
pub const RESULT_FILE_BYTES: u64 = 64 << 20;
/// Bytes in a profile that the tool compares.
#[cfg(unix)]
pub const PROFILE_FILE_BYTES: u64 = 16 << 20;
/// Spans in a profile's timeline, which is then about 8 MB. One tick of the largest world fits.
#[cfg(unix)]
pub const TIMELINE_SPANS: usize = 100_000;
/// Ticks that one run of the tool times, over all its repeats.
pub const TIMED_TICKS: u32 = 10_000_000;
/// Threads that the tool starts.
pub const THREADS: u32 = 1_024;
/// Pixels along either side of a picture's view.
pub const PICTURE_SIDE: u32 = 16_384;
/// Pixels in a picture's view.
pub const PICTURE_PIXELS: u64 = 100_000_000;
/// Seconds that `versus` may be given.
pub const VERSUS_SECONDS: f64 = 86_400.0;
/// Ticks that `versus` times on each side, over all its rounds.
pub const VERSUS_TICKS: u32 = 500_000;
/// Points in a sweep.
pub const SWEEP_POINTS: usize = 1_000;
