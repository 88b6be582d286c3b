//! Changing tiles: doors, water, cover and other terrains.

use super::World;
use super::commands::put;
use crate::grid::{Ground, Point, TILE, TerrainId, TilePos, Walls};
use crate::model::{Monster, State};
use crate::rules::Agent;
use crate::sim::{Footing, MonsterSummary, Outbox, SimState};
use crate::{Error, Result};

/// Walkers this near to a closing door check their routes at once; the rest when they get there.
const DOOR_CHECK_RANGE: i32 = 4 * TILE;
/// Walkers this near to an opening door look for a short cut; the rest on their next journey.
const SHORT_CUT_RANGE: i32 = 48 * TILE;
/// Walkers this near to a tile whose speed changes think again. Such tiles come by the dozen.
const NEW_SPEED_RANGE: i32 = 24 * TILE;
/// Two sides of a door that are this many steps apart without it gain at most four tiles by it.
const LONGEST_WAY_PAST: u32 = 6;

impl World {
    /// What a tile's terrain is like now. Everything off the map is wall.
    pub fn tile(&self, x: i32, y: i32) -> crate::Tile {
        self.sim.map.get(TilePos::new(x, y))
    }

    /// The terrain with this name. `"floor"`, `"wall"`, `"water"` and `"cover"` are terrains too.
    pub fn terrain_id(&self, name: &str) -> Option<TerrainId> {
        self.sim.map.table.find(name)
    }

    /// A tile's terrain now. Everything off the map is wall.
    pub fn terrain(&self, x: i32, y: i32) -> TerrainId {
        self.sim.map.terrain(TilePos::new(x, y))
    }

    /// Closes a tile or opens it: [`set_tile`](Self::set_tile) with a wall or with floor.
    ///
    /// # Errors
    /// As for `set_tile`.
    pub fn set_wall(&mut self, x: i32, y: i32, closed: bool) -> Result<()> {
        self.set_tile(x, y, if closed { Ground::Wall } else { Ground::Floor })
    }

    /// Changes a tile. Sight, collision and routes follow at once, and a monster in the way is
    /// placed on floor that it could have walked to. The cost is that of the map round the tile, even if this parts
    /// or joins two vast areas. Only the first tile that is neither floor nor wall costs a pass over it all.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, Tile, World};
    /// # let mut world = World::new(Level::from_text("........")?, Config::default())?;
    /// world.set_tile(3, 0, Tile::Water)?;
    /// assert_eq!((world.tile(3, 0), world.floor_tiles()), (Tile::Water, 7));
    /// let across = [([0.5, 0.5], [7.5, 0.5])];
    /// assert_eq!((world.rays_are_clear(across)?, world.routes(across)?), (vec![true], vec![None]));
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the tile is off the map, or is the last that a body can stand on.
    pub fn set_tile(&mut self, x: i32, y: i32, to: crate::Tile) -> Result<()> {
        self.set_terrain(x, y, to.into())
    }

    /// [`set_tile`](Self::set_tile), with any of the world's terrains.
    ///
    /// # Errors
    /// As for `set_tile`, and if the terrain is of another world.
    pub fn set_terrain(&mut self, x: i32, y: i32, to: TerrainId) -> Result<()> {
        let tile = TilePos::new(x, y);
        self.check_change(tile, to)?;
        let (map, from) = (&self.sim.map, self.sim.map.terrain(tile));
        let were_plain = map.terrains.are_plain();
        self.sim.set_terrain(tile, to);
        self.backend.note_tile(&self.sim, tile);
        if self.sim.map.terrains.are_plain() != were_plain {
            self.wake_all();
        }
        // A bit for each footing that the tile now stops, and for each that it now gives a short cut.
        let (mut closed, mut opened) = (0_u32, 0_u32);
        for (index, footing) in self.sim.map.footings.iter().enumerate() {
            let [was_closed, is_closed] = [from, to].map(|it| footing.stops.contains(it));
            let is_open = was_closed && !is_closed;
            // Several cells that open together hide each other's worth.
            let joins = || footing.mobility.width > 1 || joins_two_sides(&footing.walls, tile);
            closed |= u32::from(is_closed && !was_closed) << index;
            opened |= u32::from(is_open && joins()) << index;
        }
        let door = Point::centre(tile);
        let is_among = |footings: u32, sim: &SimState, monster: MonsterSummary| {
            footings >> sim.kinds[monster.kind].footing & 1 == 1
        };
        if closed != 0 {
            self.sim.map.shut_tiles.note(tile, from);
            let is_shut_out = |sim: &SimState, monster| is_among(closed, sim, monster);
            self.edit_around(door, DOOR_CHECK_RANGE, is_shut_out, clear_doorway);
        }
        if opened != 0 {
            let gains =
                |sim: &SimState, monster| may_walk(monster) && is_among(opened, sim, monster);
            self.edit_around(door, SHORT_CUT_RANGE, gains, |sim, monster, outbox| {
                Agent::new(sim, monster, outbox).consider_short_cut(door, 1.0);
            });
        }
        self.tell_of_new_speed(door, [from, to]);
        Ok(())
    }

    /// Lets the walkers near a tile choose another way, if its new terrain changes their pace.
    fn tell_of_new_speed(&mut self, at: Point, terrains @ [from, to]: [TerrainId; 2]) {
        let speeds = |footing: &Footing| terrains.map(|terrain| footing.speeds[terrain.index()]);
        let is_changed = |footing: &Footing| {
            let [old, new] = speeds(footing);
            old != new && !footing.stops.contains(from) && !footing.stops.contains(to)
        };
        if !self.sim.map.footings.iter().any(is_changed) {
            return;
        }
        let minds =
            |sim: &SimState, it: MonsterSummary| may_walk(it) && is_changed(sim.footing(it.kind));
        self.edit_around(at, NEW_SPEED_RANGE, minds, |sim, monster, outbox| {
            let [old, new] = speeds(sim.footing(monster.kind));
            let mut agent = Agent::new(sim, monster, outbox);
            match new > old {
                true => agent.consider_short_cut(at, new),
                false => agent.consider_way_round(at),
            }
        });
    }

    fn check_change(&self, tile: TilePos, to: TerrainId) -> Result<()> {
        let (sim, size) = (&self.sim, self.walls().size());
        if sim.map.table.name(to).is_none() {
            return Err(Error::invalid("that terrain belongs to another world"));
        }
        if !self.walls().contains(tile) {
            return Err(Error::invalid(format!(
                "the tile {tile} is off the map of {} x {} tiles",
                size.x, size.y
            )));
        }
        for (index, footing) in sim.map.footings.iter().enumerate() {
            let floor = footing.walls.floor_tiles();
            let is_last = footing.stops.contains(to)
                && (1..=footing.cells_of(tile).count()).contains(&floor)
                && sim.map.changes(footing, (tile, to)).count() == floor;
            let stands_on_it = |slot: usize| {
                usize::from(sim.kinds[sim.population.kind_by_slot[slot]].footing) == index
            };
            if is_last && (index == 0 || sim.population.monsters.live_slots().any(stands_on_it)) {
                let whose = if index == 0 {
                    ""
                } else {
                    " that a wide monster fits on"
                };
                return Err(Error::invalid(format!(
                    "the tile {tile} is the last of the floor{whose}, and cannot close"
                )));
            }
        }
        Ok(())
    }

    /// From now on chasers watch for water, which those that sleep have not been told.
    fn wake_all(&mut self) {
        self.edit_all(|_, monster, _| monster.intent.wake_tick = 0);
    }
}

fn may_walk(monster: MonsterSummary) -> bool {
    [State::Patrol, State::Investigate, State::Chase].contains(&monster.state)
}

fn clear_doorway(sim: &SimState, monster: &mut Monster, outbox: &mut Outbox) {
    let (footing, core) = (sim.footing(monster.kind), sim.kinds[monster.kind].core);
    if footing.fits(monster.body.at, core) {
        Agent::new(sim, monster, outbox).check_leg();
    } else {
        let (body, search) = ((monster.body.at, core), &mut outbox.exit_search);
        let to = (sim.map.shut_tiles).way_out(&sim.map, footing, body, search);
        put(sim, monster, outbox, to);
    }
}

/// Whether a floor tile lies between floors that the seven by seven tiles round it do not join. If
/// it does not, as with a pillar or a corner, no way through it is much shorter than one past it.
fn joins_two_sides(walls: &Walls, tile: TilePos) -> bool {
    // The tiles are a byte a row, and the eighth bit keeps the rows apart.
    const MIDDLE: u64 = 1 << (3 * 8 + 3);
    let grown = |tiles: u64| tiles | tiles << 1 | tiles >> 1 | tiles << 8 | tiles >> 8;
    let row = |y: i32| (!walls.run_from(tile + TilePos::new(-3, y - 3)) & 0x7f) << (8 * y);
    let floor = (0..7).map(row).sum::<u64>() & !MIDDLE;
    let sides = grown(MIDDLE) & floor;
    let first_side = sides & sides.wrapping_neg();
    let joined = (0..LONGEST_WAY_PAST).fold(first_side, |tiles, _| grown(tiles) & floor);
    sides & !joined != 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_door_is_a_short_cut_unless_there_is_a_way_close_by() {
        let door = TilePos::splat(5);
        for (gap, is_short_cut) in [(6, false), (3, false), (8, true), (0, true)] {
            let is_wall = |at: TilePos| at.x == door.x && at.y != door.y && at.y != gap;
            let walls = Walls::from_fn(11, 11, is_wall).unwrap();
            assert_eq!(joins_two_sides(&walls, door), is_short_cut, "{gap}");
            assert!(!joins_two_sides(&walls, TilePos::ZERO));
        }
    }
}
