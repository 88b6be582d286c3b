//! The monsters in a circle or a rectangle.

use glam::{DVec2, Vec2};

use super::ordered::Ordered;
use super::read::velocity;
use super::{KindId, World};
use crate::base::MonsterId;
use crate::grid::{Point, TILE, angle};
use crate::model::State;
use crate::sim::{Area, MonsterSummary};

/// More than a place moves by when it is rounded to `f32`, in tiles.
const ROUNDING: f64 = 1.0 / 256.0;

/// A monster that a query has found: its row of [`Monsters`](crate::Monsters).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MonsterView {
    /// Its handle.
    pub id: MonsterId,
    /// Its kind.
    pub kind: KindId,
    /// The number given to [`World::set_user_data`].
    pub user_data: u64,
    /// Its centre, in tiles.
    pub position: Vec2,
    /// Its velocity over the last tick, in tiles a second.
    pub velocity: Vec2,
    /// Its facing, in degrees from 0 to 360.
    pub facing: f32,
    /// What it is doing.
    pub state: State,
}

impl World {
    /// The monsters whose centre is within `radius` of `centre`, the rim included. There are none if
    /// the radius is negative, the centre is not finite, or a number is NaN.
    ///
    /// Like every query, it allocates nothing, sees every edit so far, and costs by what is near.
    /// The order depends on nothing but the world's state, so it is the same on any
    /// [`Execution`](crate::Execution), and after a save and a load.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// # let mut world = World::new(Level::from_text("........")?, Config::default())?;
    /// # let skeleton = world.kind_id("skeleton").unwrap();
    /// let near = world.spawn(skeleton, [1.5, 0.5], 0.0)?;
    /// world.spawn(skeleton, [6.5, 0.5], 0.0)?;
    /// let caught: Vec<_> = world.monsters_in_circle([2.5, 0.5], 3.0).map(|one| one.id).collect();
    /// assert_eq!(caught, [near]);
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn monsters_in_circle<P: Into<[f32; 2]>>(
        &self,
        centre: P,
        radius: f32,
    ) -> impl Iterator<Item = MonsterView> + use<'_, P> {
        let (centre, radius) = (wide(centre), f64::from(radius));
        let reach = if radius >= 0.0 { radius } else { f64::NAN };
        Ordered::new(self, self.area(centre - reach, centre + reach))
            .filter(move |(_, one)| {
                wide(one.at.to_vec2()).distance_squared(centre) <= radius * radius
            })
            .map(|one| self.view_of(one))
    }

    /// The monsters whose centre is from `min` to `max`, the edges included: what a camera shows.
    /// There are none if `min` is past `max` along either axis, or a number is NaN. The order is as
    /// for [`monsters_in_circle`](Self::monsters_in_circle).
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// # let mut world = World::new(Level::from_text("........")?, Config::default())?;
    /// # world.spawn(world.kind_id("skeleton").unwrap(), [1.5, 0.5], 0.0)?;
    /// for monster in world.monsters_in_rect([0.0, 0.0], [32.0, 18.0]) {
    ///     println!("draw entity {} at {}", monster.user_data, monster.position);
    /// }
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn monsters_in_rect<P: Into<[f32; 2]>, Q: Into<[f32; 2]>>(
        &self,
        min: P,
        max: Q,
    ) -> impl Iterator<Item = MonsterView> + use<'_, P, Q> {
        let (min, max) = (Vec2::from(min.into()), Vec2::from(max.into()));
        Ordered::new(self, self.area(wide(min), wide(max)))
            .filter(move |(_, one)| {
                (one.at.to_vec2().cmpge(min) & one.at.to_vec2().cmple(max)).all()
            })
            .map(|one| self.view_of(one))
    }

    /// A box of tiles with a margin for rounding, unless it is empty.
    pub(super) fn area(&self, min: DVec2, max: DVec2) -> Option<Area> {
        let size = DVec2::from(self.map_size().map(|side| side as f64));
        let corner = |at: DVec2| {
            let units = (at.clamp(DVec2::ZERO, size) * f64::from(TILE)).as_ivec2();
            Point::new(units.x, units.y)
        };
        (min.cmple(max).all()).then(|| [min - ROUNDING, max + ROUNDING].map(corner).into())
    }

    #[inline]
    fn view_of(&self, (slot, found): (usize, MonsterSummary)) -> MonsterView {
        MonsterView {
            id: MonsterId(self.sim.population.monsters.handle(slot)),
            kind: KindId(found.kind),
            user_data: *self.user_data.get(slot),
            position: found.at.to_vec2(),
            velocity: velocity(found.velocity),
            facing: angle::to_degrees(found.facing),
            state: found.state,
        }
    }
}

/// A game's point in `f64`, where no sum or square of such numbers overflows.
#[inline]
pub(super) fn wide(at: impl Into<[f32; 2]>) -> DVec2 {
    Vec2::from(at.into()).as_dvec2()
}
