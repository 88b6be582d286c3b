//! A game's own shots and bodies, moved through the world.

use glam::{DVec2, Vec2};

use super::World;
use super::regions::wide;
use crate::base::MonsterId;
use crate::grid::{self, TILE, TilePos, WallWalk};
use crate::limits;

/// A cast looks for bodies along this many tiles at a time, so it stops soon after the first.
const STRETCH: f64 = 6.0;

/// What a [`cast`](World::cast) met first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Where the segment first touches it.
    pub at: Vec2,
    /// Whose body it is, or `None` for a wall.
    pub monster: Option<MonsterId>,
    /// Which wall it is, or `None` for a body. At the map's edge, this is off the map.
    pub tile: Option<[i32; 2]>,
}

impl Hit {
    fn on_wall(at: DVec2, tile: TilePos) -> Self {
        Self {
            at: at.as_vec2(),
            monster: None,
            tile: Some(tile.into()),
        }
    }

    fn on_body(at: DVec2, monster: MonsterId) -> Self {
        Self {
            at: at.as_vec2(),
            monster: Some(monster),
            tile: None,
        }
    }
}

impl World {
    /// The first wall or monster's body on the segment, if there is one: a hitscan shot. Players,
    /// water and cover do not stop it.
    ///
    /// Touching counts, so a segment that starts in a body, in a wall or off the map hits at `from`.
    /// Of several that it meets at once, a wall comes first, and then the oldest monster. A segment
    /// with an end that is not finite hits nothing.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// let mut world = World::new(Level::from_text("......#")?, Config::default())?;
    /// let shot = |world: &World| world.cast([0.5, 0.5], [40.0, 0.5]).unwrap();
    /// assert_eq!((shot(&world).at.x, shot(&world).tile), (6.0, Some([6, 0])));
    /// let victim = world.spawn(world.kind_id("imp").unwrap(), [3.5, 0.5], 0.0)?;
    /// assert_eq!(shot(&world).monster, Some(victim));
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn cast(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Option<Hit> {
        self.cast_where(from, to, |_| true)
    }

    /// As [`cast`](Self::cast), but through the monsters for which `can_hit` is false, such as the
    /// one that shoots or those that the shot has already pierced.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// # let mut world = World::new(Level::from_text("......#")?, Config::default())?;
    /// # let archer = world.kind_id("archer").unwrap();
    /// let shooter = world.spawn(archer, [0.5, 0.5], 0.0)?;
    /// let victim = world.spawn(archer, [3.5, 0.5], 0.0)?;
    /// let hit = world.cast_where([0.5, 0.5], [40.0, 0.5], |id| id != shooter);
    /// assert_eq!(hit.unwrap().monster, Some(victim));
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn cast_where(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        can_hit: impl Fn(MonsterId) -> bool,
    ) -> Option<Hit> {
        self.first_hit(wide(from), wide(to), &can_hit)
    }

    fn first_hit(
        &self,
        from: DVec2,
        to: DVec2,
        can_hit: &dyn Fn(MonsterId) -> bool,
    ) -> Option<Hit> {
        if !from.is_finite() || !to.is_finite() {
            return None;
        }
        let mut walk = match WallWalk::new(self.sim.map.plain().solid(), from, to) {
            Ok(walk) => walk,
            Err(tile) => return Some(Hit::on_wall(from, tile)),
        };
        let (span, mut done) = (to - from, 0.0);
        // The map's edge ends a segment of any length.
        while done < 1.0 {
            let until = (done + STRETCH / span.length()).min(1.0);
            let wall = walk.advance(until);
            let until = wall.map_or(until, |(share, ..)| share);
            let body = self.first_body(from, span, [done, until], can_hit);
            match (body, wall) {
                (Some((share, id)), _) if share < until || wall.is_none() => {
                    return Some(Hit::on_body(from + span * share, id));
                }
                (_, Some((_, at, tile))) => return Some(Hit::on_wall(at, tile)),
                _ => done = until,
            }
        }
        None
    }

    /// The first body that the segment touches between these shares of it, and at what share.
    fn first_body(
        &self,
        from: DVec2,
        span: DVec2,
        shares: [f64; 2],
        can_hit: &dyn Fn(MonsterId) -> bool,
    ) -> Option<(f64, MonsterId)> {
        let [a, b] = shares.map(|share| from + span * share);
        let widest = f64::from(self.sim.kinds.widest_radius()) / f64::from(TILE);
        let area = self.area(a.min(b) - widest, a.max(b) + widest)?;
        let mut first = None;
        self.backend.find(&self.sim, area, &mut |slot, one| {
            let radius = f64::from(self.sim.kinds[one.kind].radius) / f64::from(TILE);
            let share = entry(span, one.at.to_dvec2() - from, radius);
            if let Some(share) = share.filter(|&share| share <= shares[1]) {
                let id = MonsterId(self.sim.population.monsters.handle(slot));
                if first.is_none_or(|first| (share, id) < first) && can_hit(id) {
                    first = Some((share, id));
                }
            }
        });
        first
    }

    /// Where a disc ends up if it takes this step from `from`, sliding along walls and water: for
    /// the game's own player. Monsters do not stop it, and no step is long enough to cross a wall.
    ///
    /// A disc that starts in a wall or off the map, as when a door shuts on it, is first moved to
    /// the nearest floor. One that is too wide for its place gets no deeper into the walls. A radius
    /// counts as at least 1/256 of a tile, and a step as at most [`limits::SLIDE`] tiles.
    ///
    /// It gives back `from` if a number is not finite, or the radius is not from 0 to
    /// [`limits::RANGE`].
    ///
    /// ```
    /// # use hordekeep::{Config, Level, Vec2, World};
    /// let world = World::new(Level::from_text("....\n####")?, Config::default())?;
    /// let end = world.slide([0.5, 0.5], [2.0, 1.0], 0.25);
    /// assert!(end.abs_diff_eq(Vec2::new(2.5, 0.75), 1e-6));
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    #[must_use = "this moves nobody; give the place to `move_player`"]
    pub fn slide(&self, from: impl Into<[f32; 2]>, step: impl Into<[f32; 2]>, radius: f32) -> Vec2 {
        let (from, step) = (wide(from), wide(step));
        if !from.is_finite() || !step.is_finite() || !(0.0..=limits::RANGE).contains(&radius) {
            return from.as_vec2();
        }
        let step = step.clamp_length_max(limits::SLIDE.into());
        grid::slide(self.walls(), from, step, radius.into()).as_vec2()
    }
}

/// At what share of `span` a point that sets out from the origin first touches a disc.
fn entry(span: DVec2, centre: DVec2, radius: f64) -> Option<f64> {
    if centre.length_squared() <= radius * radius {
        return Some(0.0);
    }
    let (ahead, aside) = (span.dot(centre), span.perp_dot(centre));
    let depth = radius * radius * span.length_squared() - aside * aside;
    (ahead > 0.0 && depth >= 0.0).then(|| (ahead - depth.sqrt()) / span.length_squared())
}
