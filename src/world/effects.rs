//! Knock-back and changes of speed.

use glam::{DVec2, Vec2};

use super::World;
use crate::base::MonsterId;
use crate::grid::TILE;
use crate::model::{Effect, TICKS_PER_SECOND};
use crate::rules::Agent;
use crate::{Error, Result, limits};

impl World {
    /// Knocks a monster back. `velocity`, in tiles a second, is added to its own and to any earlier
    /// push, and fades evenly to nothing in 0.4 s, so it carries the monster a fifth of a second's
    /// worth: about 2 tiles for a push of 10. The body slides along walls, and never crosses one.
    ///
    /// A push may exceed `run_speed`, but any harder than [`limits::PUSH_SPEED`] counts as that.
    /// Mass and the speed scale do not change it. The monster goes on sensing and acting, unless
    /// you also [`stun`](Self::stun) it.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// let mut world = World::new(Level::from_fn(20, 5, |_, _| false)?, Config::default())?;
    /// let imp = world.spawn(world.kind_id("imp").unwrap(), [5.0, 2.5], 0.0)?;
    /// world.push(imp, [10.0, 0.0])?;
    /// (0..30).for_each(|_| world.step());
    /// assert_eq!(world.monster(imp).unwrap().position.x.round(), 7.0);
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the handle is stale, or the velocity is not finite.
    pub fn push(&mut self, monster: MonsterId, velocity: impl Into<[f32; 2]>) -> Result<()> {
        let velocity = Vec2::from(velocity.into());
        if !velocity.is_finite() {
            return Err(Error::invalid(format!(
                "a push of {velocity}: must be a finite number of tiles a second"
            )));
        }
        // The square of a huge `f32` needs an `f64`.
        let velocity = DVec2::from(velocity).clamp_length_max(limits::PUSH_SPEED.into());
        let step = velocity * f64::from(TILE) / f64::from(TICKS_PER_SECOND);
        self.change_effect(monster, |effect| effect.pushed(step.as_vec2()))
    }

    /// Multiplies a monster's `walk_speed` and `run_speed` until the next such call: 0.5 slows it,
    /// 0 roots it to the spot, and 1 puts it back. Neither goes above [`limits::SPEED`]. It turns,
    /// senses and attacks as before, and does not give up a goal for being slow.
    ///
    /// # Errors
    /// If the handle is stale, or the scale is not from 0 to [`limits::SPEED_SCALE`].
    pub fn set_speed_scale(&mut self, monster: MonsterId, scale: f32) -> Result<()> {
        if !(0.0..=limits::SPEED_SCALE).contains(&scale) {
            return Err(Error::invalid(format!(
                "a speed scale of {scale}: must be from 0 to {}",
                limits::SPEED_SCALE
            )));
        }
        self.change_effect(monster, |effect| effect.scaled(scale.abs()))
    }

    pub(super) fn change_effect(
        &mut self,
        monster: MonsterId,
        change: impl FnOnce(Effect) -> Effect,
    ) -> Result<()> {
        let slot = self.key(monster.into())?.slot();
        let old = self.sim.effects.get(slot);
        let new = change(old);
        if new != old {
            self.sim.effects.set(slot, new);
            // Only its memory changes, so what a renderer has read stays good.
            let mut monster = self.backend.get(slot);
            Agent::new(&self.sim, &mut monster, &mut self.outbox).allow_for(old, new);
            self.backend.put(&monster);
        }
        Ok(())
    }
}
