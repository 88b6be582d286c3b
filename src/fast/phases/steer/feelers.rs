//! Six feeler rays a monster, 60 degrees apart, walked through its window of walls.

use super::window::{CENTRE, NARROW, ROW, Window, cut};
use crate::fast::store::VectorColumn;
use crate::grid::{Point, Points, TILE, Walls};
use crate::model::motion::{LEAST_SLOPE, SIN_60};
use crate::simd::{Floats, Ints, Isa, Mask, Scalar, Simd, Vectors, dispatch, work_list};

work_list! {
    /// A row that casts its feelers: its [`Window`], and the bits of its heading and their length.
    pub Feelers of Feeler { index, tiles, offset, heading_x, heading_y, length }
}

impl<S: Simd> Feeler<Ints<S>> {
    #[inline(always)]
    pub(super) fn new(
        index: Ints<S>,
        window: &Window<S>,
        heading: Vectors<S>,
        length: Floats<S>,
    ) -> Self {
        Self {
            index,
            tiles: window.tiles,
            offset: window.offset,
            heading_x: heading.x.as_bits(),
            heading_y: heading.y.as_bits(),
            length: length.as_bits(),
        }
    }

    #[inline(always)]
    fn feel<const LONG: bool>(self) -> Vectors<S> {
        let window = Window {
            tiles: self.tiles,
            offset: self.offset,
        };
        let (heading, _) = Vectors::from_bits(self.heading_x, self.heading_y).split();
        feel::<S, LONG>(&window, heading, self.length.as_floats())
    }
}

impl Feeler {
    /// One body's, so that a benchmark can time the feelers alone.
    pub fn of_body(index: i32, walls: &Walls, at: Point, heading: glam::Vec2, length: f32) -> Self {
        let at = Points::splat(Scalar, at);
        let Window { tiles, offset } = Window::new(cut(walls, walls.bytes(), at), at);
        let [heading_x, heading_y, length] =
            [heading.x, heading.y, length].map(|value| value.to_bits() as i32);
        Self {
            index,
            tiles: tiles.sum(),
            offset: offset.sum(),
            heading_x,
            heading_y,
            length,
        }
    }
}

/// The scratch memory for casting a block's feelers.
#[derive(Default)]
pub struct FeelerCaster {
    long: Feelers,
    felt: VectorColumn,
}

impl FeelerCaster {
    /// Sets the rows of `walls_felt` that the list names.
    pub fn cast(&mut self, isa: Isa, feelers: &Feelers, walls_felt: &mut VectorColumn) {
        cast_short(isa, feelers, &mut self.long, &mut self.felt);
        walls_felt.scatter(feelers.columns().index, &self.felt);
        cast_long(isa, &self.long, &mut self.felt);
        walls_felt.scatter(self.long.columns().index, &self.felt);
    }
}

dispatch! {
    /// Casts all as if they were short, and lists the few that are not.
    fn cast_short(feelers: &Feelers, long: &mut Feelers, felt: &mut VectorColumn) = cast_short_in_lanes
}

#[inline(always)]
fn cast_short_in_lanes<S: Simd>(
    simd: S,
    feelers: &Feelers,
    long: &mut Feelers,
    felt: &mut VectorColumn,
) {
    let (feelers, mut long) = (feelers.items(), long.refill());
    for first in feelers.starts(simd) {
        let (feeler, live) = feelers.lanes(simd, first);
        let is_long = feeler.length.as_floats().gt(NARROW);
        long.push_lanes(is_long & live, feeler);
        if !is_long.all() {
            felt.store(first, feeler.feel::<false>());
        }
    }
}

dispatch! {
    fn cast_long(feelers: &Feelers, felt: &mut VectorColumn) = cast_long_in_lanes
}

#[inline(always)]
fn cast_long_in_lanes<S: Simd>(simd: S, feelers: &Feelers, felt: &mut VectorColumn) {
    let feelers = feelers.items();
    for first in feelers.starts(simd) {
        felt.store(first, feelers.lanes(simd, first).0.feel::<true>());
    }
}

/// The way away from the walls: each feeler pushes back by the share of it that is in a wall.
/// Unless `LONG`, the feelers must be no longer than [`NARROW`].
#[inline(always)]
fn feel<S: Simd, const LONG: bool>(
    window: &Window<S>,
    heading: Vectors<S>,
    length: Floats<S>,
) -> Vectors<S> {
    let (zero, one) = (length.1.floats(0.0), length.1.floats(1.0));
    let mut away = Vectors::new(zero, zero);
    let (ahead, aside) = (heading * 0.5, heading.perp() * SIN_60);
    // The feelers lie on three lines, and the two on each share their divisions.
    for line in [heading, ahead + aside, ahead - aside] {
        let slowness = Vectors::new(
            one / line.x.abs().max(LEAST_SLOPE),
            one / line.y.abs().max(LEAST_SLOPE),
        );
        let forward = Probe::new(line, slowness, length);
        let backward = Probe::new(Vectors::new(-line.x, -line.y), slowness, length);
        let surplus = if LONG {
            forward.long_reach(window) - backward.long_reach(window)
        } else {
            forward.short_reach(window) - backward.short_reach(window)
        };
        away = away + line * surplus;
    }
    away * (one / length.max(1.0))
}

/// One of the six.
struct Probe<S: Simd> {
    left: Mask<S>,
    up: Mask<S>,
    /// How far it goes along itself for each unit along an axis.
    slowness: Vectors<S>,
    length: Floats<S>,
}

impl<S: Simd> Probe<S> {
    #[inline(always)]
    fn new(way: Vectors<S>, slowness: Vectors<S>, length: Floats<S>) -> Self {
        // The sign bit serves as a mask with no comparison.
        let (left, up) = (way.x.as_bits().lt(0), way.y.as_bits().lt(0));
        Self {
            left,
            up,
            slowness,
            length,
        }
    }

    /// How far along it the first upright grid line is, and the first level one.
    #[inline(always)]
    fn crossings(&self, within: Vectors<S>) -> (Floats<S>, Floats<S>) {
        let tile = self.length.1.floats(TILE as f32);
        (
            self.left.select_floats(within.x, tile - within.x) * self.slowness.x,
            self.up.select_floats(within.y, tile - within.y) * self.slowness.y,
        )
    }

    /// How far it gets, if it is under a tile long and so crosses at most one grid line each way.
    #[inline(always)]
    fn short_reach(&self, window: &Window<S>) -> Floats<S> {
        let (x, y) = self.crossings(window.within());
        let (walls, sideways) = (window.corner(self.left, self.up), x.lt(y));
        let second = walls.diagonal.select_floats(x.max(y), self.length);
        let first = sideways.select_floats(
            walls.in_row.select_floats(x, second),
            walls.in_column.select_floats(y, second),
        );
        first.min(self.length)
    }

    /// How far any gets: a grid walk of four steps, which is the most, with no branch.
    #[inline(always)]
    fn long_reach(&self, window: &Window<S>) -> Floats<S> {
        let (mut x, mut y) = self.crossings(window.within());
        let (step_x, step_y) = (self.left.select_ints(-1, 1), self.up.select_ints(-ROW, ROW));
        let (mut bit, mut reach) = (self.length.1.ints(CENTRE), self.length);
        for _ in 0..4 {
            let sideways = x.lt(y);
            bit = bit + sideways.select_ints(step_x, step_y);
            reach = window
                .is_wall(bit)
                .select_floats(reach.min(x.min(y)), reach);
            x = x + (self.slowness.x * TILE as f32).only(sideways);
            y = y + (self.slowness.y * TILE as f32).only(!sideways);
        }
        reach
    }
}
