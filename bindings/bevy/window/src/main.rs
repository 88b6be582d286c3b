//! Zombies go round a bog, and break into a fort. The arrow keys walk, and a click is a blast.
//!
//! `cargo run --release --package window`

use bevy::prelude::*;
use bevy_hordekeep::hordekeep::{self, Config, EventKind, Kind, Level, Terrain, Tile};
use bevy_hordekeep::{Horde, HordePlugin, Layout, Monster, MonsterEvent, MonsterState, Player};

const SIZE: IVec2 = IVec2::new(80, 45);
const TILE: f32 = 16.0;
const FORT: IVec2 = IVec2::new(60, 14);
const BLOWS_TO_BREAK: u32 = 12;
/// The camera looks at the origin, so the middle of the map goes there.
const LAYOUT: Layout = Layout::xy(TILE).with_origin(Vec3::new(-640.0, 360.0, 0.0));

/// A tile that is not plain floor.
#[derive(Component)]
struct Scenery {
    tile: IVec2,
    blows: u32,
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, HordePlugin))
        .insert_resource(ClearColor(Color::srgb(0.14, 0.16, 0.2)))
        .add_systems(Startup, (build_map, spawn_everyone))
        .add_systems(Update, (walk, blast, break_palisades, colour_by_state))
        .run();
}

fn terrain_of(tile: IVec2) -> Option<(&'static str, Color)> {
    if (tile - FORT).abs().max_element() == 7 {
        Some(("palisade", Color::srgb(0.75, 0.55, 0.3)))
    } else if tile.x == 30 && tile.y % 15 > 3 {
        Some(("wall", Color::srgb(0.4, 0.43, 0.5)))
    } else if tile.distance_squared(IVec2::new(42, 30)) < 60 {
        Some(("mud", Color::srgb(0.25, 0.19, 0.13)))
    } else {
        None
    }
}

fn config() -> Config {
    let (mut mud, mut palisade) = (Terrain::new("mud"), Terrain::new("palisade"));
    (mud.speed, palisade.like) = (0.4, Tile::Wall);
    let mut zombie = Kind::skeleton().named("zombie");
    zombie.swarms = f32::INFINITY;
    zombie.breaks = [("palisade".into(), 10.0)].into();
    let mut config = Config::default();
    (config.terrains, config.kinds) = (vec![mud, palisade], vec![zombie]);
    config
}

fn build_map(mut commands: Commands) -> Result {
    let level = Level::from_fn(SIZE.x as usize, SIZE.y as usize, |_, _| false)?;
    let mut horde = Horde::new(hordekeep::World::new(level, config())?, LAYOUT)?;
    for tile in (0..SIZE.x * SIZE.y).map(|n| IVec2::new(n % SIZE.x, n / SIZE.x)) {
        if let Some((name, colour)) = terrain_of(tile) {
            horde.set_terrain(tile, horde.terrain_id(name).ok_or("no such terrain")?)?;
            commands.spawn((
                Scenery { tile, blows: 0 },
                Sprite::from_color(colour, Vec2::splat(TILE)),
                Transform::from_translation(LAYOUT.tile_centre(tile)),
            ));
        }
    }
    commands.insert_resource(horde);
    Ok(())
}

fn spawn_everyone(mut commands: Commands) {
    let over = |tile| Transform::from_translation(LAYOUT.tile_centre(tile).with_z(1.0));
    commands.spawn(Camera2d);
    let sprite = Sprite::from_color(Color::WHITE, Vec2::splat(10.0));
    commands.spawn((Player, sprite, over(FORT)));
    for tile in (0..20 * SIZE.y).map(|n| IVec2::new(n % 20, n / 20)) {
        let sprite = Sprite::from_color(Color::WHITE, Vec2::new(10.0, 5.0));
        commands.spawn((Monster::new("zombie"), sprite, over(tile)));
    }
}

fn walk(
    horde: Res<Horde>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut player: Single<&mut Transform, With<Player>>,
) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let x = axis(KeyCode::ArrowLeft, KeyCode::ArrowRight);
    let y = axis(KeyCode::ArrowDown, KeyCode::ArrowUp);
    let step = Vec3::new(x, y, 0.0).normalize_or_zero() * 6.0 * TILE * time.delta_secs();
    player.translation = horde.slide(player.translation, step, 5.0);
}

fn blast(
    horde: Res<Horde>,
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut commands: Commands,
) {
    if buttons.just_pressed(MouseButton::Left)
        && let Some(cursor) = window.cursor_position()
        && let Ok(centre) = camera.0.viewport_to_world_2d(camera.1, cursor)
    {
        for monster in horde.monsters_in_circle(centre.extend(0.0), 4.0 * TILE) {
            commands.entity(monster).despawn();
        }
    }
}

fn break_palisades(
    mut horde: ResMut<Horde>,
    mut events: MessageReader<MonsterEvent>,
    mut scenery: Query<(Entity, &mut Scenery)>,
    mut commands: Commands,
) -> Result {
    let attacks = events
        .read()
        .filter(|event| event.kind == EventKind::Attack);
    for tile in attacks.filter_map(|attack| attack.tile) {
        for (entity, mut struck) in scenery.iter_mut().filter(|(_, it)| it.tile == tile) {
            struck.blows += 1;
            if struck.blows == BLOWS_TO_BREAK {
                horde.set_terrain(tile, Tile::Floor.into())?;
                commands.entity(entity).despawn();
            }
        }
    }
    Ok(())
}

fn colour_by_state(mut monsters: Query<(&MonsterState, &mut Sprite), Changed<MonsterState>>) {
    for (state, mut sprite) in &mut monsters {
        sprite.color = match state.get() {
            hordekeep::State::Chase => Color::srgb(0.9, 0.25, 0.1),
            _ => Color::srgb(0.5, 0.75, 0.4),
        };
    }
}
