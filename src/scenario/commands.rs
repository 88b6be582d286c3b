//! The commands that a scenario gives by the clock. It names monsters and players by their ids.

use serde::{Deserialize, Serialize};

use crate::grid::{Point, Walls};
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
    /// target is gone. A file cannot know what will stand on a point by then, so no point is refused.
    pub fn give(&self, world: &mut World) -> Result<()> {
        let is_named = |&id: &MonsterId| match &self.group {
            Group::All => true,
            Group::Kind(kind) => world.kind_of(id).is_some_and(|own| own.0 == *kind),
            Group::Ids(ids) => ids.contains(&id.number()),
        };
        let mut group = Vec::from_iter(world.monsters().ids().iter().copied().filter(is_named));
        match self.task {
            Task::Move(to) => world.send_toward(&group, to, false),
            Task::AttackMove(to) => world.send_toward(&group, to, true),
            Task::Attack(who) => who.find(world).map_or(Ok(()), |target| {
                group.retain(|&id| target != id.into());
                world.command(&group, Order::Attack(target))
            }),
            Task::Hold => world.command(&group, Order::Hold),
            Task::Release => world.command(&group, Order::Release),
        }
    }

    /// Whether one read from a snapshot is safe to give.
    pub fn is_sound(&self, walls: &Walls) -> bool {
        match self.task {
            Task::Move(to) | Task::AttackMove(to) => walls.contains(to.tile()),
            _ => true,
        }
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
