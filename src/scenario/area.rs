//! The part of the floor that a crowd is spread over.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::base::Random;
use crate::grid::{TerrainSet, TilePos, Walls};
use crate::save::{Reader, Sink};
use crate::{Error, Level, Result, World};

/// Where the crowd's monsters start, and are spawned again.
#[derive(Clone, Debug, Default)]
pub struct Homes {
    pub crowd: Area,
    /// The areas that some kinds have in place of that, each with a bit for each of those kinds.
    own: Vec<(u64, Area)>,
}

impl Homes {
    /// Gives each of these kinds the tiles of its terrains that it can stand on. A kind that has none
    /// keeps the crowd's area.
    pub fn new(crowd: Area, starts: &[(usize, TerrainSet)], world: &World) -> Self {
        let mut kinds_by_set = BTreeMap::<u32, u64>::new();
        for &(kind, terrains) in starts {
            let open = terrains.0 & !world.footing(kind).stops.0;
            *kinds_by_set.entry(open).or_default() |= 1 << kind;
        }
        let own = (kinds_by_set.into_iter())
            .map(|(set, kinds)| (kinds, Area::of_terrains(world, TerrainSet(set))))
            .filter(|(_, area)| !area.runs.is_empty());
        Self {
            crowd,
            own: own.collect(),
        }
    }

    pub fn own(&self, kind: usize) -> Option<&Area> {
        let found = self.own.iter().find(|(kinds, _)| kinds >> kind & 1 == 1);
        found.map(|(_, area)| area)
    }

    pub fn write_sections(&self, to: &mut impl Sink) {
        let own = self.own.iter().map(|(kinds, area)| (kinds, &area.runs));
        to.put("scenario.area", &self.crowd.runs);
        to.put("scenario.starts", &Vec::from_iter(own));
    }

    pub fn from_sections(from: &mut Reader) -> Result<Self> {
        let own: Vec<(u64, _)> = from.take("scenario.starts")?;
        Ok(Self {
            crowd: Area::from_runs(from.take("scenario.area")?),
            own: (own
                .into_iter()
                .map(|(kinds, runs)| (kinds, Area::from_runs(runs))))
            .collect(),
        })
    }

    /// Whether those read from a snapshot are safe to use on this map.
    pub fn are_sound(&self, walls: &Walls) -> bool {
        self.crowd.is_sound(walls) && self.own.iter().all(|(_, area)| area.is_sound(walls))
    }
}

/// All of the floor as it is from tick to tick, or some areas of it as they were at the start.
#[derive(Clone, Debug, Default)]
pub struct Area {
    /// Stretches of a row, as `[x, y, length]`. With none, it is all of the floor.
    runs: Vec<[u16; 3]>,
    /// How many tiles there are up to the end of each stretch.
    ends: Vec<u32>,
}

impl Area {
    /// The largest connected area.
    pub fn largest(level: &Level) -> Self {
        Self::of(&level.largest_area().unwrap_or_default())
    }

    /// These stretches of floor, each with its row.
    pub fn of(runs: &[(i32, Range<i32>)]) -> Self {
        let run = |(y, run): &(i32, Range<i32>)| [run.start, *y, run.end - run.start];
        Self::from_runs(runs.iter().map(|it| run(it).map(|it| it as u16)).collect())
    }

    fn of_terrains(world: &World, terrains: TerrainSet) -> Self {
        let (size, mut runs) = (world.walls().size(), Vec::<(i32, Range<i32>)>::new());
        let tiles = (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y)));
        for (x, y) in tiles.filter(|&(x, y)| terrains.contains(world.terrain(x, y))) {
            match runs.last_mut() {
                Some((row, run)) if (*row, run.end) == (y, x) => run.end += 1,
                _ => runs.push((y, x..x + 1)),
            }
        }
        Self::of(&runs)
    }

    fn from_runs(runs: Vec<[u16; 3]>) -> Self {
        let ends = runs.iter().scan(0_u32, |sum, [_, _, length]| {
            *sum = sum.saturating_add((*length).into());
            Some(*sum)
        });
        let ends = ends.collect();
        Self { runs, ends }
    }

    fn is_sound(&self, walls: &Walls) -> bool {
        let fits = |&[x, y, length]: &[u16; 3]| {
            length > 0
                && walls.contains(TilePos::new(i32::from(x) + i32::from(length) - 1, y.into()))
        };
        self.runs.iter().all(fits) && self.size(walls) <= (walls.width() * walls.height()) as usize
    }

    /// In tiles.
    pub fn size(&self, walls: &Walls) -> usize {
        (self.ends.last()).map_or(walls.floor_tiles(), |tiles| *tiles as usize)
    }

    /// Any of its tiles that is floor now, each as likely as the next. If doors have shut them all,
    /// any other floor will do.
    pub fn floor_tile(&self, walls: &Walls, random: &mut Random) -> Result<TilePos> {
        const GUESSES: usize = 64;
        let Some(&size) = self.ends.last() else {
            return floor_tile(walls, random);
        };
        let is_floor = |tile: &TilePos| !walls.is_wall(*tile);
        let guesses = (0..GUESSES).map(|_| random.below(size));
        let found = guesses.chain(0..size).map(|it| self.nth(it)).find(is_floor);
        found.map_or_else(|| floor_tile(walls, random), Ok)
    }

    fn nth(&self, rank: u32) -> TilePos {
        let run = self.ends.partition_point(|end| *end <= rank);
        let [x, y, length] = self.runs[run].map(i32::from);
        TilePos::new(x + length - (self.ends[run] - rank) as i32, y)
    }
}

/// Any floor tile, each as likely as the next.
fn floor_tile(walls: &Walls, random: &mut Random) -> Result<TilePos> {
    let (width, height) = (walls.width() as u32, walls.height() as u32);
    // Guessing is quick unless floor is very rare. It stops once counting would have been quicker.
    for _ in 0..(width * height).div_ceil(u64::BITS) {
        let tile = TilePos::new(random.below(width) as i32, random.below(height) as i32);
        if !walls.is_wall(tile) {
            return Ok(tile);
        }
    }
    let rank = random.below(walls.floor_tiles() as u32);
    let tile = walls.floor().nth(rank as usize);
    tile.ok_or_else(|| Error::invalid("doors have shut every floor tile; leave one open"))
}
