//! One dungeon of TinyKeep's size: rooms, corridors, and the cells that the corridors cross.

use super::links::links;
use super::plot::{Plot, Rect};
use super::scatter::scatter;
use crate::base::Random;
use crate::grid::TilePos;

/// What a room adds to the floor, with its corridors. It only speeds the search for a room count.
const FLOOR_A_ROOM: u32 = 160;
/// The areas from which a room has a second and a third goal.
const LARGE_ROOMS: [i32; 2] = [110, 150];
/// A corridor gets a goal where no other is within this many tiles.
const CORRIDOR_GOAL_GAP: u32 = 10;

/// Where a corridor leaves a district, running along `axis`.
pub struct Gate {
    pub at: TilePos,
    pub axis: usize,
}

pub struct District {
    pub floor: Plot,
    pub rooms: Vec<Rect>,
    /// The centre lines of the corridors' straight stretches.
    corridors: Vec<Rect>,
}

impl District {
    /// Makes rooms of as many of the largest rectangles as bring the floor nearest to `quota`.
    pub fn build(mut random: Random, side: i32, quota: u32, gates: &[Gate]) -> Self {
        let cells = scatter(&mut random, side);
        let dig = |rooms| Self::dig(cells.split_at(rooms), side, gates, random.clone());
        let mut rooms = ((quota / FLOOR_A_ROOM) as usize).clamp(1, cells.len());
        let mut district = dig(rooms);
        let short = district.floor.count() < quota;
        loop {
            rooms = if short { rooms + 1 } else { rooms - 1 };
            if !(1..=cells.len()).contains(&rooms) {
                return district;
            }
            let next = dig(rooms);
            if (next.floor.count() < quota) != short {
                let miss = |district: &Self| district.floor.count().abs_diff(quota);
                return std::cmp::min_by_key(district, next, miss);
            }
            district = next;
        }
    }

    fn dig(
        (rooms, small): (&[Rect], &[Rect]),
        side: i32,
        gates: &[Gate],
        mut random: Random,
    ) -> Self {
        let centres: Vec<_> = rooms.iter().map(|room| room.centre()).collect();
        let mut corridors = Vec::new();
        for [a, b] in links(&centres, &mut random) {
            corridors.extend(corridor(rooms[a], rooms[b], &mut random));
        }
        for gate in gates {
            let distance = |centre: &&TilePos| centre.distance_squared(gate.at);
            if let Some(&nearest) = centres.iter().min_by_key(distance) {
                corridors.extend(elbow(gate.at, nearest, gate.axis));
            }
        }

        let mut lines = Plot::new(side);
        corridors.iter().for_each(|&line| lines.fill(line));
        let mut floor = Plot::new(side);
        corridors.iter().for_each(|line| floor.fill(line.grown(1)));
        let crossed = small.iter().filter(|&&cell| lines.overlaps(cell));
        crossed.chain(rooms).for_each(|&cell| floor.fill(cell));
        Self {
            floor,
            rooms: rooms.to_vec(),
            corridors,
        }
    }

    /// One to three patrol goals in each room, and a few along long corridors.
    pub fn goals(&self) -> Vec<TilePos> {
        let mut goals: Vec<_> = self.rooms.iter().copied().flat_map(room_goals).collect();
        for line in &self.corridors {
            let along = (line.size - 1).signum();
            for tile in (0..line.size.max_element()).map(|step| line.min + along * step) {
                let far = |goal: &TilePos| goal.chebyshev_distance(tile) > CORRIDOR_GOAL_GAP;
                if goals.iter().all(far) && !self.rooms.iter().any(|room| room.contains(tile)) {
                    goals.push(tile);
                }
            }
        }
        goals
    }
}

/// Straight where the rooms face each other across a corridor's width, else L-shaped.
fn corridor(a: Rect, b: Rect, random: &mut Random) -> [Rect; 2] {
    let (mut from, mut to) = (a.centre(), b.centre());
    let (low, high) = (a.min.max(b.min) + 1, a.max().min(b.max()) - 1);
    if let Some(axis) = (0..2).find(|&axis| low[axis] <= high[axis]) {
        from[axis] = low[axis].midpoint(high[axis]);
        to[axis] = from[axis];
    }
    elbow(from, to, random.below(2) as usize)
}

/// Two centre lines from `from` to `to`, the first along `axis`.
fn elbow(from: TilePos, to: TilePos, axis: usize) -> [Rect; 2] {
    let mut bend = from;
    bend[axis] = to[axis];
    [Rect::spanning(from, bend), Rect::spanning(bend, to)]
}

/// Spread evenly along the room's longer side.
fn room_goals(room: Rect) -> impl Iterator<Item = TilePos> {
    let count = 1 + LARGE_ROOMS.partition_point(|&area| area <= room.area()) as i32;
    let axis = room.size.max_position();
    (0..count).map(move |index| {
        let mut goal = room.centre();
        goal[axis] = room.min[axis] + room.size[axis] * (2 * index + 1) / (2 * count);
        goal
    })
}
