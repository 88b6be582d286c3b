//! A world as one line of a trace.

use std::io::{self, Write};

use hordekeep::{EventKind, State, Target, World};
use serde::Serialize;

#[derive(Serialize)]
struct Line<'a> {
    tick: u32,
    players: Vec<Player>,
    monsters: Vec<Monster<'a>>,
    events: Vec<Event>,
}

#[derive(Serialize)]
struct Player {
    id: u64,
    x: f64,
    y: f64,
}

#[derive(Serialize)]
struct Monster<'a> {
    id: u64,
    kind: &'a str,
    x: f64,
    y: f64,
    facing: f32,
    state: State,
    goal: Option<[f64; 2]>,
}

#[derive(Serialize)]
struct Event {
    r#type: EventKind,
    monster: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<Who>,
    at: [f64; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    tile: Option<[i32; 2]>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Who {
    Player(u64),
    Monster(u64),
}

pub fn write_line(world: &World, out: &mut impl Write) -> io::Result<()> {
    let mut players: Vec<_> = world.players().map(|(id, _)| id).collect();
    let mut monsters = world.monsters().ids().to_vec();
    // Handles sort in the order of spawning.
    players.sort_unstable();
    monsters.sort_unstable();
    let players = players.into_iter().filter_map(|id| {
        let (id, [x, y]) = (id.number(), world.exact_position(id)?);
        Some(Player { id, x, y })
    });
    let monsters = monsters.into_iter().filter_map(|id| {
        let (monster, [x, y]) = (world.monster(id)?, world.exact_position(id)?);
        Some(Monster {
            id: id.number(),
            kind: &world.config().kinds[monster.kind.index()].name,
            x,
            y,
            facing: monster.facing,
            state: monster.state,
            goal: world.exact_goal(id),
        })
    });
    let events = world.events().iter().map(|event| Event {
        r#type: event.kind,
        monster: event.monster.number(),
        target: event.target.map(|target| match target {
            Target::Player(id) => Who::Player(id.number()),
            Target::Monster(id) => Who::Monster(id.number()),
        }),
        at: event.exact_at(),
        tile: event.tile,
    });
    let line = Line {
        tick: world.tick(),
        players: players.collect(),
        monsters: monsters.collect(),
        events: events.collect(),
    };
    serde_json::to_writer(&mut *out, &line)?;
    writeln!(out)
}
