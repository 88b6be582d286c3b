//! TinyKeep's dungeon, at any size: a grid of districts that meet at gates.

mod district;
mod links;
mod plot;
mod scatter;

use self::district::{District, Gate};
use super::Level;
use crate::base::{Parallelism, Random};
use crate::grid::{Point, TilePos, Walls};
use crate::{Error, Result, limits};

/// The floor of a dungeon in TinyKeep, which every district has about as much of.
const DISTRICT_FLOOR: f64 = 3_000.0;
/// The share of a district that is floor.
const DENSITY: f64 = 0.4;
/// Less floor than this is a single room.
const TWO_ROOMS: usize = 150;
/// Corridors from a district to each of its neighbours. Two make a loop.
const GATES_A_BORDER: i32 = 2;

/// Keys that keep the generator's random streams apart.
const DISTRICT_STREAM: u64 = u64::from_be_bytes(*b"district");
const BORDER_STREAM: u64 = u64::from_be_bytes(*b"gateways");

pub fn generate(seed: u64, floor_tiles: usize, parallelism: Parallelism) -> Result<Level> {
    if !(1..=limits::DUNGEON_FLOOR).contains(&floor_tiles) {
        return Err(Error::invalid(format!(
            "a dungeon of {floor_tiles} floor tiles: it must have from 1 to {}",
            limits::DUNGEON_FLOOR
        )));
    }
    if floor_tiles < TWO_ROOMS {
        return single_room(floor_tiles);
    }
    let layout = Layout::new(seed, floor_tiles);
    // A district leaves its last row and column as wall; the first ones are added here.
    let size = (layout.districts * layout.side + 1).as_uvec2();
    let mut level = Level::bare(Walls::solid(size.x as usize, size.y as usize)?, Vec::new());
    for y in 0..layout.districts.y {
        let build = |x| {
            let district = layout.build(TilePos::new(x as i32, y));
            (district.goals(), district)
        };
        let row = parallelism.map(layout.districts.x as usize, build);
        for (x, (goals, district)) in (0..).zip(&row) {
            add_district(
                &mut level,
                district,
                goals,
                TilePos::new(x, y) * layout.side + 1,
            );
        }
    }
    Ok(level)
}

fn single_room(floor_tiles: usize) -> Result<Level> {
    let height = floor_tiles.isqrt().max(3);
    let width = floor_tiles.div_ceil(height).max(3);
    let is_wall = |x, y| !(1..=width).contains(&x) || !(1..=height).contains(&y);
    let mut level = Level::from_fn(width + 2, height + 2, is_wall)?;
    level.rooms.push([1, 1, width as i32, height as i32]);
    Ok(level)
}

fn add_district(level: &mut Level, district: &District, goals: &[TilePos], origin: TilePos) {
    for run in district.floor.runs() {
        level.walls.carve(origin + run.min, origin + run.max());
    }
    (level.goals).extend(goals.iter().map(|&goal| Point::centre(origin + goal)));
    level.rooms.extend(district.rooms.iter().map(|room| {
        let min = origin + room.min;
        [min.x, min.y, room.size.x, room.size.y]
    }));
}

/// All that a district needs to know of the others, so that each is built alone.
struct Layout {
    seed: u64,
    /// Columns and rows of districts.
    districts: TilePos,
    /// Tiles along a district.
    side: i32,
    /// Floor tiles in a district.
    quota: u32,
}

impl Layout {
    fn new(seed: u64, floor_tiles: usize) -> Self {
        let floor = floor_tiles as f64;
        let wanted = (floor / DISTRICT_FLOOR).max(1.0);
        let rows = wanted.sqrt().round();
        let columns = (wanted / rows).round();
        let quota = floor / (rows * columns);
        Self {
            seed,
            districts: TilePos::new(columns as i32, rows as i32),
            side: (quota / DENSITY).sqrt().ceil() as i32,
            quota: quota.round() as u32,
        }
    }

    fn build(&self, at: TilePos) -> District {
        let random = Random::keyed([self.seed, DISTRICT_STREAM, at.x as u64, at.y as u64]);
        District::build(random, self.side, self.quota, &self.gates(at))
    }

    fn gates(&self, district: TilePos) -> Vec<Gate> {
        let mut gates = Vec::new();
        for axis in 0..2 {
            let across = TilePos::AXES[axis];
            if district[axis] > 0 {
                gates.extend(self.border(district - across, axis, 0));
            }
            if district[axis] + 1 < self.districts[axis] {
                gates.extend(self.border(district, axis, self.side - 1));
            }
        }
        gates
    }

    /// The gates between `district` and the next along `axis`, as seen at coordinate `edge`.
    fn border(&self, district: TilePos, axis: usize, edge: i32) -> impl Iterator<Item = Gate> {
        const MARGIN: i32 = 6;
        let [x, y] = district.as_u64vec2().to_array();
        let mut random = Random::keyed([self.seed, BORDER_STREAM, x, y, axis as u64]);
        let stretch = self.side / GATES_A_BORDER;
        (0..GATES_A_BORDER).map(move |gate| {
            let mut at = TilePos::splat(gate * stretch + random.between(MARGIN, stretch - MARGIN));
            at[axis] = edge;
            Gate { at, axis }
        })
    }
}
