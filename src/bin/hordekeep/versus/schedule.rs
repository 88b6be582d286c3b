//! How `versus` spends its time, and what it says when that is too little.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::measure::progress;
use crate::{limits, output};

/// The rounds that the time is divided into, unless they are so short that more fit.
const PLANNED_ROUNDS: u32 = 10;
/// With fewer, the interval is too wide to say anything.
const FEWEST_ROUNDS: u32 = 5;
const FEWEST_TICKS: u32 = 8;
/// A forecast from less work than this is not worth telling.
const TELLING_TIME: Duration = Duration::from_secs(1);

pub struct Schedule {
    start: Instant,
    allowed: Duration,
    has_warned: bool,
    pub bar: ProgressBar,
}

impl Schedule {
    pub fn new(seconds: f64) -> Self {
        let allowed = Duration::from_secs_f64(seconds);
        let bar = progress::bar("versus".into(), allowed.as_millis() as u64);
        Self {
            start: Instant::now(),
            allowed,
            has_warned: false,
            bar: bar.with_message("warming up"),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    fn left(&self) -> Duration {
        self.allowed.saturating_sub(self.elapsed())
    }

    pub fn show_progress(&self) {
        self.bar.set_position(self.elapsed().as_millis() as u64);
    }

    /// Takes note of a warm-up that has done some of its ticks since `began`.
    pub fn warming_up(&mut self, began: Instant, done: u32, ticks: u32) {
        if began.elapsed() >= TELLING_TIME {
            let (set_up, tick) = (began - self.start, began.elapsed() / done);
            let shortest_round = set_up + tick * 2 * FEWEST_TICKS;
            self.expect(tick * (ticks - done), shortest_round, FEWEST_ROUNDS);
        }
        self.show_progress();
    }

    /// The first round finds how many ticks a round has. This says, given the ticks so far, whether
    /// it goes on. Its sides have just been started, which took `restart`.
    pub fn first_round(&self, restart: Duration) -> impl Fn(u32) -> bool + use<> {
        let share = |rounds| ((self.left() + restart) / rounds).saturating_sub(restart);
        // Where restarts would take most of the time, fewer rounds of more ticks say more.
        let end = Instant::now() + restart.clamp(share(PLANNED_ROUNDS), share(FEWEST_ROUNDS));
        let most = limits::VERSUS_TICKS / PLANNED_ROUNDS;
        move |ticks| ticks < FEWEST_TICKS || (ticks < most && Instant::now() < end)
    }

    /// Whether to play another round, after `played` rounds of `ticks` each since `began`.
    pub fn goes_on(&mut self, began: Instant, played: u32, ticks: u32) -> bool {
        let round = began.elapsed() / played;
        if played < FEWEST_ROUNDS {
            self.expect(Duration::ZERO, round, FEWEST_ROUNDS - played);
            return true;
        }
        round <= self.left() && (played + 1) * ticks <= limits::VERSUS_TICKS
    }

    /// Warns once if what must still be done will overrun. A shorter warm-up would be another workload.
    fn expect(&mut self, warm_up: Duration, round: Duration, rounds: u32) {
        let least = self.elapsed() + warm_up + round * rounds;
        if least <= self.allowed.mul_f64(1.1) + TELLING_TIME {
            return;
        }
        self.bar.set_length(least.as_millis() as u64);
        if !std::mem::replace(&mut self.has_warned, true) {
            let warning = format!(
                "--seconds {} is too short here: the warm-up and the fewest rounds, {FEWEST_ROUNDS}, will take \
                 about {:.0} s, and may give a wide interval; give --seconds {:.0}, or a shorter --warmup",
                self.allowed.as_secs_f64(),
                least.as_secs_f64(),
                (least + round * 2 * FEWEST_ROUNDS).as_secs_f64().ceil(),
            );
            self.bar.suspend(|| output::tell("warning", warning));
        }
    }
}
