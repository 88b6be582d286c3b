//! The cells from which a goal can be attacked, where a flood from the goal's own cell would not
//! find them: beside a building, round a wall with someone in it, and on the far side of water.
//!
//! A spot starts at its straight distance from the goal. So only the spots along a shore need listing,
//! and the flood finds those behind them as it does any other cell.

use super::Habits;
use crate::grid::{Point, TILES, TilePos, Walls};
use crate::nav::field::{CLOSED, Going, SIDES, STEP, Spot};
use crate::nav::key;
use crate::sim::{DEEPEST_HIDING, Footing, Map};

/// Lists spots for one group.
pub struct Spotter<'a> {
    map: &'a Map,
    footing: &'a Footing,
    going: Going<'a>,
    reach: f32,
}

impl<'a> Spotter<'a> {
    pub fn new(habits: &'a Habits, map: &'a Map, footing: &'a Footing) -> Self {
        Self {
            map,
            footing,
            going: habits.going(map, footing),
            reach: habits.reach,
        }
    }

    /// Adds the spots of a tile that is raided.
    pub fn round_tile(&self, tile: TilePos, goal: u32, spots: &mut Vec<Spot>) {
        let (footing, before) = (self.footing, spots.len());
        let gap = |from: Point| from.offset_to(from.nearest_in(tile, 0));
        let mut is_exposed = false;
        for side in SIDES {
            let terrain = self.map.terrain(tile + side);
            is_exposed |= !footing.solid().is_wall(tile + side);
            if self.going.costs.is_closed(terrain) {
                continue;
            }
            for cell in footing.cells_of(tile + side) {
                let gap = gap(self.centre(cell));
                let is_beside = -gap.dot(side.as_vec2()) >= self.half_width();
                if is_beside && self.going.grade(cell) != CLOSED {
                    spots.push(spot(cell, gap.length() + 0.5 * TILES, goal));
                }
            }
        }
        let centre = Point::centre(tile);
        if !footing.walls.is_wall(footing.cell(centre)) {
            spots.push(spot(footing.cell(centre), 0.0, goal));
        }
        if is_exposed && (spots.len() == before || self.shoots_over_gaps(tile)) {
            self.for_each_shore(centre, |cell, from| {
                let gap = gap(from).length();
                if gap <= self.reach && footing.faces(from, tile) {
                    spots.push(spot(cell, gap + 0.5 * TILES, goal));
                }
            });
        }
    }

    /// Adds the spots of someone who is hunted.
    pub fn round_body(&self, at: Point, goal: u32, spots: &mut Vec<Spot>) {
        let (footing, tile) = (self.footing, at.tile());
        let (is_on_map, mut is_touched) = (footing.walls.contains(tile), true);
        if footing.walls.is_wall(footing.cell(at)) {
            let before = spots.len();
            if !is_on_map || footing.stops.contains(self.map.terrain(tile)) {
                self.round_hideout(at, goal, spots);
            } else {
                // A wide body cannot bring its centre near a wall, but may still cover the tile.
                for cell in footing
                    .cells_of(tile)
                    .filter(|&cell| !footing.walls.is_wall(cell))
                {
                    spots.push(spot(cell, self.centre(cell).offset_to(at).length(), goal));
                }
                is_touched = spots.len() > before;
            }
        }
        if is_on_map && (!is_touched || self.shoots_over_gaps(tile)) {
            let is_in_wall = footing.solid().is_wall(at.tile());
            self.for_each_shore(at, |cell, from| {
                let distance = from.offset_to(at).length();
                let is_clear = || match is_in_wall {
                    true => footing.faces(from, at.tile()),
                    false => footing.solid().ray_is_clear(from, at),
                };
                if distance <= self.reach && is_clear() {
                    spots.push(spot(cell, distance, goal));
                }
            });
        }
    }

    /// Adds the spots of a target inside a wall: the nearest open cell, and every open cell that is at
    /// most a tile further off. The margin lets swarmers attack from the other sides of the wall too.
    fn round_hideout(&self, at: Point, goal: u32, spots: &mut Vec<Spot>) {
        let (walls, at) = (&self.footing.walls, self.footing.to_cells(at));
        let Some(nearest) = walls.nearest_floor(at, DEEPEST_HIDING) else {
            return;
        };
        let most = at.offset_to(nearest).length() + TILES;
        let tiles = (most / TILES) as i32 + 1;
        for (x, y) in (-tiles..=tiles).flat_map(|y| (-tiles..=tiles).map(move |x| (x, y))) {
            let cell = at.tile() + TilePos::new(x, y);
            if !walls.is_wall(cell) && at.offset_to(at.nearest_in(cell, 0)).length() <= most {
                spots.push(spot(cell, at.offset_to(Point::centre(cell)).length(), goal));
            }
        }
    }

    /// Visits each shore cell that may be in reach of `at`, with the cell's centre. A shore cell is open,
    /// and its neighbour toward `at` stops a body but may let a shot pass. A cell may be visited twice.
    fn for_each_shore(&self, at: Point, mut visit: impl FnMut(TilePos, Point)) {
        let (footing, middle) = (self.footing, self.footing.cell(at));
        if self.reach == 0.0 || !footing.has_layers() {
            return;
        }
        let solid = (footing.mobility.width == 1).then(|| footing.solid());
        for_each_gap(&footing.walls, solid, middle, self.tiles(), |gap| {
            for side in SIDES {
                let is_outward = side.dot(gap - middle) > 0 || gap == middle;
                if is_outward && !footing.walls.is_wall(gap + side) {
                    visit(gap + side, self.centre(gap + side));
                }
            }
        });
    }

    /// Whether to list shore cells for a goal that swarmers can also walk up to. They are worth listing
    /// if water lies within reach of the goal, or if a wide body can strike well into a gap too narrow
    /// for it.
    fn shoots_over_gaps(&self, tile: TilePos) -> bool {
        let (plain, beyond_body) = (self.map.plain(), self.reach - self.half_width());
        let mut is_worth = self.footing.mobility.width > 1 && beyond_body >= 2.0 * TILES;
        if !is_worth && beyond_body >= TILES && plain.has_layers() {
            let solid = Some(plain.solid());
            for_each_gap(&plain.walls, solid, tile, self.tiles(), |_| is_worth = true);
        }
        is_worth
    }

    /// The reach, in whole tiles.
    fn tiles(&self) -> i32 {
        (self.reach / TILES).ceil() as i32
    }

    fn half_width(&self) -> f32 {
        0.5 * TILES * self.footing.mobility.width as f32
    }

    fn centre(&self, cell: TilePos) -> Point {
        self.footing.from_cells(Point::centre(cell))
    }
}

/// `distance` is in units.
fn spot(cell: TilePos, distance: f32, goal: u32) -> Spot {
    Spot {
        cell: key(cell),
        distance: (distance * (STEP as f32 / TILES)) as u16,
        goal,
    }
}

/// Visits each cell within `tiles` of `middle` that is a wall in `walls` but not in `solid`.
fn for_each_gap(
    walls: &Walls,
    solid: Option<&Walls>,
    middle: TilePos,
    tiles: i32,
    mut visit: impl FnMut(TilePos),
) {
    let min = (middle - tiles).max(TilePos::ZERO);
    let max = (middle + tiles).min(walls.size() - 1);
    for y in min.y..=max.y {
        for x in (min.x..=max.x).step_by(Walls::RUN as usize) {
            let (start, length) = (TilePos::new(x, y), Walls::RUN.min(max.x + 1 - x));
            let mut gaps = walls.run_from(start) & ((1 << length) - 1);
            gaps &= !solid.map_or(0, |solid| solid.run_from(start));
            while gaps != 0 {
                visit(start + TilePos::X * gaps.trailing_zeros() as i32);
                gaps &= gaps - 1;
            }
        }
    }
}
