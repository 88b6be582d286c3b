//! What every other layer needs: errors, limits, handles, random numbers, workers and timing.

mod cached;
mod clock;
mod error;
mod handle;
pub mod limits;
pub mod packed;
mod parallelism;
mod profile;
mod random;
mod room;
mod sort;
pub mod text;
mod workers;

pub use cached::Cached;
pub use clock::{Instant, now, since};
pub use error::{Error, ErrorKind, Result};
pub use handle::{Handle, MonsterId, PlayerId, Target, TargetKey};
pub use packed::Packed;
pub(crate) use packed::packed;
pub use parallelism::Parallelism;
pub use profile::{Counters, Parallel, Phase, Span, Stopwatch, Tally, TickProfile, this_worker};
pub use random::{Random, mix};
pub use room::trim_room;
pub use sort::ColdSort;
pub use workers::Workers;
