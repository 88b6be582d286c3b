//! `[[command]]`: an order to some monsters at a tick.

use super::map::{require_floor, require_on_map};
use super::read::Table;
use super::tree::{Citation, Node};
use crate::scenario::commands::{Directive, Group, Task, Who};
use crate::scenario::script::{Action, Cue};
use crate::{Result, World, limits};

/// One `[[command]]`, and where it stands in the file.
#[derive(Clone, Debug)]
pub struct Written {
    pub directive: Directive,
    citation: Citation,
}

impl Written {
    pub(super) fn read(node: &Node, kinds: &[&str]) -> Result<Self> {
        let table = node.table(&["tick", "order", "to", "target", "monsters", "kind"])?;
        let tick = table.require("tick", "120")?.whole(limits::TICKS)?;
        let group = match (table.get("monsters"), table.get("kind")) {
            (Some(_), Some(kind)) => {
                return Err((kind.citation).error("give `monsters` or `kind`, and not both"));
            }
            (Some(ids), None) => Group::Ids(ids.list()?.iter().map(id).collect::<Result<_>>()?),
            (None, Some(kind)) => Group::Kind(kind.one_of("kind", kinds)? as u8),
            (None, None) => Group::All,
        };
        let task = task(&table)?;
        Ok(Self {
            directive: Directive { tick, group, task },
            citation: node.citation.clone(),
        })
    }

    /// Refuses an id that the set-up has not given out, and a point that none of the group could
    /// ever stand on.
    pub fn check(&self, world: &World, cues: &[Cue]) -> Result<()> {
        let Directive { group, task, .. } = &self.directive;
        let require = |noun: &str, id: u64, count: usize| match id < count as u64 {
            true => Ok(()),
            false => Err(self.citation.error(format_args!(
                "there is no {noun} {id}: ids count from 0, and the scenario starts with {count}"
            ))),
        };
        let require_monster = |id| require("monster", id, world.monster_count());
        if let Group::Ids(ids) = group {
            ids.iter().copied().try_for_each(require_monster)?;
        }
        match *task {
            Task::Attack(Who::Monster(id)) => require_monster(id),
            Task::Attack(Who::Player(id)) => require("player", id, world.player_count()),
            Task::Move(to) | Task::AttackMove(to) => {
                let (tile, kinds) = (to.tile(), 0..world.config().kinds.len());
                let mut crossed = kinds.map(|kind| world.footing(kind).mobility.crosses);
                let is_door =
                    |cue: &Cue| matches!(cue.action, Action::Door { .. }) && cue.at.tile() == tile;
                let may_be_floor = crossed.any(|it| it.contains(world.terrain(tile.x, tile.y)))
                    || cues.iter().any(is_door);
                match may_be_floor {
                    true => require_on_map(world.walls(), tile, &self.citation),
                    false => require_floor(world.walls(), tile, &self.citation),
                }
            }
            Task::Hold | Task::Release => Ok(()),
        }
    }
}

fn task(table: &Table) -> Result<Task> {
    let order = table.require("order", "\"move\"")?;
    let orders = ["move", "attack-move", "attack", "hold", "release"];
    let to = || table.require("to", "[9.5, 1.5]")?.point();
    let (task, key) = match orders[order.one_of("order", &orders)?] {
        "move" => (Task::Move(to()?), "to"),
        "attack-move" => (Task::AttackMove(to()?), "to"),
        "attack" => (
            Task::Attack(who(table.require("target", TARGET)?)?),
            "target",
        ),
        "hold" => (Task::Hold, ""),
        _ => (Task::Release, ""),
    };
    let unused = ["to", "target"].into_iter().filter(|other| *other != key);
    match unused.filter_map(|key| table.get(key)).next() {
        Some(node) => Err((node.citation).error("this order has no use for it: leave it out")),
        None => Ok(task),
    }
}

const TARGET: &str = "{ player = 0 }";

fn who(node: &Node) -> Result<Who> {
    let table = node.table(&["player", "monster"])?;
    match (table.read("player", id)?, table.read("monster", id)?) {
        (Some(player), None) => Ok(Who::Player(player)),
        (None, Some(monster)) => Ok(Who::Monster(monster)),
        _ => Err((node.citation).error(format_args!("must be {TARGET} or {{ monster = 0 }}"))),
    }
}

fn id(node: &Node) -> Result<u64> {
    node.whole(limits::MONSTERS as u64)
}
