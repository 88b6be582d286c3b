//! The one renderer, behind PNG files, GIF files and the window. It only reads the world.

mod bodies;
mod camera;
mod canvas;
pub mod caption;
mod effects;
mod ground;
mod history;
mod legend;
mod overlays;
pub mod panel;
mod style;

use glam::Vec2;
pub use hordekeep::internals::palette;
use hordekeep::internals::sight;
use hordekeep::{Kind, KindId, MonsterId, State, Target, World};

pub use self::camera::Camera;
use self::canvas::Ink;
pub use self::canvas::{Canvas, text_width};
pub use self::history::History;
pub use self::legend::LEGEND_WIDTH;
pub use self::style::{Colouring, Overlay, Style, StyleArgs};

pub const PLAYER_RADIUS: f32 = 0.3;
/// How far outside the view a monster's cone, route or trail is still drawn from, in tiles.
const MARGIN: f32 = 32.0;
/// With more monsters in view than this, the picture is a density map.
const MOST_FIGURES: usize = 100_000;
/// The same limit where a tile is smaller than [`LEAST_DOTTED_SCALE`].
const MOST_SPECKS: usize = 5_000;
const LEAST_DOTTED_SCALE: f32 = 2.0;

/// Everything that one picture is made from.
pub struct Scene<'a> {
    pub world: &'a World,
    pub history: &'a History,
    pub camera: &'a Camera,
    pub style: &'a Style,
    /// A monster that is ringed, and has all its overlays.
    pub chosen: Option<MonsterId>,
}

/// One monster, as far as drawing goes.
pub struct Figure {
    pub id: MonsterId,
    pub at: Vec2,
    kind: KindId,
    state: State,
    velocity: Vec2,
    /// The unit vector that it faces along.
    gaze: Vec2,
}

/// The monsters in view or within `margin` tiles of it, in no particular order.
pub fn figures(world: &World, camera: &Camera, margin: f32) -> impl Iterator<Item = Figure> {
    let all = world.monsters();
    let near =
        (all.positions().iter().enumerate()).filter(move |(_, at)| camera.sees(**at, margin));
    near.map(|(row, &at)| Figure {
        id: all.ids()[row],
        at,
        kind: all.kinds()[row],
        state: all.states()[row],
        velocity: all.velocities()[row],
        gaze: Vec2::from_angle(all.facings()[row].to_radians()),
    })
}

/// Where a player or a monster is, unless it has gone.
pub fn place_of(world: &World, body: Target) -> Option<Vec2> {
    match body {
        Target::Player(id) => world.player_position(id),
        Target::Monster(id) => Some(world.monster(id)?.position),
    }
}

/// In tiles.
pub fn map_size(world: &World) -> Vec2 {
    world.map_size().map(|side| side as f32).into()
}

impl Scene<'_> {
    /// Draws the view at the top left of the canvas. Effects may spill over its edges.
    pub fn draw(&self, canvas: &mut Canvas) {
        if self.is_density_map() {
            self.draw_density(canvas);
            return self.draw_players(canvas);
        }
        self.draw_ground(canvas);
        let mut monsters: Vec<Figure> = figures(self.world, self.camera, MARGIN).collect();
        // Higher layers are drawn on top, and then the alert. Sorting also keeps the engine's order
        // out of the picture.
        monsters.sort_unstable_by_key(|one| (self.kind(one).layer, one.state.is_alert(), one.id));
        if self.camera.is_detailed() {
            self.draw_under_bodies(canvas, &monsters);
        }
        monsters.retain(|monster| {
            self.camera
                .sees(monster.at, 3.0 * hordekeep::limits::RADIUS)
        });
        for monster in &monsters {
            self.draw_monster(canvas, monster);
        }
        self.draw_over_bodies(canvas, &monsters);
    }

    fn draw_under_bodies(&self, canvas: &mut Canvas, monsters: &[Figure]) {
        let shows = |overlay| self.style.shows(overlay);
        self.draw_each(canvas, monsters, Overlay::Cones, Self::draw_cone);
        if shows(Overlay::Edges) {
            self.draw_edges(canvas);
        }
        if shows(Overlay::Waypoints) {
            self.draw_waypoints(canvas);
        }
        if shows(Overlay::Tracks) {
            self.draw_tracks(canvas);
        }
        if shows(Overlay::Crumbs) {
            self.draw_crumbs(canvas, monsters);
        }
        if shows(Overlay::Events) {
            self.draw_shared_alerts(canvas, monsters);
        }
        self.draw_each(canvas, monsters, Overlay::Routes, Self::draw_route);
        self.draw_each(
            canvas,
            monsters,
            Overlay::Detected,
            Self::draw_last_detected,
        );
        self.draw_each(canvas, monsters, Overlay::Feelers, Self::draw_feelers);
    }

    fn draw_over_bodies(&self, canvas: &mut Canvas, monsters: &[Figure]) {
        if self.camera.is_detailed() && self.style.shows(Overlay::Events) {
            for effect in &self.history.effects {
                self.draw_effect(canvas, effect);
            }
        }
        self.draw_players(canvas);
        self.draw_states(canvas, monsters);
        if let Some(chosen) = monsters.iter().find(|one| Some(one.id) == self.chosen) {
            let radius = self.radius(chosen) * 1.5 + 3.0;
            canvas.ring(self.camera.pixel(chosen.at), radius, 1.5, palette::TEXT);
        }
    }

    fn draw_each(
        &self,
        canvas: &mut Canvas,
        monsters: &[Figure],
        overlay: Overlay,
        draw: fn(&Self, &mut Canvas, &Figure),
    ) {
        for monster in monsters.iter().filter(|one| self.has(overlay, one)) {
            draw(self, canvas, monster);
        }
    }

    fn has(&self, overlay: Overlay, monster: &Figure) -> bool {
        self.style.shows(overlay) || Some(monster.id) == self.chosen
    }

    fn is_density_map(&self) -> bool {
        let is_tiny = self.camera.scale < LEAST_DOTTED_SCALE;
        let most = if is_tiny { MOST_SPECKS } else { MOST_FIGURES };
        let places = self.world.monsters().positions().iter();
        places
            .filter(|at| self.camera.sees(**at, 0.0))
            .nth(most)
            .is_some()
    }

    fn kind(&self, monster: &Figure) -> &Kind {
        &self.world.config().kinds[monster.kind.index()]
    }

    fn colour(&self, monster: &Figure) -> palette::Colour {
        self.style.colour(monster.kind, monster.state)
    }

    /// So many tiles in pixels, but no fewer than `least`.
    fn length(&self, tiles: f32, least: f32) -> f32 {
        (tiles * self.camera.scale).max(least)
    }
}
