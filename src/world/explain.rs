//! Why a monster does what it does, in words.

use glam::Vec2;

use super::{MonsterInfo, World};
use crate::model::Activity;
use crate::{Kind, MonsterId, Order, PlayerId, Sense, State, Target};

/// What [`World::explain`] says of a monster. The words are English, are meant for people, and may
/// change in any release. A program reads the same facts from [`MonsterInfo`].
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The monster's kind and number, such as `skeleton 3`.
    pub name: String,
    /// What it is doing.
    pub state: State,
    /// Why, in a sentence or two.
    pub motive: &'static str,
    /// Labels and values: its faction and speed and, where it has them, its command, its target, the
    /// point where it last detected that target, and its goal.
    pub facts: Vec<(&'static str, String)>,
}

impl World {
    /// Why a monster does what it does, for an inspector or a log. The player `you`, if there is
    /// one, is called "you". It gives `None` if the monster's handle is stale.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// # let mut world = World::new(Level::from_text("........")?, Config::default())?;
    /// # let skeleton = world.kind_id("skeleton").unwrap();
    /// let monster = world.spawn(skeleton, [1.5, 0.5], 0.0)?;
    /// let player = world.add_player([6.5, 0.5])?;
    /// world.step();
    /// let why = world.explain(monster, Some(player)).unwrap();
    /// assert!(why.motive.starts_with("It sees its target"));
    /// assert!(why.facts.contains(&("target", "you".into())));
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn explain(&self, id: MonsterId, you: Option<PlayerId>) -> Option<Explanation> {
        let monster = self.monster(id)?;
        let kind_of = |id| Some(&self.config().kinds[self.monster(id)?.kind.index()]);
        let name = |id| Some(format!("{} {}", kind_of(id)?.name, MonsterId::number(id)));
        let target = monster.target.and_then(|target| match target {
            Target::Player(player) if Some(player) == you => Some("you".into()),
            Target::Player(player) => Some(format!("player {}", player.number())),
            Target::Monster(other) => name(other),
        });
        let place = |at: Vec2| {
            let distance = at.distance(monster.position);
            format!("{:.1}, {:.1} ({distance:.1} away)", at.x, at.y)
        };
        let command = |order| match order {
            Order::Move(to) => format!("move to {}", place(to)),
            Order::AttackMove(to) => format!("attack-move to {}", place(to)),
            Order::Attack(_) => "attack".into(),
            Order::Hold | Order::Release => "hold".into(),
        };
        let speed = format!("{:.1} tiles a second", monster.velocity.length());
        let facts = [
            ("faction", Some(kind_of(id)?.faction.clone())),
            ("speed", Some(speed)),
            ("command", monster.command.map(command)),
            ("target", target),
            ("last detected", monster.last_detected.map(place)),
            ("goal", monster.goal.map(place)),
        ];
        let known = |(label, value): (_, Option<_>)| Some((label, value?));
        Some(Explanation {
            name: name(id)?,
            state: monster.state,
            motive: duty(&monster, self.record(id)?.memory.activity)
                .unwrap_or(motive(&monster, kind_of(id)?)),
            facts: facts.into_iter().filter_map(known).collect(),
        })
    }
}

/// What a commanded monster does, where that is not what any other would do.
fn duty(monster: &MonsterInfo, activity: Activity) -> Option<&'static str> {
    Some(match (monster.command?, monster.state) {
        (_, State::Stunned) => return None,
        _ if matches!(activity, Activity::Breach(_)) => {
            "Its way leads through a tile that it can break, so it attacks that."
        }
        (Order::Attack(_), _) => {
            "It was commanded to attack this target, seen or not, and no other."
        }
        (Order::Move(_), State::Patrol) => {
            "It runs to the place that it was sent to, and ignores everyone."
        }
        (Order::AttackMove(_), State::Patrol) => {
            "It runs to the place that it was sent to, and will fight anyone on the way."
        }
        (Order::AttackMove(_), State::Idle) => "It guards the place that it was sent to.",
        (Order::AttackMove(_), _) => return None,
        (_, State::Patrol) => "It must hold its place, but was pushed off it, so it runs back.",
        (_, State::Idle) => "It holds its place until its next command.",
        _ => "It holds its place, faces its target, and attacks if that is within reach.",
    })
}

fn motive(monster: &MonsterInfo, kind: &Kind) -> &'static str {
    let (is_told, has_goal) = (monster.sense == Sense::Hearsay, monster.goal.is_some());
    match monster.state {
        State::Stunned => "It can neither sense nor act for now.",
        _ if is_told => "One of its faction sees the target, and is telling it where.",
        _ if monster.is_waiting => "It has chosen where to go, and waits for a route.",
        State::Chase | State::Track | State::Search | State::Swarm if kind.run_speed == 0.0 => {
            "It is after its target, but stays put, since its kind's run_speed is 0."
        }
        State::Patrol if has_goal => "It notices nobody, so it walks its route to a waypoint.",
        State::Patrol => "It has noticed nobody, and has nowhere to go just now.",
        State::Idle => "It notices nobody, and its kind does not roam.",
        State::Chase => "It sees its target, so it closes in, and attacks when within reach.",
        State::Track => "It cannot see its target, so it runs to the newest crumb that it smells.",
        State::Search => "It has lost its target, so it runs to the last detected point.",
        State::Confused => "The trail has ended. It looks around, and gives up if it finds nobody.",
        State::Watch => "It has noticed a threat that is not near enough to flee, so it faces it.",
        State::Flee => "A threat is too near. If it must flee for long, it will breathe fire.",
        State::Investigate => "It heard a noise, and walks there to look.",
        State::Swarm => "It senses nobody, but knows the way to its nearest quarry, and runs it.",
    }
}
