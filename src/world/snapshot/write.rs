//! Writes a world as sections. `restore.rs` reads each of them, and [`crate::save`] has the format.

use crate::World;
use crate::base::{Handle, TargetKey};
use crate::grid::{TerrainId, TilePos, Walls};
use crate::model::{Extras, Gait};
use crate::nav::Asker;
use crate::save::Sink;
use crate::save::monsters::{BATCH, write_batch, write_route};

impl World {
    /// The sections that the hash leaves out.
    pub(super) fn write_unhashed(&self, to: &mut impl Sink) {
        // What a world is set up with shows in the hash once it has changed the state.
        to.put("trail_life", &self.config.trail_life);
        to.put("kinds", &self.config.kinds);
        to.put("terrains", &self.config.terrains);
        to.put("waypoints", self.graph().goals());
        // So does this, once a body has come out through them.
        to.put("shut_tiles", &self.sim.map.shut_tiles);
        // This only saves work.
        to.put("has_doors", &self.sim.map.has_doors);
        // No tick reads these.
        to.put("owed", &self.owed);
        to.put("events", &self.sim.events);
    }

    /// The sections that the hash is of.
    pub(super) fn write_state(&self, to: &mut impl Sink) {
        let (sim, walls) = (&self.sim, self.walls());
        to.put("seed", &self.config.seed);
        to.put("tick", &sim.tick);
        to.put("size", &[walls.width() as u32, walls.height() as u32]);
        to.put("walls", &pack_walls(walls));
        if sim.map.plain().has_layers() {
            to.put("opaque", &pack_walls(sim.map.plain().opaque()));
            to.put_each("terrain_runs", own_runs(sim.map.terrains.ids()));
        }
        self.write_players(to);
        self.write_monsters(to);
        let requests = |asker| Vec::from_iter(sim.planner.requests(asker));
        to.put("requests", &requests(Asker::Monster));
        to.put("game_requests", &requests(Asker::Game));
        to.put("shared_search", &sim.shared.record());
        to.put("rings", &sim.rings.places);
        to.put("ring_sizes", &sim.rings.sizes);
        let (plain_field, fields) = sim.swarms.records(&sim.map);
        to.put("field", &plain_field);
        to.put("fields", &fields);
        self.write_extras(to);
    }

    fn write_players(&self, to: &mut impl Sink) {
        let players = &self.sim.population.players;
        let record = |id: Handle| {
            let crumbs = self.crumbs(TargetKey::player(id.slot()));
            (players.at(id.slot()), players.previous(id.slot()), crumbs)
        };
        let records = players.slots.in_spawn_order().into_iter().map(record);
        to.put("player_slots", &players.slots.record());
        to.put("players", &Vec::from_iter(records));
    }

    /// Goes a batch at a time, so that hashing a world takes little memory.
    fn write_monsters(&self, to: &mut impl Sink) {
        let (slots, planner) = (&self.sim.population.monsters, &self.sim.planner);
        to.put("monster_slots", &slots.record());
        let (read, mut routed) = (self.backend.reader(&self.sim), Vec::new());
        let (mut batch, mut bytes) = (Vec::with_capacity(BATCH), Vec::new());
        for ids in Vec::from_iter(slots.in_slot_order()).chunks(BATCH) {
            read(ids, &mut batch);
            write_batch(&batch, &mut bytes);
            to.extend("monsters", &bytes);
            bytes.clear();
            for monster in batch.drain(..) {
                let (gait, slot) = (monster.intent.gait, monster.memory.id.slot());
                // A monster's route counts while it walks it, or has yet to collect it.
                if gait == Gait::Walk || gait == Gait::Wait && planner.answer(slot).is_some() {
                    routed.push(slot as u32);
                }
            }
        }
        self.write_routes(&routed, to);
    }

    fn write_routes(&self, slots: &[u32], to: &mut impl Sink) {
        let mut bytes = Vec::new();
        let route = |slot: u32| self.sim.planner.route(slot as usize);
        for slots in slots.chunks(BATCH) {
            slots.iter().for_each(|&slot| route(slot).prefetch());
            for &slot in slots {
                write_route(slot as usize, route(slot), &mut bytes);
            }
            to.extend("routes", &bytes);
            bytes.clear();
        }
    }

    /// What not every monster has. Each section lists slots, in order, with what they have.
    fn write_extras(&self, to: &mut impl Sink) {
        let (population, effects) = (&self.sim.population, &self.sim.effects);
        let Extras {
            posts,
            rounds,
            sightings,
            commands,
        } = &self.sim.extras;
        to.put_each("posts", posts.entries());
        to.put_each("rounds", rounds.entries());
        to.put_each("sightings", sightings.entries());
        to.put_each("commands", commands.entries());
        to.put_each("user_data", self.user_data.entries());
        let effect = |slot| {
            let effect = effects.get(slot);
            (slot, effect.scale, effect.push.to_array(), effect.unsettled)
        };
        to.put_each("effects", effects.affected().ones().map(effect));
        let trails = (population.monsters.live_slots())
            .filter(|&slot| self.sim.kinds[population.kind_by_slot[slot]].leaves_trail)
            .map(|slot| (slot, self.crumbs(TargetKey::monster(slot))))
            .filter(|(_, crumbs)| !crumbs.is_empty());
        to.put_each("trails", trails);
    }
}

/// A bit a tile, lowest first, with each row padded to whole bytes.
fn pack_walls(walls: &Walls) -> Vec<u8> {
    let mut bytes = Vec::new();
    for y in 0..walls.height() {
        let columns = 0..(walls.width() + 7) / 8;
        bytes.extend(columns.map(|column| walls.run_from(TilePos::new(8 * column, y)) as u8));
    }
    bytes
}

/// The stretches of a world's own terrains, which the bitsets do not tell apart. Each is the tiles
/// since the last, its length and its terrain's place in the config. A stretch may go round a row's end.
fn own_runs(ids: &[u8]) -> impl Iterator<Item = (usize, usize, usize)> {
    let mut gap = 0;
    ids.chunk_by(u8::eq).filter_map(move |run| {
        let Some(place) = TerrainId(run[0]).own_place() else {
            gap += run.len();
            return None;
        };
        Some((std::mem::take(&mut gap), run.len(), place))
    })
}
