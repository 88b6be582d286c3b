//! Noises, which travel as a body walks: round corners, and not through rock. Water and cover
//! do not stop them.

mod direct;
mod earshot;
mod flood;
#[cfg(test)]
mod tests;

pub use self::earshot::Earshot;
use super::World;
use super::population::point;
use crate::grid::{Point, TILE};
use crate::rules::Agent;
use crate::sim::{MonsterSummary, SimState};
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
        if range == 0.0 || self.sim.map.plain().solid().is_wall(source.tile()) {
            return Ok(());
        }
        let mut earshot = std::mem::take(&mut self.earshot);
        earshot.restart(self.sim.map.plain().solid(), source, range);
        let reach = (range * TILE as f32) as i32;
        let range_of =
            |sim: &SimState, kind: u8| sim.kinds[kind].hearing.min(loudness) * TILE as f32;
        // The margin covers the rounding of a length.
        let may_hear = |sim: &SimState, monster: MonsterSummary| {
            let range = range_of(sim, monster.kind);
            // In whole numbers, since one read of both halves of a place just stored would stall.
            let (x, y) = (monster.at.x - source.x, monster.at.y - source.y);
            let is_near = i64::from(x).pow(2) + i64::from(y).pow(2) <= (range + 8.0).powi(2) as i64;
            is_near & (range > 0.0) & !monster.state.is_alert()
        };
        self.edit_around(source, reach, may_hear, |sim, monster, outbox| {
            let (walls, at) = (sim.map.plain().solid(), monster.body.at);
            if earshot.reaches(walls, at, range_of(sim, monster.kind)) {
                let way = match sim.kinds[monster.kind].shy {
                    true => earshot.way(walls, at),
                    false => source,
                };
                Agent::new(sim, monster, outbox).hear(source, way);
            }
        });
        self.earshot = earshot;
        Ok(())
    }
}
