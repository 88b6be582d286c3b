//! The engine's `examples/small_game.rs` in a Bevy app with no window. It ends on the same hash.
//!
//! The player paces a hall, and every monster that strikes a blow dies of it.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_hordekeep::hordekeep::{self, Config, EventKind, Kind, Level};
use bevy_hordekeep::{Horde, HordePlugin, HordeSystems, Layout, Monster, MonsterEvent, Player};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;

const LEVEL: &str = "\
################
#......#.......#
#......#..~~...#
#..............#
#..##......#...#
#..........#...#
#..............#
################";
const LAYOUT: Layout = Layout::xy(16.0);

fn main() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, HordePlugin))
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .add_systems(Startup, set_up)
        .add_systems(FixedUpdate, pace.before(HordeSystems::Step))
        .add_observer(die_of_striking);
    app.update();
    while app.world().resource::<Horde>().world().tick() < 384 {
        app.update();
    }
    let world = app.world().resource::<Horde>().world();
    println!("{} of 12 monsters are left", world.monster_count());
    println!("hash {:016x}", world.hash());
}

fn set_up(mut commands: Commands) -> Result {
    let mut zombie = Kind::skeleton().named("zombie");
    (zombie.swarms, zombie.run_speed) = (f32::INFINITY, 2.5);
    let mut config = Config::default();
    config.kinds.push(zombie);
    let world = hordekeep::World::new(Level::from_text(LEVEL)?, config)?;
    commands.insert_resource(Horde::new(world, LAYOUT)?);

    let at = |x, y| Transform::from_translation(LAYOUT.to_point([x, y]));
    for (name, y) in [("zombie", 1.5), ("imp", 5.5)] {
        for x in [1.5, 3.5, 5.5, 8.5, 12.5, 14.5] {
            commands.spawn((Monster::new(name), at(x, y)));
        }
    }
    commands.spawn((Player, at(14.0, 6.5)));
    Ok(())
}

fn pace(horde: Res<Horde>, mut player: Single<&mut Transform, With<Player>>) {
    let x = 8.0 + horde.world().tick().abs_diff(192) as f32 / 32.0;
    player.translation = LAYOUT.to_point([x, 6.5]);
}

fn die_of_striking(event: On<MonsterEvent>, mut commands: Commands) {
    if event.kind == EventKind::Attack {
        commands.entity(event.monster).despawn();
    }
}
