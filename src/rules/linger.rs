//! Keeps a monster at the edge of a shadow from flickering between two states.
//!
//! A monster takes up a chase, a trail or a flight at once. But if its state has been changing, it is
//! slow to leave one, and meanwhile runs to or from the last place that it sensed. So its state
//! changes at most twice a second for as long as the flicker lasts.

use crate::grid::{Point, TILE};
use crate::model::kind::Pursuit;
use crate::model::memory::Until;
use crate::model::{Activity, Command, Gait, Percept, Sense, State, TICKS_PER_SECOND};
use crate::rules::{Agent, Wake};

const SECOND: u32 = TICKS_PER_SECOND;
/// Two distances that differ by less than this may have been equal a tick ago.
const FURTHER: f32 = 0.15 * TILE as f32;

impl Agent<'_> {
    /// A change to or from an alert state unsettles the monster for half a second longer than before. The
    /// time left is kept between one and two seconds.
    pub(super) fn note_change(&mut self, to: State) {
        let from = self.intent.state;
        if to != from && (to.is_alert() || from.is_alert()) {
            self.unsettle(SECOND);
        }
    }

    /// Unsettles a chaser whose new target is further off than the `former`, which it must have lost from
    /// sight. Its own running may hide and show the two targets by turns.
    pub(super) fn note_change_of_target(&mut self, former: Point) {
        if self.distance_to(self.intent.aim) > self.distance_to(former) + FURTHER {
            self.unsettle(if self.is_unsettled() {
                2 * SECOND
            } else {
                SECOND
            });
        }
    }

    pub(super) fn unsettle(&mut self, at_least: u32) {
        let longer = self.memory.unsettled_until.saturating_add(SECOND / 2);
        self.memory.unsettled_until = longer.clamp(self.now + at_least, self.now + 2 * SECOND);
    }

    pub(super) fn is_unsettled(&self) -> bool {
        self.now < self.memory.unsettled_until
    }

    /// The first tick on which the monster may leave its chase, trail or flight.
    pub(super) fn lingers_until(&self) -> Until {
        self.memory.unsettled_until.saturating_sub(SECOND)
    }

    /// Keeps an unsettled monster in its chase, trail or flight although its percept is too weak for that
    /// state. Gives a wake if the monster lingers.
    pub(super) fn linger(&mut self, percept: Option<Percept>) -> Option<Wake> {
        let sense = percept.map_or(Sense::Nothing, |percept| percept.sense);
        match (self.memory.activity, sense) {
            (_, Sense::Sight) | (Activity::Track(_), Sense::Smell) => None,
            _ if self.command == Some(Command::Attack) => None,
            // The field leads a swarmer back into sight, so it would flicker from its first glimpse.
            (Activity::Chase(_), Sense::Nothing) if self.params.swarms > 0.0 => {
                self.run_on(percept, self.memory.unsettled_until)
            }
            (Activity::Chase(_) | Activity::Track(_), _) => {
                self.run_on(percept, self.lingers_until())
            }
            (Activity::Flee(flight), Sense::Nothing) if self.is_unsettled() && self.must_flee() => {
                self.intent.sense = Sense::Nothing;
                Some(self.flee(flight).or_at(self.memory.unsettled_until))
            }
            _ => None,
        }
    }

    /// Moves as a tracker or a searcher would.
    fn run_on(&mut self, percept: Option<Percept>, until: Until) -> Option<Wake> {
        let is_alive = |&target: &_| self.sim.population.is_alive(target);
        let target = self
            .intent
            .target
            .filter(|it| self.now < until && is_alive(it))?;
        if self.intent.sense == Sense::Sight {
            self.pause_manoeuvre();
        }
        let clue = percept.filter(|percept| percept.target == target);
        (self.intent.sense, self.intent.aim) =
            clue.map_or((Sense::Nothing, self.intent.aim), |it| (it.sense, it.at));
        let stands = self.command.is_some_and(Command::stays)
            || clue.is_none() && self.params.pursuit == Pursuit::AlertLevel;
        self.intent.gait = if stands { Gait::Face } else { Gait::Run };
        Some(Wake::at(until))
    }
}
