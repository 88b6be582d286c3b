//! What monsters sense and intend, as shapes for the page to draw on the floor.

use std::collections::BinaryHeap;

use glam::{IVec2, Vec2};
use hordekeep::{Kind, MonsterId, MonsterInfo, Sense, State, Target, World};
use serde::Serialize;

use crate::palette::{self, Colour, FAINT, PLAYER, SOUND, SPARK, WAYPOINT};
use crate::sight;
use crate::view::{Overlay, View};

/// More monsters' overlays than this would cover the floor.
const MOST_EXPLAINED: usize = 24;
/// The swarm field's arrows are at least this many pixels apart.
const ARROW_SPACING: f32 = 11.0;

/// Places and radii are in tiles.
#[derive(Serialize)]
#[serde(tag = "figure", content = "of", rename_all = "lowercase")]
pub enum Figure {
    Polygon(Vec<Vec2>),
    Line(Vec<Vec2>),
    Dashes(Vec<Vec2>),
    /// Each is a centre, and the offset from there to the tip.
    Arrows(Vec<[Vec2; 2]>),
    Disc(Vec2, f32),
    Ring(Vec2, f32),
    Label(Vec2, &'static str),
}

#[derive(Serialize)]
pub struct Shape {
    #[serde(flatten)]
    figure: Figure,
    colour: Colour,
    opacity: f32,
}

impl Shape {
    pub fn new(figure: Figure, colour: Colour, opacity: f32) -> Self {
        Self {
            figure,
            colour,
            opacity,
        }
    }
}

/// The overlays that the view asks for, and all those of the chosen monster.
pub fn shapes(world: &World, view: &View, chosen: Option<MonsterId>) -> Vec<Shape> {
    let mut sketch = Sketch {
        world,
        shapes: Vec::new(),
    };
    if view.shows(Overlay::Field) {
        sketch.field(view);
    }
    if view.is_close() {
        sketch.floor(view);
        let in_view = world.monsters_in_rect(view.min, view.max).map(|one| one.id);
        let ids: BinaryHeap<MonsterId> = in_view.filter(|id| Some(*id) != chosen).collect();
        // The same few are explained from one frame to the next. A heap compiles smaller than a sort.
        for id in ids.into_sorted_vec().into_iter().take(MOST_EXPLAINED) {
            sketch.monster(id, |overlay| view.shows(overlay));
        }
    }
    if let Some(id) = chosen {
        sketch.monster(id, |_| true);
        sketch.highlight(id);
    }
    sketch.shapes
}

struct Sketch<'a> {
    world: &'a World,
    shapes: Vec<Shape>,
}

impl<'a> Sketch<'a> {
    fn add(&mut self, figure: Figure, colour: Colour, opacity: f32) {
        self.shapes.push(Shape::new(figure, colour, opacity));
    }

    fn kind(&self, monster: &MonsterInfo) -> &'a Kind {
        &self.world.config().kinds[monster.kind.index()]
    }

    /// Waypoints, and the players' trails.
    fn floor(&mut self, view: &View) {
        let world = self.world;
        if view.shows(Overlay::Routes) {
            let waypoints = world.waypoints();
            for at in waypoints.filter(|at| view.contains(*at)) {
                self.add(Figure::Ring(at, 0.18), WAYPOINT, 1.0);
            }
        }
        if view.shows(Overlay::Crumbs) {
            for (player, _) in world.players().filter(|(_, at)| view.contains(*at)) {
                self.trail(player.into(), PLAYER, 0.11);
            }
        }
    }

    /// The swarm field, sampled on a grid that stays in place as the view moves.
    fn field(&mut self, view: &View) {
        let stride = (ARROW_SPACING / view.scale).ceil().max(1.0);
        let size = Vec2::from(self.world.map_size().map(|side| side as f32));
        let [min, max] =
            [view.min, view.max].map(|at| (at.clamp(Vec2::ZERO, size) / stride).as_ivec2());
        let cells = (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y)));
        let arrows = cells.map(|cell| cell * stride as i32).filter_map(|tile| {
            let heading = self.world.swarm_heading(tile.x, tile.y)?;
            Some([tile.as_vec2() + 0.5, heading * 0.3 * stride])
        });
        self.add(Figure::Arrows(arrows.collect()), WAYPOINT, 0.8);
    }

    fn trail(&mut self, owner: Target, colour: Colour, radius: f32) {
        let life = self.world.config().trail_life.max(f32::EPSILON);
        for (at, age) in self.world.trail_of(owner) {
            self.add(Figure::Disc(at, radius), colour, 0.9 - 0.8 * age / life);
        }
    }

    fn monster(&mut self, id: MonsterId, shows: impl Fn(Overlay) -> bool) {
        let Some(monster) = self.world.monster(id) else {
            return;
        };
        let (at, kind) = (monster.position, self.kind(&monster));
        let colour = palette::of_state(monster.state);
        if shows(Overlay::Cones) {
            let outline = sight::cone(self.world, kind, at, gaze(&monster));
            self.add(Figure::Polygon(outline), colour, 0.1);
        }
        if shows(Overlay::Crumbs) {
            self.trail(id.into(), colour, 0.07);
        }
        if shows(Overlay::Routes) {
            let route = [vec![at], self.world.route_of(id)].concat();
            self.add(Figure::Dashes(route), colour, 0.55);
        }
        if shows(Overlay::Rays) {
            self.ray(&monster);
        }
        if shows(Overlay::Feelers) {
            self.feelers(&monster);
        }
        if shows(Overlay::Labels) {
            self.add(Figure::Label(at, monster.state.name()), colour, 1.0);
        }
    }

    /// A line to what it senses, or dashes to what it remembers or is told.
    fn ray(&mut self, monster: &MonsterInfo) {
        let Some(end) = monster.last_detected else {
            return;
        };
        let (ends, colour) = (
            vec![monster.position, end],
            palette::of_state(monster.state),
        );
        match monster.sense {
            Sense::Sight | Sense::Smell => return self.add(Figure::Line(ends), colour, 0.9),
            Sense::Hearsay => self.add(Figure::Dashes(ends), SOUND, 0.8),
            _ => self.add(Figure::Dashes(ends), colour, 0.7),
        }
        for arm in [Vec2::ONE, Vec2::ONE.perp()].map(|way| way * 0.18) {
            self.add(Figure::Line(vec![end - arm, end + arm]), colour, 1.0);
        }
    }

    /// Those that find a wall or water are bright, and end at it.
    fn feelers(&mut self, monster: &MonsterInfo) {
        let (at, heading) = (
            monster.position,
            monster.velocity.normalize_or(gaze(monster)),
        );
        for (end, is_blocked) in
            sight::feelers(self.world, self.kind(monster), monster.state, at, heading)
        {
            let (colour, opacity) = if is_blocked {
                (SPARK, 1.0)
            } else {
                (FAINT, 0.6)
            };
            self.add(Figure::Line(vec![at, end]), colour, opacity);
        }
    }

    /// Rings the chosen monster and, while it can smell, the range of its nose.
    fn highlight(&mut self, id: MonsterId) {
        let Some(monster) = self.world.monster(id) else {
            return;
        };
        let (at, kind) = (monster.position, self.kind(&monster));
        self.add(Figure::Ring(at, kind.radius + 0.3), PLAYER, 0.9);
        if monster.state.is_alert() && kind.smell > 0.0 {
            self.add(
                Figure::Ring(at, kind.smell),
                palette::of_state(State::Track),
                0.3,
            );
        }
    }
}

fn gaze(monster: &MonsterInfo) -> Vec2 {
    Vec2::from_angle(monster.facing.to_radians())
}
