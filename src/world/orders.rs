//! Commands: orders to a group, which hold until they are done or replaced.

use super::World;
use super::formation::Formation;
use super::population::point;
use crate::base::{MonsterId, Target};
use crate::grid::Point;
use crate::model::{Command, March, Monster, Order};
use crate::rules::Agent;
use crate::{Error, Result};

impl World {
    /// Gives a group an [`Order`], which holds until it is done or replaced, whatever they sense.
    /// They carry it out at `run_speed` and by a route, with no fear, leash or swarming. Each that
    /// has no way raises `GaveUp`.
    ///
    /// A group may be commanded on every tick. The order that a monster has already changes nothing, but
    /// one that it gave up is tried again.
    ///
    /// ```
    /// # use hordekeep::{Config, EventKind, Level, Order, Vec2, World};
    /// # let mut world = World::new(Level::from_text("........")?, Config::default())?;
    /// # let skeleton = world.kind_id("skeleton").unwrap();
    /// let squad = [world.spawn(skeleton, [0.5, 0.5], 0.0)?, world.spawn(skeleton, [1.5, 0.5], 0.0)?];
    /// world.command(&squad, Order::Move(Vec2::new(6.5, 0.5)))?;
    /// let mut arrivals = 0;
    /// for _ in 0..300 {
    ///     world.step();
    ///     arrivals += world.events().iter().filter(|event| event.kind == EventKind::Arrived).count();
    /// }
    /// assert_eq!(arrivals, 2);
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a handle is stale, the target is one of the group, or the point is floor to none of them.
    /// Nothing then changes.
    pub fn command(&mut self, monsters: &[MonsterId], order: Order) -> Result<()> {
        let group = self.read_group(monsters)?;
        match order {
            Order::Move(to) | Order::AttackMove(to) => {
                let point = point(to)?;
                self.require_ground_for_any(&group, point)?;
                self.march(group, point, matches!(order, Order::AttackMove(_)));
            }
            Order::Attack(Target::Monster(target)) if monsters.contains(&target) => {
                return Err(Error::invalid(format!(
                    "monster {} cannot attack itself: leave it out of the group",
                    target.number()
                )));
            }
            Order::Attack(target) => {
                let key = self.key(target)?;
                let at = self.place_of(key);
                self.edit_group(group, |agent, _| agent.attack(key, at));
            }
            Order::Hold => self.edit_group(group, |agent, _| agent.hold_here()),
            Order::Release => self.edit_group(group, |agent, _| agent.release()),
        }
        Ok(())
    }

    /// Gives a `Move`, or an `AttackMove` if `fights` is set, to any point of the map. Monsters that
    /// cannot stand on the point gather on the floor nearby, or give up.
    #[cfg(feature = "scenario")]
    pub(crate) fn send_toward(
        &mut self,
        ids: &[MonsterId],
        point: Point,
        fights: bool,
    ) -> Result<()> {
        (self.read_group(ids)).map(|group| self.march(group, point, fights))
    }

    /// Each monster once, in the order of spawning.
    fn read_group(&self, monsters: &[MonsterId]) -> Result<Vec<Monster>> {
        let mut ids = monsters.to_vec();
        ids.sort_unstable();
        ids.dedup();
        let read = |&id: &MonsterId| Ok(self.backend.get(self.key(id.into())?.slot()));
        ids.iter().map(read).collect()
    }

    fn require_ground_for_any(&self, group: &[Monster], point: Point) -> Result<()> {
        let ground = |one: &Monster| self.require_ground(self.sim.footing(one.kind), point);
        let mut kinds = group.chunk_by(|a, b| a.kind == b.kind);
        match kinds.any(|alike| ground(&alike[0]).is_ok()) {
            true => Ok(()),
            false => group.first().map_or(Ok(()), ground),
        }
    }

    /// Sends a group to a point. Monsters that already have this order keep their places.
    fn march(&mut self, mut group: Vec<Monster>, point: Point, fights: bool) {
        let is_sent = |monster: &mut Monster| {
            matches!(self.command_of(monster), Some(Command::March(old))
                if (old.point, old.fights) == (point, fights))
        };
        let mut formation = Formation::new(&self.sim, point);
        (group.extract_if(.., is_sent)).for_each(|monster| formation.keep_place(&monster));
        let places = formation.deal(&mut group);
        let march = March {
            point,
            fights,
            is_over: false,
        };
        self.edit_group(group, |agent, index| agent.march(march, places[index]));
    }

    /// `edit` is also given each monster's index in the group.
    fn edit_group(&mut self, mut group: Vec<Monster>, edit: impl Fn(&mut Agent, usize)) {
        for (index, monster) in group.iter_mut().enumerate() {
            edit(&mut Agent::new(&self.sim, monster, &mut self.outbox), index);
            self.backend.put(monster);
        }
        self.finish_edits();
    }

    pub(super) fn command_of(&self, monster: &Monster) -> Option<Command> {
        *self.sim.extras.commands.get(monster.memory.id.slot())
    }

    /// A monster's command as the game gave it.
    pub(super) fn order_of(&self, monster: &Monster) -> Option<Order> {
        Some(match self.command_of(monster)? {
            Command::March(march) if march.fights => Order::AttackMove(march.point.to_vec2()),
            Command::March(march) => Order::Move(march.point.to_vec2()),
            Command::Attack => Order::Attack(self.sim.population.target(monster.intent.target?)),
            Command::Hold => Order::Hold,
        })
    }
}
