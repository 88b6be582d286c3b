//! Noises, which travel as a body walks: round corners, and not through rock.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::World;
use super::population::point;
use crate::grid::{Point, TILE, Tile, Walls};
use crate::rules::Agent;
use crate::{Error, Result, limits};

/// A step to a neighbouring tile, straight and diagonal, in units.
const STEPS: [u32; 2] = [TILE as u32, 92_682];

impl World {
    /// Makes a noise. A calm monster hears it if the walk to it is within both `loudness` and its
    /// kind's `hearing`, in tiles. A hunter then goes to look, and the shy turn to face the way.
    /// Nobody hears a noise made inside a wall.
    ///
    /// # Errors
    /// If the place is not finite, or the loudness is not from 0 to [`limits::RANGE`].
    pub fn make_noise(&mut self, at: impl Into<[f32; 2]>, loudness: f32) -> Result<()> {
        self.make_noise_at(point(at)?, loudness)
    }

    pub(crate) fn make_noise_at(&mut self, source: Point, loudness: f32) -> Result<()> {
        if !(0.0..=limits::RANGE).contains(&loudness) {
            let limit = limits::RANGE;
            return Err(Error::invalid(format!(
                "a loudness of {loudness}: must be from 0 to {limit} tiles"
            )));
        }
        let keenest = self
            .sim
            .kinds
            .iter()
            .map(|params| params.hearing)
            .fold(0.0, f32::max);
        let range = loudness.min(keenest);
        if range == 0.0 || self.walls().is_wall(source.tile()) {
            return Ok(());
        }
        let mut noise_flood = std::mem::take(&mut self.noise_flood);
        noise_flood.flood(self.walls(), source, range);
        self.edit_around(
            source,
            (range * TILE as f32) as i32,
            |sim, monster, outbox| {
                let hearing = sim.kinds[monster.kind].hearing.min(loudness) * TILE as f32;
                if hearing > 0.0
                    && let Some((way, distance)) = noise_flood.way_from(&sim.walls, monster.body.at)
                    && distance <= hearing
                {
                    Agent::new(sim, monster, outbox).hear(source, way);
                }
            },
        );
        self.noise_flood = noise_flood;
        Ok(())
    }
}

/// The tiles that one noise reaches.
#[derive(Clone, Default)]
pub struct NoiseFlood {
    source: Point,
    /// Tiles from the source to each side of the square.
    reach: i32,
    /// Each tile's walk from the source, and the tile before it.
    tiles: Vec<(u32, Tile)>,
    open: BinaryHeap<Reverse<(u32, [i32; 2])>>,
}

impl NoiseFlood {
    /// Dijkstra's search over the square of tiles that the range allows.
    fn flood(&mut self, walls: &Walls, source: Point, range: f32) {
        (self.source, self.reach) = (source, range as i32 + 1);
        self.tiles.clear();
        self.tiles.resize(
            (2 * self.reach as usize + 1).pow(2),
            (u32::MAX, source.tile()),
        );
        self.offer(source.tile(), 0, source.tile());
        while let Some(Reverse((walked, tile))) = self.open.pop() {
            let tile = Tile::from(tile);
            for step in (0..9).map(|index| Tile::new(index % 3 - 1, index / 3 - 1)) {
                if walls.box_is_floor(tile, tile + step) {
                    self.offer(
                        tile + step,
                        walked + STEPS[usize::from(step.x * step.y != 0)],
                        tile,
                    );
                }
            }
        }
    }

    fn offer(&mut self, tile: Tile, walked: u32, before: Tile) {
        if let Some(index) = self
            .index(tile)
            .filter(|&index| walked < self.tiles[index].0)
        {
            self.tiles[index] = (walked, before);
            self.open.push(Reverse((walked, tile.to_array())));
        }
    }

    fn index(&self, tile: Tile) -> Option<usize> {
        let (place, side) = (tile - self.source.tile() + self.reach, 2 * self.reach + 1);
        (place.min_element() >= 0 && place.max_element() < side)
            .then(|| (place.y * side + place.x) as usize)
    }

    /// The first turn on the way to the source, and the length of the whole way, pulled straight.
    fn way_from(&self, walls: &Walls, listener: Point) -> Option<(Point, f32)> {
        let mut tile = listener.tile();
        self.index(tile)
            .filter(|&index| self.tiles[index].0 != u32::MAX)?;
        let (mut from, mut first_turn, mut length) = (listener, None, 0.0);
        while tile != self.source.tile() && !walls.ray_is_clear(from, self.source) {
            let next = self.tiles[self.index(tile)?].1;
            if !walls.ray_is_clear(from, Point::centre(next)) || next == self.source.tile() {
                let turn = Point::centre(tile);
                length += from.offset_to(turn).length();
                (from, first_turn) = (turn, first_turn.or(Some(turn)));
            }
            tile = next;
        }
        Some((
            first_turn.unwrap_or(self.source),
            length + from.offset_to(self.source).length(),
        ))
    }
}
