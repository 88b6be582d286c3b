//! The monsters that the user commands.

use hordekeep::{EventKind, MonsterId, Order, Result, World};

use crate::overlays::{Figure, Shape};
use crate::palette::{SOUND, SPARK};

#[derive(Clone, Default)]
pub struct Squad {
    members: Vec<MonsterId>,
    /// Whether one of them has found no way to carry out the last order.
    has_no_way: bool,
}

impl Squad {
    /// All the monsters of a faction.
    pub fn new(world: &World, faction: &str) -> Self {
        let (all, kinds) = (world.monsters(), &world.config().kinds);
        let each = all.ids().iter().zip(all.kinds());
        let members = each.filter(|(_, kind)| kinds[kind.index()].faction == faction);
        Self {
            members: members.map(|(id, _)| *id).collect(),
            has_no_way: false,
        }
    }

    pub fn has(&self, monster: MonsterId) -> bool {
        self.members.contains(&monster)
    }

    pub fn command(&mut self, world: &mut World, order: Order) -> Result<()> {
        self.has_no_way = false;
        world.command(&self.members, order)
    }

    /// Takes in the last tick.
    pub fn update(&mut self, world: &World) {
        self.members.retain(|id| world.monster(*id).is_some());
        let mut events = world.events().iter();
        self.has_no_way |= events.any(|it| it.kind == EventKind::GaveUp && self.has(it.monster));
    }

    /// Rings each of them, and what they were sent to.
    pub fn draw(&self, world: &World, shapes: &mut Vec<Shape>) {
        let members = self.members.iter().filter_map(|id| world.monster(*id));
        let mut goal = None;
        for member in members {
            shapes.push(Shape::new(Figure::Disc(member.position, 0.7), SOUND, 0.5));
            goal = goal.or(match member.command {
                Some(Order::Move(to)) => Some((to, "move")),
                Some(Order::AttackMove(to)) => Some((to, "attack")),
                Some(Order::Attack(_)) => member.goal.map(|at| (at, "target")),
                _ => None,
            });
        }
        if let Some((at, word)) = goal {
            let (word, colour) = match self.has_no_way {
                true => ("no way", SPARK),
                false => (word, SOUND),
            };
            let figures = [Figure::Ring(at, 0.6), Figure::Label(at, word)];
            shapes.extend(figures.map(|figure| Shape::new(figure, colour, 1.0)));
        }
    }
}
