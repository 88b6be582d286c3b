//! Changing tiles: doors, water and cover.

use super::World;
use super::commands::put;
use crate::grid::{Ground, Point, TILE, TilePos, Walls};
use crate::model::{Monster, State};
use crate::rules::Agent;
use crate::sim::{MonsterSummary, Outbox, SimState};
use crate::{Error, Result};

/// Walkers this near to a closing door check their routes at once; the rest when they get there.
const DOOR_CHECK_RANGE: i32 = 4 * TILE;
/// Walkers this near to an opening door look for a short cut; the rest on their next journey.
const SHORT_CUT_RANGE: i32 = 48 * TILE;
/// Two sides of a door that are this many steps apart without it gain at most four tiles by it.
const LONGEST_WAY_PAST: u32 = 6;

impl World {
    /// What a tile is now. Everything off the map is wall.
    pub fn tile(&self, x: i32, y: i32) -> crate::Tile {
        self.sim.terrain.get(TilePos::new(x, y))
    }

    /// Closes a tile or opens it: [`set_tile`](Self::set_tile) with a wall or with floor.
    ///
    /// # Errors
    /// As for `set_tile`.
    pub fn set_wall(&mut self, x: i32, y: i32, closed: bool) -> Result<()> {
        self.set_tile(x, y, if closed { Ground::Wall } else { Ground::Floor })
    }

    /// Changes a tile. Sight, collision and routes follow at once, and a monster in the way is
    /// placed on the nearest floor. The cost is that of the map round the tile, even if this parts
    /// or joins two vast areas. Only the first water or cover of a level costs a pass over it all.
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
        let (tile, walls) = (TilePos::new(x, y), self.walls());
        let size = TilePos::new(walls.width(), walls.height());
        if !walls.contains(tile) {
            return Err(Error::invalid(format!(
                "the tile {tile} is off the map of {} x {} tiles",
                size.x, size.y
            )));
        }
        let (was_closed, closed) = (walls.is_wall(tile), to.stops_bodies());
        if closed && !was_closed && walls.floor_tiles() == 1 {
            return Err(Error::invalid(format!(
                "the tile {tile} is the last of the floor, and cannot close"
            )));
        }
        let had_layers = self.sim.terrain.has_layers();
        self.sim.set_tile(tile, to);
        self.backend.set_tile(tile, to);
        if self.sim.terrain.has_layers() != had_layers {
            // From now on chasers watch for water, which those that sleep have not been told.
            let middle = Point::centre(size / 2);
            self.edit_around(
                middle,
                (size.max_element() / 2 + 1) * TILE,
                |_, _| true,
                |_, monster, _| {
                    monster.intent.wake_tick = 0;
                },
            );
        }
        let door = Point::centre(tile);
        if closed && !was_closed {
            self.edit_around(door, DOOR_CHECK_RANGE, |_, _| true, clear_doorway);
        } else if was_closed && !closed && joins_two_sides(self.walls(), tile) {
            let may_walk = |_: &SimState, monster: MonsterSummary| {
                matches!(
                    monster.state,
                    State::Patrol | State::Investigate | State::Chase
                )
            };
            self.edit_around(door, SHORT_CUT_RANGE, may_walk, |sim, monster, outbox| {
                Agent::new(sim, monster, outbox).consider_short_cut(door);
            });
        }
        Ok(())
    }
}

fn clear_doorway(sim: &SimState, monster: &mut Monster, outbox: &mut Outbox) {
    let (at, radius) = (monster.body.at, sim.kinds[monster.kind].radius as i32);
    if sim.terrain.walls.fits(at, radius) {
        Agent::new(sim, monster, outbox).check_leg();
    } else {
        put(sim, monster, outbox, sim.terrain.walls.settle(at, radius));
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
