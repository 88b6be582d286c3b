//! Shapes and text on an opaque image. Everything here is in pixels.

use glam::{UVec2, Vec2};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, StrokeDash,
    Transform,
};

use super::palette::{Colour, mix};

const FONT: (FontWeight, RasterHeight) = (FontWeight::Regular, RasterHeight::Size16);
/// The size of one character.
pub const LETTER: Vec2 = Vec2::new(get_raster_width(FONT.0, FONT.1) as f32, 16.0);

/// A colour, and how much of what lies under it is hidden.
#[derive(Clone, Copy)]
pub struct Ink(pub Colour, pub f32);

impl From<Colour> for Ink {
    fn from(colour: Colour) -> Self {
        Self(colour, 1.0)
    }
}

impl Ink {
    fn paint(self) -> Paint<'static> {
        let (Self([red, green, blue], opacity), mut paint) = (self, Paint::default());
        paint.set_color_rgba8(red, green, blue, (opacity * 255.0) as u8);
        paint
    }
}

pub struct Canvas(Pixmap);

impl Canvas {
    pub fn new(size: UVec2) -> Self {
        let size = size.max(UVec2::ONE);
        Self(Pixmap::new(size.x, size.y).expect("pictures are limited to a size that fits"))
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.0.width(), self.0.height())
    }

    /// Red, green, blue and 255, row by row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.0.data().as_chunks().0
    }

    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        self.0.data_mut().as_chunks_mut().0
    }

    /// A rectangle with sharp edges.
    pub fn block(&mut self, corner: Vec2, size: Vec2, ink: impl Into<Ink>) {
        let mut paint = ink.into().paint();
        paint.anti_alias = false;
        if let Some(rect) = Rect::from_xywh(corner.x, corner.y, size.x, size.y) {
            self.0.fill_rect(rect, &paint, Transform::identity(), None);
        }
    }

    /// A disc. A tiny one is a square of whole pixels, which is brighter and far quicker.
    pub fn disc(&mut self, centre: Vec2, radius: f32, ink: impl Into<Ink>) {
        if radius >= 2.0 {
            return self.fill(PathBuilder::from_circle(centre.x, centre.y, radius), ink);
        }
        let (side, ink) = ((radius * 2.0).round().max(1.0), ink.into());
        let corner = (centre - side / 2.0).round();
        for index in 0..(side * side) as u32 {
            let offset = UVec2::new(index % side as u32, index / side as u32);
            self.blend(corner + offset.as_vec2(), ink);
        }
    }

    pub fn ring(&mut self, centre: Vec2, radius: f32, width: f32, ink: impl Into<Ink>) {
        let circle = PathBuilder::from_circle(centre.x, centre.y, radius);
        self.stroke(circle, width, None, ink);
    }

    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Vec2>, ink: impl Into<Ink>) {
        self.fill(path(corners), ink);
    }

    pub fn line(
        &mut self,
        points: impl IntoIterator<Item = Vec2>,
        width: f32,
        ink: impl Into<Ink>,
    ) {
        self.stroke(path(points), width, None, ink);
    }

    /// The dashes start at the first point, and so keep still if that does.
    pub fn dashes(&mut self, points: impl IntoIterator<Item = Vec2>, ink: impl Into<Ink>) {
        self.stroke(path(points), 1.0, StrokeDash::new(vec![4.0, 4.0], 0.0), ink);
    }

    /// One line of text. A character that the font lacks shows as `?`.
    pub fn text(&mut self, corner: Vec2, text: &str, ink: impl Into<Ink>) {
        let Ink(colour, opacity) = ink.into();
        let raster = |letter| get_raster(letter, FONT.0, FONT.1);
        let glyphs = text.chars().filter_map(|c| raster(c).or(raster('?')));
        for (column, glyph) in glyphs.enumerate() {
            let corner = corner.round() + Vec2::X * LETTER.x * column as f32;
            let inked = glyph.pixels().iter().enumerate().filter(|(_, c)| **c > 0);
            for (index, &cover) in inked {
                let (x, y) = (index % glyph.width(), index / glyph.width());
                // Thin light strokes on a dark ground need more weight than their cover gives.
                let cover = (f32::from(cover) / 200.0).min(1.0);
                let pixel = corner + Vec2::new(x as f32, y as f32);
                self.blend(pixel, Ink(colour, opacity * cover));
            }
        }
    }

    fn blend(&mut self, pixel: Vec2, Ink(colour, opacity): Ink) {
        let size = self.size();
        if pixel.min_element() >= 0.0 && pixel.as_uvec2().cmplt(size).all() {
            let index = pixel.y as usize * size.x as usize + pixel.x as usize;
            let [under @ .., _] = &mut self.pixels_mut()[index];
            *under = mix(*under, colour, opacity);
        }
    }

    fn fill(&mut self, path: Option<Path>, ink: impl Into<Ink>) {
        if let Some(path) = path {
            let paint = ink.into().paint();
            (self.0).fill_path(
                &path,
                &paint,
                FillRule::Winding,
                Transform::identity(),
                None,
            );
        }
    }

    fn stroke(
        &mut self,
        path: Option<Path>,
        width: f32,
        dash: Option<StrokeDash>,
        ink: impl Into<Ink>,
    ) {
        let stroke = Stroke {
            width,
            dash,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        // Stroking and dashing come before clipping, so leave out what is wholly outside.
        let far = self.size().as_vec2() + width;
        let shows = |path: &Path| {
            let bounds = path.bounds();
            bounds.right().min(bounds.bottom()) > -width
                && bounds.left() < far.x
                && bounds.top() < far.y
        };
        if let Some(path) = path.filter(shows) {
            let paint = ink.into().paint();
            (self.0).stroke_path(&path, &paint, &stroke, Transform::identity(), None);
        }
    }
}

pub fn text_width(text: &str) -> f32 {
    text.chars().count() as f32 * LETTER.x
}

fn path(points: impl IntoIterator<Item = Vec2>) -> Option<Path> {
    let (mut points, mut builder) = (points.into_iter(), PathBuilder::new());
    let first = points.next()?;
    builder.move_to(first.x, first.y);
    points.for_each(|point| builder.line_to(point.x, point.y));
    builder.finish()
}
