//! Builds a world from a snapshot's body, trusting none of its numbers.

use super::{Body, MonsterRecord, PlayerRecord, require};
use crate::base::TargetKey;
use crate::grid::{Point, Tile, Walls};
use crate::model::{Crumb, DropSchedule, Monster, Slots};
use crate::nav::RouteCommand;
use crate::{Config, Execution, Level, Result, World, limits};

impl World {
    pub(super) fn restore(body: Body, execution: Execution) -> Result<Self> {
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
        let sim = &mut world.sim;
        (sim.tick, sim.has_doors, sim.events, world.owed) =
            (body.tick, body.has_doors, body.notices, body.owed);
        sim.rings = body.rings;
        sim.monsters = Slots::restore(body.monster_roster)?;
        sim.players.slots = Slots::restore(body.player_roster)?;
        sim.kind_by_slot.resize(sim.monsters.capacity(), 0);
        world.user_data.resize(sim.monsters.capacity(), 0);
        world.restore_players(body.players)?;
        world.restore_monsters(body.monsters)?;
        for request in body.requests {
            let is_sound =
                world.sim.monsters.contains(request.monster) && request.asked <= body.tick;
            require(
                is_sound
                    && request
                        .goal
                        .into_iter()
                        .chain([request.from])
                        .all(Point::is_place),
                "a request is wrong",
            )?;
            world.sim.planner.next_round();
            world.sim.planner.run(RouteCommand::Request(request));
        }
        world.check()?;
        world.prepare();
        Ok(world)
    }

    fn restore_players(&mut self, players: Vec<PlayerRecord>) -> Result<()> {
        let ids = self.sim.players.slots.in_spawn_order();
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
                at.is_place()
                    && previous.is_place()
                    && self.is_trail(&crumbs, DropSchedule::PLAYER),
                "a player is wrong",
            )?;
            self.sim.players.place(id.slot(), at, previous);
            self.backend
                .open_trail(TargetKey::player(id.slot()), DropSchedule::PLAYER, &crumbs);
        }
        Ok(())
    }

    fn restore_monsters(&mut self, monsters: Vec<MonsterRecord>) -> Result<()> {
        let ids = self.sim.monsters.in_spawn_order();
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
                self.is_monster(&monster) && self.is_trail(&crumbs, monster.schedule()),
                "a monster is wrong",
            )?;
            // Ringing early is harmless, and leaves later releases free to set alarms otherwise.
            monster.intent.wake_tick = 0;
            self.insert_monster(&monster, &crumbs);
            self.user_data[slot] = user_data;
            self.sim
                .planner
                .run(RouteCommand::Cancel(monster.memory.id));
            if let Some((goal, tiles)) = route {
                let tiles: Vec<_> = tiles
                    .into_iter()
                    .map(|tile| Tile::from(tile.map(i32::from)))
                    .collect();
                let is_on_map = tiles.iter().all(|&tile| self.walls().contains(tile));
                require(
                    goal.is_place() && tiles.len() != 1 && is_on_map,
                    "a route is wrong",
                )?;
                self.sim.planner.store(slot, goal, &tiles);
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
        let has_slot = |key: TargetKey| {
            let slots = if key.is_player() {
                &self.sim.players.slots
            } else {
                &self.sim.monsters
            };
            key.0 >> TargetKey::BITS == 0 && key.slot() < slots.capacity()
        };
        usize::from(*kind) < self.config.kinds.len()
            && self.walls().contains(body.at.tile())
            && [intent.aim, memory.sighting.at]
                .into_iter()
                .chain(memory.goal)
                .all(Point::is_place)
            && intent.target.is_none_or(has_slot)
            && memory
                .distress_since
                .max(memory.sighting.tick)
                .max(memory.distress)
                <= self.tick()
            && memory.stalls < u8::MAX
    }

    /// Whether the crumbs fell on the owner's last beats, newest first, and are all still alive.
    fn is_trail(&self, crumbs: &[Crumb], schedule: DropSchedule) -> bool {
        let ages = (schedule.newest_age(self.tick())..self.sim.trail.life)
            .step_by(DropSchedule::INTERVAL as usize);
        let ticks = ages
            .map_while(|age| self.tick().checked_sub(age))
            .take(crumbs.len());
        crumbs.iter().map(|crumb| crumb.tick).eq(ticks)
            && crumbs.iter().all(|crumb| crumb.at.is_place())
    }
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
