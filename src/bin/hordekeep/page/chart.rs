//! Charts as SVG, in colours that the style sheet chooses.

use anyhow::Result;
use plotters::coord::ranged1d::ValueFormatter;
use plotters::coord::types::RangedCoordf64;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::figure::short;

/// Plotters rounds to whole units, so a pixel is this many.
const UNIT: u32 = 3;
/// The width and height of a chart across a desktop's page, in pixels.
pub const WIDE: (u32, u32) = (920, 300);
/// Of the same chart on a phone, where shrinking the wide one would leave no word readable.
pub const NARROW: (u32, u32) = (340, 240);
/// Of one in a row of several.
pub const SMALL: (u32, u32) = (300, 170);

/// A colour, which differs between the light page and the dark.
#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
    Text,
    Faint,
    Grid,
    Noise,
    Budget,
    /// The palette's colours, which come round again.
    Series(usize),
}

impl Ink {
    const PALETTE: usize = 12;

    fn all() -> impl Iterator<Item = Self> {
        let fixed = [
            Self::Text,
            Self::Faint,
            Self::Grid,
            Self::Noise,
            Self::Budget,
        ];
        (fixed.into_iter()).chain((0..Self::PALETTE).map(Self::Series))
    }

    pub fn css(self) -> String {
        match self {
            Self::Text => "var(--text)".into(),
            Self::Faint => "var(--faint)".into(),
            Self::Grid => "var(--grid)".into(),
            Self::Noise => "var(--noise)".into(),
            Self::Budget => "var(--bad)".into(),
            Self::Series(index) => format!("var(--series{})", index % Self::PALETTE),
        }
    }

    /// Plotters knows only fixed colours, so it draws in one that [`ink_rules`] replaces.
    fn placeholder(self) -> RGBColor {
        let index = Self::all().position(|ink| ink.css() == self.css());
        RGBColor(0x80, 0x80, 0x80 + index.unwrap_or(0) as u8)
    }

    fn stroke(self, units: u32) -> ShapeStyle {
        self.placeholder().stroke_width(units)
    }
}

/// The CSS that gives every chart its colours.
pub fn ink_rules() -> String {
    let rules = Ink::all().map(|ink| {
        let (RGBColor(r, g, b), css) = (ink.placeholder(), ink.css());
        let hex = format!("\"#{r:02X}{g:02X}{b:02X}\"");
        format!("[fill={hex}]{{fill:{css}}}[stroke={hex}]{{stroke:{css}}}\n")
    });
    rules.collect()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    /// Filled down to zero.
    Area,
    /// A thin line, for many points.
    Line,
    /// A line with a dot at each point.
    Dots,
    /// A dashed line.
    Dashes,
}

pub struct Series {
    pub name: String,
    pub ink: Ink,
    pub mark: Mark,
    pub points: Vec<(f64, f64)>,
}

impl Series {
    pub fn new(
        name: impl Into<String>,
        ink: Ink,
        mark: Mark,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        Self {
            name: name.into(),
            ink,
            mark,
            points: points.into_iter().collect(),
        }
    }
}

/// Costs are always on a linear axis from zero, so that heights compare as costs do.
pub struct Chart {
    pub x_unit: String,
    pub y_unit: String,
    pub x_range: (f64, f64),
    pub is_x_logarithmic: bool,
    /// A point above this is drawn at the edge, under an arrow.
    pub y_top: f64,
    /// In the legend's order. The first is drawn over the others.
    pub series: Vec<Series>,
}

impl Chart {
    /// With room for every point.
    pub fn new(x_unit: &str, y_unit: &str, series: Vec<Series>) -> Self {
        let points = || series.iter().flat_map(|series| &series.points);
        let left = points()
            .map(|point| point.0)
            .reduce(f64::min)
            .unwrap_or(0.0);
        let right = points().map(|point| point.0).fold(left, f64::max);
        let highest = points().map(|point| point.1).fold(0.0, f64::max);
        Self {
            x_unit: x_unit.into(),
            y_unit: y_unit.into(),
            x_range: (
                left,
                if right > left {
                    right
                } else {
                    left + left.abs().max(1.0)
                },
            ),
            is_x_logarithmic: false,
            y_top: if highest > 0.0 { highest * 1.08 } else { 1.0 },
            series,
        }
    }

    /// Draws the budget, unless it is so far up that the rest would be flattened.
    pub fn with_budget(mut self, ms: f64) -> Self {
        let (mut name, mut points) = (format!("budget, {ms} ms"), Vec::new());
        if ms <= 2.5 * self.y_top {
            self.y_top = self.y_top.max(ms * 1.08);
            points = vec![(self.x_range.0, ms), (self.x_range.1, ms)];
        } else {
            name += " (far above)";
        }
        (self.series).insert(0, Series::new(name, Ink::Budget, Mark::Dashes, points));
        self
    }

    pub fn svg(&self, (width, height): (u32, u32)) -> Result<String> {
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, (width * UNIT, height * UNIT));
        let area = area.into_drawing_area();
        let mut frame = ChartBuilder::on(&area);
        (frame.margin_top(8 * UNIT).margin_right(16 * UNIT))
            .x_label_area_size(40 * UNIT)
            .y_label_area_size(54 * UNIT);
        let (x, y) = (self.x_range.0..self.x_range.1, 0.0..self.y_top);
        let x_labels = self.most_x_labels().min((width / 100 + 3) as usize);
        if self.is_x_logarithmic {
            self.draw(frame.build_cartesian_2d(x.log_scale(), y)?, x_labels)?;
        } else {
            self.draw(frame.build_cartesian_2d(x, y)?, x_labels)?;
        }
        area.present()?;
        drop(area);
        Ok(svg)
    }

    /// An axis of whole numbers, such as threads or ticks, has no labels between them.
    fn most_x_labels(&self) -> usize {
        let mut points = self.series.iter().flat_map(|series| &series.points);
        match points.all(|point| point.0.fract() == 0.0) {
            true => (self.x_range.1 - self.x_range.0 + 1.0) as usize,
            false => usize::MAX,
        }
    }

    fn draw<X>(&self, mut plot: Plot<X>, x_labels: usize) -> Result<()>
    where
        X: Ranged<ValueType = f64> + ValueFormatter<f64>,
    {
        let font = ("sans-serif", 15 * UNIT).into_font();
        (plot.configure_mesh().disable_x_mesh().max_light_lines(0))
            .bold_line_style(Ink::Grid.stroke(UNIT))
            .axis_style(Ink::Grid.stroke(UNIT))
            .set_all_tick_mark_size(4 * UNIT)
            .label_style(font.color(&Ink::Faint.placeholder()))
            .x_desc(&self.x_unit)
            .y_desc(&self.y_unit)
            .x_labels(x_labels)
            .y_labels(6)
            .x_label_formatter(&|x| short(*x))
            .y_label_formatter(&|y| short(*y))
            .draw()?;
        (self.series.iter().rev()).try_for_each(|series| self.draw_series(&mut plot, series))
    }

    fn draw_series<X: Ranged<ValueType = f64>>(
        &self,
        plot: &mut Plot<X>,
        series: &Series,
    ) -> Result<()> {
        let (Some(first), Some(last)) = (series.points.first(), series.points.last()) else {
            return Ok(());
        };
        let (ink, fill) = (series.ink, series.ink.placeholder().filled());
        let clipped = series.points.iter().map(|&(x, y)| (x, y.min(self.y_top)));
        let mut points: Vec<_> = clipped.collect();
        match series.mark {
            Mark::Area => {
                points.extend([(last.0, 0.0), (first.0, 0.0)]);
                plot.draw_series([Polygon::new(points, fill)])?
            }
            Mark::Line => plot.draw_series([PathElement::new(points, ink.stroke(UNIT))])?,
            Mark::Dots => {
                plot.draw_series(points.iter().map(|at| Circle::new(*at, 3 * UNIT, fill)))?;
                plot.draw_series([PathElement::new(points, ink.stroke(2 * UNIT))])?
            }
            Mark::Dashes => {
                let style = ink.stroke(UNIT + 1);
                plot.draw_series([DashedPathElement::new(points, 6 * UNIT, 4 * UNIT, style)])?
            }
        };
        let above = series.points.iter().filter(|point| point.1 > self.y_top);
        let arrow = |at: &(f64, f64)| TriangleMarker::new((at.0, self.y_top), 4 * UNIT, fill);
        plot.draw_series(above.map(arrow))?;
        Ok(())
    }
}

type Plot<'a, 'b, X> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<X, RangedCoordf64>>;
