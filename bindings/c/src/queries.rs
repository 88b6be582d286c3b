//! Questions about places: who is there, what a shot hits, and what the map is.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use hordekeep::{MonsterId, limits};

use crate::boundary::{Buffer, Fault, Outcome, array, give, guard, hk_status, room, text};
use crate::config::{place, terrain_names};
use crate::handles::{HK_NOBODY, hk_kind_id, hk_monster_id, hk_terrain_id};
use crate::population::own_kind;
use crate::read::hk_monster;
use crate::values::{hk_tile_pos, hk_vec2};
use crate::world::{engine, hk_world};

/// What a cast met first.
#[repr(u8)]
pub enum hk_hit_kind {
    /// Nothing.
    Nothing,
    /// A wall, or the edge of the map.
    Wall,
    /// A monster's body.
    Monster,
}

/// Where a cast ended.
#[repr(C)]
pub struct hk_hit {
    /// What it met.
    pub kind: hk_hit_kind,
    /// Where it first touched that, or else the end of the segment.
    pub at: hk_vec2,
    /// The wall, if it met one.
    pub tile: hk_tile_pos,
    /// The monster, or nobody.
    pub monster: hk_monster_id,
}

/// A straight line between two places.
#[repr(C)]
pub struct hk_segment {
    /// One end.
    pub from: hk_vec2,
    /// The other.
    pub to: hk_vec2,
}

fn check_radius(radius: f32, most: f32) -> Outcome {
    let fault = || {
        Fault::invalid(format_args!(
            "a radius of {radius}: must be from 0 to {most}"
        ))
    };
    ((0.0..=most).contains(&radius).then_some(())).ok_or_else(fault)
}

/// Lists the monsters whose centres are in a circle, regardless of walls. The order depends only on
/// the world's state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_monsters_in_circle(
    world: Option<&hk_world>,
    centre: hk_vec2,
    radius: f32,
    buffer: *mut hk_monster,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> hk_status {
    guard(|| {
        // SAFETY: the rules for pointers.
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        check_radius(radius, f32::INFINITY)?;
        let found = engine(world)?.monsters_in_circle(centre.finite("centre")?, radius);
        buffer.fill_counting(found.map(hk_monster::from))
    })
}

/// As `hk_monsters_in_circle`, for the rectangle from `min` to `max`: what a camera shows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_monsters_in_rect(
    world: Option<&hk_world>,
    min: hk_vec2,
    max: hk_vec2,
    buffer: *mut hk_monster,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> hk_status {
    guard(|| {
        // SAFETY: the rules for pointers.
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        let (min, max) = (min.finite("min")?, max.finite("max")?);
        if min.cmpgt(max).any() {
            let problem = format_args!("`min` is {min}, which is past `max`, {max}");
            return Err(Fault::invalid(problem));
        }
        let found = engine(world)?.monsters_in_rect(min, max);
        buffer.fill_counting(found.map(hk_monster::from))
    })
}

/// Finds the first wall or body on a segment: a hitscan shot. It passes through players, water and
/// cover, and through the `ignored` monsters, such as the one that shoots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_cast(
    world: Option<&hk_world>,
    from: hk_vec2,
    to: hk_vec2,
    ignored: *const hk_monster_id,
    count: usize,
    result: Option<&mut MaybeUninit<hk_hit>>,
) -> hk_status {
    give(result, || {
        // SAFETY: the rules for pointers.
        let ignored = unsafe { array("ignored", ignored, count) }?;
        let can_hit = |id: MonsterId| !ignored.contains(&id.to_bits());
        let hit = engine(world)?.cast_where(from.finite("from")?, to.finite("to")?, can_hit);
        let monster = hit.and_then(|hit| hit.monster);
        Ok(hk_hit {
            kind: match (hit, monster) {
                (None, _) => hk_hit_kind::Nothing,
                (_, None) => hk_hit_kind::Wall,
                _ => hk_hit_kind::Monster,
            },
            at: hit.map_or(to, |hit| hit.at.into()),
            tile: hit.and_then(|hit| hit.tile).into(),
            monster: monster.map_or(HK_NOBODY, MonsterId::to_bits),
        })
    })
}

/// Finds where a disc ends if it takes this step, sliding along walls and water: for a player.
#[unsafe(no_mangle)]
pub extern "C" fn hk_slide(
    world: Option<&hk_world>,
    from: hk_vec2,
    step: hk_vec2,
    radius: f32,
    result: Option<&mut MaybeUninit<hk_vec2>>,
) -> hk_status {
    give(result, || {
        check_radius(radius, limits::RANGE)?;
        let (from, step) = (from.finite("from")?, step.finite("step")?);
        Ok(engine(world)?.slide(from, step, radius).into())
    })
}

/// Finds whether each ray touches no wall or cover, which is the monsters' own line of sight. `clear`
/// has room for `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_rays_are_clear(
    world: Option<&hk_world>,
    rays: *const hk_segment,
    count: usize,
    clear: *mut bool,
) -> hk_status {
    guard(|| {
        // SAFETY: the rules for pointers.
        let (rays, clear) = unsafe { (array("rays", rays, count)?, room("clear", clear, count)?) };
        let ends = rays.iter().map(|ray| (ray.from, ray.to));
        clear.write_copy_of_slice(&engine(world)?.rays_are_clear(ends)?);
        Ok(())
    })
}

/// Lists the points of a short route, with both its ends. If there is no way, there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_route(
    world: Option<&hk_world>,
    from: hk_vec2,
    to: hk_vec2,
    buffer: *mut hk_vec2,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> hk_status {
    guard(|| {
        // SAFETY: the rules for pointers.
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        let routes = engine(world)?.routes([(from, to)])?;
        buffer.fill_counting(routes.into_iter().flatten().flatten().map(hk_vec2::from))
    })
}

/// Finds whether a monster of this kind can be spawned at a place.
#[unsafe(no_mangle)]
pub extern "C" fn hk_fits(
    world: Option<&hk_world>,
    kind: hk_kind_id,
    at: hk_vec2,
    result: Option<&mut MaybeUninit<bool>>,
) -> hk_status {
    give(result, || {
        let world = engine(world)?;
        let place = world.place_for(own_kind(world, kind)?, at.finite("at")?);
        Ok(place.is_ok())
    })
}

/// Finds the floor tile that is nearest to a tile.
#[unsafe(no_mangle)]
pub extern "C" fn hk_nearest_floor(
    world: Option<&hk_world>,
    x: i32,
    y: i32,
    result: Option<&mut MaybeUninit<hk_tile_pos>>,
) -> hk_status {
    give(result, || {
        Ok(Some(engine(world)?.nearest_floor(x, y)).into())
    })
}

/// Finds the terrain with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_find_terrain(
    world: Option<&hk_world>,
    name: *const c_char,
    result: Option<&mut MaybeUninit<hk_terrain_id>>,
) -> hk_status {
    give(result, || {
        // SAFETY: the rules for pointers.
        let name = unsafe { text("name", name) }?;
        let names = terrain_names(engine(world)?.config());
        Ok(place("terrain", names, name)? as hk_terrain_id)
    })
}

/// Reads a tile's terrain. Everything off the map is wall.
#[unsafe(no_mangle)]
pub extern "C" fn hk_get_terrain(
    world: Option<&hk_world>,
    x: i32,
    y: i32,
    result: Option<&mut MaybeUninit<hk_terrain_id>>,
) -> hk_status {
    give(result, || {
        Ok(engine(world)?.terrain(x, y).index() as hk_terrain_id)
    })
}

/// Lists every tile's terrain, row by row from the top.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_grid(
    world: Option<&hk_world>,
    buffer: *mut hk_terrain_id,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> hk_status {
    guard(|| {
        // SAFETY: the rules for pointers.
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        let world = engine(world)?;
        let [width, height] = world.map_size().map(|side| side as i32);
        let terrain = |at| world.terrain(at % width, at / width).index() as hk_terrain_id;
        buffer.fill((0..width * height).map(terrain))
    })
}
