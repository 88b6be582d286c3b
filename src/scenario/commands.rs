//! The commands that a scenario gives by the clock. It names monsters and players by their ids.

use serde::{Deserialize, Serialize};

use crate::grid::Point;
use crate::{MonsterId, Order, Result, Target, World};

/// A command that is given as a tick begins.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Directive {
    pub tick: u32,
    pub group: Group,
    pub task: Task,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Group {
    All,
    Kind(u8),
    Ids(std::collections::BTreeSet<u64>),
}

/// An [`Order`], as a scenario keeps it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Task {
    Move(Point),
    AttackMove(Point),
    Attack(Who),
    Hold,
    Release,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Who {
    Player(u64),
    Monster(u64),
}

impl Directive {
    /// Commands those of the group that are alive, and are not the target. It does nothing if the
    /// target is gone.
    pub fn give(&self, world: &mut World) -> Result<()> {
        let order = match self.task {
            Task::Move(to) => Order::Move(to.to_vec2()),
            Task::AttackMove(to) => Order::AttackMove(to.to_vec2()),
            Task::Attack(who) => match who.find(world) {
                Some(target) => Order::Attack(target),
                None => return Ok(()),
            },
            Task::Hold => Order::Hold,
            Task::Release => Order::Release,
        };
        let is_named = |&id: &MonsterId| match &self.group {
            Group::All => true,
            Group::Kind(kind) => world.kind_of(id).is_some_and(|own| own.0 == *kind),
            Group::Ids(ids) => ids.contains(&id.number()),
        };
        let named = world.monsters().ids().iter().copied().filter(is_named);
        let group = Vec::from_iter(named.filter(|&id| order != Order::Attack(id.into())));
        (world.command(&group, order))
            .map_err(|error| error.at(format_args!("the command at tick {}", self.tick)))
    }
}

impl Who {
    fn find(self, world: &World) -> Option<Target> {
        match self {
            Self::Player(number) => {
                let mut players = world.players().map(|(id, _)| id);
                players.find(|id| id.number() == number).map(Target::from)
            }
            Self::Monster(number) => {
                let mut monsters = world.monsters().ids().iter().copied();
                monsters.find(|id| id.number() == number).map(Target::from)
            }
        }
    }
}
