//! Places patrol goals from the walls alone, along the middles of rooms and corridors.

use fixedbitset::FixedBitSet;

use crate::grid::{Point, Tile, Walls};

/// No goal is placed within this many steps of another, except an area's second.
const SPACING: u32 = 8;
/// Tiles this far from every wall are all equally good.
const OPEN_FLOOR: u8 = 8;
/// From this distance, squared, an area's second goal keeps off the walls rather than go further.
const FAR_ENOUGH_SQUARED: i32 = 5 * 5;

const STRAIGHT: [Tile; 4] = [Tile::X, Tile::Y, Tile::NEG_X, Tile::NEG_Y];
const DIAGONAL: [Tile; 4] = [Tile::ONE, Tile::NEG_ONE, Tile::new(1, -1), Tile::new(-1, 1)];

/// At least one goal in each connected area, and two where there is room for a patrol.
pub fn place(walls: &Walls) -> Vec<Point> {
    let clearance = Clearance::of(walls);
    let mut walk = Walk::new(walls);
    let mut goals = along_middles(&clearance, &mut walk);
    pair_lone_goals(&mut goals, &clearance, &mut walk);
    goals.sort_unstable_by_key(|goal| (goal.y, goal.x));
    goals.into_iter().map(Point::centre).collect()
}

/// Takes the most open places first. Every area has a most open tile, and so gets a goal.
fn along_middles(clearance: &Clearance, walk: &mut Walk) -> Vec<Tile> {
    let walls = walk.walls;
    let mut covered = TileSet::new(walls);
    let mut goals = Vec::new();
    for wanted in (1..=OPEN_FLOOR).rev() {
        for tile in walls.floor() {
            if clearance.at(tile) == wanted && !covered.contains(tile) && clearance.peaks_at(tile) {
                goals.push(tile);
                walk.spread(tile, SPACING, |_| false);
                for &near in &walk.reached {
                    covered.set(near, true);
                }
            }
        }
    }
    goals
}

fn pair_lone_goals(goals: &mut Vec<Tile>, clearance: &Clearance, walk: &mut Walk) {
    let mut is_goal = TileSet::new(walk.walls);
    for &goal in goals.iter() {
        is_goal.set(goal, true);
    }
    for index in 0..goals.len() {
        let goal = goals[index];
        let partners = |tile| is_goal.contains(tile) && apart(tile, goal);
        // No floor is far from a goal, so this walk is short on any map.
        if walk.spread(goal, u32::MAX, partners) {
            continue;
        }
        let area = walk.reached.iter().copied();
        let with_partner = |first: Tile| {
            let merit = |tile: &Tile| {
                let squared = tile.distance_squared(first);
                (
                    squared.min(FAR_ENOUGH_SQUARED),
                    clearance.at(*tile),
                    squared,
                )
            };
            let partners = area.clone().filter(|&tile| apart(tile, first));
            Some((first, partners.max_by_key(merit)?))
        };
        // The goal comes first. In a closet it is too near to everything, and two ends may do.
        if let Some((first, second)) = area.clone().find_map(with_partner) {
            goals[index] = first;
            goals.push(second);
            is_goal.set(second, true);
        }
    }
}

/// Whether a patrol fits between two goals, given that monsters arrive within one tile.
fn apart(a: Tile, b: Tile) -> bool {
    a.distance_squared(b) > 2 * 2
}

/// Each tile's distance to the nearest wall in king's moves, up to [`OPEN_FLOOR`].
struct Clearance {
    /// Row by row, inside a border of one tile.
    distances: Vec<u8>,
    stride: usize,
}

impl Clearance {
    fn of(walls: &Walls) -> Self {
        let stride = walls.width() as usize + 2;
        let distances = vec![0; stride * (walls.height() as usize + 2)];
        let mut this = Self { distances, stride };
        for tile in walls.floor() {
            let index = this.index(tile);
            this.distances[index] = OPEN_FLOOR;
        }
        // Turning the map half round makes the backward sweep the same as the forward one.
        for _ in 0..2 {
            let distances = &mut this.distances;
            for index in stride + 1..distances.len() {
                let before = [1, stride - 1, stride, stride + 1].map(|back| index - back);
                let through = |best: u8, &other: &usize| best.min(distances[other] + 1);
                distances[index] = before.iter().fold(distances[index], through);
            }
            distances.reverse();
        }
        this
    }

    fn index(&self, tile: Tile) -> usize {
        (tile.y + 1) as usize * self.stride + (tile.x + 1) as usize
    }

    fn at(&self, tile: Tile) -> u8 {
        self.distances[self.index(tile)]
    }

    fn peaks_at(&self, tile: Tile) -> bool {
        let mut around = STRAIGHT.iter().chain(&DIAGONAL);
        around.all(|&step| self.at(tile + step) <= self.at(tile))
    }
}

struct TileSet {
    bits: FixedBitSet,
    width: i32,
}

impl TileSet {
    fn new(walls: &Walls) -> Self {
        let width = walls.width();
        let bits = FixedBitSet::with_capacity((width * walls.height()) as usize);
        Self { bits, width }
    }

    fn contains(&self, tile: Tile) -> bool {
        self.bits.contains((tile.y * self.width + tile.x) as usize)
    }

    fn set(&mut self, tile: Tile, member: bool) {
        let index = (tile.y * self.width + tile.x) as usize;
        self.bits.set(index, member);
    }
}

/// A breadth-first walk whose cost is that of the tiles it reaches.
struct Walk<'a> {
    walls: &'a Walls,
    seen: TileSet,
    reached: Vec<Tile>,
}

impl<'a> Walk<'a> {
    fn new(walls: &'a Walls) -> Self {
        Self {
            walls,
            seen: TileSet::new(walls),
            reached: Vec::new(),
        }
    }

    /// Walks up to `steps` from `start`, and says whether it stopped at another, `wanted` tile.
    fn spread(&mut self, start: Tile, steps: u32, wanted: impl Fn(Tile) -> bool) -> bool {
        for tile in self.reached.drain(..) {
            self.seen.set(tile, false);
        }
        self.enter(start);
        let mut ring = 0..1;
        for step in 0..steps {
            for index in ring.clone() {
                // Diagonals on every other step make the front an octagon, close to a circle.
                self.step_from(self.reached[index], step % 2 == 1);
            }
            ring = ring.end..self.reached.len();
            if ring.is_empty() {
                break;
            }
            if self.reached[ring.clone()].iter().any(|&tile| wanted(tile)) {
                return true;
            }
        }
        false
    }

    fn step_from(&mut self, tile: Tile, diagonals: bool) {
        let open = STRAIGHT.map(|step| !self.walls.is_wall(tile + step));
        for side in (0..4).filter(|&side| open[side]) {
            self.enter(tile + STRAIGHT[side]);
            let next = (side + 1) % 4;
            let corner = tile + STRAIGHT[side] + STRAIGHT[next];
            if diagonals && open[next] && !self.walls.is_wall(corner) {
                self.enter(corner);
            }
        }
    }

    #[inline]
    fn enter(&mut self, tile: Tile) {
        if !self.seen.contains(tile) {
            self.seen.set(tile, true);
            self.reached.push(tile);
        }
    }
}
