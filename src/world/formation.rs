//! Gives each monster of a group a place of its own round a point.
//!
//! The places lie on a honeycomb that is centred on the point. They are taken nearest first, from floor
//! that is joined to the point, so a group fills a room and then spills out by its doors.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use glam::{IVec2, Vec2};

use crate::base::ColdSort;
use crate::grid::{Point, TILE, TilePos};
use crate::model::{KindParams, Monster};
use crate::nav::field::SIDES;
use crate::sim::{Footing, SimState};

/// The distance between two places, in radii. The gap lets latecomers through.
const SPACING: f32 = 2.5;
/// Small bodies stand no closer than this.
const LEAST_SPACING: f32 = 0.25 * TILE as f32;
/// If the point is not floor to a kind, its monsters gather at floor within this many tiles of the point.
const FURTHEST_FLOOR: i32 = 8;

pub struct Formation<'a> {
    sim: &'a SimState,
    point: Point,
    /// The places that are taken, each with its body's radius, by squares of [`Self::square_of`].
    taken: HashMap<IVec2, Vec<(Point, f32)>>,
}

/// What the search for places has yet to look at.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Lead {
    Cell([i32; 2]),
    /// Among the cells.
    Place([i32; 2]),
}

impl<'a> Formation<'a> {
    pub fn new(sim: &'a SimState, point: Point) -> Self {
        let taken = HashMap::new();
        Self { sim, point, taken }
    }

    /// Marks a monster's post as taken, so that no other monster is dealt that place.
    pub fn keep_place(&mut self, monster: &Monster) {
        let post = self.sim.extras.posts.get(monster.memory.id.slot());
        self.take(post.at, self.sim.kinds[monster.kind].radius);
    }

    /// Reorders a group, and gives the place of each. The widest stand in the middle.
    pub fn deal(mut self, group: &mut [Monster]) -> Vec<Point> {
        let kinds = &self.sim.kinds;
        let sort = |one: &Monster| {
            let params = &kinds[one.kind];
            (Reverse(params.radius as u32), params.footing)
        };
        group.cold_sort_by_key(sort);
        let mut places = Vec::with_capacity(group.len());
        for alike in group.chunk_by_mut(|a, b| sort(a) == sort(b)) {
            let mut own = self.find_places(alike[0].kind, alike.len());
            // Monsters and places are matched rank by rank, so that few of their paths cross.
            let ways = alike.iter().map(|one| one.body.at.offset_to(self.point));
            let heading = ways.sum::<Vec2>().normalize_or(Vec2::X);
            sort_into_ranks(alike, heading, |one| self.point.offset_to(one.body.at));
            sort_into_ranks(&mut own, heading, |&place| self.point.offset_to(place));
            places.append(&mut own);
        }
        places
    }

    /// Takes `count` places for monsters of one kind. If the floor has too few, some places are repeated.
    fn find_places(&mut self, kind: u8, count: usize) -> Vec<Point> {
        let (footing, params) = (self.sim.footing(kind), &self.sim.kinds[kind]);
        let Some(middle) = footing.nearest_floor(self.point, FURTHEST_FLOOR) else {
            return vec![self.point; count];
        };
        let middle = footing.settle(middle, params.core);
        let mut places = Vec::with_capacity(count);
        for place in honeycomb(footing, params, middle) {
            if self.is_free(place, params.radius) {
                self.take(place, params.radius);
                places.push(place);
            }
            if places.len() == count {
                return places;
            }
        }
        places.push(middle);
        places.into_iter().cycle().take(count).collect()
    }

    /// The square of `taken` that holds `at`, moved by `offset` on both axes. The squares are so wide
    /// that all the bodies that one body can touch lie in at most four squares.
    fn square_of(&self, at: Point, offset: i32) -> IVec2 {
        let side = 4 * self.sim.kinds.widest_radius() as i32 + 1;
        (IVec2::new(at.x, at.y) + offset).div_euclid(IVec2::splat(side))
    }

    fn take(&mut self, place: Point, radius: f32) {
        let square = self.square_of(place, 0);
        self.taken.entry(square).or_default().push((place, radius));
    }

    fn is_free(&self, place: Point, radius: f32) -> bool {
        let range = (radius + self.sim.kinds.widest_radius()) as i32;
        let [min, max] = [-range, range].map(|offset| self.square_of(place, offset));
        let squares = (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y)));
        let mut near = squares.filter_map(|it| self.taken.get(&it)).flatten();
        near.all(|&(at, other)| at.distance_squared(place) >= (radius + other).powi(2))
    }
}

/// The honeycomb's points on the floor that is joined to `middle`, each moved clear of the walls.
/// Of those that the flood has come to, the nearest is next.
fn honeycomb<'a>(
    footing: &'a Footing,
    params: &'a KindParams,
    middle: Point,
) -> impl Iterator<Item = Point> + 'a {
    let Point { x, y } = footing.to_cells(middle);
    let (origin, first) = (IVec2::new(x, y), footing.cell(middle).to_array());
    let spacing = (SPACING * params.radius).max(LEAST_SPACING);
    let step = (Vec2::new(1.0, 0.75_f32.sqrt()) * spacing).as_ivec2();
    let distance = move |at: IVec2| (at - origin).as_i64vec2().length_squared();
    let mut leads = BinaryHeap::from([Reverse((0, Lead::Cell(first)))]);
    let mut seen = HashSet::from([first]);
    std::iter::from_fn(move || {
        loop {
            let cell = match leads.pop()?.0.1 {
                Lead::Cell(cell) => TilePos::from(cell),
                Lead::Place([x, y]) => {
                    let place = footing.from_cells(Point::new(x, y));
                    return Some(footing.settle(place, params.core));
                }
            };
            let places = points_in(cell, origin, step);
            leads.extend(places.map(|at| Reverse((distance(at), Lead::Place(at.into())))));
            for next in SIDES.map(|side| cell + side) {
                if !footing.walls.is_wall(next) && seen.insert(next.into()) {
                    let nearest = origin.clamp(next * TILE, (next + 1) * TILE);
                    leads.push(Reverse((distance(nearest), Lead::Cell(next.into()))));
                }
            }
        }
    })
}

/// A honeycomb's points within one cell. `step` is from one point to the next, and one row to the next.
fn points_in(cell: TilePos, origin: IVec2, step: IVec2) -> impl Iterator<Item = IVec2> {
    let within = |cell: i32, origin: i32, step: i32| {
        let first = |cell: i32| (cell * TILE - origin + step - 1).div_euclid(step);
        first(cell)..first(cell + 1)
    };
    within(cell.y, origin.y, step.y).flat_map(move |row| {
        let start = origin + IVec2::new((row & 1) * (step.x / 2), row * step.y);
        within(cell.x, start.x, step.x).map(move |column| start + IVec2::X * column * step.x)
    })
}

/// Sorts from back to front along a heading, and each rank from left to right.
fn sort_into_ranks<T>(items: &mut [T], heading: Vec2, place: impl Fn(&T) -> Vec2) {
    let along = |way: Vec2, item: &T| place(item).dot(way) as i32;
    items.cold_sort_by_cached_key(|item| along(heading, item));
    for rank in items.chunks_mut(items.len().isqrt()) {
        rank.cold_sort_by_cached_key(|item| along(heading.perp(), item));
    }
}
