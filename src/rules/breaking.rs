//! Attacks on tiles: those that a monster breaks its way through, and those that it raids.

use crate::grid::{TILE, TilePos};
use crate::model::memory::Until;
use crate::model::{EventKind, Gait};
use crate::rules::Agent;

/// A body that is this near to a tile touches it, and so is within reach however big it is.
const TOUCHING: f32 = 0.1 * TILE as f32;
/// A blow lands this far inside its tile.
const DEPTH: i32 = TILE / 64;
/// Ticks between the checks of a monster that has almost come within reach.
pub(super) const CLOSING_PERIOD: u32 = 4;

impl Agent<'_> {
    /// The nearest tile that closes a cell, if the monster can break every tile that does.
    pub(super) fn tile_to_break(&self, cell: TilePos) -> Option<TilePos> {
        let (map, footing) = (&self.sim.map, self.footing);
        let mut nearest: Option<(f32, TilePos)> = None;
        for tile in footing.tiles_of(cell) {
            let terrain = map.terrain(tile);
            if !footing.walls.contains(tile) {
                return None;
            } else if footing.stops.contains(terrain) {
                self.params.breaks[terrain.index()]?;
                let distance = self.at.distance_squared(self.at.nearest_in(tile, 0));
                if nearest.is_none_or(|(least, _)| distance < least) {
                    nearest = Some((distance, tile));
                }
            }
        }
        nearest.map(|(_, tile)| tile)
    }

    /// Whether the edge of a tile is within reach, with no wall between.
    pub(super) fn can_strike_tile(&self, tile: TilePos) -> bool {
        let (params, gap) = (self.params, self.at.offset_to(self.at.nearest_in(tile, 0)));
        let touches = gap.abs().max_element() <= params.radius + TOUCHING;
        params.reach > 0.0
            && (touches || gap.length_squared() <= params.reach * params.reach)
            && self.footing.faces(self.at, tile)
    }

    /// Runs up to a tile, and attacks it if it is within reach and the cooldown is over. It sets the
    /// aim and the gait, and gives the tick on which to call it again.
    pub(super) fn strike_tile(&mut self, tile: TilePos) -> Until {
        self.intent.aim = self.at.nearest_in(tile, DEPTH);
        if !self.can_strike_tile(tile) {
            self.intent.gait = Gait::Run;
            return self.now + CLOSING_PERIOD;
        }
        self.strike_at(EventKind::Attack, None, self.intent.aim);
        self.stand_to_strike()
    }

    /// Stops within reach of the aim, and gives the tick of the next blow.
    pub(super) fn stand_to_strike(&mut self) -> Until {
        // `Engage` keeps the monster's place in a crowd. But in that gait an archer would back away and a
        // wide body would slide along a wall, so both only face the aim.
        let would_move = self.params.keep_distance > 0.0 || self.footing.mobility.width > 1;
        self.intent.gait = if would_move { Gait::Face } else { Gait::Engage };
        self.memory.ready.max(self.now + 1)
    }
}
