//! Saving a world, and going on from where it was.
//!
//! A snapshot is a header and a body. The header is `hordekeep`, a NUL, and as little-endian
//! numbers the format version (32 bits), the body's length (64) and its CRC-32. The body is
//! [`Body`] in postcard's encoding, which has no field names: a change to any type in it needs a
//! new version, and a reader for the old one.

use serde::{Deserialize, Serialize};

use super::{Config, Execution, World};
use crate::grid::{Point, Tile, Walls};
use crate::mind::{Crumb, Dropper, Gait, Monster, Notice, Rings};
use crate::plan::{Errand, Request};
use crate::store::{Key, Roster, RosterRecord};
use crate::{Error, Kind, Level, Result, limits};

const MAGIC: &[u8; 10] = b"hordekeep\0";
const VERSION: u32 = 1;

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
    monster_roster: RosterRecord,
    player_roster: RosterRecord,
    monsters: Vec<MonsterRecord>,
    players: Vec<PlayerRecord>,
    requests: Vec<Request>,
    rings: Rings,
    /// Events that the game's calls have raised since the last tick.
    notices: Vec<Notice>,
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
        let body = postcard::to_stdvec(&self.body(extra)).expect("plain data always encodes");
        let (length, checksum) = (body.len() as u64, crc32fast::hash(&body));
        [
            MAGIC,
            &VERSION.to_le_bytes()[..],
            &length.to_le_bytes(),
            &checksum.to_le_bytes(),
            &body,
        ]
        .concat()
    }

    pub(crate) fn from_snapshot_with(
        bytes: &[u8],
        execution: Execution,
    ) -> Result<(Self, Vec<u8>)> {
        let mut body: Body = postcard::from_bytes(open(bytes)?).map_err(damaged)?;
        let extra = std::mem::take(&mut body.extra);
        Ok((Self::restore(body, execution).map_err(damaged)?, extra))
    }

    fn body(&self, extra: &[u8]) -> Body {
        let (stage, walls) = (&self.stage, self.walls());
        let row = |y| {
            (0..walls.width())
                .step_by(8)
                .map(move |x| walls.run_from(Tile::new(x, y)) as u8)
        };
        let player = |slot| PlayerRecord {
            at: stage.players.at(slot),
            previous: stage.players.previous(slot),
            crumbs: self.crumbs(Key::player(slot)),
        };
        Body {
            seed: self.config.seed,
            trail_life: self.config.trail_life,
            kinds: self.config.kinds.clone(),
            size: [walls.width() as u32, walls.height() as u32],
            walls: (0..walls.height()).flat_map(row).collect(),
            goals: self.graph().goals().to_vec(),
            has_doors: stage.has_doors,
            tick: stage.tick,
            owed: self.owed,
            monster_roster: stage.monsters.record(),
            player_roster: stage.players.roster.record(),
            monsters: self
                .records()
                .map(|monster| self.monster_record(monster))
                .collect(),
            players: stage
                .players
                .roster
                .in_spawn_order()
                .iter()
                .map(|id| player(id.slot()))
                .collect(),
            requests: stage.planner.requests().collect(),
            rings: stage.rings.clone(),
            notices: stage.notices.clone(),
            extra: extra.to_vec(),
        }
    }

    fn monster_record(&self, monster: Monster) -> MonsterRecord {
        let slot = monster.memory.id.slot();
        let route = self
            .stage
            .planner
            .answer(slot)
            .filter(|_| matches!(monster.intent.gait, Gait::Wait | Gait::Walk));
        let tiles = |route: crate::plan::Route| {
            (0..route.len())
                .map(|leg| route.tile(leg).as_u16vec2().to_array())
                .collect()
        };
        MonsterRecord {
            monster,
            user_data: self.user_data[slot],
            crumbs: self.crumbs(Key::monster(slot)),
            route: route.map(|route| (route.goal, tiles(route))),
        }
    }

    fn restore(body: Body, execution: Execution) -> Result<Self> {
        let level = Level::bare(unpack_walls(body.size, &body.walls)?, body.goals);
        require(
            level
                .goals
                .iter()
                .all(|goal| level.walls.contains(goal.tile())),
            "a waypoint is off the map",
        )?;
        require(
            body.tick <= limits::TICKS && (0.0..1.0).contains(&body.owed),
            "its clock is wrong",
        )?;
        let config = Config {
            seed: body.seed,
            trail_life: body.trail_life,
            kinds: body.kinds,
        };
        let mut world = Self::with_execution(level, config, execution)?;
        let stage = &mut world.stage;
        (stage.tick, stage.has_doors, stage.notices, world.owed) =
            (body.tick, body.has_doors, body.notices, body.owed);
        stage.rings = body.rings;
        stage.monsters = Roster::restore(body.monster_roster)?;
        stage.players.roster = Roster::restore(body.player_roster)?;
        stage.kinds.resize(stage.monsters.slots(), 0);
        world.user_data.resize(stage.monsters.slots(), 0);
        world.restore_players(body.players)?;
        world.restore_monsters(body.monsters)?;
        for request in body.requests {
            let is_sound =
                world.stage.monsters.contains(request.monster) && request.asked <= body.tick;
            require(
                is_sound && request.goal.into_iter().chain([request.from]).all(is_place),
                "a request is wrong",
            )?;
            world.stage.planner.run(Errand::Ask(request));
        }
        world.check()?;
        world.prepare();
        Ok(world)
    }

    fn restore_players(&mut self, players: Vec<PlayerRecord>) -> Result<()> {
        let ids = self.stage.players.roster.in_spawn_order();
        require(ids.len() == players.len(), "a player is missing")?;
        for (
            id,
            PlayerRecord {
                at,
                previous,
                crumbs,
            },
        ) in ids.into_iter().zip(players)
        {
            require(
                is_place(at) && is_place(previous) && self.is_trail(&crumbs, Dropper::PLAYER),
                "a player is wrong",
            )?;
            self.stage.players.place(id.slot(), at, previous);
            self.horde
                .open_trail(Key::player(id.slot()), Dropper::PLAYER, &crumbs);
        }
        Ok(())
    }

    fn restore_monsters(&mut self, monsters: Vec<MonsterRecord>) -> Result<()> {
        let ids = self.stage.monsters.in_spawn_order();
        require(
            monsters
                .iter()
                .map(|record| record.monster.memory.id)
                .eq(ids),
            "a monster is missing",
        )?;
        for MonsterRecord {
            mut monster,
            user_data,
            crumbs,
            route,
        } in monsters
        {
            let slot = monster.memory.id.slot();
            require(
                self.is_monster(&monster) && self.is_trail(&crumbs, monster.dropper()),
                "a monster is wrong",
            )?;
            // Ringing early is harmless, and leaves later releases free to set alarms otherwise.
            monster.intent.wake = 0;
            self.house(&monster, &crumbs);
            self.user_data[slot] = user_data;
            self.stage.planner.run(Errand::Withdraw(monster.memory.id));
            if let Some((goal, tiles)) = route {
                let tiles: Vec<_> = tiles
                    .into_iter()
                    .map(|tile| Tile::from(tile.map(i32::from)))
                    .collect();
                let is_on_map = tiles.iter().all(|&tile| self.walls().contains(tile));
                require(
                    is_place(goal) && tiles.len() != 1 && is_on_map,
                    "a route is wrong",
                )?;
                self.stage.planner.store(slot, goal, &tiles);
            }
        }
        Ok(())
    }

    /// Whether its numbers are safe to compute with. `check` judges whether they make sense.
    fn is_monster(
        &self,
        Monster {
            kind,
            body,
            intent,
            memory,
        }: &Monster,
    ) -> bool {
        let has_slot = |key: Key| {
            let roster = if key.is_player() {
                &self.stage.players.roster
            } else {
                &self.stage.monsters
            };
            key.0 >> Key::BITS == 0 && key.slot() < roster.slots()
        };
        usize::from(*kind) < self.config.kinds.len()
            && self.walls().contains(body.at.tile())
            && [intent.aim, memory.sighting.at]
                .into_iter()
                .chain(memory.goal)
                .all(is_place)
            && intent.target.is_none_or(has_slot)
            && memory
                .distress_since
                .max(memory.sighting.tick)
                .max(memory.distress)
                <= self.tick()
            && memory.stalls < u8::MAX
    }

    /// Whether the crumbs fell on the owner's last beats, newest first, and are all still alive.
    fn is_trail(&self, crumbs: &[Crumb], dropper: Dropper) -> bool {
        let ages = (dropper.newest_age(self.tick())..self.stage.trail.life)
            .step_by(Dropper::INTERVAL as usize);
        let ticks = ages
            .map_while(|age| self.tick().checked_sub(age))
            .take(crumbs.len());
        crumbs.iter().map(|crumb| crumb.tick).eq(ticks)
            && crumbs.iter().all(|crumb| is_place(crumb.at))
    }
}

/// The body, once the header vouches for it.
fn open(bytes: &[u8]) -> Result<&[u8]> {
    let Some(mut rest) = bytes.strip_prefix(MAGIC) else {
        return Err(Error::invalid(
            "not a hordekeep snapshot: it does not begin as one",
        ));
    };
    let mut number = |size: usize| {
        let field = rest
            .split_off(..size)
            .ok_or_else(|| damaged("it is cut short"))?;
        Ok(field
            .iter()
            .rev()
            .fold(0, |number, &byte| number << 8 | u64::from(byte)))
    };
    let (version, length, checksum) = (number(4)?, number(8)?, number(4)?);
    if version != u64::from(VERSION) {
        return Err(Error::invalid(format!(
            "a snapshot of format version {version}: this release reads version {VERSION}, so it is damaged or needs a later release"
        )));
    }
    if rest.len() as u64 != length {
        return Err(damaged(format_args!(
            "it has {} bytes after its header, and should have {length}",
            rest.len()
        )));
    }
    require(
        u64::from(crc32fast::hash(rest)) == checksum,
        "its checksum does not match",
    )
    .map_err(damaged)?;
    Ok(rest)
}

fn unpack_walls([width, height]: [u32; 2], bits: &[u8]) -> Result<Walls> {
    let row_bytes = width.div_ceil(8) as usize;
    require(
        row_bytes.checked_mul(height as usize) == Some(bits.len()),
        "its walls are cut short",
    )?;
    let is_wall =
        |at: Tile| bits[at.y as usize * row_bytes + at.x as usize / 8] >> (at.x % 8) & 1 == 1;
    let walls = Walls::from_fn(width as usize, height as usize, is_wall)?;
    require(walls.floor_tiles() > 0, "its map has no floor").map(|()| walls)
}

fn is_place(at: Point) -> bool {
    Point::from_tiles(at.to_dvec2().into()).is_ok()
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
