//! Saving a world, and going on from where it was.
//!
//! A snapshot is a [`header`] and a body. The body is [`Body`] in postcard's encoding, which has no
//! field names: a change to any type in it needs a new version, and a reader for the old one.

mod header;
mod restore;

use serde::{Deserialize, Serialize};

use super::{Execution, World};
use crate::base::TargetKey;
use crate::grid::{Point, Tile};
use crate::model::{Crumb, Gait, Monster, RawEvent, Rings, SlotsRecord};
use crate::nav::RouteRequest;
use crate::{Error, Kind, Result};

#[derive(Serialize, Deserialize)]
struct Body {
    seed: u64,
    trail_life: f32,
    kinds: Vec<Kind>,
    size: [u32; 2],
    /// A bit a tile, each row padded to whole bytes.
    walls: Vec<u8>,
    goals: Vec<Point>,
    has_doors: bool,
    tick: u32,
    owed: f64,
    monster_roster: SlotsRecord,
    player_roster: SlotsRecord,
    monsters: Vec<MonsterRecord>,
    players: Vec<PlayerRecord>,
    requests: Vec<RouteRequest>,
    rings: Rings,
    /// Events that the game's calls have raised since the last tick.
    notices: Vec<RawEvent>,
    /// What a scenario's driver keeps besides the world.
    extra: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct MonsterRecord {
    monster: Monster,
    user_data: u64,
    crumbs: Vec<Crumb>,
    /// The goal and the tiles of a route that it walks, or has yet to collect.
    route: Option<(Point, Vec<[u16; 2]>)>,
}

#[derive(Serialize, Deserialize)]
struct PlayerRecord {
    at: Point,
    previous: Point,
    crumbs: Vec<Crumb>,
}

impl World {
    /// The whole world as bytes, in a versioned and checksummed format that every later release
    /// reads. It does not depend on the engine, the machine or the layout of memory.
    pub fn to_snapshot(&self) -> Vec<u8> {
        self.to_snapshot_with(&[])
    }

    /// The world that [`to_snapshot`](Self::to_snapshot) saved. It goes on exactly as that one
    /// would have, and the same handles name the same monsters and players.
    ///
    /// # Errors
    /// If the bytes are no snapshot, are damaged, or come from a later format version.
    pub fn from_snapshot(bytes: &[u8], execution: Execution) -> Result<Self> {
        Self::from_snapshot_with(bytes, execution).map(|(world, _)| world)
    }

    pub(crate) fn to_snapshot_with(&self, extra: &[u8]) -> Vec<u8> {
        header::seal(&postcard::to_stdvec(&self.body(extra)).expect("plain data always encodes"))
    }

    pub(crate) fn from_snapshot_with(
        bytes: &[u8],
        execution: Execution,
    ) -> Result<(Self, Vec<u8>)> {
        let mut body: Body = postcard::from_bytes(header::open(bytes)?).map_err(damaged)?;
        let extra = std::mem::take(&mut body.extra);
        Ok((Self::restore(body, execution).map_err(damaged)?, extra))
    }

    fn body(&self, extra: &[u8]) -> Body {
        let (sim, walls) = (&self.sim, self.walls());
        let row = |y| {
            (0..walls.width())
                .step_by(8)
                .map(move |x| walls.run_from(Tile::new(x, y)) as u8)
        };
        let player = |slot| PlayerRecord {
            at: sim.players.at(slot),
            previous: sim.players.previous(slot),
            crumbs: self.crumbs(TargetKey::player(slot)),
        };
        Body {
            seed: self.config.seed,
            trail_life: self.config.trail_life,
            kinds: self.config.kinds.clone(),
            size: [walls.width() as u32, walls.height() as u32],
            walls: (0..walls.height()).flat_map(row).collect(),
            goals: self.graph().goals().to_vec(),
            has_doors: sim.has_doors,
            tick: sim.tick,
            owed: self.owed,
            monster_roster: sim.monsters.record(),
            player_roster: sim.players.slots.record(),
            monsters: self
                .records()
                .map(|monster| self.monster_record(monster))
                .collect(),
            players: sim
                .players
                .slots
                .in_spawn_order()
                .iter()
                .map(|id| player(id.slot()))
                .collect(),
            requests: sim.planner.requests().collect(),
            rings: sim.rings.clone(),
            notices: sim.events.clone(),
            extra: extra.to_vec(),
        }
    }

    fn monster_record(&self, monster: Monster) -> MonsterRecord {
        let slot = monster.memory.id.slot();
        let route = self
            .sim
            .planner
            .answer(slot)
            .filter(|_| matches!(monster.intent.gait, Gait::Wait | Gait::Walk));
        let tiles = |route: crate::nav::Route| {
            (0..route.len())
                .map(|leg| route.tile(leg).as_u16vec2().to_array())
                .collect()
        };
        MonsterRecord {
            monster,
            user_data: self.user_data[slot],
            crumbs: self.crumbs(TargetKey::monster(slot)),
            route: route.map(|route| (route.goal, tiles(route))),
        }
    }
}

fn require(holds: bool, fault: &str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(Error::invalid(fault))
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the snapshot is damaged: {cause}"))
}
