//! Reading a world: its monsters and its players.

use bytemuck::NoUninit;
use glam::Vec2;

use super::population::point;
use super::{Monsters, World};
use crate::Result;
use crate::base::{MonsterId, PlayerId, Target, TargetKey};
use crate::grid::{Point, TILE, angle};
use crate::model::{Crumb, Errand, Gait, Monster, Order, Sense, State, TICKS_PER_SECOND};

/// Names one of a world's kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, NoUninit)]
#[repr(transparent)]
pub struct KindId(pub(crate) u8);

impl KindId {
    /// Its place in [`Config::kinds`](crate::Config::kinds).
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// One monster, and why it does what it does.
///
/// ```
/// # use hordekeep::{Config, Level, Sense, World};
/// # let mut world = World::new(Level::from_text("........")?, Config::default())?;
/// # let skeleton = world.kind_id("skeleton").unwrap();
/// let monster = world.spawn(skeleton, [1.5, 0.5], 0.0)?;
/// let player = world.add_player([6.5, 0.5])?;
/// world.step();
/// let info = world.monster(monster).unwrap();
/// assert_eq!((info.target, info.sense), (Some(player.into()), Sense::Sight));
/// # Ok::<(), hordekeep::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MonsterInfo {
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
    /// Whom it hunts or fears.
    pub target: Option<Target>,
    /// How it knew of that target in the last tick.
    pub sense: Sense,
    /// Where it last saw that target, smelled its crumb, or was told that it was.
    pub last_detected: Option<Vec2>,
    /// The end of its journey, or the point that it chases, tracks, searches or watches.
    pub goal: Option<Vec2>,
    /// Whether it stands waiting for the planner.
    pub is_waiting: bool,
    /// What it was last [commanded](World::command) to do, until it is released.
    pub command: Option<Order>,
}

impl World {
    /// The kind with this name.
    pub fn kind_id(&self, name: &str) -> Option<KindId> {
        self.config
            .kinds
            .iter()
            .position(|kind| kind.name == name)
            .map(|index| KindId(index as u8))
    }

    /// How many monsters are alive.
    pub fn monster_count(&self) -> usize {
        self.sim.population.monsters.len()
    }

    /// Whether a monster or a player is still there. It costs far less than reading one.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn check_alive(&self, who: impl Into<Target>) -> Result<()> {
        self.key(who.into()).map(drop)
    }

    /// Where [`spawn`](Self::spawn) or [`teleport`](Self::teleport) would put a monster of this kind.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// let world = World::new(Level::from_text("#..")?, Config::default())?;
    /// let imp = world.kind_id("imp").unwrap();
    /// assert!(world.place_for(imp, [1.0, 0.5])?.x >= 1.25);
    /// assert!(world.place_for(imp, [0.5, 0.5]).is_err());
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If they would refuse the place or the kind.
    pub fn place_for(&self, kind: KindId, at: impl Into<[f32; 2]>) -> Result<Vec2> {
        Ok(self.place_body(point(at)?, self.own_kind(kind)?)?.to_vec2())
    }

    /// How many players there are.
    pub fn player_count(&self) -> usize {
        self.sim.population.players.slots.len()
    }

    /// All the monsters. The first call after a change copies them out of the engine's columns.
    pub fn monsters(&self) -> &Monsters {
        self.view.get(|view| view.refill(self))
    }

    /// One monster, or `None` if the handle is stale.
    pub fn monster(&self, id: MonsterId) -> Option<MonsterInfo> {
        let monster @ Monster {
            kind, body, intent, ..
        } = self.record(id)?;
        Some(MonsterInfo {
            kind: KindId(kind),
            user_data: *self.user_data.get(id.0.slot()),
            position: body.at.to_vec2(),
            velocity: velocity(body.velocity),
            facing: angle::to_degrees(body.facing),
            state: intent.state,
            target: intent.target.map(|key| self.sim.population.target(key)),
            sense: intent.sense,
            last_detected: (intent.target.filter(|_| intent.state != State::Swarm))
                .map(|_| intent.aim.to_vec2()),
            goal: self.goal_of(&monster).map(Point::to_vec2),
            is_waiting: intent.gait == Gait::Wait,
            command: self.order_of(&monster),
        })
    }

    /// The points that a walking monster has yet to pass, nearest first; of a very long route, the
    /// next 255 or fewer. Empty for any other monster, and for a stale handle.
    pub fn route_of(&self, id: MonsterId) -> Vec<Vec2> {
        let Some(monster) = self.record(id) else {
            return Vec::new();
        };
        let (route, footing) = (
            self.sim.planner.route(id.0.slot()),
            self.sim.footing(monster.kind),
        );
        let legs = monster.leg().map_or(0..0, |leg| leg..route.len());
        legs.map(|leg| footing.from_cells(route.point(leg)).to_vec2())
            .collect()
    }

    /// Where a player is, or `None` if the handle is stale.
    pub fn player_position(&self, id: PlayerId) -> Option<Vec2> {
        self.key(id.into())
            .ok()
            .map(|key| self.sim.population.players.at(key.slot()).to_vec2())
    }

    /// Where a monster or a player is, unrounded, or `None` if the handle is stale. The engine keeps
    /// places to 1/65,536 of a tile, which an `f32` holds only for the first 256 tiles.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// # let mut world = World::new(Level::from_text("........")?, Config::default())?;
    /// # let skeleton = world.kind_id("skeleton").unwrap();
    /// let monster = world.spawn(skeleton, [1.25, 0.5], 0.0)?;
    /// world.order(monster, [6.5, 0.5])?;
    /// assert_eq!(world.exact_position(monster), Some([1.25, 0.5]));
    /// assert_eq!(world.exact_goal(monster), Some([6.5, 0.5]));
    /// world.step();
    /// for event in world.events() {
    ///     println!("{} at {:?}", event.kind.name(), event.exact_at());
    /// }
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn exact_position(&self, who: impl Into<Target>) -> Option<[f64; 2]> {
        let key = self.key(who.into()).ok()?;
        Some(self.place_of(key).to_dvec2().into())
    }

    /// [`MonsterInfo::goal`], unrounded. `None` also if the handle is stale.
    pub fn exact_goal(&self, id: MonsterId) -> Option<[f64; 2]> {
        Some(self.goal_of(&self.record(id)?)?.to_dvec2().into())
    }

    /// A march ends at the monster's own place, wherever its route leads for now.
    fn goal_of(&self, monster: &Monster) -> Option<Point> {
        match monster.memory.activity.journey().map(|it| it.errand) {
            Some(Errand::March) => Some(self.sim.extras.posts.get(monster.memory.id.slot()).at),
            _ => monster.goal(),
        }
    }

    /// The players and their places, in no particular order.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, Vec2)> + '_ {
        let players = &self.sim.population.players;
        players.slots.live_slots().map(|slot| {
            (
                PlayerId(players.slots.handle(slot)),
                players.at(slot).to_vec2(),
            )
        })
    }

    /// Someone's live breadcrumbs, newest first, each with its age in seconds.
    pub fn trail_of(&self, owner: impl Into<Target>) -> Vec<(Vec2, f32)> {
        let crumbs = self
            .key(owner.into())
            .map(|key| self.crumbs(key))
            .unwrap_or_default();
        let age = |tick: u32| (self.tick() - tick) as f32 / TICKS_PER_SECOND as f32;
        crumbs
            .iter()
            .map(|crumb| (crumb.at.to_vec2(), age(crumb.tick)))
            .collect()
    }

    /// How many monsters have asked for a route and not yet been served.
    pub fn waiting_for_route(&self) -> usize {
        self.sim.planner.waiting()
    }

    /// How many requests for routes have been served after each number of ticks: at index 0 those
    /// that did not wait. It counts from when the world was made or loaded.
    pub fn route_waits(&self) -> &[u64] {
        self.sim.planner.waits()
    }

    /// Each of [`State::ALL`] with the number of monsters in it. It is one pass over the monsters.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// # let mut world = World::new(Level::from_text("........")?, Config::default())?;
    /// # let skeleton = world.kind_id("skeleton").unwrap();
    /// world.spawn(skeleton, [1.5, 0.5], 0.0)?;
    /// world.step();
    /// for (state, count) in world.state_counts() {
    ///     println!("{count} in {}", state.name());
    /// }
    /// let served: u64 = world.route_waits().iter().sum();
    /// println!("{served} routes served, and {} to come", world.waiting_for_route());
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn state_counts(&self) -> impl ExactSizeIterator<Item = (State, usize)> + use<> {
        let counts = self.backend.state_counts(&self.sim);
        State::ALL.iter().copied().zip(counts)
    }

    /// How many monsters the world's tables have room for. It never falls.
    #[cfg(feature = "scenario")]
    pub(crate) fn monster_slots(&self) -> usize {
        self.sim.population.monsters.capacity()
    }

    pub(super) fn place_of(&self, key: TargetKey) -> Point {
        if key.is_player() {
            self.sim.population.players.at(key.slot())
        } else {
            self.backend.get(key.slot()).body.at
        }
    }

    pub(super) fn crumbs(&self, owner: TargetKey) -> Vec<Crumb> {
        self.backend.trail(owner, self.tick())
    }

    pub(super) fn record(&self, id: MonsterId) -> Option<Monster> {
        self.sim
            .population
            .monsters
            .contains(id.0)
            .then(|| self.backend.get(id.0.slot()))
    }
}

/// A tick's step in tiles a second.
#[inline]
pub(super) fn velocity([x, y]: [i16; 2]) -> Vec2 {
    Vec2::new(x.into(), y.into()) * (TICKS_PER_SECOND as f32 / TILE as f32)
}
