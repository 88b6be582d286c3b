//! Builds a world from a snapshot's sections, trusting none of their numbers.

use serde::de::DeserializeOwned;

use crate::base::TargetKey;
use crate::grid::{Ground, Point, TerrainId, TilePos, Tiles, Walls};
use crate::model::{
    BySlot, Command, Crumb, DropSchedule, Effect, Extras, Monster, Post, Sighting, Slots,
};
use crate::nav::{Asker, RouteCommand, RouteRequest};
use crate::save::monsters::{BATCH, read_batch, read_route};
use crate::save::{Reader, damaged, require};
use crate::sim::Map;
use crate::{Config, Execution, Result, World, limits};

impl World {
    /// Takes the world's sections from the reader. `like` is a map whose graphs may serve.
    pub(crate) fn from_sections(
        from: &mut Reader,
        execution: Execution,
        like: Option<&Map>,
    ) -> Result<Self> {
        let config = Config {
            seed: from.take("seed")?,
            trail_life: from.take("trail_life")?,
            kinds: from.take("kinds")?,
            terrains: from.take("terrains")?,
        };
        let tiles = unpack_tiles(from, &config)?;
        let goals: Vec<Point> = from.take("waypoints")?;
        let is_on_map = |goal: &Point| tiles.walls.contains(goal.tile());
        require(goals.iter().all(is_on_map), "a waypoint is off the map")?;
        let mut world = Self::build(tiles, &goals, config, execution, like).map_err(damaged)?;
        let sim = &mut world.sim;
        (sim.tick, world.owed) = (from.take("tick")?, from.take("owed")?);
        let is_in_time = sim.tick <= limits::TICKS && (0.0..1.0).contains(&world.owed);
        require(is_in_time, "its clock is wrong")?;
        sim.map.has_doors = from.take("has_doors")?;
        sim.map.shut_tiles = from.take("shut_tiles")?;
        require(sim.map.shut_tiles.is_sound(), "a shut tile is wrong")?;
        sim.rings.sizes = from.take("ring_sizes")?;
        (sim.rings.places, sim.events) = (from.take("rings")?, from.take("events")?);
        let mut slots = |name| Slots::restore(from.take(name)?).map_err(damaged);
        sim.population.monsters = slots("monster_slots")?;
        sim.population.players.slots = slots("player_slots")?;
        world.restore_players(from.take("players")?)?;
        world.restore_routes(from.take_bytes("routes"))?;
        world.restore_requests(from.take("requests")?, Asker::Monster)?;
        world.restore_requests(from.take("game_requests")?, Asker::Game)?;
        world.restore_extras(from)?;
        // Each monster is checked against all of the above.
        world.restore_monsters(from)?;
        world.restore_fields(from)?;
        world.prepare();
        Ok(world)
    }

    fn restore_players(&mut self, players: Vec<(Point, Point, Vec<Crumb>)>) -> Result<()> {
        let ids = self.sim.population.players.slots.in_spawn_order();
        require(ids.len() == players.len(), "a player is missing")?;
        for (id, (at, previous, crumbs)) in ids.into_iter().zip(players) {
            let (slot, schedule) = (id.slot(), DropSchedule::PLAYER);
            let is_sound = at.is_place() && previous.is_place() && self.is_trail(&crumbs, schedule);
            require(is_sound, "a player is wrong")?;
            self.sim.population.players.place(slot, at, previous);
            (self.backend).open_trail(TargetKey::player(slot), schedule, &crumbs);
        }
        Ok(())
    }

    fn restore_routes(&mut self, mut bytes: &[u8]) -> Result<()> {
        let size = TilePos::new(self.walls().width(), self.walls().height());
        let sim = &mut self.sim;
        (sim.planner).make_room_for_routes(sim.population.monsters.capacity());
        while !bytes.is_empty() {
            let (slot, goal, tiles) = read_route(&mut bytes)?;
            let is_sound = sim.population.monsters.is_alive(slot)
                && goal.is_place()
                && tiles.are_sound(goal, size);
            require(is_sound, "a route is wrong")?;
            sim.planner.load(slot, goal, tiles);
        }
        Ok(())
    }

    fn restore_requests(&mut self, requests: Vec<RouteRequest>, asker: Asker) -> Result<()> {
        for request in requests {
            let is_sound = self.sim.population.monsters.contains(request.monster)
                && request.asked <= self.tick()
                && request.from.is_place()
                && request.goal.place().is_none_or(Point::is_place);
            require(is_sound, "a request is wrong")?;
            self.sim.planner.next_round();
            self.sim.planner.run(&RouteCommand::Request(request, asker));
        }
        Ok(())
    }

    fn restore_extras(&mut self, from: &mut Reader) -> Result<()> {
        let is_on_map = |at: &Point| self.walls().contains(at.tile());
        let extras = Extras {
            posts: self.take_table(from, "posts", |post: &Post| is_on_map(&post.at))?,
            rounds: self.take_table::<Box<[Point]>>(from, "rounds", |stops| {
                stops.len() <= limits::ROUND_STOPS && stops.iter().all(is_on_map)
            })?,
            sightings: self.take_table(from, "sightings", |seen: &Sighting| {
                seen.at.is_place() && seen.tick <= self.tick()
            })?,
            commands: self.take_table(from, "commands", |command| match command {
                Some(Command::March(march)) => march.point.is_place(),
                _ => true,
            })?,
        };
        (self.sim.extras, self.user_data) = (extras, self.take_table(from, "user_data", |_| true)?);
        for entry in from.take_each("effects") {
            let (slot, scale, push, unsettled): (_, _, [f32; 2], _) = entry?;
            let effect = Effect {
                scale,
                push: push.into(),
                unsettled,
            };
            let is_sound = self.sim.population.monsters.is_alive(slot) && effect.is_sound();
            require(is_sound, "a push or a speed scale is wrong")?;
            self.sim.effects.set(slot, effect);
        }
        Ok(())
    }

    fn take_table<T: DeserializeOwned + Default + PartialEq>(
        &self,
        from: &mut Reader,
        name: &'static str,
        is_sound: impl Fn(&T) -> bool,
    ) -> Result<BySlot<T>> {
        let mut table = BySlot::default();
        for entry in from.take_each(name) {
            let (slot, value) = entry?;
            if !self.sim.population.monsters.is_alive(slot) || !is_sound(&value) {
                return Err(damaged(format_args!("its section {name:?} is wrong")));
            }
            table.set(slot, value);
        }
        Ok(table)
    }

    fn restore_monsters(&mut self, from: &mut Reader) -> Result<()> {
        let (mut bytes, mut trails) = (from.take_bytes("monsters"), from.take_each("trails"));
        let mut trail: Option<(usize, Vec<Crumb>)> = trails.next().transpose()?;
        let population = &mut self.sim.population;
        (population.kind_by_slot).resize(population.monsters.capacity(), 0);
        self.backend.expect_crowd(population.monsters.capacity());
        let mut batch = Vec::with_capacity(BATCH);
        for ids in Vec::from_iter(population.monsters.in_slot_order()).chunks(BATCH) {
            read_batch(&mut bytes, ids, &mut batch)?;
            for monster in &batch {
                require(self.is_in_bounds(monster), "a monster is wrong")?;
                self.check_monster(monster).map_err(damaged)?;
                self.sim.population.count_in(monster.kind);
                match trail.take_if(|(slot, _)| *slot == monster.memory.id.slot()) {
                    Some((_, crumbs)) => {
                        let is_sound = self.is_trail(&crumbs, monster.schedule());
                        require(is_sound, "a trail is wrong")?;
                        self.insert_monster(monster, &crumbs);
                        trail = trails.next().transpose()?;
                    }
                    None => self.insert_monster(monster, &[]),
                }
            }
        }
        require(trail.is_none(), "a trail has no owner")?;
        require(bytes.is_empty(), "it has more monsters than handles")
    }

    /// Whether every number by which a monster names something is one that this world has.
    fn is_in_bounds(&self, monster: &Monster) -> bool {
        let (population, memory) = (&self.sim.population, &monster.memory);
        let has_slot = |key: TargetKey| match key.is_player() {
            true => key.slot() < population.players.slots.capacity(),
            false => key.slot() < population.monsters.capacity(),
        };
        let stops = self.sim.extras.rounds.get(memory.id.slot()).len();
        usize::from(monster.kind) < self.config.kinds.len()
            && monster.intent.target.is_none_or(has_slot)
            && usize::from(memory.stop) < stops.max(1)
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

    fn restore_fields(&mut self, from: &mut Reader) -> Result<()> {
        let (records, sim) = ((from.take("field")?, from.take("fields")?), &mut self.sim);
        if let Some(record) = from.take("shared_search")? {
            let is_sound = sim.shared.restore(&sim.map, &sim.kinds, record);
            require(is_sound, "a search is wrong")?;
        }
        (self.execution)
            .install(|parallelism| sim.swarms.restore(&sim.map, records, parallelism))
            .map_err(damaged)
    }
}

fn unpack_tiles(from: &mut Reader, config: &Config) -> Result<Tiles> {
    let size = from.take("size")?;
    let mut tiles = Tiles::from(unpack_walls(size, from.take("walls")?)?);
    tiles.redefine(config.terrains.iter().map(|terrain| terrain.like), &[]);
    // This is left out if what stops sight has always been what stops bodies.
    let opaque: &[u8] = from.take("opaque")?;
    if !opaque.is_empty() {
        let (walls, opaque) = (tiles.walls.clone(), unpack_walls(size, opaque)?);
        tiles.terrains.spell_out(&walls);
        for tile in walls.differences(&opaque) {
            let is_water = walls.is_wall(tile);
            tiles.set(
                tile,
                if is_water {
                    Ground::Water
                } else {
                    Ground::Cover
                },
            );
        }
    }
    let (width, mut next) = (size[0] as usize, 0_usize);
    for run in from.take_each("terrain_runs") {
        let (gap, length, place): (usize, usize, usize) = run?;
        let first = next.saturating_add(gap);
        next = first.saturating_add(length);
        let is_known = place < config.terrains.len().min(limits::TERRAINS);
        require(
            is_known && next <= width * size[1] as usize,
            "a terrain is wrong",
        )?;
        for index in first..next {
            let tile = TilePos::new((index % width) as i32, (index / width) as i32);
            tiles.set(tile, TerrainId::own(place));
        }
    }
    require(tiles.walls.floor_tiles() > 0, "its map has no floor")?;
    Ok(tiles)
}

fn unpack_walls([width, height]: [u32; 2], bits: &[u8]) -> Result<Walls> {
    let row_bytes = width.div_ceil(8) as usize;
    require(
        row_bytes.checked_mul(height as usize) == Some(bits.len()),
        "its walls are cut short",
    )?;
    Walls::from_bits(width as usize, height as usize, bits).map_err(damaged)
}
