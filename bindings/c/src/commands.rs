//! What a game does to its monsters and its map between ticks.

use hordekeep::{MonsterId, Order, World};

use crate::boundary::{Fault, Outcome, array, each, hk_status};
use crate::config::terrain_names;
use crate::handles::{hk_kind_id, hk_monster_id, hk_terrain_id};
use crate::population::{check_facing, living, own_kind};
use crate::values::{hk_target, hk_vec2};
use crate::world::{edit, hk_world};

/// A batch of monsters as C passes it.
type Batch = (*const hk_monster_id, usize);

/// Runs the body of a call on monsters that are all alive.
///
/// # Safety
/// As for [`array`].
unsafe fn edit_group(
    world: Option<&mut hk_world>,
    (monsters, count): Batch,
    body: impl FnOnce(&mut World, &[MonsterId]) -> Outcome,
) -> hk_status {
    edit(world, |world| {
        // SAFETY: the caller promises it.
        let monsters = unsafe { living(world, monsters, count) }?;
        body(world, &monsters)
    })
}

/// Makes the same change to each monster, so that the first is refused if any would be.
///
/// # Safety
/// As for [`array`].
unsafe fn edit_alike(
    world: Option<&mut hk_world>,
    batch: Batch,
    change: impl Fn(&mut World, MonsterId) -> Outcome,
) -> hk_status {
    let body = |world: &mut World, monsters: &[MonsterId]| {
        monsters.iter().try_for_each(|&id| change(world, id))
    };
    // SAFETY: the caller promises it.
    unsafe { edit_group(world, batch, body) }
}

/// Gives each monster a value of its own, once all the values have passed the check.
///
/// # Safety
/// As for [`array`], of both arrays.
unsafe fn edit_each<T: Copy>(
    world: Option<&mut hk_world>,
    batch: Batch,
    (name, values): (&str, *const T),
    check: impl Fn(&World, MonsterId, T) -> Outcome,
    change: impl Fn(&mut World, MonsterId, T) -> hordekeep::Result<()>,
) -> hk_status {
    let body = |world: &mut World, monsters: &[MonsterId]| {
        // SAFETY: the caller promises it.
        let values = unsafe { array(name, values, monsters.len()) }?;
        let pairs = || monsters.iter().zip(values);
        each(name, pairs(), |(&id, &value)| check(world, id, value))?;
        each(name, pairs(), |(&id, &value)| Ok(change(world, id, value)?))
    };
    // SAFETY: the caller promises it.
    unsafe { edit_group(world, batch, body) }
}

/// # Safety
/// As for [`array`].
unsafe fn command(world: Option<&mut hk_world>, batch: Batch, order: Outcome<Order>) -> hk_status {
    // SAFETY: the caller promises it.
    unsafe { edit_group(world, batch, |world, ids| Ok(world.command(ids, order?)?)) }
}

/// Commands a group to run to a place, and to ignore all on the way. Each gets a place of its own, and
/// raises `Arrived` or `GaveUp`. A command holds until it is done or replaced.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_command_move(
    world: Option<&mut hk_world>,
    monsters: *const hk_monster_id,
    count: usize,
    to: hk_vec2,
) -> hk_status {
    // SAFETY: the rules for pointers.
    unsafe { command(world, (monsters, count), to.finite("to").map(Order::Move)) }
}

/// As `hk_command_move`, but they fight what they sense on the way, and then go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_command_attack_move(
    world: Option<&mut hk_world>,
    monsters: *const hk_monster_id,
    count: usize,
    to: hk_vec2,
) -> hk_status {
    let order = to.finite("to").map(Order::AttackMove);
    // SAFETY: the rules for pointers.
    unsafe { command(world, (monsters, count), order) }
}

/// Commands a group to go for a target, seen or not, until it is gone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_command_attack(
    world: Option<&mut hk_world>,
    monsters: *const hk_monster_id,
    count: usize,
    target: hk_target,
) -> hk_status {
    let order = target.someone().map(Order::Attack);
    // SAFETY: the rules for pointers.
    unsafe { command(world, (monsters, count), order) }
}

/// Commands a group to stay, and to attack what is in reach.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_command_hold(
    world: Option<&mut hk_world>,
    monsters: *const hk_monster_id,
    count: usize,
) -> hk_status {
    // SAFETY: the rules for pointers.
    unsafe { command(world, (monsters, count), Ok(Order::Hold)) }
}

/// Gives a group back to its kinds' own behaviour.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_command_release(
    world: Option<&mut hk_world>,
    monsters: *const hk_monster_id,
    count: usize,
) -> hk_status {
    // SAFETY: the rules for pointers.
    unsafe { command(world, (monsters, count), Ok(Order::Release)) }
}

/// Sends one monster walking to a place. Unlike a command, this ends if it notices a target.
#[unsafe(no_mangle)]
pub extern "C" fn hk_order(
    world: Option<&mut hk_world>,
    monster: hk_monster_id,
    to: hk_vec2,
) -> hk_status {
    edit(world, |world| {
        Ok(world.order(MonsterId::from_bits(monster), to)?)
    })
}

/// Has one monster patrol these stops in order, while it is calm. With none, it does as its kind does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_set_round(
    world: Option<&mut hk_world>,
    monster: hk_monster_id,
    stops: *const hk_vec2,
    count: usize,
) -> hk_status {
    edit(world, |world| {
        // SAFETY: the rules for pointers.
        let stops = unsafe { array("stops", stops, count) }?;
        Ok(world.set_round(MonsterId::from_bits(monster), stops.iter().copied())?)
    })
}

/// Makes monsters alert to whoever hit them. Their own senses take over from then on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_alert(
    world: Option<&mut hk_world>,
    monsters: *const hk_monster_id,
    count: usize,
    target: hk_target,
) -> hk_status {
    let body = |world: &mut World, monsters: &[MonsterId]| {
        let target = target.someone()?;
        if monsters.iter().any(|&id| target == id.into()) {
            return Err(Fault::invalid("a monster cannot be alerted to itself"));
        }
        Ok((monsters.iter()).try_for_each(|&id| world.alert(id, target))?)
    };
    // SAFETY: the rules for pointers.
    unsafe { edit_group(world, (monsters, count), body) }
}

/// Stops monsters from sensing and acting for a time, or for what is left of a longer stun.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_stun(
    world: Option<&mut hk_world>,
    monsters: *const hk_monster_id,
    count: usize,
    seconds: f32,
) -> hk_status {
    let stun = |world: &mut World, id| Ok(world.stun(id, seconds)?);
    // SAFETY: the rules for pointers.
    unsafe { edit_alike(world, (monsters, count), stun) }
}

/// Multiplies monsters' speeds until the next such call: 0.5 slows, 0 roots, and 1 puts them back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_set_speed_scale(
    world: Option<&mut hk_world>,
    monsters: *const hk_monster_id,
    count: usize,
    scale: f32,
) -> hk_status {
    let slow = |world: &mut World, id| Ok(world.set_speed_scale(id, scale)?);
    // SAFETY: the rules for pointers.
    unsafe { edit_alike(world, (monsters, count), slow) }
}

/// Makes monsters of another kind. They keep their handles and user data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_set_kind(
    world: Option<&mut hk_world>,
    monsters: *const hk_monster_id,
    count: usize,
    kind: hk_kind_id,
) -> hk_status {
    let change = |world: &mut World, id| Ok(world.set_kind(id, own_kind(world, kind)?)?);
    // SAFETY: the rules for pointers.
    unsafe { edit_alike(world, (monsters, count), change) }
}

/// Knocks each monster back by its velocity, which fades in 0.4 s: 10 carries it about 2 tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_push(
    world: Option<&mut hk_world>,
    monsters: *const hk_monster_id,
    velocities: *const hk_vec2,
    count: usize,
) -> hk_status {
    let values = ("velocities", velocities);
    let check = |_: &World, _, velocity: hk_vec2| velocity.finite("velocity").map(drop);
    // SAFETY: the rules for pointers.
    unsafe { edit_each(world, (monsters, count), values, check, World::push) }
}

/// Puts each monster in its place, at rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_teleport(
    world: Option<&mut hk_world>,
    monsters: *const hk_monster_id,
    places: *const hk_vec2,
    count: usize,
) -> hk_status {
    let values = ("places", places);
    let check = |world: &World, id, place| {
        let kind = world.monster(id).expect("it is alive").kind;
        Ok(world.place_for(kind, place).map(drop)?)
    };
    // SAFETY: the rules for pointers.
    unsafe { edit_each(world, (monsters, count), values, check, World::teleport) }
}

/// Turns each monster at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_face(
    world: Option<&mut hk_world>,
    monsters: *const hk_monster_id,
    facings: *const f32,
    count: usize,
) -> hk_status {
    let values = ("facings", facings);
    let check = |_: &World, _, degrees| check_facing(degrees);
    // SAFETY: the rules for pointers.
    unsafe { edit_each(world, (monsters, count), values, check, World::face) }
}

/// Keeps a number of the game's own with each monster.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_set_user_data(
    world: Option<&mut hk_world>,
    monsters: *const hk_monster_id,
    data: *const u64,
    count: usize,
) -> hk_status {
    let (batch, values) = ((monsters, count), ("data", data));
    // SAFETY: the rules for pointers.
    unsafe { edit_each(world, batch, values, |_, _, _| Ok(()), World::set_user_data) }
}

/// Makes a noise. A calm monster hears it if the walk to it is within both `loudness` and its kind's
/// "hearing", in tiles.
#[unsafe(no_mangle)]
pub extern "C" fn hk_make_noise(
    world: Option<&mut hk_world>,
    at: hk_vec2,
    loudness: f32,
) -> hk_status {
    edit(world, |world| Ok(world.make_noise(at, loudness)?))
}

/// Changes a tile. Sight, collision and routes follow at once, and a monster in the way is moved clear.
#[unsafe(no_mangle)]
pub extern "C" fn hk_set_terrain(
    world: Option<&mut hk_world>,
    x: i32,
    y: i32,
    terrain: hk_terrain_id,
) -> hk_status {
    edit(world, |world| {
        let name = terrain_names(world.config()).nth(terrain.into());
        let to = name.and_then(|name| world.terrain_id(name));
        let to = to.ok_or_else(|| Fault::invalid(format_args!("there is no terrain {terrain}")))?;
        Ok(world.set_terrain(x, y, to)?)
    })
}
