//! Recent events, which stay on the screen for long enough to be seen.

use glam::Vec2;
use hordekeep::{EventKind, MonsterId, State, World};

use crate::overlays::{Figure, Shape};
use crate::palette::{FLAME, SPARK};
use crate::view::View;

const MOST_MARKS: usize = 200;

#[derive(Clone)]
struct Mark {
    kind: EventKind,
    tick: u32,
    monster: Vec2,
    at: Vec2,
}

#[derive(Clone, Default)]
pub struct Marks {
    recent: Vec<Mark>,
    /// The monsters that are on their way to a guess that they made in view, and its place.
    guesses: Vec<(MonsterId, Vec2)>,
}

/// How many ticks an event is shown for.
fn life(kind: EventKind) -> u32 {
    match kind {
        EventKind::Attack => 15,
        EventKind::Spotted | EventKind::Fire => 40,
        EventKind::Guess => 180,
        _ => 0,
    }
}

impl Marks {
    /// Takes in the events of the last tick that happened in view.
    pub fn update(&mut self, world: &World, view: &View) {
        if view.is_close() || !self.guesses.is_empty() {
            self.update_guesses(world, view);
        }
        let tick = world.tick();
        self.recent
            .retain(|mark| tick - mark.tick < life(mark.kind));
        let events = world.events().iter();
        let shown =
            events.filter(|it| view.is_close() && life(it.kind) > 0 && view.contains(it.at));
        let marks = shown.filter_map(|event| {
            Some(Mark {
                kind: event.kind,
                tick,
                monster: world.monster(event.monster)?.position,
                at: event.at,
            })
        });
        self.recent
            .extend(marks.take(MOST_MARKS - self.recent.len()));
    }

    /// Whether a monster is walking to its best guess. To the engine, that is a patrol like any other.
    pub fn is_guessing(&self, monster: MonsterId) -> bool {
        self.guesses.iter().any(|(id, _)| *id == monster)
    }

    fn update_guesses(&mut self, world: &World, view: &View) {
        self.guesses.retain(|&(id, guess)| {
            world.monster(id).is_some_and(|it| {
                it.state == State::Patrol && it.goal.is_some_and(|goal| goal.distance(guess) < 1.0)
            })
        });
        let events = world.events().iter();
        let made = events.filter(|it| it.kind == EventKind::Guess && view.contains(it.at));
        let room = MOST_MARKS - self.guesses.len();
        (self.guesses).extend(made.map(|it| (it.monster, it.at)).take(room));
    }

    pub fn draw(&self, tick: u32, shapes: &mut Vec<Shape>) {
        for &Mark {
            kind,
            tick: then,
            monster,
            at,
        } in &self.recent
        {
            let age = (tick - then) as f32 / life(kind) as f32;
            let opacity = (3.0 * (1.0 - age)).min(1.0);
            let mut add = |figure, colour| shapes.push(Shape::new(figure, colour, opacity));
            match kind {
                EventKind::Spotted => add(
                    Figure::Label(monster - Vec2::Y * (0.5 + 0.4 * age), "!"),
                    SPARK,
                ),
                EventKind::Guess => {
                    add(Figure::Ring(at, 0.45), SPARK);
                    add(Figure::Label(at, "best guess"), SPARK);
                }
                EventKind::Fire => {
                    let along = (at - monster) * (0.4 + 3.0 * age).min(1.1);
                    add(flame(monster, along), FLAME);
                    add(flame(monster, along * 0.6), SPARK);
                }
                _ => add(Figure::Ring(at, 0.45 + 0.3 * age), SPARK),
            }
        }
    }
}

fn flame(root: Vec2, along: Vec2) -> Figure {
    let corners = [[0.0, 0.0], [0.8, 0.18], [1.0, 0.0], [0.8, -0.18]];
    Figure::Polygon(corners.map(|it| root + along.rotate(it.into())).into())
}
