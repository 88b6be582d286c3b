//! Six feeler rays a monster, 60 degrees apart, walked through its window of walls.

use super::window::{CENTRE, ROW, Window, cut};
use crate::fast::store::{Column, VectorColumn};
use crate::grid::{Panes, Point, Points, TILE};
use crate::model::motion::{FEELER_LINES, LEAST_SLOPE};
use crate::simd::{Floats, Mask, Scalar, Simd, Vectors};

#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    /// None is longer than [`NARROW`](crate::fast::wall_reach::NARROW).
    Short,
    Long,
}

/// The feelers of up to a block of monsters.
#[derive(Default)]
pub struct Feelers {
    tiles: Column,
    offset: Column,
    heading: VectorColumn,
    length: Column,
    /// The sum of the three lines, each times how much further its one feeler gets than its other.
    surplus: VectorColumn,
}

impl Feelers {
    #[inline(always)]
    pub(super) fn set<S: Simd>(
        &mut self,
        first: usize,
        window: Window<S>,
        heading: Vectors<S>,
        length: Floats<S>,
    ) {
        self.tiles.store(first, window.tiles);
        self.offset.store(first, window.offset);
        self.heading.store(first, heading);
        self.length.store(first, length.as_bits());
    }

    /// One body's, so that a benchmark can time the feelers alone.
    pub fn set_body(
        &mut self,
        number: usize,
        panes: &Panes,
        at: Point,
        heading: glam::Vec2,
        length: f32,
    ) {
        let at = Points::splat(Scalar, at);
        let heading = Vectors::new(Scalar.floats(heading.x), Scalar.floats(heading.y));
        self.set(
            number,
            Window::new(cut(panes, at), at),
            heading,
            Scalar.floats(length),
        );
    }

    /// Casts those of the first `count` monsters.
    #[inline(always)]
    pub fn cast<S: Simd>(&mut self, simd: S, count: usize, length: Length) {
        let zero = simd.floats(0.0);
        for first in simd.starts(0..count) {
            self.heading
                .store(first, self.heading.load(simd, first).split().0);
            self.surplus.store(first, Vectors::new(zero, zero));
        }
        for line in FEELER_LINES {
            match length {
                Length::Short => self.cast_line::<S, false>(simd, count, line),
                Length::Long => self.cast_line::<S, true>(simd, count, line),
            }
        }
    }

    /// The two feelers on a line share their divisions.
    #[inline(always)]
    fn cast_line<S: Simd, const LONG: bool>(
        &mut self,
        simd: S,
        count: usize,
        [cos, sin]: [f32; 2],
    ) {
        let one = simd.floats(1.0);
        for first in simd.starts(0..count) {
            let window = &Window {
                tiles: self.tiles.load(simd, first),
                offset: self.offset.load(simd, first),
            };
            let (heading, length) = (
                self.heading.load(simd, first),
                self.length.floats(simd, first),
            );
            let line = heading * cos + heading.perp() * sin;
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
            self.surplus
                .store(first, self.surplus.load(simd, first) + line * surplus);
        }
    }

    /// The way away from the walls: each feeler pushes back by the share of it that is in a wall.
    #[inline(always)]
    pub fn away<S: Simd>(&self, simd: S, first: usize) -> Vectors<S> {
        self.surplus.load(simd, first)
            * (simd.floats(1.0) / self.length.floats(simd, first).max(1.0))
    }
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
        let (left, up) = (way.x.as_bits().is_negative(), way.y.as_bits().is_negative());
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
