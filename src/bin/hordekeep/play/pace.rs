//! Keeps ticks at 60 a second however long frames take, and measures both.

use std::collections::VecDeque;
use std::time::Duration;

use hordekeep::{Phase, TICKS_PER_SECOND, TickProfile};

/// Time that has not been simulated by this long after it passed is dropped.
const LONGEST_DEBT: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// The frames and the ticks that the rates and costs are means of.
const SAMPLES: usize = 60;

#[derive(Default)]
pub struct Pace {
    owed: Duration,
    /// Each frame's length, and the ticks that ran in it.
    frames: VecDeque<(Duration, u32)>,
    profiles: VecDeque<TickProfile>,
}

impl Pace {
    /// A frame has passed. While the game is paused it earns no ticks.
    pub fn begin_frame(&mut self, length: Duration, is_paused: bool) {
        self.owed = match is_paused {
            true => Duration::ZERO,
            false => (self.owed + length).min(LONGEST_DEBT),
        };
        remember(&mut self.frames, (length, 0));
    }

    pub fn is_tick_due(&self) -> bool {
        self.owed >= TICK
    }

    pub fn count_tick(&mut self, profile: &TickProfile) {
        self.owed = self.owed.saturating_sub(TICK);
        remember(&mut self.profiles, profile.clone());
        if let Some((_, ticks)) = self.frames.back_mut() {
            *ticks += 1;
        }
    }

    /// Ticks and frames a second.
    pub fn rates(&self) -> (f64, f64) {
        let time: Duration = self.frames.iter().map(|(length, _)| *length).sum();
        let ticks: u32 = self.frames.iter().map(|(_, ticks)| ticks).sum();
        let seconds = time.max(TICK).as_secs_f64();
        (
            f64::from(ticks) / seconds,
            self.frames.len() as f64 / seconds,
        )
    }

    /// The mean cost of these phases together, in milliseconds.
    pub fn cost(&self, phases: &[Phase]) -> f64 {
        let times = |phase| self.profiles.iter().map(move |tick| tick.time(phase));
        let total: Duration = phases.iter().copied().flat_map(times).sum();
        total.as_secs_f64() * 1e3 / self.profiles.len().max(1) as f64
    }
}

fn remember<T>(recent: &mut VecDeque<T>, sample: T) {
    if recent.len() == SAMPLES {
        recent.pop_front();
    }
    recent.push_back(sample);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_seconds_are_600_ticks_at_any_frame_rate() {
        for frames in [20, 70, 600, 1440] {
            let (mut pace, mut ticks) = (Pace::default(), 0);
            for _ in 0..frames {
                pace.begin_frame(Duration::from_millis(10_001) / frames, false);
                while pace.is_tick_due() {
                    pace.count_tick(&TickProfile::default());
                    ticks += 1;
                }
            }
            assert_eq!(ticks, 600, "in {frames} frames");
        }
    }
}
