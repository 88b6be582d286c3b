//! Why a monster does what it does, in words. The web page shows the same.

use glam::Vec2;
use hordekeep::{MonsterId, MonsterInfo, PlayerId, Sense, State, Target, World};

#[derive(serde::Serialize)]
pub struct Reasons {
    /// Its kind and its number.
    pub name: String,
    pub state: State,
    /// A sentence, in lines that fit the window's panel.
    pub motive: &'static str,
    pub facts: Vec<(&'static str, String)>,
}

/// `None` if the monster has gone.
pub fn reasons(world: &World, id: MonsterId, you: Option<PlayerId>) -> Option<Reasons> {
    let monster = world.monster(id)?;
    let name = |id: MonsterId| {
        let kind = &world.config().kinds[world.monster(id)?.kind.index()];
        Some(format!("{} {}", kind.name, id.number()))
    };
    let target = monster.target.and_then(|target| match target {
        Target::Player(player) if Some(player) == you => Some("you".into()),
        Target::Player(player) => Some(format!("player {}", player.number())),
        Target::Monster(other) => name(other),
    });
    let place = |at: Vec2| {
        format!(
            "{:.1}, {:.1} ({:.1} away)",
            at.x,
            at.y,
            at.distance(monster.position)
        )
    };
    let facts = [
        (
            "faction",
            Some(world.config().kinds[monster.kind.index()].faction.clone()),
        ),
        (
            "speed",
            Some(format!("{:.1} tiles a second", monster.velocity.length())),
        ),
        ("target", target),
        ("last detected", monster.last_detected.map(place)),
        ("goal", monster.goal.map(place)),
    ];
    Some(Reasons {
        name: name(id)?,
        state: monster.state,
        motive: motive(&monster),
        facts: (facts.into_iter())
            .filter_map(|(name, fact)| Some((name, fact?)))
            .collect(),
    })
}

fn motive(monster: &MonsterInfo) -> &'static str {
    let is_told = monster.sense == Sense::Hearsay;
    match monster.state {
        _ if is_told => "One of its faction sees the target,\nand is telling it where.",
        _ if monster.is_waiting => {
            "It has chosen where to go, and waits\nfor the planner to find a route."
        }
        State::Patrol if monster.goal.is_none() => {
            "It has noticed nobody, and has nowhere\nto go just now."
        }
        State::Patrol => "It notices nobody, so it walks its\nroute to a waypoint.",
        State::Idle => "It notices nobody, and its kind does\nnot roam.",
        State::Chase => "It sees its target, so it closes in,\nand attacks when within reach.",
        State::Track => "It cannot see its target, so it runs\nto the newest crumb that it smells.",
        State::Search => {
            "It neither sees nor smells its target,\nso it runs to the last detected point."
        }
        State::Confused => {
            "The trail has ended. It looks around,\nand gives up if it finds nobody."
        }
        State::Watch => "It has noticed a threat that is not\nnear enough to flee, so it faces it.",
        State::Flee => "A threat is too near. If it must flee\nfor long, it will breathe fire.",
        State::Investigate => "It heard a noise, and walks there\nto look.",
        State::Swarm => "It senses nobody, but knows the way\nto the nearest player, and runs it.",
        _ => "It can neither sense nor act for now.",
    }
}
