//! A whole frame of the `horde` scenario through Bevy, beside the same frame through the library.
//! They take turns on one thread, and must find the same monsters and end on the same hash.
//!
//! In a frame 200 queries are asked, 50 monsters die and as many spawn, the players move, a tick
//! runs, and its events are read. The library's side then passes over the positions, and Bevy's
//! interpolates every `Transform`.
//!
//! `bindings/bevy/measure [MONSTERS] [--json]`

use std::collections::HashSet;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_hordekeep::hordekeep::{self, Execution, PlayerId, Scenario, Simulation, Threads, Vec2};
use bevy_hordekeep::{Horde, HordePlugin, HordeSystems, Layout, Monster, MonsterEvent};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

const ENTRANTS: [&str; 3] = ["Rust", "Bevy", "Bevy with GlobalTransform"];
const WARM_UP: usize = 300;
const ROUNDS: usize = 31;
/// Of 31 sorted values, these two bound the median with 95% confidence, by the sign test.
const INTERVAL: [usize; 2] = [9, 21];
/// Timed frames in a turn. One more comes first, and wins back the caches.
const FRAMES: usize = 4;
/// A quarter of the queries are shots, a quarter screens, and half blasts.
const QUERIES: usize = 200;
const SHOT: Vec2 = Vec2::new(16.0, 12.0);
const HALF_SCREEN: Vec2 = Vec2::new(16.0, 9.0);
const BLAST: f32 = 5.0;
const DEATHS: usize = 50;
const LAYOUT: Layout = Layout::xy(16.0);

/// What the game does in one frame.
struct Frame {
    moves: Vec<(PlayerId, Vec2)>,
    queries: Vec<Vec2>,
    /// Where skeletons spawn. For each, the first monster that some query found dies.
    births: Vec<Vec2>,
}

#[derive(Resource, Clone)]
struct Script {
    frames: Arc<[Frame]>,
    played: usize,
    /// How many monsters the queries have found.
    found: usize,
}

impl Script {
    /// Asks the next frame's queries, and gives that frame with those who are to die in it. `ask`
    /// takes a query's number and place, and puts its answers in the list.
    fn next<T: Copy + PartialEq>(
        &mut self,
        ask: impl Fn(usize, Vec2, &mut Vec<T>),
    ) -> (&Frame, Vec<T>) {
        let (frame, mut found, mut victims) = (&self.frames[self.played], Vec::new(), Vec::new());
        for (number, &at) in frame.queries.iter().enumerate() {
            found.clear();
            ask(number, at, &mut found);
            self.found += black_box(&found).len();
            if victims.len() < DEATHS {
                victims.extend(found.first().filter(|first| !victims.contains(*first)));
            }
        }
        self.played += 1;
        (frame, victims)
    }
}

fn main() -> Result {
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    let wants_json = words.extract_if(.., |word| word == "--json").count() > 0;
    let (mut world, mut script) = match &words[..] {
        [] => record("100k")?,
        [monsters] => record(monsters)?,
        _ => return Err("usage: bindings/bevy/measure [MONSTERS] [--json]".into()),
    };
    let monsters = world.monster_count();
    if monsters == 0 {
        return Err("MONSTERS must be at least 1".into());
    }
    let mut apps = [app(&world, &script, false)?, app(&world, &script, true)?];

    let mut times = [const { Vec::new() }; 3];
    for round in 0..ROUNDS {
        for side in (0..3).map(|turn| (round + turn) % 3) {
            let seconds = match side {
                0 => turn(|| library_frame(&mut world, &mut script).expect("all is floor")),
                _ => turn(|| apps[side - 1].update()),
            };
            times[side].push(seconds * 1e9 / monsters as f64);
        }
    }
    for app in apps.iter().map(App::world) {
        let hash = app.resource::<Horde>().world().hash();
        if (hash, app.resource::<Script>().found) != (world.hash(), script.found) {
            return Err("Bevy played another game than the library did".into());
        }
    }
    match wants_json {
        true => print_json(monsters, &times),
        false => print_table(monsters, &times),
    }
    Ok(())
}

/// A warmed-up world, and where the scenario's bots go from there.
fn record(monsters: &str) -> Result<(hordekeep::World, Script)> {
    let scenario = Scenario::built_in("horde")?.with([("crowd.monsters", monsters)])?;
    let mut execution = Execution::default();
    execution.threads = Threads::One;
    let mut simulation = Simulation::new(&scenario, execution)?;
    (0..WARM_UP).try_for_each(|_| simulation.step())?;
    let world = simulation.world().clone();
    let places = world.monsters().positions().iter().copied();
    let mut places = places.cycle().step_by(7_919);
    let mut frames = Vec::new();
    for _ in 0..ROUNDS * (FRAMES + 1) {
        simulation.step()?;
        frames.push(Frame {
            moves: simulation.world().players().collect(),
            queries: places.by_ref().take(QUERIES).collect(),
            births: places.by_ref().take(DEATHS).collect(),
        });
    }
    let script = Script {
        frames: frames.into(),
        played: 0,
        found: 0,
    };
    Ok((world, script))
}

fn library_frame(world: &mut hordekeep::World, script: &mut Script) -> Result {
    let (frame, victims) = script.next(|number, at, found| match number % 4 {
        0 => found.extend(world.cast(at, at + SHOT).and_then(|hit| hit.monster)),
        1 => found
            .extend((world.monsters_in_rect(at - HALF_SCREEN, at + HALF_SCREEN)).map(|it| it.id)),
        _ => found.extend(world.monsters_in_circle(at, BLAST).map(|it| it.id)),
    });
    let skeleton = world.kind_id("skeleton").ok_or("no such kind")?;
    for (&victim, &place) in victims.iter().zip(&frame.births) {
        world.despawn(victim)?;
        world.spawn(skeleton, place, 0.0)?;
    }
    for &(player, to) in &frame.moves {
        world.move_player(player, to)?;
    }
    world.step();
    world.events().iter().for_each(|event| _ = black_box(event));
    let positions = world.monsters().positions();
    black_box(positions.iter().filter(|at| at.x > 0.0).count());
    Ok(())
}

fn app(world: &hordekeep::World, script: &Script, propagates: bool) -> Result<App> {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, HordePlugin))
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(Horde::new(world.clone(), LAYOUT)?)
        .insert_resource(script.clone())
        .add_systems(FixedUpdate, play.before(HordeSystems::Sync))
        .add_systems(Update, |mut events: MessageReader<MonsterEvent>| {
            events.read().for_each(|event| _ = black_box(event));
        });
    if propagates {
        app.add_plugins(TransformPlugin);
    }
    // The first update runs no fixed step, and spawns the entities.
    app.update();
    shuffle(app.world_mut());
    Ok(app)
}

/// Deaths and spawns part Bevy's order of the monsters from the engine's, which costs cache misses.
/// This does the work of a long game, by moving them to another table in a random order.
fn shuffle(world: &mut World) {
    #[derive(Component)]
    struct Veteran;

    let mut monsters = world.query_filtered::<Entity, With<Monster>>();
    for monster in monsters.iter(world).collect::<HashSet<_>>() {
        world.entity_mut(monster).insert(Veteran);
    }
}

fn play(
    horde: Res<Horde>,
    mut script: ResMut<Script>,
    mut transforms: Query<&mut Transform>,
    mut commands: Commands,
) -> Result {
    let point = |place: Vec2| LAYOUT.to_point(place);
    let (frame, victims) = script.next(|number, at, found| match number % 4 {
        0 => found.extend((horde.cast(point(at), point(at + SHOT))).and_then(|hit| hit.monster)),
        1 => found.extend(horde.monsters_in_rect(point(at - HALF_SCREEN), point(at + HALF_SCREEN))),
        _ => found.extend(horde.monsters_in_circle(point(at), BLAST * LAYOUT.tile_size)),
    });
    for (&victim, &place) in victims.iter().zip(&frame.births) {
        commands.entity(victim).despawn();
        let at = Transform::from_translation(point(place));
        commands.spawn((Monster::new("skeleton"), at));
    }
    for &(player, to) in &frame.moves {
        let player = horde.entity(player).ok_or("a player is gone")?;
        transforms.get_mut(player)?.translation = point(to);
    }
    Ok(())
}

/// The seconds that a frame takes.
fn turn(mut frame: impl FnMut()) -> f64 {
    frame();
    let start = Instant::now();
    (0..FRAMES).for_each(|_| frame());
    start.elapsed().as_secs_f64() / FRAMES as f64
}

/// `times` has each entrant's nanoseconds a monster, round by round.
fn print_table(monsters: usize, times: &[Vec<f64>]) {
    println!("{:26} {:>10}  over Rust", "", "ms a frame");
    for (name, own) in ENTRANTS.into_iter().zip(times) {
        let ms = sorted(own.iter().copied())[ROUNDS / 2] * monsters as f64 / 1e6;
        let ratios = sorted(own.iter().zip(&times[0]).map(|(own, base)| own / base));
        let (ratio, [low, high]) = (ratios[ROUNDS / 2], INTERVAL.map(|rank| ratios[rank]));
        println!("{name:26} {ms:10.3}  {ratio:.2} ({low:.2}–{high:.2})");
    }
}

/// The form that the engine's benchmark report reads.
fn print_json(monsters: usize, times: &[Vec<f64>]) {
    let entrant = |(name, ns)| format!(r#"{{"name":"{name}","ns":{ns:?}}}"#);
    let entrants = Vec::from_iter(ENTRANTS.into_iter().zip(times).map(entrant)).join(",");
    println!(r#"{{"name":"bevy","facts":{{"monsters":{monsters}}},"entrants":[{entrants}]}}"#);
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}
