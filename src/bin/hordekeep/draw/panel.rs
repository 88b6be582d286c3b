//! Columns of text, each row with a sample of what it names.

use glam::Vec2;

use super::bodies::{draw_player, draw_shape, draw_wings};
use super::canvas::{LETTER, text_width};
use super::effects::{draw_alarm, draw_blow, draw_burst, draw_flame};
use super::ground::draw_pattern;
use super::overlays::{draw_cross, draw_waypoint};
use super::palette::{Colour, FAINT, PANEL, PLAYER, Pattern, TEXT};
use super::{Canvas, Ink};

/// The space round a panel's rows, in pixels.
pub const PADDING: f32 = 10.0;
const SWATCH_WIDTH: f32 = 22.0;

#[derive(Clone, Copy)]
pub enum Swatch {
    /// The shape of the kind with this index.
    Kind(usize, Colour),
    Patch(Colour),
    Ground(Colour, Pattern),
    Ring(Colour),
    Line(Colour),
    Player,
    Crumbs,
    Waypoint,
    Detected,
    Spotted,
    Attack,
    Blow,
    Wings,
    Fire,
}

/// A row with no name is half as high, and separates two groups.
#[derive(Default)]
pub struct Row {
    swatch: Option<Swatch>,
    name: String,
    value: String,
}

impl Row {
    pub fn text(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    pub fn key(swatch: Swatch, name: impl Into<String>) -> Self {
        Self {
            swatch: Some(swatch),
            ..Self::text(name)
        }
    }

    /// With this at its right end.
    pub fn with(self, value: impl Into<String>) -> Self {
        Self {
            value: value.into(),
            ..self
        }
    }

    fn height(&self) -> f32 {
        if self.name.is_empty() {
            LETTER.y / 2.0
        } else {
            LETTER.y
        }
    }

    fn draw(&self, canvas: &mut Canvas, corner: Vec2, width: f32) {
        let indent = self.swatch.map_or(0.0, |_| SWATCH_WIDTH);
        if let Some(swatch) = self.swatch {
            swatch.draw(canvas, corner + LETTER.y / 2.0);
        }
        let value_start = width - text_width(&self.value);
        let gap = if self.value.is_empty() { 0.0 } else { LETTER.x };
        let room = ((value_start - gap - indent) / LETTER.x) as usize;
        let name: String = self.name.chars().take(room).collect();
        canvas.text(corner + Vec2::X * indent, &name, TEXT);
        canvas.text(corner + Vec2::X * value_start, &self.value, FAINT);
    }
}

impl Swatch {
    fn draw(self, canvas: &mut Canvas, centre: Vec2) {
        let half = Vec2::X * 7.0;
        match self {
            Self::Kind(kind, colour) => draw_shape(canvas, kind, centre, 5.0, colour),
            Self::Patch(colour) => {
                canvas.block(centre - Vec2::new(7.0, 5.0), Vec2::new(14.0, 10.0), colour)
            }
            Self::Ground(colour, pattern) => {
                canvas.block(centre - 7.0, Vec2::splat(14.0), colour);
                draw_pattern(canvas, pattern, colour, centre - 7.0, 14.0);
            }
            Self::Ring(colour) => canvas.ring(centre, 5.5, 1.5, colour),
            Self::Line(colour) => canvas.line([centre - half, centre + half], 1.5, colour),
            Self::Player => draw_player(canvas, centre, 5.5),
            Self::Crumbs => {
                for (side, opacity) in [(-0.8, 0.25), (0.0, 0.55), (0.8, 0.9)] {
                    canvas.disc(centre + half * side, 2.0, Ink(PLAYER, opacity));
                }
            }
            Self::Waypoint => draw_waypoint(canvas, centre, 3.5),
            Self::Detected => draw_cross(canvas, centre, 3.5, TEXT),
            Self::Spotted => draw_alarm(canvas, centre, 4.5, 1.0),
            Self::Attack => draw_burst(canvas, centre, 7.0, 1.0),
            Self::Blow => draw_blow(canvas, centre, 12.0, 1.0),
            Self::Wings => draw_wings(canvas, centre, Vec2::NEG_Y * 3.5, TEXT),
            Self::Fire => draw_flame(canvas, centre - half, centre + half, 5.0, 1.0),
        }
    }
}

/// Cuts text into lines that fit a panel of this width, between words where it can.
pub fn wrap(text: &str, width: f32) -> Vec<String> {
    let room = ((width - 2.0 * PADDING) / LETTER.x) as usize;
    let (mut rest, mut lines) = (Vec::from_iter(text.chars()), Vec::new());
    while rest.len() > room {
        let space = rest[..room].iter().rposition(|letter| *letter == ' ');
        lines.push(rest.drain(..space.map_or(room, |at| at + 1)).collect());
    }
    lines.extend((!rest.is_empty()).then(|| String::from_iter(rest)));
    lines
}

/// The height of a panel that shows all these rows.
pub fn height(rows: &[Row]) -> f32 {
    rows.iter().map(Row::height).sum::<f32>() + 2.0 * PADDING
}

/// Draws as many of the rows as fit.
pub fn draw(canvas: &mut Canvas, corner: Vec2, size: Vec2, rows: &[Row]) {
    canvas.block(corner, size, PANEL);
    let mut y = PADDING;
    for row in rows {
        if y + row.height() > size.y {
            break;
        }
        row.draw(
            canvas,
            corner + Vec2::new(PADDING, y),
            size.x - 2.0 * PADDING,
        );
        y += row.height();
    }
}
