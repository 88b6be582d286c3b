//! Changing what a monster is, and what it does when calm.

use super::kinds::refit;
use super::population::{facing_of, point, require_room};
use super::{KindId, World};
use crate::base::{MonsterId, TargetKey};
use crate::grid::Point;
use crate::rules::Agent;
use crate::{Error, Result, limits};

impl World {
    /// Turns a monster at once: 0 is +x, and 90 is +y. A guard that is idle keeps this as the facing
    /// of its post.
    ///
    /// # Errors
    /// If the handle is stale, or the number is not finite.
    pub fn face(&mut self, monster: MonsterId, degrees: f32) -> Result<()> {
        let facing = facing_of(degrees.into())?;
        self.edit(monster, |sim, monster, outbox| {
            monster.body.facing = facing;
            Agent::new(sim, monster, outbox).turned();
        })
    }

    /// Makes a monster one of another kind. It keeps its handle, user data, round and speed scale,
    /// any order, push or stun, and a target that the new kind hunts or fears. It stops walking, is
    /// put just clear of any wall, and starts a new trail. If it had no post and now needs one, that
    /// is where it stands.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// # let mut world = World::new(Level::from_text("........")?, Config::default())?;
    /// # let skeleton = world.kind_id("skeleton").unwrap();
    /// let (monster, imp) = (world.spawn(skeleton, [1.5, 0.5], 0.0)?, world.kind_id("imp").unwrap());
    /// world.set_kind(monster, imp)?;
    /// world.face(monster, 180.0)?;
    /// assert_eq!(world.monster(monster).map(|one| (one.kind, one.facing)), Some((imp, 180.0)));
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the handle is stale, or the kind is of another world or fits nowhere.
    pub fn set_kind(&mut self, monster: MonsterId, kind: KindId) -> Result<()> {
        let (key, kind) = (self.key(monster.into())?, self.own_kind(kind)?);
        let old_kind = self.sim.population.kind_by_slot[key.slot()];
        if kind == old_kind {
            return Ok(());
        }
        require_room(
            self.sim.footing(kind),
            &self.config.kinds[usize::from(kind)],
        )?;
        let old = self.sim.kinds[old_kind].clone();
        if old.leaves_trail {
            self.backend.close_trail(key, self.sim.tick);
        }
        self.sim.population.set_kind(key.slot(), kind);
        self.edit(monster, |sim, monster, outbox| {
            (monster.kind, monster.body.velocity) = (kind, [0; 2]);
            refit(
                sim,
                monster,
                outbox,
                &old,
                old.footing != sim.kinds[kind].footing,
            );
            Agent::new(sim, monster, outbox).change_kind();
        })?;
        if self.sim.kinds[kind].leaves_trail {
            let schedule = self.backend.get(key.slot()).schedule();
            (self.backend).open_trail(TargetKey::monster(key.slot()), schedule, &[]);
        }
        Ok(())
    }

    /// Gives a monster a round. While calm it patrols these stops in order, from the first, for
    /// ever, and raises `Arrived` within a tile of each. It passes over one that it cannot reach.
    /// With no stops it goes back to what its kind does.
    ///
    /// ```
    /// # use hordekeep::{Config, EventKind, Level, World};
    /// # let mut world = World::new(Level::from_text("........")?, Config::default())?;
    /// # let skeleton = world.kind_id("skeleton").unwrap();
    /// let sentry = world.spawn(skeleton, [1.5, 0.5], 0.0)?;
    /// world.set_round(sentry, [[4.5, 0.5], [1.5, 0.5]])?;
    /// let mut stops = Vec::new();
    /// while stops.len() < 3 && world.tick() < 1_000 {
    ///     world.step();
    ///     let arrivals = world.events().iter().filter(|event| event.kind == EventKind::Arrived);
    ///     stops.extend(arrivals.map(|event| event.at.x));
    /// }
    /// assert_eq!(stops, [4.5, 1.5, 4.5]);
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the handle is stale, a stop is not floor to its kind, or there are more than
    /// [`limits::ROUND_STOPS`].
    pub fn set_round<P: Into<[f32; 2]>>(
        &mut self,
        monster: MonsterId,
        stops: impl IntoIterator<Item = P>,
    ) -> Result<()> {
        let stops = stops.into_iter().take(limits::ROUND_STOPS + 1).map(point);
        self.set_round_of(monster, stops.collect::<Result<_>>()?)
    }

    pub(crate) fn set_round_of(&mut self, monster: MonsterId, stops: Box<[Point]>) -> Result<()> {
        let (slot, limit) = (self.key(monster.into())?.slot(), limits::ROUND_STOPS);
        if stops.len() > limit {
            return Err(Error::invalid(format!("a round has at most {limit} stops")));
        }
        for (index, &stop) in stops.iter().enumerate() {
            (self.require_ground(self.footing_of(monster)?, stop))
                .map_err(|error| error.at(format_args!("stop {}", index + 1)))?;
        }
        self.sim.extras.rounds.set(slot, stops);
        self.edit(monster, |sim, monster, outbox| {
            Agent::new(sim, monster, outbox).restart_round();
        })
    }
}
