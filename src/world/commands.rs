//! What a game does to its monsters between ticks.

use super::World;
use super::population::point;
use crate::base::{MonsterId, Target};
use crate::grid::{Point, TILE};
use crate::model::{Effect, Monster, ticks};
use crate::rules::Agent;
use crate::sim::{Area, MonsterSummary, Outbox, SimState};
use crate::{Error, Result, limits};

impl World {
    /// Sends a monster walking to a place, in [`Patrol`](crate::State::Patrol), and drops its alert.
    /// Within a tile of the place it raises `Arrived`, and goes back to what its kind does. If there
    /// is no way, or a noise draws it off, it raises `GaveUp`. It may be ordered on every tick: it
    /// walks its old route until the new one comes.
    ///
    /// It still notices targets, which ends the order. So one that sees its target goes on chasing,
    /// and raises no event, or `GaveUp` if it swarms. For an order that holds, see
    /// [`command`](Self::command): a monster that is busy with one raises `GaveUp` at this.
    ///
    /// # Errors
    /// If the handle is stale, or the place is not floor to its kind.
    pub fn order(&mut self, monster: MonsterId, to: impl Into<[f32; 2]>) -> Result<()> {
        let goal = point(to)?;
        self.require_ground(self.footing_of(monster)?, goal)?;
        self.edit(monster, |sim, monster, outbox| {
            Agent::new(sim, monster, outbox).order(goal)
        })
    }

    /// Makes a monster alert to whoever hit it, whose present place becomes its last detected
    /// point. A hunter runs there; the shy turn to watch. Its own senses take over from then on.
    /// One that its [`leash`](crate::Kind::leash) has pulled back only turns to someone beyond that.
    ///
    /// An alert monster has no map, so walls stop one that runs to someone out of sight. For a horde
    /// that finds its way to a player, see [`Kind::swarms`](crate::Kind::swarms).
    ///
    /// # Errors
    /// If either handle is stale, or they are the same.
    pub fn alert(&mut self, monster: MonsterId, to: impl Into<Target>) -> Result<()> {
        let target = to.into();
        if target == monster.into() {
            return Err(Error::invalid("a monster cannot be alerted to itself"));
        }
        let key = self.key(target)?;
        let at = self.place_of(key);
        self.edit(monster, |sim, monster, outbox| {
            Agent::new(sim, monster, outbox).alert(key, at)
        })
    }

    /// Stops a monster from sensing and acting for a time, or for what is left of a longer stun.
    /// It can still be pushed. Afterwards it takes up its target or its journey again.
    ///
    /// # Errors
    /// If the handle is stale, or the time is not from 0 to [`limits::DURATION`].
    pub fn stun(&mut self, monster: MonsterId, seconds: f32) -> Result<()> {
        if !(0.0..=limits::DURATION).contains(&seconds) {
            let limit = limits::DURATION;
            return Err(Error::invalid(format!(
                "a stun of {seconds}: must be from 0 to {limit} seconds"
            )));
        }
        self.edit(monster, |sim, monster, outbox| {
            Agent::new(sim, monster, outbox).stun(ticks(seconds))
        })
    }

    /// Puts a monster somewhere else, at rest. It keeps its target, or finds a new way to its goal.
    /// A guard takes the place as its post.
    ///
    /// # Errors
    /// If the handle is stale, or the monster does not fit there.
    pub fn teleport(&mut self, monster: MonsterId, to: impl Into<[f32; 2]>) -> Result<()> {
        let kind = self.sim.population.kind_by_slot[self.key(monster.into())?.slot()];
        let to = self.place_body(point(to)?, kind)?;
        self.change_effect(monster, Effect::at_rest)?;
        self.edit(monster, |sim, monster, outbox| {
            monster.body.at = to;
            Agent::new(sim, monster, outbox).take_post_here();
            put(sim, monster, outbox, to);
        })
    }

    pub(super) fn edit(
        &mut self,
        monster: MonsterId,
        edit: impl FnOnce(&SimState, &mut Monster, &mut Outbox),
    ) -> Result<()> {
        let mut monster = self.backend.get(self.key(monster.into())?.slot());
        edit(&self.sim, &mut monster, &mut self.outbox);
        self.backend.put(&monster);
        self.finish_edits();
        Ok(())
    }

    /// Edits each wanted monster in the square that reaches `reach` from `centre`. A monster that is
    /// not wanted costs far less than one that the edit leaves alone.
    pub(super) fn edit_around(
        &mut self,
        centre: Point,
        reach: i32,
        is_wanted: impl Fn(&SimState, MonsterSummary) -> bool,
        mut edit: impl FnMut(&SimState, &mut Monster, &mut Outbox),
    ) {
        let is_wanted = |monster| is_wanted(&self.sim, monster);
        let area = Area::around(centre, reach);
        self.backend
            .edit_within(area, &self.sim, &is_wanted, &mut |monster| {
                edit(&self.sim, monster, &mut self.outbox)
            });
        self.finish_edits();
    }

    pub(super) fn edit_all(&mut self, edit: impl FnMut(&SimState, &mut Monster, &mut Outbox)) {
        let size = self.walls().size();
        let (middle, reach) = (Point::centre(size / 2), (size.max_element() / 2 + 1) * TILE);
        self.edit_around(middle, reach, |_, _| true, edit);
    }

    pub(super) fn finish_edits(&mut self) {
        self.sim.collect([&mut self.outbox].into_iter());
        self.view.invalidate();
    }
}

pub(super) fn put(sim: &SimState, monster: &mut Monster, outbox: &mut Outbox, to: Point) {
    (monster.body.at, monster.body.velocity) = (to, [0; 2]);
    Agent::new(sim, monster, outbox).displace();
}
