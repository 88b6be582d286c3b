//! Charts as SVG, for the tool's pages and for BENCHMARKS.md.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::coord::ranged1d::ValueFormatter;
use plotters::coord::types::RangedCoordf64;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// Plotters rounds to whole units, so a pixel is this many.
const UNIT: u32 = 3;
/// The width and height of a chart across a desktop's page, in pixels.
pub const WIDE: (u32, u32) = (920, 300);
/// Of the same chart on a phone, where shrinking the wide one would leave no word readable.
pub const NARROW: (u32, u32) = (340, 240);
/// Of one in a row of several.
pub const SMALL: (u32, u32) = (300, 170);

/// A colour. A chart is drawn for a light page, and a page's style sheet may then replace each ink.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    Text,
    Faint,
    Grid,
    Noise,
    Budget,
    /// The palette's colours, which come round again.
    Series(usize),
}

/// Okabe and Ito's palette, which suits colour-blind readers, and then five more.
const PALETTE: [u32; 12] = [
    0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0xe3d534, 0x7a68dd, 0x8c6d4f,
    0x999933, 0x882255, 0x44aa99,
];

impl Ink {
    pub fn css(self) -> String {
        match self {
            Self::Budget => "var(--bad)".into(),
            Self::Series(index) => format!("var(--series{})", index % PALETTE.len()),
            _ => format!("var(--{self:?})").to_lowercase(),
        }
    }

    fn rgb(self) -> RGBColor {
        let [_, red, green, blue] = u32::to_be_bytes(match self {
            Self::Text => 0x1c2027,
            Self::Faint => 0x626b7a,
            Self::Grid => 0xdfe3e9,
            Self::Noise => 0x9aa3b1,
            Self::Budget => 0xc92a2a,
            Self::Series(index) => PALETTE[index % PALETTE.len()],
        });
        RGBColor(red, green, blue)
    }

    fn font(self, pixels: u32) -> TextStyle<'static> {
        ("sans-serif", pixels * UNIT).into_font().color(&self.rgb())
    }

    fn stroke(self, units: u32) -> ShapeStyle {
        self.rgb().stroke_width(units)
    }
}

/// The CSS that gives every chart its colours.
pub fn ink_rules() -> String {
    let fixed = [Ink::Text, Ink::Faint, Ink::Grid, Ink::Noise, Ink::Budget];
    let inks = fixed.into_iter().chain((0..PALETTE.len()).map(Ink::Series));
    let rules = inks.map(|ink| {
        let (RGBColor(r, g, b), css) = (ink.rgb(), ink.css());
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

    pub fn svg(&self, size: (u32, u32)) -> Result<String> {
        draw_svg(size, |area| {
            let mut frame = ChartBuilder::on(area);
            (frame.margin_top(8 * UNIT).margin_right(16 * UNIT))
                .x_label_area_size(40 * UNIT)
                .y_label_area_size(54 * UNIT);
            let (x, y) = (self.x_range.0..self.x_range.1, 0.0..self.y_top);
            let x_labels = self.most_x_labels().min((size.0 / 100 + 3) as usize);
            match self.is_x_logarithmic {
                true => self.draw(frame.build_cartesian_2d(x.log_scale(), y)?, x_labels),
                false => self.draw(frame.build_cartesian_2d(x, y)?, x_labels),
            }
        })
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
        (plot.configure_mesh().disable_x_mesh().max_light_lines(0))
            .bold_line_style(Ink::Grid.stroke(UNIT))
            .axis_style(Ink::Grid.stroke(UNIT))
            .set_all_tick_mark_size(4 * UNIT)
            .label_style(Ink::Faint.font(15))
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
        let (ink, fill) = (series.ink, series.ink.rgb().filled());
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

#[derive(Default)]
pub struct Bar {
    pub label: String,
    /// Laid end to end.
    pub parts: Vec<(f64, Ink)>,
    /// Drawn as a whisker.
    pub interval: Option<(f64, f64)>,
    /// Written at the bar's end.
    pub figure: String,
}

impl Bar {
    /// Where it ends, whisker and all. A wild whisker is cut off, and does not flatten the bars.
    fn reach(&self) -> f64 {
        let total = self.parts.iter().map(|part| part.0).sum();
        (self.interval).map_or(total, |(_, high)| high.clamp(total, 1.5 * total))
    }
}

/// Bars on one scale from zero, as a picture that stands alone. The legend names the first inks of
/// the palette.
pub fn bars(title: &str, bars: &[Bar], legend: &[String]) -> Result<String> {
    // In pixels.
    const WIDTH: u32 = 820;
    const ROW: f64 = 24.0;
    const LETTER_WIDTH: f64 = 7.0;
    let letters = bars.iter().map(|bar| bar.label.len()).max().unwrap_or(0);
    let left = 20.0 + LETTER_WIDTH * letters as f64;
    let longest = bars.iter().map(Bar::reach).fold(1e-9, f64::max);
    let x = |value: f64| left + value / longest * (f64::from(WIDTH) - left - 60.0);
    let at = |x: f64, row: f64| [x, row * ROW].map(|it| (it * UNIT as f64) as i32).into();
    let rows = bars.len() as f64 + if legend.is_empty() { 2.0 } else { 3.0 };
    draw_svg((WIDTH, (rows * ROW) as u32), |area| {
        let write = |text: &str, pixels, side, place| {
            let style = Ink::Text.font(pixels).pos(Pos::new(side, VPos::Center));
            area.draw_text(text, &style, place)
        };
        let block = |corners, ink: Ink| area.draw(&Rectangle::new(corners, ink.rgb().filled()));
        // On white, so that it reads on a dark page too.
        area.fill(&WHITE)?;
        write(title, 19, HPos::Left, at(12.0, 0.75))?;
        for (bar, row) in bars.iter().zip((2..).map(f64::from)) {
            let mut end = 0.0;
            for &(part, ink) in &bar.parts {
                block([at(x(end), row - 0.35), at(x(end + part), row + 0.35)], ink)?;
                end += part;
            }
            if let Some((low, _)) = bar.interval {
                let ends = [at(x(low), row), at(x(bar.reach()), row)];
                area.draw(&PathElement::new(ends, Ink::Text.stroke(UNIT)))?;
            }
            write(&bar.label, 16, HPos::Right, at(left - 8.0, row))?;
            write(&bar.figure, 16, HPos::Left, at(x(bar.reach()) + 6.0, row))?;
        }
        for (index, name) in legend.iter().enumerate() {
            let (x, row) = (60.0 + 92.0 * index as f64, rows - 0.75);
            let corners = [at(x, row - 0.25), at(x + 12.0, row + 0.25)];
            block(corners, Ink::Series(index))?;
            write(name, 16, HPos::Left, at(x + 17.0, row))?;
        }
        Ok(())
    })
}

/// An image of this many pixels, whose area is in [`UNIT`]s.
fn draw_svg(
    (width, height): (u32, u32),
    draw: impl FnOnce(&DrawingArea<SVGBackend, Shift>) -> Result<()>,
) -> Result<String> {
    let mut svg = String::new();
    let size = (width * UNIT, height * UNIT);
    let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    draw(&area)?;
    area.present()?;
    drop(area);
    let attributes = |unit| format!("width=\"{}\" height=\"{}\"", width * unit, height * unit);
    Ok(svg.replacen(&attributes(UNIT), &attributes(1), 1))
}

/// A round number on an axis: `0.25`, `600`, `20k`, `1.5m`.
fn short(number: f64) -> String {
    let (scaled, suffix) = match number.abs() {
        1e6.. => (number / 1e6, "m"),
        1e4.. => (number / 1e3, "k"),
        _ => (number, ""),
    };
    let digits = format!("{scaled:.6}");
    format!(
        "{}{suffix}",
        digits.trim_end_matches('0').trim_end_matches('.')
    )
}
