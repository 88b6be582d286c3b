//! Draws the recent past: tracks, attacks, fire, guesses and noises.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2};

use super::bodies::draw_label;
use super::history::{Effect, Happening};
use super::palette::{FLAME, PLAYER, SOUND, SPARK};
use super::{Canvas, Ink, Overlay, Scene};

/// An attack from further than this, in tiles, is shown as an arrow.
const ARMS_LENGTH: f32 = 1.5;
/// A track fades in this many stages.
const FADES: usize = 4;

pub fn draw_burst(canvas: &mut Canvas, centre: Vec2, radius: f32, opacity: f32) {
    for eighth in 0..8u8 {
        let way = Vec2::from_angle((f32::from(eighth) + 0.5) * TAU / 8.0) * radius;
        let width = (radius * 0.14).max(1.0);
        canvas.line(
            [centre + way * 0.6, centre + way],
            width,
            Ink(SPARK, opacity),
        );
    }
}

/// Cracks across a tile that is struck.
pub fn draw_blow(canvas: &mut Canvas, centre: Vec2, side: f32, opacity: f32) {
    let crack = [[-0.4, -0.4], [0.15, -0.15], [-0.15, 0.15], [0.4, 0.4]];
    canvas.block(
        centre - side / 2.0,
        Vec2::splat(side),
        Ink(FLAME, 0.55 * opacity),
    );
    let points = crack.map(|point| centre + Vec2::from(point) * side);
    canvas.line(points, (side * 0.1).max(1.0), Ink(SPARK, opacity));
}

/// An exclamation mark.
pub fn draw_alarm(canvas: &mut Canvas, centre: Vec2, radius: f32, opacity: f32) {
    let (up, ink) = (Vec2::NEG_Y * radius, Ink(SPARK, opacity));
    canvas.line([centre + up, centre - up * 0.15], radius * 0.45, ink);
    canvas.disc(centre - up, radius * 0.25, ink);
}

/// A tongue of flame that widens toward `tip`.
pub fn draw_flame(canvas: &mut Canvas, root: Vec2, tip: Vec2, width: f32, opacity: f32) {
    const OUTLINE: [[f32; 2]; 10] = [
        [0.0, 0.0],
        [0.55, 0.8],
        [0.88, 1.0],
        [0.78, 0.5],
        [0.97, 0.4],
        [0.87, 0.1],
        [1.0, -0.2],
        [0.8, -0.45],
        [0.9, -0.95],
        [0.5, -0.75],
    ];
    let (along, across) = (tip - root, (tip - root).normalize_or_zero().perp() * width);
    for (size, colour) in [(1.0, FLAME), (0.6, SPARK)] {
        let corners = OUTLINE.map(|[x, y]| root + (along * x + across * y * size) * size);
        canvas.polygon(corners, Ink(colour, opacity));
    }
}

impl Scene<'_> {
    /// Each stretch has the colour that its monster had there.
    pub(super) fn draw_tracks(&self, canvas: &mut Canvas) {
        for track in self.history.tracks.values() {
            let stage = |index: usize| (track[index].1, index * FADES / track.len());
            let mut start = 0;
            for end in 1..track.len() {
                if stage(end) == stage(start) && end + 1 < track.len() {
                    continue;
                }
                let (doing, fade) = stage(start);
                let colour = doing.map_or(PLAYER, |(kind, state)| self.style.colour(kind, state));
                let points = track
                    .range(start..=end)
                    .map(|(at, _)| self.camera.pixel(*at));
                canvas.line(
                    points,
                    self.length(0.04, 1.0),
                    Ink(colour, 0.2 + 0.12 * fade as f32),
                );
                start = end;
            }
        }
    }

    pub(super) fn draw_effect(&self, canvas: &mut Canvas, effect: &Effect) {
        let [from, to] = effect.ends(self.world).map(|at| self.camera.pixel(at));
        let age = effect.age(self.world);
        let opacity = (3.0 * (1.0 - age)).min(1.0);
        match effect.what {
            Happening::Spotted => {
                let beside = from + Vec2::new(-0.65, -0.1 - 0.2 * age) * self.camera.scale;
                draw_alarm(canvas, beside, self.length(0.25, 1.5), opacity);
            }
            Happening::Attack | Happening::Blow(_)
                if from.distance(to) > ARMS_LENGTH * self.camera.scale && age < 0.6 =>
            {
                self.draw_arrow(canvas, from, from.lerp(to, 0.25 + 1.25 * age));
            }
            Happening::Attack => {
                draw_burst(canvas, to, self.length(0.55 + 0.3 * age, 3.0), opacity)
            }
            Happening::Blow(tile) => {
                let centre = self.camera.pixel(IVec2::from(tile).as_vec2() + 0.5);
                draw_blow(canvas, centre, self.camera.scale, opacity);
            }
            Happening::Fire => {
                let tip = from.lerp(to, (0.4 + 3.0 * age).min(1.1));
                draw_flame(
                    canvas,
                    from.lerp(tip, 0.1),
                    tip,
                    self.length(0.55, 2.0),
                    0.9 * opacity,
                );
            }
            Happening::Guess => {
                let (radius, ink) = (self.length(0.45, 3.0), Ink(SPARK, 0.8 * opacity));
                canvas.ring(to, radius, self.length(0.08, 1.0), ink);
                if self.style.shows(Overlay::Labels) {
                    draw_label(canvas, to, radius, "best guess", ink);
                }
            }
            Happening::Noise { loudness } => {
                for share in [0.33, 0.66, 1.0] {
                    let radius = self.length(loudness * share * (0.1 + 0.9 * age), 2.0);
                    canvas.ring(to, radius, 1.5, Ink(SOUND, opacity * (1.2 - share)));
                }
            }
        }
    }

    fn draw_arrow(&self, canvas: &mut Canvas, from: Vec2, head: Vec2) {
        let back = (from - head).normalize_or_zero() * self.length(0.25, 2.0);
        canvas.line([from, head], 1.0, Ink(SPARK, 0.2));
        canvas.line(
            [head + back * 3.5, head + back],
            self.length(0.07, 1.0),
            SPARK,
        );
        let barbs = [0.5, -0.5].map(|side| head + back + back.perp() * side);
        canvas.polygon([head, barbs[0], barbs[1]], SPARK);
    }
}
