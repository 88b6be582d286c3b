//! Frame time in, whole ticks out.

use std::time::Duration;

use super::World;
use crate::TICKS_PER_SECOND;

/// The most ticks that one frame runs, so that a slow frame does not make the next slower still.
const MOST_TICKS: u32 = 15;

/// What [`World::advance`] did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advance {
    /// How many ticks ran.
    pub ticks: u32,
    /// The part of a tick left over, in `0.0..1.0`. Pass it to [`Monsters::interpolated`](crate::Monsters::interpolated).
    pub fraction: f32,
}

impl World {
    /// Runs as many ticks as a frame's time pays for, and keeps the rest for the next frame.
    /// [`events`](Self::events) then has those of all the ticks.
    ///
    /// Of a frame longer than a quarter of a second, the excess is dropped.
    pub fn advance(&mut self, frame: Duration) -> Advance {
        let earned = frame.as_secs_f64() * f64::from(TICKS_PER_SECOND);
        self.owed += earned.min(MOST_TICKS.into());
        let ticks = self.owed as u32;
        self.owed -= f64::from(ticks);
        self.events.clear();
        for _ in 0..ticks {
            self.run_tick();
        }
        Advance {
            ticks,
            fraction: (self.owed as f32).min(1f32.next_down()),
        }
    }
}
