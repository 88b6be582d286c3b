//! A scene drawn in text, built through the public API and seen from many sides.
//!
//! A test speaks in the drawing's own coordinates, whichever way the world lies. Every tick is
//! checked against the invariants and against the reference engine.

use std::fmt::Debug;

use glam::{IVec2, Vec2};
use hordekeep::internals::first_difference;
use hordekeep::{
    Config, Engine, EventKind, Execution, Kind, Level, MonsterId, MonsterInfo, Order, PlayerId,
    State, Target, Terrain, World,
};

/// With more monsters than this, the reference engine runs for only `SPELL` ticks in `PERIOD`.
const CROWD: usize = 16;
const SPELL: u32 = 8;
const PERIOD: u32 = 120;

/// One way to lay a drawing in a world.
#[derive(Clone, Copy, Debug)]
pub struct View {
    swaps_axes: bool,
    mirrors: [bool; 2],
    /// Whether the drawing straddles tile 64 on both axes, with its marks off the tile centres.
    is_shifted: bool,
    seed: u64,
}

/// Runs a test in all eight turns and mirror images, both in place and shifted.
pub fn in_every_view(test: impl Fn(View)) {
    in_views(0..16, test);
}

/// For slow tests: four views that between them turn, mirror and shift.
pub fn in_four_views(test: impl Fn(View)) {
    in_views([0, 5, 11, 14], test);
}

fn in_views(numbers: impl IntoIterator<Item = u64>, test: impl Fn(View)) {
    for number in numbers {
        let bit = |place: u32| number >> place & 1 == 1;
        let view = View {
            swaps_axes: bit(0),
            mirrors: [bit(1), bit(2)],
            is_shifted: bit(3),
            seed: number + 1,
        };
        // The last of these in a failed test's output names the view that failed.
        println!("{view:?}");
        test(view);
    }
}

impl View {
    /// `#` is wall and `/` ends a row. Any letter is floor, and marks a place. Each `G` is a
    /// waypoint; with none, the level places its own.
    pub fn draw(self, drawing: &str) -> Plan {
        Plan {
            view: self,
            rows: drawing.split('/').map(|row| row.trim().into()).collect(),
            config: Config::default(),
            terrains: Vec::new(),
        }
    }

    /// A bare room.
    pub fn room(self, width: usize, height: usize) -> Plan {
        self.draw(&vec![".".repeat(width); height].join("/"))
    }

    fn turn(self, way: Vec2) -> Vec2 {
        let way = way * self.signs();
        if self.swaps_axes {
            Vec2::new(way.y, way.x)
        } else {
            way
        }
    }

    fn turn_back(self, way: Vec2) -> Vec2 {
        self.signs()
            * if self.swaps_axes {
                Vec2::new(way.y, way.x)
            } else {
                way
            }
    }

    fn signs(self) -> Vec2 {
        self.mirrors
            .map(|mirrors| if mirrors { -1.0 } else { 1.0 })
            .into()
    }
}

/// A scene whose kinds can still be changed.
pub struct Plan {
    view: View,
    rows: Vec<Vec<u8>>,
    config: Config,
    /// Each letter that stands for a terrain, and its name.
    terrains: Vec<(char, String)>,
}

impl Plan {
    /// Changes a kind. A new name makes a new kind, like the skeleton as it now stands.
    pub fn kind(mut self, name: &str, change: impl FnOnce(&mut Kind)) -> Self {
        let kinds = &mut self.config.kinds;
        let index = kinds
            .iter()
            .position(|kind| kind.name == name)
            .unwrap_or_else(|| {
                kinds.push(kinds[0].clone().named(name));
                kinds.len() - 1
            });
        change(&mut kinds[index]);
        self
    }

    /// Makes the skeletons stand guard, so that they move only for a reason.
    pub fn guards(self) -> Self {
        self.kind("skeleton", |kind| kind.roams = false)
    }

    /// Makes a letter stand for a terrain. A new name makes a new terrain, which `change` sets up.
    pub fn terrain(mut self, letter: char, name: &str, change: impl FnOnce(&mut Terrain)) -> Self {
        if !["wall", "water", "cover"].contains(&name) {
            let mut terrain = Terrain::new(name);
            change(&mut terrain);
            self.config.terrains.push(terrain);
        }
        self.terrains.push((letter, name.into()));
        self
    }

    pub fn trail_life(mut self, seconds: f32) -> Self {
        self.config.trail_life = seconds;
        self
    }

    pub fn start(mut self) -> Scene {
        self.config.seed = self.view.seed;
        let frame = Frame::new(self.view, self.rows);
        let far_corner = (frame.middle + frame.view.turn(frame.size()).abs() / 2.0).as_uvec2();
        let is_wall = |x, y| frame.is_wall(frame.to_drawing(Vec2::new(x as f32, y as f32) + 0.5));
        let mut level =
            Level::from_fn(far_corner.x as usize, far_corner.y as usize, is_wall).unwrap();
        for (letter, name) in &self.terrains {
            let is_part = |x, y| {
                frame.letter(frame.to_drawing(Vec2::new(x as f32, y as f32) + 0.5)) == *letter
            };
            level = level.with_terrain(name, is_part).unwrap();
        }
        if frame.marks('G').next().is_some() {
            let waypoints = frame.marks('G').map(|mark| frame.to_world(mark));
            level = level.with_waypoints(waypoints).unwrap();
        }
        let world = World::new(level, self.config).unwrap();
        Scene {
            twin: Some(on_reference(&world)),
            world,
            frame,
            log: Vec::new(),
        }
    }
}

/// Converts between a drawing and the world in which it lies.
pub struct Frame {
    view: View,
    rows: Vec<Vec<u8>>,
    /// Where the middle of the drawing is in the world.
    middle: Vec2,
}

impl Frame {
    fn new(view: View, rows: Vec<Vec<u8>>) -> Self {
        assert!(
            rows.iter().all(|row| row.len() == rows[0].len()),
            "ragged drawing"
        );
        let half = view
            .turn(Vec2::new(rows[0].len() as f32, rows.len() as f32))
            .abs()
            / 2.0;
        let middle = if view.is_shifted {
            half.fract() + 64.0
        } else {
            half
        };
        Self { view, rows, middle }
    }

    fn size(&self) -> Vec2 {
        Vec2::new(self.rows[0].len() as f32, self.rows.len() as f32)
    }

    fn is_wall(&self, at: Vec2) -> bool {
        self.letter(at) == '#'
    }

    fn letter(&self, at: Vec2) -> char {
        let is_inside = at.cmpgt(Vec2::ZERO).all() && at.cmplt(self.size()).all();
        match is_inside {
            true => self.rows[at.y as usize][at.x as usize].into(),
            false => '#',
        }
    }

    fn marks(&self, letter: char) -> impl Iterator<Item = Vec2> {
        let within = if self.view.is_shifted {
            Vec2::new(0.375, 0.65625)
        } else {
            Vec2::splat(0.5)
        };
        self.rows.iter().zip(0u8..).flat_map(move |(row, y)| {
            let columns = (0u8..)
                .zip(row)
                .filter(move |&(_, &tile)| tile == letter as u8);
            columns.map(move |(x, _)| Vec2::new(x.into(), y.into()) + within)
        })
    }

    fn to_world(&self, place: impl Place) -> Vec2 {
        self.middle + self.view.turn(place.find(self) - self.size() / 2.0)
    }

    fn to_drawing(&self, at: Vec2) -> Vec2 {
        self.view.turn_back(at - self.middle) + self.size() / 2.0
    }
}

/// A place in a drawing: a mark's letter, or coordinates.
pub trait Place: Copy {
    fn find(self, frame: &Frame) -> Vec2;
}

impl Place for char {
    fn find(self, frame: &Frame) -> Vec2 {
        frame.marks(self).next().expect("the drawing has this mark")
    }
}

impl Place for Vec2 {
    fn find(self, _: &Frame) -> Vec2 {
        self
    }
}

impl Place for [f32; 2] {
    fn find(self, _: &Frame) -> Vec2 {
        self.into()
    }
}

/// An event, with its tick and its place in the drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub tick: u32,
    pub kind: EventKind,
    pub monster: MonsterId,
    pub target: Option<Target>,
    pub at: Vec2,
}

pub struct Scene {
    world: World,
    /// The same world on the reference engine.
    twin: Option<World>,
    frame: Frame,
    pub log: Vec<Entry>,
}

impl Scene {
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Does the same to both engines.
    pub fn act<T: PartialEq + Debug>(
        &mut self,
        act: impl Fn(&mut World) -> hordekeep::Result<T>,
    ) -> T {
        let result = act(&mut self.world).unwrap();
        if let Some(twin) = &mut self.twin {
            assert_eq!(act(twin).unwrap(), result);
        }
        result
    }

    pub fn place(&self, place: impl Place) -> Vec2 {
        place.find(&self.frame)
    }

    pub fn marks(&self, letter: char) -> Vec<Vec2> {
        self.frame.marks(letter).collect()
    }

    pub fn in_world(&self, place: impl Place) -> Vec2 {
        self.frame.to_world(place)
    }

    pub fn spawn(&mut self, kind: &str, at: impl Place, facing: f32) -> MonsterId {
        let (kind, at) = (self.world.kind_id(kind).unwrap(), self.in_world(at));
        let gaze = self.frame.view.turn(Vec2::from_angle(facing.to_radians()));
        self.act(|world| world.spawn(kind, at, gaze.to_angle().to_degrees()))
    }

    pub fn player(&mut self, at: impl Place) -> PlayerId {
        let at = self.in_world(at);
        self.act(|world| world.add_player(at))
    }

    pub fn put(&mut self, player: PlayerId, to: impl Place) {
        let to = self.in_world(to);
        self.act(|world| world.move_player(player, to));
    }

    pub fn order(&mut self, monster: MonsterId, to: impl Place) {
        let to = self.in_world(to);
        self.act(|world| world.order(monster, to));
    }

    /// The order's point, if it has one, is in the drawing.
    pub fn command(&mut self, monsters: &[MonsterId], order: Order) {
        let order = match order {
            Order::Move(to) => Order::Move(self.in_world(to)),
            Order::AttackMove(to) => Order::AttackMove(self.in_world(to)),
            _ => order,
        };
        self.act(|world| world.command(monsters, order));
    }

    pub fn door(&mut self, at: impl Place, closed: bool) {
        let IVec2 { x, y } = self.in_world(at).as_ivec2();
        self.act(|world| world.set_wall(x, y, closed));
    }

    pub fn step(&mut self) {
        self.world.step();
        self.world.check().unwrap();
        let tick = self.tick();
        if let Some(twin) = &mut self.twin {
            twin.step();
            if let Some(difference) = first_difference(&self.world, twin) {
                panic!("the engines differ: {difference}");
            }
            assert_eq!(self.world.events(), twin.events());
        }
        if self.world.monster_count() > CROWD && tick % PERIOD >= SPELL {
            self.twin = None;
        } else if self.twin.is_none() {
            self.twin = Some(on_reference(&self.world));
        }
        self.log
            .extend(self.world.events().iter().map(|event| Entry {
                tick,
                kind: event.kind,
                monster: event.monster,
                target: event.target,
                at: self.frame.to_drawing(event.at),
            }));
    }

    pub fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.step());
    }

    /// Steps until something holds, and gives the number of ticks that took.
    #[track_caller]
    pub fn until(&mut self, limit: u32, mut holds: impl FnMut(&Self) -> bool) -> u32 {
        for ticks in 1..=limit {
            self.step();
            if holds(self) {
                return ticks;
            }
        }
        let some: Vec<_> = self
            .world
            .monsters()
            .ids()
            .iter()
            .take(4)
            .map(|&id| self.info(id))
            .collect();
        panic!("it did not happen in {limit} ticks: {some:?}");
    }

    #[track_caller]
    pub fn until_state(&mut self, limit: u32, monster: MonsterId, state: State) -> u32 {
        self.until(limit, |scene| scene.state(monster) == state)
    }

    /// Steps until the monster next raises this event.
    #[track_caller]
    pub fn until_event(&mut self, limit: u32, monster: MonsterId, kind: EventKind) -> Entry {
        let before = self.events(monster, kind).len();
        self.until(limit, |scene| scene.events(monster, kind).len() > before);
        self.events(monster, kind)[before]
    }

    /// Steps while a player moves straight to a place at this many tiles a second.
    pub fn walk(&mut self, player: PlayerId, to: impl Place, speed: f32) {
        let mut at = self
            .frame
            .to_drawing(self.world.player_position(player).unwrap());
        while at != self.place(to) {
            at = at.move_towards(self.place(to), speed / 60.0);
            self.put(player, at);
            self.step();
        }
    }

    pub fn tick(&self) -> u32 {
        self.world.tick()
    }

    /// The monster, as it appears in the drawing.
    pub fn info(&self, monster: MonsterId) -> MonsterInfo {
        let (mut info, frame) = (self.world.monster(monster).unwrap(), &self.frame);
        let gaze = frame
            .view
            .turn_back(Vec2::from_angle(info.facing.to_radians()));
        info.facing = gaze.to_angle().to_degrees();
        info.position = frame.to_drawing(info.position);
        info.velocity = frame.view.turn_back(info.velocity);
        info.goal = info.goal.map(|at| frame.to_drawing(at));
        info.last_detected = info.last_detected.map(|at| frame.to_drawing(at));
        info
    }

    pub fn at(&self, monster: MonsterId) -> Vec2 {
        self.info(monster).position
    }

    pub fn state(&self, monster: MonsterId) -> State {
        self.info(monster).state
    }

    pub fn distance(&self, monster: MonsterId, to: impl Place) -> f32 {
        self.at(monster).distance(self.place(to))
    }

    /// Degrees between the monster's facing and the way to a place.
    pub fn gaze_error(&self, monster: MonsterId, at: impl Place) -> f32 {
        let gaze = Vec2::from_angle(self.info(monster).facing.to_radians());
        gaze.angle_to(self.place(at) - self.at(monster))
            .to_degrees()
            .abs()
    }

    pub fn events(&self, monster: MonsterId, kind: EventKind) -> Vec<Entry> {
        let matches = |entry: &&Entry| entry.monster == monster && entry.kind == kind;
        self.log.iter().filter(matches).copied().collect()
    }

    pub fn ticks_of(&self, monster: MonsterId, kind: EventKind) -> Vec<u32> {
        self.events(monster, kind)
            .iter()
            .map(|entry| entry.tick)
            .collect()
    }
}

fn on_reference(world: &World) -> World {
    let (mut twin, mut execution) = (world.clone(), Execution::default());
    execution.engine = Engine::Reference;
    twin.set_execution(execution).unwrap();
    twin
}

/// Asserts that a number lies in a range, and shows it if not.
#[track_caller]
pub fn assert_in<T: PartialOrd + Debug>(value: T, range: impl std::ops::RangeBounds<T> + Debug) {
    assert!(range.contains(&value), "{value:?} is not in {range:?}");
}
