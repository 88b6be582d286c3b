//! A world as text, through the public API alone. The samples' `.txt` files were written by this
//! code, so it names each field: a `Debug` of a whole struct would change as the struct grows.

use std::time::Duration;

use hordekeep::{Kind, MonsterId, Order, Simulation, Target, Terrain, Tile, Vec2, World};

/// What can be read of a world, and the first `pending` events of its next tick.
pub fn world(world: &World, pending: usize) -> Vec<String> {
    let config = world.config();
    let mut lines = vec![
        format!("seed {} trail_life {}", config.seed, config.trail_life),
        format!(
            "tick {} owed {}",
            world.tick(),
            world.clone().advance(Duration::ZERO).fraction
        ),
        format!("waiting_for_route {}", world.waiting_for_route()),
    ];
    lines.extend(config.kinds.iter().map(kind));
    lines.extend(rows(world));
    let mut players: Vec<_> = world.players().collect();
    players.sort_by_key(|player| player.0);
    for (id, at) in players {
        lines.push(format!("{} at {at}", who(id.into())));
        lines.extend(trail(world, id.into()));
    }
    let mut monsters = world.monsters().ids().to_vec();
    monsters.sort();
    for id in monsters {
        lines.push(monster(world, id));
        lines.extend(points(
            "route",
            world.route_of(id).iter().map(Vec2::to_string),
        ));
        lines.extend(trail(world, id.into()));
    }
    lines.extend(next_handles(world.clone()));
    lines.extend(events(world.clone(), pending));
    lines
}

/// Its world, and the players that its script and then its bots still move.
pub fn simulation(simulation: &Simulation) -> Vec<String> {
    let (mut lines, mut copy) = (world(simulation.world(), 0), simulation.clone());
    let moved = std::iter::from_fn(|| copy.take_player());
    lines.extend(moved.map(|id| format!("moves {}", who(id.into()))));
    lines
}

/// The keys that version 1 has.
pub fn kind(kind: &Kind) -> String {
    macro_rules! keys {
        ($($key:ident)+) => { [$(format!("{} {:?}", stringify!($key), kind.$key)),+].join(" ") };
    }
    let keys = keys!(
        name personality roams fov sight smell walk_speed run_speed turn_rate radius feeler
        flee_feeler reach cooldown look_time pursuit guess patrol_range flee_distance distress_time
        shares_alert surround keep_distance faction hunts fears leaves_trail hearing
    );
    format!("kind {keys}")
}

/// The keys and the tiles that version 2 adds.
pub fn since_version_2(world: &World) -> Vec<String> {
    let keys = |kind: &Kind| {
        let Kind {
            name,
            swarms,
            returns,
            leash,
            touch,
            loyalty,
            mass,
            ..
        } = kind;
        format!(
            "kind {name} swarms {swarms} returns {returns} leash {leash} touch {touch} loyalty {loyalty} mass {mass}"
        )
    };
    let tile = |x, y| match world.tile(x, y) {
        Tile::Water => '~',
        Tile::Cover => '%',
        _ => '_',
    };
    let rows = picture(world, tile);
    world.config().kinds.iter().map(keys).chain(rows).collect()
}

/// The terrains, the keys and the commands that version 3 adds.
pub fn since_version_3(world: &World) -> Vec<String> {
    let config = world.config();
    let terrain =
        |it: &Terrain| format!("terrain {} like {:?} speed {}", it.name, it.like, it.speed);
    let keys = |it: &Kind| {
        format!(
            "kind {} crosses {:?} layer {} blocks {} breaks {:?} raids {:?}",
            it.name, it.crosses, it.layer, it.blocks, it.breaks, it.raids
        )
    };
    let tile = |x, y| {
        let is_there = |it: &&Terrain| world.terrain_id(&it.name) == Some(world.terrain(x, y));
        let own = config.terrains.iter().find(is_there);
        own.and_then(|it| it.name.chars().next()).unwrap_or('_')
    };
    let mut monsters = world.monsters().ids().to_vec();
    monsters.sort();
    let command = |id: MonsterId| {
        let order = match world.monster(id)?.command? {
            Order::Move(to) => format!("move {to}"),
            Order::AttackMove(to) => format!("attack-move {to}"),
            Order::Attack(target) => format!("attack {}", who(target)),
            _ => "hold".into(),
        };
        Some(format!("{} is to {order}", who(id.into())))
    };
    let lines = (config.terrains.iter().map(terrain)).chain(config.kinds.iter().map(keys));
    (lines
        .chain(picture(world, tile))
        .chain(monsters.into_iter().filter_map(command)))
    .collect()
}

fn rows(world: &World) -> impl Iterator<Item = String> {
    picture(world, |x, y| if world.is_wall(x, y) { '#' } else { '.' })
}

/// A character for each tile, of no more than the top left of a large map.
fn picture(world: &World, tile: impl Fn(i32, i32) -> char) -> impl Iterator<Item = String> {
    let [width, height] = match world.map_size().map(|side| side as i32) {
        [width, height] if width.min(height) >= 300 => [40, 24],
        size => size,
    };
    (0..height).map(move |y| (0..width).map(|x| tile(x, y)).collect())
}

fn monster(world: &World, id: MonsterId) -> String {
    let one = world.monster(id).unwrap();
    let place = |at: Option<Vec2>| at.map_or("-".into(), |at| at.to_string());
    format!(
        "{} kind {} user_data {} at {} velocity {} facing {} {} target {} detected {} goal {} waiting {}",
        who(id.into()),
        one.kind.index(),
        one.user_data,
        one.position,
        one.velocity,
        one.facing,
        one.state.name(),
        one.target.map_or("-".into(), who),
        place(one.last_detected),
        place(one.goal),
        one.is_waiting,
    )
}

fn trail(world: &World, owner: Target) -> Option<String> {
    let crumbs = world.trail_of(owner);
    points(
        "trail",
        crumbs.iter().map(|(at, age)| format!("{at} {age}")),
    )
}

fn points(title: &str, points: impl Iterator<Item = String>) -> Option<String> {
    let points: Vec<_> = points.collect();
    (!points.is_empty()).then(|| format!("  {title} {}", points.join(" ")))
}

/// Which slots are free shows in the handles that newcomers get.
fn next_handles(mut world: World) -> Vec<String> {
    let Some(&at) = world.monsters().positions().first() else {
        return Vec::new();
    };
    let kind = world.monsters().kinds()[0];
    let mut next = |_| {
        let monster = who(world.spawn(kind, at, 0.0).unwrap().into());
        format!(
            "next {monster} {}",
            who(world.add_player(at).unwrap().into())
        )
    };
    (0..3).map(&mut next).collect()
}

fn events(mut world: World, count: usize) -> Vec<String> {
    // One that saw its target again would take back its `Lost`.
    for id in world.monsters().ids().to_vec() {
        world.stun(id, 1.0).unwrap();
    }
    world.step();
    let line = |event: &hordekeep::Event| {
        let (monster, target) = (
            who(event.monster.into()),
            event.target.map_or("-".into(), who),
        );
        format!(
            "event {} {monster} target {target} at {}",
            event.kind.name(),
            event.at
        )
    };
    world.events().iter().take(count).map(line).collect()
}

/// A handle as a game would store it.
fn who(target: Target) -> String {
    serde_json::to_string(&target).unwrap()
}
