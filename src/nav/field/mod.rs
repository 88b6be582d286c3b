//! The field that swarms follow: how far each tile is from the nearest player, by walking.
//!
//! A small flood round the players is made afresh several times a second. A flood of all that is in
//! range takes many ticks, and the last to be finished serves wherever the small one does not. Each
//! slopes down to a player by itself, and a way that enters the small one never leaves it, so the
//! two cannot make a loop.

mod around;
mod batch;
mod flood;
mod leg;
mod pages;
#[cfg(test)]
mod tests;

pub use batch::Legs;
pub use flood::{Flood, FloodRecord, STEP, Source};
pub use leg::{Leg, Runner};

use serde::{Deserialize, Serialize};

use crate::base::{Handle, Parallelism};
use crate::grid::{Point, TilePos, Walls};
use crate::nav::tile_of;
use crate::{Error, Result, limits};

/// Left, right, up and down.
const SIDES: [TilePos; 4] = [TilePos::NEG_X, TilePos::X, TilePos::NEG_Y, TilePos::Y];
/// Ticks between two floods round the players, while they move.
const NEAR_PERIOD: u32 = 6;
/// The tiles that a tick may settle, however few are in the world.
const LEAST_BUDGET: usize = 8_192;
/// The tiles that it may settle besides, while the far flood is known to mislead.
const HURRY: u32 = 65_536;
/// A player who is this many tiles from where the near flood has it did not run there.
const JUMP: u32 = 8;
/// A player up to this many tiles inside a wall counts as standing on the nearest floor.
const DEEPEST_HIDING: i32 = 8;

/// The tiles that the field may settle in an ordinary tick.
pub fn budget(monsters: usize, players: usize) -> u32 {
    (LEAST_BUDGET + monsters / 8 + 64 * players) as u32
}

/// The floods, and when each is made.
#[derive(Clone, Debug, Default)]
pub struct Field {
    /// The longest walk that anyone asks about.
    reach: u32,
    near: Flood,
    /// Always finished, or out of use.
    far: Flood,
    /// The flood that will replace `far`.
    next: Flood,
    /// How many floods, from `next` on, are to be hurried.
    hurried: u8,
    /// Scratch: where the players are now.
    sources: Vec<Source>,
}

/// [`Field`] as a snapshot stores it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FieldRecord {
    /// The near flood, the far one and the next.
    pub floods: [FloodRecord; 3],
    /// How many floods are to be hurried.
    pub hurried: u8,
}

/// What the field knows of one tile.
#[derive(Clone, Copy)]
pub struct Way<'a> {
    flood: &'a Flood,
    tile: TilePos,
    distance: u32,
    /// The nearest player, who may have moved or left since.
    pub source: Source,
}

impl Field {
    /// A field for walks of up to so many tiles. It takes no memory until there is a player.
    pub fn new(range: f32) -> Self {
        Self {
            reach: steps(range),
            ..Self::default()
        }
    }

    /// Does one tick's work, and says how many tiles it settled.
    pub fn advance(
        &mut self,
        walls: &Walls,
        tick: u32,
        players: impl Iterator<Item = (Handle, Point)>,
        budget: u32,
    ) -> u32 {
        self.locate(walls, players);
        let is_upset = self.is_upset();
        let has_moved = self.sources != self.near.record().sources;
        let mut settled = 0;
        if is_upset || has_moved && tick.is_multiple_of(NEAR_PERIOD) {
            self.near.start(walls, &self.sources, self.reach);
            settled = self.near.run(walls, budget);
        }
        if self.near.is_done() {
            self.far.clear();
            self.next.clear();
            self.hurried = 0;
            return settled;
        }
        self.schedule(walls, is_upset);
        let hurry = if self.hurried > 0 { HURRY } else { 0 };
        settled + self.advance_far(walls, budget - settled + hurry)
    }

    fn locate(&mut self, walls: &Walls, players: impl Iterator<Item = (Handle, Point)>) {
        self.sources.clear();
        self.sources.extend(players.filter_map(|(player, at)| {
            let tile = walls.nearest_floor(at, DEEPEST_HIDING)?.tile();
            Some(Source { player, tile })
        }));
        self.sources.sort_unstable_by_key(|source| source.player);
    }

    /// Whether a tile has changed, or a player has come, gone or jumped, since the near flood.
    fn is_upset(&self) -> bool {
        let known = self.near.record();
        let has_run = |(old, new): (&Source, &Source)| {
            old.player == new.player && old.tile.chebyshev_distance(new.tile) < JUMP
        };
        !known.changed.is_empty()
            || known.sources.len() != self.sources.len()
            || !known.sources.iter().zip(&self.sources).all(has_run)
    }

    /// Starts the next flood if one is needed. A hurried flood is never abandoned, or a busy door
    /// would keep any from finishing.
    fn schedule(&mut self, walls: &Walls, is_upset: bool) {
        let far = self.far.record();
        if is_upset && self.hurried > 0 && !self.next.is_done() {
            self.hurried = 2;
        } else if is_upset || far.sources.is_empty() && self.hurried == 0 {
            self.next.clear();
            self.hurried = 1;
        }
        let is_stale = far.sources != self.sources || !far.changed.is_empty();
        if self.next.is_done() && (is_stale || self.hurried > 0) {
            self.next.start(walls, &self.sources, self.reach);
        }
    }

    fn advance_far(&mut self, walls: &Walls, budget: u32) -> u32 {
        if self.next.is_done() {
            return 0;
        }
        let settled = self.next.run(walls, budget);
        if self.next.is_done() {
            std::mem::swap(&mut self.far, &mut self.next);
            self.next.clear();
            self.hurried = self.hurried.saturating_sub(1);
        }
        settled
    }

    /// To be called before a tile opens or closes.
    pub fn note_change(&mut self, walls: &Walls, tile: TilePos) {
        for flood in [&mut self.near, &mut self.far, &mut self.next] {
            flood.note_change(walls, tile);
        }
    }

    /// The way from a tile of floor, if a player is within `range` tiles of walking.
    #[inline]
    pub fn way(&self, walls: &Walls, tile: TilePos, range: f32) -> Option<Way<'_>> {
        let way = Way::on(&self.near, tile).or_else(|| {
            let may_be_in_range = self.near.horizon() <= steps(range);
            may_be_in_range.then(|| self.far_way(walls, tile))?
        });
        way.filter(|way| way.distance <= steps(range))
    }

    /// Asks for what a leg will read, where that is not near a player and so in the cache.
    #[inline]
    pub fn prefetch(&self, tile: TilePos) {
        self.far.prefetch(tile);
    }

    /// A door that has opened since the far flood is as good as the floor beside it.
    fn far_way(&self, walls: &Walls, tile: TilePos) -> Option<Way<'_>> {
        Way::on(&self.far, tile).or_else(|| {
            let beside = SIDES.into_iter().map(|side| tile + side);
            let ways = beside.filter_map(|tile| Way::on(&self.far, tile));
            let open = ways.filter(|way| !walls.is_wall(way.tile));
            open.min_by_key(|way| way.distance).map(|way| Way {
                tile,
                distance: way.distance + STEP,
                ..way
            })
        })
    }

    /// What it follows from. That is small, since it has no distances.
    pub fn record(&self) -> FieldRecord {
        FieldRecord {
            floods: [&self.near, &self.far, &self.next].map(|flood| flood.record().clone()),
            hurried: self.hurried,
        }
    }

    /// Makes the floods of a record again, as far as each had come.
    pub fn restore(
        &mut self,
        walls: &Walls,
        record: FieldRecord,
        parallelism: Parallelism,
    ) -> Result<()> {
        let is_sound = |flood: &FloodRecord| {
            let tiles = flood.sources.iter().map(|source| source.tile);
            let mut tiles = tiles.chain(flood.changed.iter().copied().map(tile_of));
            flood.sources.len() <= limits::PLAYERS
                && flood.changed.is_sorted_by(|a, b| a < b)
                && tiles.all(|tile| walls.contains(tile))
        };
        if record.hurried > 2 || !record.floods.iter().all(is_sound) {
            return Err(Error::invalid("its swarm field is wrong"));
        }
        let replay = |index: usize| Flood::replay(walls, record.floods[index].clone(), self.reach);
        let floods = parallelism.map(record.floods.len(), replay);
        [self.near, self.far, self.next] = floods.try_into().expect("one for each record");
        self.hurried = record.hurried;
        Ok(())
    }
}

impl<'a> Way<'a> {
    #[inline]
    fn on(flood: &'a Flood, tile: TilePos) -> Option<Self> {
        flood.distance(tile).map(|distance| Self {
            flood,
            tile,
            distance,
            source: flood.source(tile),
        })
    }
}

/// A number of tiles, which may be infinite, in the units of a flood.
#[inline]
fn steps(tiles: f32) -> u32 {
    (tiles * STEP as f32) as u32
}
