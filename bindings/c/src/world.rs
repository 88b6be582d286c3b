//! Making a world, stepping it, saving it and freeing it.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::time::Duration;

use hordekeep::{Execution, World};

use crate::boundary::{Buffer, Fault, Outcome, array, create, give, given, guard, hk_status, text};
use crate::config::hk_config;
use crate::level::hk_level;
use crate::population::kind_named;
use crate::read::hk_event;
use crate::threads::Workers;

/// A level, its monsters and its players. The same calls in the same order give the same results on
/// any machine, and on any number of threads.
#[derive(Clone)]
pub struct hk_world {
    pub world: World,
    /// A copy in C's layout, which stays while the game reacts to it.
    pub events: Vec<hk_event>,
    /// Set while it is being changed, and so for good if that panics.
    is_broken: bool,
    /// After `world`, which holds the pool.
    _workers: Arc<Workers>,
}

impl hk_world {
    fn new(
        threads: u32,
        make: impl FnOnce(Execution) -> hordekeep::Result<World>,
    ) -> Outcome<Self> {
        let mut workers = Workers::default();
        let world = make(workers.execution(threads)?)?;
        Ok(Self {
            world,
            events: Vec::new(),
            is_broken: false,
            _workers: Arc::new(workers),
        })
    }

    pub fn usable(world: Option<&Self>) -> Outcome<&Self> {
        let world = given("world", world)?;
        if world.is_broken {
            let problem = "an earlier fault in hordekeep broke this world: free it";
            return Err(Fault::new(hk_status::Panic, problem));
        }
        Ok(world)
    }

    fn change<T>(
        world: Option<&mut Self>,
        change: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        Self::usable(world.as_deref())?;
        let world = given("world", world)?;
        world.is_broken = true;
        let outcome = change(world);
        world.is_broken = false;
        outcome
    }

    /// Makes a change that replaces the events.
    fn run<T>(world: Option<&mut Self>, run: impl FnOnce(&mut World) -> Outcome<T>) -> Outcome<T> {
        Self::change(world, |Self { world, events, .. }| {
            let result = run(world)?;
            events.clear();
            events.extend(world.events().iter().map(hk_event::from));
            Ok(result)
        })
    }
}

/// The engine's world, for a call that reads it.
pub fn engine(world: Option<&hk_world>) -> Outcome<&World> {
    Ok(&hk_world::usable(world)?.world)
}

/// Runs the body of a call that changes a world.
pub fn edit(world: Option<&mut hk_world>, body: impl FnOnce(&mut World) -> Outcome) -> hk_status {
    guard(|| hk_world::change(world, |it| body(&mut it.world)))
}

/// What a frame's time paid for.
#[repr(C)]
pub struct hk_progress {
    /// How many ticks ran.
    pub ticks: u32,
    /// The part of a tick that is left over, by which to interpolate.
    pub fraction: f32,
}

/// Makes an empty world from copies of a level and a config. With a NULL `config` it has the defaults.
///
/// With `threads` 1, it works on the thread that calls. Otherwise it starts that many of its own, up
/// to 1,024, or one for each core if that is 0.
#[unsafe(no_mangle)]
pub extern "C" fn hk_world_new(
    level: Option<&hk_level>,
    config: Option<&hk_config>,
    threads: u32,
    result: Option<&mut MaybeUninit<*mut hk_world>>,
) -> hk_status {
    create(result, || {
        let level = given("level", level)?.level.clone();
        let config = config.map(|it| it.world.clone()).unwrap_or_default();
        hk_world::new(threads, |on| World::with_execution(level, config, on))
    })
}

/// Makes the world that `hk_save` saved, in this release or an earlier one. `threads` is as for
/// `hk_world_new`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_world_from_snapshot(
    bytes: *const u8,
    count: usize,
    threads: u32,
    result: Option<&mut MaybeUninit<*mut hk_world>>,
) -> hk_status {
    create(result, || {
        // SAFETY: the rules for pointers.
        let bytes = unsafe { array("bytes", bytes, count) }?;
        hk_world::new(threads, |on| World::from_snapshot(bytes, on))
    })
}

/// Makes a copy of a world, which shares its threads.
#[unsafe(no_mangle)]
pub extern "C" fn hk_world_clone(
    world: Option<&hk_world>,
    result: Option<&mut MaybeUninit<*mut hk_world>>,
) -> hk_status {
    create(result, || hk_world::usable(world).cloned())
}

/// Frees a world, unless it is NULL. Its threads have then ended, unless a clone has them.
#[unsafe(no_mangle)]
pub extern "C" fn hk_world_free(world: Option<Box<hk_world>>) {
    drop(world);
}

/// Makes a copy of a world's config, for you to free.
#[unsafe(no_mangle)]
pub extern "C" fn hk_copy_config(
    world: Option<&hk_world>,
    result: Option<&mut MaybeUninit<*mut hk_config>>,
) -> hk_status {
    create(result, || Ok(engine(world)?.config().clone().into()))
}

/// Replaces the world's kind of this name by the config's, for the living too: an upgrade, or a patch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_replace_kind(
    world: Option<&mut hk_world>,
    config: Option<&hk_config>,
    name: *const c_char,
) -> hk_status {
    edit(world, |world| {
        // SAFETY: the rules for pointers.
        let name = unsafe { text("name", name) }?;
        let kind = given("config", config)?.kind(name)?.clone();
        Ok(world.replace_kind(kind_named(world, name)?, kind)?)
    })
}

/// Sorts the monsters and claims memory, which the next tick would otherwise do. It changes no result.
#[unsafe(no_mangle)]
pub extern "C" fn hk_prepare(world: Option<&mut hk_world>) -> hk_status {
    edit(world, |world| {
        world.prepare();
        Ok(())
    })
}

/// Runs one tick.
#[unsafe(no_mangle)]
pub extern "C" fn hk_step(world: Option<&mut hk_world>) -> hk_status {
    guard(|| {
        hk_world::run(world, |world| {
            world.step();
            Ok(())
        })
    })
}

/// Runs as many ticks as a frame's time pays for, and keeps the rest for the next frame. Of a frame
/// longer than a quarter of a second, the excess is dropped.
#[unsafe(no_mangle)]
pub extern "C" fn hk_advance(
    world: Option<&mut hk_world>,
    seconds: f64,
    result: Option<&mut MaybeUninit<hk_progress>>,
) -> hk_status {
    give(result, || {
        let frame = Duration::try_from_secs_f64(seconds).map_err(|_| {
            Fault::invalid(format_args!(
                "a frame of {seconds}: must be a number of seconds from 0"
            ))
        })?;
        let advance = hk_world::run(world, |world| Ok(world.advance(frame)))?;
        let (ticks, fraction) = (advance.ticks, advance.fraction);
        Ok(hk_progress { ticks, fraction })
    })
}

/// Writes a snapshot: the whole world but its threads and events. Asking for the size costs as much
/// as saving, so keep a roomy buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_save(
    world: Option<&hk_world>,
    buffer: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> hk_status {
    guard(|| {
        // SAFETY: the rules for pointers.
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.fill(engine(world)?.to_snapshot().iter().copied())
    })
}

/// Makes this the world that `hk_save` saved: a rollback, or a quick load. Drop the handles of whoever
/// was spawned since, as they will be given out again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_restore(
    world: Option<&mut hk_world>,
    bytes: *const u8,
    count: usize,
) -> hk_status {
    guard(|| {
        // SAFETY: the rules for pointers.
        let bytes = unsafe { array("bytes", bytes, count) }?;
        hk_world::run(world, |world| Ok(world.restore(bytes)?))
    })
}

/// A fingerprint of the state, which shows whether two peers are in step.
#[unsafe(no_mangle)]
pub extern "C" fn hk_hash(
    world: Option<&hk_world>,
    result: Option<&mut MaybeUninit<u64>>,
) -> hk_status {
    give(result, || Ok(engine(world)?.hash()))
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use hordekeep::{Config, Level};

    use super::*;
    use crate::boundary::hk_last_error;

    #[test]
    fn a_panic_becomes_a_status_and_the_world_is_refused_from_then_on() {
        let make = |on| World::with_execution(Level::from_text("...")?, Config::default(), on);
        let mut world = hk_world::new(2, make).ok().unwrap();
        assert_eq!(hk_step(Some(&mut world)), hk_status::Ok);

        let status = edit(Some(&mut world), |world| panic!("tick {}", world.tick()));
        // SAFETY: no call has failed since.
        let message = unsafe { CStr::from_ptr(hk_last_error()) };
        assert_eq!(status, hk_status::Panic);
        assert_eq!(message, c"a fault in hordekeep: tick 1");

        assert_eq!(hk_step(Some(&mut world)), hk_status::Panic);
        let mut hash = MaybeUninit::uninit();
        assert_eq!(hk_hash(Some(&world), Some(&mut hash)), hk_status::Panic);
        hk_world_free(Some(Box::new(world)));
    }
}
