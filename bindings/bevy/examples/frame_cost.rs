//! A whole frame of the `horde` scenario through Bevy, beside the same frame through the library.
//! They take turns on one thread, and must end on the same hash.
//!
//! In a frame the players move, a tick runs, its events are read, 200 circles are searched, and 50
//! monsters die and as many spawn. The library's side then passes over the positions, and Bevy's
//! interpolates every `Transform`.
//!
//! `cargo run --release --example frame_cost -- [MONSTERS]`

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

const WARM_UP: usize = 300;
const ROUNDS: usize = 31;
/// Of 31 sorted values, these two bound the median with 95% confidence, by the sign test.
const INTERVAL: [usize; 2] = [9, 21];
/// Timed frames in a turn. One more comes first, to fill the caches.
const FRAMES: usize = 5;
const CIRCLES: usize = 200;
const RADIUS: f32 = 5.0;
const DEATHS: usize = 50;
const LAYOUT: Layout = Layout::xy(16.0);

/// What the game does in one frame.
struct Frame {
    moves: Vec<(PlayerId, Vec2)>,
    circles: Vec<Vec2>,
    /// Where skeletons spawn. For each, the first monster of a circle dies.
    births: Vec<Vec2>,
}

#[derive(Component)]
struct Veteran;

/// The frames, and the tick that they start from.
#[derive(Resource, Clone)]
struct Script(Arc<[Frame]>, u32);

impl Script {
    fn frame(&self, world: &hordekeep::World) -> &Frame {
        &self.0[(world.tick() - self.1) as usize]
    }
}

fn main() -> Result {
    let monsters = std::env::args().nth(1).unwrap_or("100k".into());
    let (mut world, script) = record(&monsters)?;
    let mut plain = app(&world, &script, false)?;
    let mut propagated = app(&world, &script, true)?;

    let mut times = [const { Vec::new() }; 3];
    for round in 0..ROUNDS {
        for side in (0..3).map(|turn| (round + turn) % 3) {
            times[side].push(match side {
                0 => milliseconds(|| library_frame(&mut world, &script).expect("all is floor")),
                1 => milliseconds(|| plain.update()),
                _ => milliseconds(|| propagated.update()),
            });
        }
    }
    for app in [&plain, &propagated] {
        if app.world().resource::<Horde>().world().hash() != world.hash() {
            return Err("Bevy played another game than the library did".into());
        }
    }

    println!("{} monsters, {ROUNDS} rounds", world.monster_count());
    println!("{:26} {:>8}  ratio (95% interval)", "", "ms");
    let names = ["Rust library", "Bevy", "Bevy with GlobalTransform"];
    for (name, own) in names.into_iter().zip(&times) {
        let ratios = sorted(own.iter().zip(&times[0]).map(|(own, base)| own / base));
        let (time, ratio) = (sorted(own.iter().copied())[ROUNDS / 2], ratios[ROUNDS / 2]);
        let [low, high] = INTERVAL.map(|rank| ratios[rank]);
        println!("{name:26} {time:8.3}  {ratio:.2} ({low:.2} to {high:.2})");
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
    let mut places = world
        .monsters()
        .positions()
        .iter()
        .copied()
        .cycle()
        .step_by(7_919);
    let mut frames = Vec::new();
    for _ in 0..=ROUNDS * (FRAMES + 1) {
        simulation.step()?;
        frames.push(Frame {
            moves: simulation.world().players().collect(),
            circles: places.by_ref().take(CIRCLES).collect(),
            births: places.by_ref().take(DEATHS).collect(),
        });
    }
    let script = Script(frames.into(), world.tick());
    Ok((world, script))
}

fn library_frame(world: &mut hordekeep::World, script: &Script) -> Result {
    let (frame, skeleton) = (
        script.frame(world),
        world.kind_id("skeleton").ok_or("no kind")?,
    );
    let found = frame.circles.iter().filter_map(|&centre| {
        let found = world.monsters_in_circle(centre, RADIUS);
        found
            .map(|monster| black_box(monster.id))
            .reduce(|first, _| first)
    });
    let victims = victims(found);
    for (&victim, &place) in victims.iter().zip(&frame.births) {
        world.despawn(victim)?;
        world.spawn(skeleton, place, 0.0)?;
    }
    for &(player, to) in &frame.moves {
        world.move_player(player, to)?;
    }
    world.step();
    world.events().iter().for_each(|event| _ = black_box(event));
    black_box(
        world
            .monsters()
            .positions()
            .iter()
            .filter(|at| at.x > 0.0)
            .count(),
    );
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
    let mut monsters = world.query_filtered::<Entity, With<Monster>>();
    for monster in monsters.iter(world).collect::<HashSet<_>>() {
        world.entity_mut(monster).insert(Veteran);
    }
}

fn play(
    horde: Res<Horde>,
    script: Res<Script>,
    mut transforms: Query<&mut Transform>,
    mut commands: Commands,
) -> Result {
    let frame = script.frame(horde.world());
    let found = frame.circles.iter().filter_map(|&centre| {
        let found = horde.monsters_in_circle(LAYOUT.to_point(centre), RADIUS * LAYOUT.tile_size);
        found.map(black_box).reduce(|first, _| first)
    });
    for (&victim, &place) in victims(found).iter().zip(&frame.births) {
        commands.entity(victim).despawn();
        let at = Transform::from_translation(LAYOUT.to_point(place));
        commands.spawn((Monster::new("skeleton"), at));
    }
    for &(player, to) in &frame.moves {
        let player = horde.entity(player).ok_or("a player is gone")?;
        transforms.get_mut(player)?.translation = LAYOUT.to_point(to);
    }
    Ok(())
}

/// The first few that differ. It runs every search.
fn victims<T: PartialEq>(found: impl Iterator<Item = T>) -> Vec<T> {
    found.fold(Vec::new(), |mut victims, one| {
        if victims.len() < DEATHS && !victims.contains(&one) {
            victims.push(one);
        }
        victims
    })
}

fn milliseconds(mut frame: impl FnMut()) -> f64 {
    frame();
    let start = Instant::now();
    (0..FRAMES).for_each(|_| frame());
    start.elapsed().as_secs_f64() * 1e3 / FRAMES as f64
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}
