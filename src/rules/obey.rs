//! A monster under a command: taking it, what it heeds meanwhile, and holding its ground.
//!
//! Every command but an attack gives the monster a post, so a guard's rules keep it there.
//! `march.rs` takes it to that post, and `pursue.rs` has the attack.

use crate::model::memory::Chase;
use crate::model::{Activity, Command, Errand, EventKind, Gait, NEVER, Percept, Sense};
use crate::rules::chase::REVIEW_PERIOD;
use crate::rules::{Agent, Neighbours, Wake};

impl Agent<'_> {
    /// Stands where it is from now on.
    pub fn hold_here(&mut self) {
        if self.command != Some(Command::Hold) {
            self.set_command(Some(Command::Hold));
            self.move_post(self.at);
            self.drop_alert();
            self.start_afresh();
        }
    }

    /// Goes back to what its kind does.
    pub fn release(&mut self) {
        if self.command.is_some() {
            self.set_command(None);
            self.drop_alert();
            self.start_afresh();
        }
    }

    pub(super) fn set_command(&mut self, command: Option<Command>) {
        (self.command, self.intent.is_commanded) = (command, command.is_some());
        self.slacken_leash();
        self.memory.evictions = 0;
        self.outbox.commands.push((self.slot(), command));
    }

    /// A tick under a command. The percept is one that [`Self::command_admits`].
    pub(super) fn obey(
        &mut self,
        command: Command,
        percept: Option<Percept>,
        neighbours: &dyn Neighbours,
    ) -> Wake {
        if command == Command::Attack {
            match self.intent.target {
                None => self.set_command(None),
                Some(target) if !self.is_stunned() => return self.pursue(target, neighbours),
                Some(_) => {}
            }
        }
        match (self.memory.activity, percept, command.under_way()) {
            (Activity::Stunned(stun), ..) => self.recover(stun),
            (_, Some(percept), _) if command.stays() => self.fight_in_place(percept, neighbours),
            (Activity::Chase(_), None, _) if command.stays() => self.face_clue(),
            (Activity::Journey(journey), None, Some(march)) if journey.errand == Errand::March => {
                self.keep_marching(journey, march, neighbours)
            }
            _ => self.act(percept, neighbours),
        }
    }

    /// Whether the monster's command, if it has one, lets it act on a percept.
    pub(super) fn command_admits(&self, percept: &Percept) -> bool {
        match self.command {
            None => true,
            Some(Command::March(march)) if march.fights => {
                // A target that the monster can never reach must not halt the march for good.
                self.is_as_before(percept) && !self.is_review_due()
                    || !self.is_cut_off(percept.at)
                    || self.can_walk_to(self.footing.goal_for(percept.at))
            }
            Some(command) if command.stays() => {
                let is_in_reach = self.at.is_within(self.reach(), percept.at);
                percept.sense != Sense::Smell && (is_in_reach || !self.is_on(Errand::Home))
            }
            Some(_) => false,
        }
    }

    /// Whether its command leaves no room for a target that the game points out.
    pub(super) fn is_single_minded(&self) -> bool {
        self.command.is_some_and(|command| match command {
            Command::March(march) => !march.fights && !march.is_over,
            Command::Attack => true,
            Command::Hold => false,
        })
    }

    /// Monsters take turns, which spreads the work over the ticks.
    pub(super) fn is_review_due(&self) -> bool {
        self.ticks_to_review() == REVIEW_PERIOD
    }

    fn ticks_to_review(&self) -> u32 {
        self.ticks_to_turn(self.memory.id.number(), REVIEW_PERIOD)
    }

    /// The tick on which [`Self::obey`] must next run, whatever the state.
    pub(super) fn next_review(&self) -> u32 {
        match self.command {
            None => NEVER,
            Some(Command::Attack) => self.now + 1,
            Some(_) => self.now + self.ticks_to_review(),
        }
    }

    /// Faces a target, and attacks it if it is in reach. If not, the monster may go back to a post
    /// that it has been shoved off.
    fn fight_in_place(&mut self, percept: Percept, neighbours: &dyn Neighbours) -> Wake {
        self.take_target(percept.target, percept.at);
        self.intent.sense = percept.sense;
        if !matches!(self.memory.activity, Activity::Chase(_)) {
            self.enter(Activity::Chase(Chase::default()), Gait::Face);
        }
        self.strike(EventKind::Attack);
        if self.is_review_due()
            && !self.is_unsettled()
            && !self.aim_is_within(self.reach())
            && let Some(post) = self.post()
            && self.is_away_from(post)
            && self.yield_post(post, neighbours).is_none()
            && self.can_walk_to(post.at)
        {
            return self.calm_down();
        }
        self.next_blow()
    }

    /// A monster that must stay at its post cannot search, so for its `look_time` it faces the place
    /// where its target was.
    pub(super) fn face_clue(&mut self) -> Wake {
        let until = self.now + self.params.look_time;
        self.enter(Activity::Confused(until), Gait::Face);
        self.intent.sense = Sense::Nothing;
        Wake::at(until)
    }
}
