//! The plugin in a real `App` with no window.

mod calls;
mod population;
mod time;

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_hordekeep::hordekeep::{self, Config, EventKind, Kind, Level, State, Terrain, Tile};
use bevy_hordekeep::*;
use bevy_math::{IVec2, Quat, Vec3};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy, Virtual};
use bevy_transform::components::Transform;

const HALL: &str = "\
################
#..............#
#..............#
#..............#
#.......########
#..............#
#..............#
################";
const PIXELS: Layout = Layout::xy(16.0);
const LAYOUTS: [Layout; 3] = [
    PIXELS,
    Layout::xy(24.0).with_origin(Vec3::new(-100.0, 192.0, 5.0)),
    Layout::xz(0.5).with_origin(Vec3::new(3.0, 1.0, -2.0)),
];

/// Beside the built-in kinds it has guards, which stand, and zombies, which break gates.
fn world(level: &str) -> hordekeep::World {
    let mut config = Config::default();
    let [mut guard, mut zombie] = ["guard", "zombie"].map(|name| Kind::skeleton().named(name));
    (guard.roams, guard.hearing) = (false, 10.0);
    zombie.swarms = f32::INFINITY;
    zombie.breaks = [("gate".into(), 1.0)].into();
    config.kinds.extend([guard, zombie]);
    config.terrains.push(Terrain::new("gate"));
    config.terrains[0].like = Tile::Wall;
    hordekeep::World::new(Level::from_text(level).unwrap(), config).unwrap()
}

/// Every message of a type so far.
#[derive(Resource)]
struct Heard<M>(Vec<M>);

fn listen<M: Message + Clone>(app: &mut App) {
    app.insert_resource(Heard::<M>(Vec::new())).add_systems(
        Update,
        |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
            heard.0.extend(messages.read().cloned());
        },
    );
}

/// An app in which a frame is one tick, until a test changes that.
struct Game {
    app: App,
    layout: Layout,
}

impl Game {
    fn without_horde(layout: Layout) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, HordePlugin))
            .insert_resource(Time::<Fixed>::from_hz(60.0))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        listen::<MonsterEvent>(&mut app);
        listen::<Refused>(&mut app);
        // No time passes in an app's first frame.
        app.update();
        Self { app, layout }
    }

    fn new(layout: Layout) -> Self {
        let mut game = Self::without_horde(layout);
        game.load(world(HALL));
        game
    }

    fn load(&mut self, world: hordekeep::World) {
        (self.app).insert_resource(Horde::new(world, self.layout).unwrap());
    }

    fn set_rates(&mut self, fixed_hz: f64, frames_a_second: f64) {
        let frame = Duration::from_secs_f64(1.0 / frames_a_second);
        (self.app.insert_resource(Time::<Fixed>::from_hz(fixed_hz)))
            .insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    }

    fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.app.update());
    }

    fn horde(&mut self) -> Mut<'_, Horde> {
        self.app.world_mut().resource_mut()
    }

    /// How many monsters and players the engine has.
    fn counts(&mut self) -> (usize, usize) {
        let horde = self.horde();
        (horde.world().monster_count(), horde.world().player_count())
    }

    fn spawn(&mut self, role: impl Bundle, place: [f32; 2]) -> Entity {
        let at = Transform::from_translation(self.layout.to_point(place));
        self.app.world_mut().spawn((role, at)).id()
    }

    fn monster(&mut self, kind: &'static str, place: [f32; 2]) -> Entity {
        self.spawn(Monster::new(kind), place)
    }

    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    fn transform(&mut self, entity: Entity) -> Mut<'_, Transform> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    fn info(&mut self, monster: Entity) -> hordekeep::MonsterInfo {
        let horde = self.horde();
        let id = horde.monster_id(monster).unwrap();
        horde.world().monster(id).unwrap()
    }

    fn take<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.app.world_mut().resource_mut::<Heard<M>>().0)
    }

    fn refusals(&mut self) -> Vec<(Entity, String)> {
        let refusals = self.take::<Refused>().into_iter();
        refusals
            .map(|it| (it.entity, it.error.to_string()))
            .collect()
    }

    fn first_event(&mut self, kind: EventKind) -> MonsterEvent {
        for _ in 0..600 {
            self.run(1);
            let events = self.take::<MonsterEvent>();
            if let Some(&event) = events.iter().find(|event| event.kind == kind) {
                return event;
            }
        }
        panic!("no {kind:?} in 600 frames");
    }
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(
        found.abs_diff_eq(expected, 2e-3),
        "{found} is not {expected}"
    );
}

#[test]
fn the_manuals_program_is_the_crates_doctest() {
    let manual = include_str!("../../../../docs/engines.md");
    let (_, section) = manual.split_once("## Bevy").unwrap();
    let shown = section.split("```").nth(1).unwrap().lines().skip(1);
    let tested = include_str!("../../src/lib.rs")
        .split("```")
        .nth(1)
        .unwrap();
    let tested = tested.lines().filter(|line| !line.starts_with("//! #"));
    let words = |line: &'static str| line.trim_start_matches("//!").split_whitespace();
    assert_eq!(
        Vec::from_iter(shown.flat_map(words)),
        Vec::from_iter(tested.flat_map(words))
    );
}
