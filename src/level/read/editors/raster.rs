//! Turns shapes into the tiles that they stand on.

use std::f64::consts::TAU;
use std::ops::Range;
use std::rc::Rc;

use glam::{DAffine2, DVec2};

use crate::base::ColdSort;
use crate::grid::TilePos;
use crate::{Error, Result};

/// Tiles that a map's shapes cover, plus each shape's vertices for each of its rows.
const STEPS: u64 = 100_000_000;
const ROUND_SIDES: u32 = 64;
/// Vertices are rounded to this part of a tile, so that a quarter turn is exact.
const GRAIN: f64 = 4096.0;

/// A shape in its own pixels. Those with a size have their top left corner at the origin.
#[derive(Clone)]
pub enum Outline {
    Rectangle(DVec2),
    Ellipse(DVec2),
    /// A rectangle that is rounded by half its shorter side.
    Capsule(DVec2),
    Polygon(Rc<[DVec2]>),
    Line(Rc<[DVec2]>),
}

/// Takes a row and a stretch of its columns.
pub type Brush<'a> = &'a mut dyn FnMut(i32, Range<i32>);

/// Draws within a window. Every step is counted, so that no file can keep it busy for long.
pub struct Raster {
    /// The first tile that is drawn, and the one past the last.
    pub window: [TilePos; 2],
    steps_left: u64,
}

impl Raster {
    pub fn new() -> Self {
        Self {
            window: [TilePos::ZERO; 2],
            steps_left: STEPS,
        }
    }

    /// A shape takes the tiles whose centres it covers, and a line those that it passes through.
    /// Where a shape is too thin to cover a centre, it takes the tile that holds its midline.
    pub fn draw(&mut self, outline: &Outline, to_tiles: DAffine2, brush: Brush) -> Result<()> {
        let (rim, size) = match outline {
            Outline::Line(vertices) => {
                let line = self.place(vertices, to_tiles)?;
                return self.trace(&line, brush);
            }
            Outline::Polygon(vertices) => (vertices.to_vec(), DVec2::ZERO),
            &Outline::Rectangle(size) => (corners(size).to_vec(), size),
            &Outline::Ellipse(size) => (rounded(size, size / 2.0), size),
            &Outline::Capsule(size) => {
                (rounded(size, DVec2::splat(size.min_element() / 2.0)), size)
            }
        };
        let mut rim = self.place(&rim, to_tiles)?;
        let Some([min, max]) = bounds(&rim) else {
            return Ok(());
        };
        if centres(min.x, max.x).is_empty() && centres(min.y, max.y).is_empty() {
            let tile = min.midpoint(max).floor().as_ivec2();
            return self
                .paint(tile.y, tile.x..tile.x.saturating_add(1), brush)
                .map(drop);
        }
        rim.push(rim[0]);
        let mut covers = false;
        self.scan(&rim, 1, |raster, y, [left, right]| {
            covers |= raster.paint(y, centres(left, right), brush)?;
            Ok(())
        })?;
        // The tips of a wide rectangle or ellipse are not thin parts.
        let sides = [size.with_y(0.0), size.with_x(0.0)].map(|it| to_tiles.transform_vector2(it));
        if covers && sides.iter().all(|side| side.length() >= 1.0 - 2.0 / GRAIN) {
            return Ok(());
        }
        [0, 1]
            .into_iter()
            .try_for_each(|axis| self.thin_parts(&rim, axis, brush))
    }

    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps_left = self.steps_left.checked_sub(steps as u64).ok_or_else(|| {
            Error::invalid(format!(
                "the shapes cover more than {STEPS} tiles, overlaps and edges counted: \
                 use a layer of plain tiles"
            ))
        })?;
        Ok(())
    }

    fn place(&mut self, vertices: &[DVec2], to_tiles: DAffine2) -> Result<Vec<DVec2>> {
        self.spend(vertices.len())?;
        let place = |&vertex| {
            let at = (to_tiles.transform_point2(vertex) * GRAIN).round() / GRAIN;
            let is_near = at.abs().cmplt(DVec2::splat(i32::MAX.into())).all();
            let unusable = || Error::invalid("an object has no usable place or size");
            is_near.then_some(at).ok_or_else(unusable)
        };
        vertices.iter().map(place).collect()
    }

    /// Follows each line of tiles' centres across `axis`, and visits its spans within the outline.
    fn scan(
        &mut self,
        outline: &[DVec2],
        axis: usize,
        mut visit: impl FnMut(&mut Self, i32, [f64; 2]) -> Result<()>,
    ) -> Result<()> {
        let [min, max] = bounds(outline).unwrap_or_default();
        let turned = |at: DVec2| DVec2::new(at[1 - axis], at[axis]);
        let mut crossings = Vec::new();
        for line in self.clip(axis, centres(min[axis], max[axis])) {
            self.spend(outline.len())?;
            let level = f64::from(line) + 0.5;
            let edges = outline
                .windows(2)
                .map(|edge| (turned(edge[0]), turned(edge[1])));
            let edges = edges.filter(|(a, b)| (a.y <= level) != (b.y <= level));
            crossings.clear();
            crossings.extend(edges.map(|(a, b)| x_at(a, b, level)));
            crossings.cold_sort_by(f64::total_cmp);
            for &span in crossings.as_chunks().0 {
                visit(self, line, span)?;
            }
        }
        Ok(())
    }

    /// Wherever the outline passes between two neighbouring centres, it takes the nearer one, so no
    /// body can step across it.
    fn thin_parts(&mut self, outline: &[DVec2], axis: usize, brush: Brush) -> Result<()> {
        self.scan(outline, axis, |raster, line, [from, to]| {
            if centres(from, to).is_empty() {
                let mut tile = TilePos::splat(from.midpoint(to).floor() as i32);
                tile[axis] = line;
                raster.paint(tile.y, tile.x..tile.x.saturating_add(1), brush)?;
            }
            Ok(())
        })
    }

    fn trace(&mut self, line: &[DVec2], brush: Brush) -> Result<()> {
        for edge in line.windows(2) {
            let (a, b) = (edge[0], edge[1]);
            let (top, bottom) = (a.y.min(b.y), a.y.max(b.y));
            for y in self.clip(1, touched(top, bottom)) {
                let ends = [y, y + 1].map(|y| f64::from(y).clamp(top, bottom));
                let [from, to] = if top < bottom {
                    ends.map(|y| x_at(a, b, y))
                } else {
                    [a.x, b.x]
                };
                self.paint(y, touched(from.min(to), from.max(to)), brush)?;
            }
        }
        Ok(())
    }

    /// Says whether any of the run is in the window.
    fn paint(&mut self, y: i32, run: Range<i32>, brush: Brush) -> Result<bool> {
        let run = self.clip(0, run);
        self.spend(run.len() + 1)?;
        let shows = !run.is_empty() && (self.window[0].y..self.window[1].y).contains(&y);
        if shows {
            brush(y, run);
        }
        Ok(shows)
    }

    fn clip(&self, axis: usize, range: Range<i32>) -> Range<i32> {
        range.start.max(self.window[0][axis])..range.end.min(self.window[1][axis])
    }
}

impl Outline {
    /// The middle of a shape, or the start of a line.
    pub fn middle(&self) -> DVec2 {
        match self {
            Self::Rectangle(size) | Self::Ellipse(size) | Self::Capsule(size) => size / 2.0,
            Self::Polygon(vertices) => {
                let [min, max] = bounds(vertices).unwrap_or_default();
                min.midpoint(max)
            }
            Self::Line(vertices) => vertices.first().copied().unwrap_or_default(),
        }
    }
}

/// From `libm`, since a platform's own sine could move a wall.
pub fn direction(turns: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(turns * TAU);
    DVec2::new(cosine, sine)
}

fn corners(size: DVec2) -> [DVec2; 4] {
    [DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)]
}

/// A rectangle whose corners are quarters of an ellipse with these radii.
fn rounded(size: DVec2, radii: DVec2) -> Vec<DVec2> {
    const QUARTER: u32 = ROUND_SIDES / 4;
    let [a, b, c, d] = corners(size - 2.0 * radii);
    let arcs = (0..).zip([c, d, a, b]).flat_map(|(quarter, corner)| {
        let sides = quarter * QUARTER..=(quarter + 1) * QUARTER;
        let rim = sides.map(|side: u32| direction(f64::from(side) / f64::from(ROUND_SIDES)));
        rim.map(move |rim| corner + (rim + 1.0) * radii)
    });
    arcs.collect()
}

fn bounds(vertices: &[DVec2]) -> Option<[DVec2; 2]> {
    let points = vertices.iter().map(|&at| [at, at]);
    points.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

fn x_at(a: DVec2, b: DVec2, y: f64) -> f64 {
    a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)
}

/// The tiles whose centres lie in `low..high`.
fn centres(low: f64, high: f64) -> Range<i32> {
    (low - 0.5).ceil() as i32..(high - 0.5).ceil() as i32
}

/// The tiles that `low..high` reaches into, or that hold it if it is a point.
fn touched(low: f64, high: f64) -> Range<i32> {
    low.floor() as i32..high.ceil().max(low.floor() + 1.0) as i32
}
