//! Tells a monster that is stuck from one that is only slow, or has been knocked back.

use crate::grid::{TILE, TilePos};
use crate::model::memory::Progress;
use crate::model::{Activity, Effect, Gait};
use crate::rules::Agent;
use crate::rules::hunt::SEARCH_PERIOD;
use crate::rules::walk::WALK_PERIOD;

/// The share of its pace that a monster must gain on its aim.
const FAIR_SHARE: f32 = 0.2;
/// Ticks that a monster takes to reach a new speed.
const SPEEDING_UP: u32 = 4;
/// A monster whose speed scale is below this counts as rooted, and so is never stuck.
const ROOTED: f32 = 0.02;

impl Agent<'_> {
    /// The distance to the aim, with any that a push will add, to be compared in `period` ticks.
    pub(super) fn progress(&self, period: u32) -> Progress {
        let carry = self.sim.effects.get(self.slot()).carry();
        Progress {
            due: self.now + period,
            distance: self.at.distance(self.intent.aim) + carry,
        }
    }

    /// Whether the monster has gained on its aim by a fair share of what `speed` covers in `period`
    /// ticks. It also starts the next period.
    pub(super) fn made_progress(&self, progress: &mut Progress, period: u32, speed: f32) -> bool {
        let before = std::mem::replace(progress, self.progress(period)).distance;
        let scale = self.speed_scale().min(1.0);
        let (gain, fair) = (
            before - progress.distance,
            FAIR_SHARE * speed * scale * period as f32,
        );
        scale < ROOTED || gain > fair || gain > fair * self.slowest_ground(fair)
    }

    /// Whether the monster's last step was less than a fair share of a run.
    pub(super) fn is_halted(&self) -> bool {
        let run = self.params.run * self.speed_scale().min(1.0);
        self.body.step().as_vec2().length() < FAIR_SHARE * run * self.slowest_ground(0.0)
    }

    /// The share of its pace that the monster keeps on the slowest ground within `distance` units. If
    /// slow ground has held the monster to less than `distance`, that ground must still be this near.
    fn slowest_ground(&self, distance: f32) -> f32 {
        let map = &self.sim.map;
        if !map.has_speeds() {
            return 1.0;
        }
        let reach = distance as i32 / TILE + 1;
        let row = |y| (-reach..=reach).map(move |x| self.at.tile() + TilePos::new(x, y));
        let speed = |tile| self.footing.speeds[map.terrain(tile).index()];
        (-reach..=reach)
            .flat_map(row)
            .map(speed)
            .fold(1.0, f32::min)
    }

    /// The speed at which the monster follows a route.
    pub(super) fn pace(&self) -> f32 {
        match self.command {
            Some(_) => self.params.run,
            None => self.params.walk,
        }
    }

    pub(super) fn speed_scale(&self) -> f32 {
        self.sim.effects.get(self.slot()).scale
    }

    /// The game has pushed the monster, or changed its speed, between two checks of its progress.
    pub fn allow_for(&mut self, old: Effect, new: Effect) {
        let (effects, params) = ([old, new], self.params);
        let wake = match self.memory.activity {
            Activity::Journey(mut journey) if self.intent.gait == Gait::Walk => {
                self.adjust(&mut journey.progress, effects, WALK_PERIOD, self.pace());
                self.keep_travelling(journey)
            }
            Activity::Search(mut progress) => {
                self.adjust(&mut progress, effects, SEARCH_PERIOD, params.run);
                self.keep_searching(progress)
            }
            _ => return,
        };
        self.sleep(wake);
    }

    /// Changes the noted distance, so that the next check asks only for what the monster could have
    /// gained. Starting a new period instead would put the check off for ever in a game that changes
    /// the effect on every tick.
    fn adjust(&self, progress: &mut Progress, [old, new]: [Effect; 2], period: u32, speed: f32) {
        if old.scale < ROOTED && new.scale >= ROOTED {
            return *progress = self.progress(period);
        }
        let left = progress.due.saturating_sub(self.now + SPEEDING_UP);
        let at_old_speed = period.saturating_sub(left) as f32;
        let rise = new.scale.min(1.0) - old.scale.min(1.0);
        progress.distance += FAIR_SHARE * speed * rise * at_old_speed;
        progress.distance += (new.carry() - old.carry()).max(0.0);
    }
}
