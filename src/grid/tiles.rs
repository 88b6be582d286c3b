//! What each tile of a map is.

use bytemuck::NoUninit;
use serde::{Deserialize, Serialize};

use super::{TilePos, Walls};
use crate::limits;

/// What a tile stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename = "Tile", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Ground {
    /// Stops nothing.
    #[default]
    Floor,
    /// Stops bodies, sight and noise.
    Wall,
    /// Stops bodies only, as do a pit, a fence and a window.
    Water,
    /// Stops sight only, as do smoke, a curtain and tall grass. Whoever stands in it is hidden, and
    /// blind.
    Cover,
}

impl Ground {
    /// In the order of their [`TerrainId`]s.
    pub(crate) const ALL: [Self; 4] = [Self::Floor, Self::Wall, Self::Water, Self::Cover];
    pub(crate) const NAMES: [&str; 4] = ["floor", "wall", "water", "cover"];

    pub(crate) fn stops_bodies(self) -> bool {
        matches!(self, Self::Wall | Self::Water)
    }

    pub(crate) fn stops_sight(self) -> bool {
        matches!(self, Self::Wall | Self::Cover)
    }
}

/// Names one of a world's terrains. Floor, wall, water and cover are terrains of every world, and a
/// [`Tile`](crate::Tile) converts to its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, NoUninit)]
#[repr(transparent)]
pub struct TerrainId(pub(crate) u8);

impl TerrainId {
    /// How many there can be.
    pub(crate) const COUNT: usize = Ground::ALL.len() + limits::TERRAINS;

    /// 0 to 3 for floor, wall, water and cover. Those of
    /// [`Config::terrains`](crate::Config::terrains) follow in their order.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The terrain at this place in a list of a world's own.
    pub(crate) fn own(place: usize) -> Self {
        Self((Ground::ALL.len() + place) as u8)
    }

    /// Its place among a world's own terrains, unless it is one of the four that every world has.
    pub(crate) fn own_place(self) -> Option<usize> {
        self.index().checked_sub(Ground::ALL.len())
    }
}

impl From<Ground> for TerrainId {
    fn from(ground: Ground) -> Self {
        Self(ground as u8)
    }
}

/// A bit for each terrain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TerrainSet(pub u32);

impl TerrainSet {
    #[inline]
    pub fn contains(self, terrain: impl Into<TerrainId>) -> bool {
        self.0 >> terrain.into().0 & 1 == 1
    }
}

impl FromIterator<TerrainId> for TerrainSet {
    fn from_iter<I: IntoIterator<Item = TerrainId>>(terrains: I) -> Self {
        Self((terrains.into_iter()).fold(0, |bits, terrain| bits | 1 << terrain.0))
    }
}

/// The terrain of each tile. It goes with a bitset of what stops a plain body, which says it all
/// for as long as there is only floor and wall.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Terrains {
    /// A byte a tile, row by row, and then [`Self::PADDING`]. Empty until it is needed.
    ids: Vec<u8>,
    /// What each of the world's own terrains is like.
    likes: [Ground; limits::TERRAINS],
}

impl Terrains {
    /// Lets a kernel read four bytes at any tile.
    const PADDING: usize = 3;

    /// Whether there has only ever been floor and wall.
    pub fn are_plain(&self) -> bool {
        self.ids.is_empty()
    }

    /// The index of each tile's terrain, row by row, unless they [are plain](Self::are_plain).
    pub fn ids(&self) -> &[u8] {
        &self.ids
    }

    #[inline]
    pub fn like(&self, terrain: TerrainId) -> Ground {
        match terrain.own_place() {
            Some(place) => self.likes[place],
            None => Ground::ALL[terrain.index()],
        }
    }

    /// The terrains that are like any of the grounds that `is_wanted`.
    pub fn those(&self, is_wanted: impl Fn(Ground) -> bool) -> TerrainSet {
        let all = (0..TerrainId::COUNT as u8).map(TerrainId);
        all.filter(|&id| is_wanted(self.like(id))).collect()
    }

    /// Everything off the map is wall.
    #[inline]
    pub fn get(&self, walls: &Walls, tile: TilePos) -> TerrainId {
        if self.are_plain() || !walls.contains(tile) {
            return TerrainId(walls.is_wall(tile).into());
        }
        TerrainId(self.ids[(tile.y * walls.width() + tile.x) as usize])
    }

    /// The tile must be on the map, and `walls` as they were before the change.
    pub fn set(&mut self, walls: &Walls, tile: TilePos, to: TerrainId) {
        if to > Ground::Wall.into() {
            self.spell_out(walls);
        }
        if !self.are_plain() {
            self.ids[(tile.y * walls.width() + tile.x) as usize] = to.0;
        }
    }

    /// Gives each tile its byte.
    pub fn spell_out(&mut self, walls: &Walls) {
        if self.are_plain() {
            let row =
                |y| (0..walls.width()).map(move |x| u8::from(walls.is_wall(TilePos::new(x, y))));
            self.ids =
                Vec::with_capacity((walls.width() * walls.height()) as usize + Self::PADDING);
            (0..walls.height()).for_each(|y| self.ids.extend(row(y)));
            self.ids.extend([0; Self::PADDING]);
        }
    }

    /// The tiles whose terrains are in the set, as walls.
    pub fn bitset(&self, walls: &Walls, set: TerrainSet) -> Walls {
        if self.are_plain() {
            return match set.contains(Ground::Wall) {
                true => walls.clone(),
                false => walls.like(|_| 0),
            };
        }
        walls.like(|first| {
            let start = (first.y * walls.width() + first.x) as usize;
            let bit = |byte: u8, &id: &u8| byte << 1 | u8::from(set.contains(TerrainId(id)));
            self.ids[start..].iter().take(8).rfold(0, bit)
        })
    }
}

/// A whole map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tiles {
    /// What stops a plain body: all that is like wall or water.
    pub walls: Walls,
    pub terrains: Terrains,
}

impl From<Walls> for Tiles {
    fn from(walls: Walls) -> Self {
        let terrains = Terrains::default();
        Self { walls, terrains }
    }
}

impl Tiles {
    /// Everything off the map is wall.
    pub fn get(&self, tile: TilePos) -> Ground {
        self.terrains.like(self.terrains.get(&self.walls, tile))
    }

    /// The tile must be on the map.
    pub fn set(&mut self, tile: TilePos, to: impl Into<TerrainId>) {
        let to = to.into();
        self.terrains.set(&self.walls, tile, to);
        self.walls.set(tile, self.terrains.like(to).stops_bodies());
    }

    /// Says what the map's own terrains are like from now on. Each becomes the terrain that
    /// `renumbered` has at its place.
    pub fn redefine(&mut self, likes: impl Iterator<Item = Ground>, renumbered: &[TerrainId]) {
        let terrains = &mut self.terrains;
        terrains.likes = Default::default();
        (terrains.likes.iter_mut().zip(likes)).for_each(|(place, like)| *place = like);
        if renumbered.is_empty() {
            return;
        }
        for id in &mut terrains.ids {
            if let Some(place) = TerrainId(*id).own_place() {
                *id = renumbered[place].0;
            }
        }
        self.walls = terrains.bitset(&self.walls, terrains.those(Ground::stops_bodies));
    }
}
