//! SVG charts. Every axis is linear and starts at zero, so lengths compare as the figures do.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::figures::{Ratio, number};

const WIDTH: u32 = 820;
const ROW: u32 = 24;
/// The height of a title, and of a legend.
const HEADING: u32 = 34;
/// Enough for a letter of a label in any common sans-serif font.
const LETTER_WIDTH: u32 = 7;
const INK: RGBColor = RGBColor(40, 44, 52);
const GREY: RGBColor = RGBColor(165, 172, 182);
/// Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(213, 94, 0),
    RGBColor(240, 228, 66),
    RGBColor(90, 90, 90),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub struct Bar {
    pub label: String,
    /// Laid end to end, in the colours of the legend.
    pub parts: Vec<f64>,
    /// Whether it is there only for comparison.
    pub is_grey: bool,
    /// Drawn as a whisker.
    pub interval: Option<(f64, f64)>,
}

impl Bar {
    pub fn ratio(label: impl ToString, ratio: Ratio, is_grey: bool) -> Self {
        Self {
            label: label.to_string(),
            parts: vec![ratio.value],
            is_grey,
            interval: Some((ratio.low, ratio.high)),
        }
    }

    fn total(&self) -> f64 {
        self.parts.iter().sum()
    }

    /// Where it ends, whisker and all. A wild whisker is cut off, and does not flatten the bars.
    fn reach(&self) -> f64 {
        let high = self.interval.map_or(0.0, |(_, high)| high);
        high.min(1.5 * self.total()).max(self.total())
    }
}

/// Bars on one scale, under a title that gives their unit.
pub fn bars(title: &str, bars: &[Bar], legend: &[&str]) -> Result<String> {
    let height = HEADING + ROW * bars.len() as u32 + 10;
    let legend_height = if legend.is_empty() { 0 } else { HEADING };
    draw(height + legend_height, |area| {
        let (plot, rest) = area.split_vertically(height);
        draw_bars(&titled(&plot, title)?, bars)?;
        draw_legend(&rest, legend)
    })
}

fn draw_bars(area: &Area, bars: &[Bar]) -> Result<()> {
    let longest = bars
        .iter()
        .map(Bar::reach)
        .fold(f64::MIN_POSITIVE, f64::max);
    let letters = bars.iter().map(|bar| bar.label.len()).fold(0, usize::max);
    let mut chart = ChartBuilder::on(area)
        .margin_left(20 + LETTER_WIDTH * letters as u32)
        .margin_bottom(10)
        .build_cartesian_2d(0.0..longest * 1.12, bars.len() as f64..0.0)?;
    for (row, bar) in (0..).map(f64::from).zip(bars) {
        let mut end = 0.0;
        for (part, colour) in bar.parts.iter().zip(COLOURS.iter().cycle()) {
            let corners = [(end, row + 0.15), (end + part, row + 0.85)];
            chart.draw_series([Rectangle::new(
                corners,
                if bar.is_grey { GREY } else { *colour }.filled(),
            )])?;
            end += part;
        }
        let whisker =
            |(low, _)| PathElement::new([(low, row + 0.5), (bar.reach(), row + 0.5)], INK);
        chart.draw_series(bar.interval.map(whisker))?;
        // A sum of parts would be a second figure for a whole that was measured by itself.
        let figure = if bar.parts.len() == 1 {
            number(end)
        } else {
            String::new()
        };
        let beside = |x, shift, words, side| {
            EmptyElement::at((x, row + 0.5)) + Text::new(words, (shift, 0), text(16, side))
        };
        chart.draw_series([
            beside(0.0, -8, bar.label.clone(), HPos::Right),
            beside(bar.reach(), 6, figure, HPos::Left),
        ])?;
    }
    Ok(())
}

/// On white, so that it reads on a dark page too.
fn draw(height: u32, fill: impl FnOnce(Area) -> Result<()>) -> Result<String> {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
    area.fill(&WHITE)?;
    fill(area.clone())?;
    area.present()?;
    drop(area);
    Ok(svg)
}

/// Writes a title, and gives the area below it.
fn titled<'a>(area: &Area<'a>, title: &str) -> Result<Area<'a>> {
    area.draw_text(title, &text(19, HPos::Left), (12, 18))?;
    Ok(area.split_vertically(HEADING).1)
}

fn draw_legend(area: &Area, names: &[&str]) -> Result<()> {
    for (index, (name, colour)) in (0..).zip(names.iter().zip(COLOURS.iter().cycle())) {
        let x = 60 + 92 * index;
        area.draw(&Rectangle::new([(x, 8), (x + 12, 20)], colour.filled()))?;
        area.draw_text(name, &text(16, HPos::Left), (x + 17, 14))?;
    }
    Ok(())
}

fn text(size: u32, side: HPos) -> TextStyle<'static> {
    ("sans-serif", size)
        .into_font()
        .color(&INK)
        .pos(Pos::new(side, VPos::Center))
}
