//! Resting and journeys: why a calm monster sets out, and what it does when a journey ends.

use crate::grid::{Point, TILE};
use crate::model::memory::{Journey, Until};
use crate::model::{Activity, Command, Errand, EventKind, Gait, TICKS_PER_SECOND};
use crate::rules::{Agent, Wake};

impl Agent<'_> {
    /// A calm monster stands until its wait is over, and then does what its kind does.
    pub(super) fn stand(&mut self, until: Until) -> Wake {
        if self.now < until {
            Wake::at(until)
        } else if let Some(march) = self.command.and_then(Command::under_way) {
            self.resume_march(march)
        } else if let Some(post) = self.post() {
            self.keep_post(post, until)
        } else if self.memory.is_leashed {
            self.set_out(Errand::Home, Some(self.anchor()))
        } else if let Some(stop) = self.next_stop() {
            self.set_out(Errand::Round, Some(stop))
        } else if self.params.roams {
            self.set_out(Errand::Roam, None)
        } else {
            self.look_about(until)
        }
    }

    /// Drops the alert, and at once does what the kind does when calm.
    pub(super) fn calm_down(&mut self) -> Wake {
        self.drop_alert();
        self.stand(0)
    }

    /// Starts for `goal` or, without one, for a random waypoint.
    pub(super) fn set_out(&mut self, errand: Errand, goal: Option<Point>) -> Wake {
        self.wait_for_route(Journey::new(errand, goal))
    }

    /// Ends any journey, and stands until that tick.
    pub(super) fn rest(&mut self, until: Until) {
        self.abandon_journey();
        let walks_on = (self.params.roams || self.next_stop().is_some()) && self.command.is_none();
        self.enter(Activity::resting(walks_on, until), Gait::Stand);
    }

    /// Gives up the journey that the monster is on, or would take up after its stun. Unless it is
    /// stunned, the caller must then enter another state.
    pub(super) fn abandon_journey(&mut self) {
        match &mut self.memory.activity {
            &mut Activity::Journey(journey) => {
                self.withdraw_request(&journey);
                if let (Errand::Detour, Some(goal)) = (journey.errand, journey.goal) {
                    self.intent.aim = goal;
                }
            }
            Activity::Stunned(stun) => stun.journey = None,
            _ => {}
        }
        (self.memory.steady_until, self.intent.queues) = (0, false);
    }

    /// The monster has come to the end of its route.
    pub(super) fn arrive(&mut self, mut journey: Journey) -> Wake {
        let goal = self.intent.aim;
        self.stay(Activity::Journey(journey));
        self.memory.is_baffled &= !self.params.roams;
        match journey.errand {
            Errand::Detour => return self.search_after_detour(),
            Errand::Home => return self.come_home(),
            Errand::March => return self.end_journey_of_march(journey, EventKind::Arrived),
            Errand::Round => self.pass_stop(),
            Errand::Roam | Errand::Order | Errand::Noise => {}
        }
        self.raise(EventKind::Arrived, None, goal);
        if journey.errand == Errand::Order && self.post().is_some() {
            // A guard goes the last step, onto its new post.
            self.move_post(goal);
            journey.errand = Errand::Home;
            return self.keep_travelling(journey);
        }
        // Without a pause, a monster whose next stop is here would arrive on every other tick.
        let is_here = |stop| self.at.is_within(TILE as f32, self.footing.goal_for(stop));
        let until = match self.next_stop().is_some_and(is_here) {
            true => self.now + TICKS_PER_SECOND,
            false => 0,
        };
        self.rest(until);
        self.stand(until)
    }

    /// There is no way to the goal, or the monster is stuck. It sets out again after `pause` ticks.
    pub(super) fn fail(&mut self, journey: Journey, pause: u32) -> Wake {
        self.stay(Activity::Journey(journey));
        self.memory.is_baffled &= !self.params.roams;
        match journey.errand {
            Errand::Detour if self.is_shut_out(&journey) => {
                return self.give_attack_up(journey.goal.unwrap_or(self.at));
            }
            Errand::Detour => return self.search_after_detour(),
            Errand::Home => return self.come_home(),
            Errand::March => return self.end_journey_of_march(journey, EventKind::GaveUp),
            Errand::Round => self.pass_stop(),
            Errand::Order => self.give_order_up(&journey),
            Errand::Roam | Errand::Noise => {}
        }
        self.rest(self.now + pause);
        Wake::at(self.now + pause)
    }

    /// A detour is over, and the target is not in sight.
    fn search_after_detour(&mut self) -> Wake {
        let progress = self.end_detour();
        self.keep_searching(progress)
    }

    /// A guard's post moves to where the guard is, so that it does not go on trying.
    pub(super) fn give_order_up(&mut self, journey: &Journey) {
        self.raise(EventKind::GaveUp, None, journey.goal.unwrap_or(self.at));
        if self.post().is_some() {
            self.move_post(self.at);
        }
    }

    pub(super) fn next_stop(&self) -> Option<Point> {
        let round = self.sim.extras.rounds.get(self.slot());
        round.get(usize::from(self.memory.stop)).copied()
    }

    fn pass_stop(&mut self) {
        let stops = self.sim.extras.rounds.get(self.slot()).len().max(1);
        self.memory.stop = (self.memory.stop + 1) % stops as u16;
    }
}
