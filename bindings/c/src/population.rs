//! Monsters and players come and go. A batch is checked whole before any of it is carried out.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use hordekeep::internals::Point;
use hordekeep::{KindId, MonsterId, PlayerId, World, limits};

use crate::boundary::{
    Buffer, Fault, Outcome, array, each, give, given, guard, hk_status, room, text,
};
use crate::config::place;
use crate::handles::{hk_kind_id, hk_monster_id, hk_player_id};
use crate::values::hk_vec2;
use crate::world::{edit, engine, hk_world};

/// A monster to spawn.
#[repr(C)]
pub struct hk_new_monster {
    /// Its kind.
    pub kind: hk_kind_id,
    /// Its centre. If its body would overlap a wall there, it is moved just clear.
    pub position: hk_vec2,
    /// Its facing.
    pub facing: f32,
    /// A number of the game's own, such as an entity. It is part of the hash.
    pub user_data: u64,
}

/// A player and its place.
#[repr(C)]
pub struct hk_player {
    /// Its handle.
    pub id: hk_player_id,
    /// Its centre, which may be in a wall.
    pub position: hk_vec2,
}

pub fn kind_named(world: &World, name: &str) -> Outcome<KindId> {
    let names = world.config().kinds.iter().map(|kind| &*kind.name);
    own_kind(world, place("kind", names, name)? as hk_kind_id)
}

pub fn own_kind(world: &World, id: hk_kind_id) -> Outcome<KindId> {
    let kinds = &world.config().kinds;
    let kind = kinds.get(usize::from(id));
    (kind.and_then(|kind| world.kind_id(&kind.name))).ok_or_else(|| {
        let count = kinds.len();
        Fault::invalid(format_args!("there is no kind {id}: the world has {count}"))
    })
}

/// The handles, if all their monsters are alive. Being a copy, it lets the caller pass the column of ids.
///
/// # Safety
/// As for [`array`].
pub unsafe fn living(
    world: &World,
    monsters: *const hk_monster_id,
    count: usize,
) -> Outcome<Vec<MonsterId>> {
    // SAFETY: the caller promises it.
    let monsters = unsafe { array("monsters", monsters, count) }?;
    let monsters = Vec::from_iter(monsters.iter().copied().map(MonsterId::from_bits));
    each("monsters", &monsters, |&id| Ok(world.check_alive(id)?))?;
    Ok(monsters)
}

pub fn check_facing(degrees: f32) -> Outcome {
    let fault = || Fault::invalid(format_args!("a facing of {degrees}: must be finite"));
    degrees.is_finite().then_some(()).ok_or_else(fault)
}

/// Finds the kind with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_find_kind(
    world: Option<&hk_world>,
    name: *const c_char,
    result: Option<&mut MaybeUninit<hk_kind_id>>,
) -> hk_status {
    give(result, || {
        // SAFETY: the rules for pointers.
        let name = unsafe { text("name", name) }?;
        Ok(kind_named(engine(world)?, name)?.index() as hk_kind_id)
    })
}

/// Adds monsters, and writes their handles to `ids`, which has room for `count` or is NULL. If one is
/// in a wall or does not fit, none is added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_spawn(
    world: Option<&mut hk_world>,
    monsters: *const hk_new_monster,
    count: usize,
    ids: *mut hk_monster_id,
) -> hk_status {
    edit(world, |world| {
        // SAFETY: the rules for pointers.
        let monsters = unsafe { array("monsters", monsters, count) }?;
        let capacity = if ids.is_null() { 0 } else { count };
        // SAFETY: the rules for pointers.
        let mut ids = unsafe { room("ids", ids, capacity) }?.iter_mut();
        if count > limits::MONSTERS - world.monster_count() {
            let problem = format_args!("a world holds at most {} monsters", limits::MONSTERS);
            return Err(Fault::invalid(problem));
        }
        each("monsters", monsters, |new| {
            world.place_for(own_kind(world, new.kind)?, new.position)?;
            check_facing(new.facing)
        })?;
        each("monsters", monsters, |new| {
            let id = world.spawn(own_kind(world, new.kind)?, new.position, new.facing)?;
            if let Some(place) = ids.next() {
                place.write(id.to_bits());
            }
            Ok(world.set_user_data(id, new.user_data)?)
        })
    })
}

/// Removes monsters. One may be listed twice, as when two blasts catch it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_despawn(
    world: Option<&mut hk_world>,
    monsters: *const hk_monster_id,
    count: usize,
) -> hk_status {
    edit(world, |world| {
        // SAFETY: the rules for pointers.
        for monster in unsafe { living(world, monsters, count) }? {
            // Only one that was listed before can be gone.
            _ = world.despawn(monster);
        }
        Ok(())
    })
}

/// Adds a player. Monsters never push one.
#[unsafe(no_mangle)]
pub extern "C" fn hk_add_player(
    world: Option<&mut hk_world>,
    position: hk_vec2,
    result: Option<&mut MaybeUninit<hk_player_id>>,
) -> hk_status {
    edit(world, |world| {
        given("result", result)?.write(world.add_player(position)?.to_bits());
        Ok(())
    })
}

/// Puts players in their places, however far away. `hk_slide` finds a place that respects the walls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_move_players(
    world: Option<&mut hk_world>,
    players: *const hk_player,
    count: usize,
) -> hk_status {
    edit(world, |world| {
        // SAFETY: the rules for pointers.
        let players = unsafe { array("players", players, count) }?;
        each("players", players, |player| {
            Point::from_tiles([player.position.x, player.position.y].map(f64::from))?;
            Ok(world.check_alive(PlayerId::from_bits(player.id))?)
        })?;
        each("players", players, |player| {
            Ok(world.move_player(PlayerId::from_bits(player.id), player.position)?)
        })
    })
}

/// Removes a player, and its trail.
#[unsafe(no_mangle)]
pub extern "C" fn hk_remove_player(
    world: Option<&mut hk_world>,
    player: hk_player_id,
) -> hk_status {
    edit(world, |world| {
        Ok(world.remove_player(PlayerId::from_bits(player))?)
    })
}

/// Lists the players, in no particular order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_players(
    world: Option<&hk_world>,
    buffer: *mut hk_player,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> hk_status {
    guard(|| {
        // SAFETY: the rules for pointers.
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.fill_counting(engine(world)?.players().map(|(id, at)| hk_player {
            id: id.to_bits(),
            position: at.into(),
        }))
    })
}
