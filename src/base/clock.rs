//! The clock that times a tick. wasm32 has none, unless the feature `web-clock` lends the browser's.

use std::time::Duration;
#[cfg(not(all(target_arch = "wasm32", feature = "web-clock")))]
pub use std::time::Instant;

#[cfg(all(target_arch = "wasm32", feature = "web-clock"))]
pub use web_time::Instant;

pub fn now() -> Option<Instant> {
    cfg!(any(not(target_arch = "wasm32"), feature = "web-clock")).then(Instant::now)
}

/// The time since `start`, or zero where there is no clock.
pub fn since(start: Option<Instant>) -> Duration {
    start.map_or(Duration::ZERO, |start| start.elapsed())
}
