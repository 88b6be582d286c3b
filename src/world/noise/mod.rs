//! Noises, which travel as a body walks: round corners, and not through rock. Water and cover
//! do not stop them.

mod earshot;
mod flood;
#[cfg(test)]
mod tests;

pub use self::earshot::Earshot;
use self::earshot::Listener;
use super::World;
use super::population::point;
use crate::grid::{Point, TILE};
use crate::rules::Agent;
use crate::{Error, Result, limits};

impl World {
    /// Makes a noise. A calm monster hears it if the walk to it is within both `loudness` and its
    /// kind's `hearing`, in tiles. A hunter then goes to look, and the shy turn to face the way.
    /// Nobody hears a noise made inside a wall.
    ///
    /// # Errors
    /// If the place is not finite, or the loudness is not from 0 to [`limits::RANGE`].
    pub fn make_noise(&mut self, at: impl Into<[f32; 2]>, loudness: f32) -> Result<()> {
        self.make_noise_at(point(at)?, loudness)
    }

    pub(crate) fn make_noise_at(&mut self, source: Point, loudness: f32) -> Result<()> {
        if !(0.0..=limits::RANGE).contains(&loudness) {
            let limit = limits::RANGE;
            return Err(Error::invalid(format!(
                "a loudness of {loudness}: must be from 0 to {limit} tiles"
            )));
        }
        let keenest = self
            .sim
            .kinds
            .iter()
            .map(|params| params.hearing)
            .fold(0.0, f32::max);
        let range = loudness.min(keenest);
        if range == 0.0 || self.sim.terrain.solid().is_wall(source.tile()) {
            return Ok(());
        }
        let mut earshot = std::mem::take(&mut self.earshot);
        earshot.restart(self.sim.terrain.solid(), source, range);
        let reach = (range * TILE as f32) as i32;
        self.edit_around(source, reach, |sim, monster, outbox| {
            let params = &sim.kinds[monster.kind];
            let listener = Listener {
                at: monster.body.at,
                range: params.hearing.min(loudness) * TILE as f32,
                needs_way: params.shy,
            };
            if listener.range > 0.0
                && let Some(way) = earshot.hear(sim.terrain.solid(), listener)
            {
                Agent::new(sim, monster, outbox).hear(source, way);
            }
        });
        self.earshot = earshot;
        Ok(())
    }
}
