//! What each cell costs to cross, for those who move and break alike.

use super::STEP;
use super::pages::{Page, SIDE};
use crate::grid::{Ground, TerrainId, TerrainSet, Terrains, TilePos, Walls};

/// Names a cell's cost by the index of the first terrain with that cost, or is [`CLOSED`]. A flood keeps
/// the level of the cell's jam in the bits from [`JAM_SHIFT`] up.
pub type Grade = u8;

pub const FLOOR: Grade = 0;
/// A cell that can be neither crossed nor broken. It is also the mask that removes a jam's level.
pub const CLOSED: Grade = (1 << JAM_SHIFT) - 1;
pub const JAM_SHIFT: u32 = 5;
const _: () = assert!(TerrainId::COUNT <= CLOSED as usize);

/// What crossing a cell costs, in the units of a flood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    /// The time of a step along an axis.
    pub step: u32,
    /// What is added for a cell that must be broken first.
    pub toll: Option<u32>,
}

/// The [`Cost`] of each terrain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Costs {
    /// The tiles along a cell's side.
    width: i32,
    /// `None` for a terrain that cannot be passed.
    by_terrain: [Option<Cost>; TerrainId::COUNT],
    /// For each terrain, the number of cheaper terrains in the high byte and its grade in the low byte.
    /// So the greatest rank holds the dearest grade.
    ranks: [u16; TerrainId::COUNT],
    has_speeds: bool,
    has_breaks: bool,
}

impl Costs {
    /// `breaks` is in tiles, and counts only for the terrains that stop the body.
    pub fn new(
        width: i32,
        stops: TerrainSet,
        speeds: &[f32; TerrainId::COUNT],
        breaks: &[Option<f32>; TerrainId::COUNT],
    ) -> Self {
        let units = |tiles: f32| (tiles * STEP as f32).round() as u32;
        let by_terrain =
            std::array::from_fn(|index| match stops.contains(TerrainId(index as u8)) {
                true => breaks[index].map(|tiles| Cost {
                    step: STEP,
                    toll: Some(units(tiles)),
                }),
                false => Some(Cost {
                    step: units(1.0 / speeds[index]),
                    toll: None,
                }),
            });
        let grade = |cost: Option<Cost>| {
            let first = (by_terrain.iter()).position(|&other| cost.is_some() && other == cost);
            first.map_or(CLOSED, |index| index as Grade)
        };
        let order = |cost: Option<Cost>| (cost.is_none(), cost.map(|it| (it.toll, it.step)));
        let cheaper = |cost| {
            by_terrain
                .iter()
                .filter(|&&it| order(it) < order(cost))
                .count()
        };
        Self {
            width,
            ranks: by_terrain.map(|cost| u16::from_be_bytes([cheaper(cost) as u8, grade(cost)])),
            by_terrain,
            has_speeds: by_terrain.iter().flatten().any(|cost| cost.step != STEP),
            has_breaks: by_terrain.iter().flatten().any(|cost| cost.toll.is_some()),
        }
    }

    /// `None` for a closed cell. The grade must be without a jam.
    pub fn of(&self, grade: Grade) -> Option<Cost> {
        *self.by_terrain.get(usize::from(grade))?
    }

    /// Whether a terrain can be neither crossed nor broken.
    pub fn is_closed(&self, terrain: TerrainId) -> bool {
        self.by_terrain[terrain.index()].is_none()
    }

    /// Whether any terrain is quicker or slower than floor.
    pub fn has_speeds(&self) -> bool {
        self.has_speeds
    }

    /// Whether any terrain can be broken.
    pub fn has_breaks(&self) -> bool {
        self.has_breaks
    }
}

/// Those of a small body among floor and walls.
impl Default for Costs {
    fn default() -> Self {
        let stops = Terrains::default().those(Ground::stops_bodies);
        Self::new(1, stops, &[1.0; _], &[None; _])
    }
}

/// A map as it is now, and its costs.
#[derive(Clone, Copy)]
pub struct Going<'a> {
    /// The cells that stop the body, whether or not it can break them.
    pub cells: &'a Walls,
    /// The tiles that stop a plain body, which `terrains` go with.
    pub plain: &'a Walls,
    pub terrains: &'a Terrains,
    pub costs: &'a Costs,
}

impl Going<'_> {
    /// An open cell is as slow as the slowest tile under its centre. Any other is as hard as the
    /// hardest of its tiles.
    #[inline]
    pub fn grade(&self, cell: TilePos) -> Grade {
        match self.costs.width {
            1 => self.grade_of_tile(cell),
            width if self.cells.is_wall(cell) => self.dearest(cell - (width - 1) / 2, width),
            width => self.dearest(cell, 2 - width % 2),
        }
    }

    #[inline]
    fn grade_of_tile(&self, tile: TilePos) -> Grade {
        match self.plain.contains(tile) {
            true => self.costs.ranks[self.terrains.get(self.plain, tile).index()] as Grade,
            false => CLOSED,
        }
    }

    /// The dearest grade in a square of tiles.
    fn dearest(&self, corner: TilePos, side: i32) -> Grade {
        if !self.plain.contains(corner) || !self.plain.contains(corner + (side - 1)) {
            return CLOSED;
        }
        let mut dearest = 0;
        for y in 0..side {
            for x in 0..side {
                let terrain = self.terrains.get(self.plain, corner + TilePos::new(x, y));
                dearest = dearest.max(self.costs.ranks[terrain.index()]);
            }
        }
        dearest as Grade
    }

    /// The grades of the page whose first cell this is.
    pub(super) fn page(&self, corner: TilePos) -> Page {
        let mut page = [[CLOSED; SIDE as usize]; SIDE as usize];
        if !self.cells.contains(corner) {
            return page;
        }
        for (row, y) in page.iter_mut().zip(corner.y..self.cells.height()) {
            let walls = self.cells.run_from(corner.with_y(y)) as u8;
            *row = (spread_bits(walls) * u64::from(CLOSED)).to_le_bytes();
            let mut unknown = if self.costs.has_speeds { !walls } else { 0 };
            unknown |= if self.costs.has_breaks { walls } else { 0 };
            while unknown != 0 {
                let x = unknown.trailing_zeros();
                row[x as usize] = self.grade(TilePos::new(corner.x + x as i32, y));
                unknown &= unknown - 1;
            }
        }
        page
    }
}

/// Makes a byte of each bit.
fn spread_bits(bits: u8) -> u64 {
    const ONES: u64 = u64::MAX / 0xff;
    let picked = (u64::from(bits) * ONES) & 0x8040_2010_0804_0201;
    ((picked + 0x7f * ONES) >> 7) & ONES
}
