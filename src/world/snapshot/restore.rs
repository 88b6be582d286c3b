//! Builds a world from a snapshot's records, trusting none of their numbers.

use crate::base::TargetKey;
use crate::grid::tiles::Layers;
use crate::grid::{Point, Tile, Tiles, Walls};
use crate::model::{Crumb, DropSchedule, Monster, Post, Slots};
use crate::nav::field::FieldRecord;
use crate::nav::{RouteCommand, RouteRequest};
use crate::save::{MonsterStream, Saved, latest};
use crate::sim::Terrain;
use crate::{Config, Error, Execution, Result, World, limits};

impl World {
    pub(super) fn from_records(
        snapshot: latest::Snapshot<usize>,
        records: MonsterStream,
        execution: Execution,
        like: Option<&Terrain>,
    ) -> Result<Self> {
        let latest::Snapshot {
            seed,
            trail_life,
            kinds,
            size,
            walls,
            opaque,
            waypoints,
            has_doors,
            tick,
            owed,
            monster_slots,
            player_slots,
            monsters,
            players,
            requests,
            rings,
            field,
            effects,
            events,
            scenario: _,
        } = snapshot;
        let (tiles, goals) = (unpack_tiles(size, &walls, &opaque)?, Vec::load(&waypoints));
        let is_on_map = |goal: &Point| tiles.walls.contains(goal.tile());
        require(goals.iter().all(is_on_map), "a waypoint is off the map")?;
        let is_in_time = tick <= limits::TICKS && (0.0..1.0).contains(&owed);
        require(is_in_time, "its clock is wrong")?;
        let config = Config {
            seed,
            trail_life,
            kinds: Saved::load(&kinds),
        };
        let mut world = Self::build(tiles, goals, config, execution, like)?;
        let sim = &mut world.sim;
        (sim.tick, sim.terrain.has_doors, world.owed) = (tick, has_doors, owed);
        (sim.rings, sim.events) = (Saved::load(&rings), Saved::load(&events));
        sim.population.monsters = Slots::restore(Saved::load(&monster_slots))?;
        sim.population.players.slots = Slots::restore(Saved::load(&player_slots))?;
        sim.population
            .kind_by_slot
            .resize(sim.population.monsters.capacity(), 0);
        world.restore_players(&players)?;
        world.restore_monsters(monsters, records)?;
        for request in &requests {
            world.restore_request(Saved::load(request))?;
        }
        world.restore_field(Saved::load(&field))?;
        world.restore_effects(&effects)?;
        world.check()?;
        world.prepare();
        Ok(world)
    }

    fn restore_field(&mut self, record: Option<FieldRecord>) -> Result<()> {
        let walls = &self.sim.terrain.walls;
        match (&mut self.sim.field, record) {
            (Some(field), Some(record)) => {
                (self.execution).install(|parallelism| field.restore(walls, record, parallelism))
            }
            (None, None) => Ok(()),
            _ => Err(Error::invalid("its swarm field does not suit its kinds")),
        }
    }

    fn restore_players(&mut self, players: &[latest::Player]) -> Result<()> {
        let ids = self.sim.population.players.slots.in_spawn_order();
        require(ids.len() == players.len(), "a player is missing")?;
        for (id, player) in ids.into_iter().zip(players) {
            let latest::Player {
                at,
                previous,
                crumbs,
            } = player;
            let (at, previous, crumbs) =
                (Point::load(at), Point::load(previous), Vec::load(crumbs));
            require(
                at.is_place()
                    && previous.is_place()
                    && self.is_trail(&crumbs, DropSchedule::PLAYER),
                "a player is wrong",
            )?;
            self.sim.population.players.place(id.slot(), at, previous);
            self.backend
                .open_trail(TargetKey::player(id.slot()), DropSchedule::PLAYER, &crumbs);
        }
        Ok(())
    }

    fn restore_monsters(&mut self, count: usize, mut records: MonsterStream) -> Result<()> {
        let ids = self.sim.population.monsters.in_spawn_order();
        require(ids.len() == count, "a monster is missing")?;
        let mut tiles = Vec::new();
        for id in ids {
            let latest::Monster {
                kind,
                body,
                intent,
                memory,
                user_data,
                crumbs,
                route,
                post,
                round,
            } = records.read()?;
            require(memory.id == id.save(), "a monster is missing")?;
            let monster = Monster {
                kind,
                body: Saved::load(&body),
                intent: Saved::load(&intent),
                memory: Saved::load(&memory),
            };
            let crumbs = Vec::load(&crumbs);
            require(
                self.is_monster(&monster) && self.is_trail(&crumbs, monster.schedule()),
                "a monster is wrong",
            )?;
            self.insert_monster(&monster, &crumbs);
            self.user_data.set(id.slot(), user_data);
            self.restore_duties(&monster, Saved::load(&post), Saved::load(&round))?;
            self.sim.planner.run(RouteCommand::Cancel(id));
            if let Some(route) = route {
                tiles.clear();
                tiles.extend(
                    route
                        .tiles
                        .iter()
                        .map(|tile| Tile::from(tile.map(i32::from))),
                );
                self.restore_route(id.slot(), Point::load(&route.goal), &tiles)?;
            }
        }
        require(records.is_at_end(), "it goes on after its last record")
    }

    fn restore_duties(
        &mut self,
        monster: &Monster,
        post: Option<Post>,
        round: Vec<Point>,
    ) -> Result<()> {
        let mut places = round.iter().copied().chain(post.map(|post| post.at));
        let is_sound = places.all(|at| self.walls().contains(at.tile()))
            && post.is_some() == self.sim.kinds[monster.kind].keeps_post()
            && round.len() <= limits::ROUND_STOPS
            && usize::from(monster.memory.stop) < round.len().max(1);
        require(is_sound, "a post or a round is wrong")?;
        let (duties, slot) = (&mut self.sim.duties, monster.memory.id.slot());
        post.into_iter()
            .for_each(|post| duties.set_post(slot, post));
        duties.set_round(slot, round.into());
        Ok(())
    }

    fn restore_route(&mut self, slot: usize, goal: Point, tiles: &[Tile]) -> Result<()> {
        let is_on_map = tiles.iter().all(|&tile| self.walls().contains(tile));
        let is_sound = goal.is_place() && tiles.len() != 1 && is_on_map;
        require(is_sound, "a route is wrong")?;
        self.sim.planner.store(slot, goal, tiles);
        Ok(())
    }

    fn restore_request(&mut self, request: RouteRequest) -> Result<()> {
        let is_sound = self.sim.population.monsters.contains(request.monster)
            && request.asked <= self.tick()
            && request.from.is_place()
            && request.goal.is_none_or(Point::is_place);
        require(is_sound, "a request is wrong")?;
        self.sim.planner.next_round();
        self.sim.planner.run(RouteCommand::Request(request));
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
                &self.sim.population.players.slots
            } else {
                &self.sim.population.monsters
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

fn unpack_tiles(size: [u32; 2], walls: &[u8], opaque: &[u8]) -> Result<Tiles> {
    let mut tiles = Tiles::from(unpack_walls(size, walls)?);
    require(tiles.walls.floor_tiles() > 0, "its map has no floor")?;
    if !opaque.is_empty() {
        let solid: Vec<u8> = walls.iter().zip(opaque).map(|(a, b)| a & b).collect();
        tiles.layers = Some(Layers {
            opaque: unpack_walls(size, opaque)?,
            solid: unpack_walls(size, &solid)?,
        });
    }
    Ok(tiles)
}

fn unpack_walls([width, height]: [u32; 2], bits: &[u8]) -> Result<Walls> {
    let row_bytes = width.div_ceil(8) as usize;
    require(
        row_bytes.checked_mul(height as usize) == Some(bits.len()),
        "its walls are cut short",
    )?;
    Walls::from_bits(width as usize, height as usize, bits)
}

fn require(holds: bool, fault: &str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(Error::invalid(fault))
    }
}
