//! What the tool reads of a level or a world past the public API: exact places, and tallies.

use crate::base::Span;
use crate::grid::{Point, Walls, angle};
use crate::model::Sense;
use crate::nav::Graph;
use crate::{Event, KindId, Level, MonsterId, PlayerId, State, World};

/// A monster as a trace shows it. An `f32` could not hold its place on a large map.
#[derive(Clone, Copy, Debug)]
pub struct ExactMonster {
    /// Its handle.
    pub id: MonsterId,
    /// Its kind.
    pub kind: KindId,
    /// Its centre.
    pub at: Point,
    /// In degrees.
    pub facing: f32,
    /// What it is doing.
    pub state: State,
    /// As in [`MonsterInfo::goal`](crate::MonsterInfo::goal).
    pub goal: Option<Point>,
}

/// Every monster, in the order of spawning.
pub fn monsters(world: &World) -> impl Iterator<Item = ExactMonster> {
    world.records().map(|monster| ExactMonster {
        id: MonsterId(monster.memory.id),
        kind: KindId(monster.kind),
        at: monster.body.at,
        facing: angle::to_degrees(monster.body.facing),
        state: monster.intent.state,
        goal: monster.goal(),
    })
}

/// Every player, in the order of adding.
pub fn players(world: &World) -> impl Iterator<Item = (PlayerId, Point)> {
    let players = &world.sim.players;
    let ids = players.slots.in_spawn_order().into_iter();
    ids.map(|id| (PlayerId(id), players.at(id.slot())))
}

/// Whether a monster knows of its target only because another has just told it.
pub fn is_told(world: &World, monster: MonsterId) -> bool {
    (world.record(monster)).is_some_and(|monster| monster.intent.sense == Sense::Hearsay)
}

/// Where an event happened.
pub fn place_of(event: &Event) -> Point {
    event.point
}

/// How many monsters are in each of [`State::ALL`].
pub fn state_counts(world: &World) -> [usize; State::ALL.len()] {
    world.state_counts()
}

/// How many requests for routes have been served after each number of ticks.
pub fn route_waits(world: &World) -> &[u64] {
    world.route_waits()
}

/// The walls as they are now, and their graph.
pub fn terrain(world: &World) -> (&Walls, &Graph) {
    (world.walls(), world.graph())
}

/// A level's walls, patrol goals and rooms.
pub fn level_parts(level: &Level) -> (&Walls, &[Point], &[[i32; 4]]) {
    (&level.walls, &level.goals, &level.rooms)
}

/// [`World::rays_are_clear`], for exact points.
pub fn cast(world: &World, rays: &[(Point, Point)]) -> Vec<bool> {
    world.cast(rays)
}

/// The spans since the last call. The first call starts the recording.
pub fn take_spans(world: &mut World) -> Vec<Span> {
    world.watch.spans.replace(Vec::new()).unwrap_or_default()
}
