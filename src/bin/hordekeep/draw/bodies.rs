//! Monsters and players. A monster's shape tells its kind, and its colour its state or its faction.

use std::f32::consts::TAU;

use glam::Vec2;

use super::canvas::{LETTER, text_width};
use super::palette::{self, Colour, PLAYER, ROCK, TEXT};
use super::{Canvas, Figure, Ink, Overlay, PLAYER_RADIUS, Scene};

/// A body with a smaller radius than this, in pixels, is a plain dot.
const LEAST_SHAPE: f32 = 2.0;
/// Pixels a tile below which words would hide the monsters.
const LEAST_LABELLED_SCALE: f32 = 8.0;

/// For each kind after the first, which is round: its corners, the turn to the first of them, and
/// how far out the even and the odd ones lie. Further kinds use the shapes again.
const SHAPES: [(u8, f32, [f32; 2]); 9] = [
    (3, 0.75, [1.45, 1.45]),
    (4, 0.125, [1.25, 1.25]),
    (4, 0.0, [1.3, 1.3]),
    (8, 0.0, [1.5, 0.65]),
    (3, 0.25, [1.45, 1.45]),
    (8, 0.125, [1.5, 0.65]),
    (10, 0.75, [1.45, 0.7]),
    (5, 0.75, [1.15, 1.15]),
    (12, 0.25, [1.35, 0.8]),
];

pub fn draw_shape(canvas: &mut Canvas, kind: usize, centre: Vec2, radius: f32, colour: Colour) {
    let Some(shape) = (kind % (SHAPES.len() + 1)).checked_sub(1) else {
        return canvas.disc(centre, radius, colour);
    };
    let (corners, first, reach) = SHAPES[shape];
    let corner = |index: u8| {
        let way = Vec2::from_angle(TAU * (first + f32::from(index) / f32::from(corners)));
        centre + way * radius * reach[usize::from(index % 2)]
    };
    canvas.polygon((0..corners).map(corner), colour);
}

/// The wings of a body in a higher layer. `ahead` is its gaze, as long as its radius.
pub fn draw_wings(canvas: &mut Canvas, centre: Vec2, ahead: Vec2, ink: impl Into<Ink> + Copy) {
    for aside in [ahead.perp(), -ahead.perp()] {
        let corners = [
            [0.6, 0.0],
            [0.9, 1.3],
            [-0.7, 2.6],
            [-0.2, 1.3],
            [-0.6, 0.0],
        ];
        canvas.polygon(corners.map(|[x, y]| centre + ahead * x + aside * y), ink);
    }
}

pub fn draw_player(canvas: &mut Canvas, centre: Vec2, radius: f32) {
    canvas.disc(centre, radius + 1.0, ROCK);
    canvas.disc(centre, radius * 0.62, PLAYER);
    canvas.ring(centre, radius, (radius * 0.2).max(1.0), PLAYER);
}

/// Words centred over a body of this radius.
pub fn draw_label(canvas: &mut Canvas, centre: Vec2, radius: f32, text: &str, ink: Ink) {
    let corner = centre - Vec2::new(text_width(text) / 2.0, radius * 1.5 + LETTER.y + 2.0);
    let plate = Vec2::new(text_width(text) + 4.0, LETTER.y - 1.0);
    canvas.block(
        corner.round() + Vec2::new(-2.0, 1.0),
        plate,
        Ink(ROCK, 0.75 * ink.1),
    );
    canvas.text(corner, text, ink);
}

impl Scene<'_> {
    pub(super) fn draw_monster(&self, canvas: &mut Canvas, monster: &Figure) {
        let (centre, radius) = (self.camera.pixel(monster.at), self.radius(monster));
        let (kind, colour) = (monster.kind.index(), self.colour(monster));
        if self.kind(monster).layer > 0 && self.camera.is_detailed() {
            let ahead = monster.gaze * radius;
            draw_wings(canvas, centre + radius * 0.6, ahead, Ink(ROCK, 0.8));
            draw_wings(canvas, centre, ahead, palette::mix(colour, TEXT, 0.5));
        }
        if radius < LEAST_SHAPE {
            return canvas.disc(centre, radius.max(1.0), colour);
        }
        // The points of a wide body's shape would reach over whole tiles, so a disc shows its size.
        let is_wide = self.kind(monster).radius > 0.5;
        let size = if is_wide { radius * 0.6 } else { radius };
        if is_wide {
            canvas.disc(centre, radius + 1.0, ROCK);
            canvas.disc(centre, radius, palette::mix(colour, ROCK, 0.45));
        }
        draw_shape(canvas, kind, centre, size + 1.0, ROCK);
        draw_shape(canvas, kind, centre, size, colour);
        if radius >= 1.5 * LEAST_SHAPE {
            for (rim, colour) in [(1.0, ROCK), (0.0, TEXT)] {
                let (ahead, aside) = (monster.gaze, monster.gaze.perp() * (size * 0.3 + rim));
                let (base, tip) = (ahead * (size * 0.7 - rim * 0.6), ahead * (size * 1.8 + rim));
                canvas.polygon(
                    [base + aside, tip, base - aside].map(|corner| centre + corner),
                    colour,
                );
            }
        }
    }

    /// Writes each monster's state over it, unless that would cover the words of another.
    pub(super) fn draw_states(&self, canvas: &mut Canvas, monsters: &[Figure]) {
        if self.camera.scale < LEAST_LABELLED_SCALE {
            return;
        }
        let mut written: Vec<(Vec2, f32)> = Vec::new();
        for monster in monsters
            .iter()
            .rev()
            .filter(|one| self.has(Overlay::Labels, one))
        {
            let (centre, text) = (self.camera.pixel(monster.at), monster.state.name());
            let half = text_width(text) / 2.0 + 2.0;
            let is_clear = |(other, other_half): &(Vec2, f32)| {
                (centre - other)
                    .abs()
                    .cmpge(Vec2::new(half + other_half, LETTER.y - 3.0))
                    .any()
            };
            if written.iter().all(is_clear) {
                written.push((centre, half));
                let ink = palette::of_state(monster.state).into();
                draw_label(canvas, centre, self.radius(monster), text, ink);
            }
        }
    }

    pub(super) fn draw_players(&self, canvas: &mut Canvas) {
        let radius = PLAYER_RADIUS * self.camera.scale;
        // A few players must stand out at any scale; thousands must not hide the crowd.
        let least = if self.world.player_count() > 16 {
            0.5
        } else {
            4.0
        };
        for (_, at) in self
            .world
            .players()
            .filter(|(_, at)| self.camera.sees(*at, 1.0))
        {
            match radius.max(least) {
                radius if radius < LEAST_SHAPE => {
                    canvas.disc(self.camera.pixel(at), radius, PLAYER)
                }
                radius => draw_player(canvas, self.camera.pixel(at), radius),
            }
        }
    }

    /// In pixels.
    pub(super) fn radius(&self, monster: &Figure) -> f32 {
        self.kind(monster).radius * self.camera.scale
    }
}
