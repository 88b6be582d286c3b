//! Reading a world: its events, its monsters, and what a tick cost.

use std::mem::MaybeUninit;

use hordekeep::{Event, MonsterId, MonsterView, Phase};

use crate::boundary::{Buffer, Fault, give, given, guard, hk_status};
use crate::handles::{hk_kind_id, hk_monster_id};
use crate::values::{hk_event_kind, hk_sense, hk_state, hk_target, hk_tile_pos, hk_vec2};
use crate::world::{engine, hk_world};

/// Something that a monster did. What it does to the game is the game's affair.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hk_event {
    /// What happened.
    pub kind: hk_event_kind,
    /// Who did it.
    pub monster: hk_monster_id,
    /// That monster's user data.
    pub user_data: u64,
    /// To whom, if to anyone.
    pub target: hk_target,
    /// The place, as the kind describes it.
    pub at: hk_vec2,
    /// The tile that is attacked, or else [-1, -1].
    pub tile: hk_tile_pos,
}

impl From<&Event> for hk_event {
    fn from(event: &Event) -> Self {
        Self {
            kind: event.kind.into(),
            monster: event.monster.to_bits(),
            user_data: event.user_data,
            target: event.target.into(),
            at: event.at.into(),
            tile: event.tile.into(),
        }
    }
}

/// Every monster, as arrays in one order, which changes only when monsters come and go.
#[repr(C)]
pub struct hk_columns {
    /// The length of each array.
    pub count: usize,
    /// Their handles.
    pub ids: *const hk_monster_id,
    /// The game's own numbers.
    pub user_data: *const u64,
    /// Their kinds.
    pub kinds: *const hk_kind_id,
    /// Their centres.
    pub positions: *const hk_vec2,
    /// Their velocities over the last tick.
    pub velocities: *const hk_vec2,
    /// Their facings, from 0 to 360.
    pub facings: *const f32,
    /// What they are doing.
    pub states: *const hk_state,
}

/// One monster's row of the columns.
#[repr(C)]
pub struct hk_monster {
    /// Its handle.
    pub id: hk_monster_id,
    /// The game's own number.
    pub user_data: u64,
    /// Its centre.
    pub position: hk_vec2,
    /// Its velocity over the last tick.
    pub velocity: hk_vec2,
    /// Its facing, from 0 to 360.
    pub facing: f32,
    /// Its kind.
    pub kind: hk_kind_id,
    /// What it is doing.
    pub state: hk_state,
}

impl From<MonsterView> for hk_monster {
    #[inline]
    fn from(view: MonsterView) -> Self {
        Self {
            id: view.id.to_bits(),
            user_data: view.user_data,
            position: view.position.into(),
            velocity: view.velocity.into(),
            facing: view.facing,
            kind: view.kind.index() as hk_kind_id,
            state: view.state.into(),
        }
    }
}

/// One monster, and why it does what it does.
#[repr(C)]
pub struct hk_monster_info {
    /// Its row of the columns.
    pub monster: hk_monster,
    /// Whom it hunts or fears, if anyone.
    pub target: hk_target,
    /// The end of its journey, or the point that it chases or watches. With neither, its own position.
    pub goal: hk_vec2,
    /// How it knew of its target in the last tick.
    pub sense: hk_sense,
}

/// A world's age and size.
#[repr(C)]
pub struct hk_world_info {
    /// How many ticks have run.
    pub tick: u32,
    /// How many monsters are alive.
    pub monsters: i32,
    /// How many players there are.
    pub players: i32,
    /// Tiles in a row of the map.
    pub width: i32,
    /// Tiles in a column of the map.
    pub height: i32,
}

/// The wall time of the last tick and of its phases, and the work that it did.
#[repr(C)]
pub struct hk_tick_profile {
    /// The whole tick.
    pub total_ms: f64,
    /// Sorting the monsters by place.
    pub index_ms: f64,
    /// Seeing.
    pub sight_ms: f64,
    /// Dropping crumbs, and smelling them.
    pub smell_ms: f64,
    /// The rules.
    pub decide_ms: f64,
    /// The pushes between bodies.
    pub separate_ms: f64,
    /// Moving.
    pub steer_ms: f64,
    /// Routes, and the swarm field.
    pub plan_ms: f64,
    /// Rays cast to see.
    pub sight_rays: u64,
    /// Pairs of bodies that were near enough to push.
    pub separation_pairs: u64,
    /// Monsters that the rules were run for.
    pub decisions: u64,
    /// Routes searched for.
    pub path_searches: u64,
    /// Tiles that the swarm field settled.
    pub field_tiles: u64,
}

/// What happened in the last `hk_step` or `hk_advance`. The array is lent until the next of those,
/// `hk_restore` or `hk_world_free`, so you may change the world as you go through it.
#[unsafe(no_mangle)]
pub extern "C" fn hk_events(
    world: Option<&hk_world>,
    result: Option<&mut MaybeUninit<*const hk_event>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> hk_status {
    give(result, || {
        let events = &hk_world::usable(world)?.events;
        given("count", count)?.write(events.len());
        Ok(events.as_ptr())
    })
}

/// All the monsters. The arrays are lent until the next call that takes this world other than as
/// const, and may be that call's input. The first reading after a change fills them, so change first
/// and read last.
#[unsafe(no_mangle)]
pub extern "C" fn hk_monsters(
    world: Option<&hk_world>,
    result: Option<&mut MaybeUninit<hk_columns>>,
) -> hk_status {
    give(result, || {
        let all = engine(world)?.monsters();
        Ok(hk_columns {
            count: all.ids().len(),
            ids: all.ids().as_ptr().cast(),
            user_data: all.user_data().as_ptr(),
            kinds: all.kinds().as_ptr().cast(),
            positions: all.positions().as_ptr().cast(),
            velocities: all.velocities().as_ptr().cast(),
            facings: all.facings().as_ptr(),
            states: all.states().as_ptr().cast(),
        })
    })
}

/// Lists the monsters' centres this fraction of the way through the last tick, in the columns' order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_interpolate(
    world: Option<&hk_world>,
    fraction: f32,
    buffer: *mut hk_vec2,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> hk_status {
    guard(|| {
        // SAFETY: the rules for pointers.
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        if !(0.0..=1.0).contains(&fraction) {
            let problem = format_args!("a fraction of {fraction}: must be from 0 to 1");
            return Err(Fault::invalid(problem));
        }
        let places = engine(world)?.monsters().interpolated(fraction);
        buffer.fill(places.map(hk_vec2::from))
    })
}

/// Reads one monster. For many, the columns are far quicker.
#[unsafe(no_mangle)]
pub extern "C" fn hk_get_monster(
    world: Option<&hk_world>,
    monster: hk_monster_id,
    result: Option<&mut MaybeUninit<hk_monster_info>>,
) -> hk_status {
    give(result, || {
        let (world, id) = (engine(world)?, MonsterId::from_bits(monster));
        world.check_alive(id)?;
        let info = world.monster(id).expect("it is alive");
        Ok(hk_monster_info {
            monster: hk_monster {
                id: monster,
                user_data: info.user_data,
                position: info.position.into(),
                velocity: info.velocity.into(),
                facing: info.facing,
                kind: info.kind.index() as hk_kind_id,
                state: info.state.into(),
            },
            target: info.target.into(),
            goal: info.goal.unwrap_or(info.position).into(),
            sense: info.sense.into(),
        })
    })
}

/// Reads a world's age and size.
#[unsafe(no_mangle)]
pub extern "C" fn hk_get_info(
    world: Option<&hk_world>,
    result: Option<&mut MaybeUninit<hk_world_info>>,
) -> hk_status {
    give(result, || {
        let world = engine(world)?;
        let [width, height] = world.map_size().map(|side| side as i32);
        Ok(hk_world_info {
            tick: world.tick(),
            monsters: world.monster_count() as i32,
            players: world.player_count() as i32,
            width,
            height,
        })
    })
}

/// Reads what the last tick cost.
#[unsafe(no_mangle)]
pub extern "C" fn hk_profile(
    world: Option<&hk_world>,
    result: Option<&mut MaybeUninit<hk_tick_profile>>,
) -> hk_status {
    give(result, || {
        let profile = engine(world)?.profile();
        let ms = |phase| profile.time(phase).as_secs_f64() * 1e3;
        let work = profile.counters();
        Ok(hk_tick_profile {
            total_ms: profile.total().as_secs_f64() * 1e3,
            index_ms: ms(Phase::Index),
            sight_ms: ms(Phase::Sight),
            smell_ms: ms(Phase::Smell),
            decide_ms: ms(Phase::Decide),
            separate_ms: ms(Phase::Separate),
            steer_ms: ms(Phase::Steer),
            plan_ms: ms(Phase::Plan),
            sight_rays: work.sight_rays,
            separation_pairs: work.separation_pairs,
            decisions: work.decisions,
            path_searches: work.path_searches,
            field_tiles: work.field_tiles,
        })
    })
}
