//! The library of release 0.1.0.

use std::fmt::Debug;
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bytemuck::NoUninit;
use hordekeep::*;
use serde::{Serialize, de::DeserializeOwned};

type Place = [f32; 2];

items! { World {
    new: fn(Level, Config) -> Result<World>,
    with_execution: fn(Level, Config, Execution) -> Result<World>,
    from_snapshot: fn(&[u8], Execution) -> Result<World>,
    to_snapshot: fn(&World) -> Vec<u8>,
    hash: fn(&World) -> u64,
    check: fn(&World) -> Result<()>,
    config: fn(&World) -> &Config,
    execution: fn(&World) -> &Execution,
    prepare: fn(&mut World),
    step: fn(&mut World),
    advance: fn(&mut World, Duration) -> Advance,
    tick: fn(&World) -> u32,
    events: fn(&World) -> &[Event],
    profile: fn(&World) -> &TickProfile,
    kind_id: fn(&World, &str) -> Option<KindId>,
    spawn: fn(&mut World, KindId, Place, f32) -> Result<MonsterId>,
    despawn: fn(&mut World, MonsterId) -> Result<()>,
    set_user_data: fn(&mut World, MonsterId, u64) -> Result<()>,
    order: fn(&mut World, MonsterId, Place) -> Result<()>,
    alert: fn(&mut World, MonsterId, PlayerId) -> Result<()>,
    stun: fn(&mut World, MonsterId, f32) -> Result<()>,
    teleport: fn(&mut World, MonsterId, Place) -> Result<()>,
    make_noise: fn(&mut World, Place, f32) -> Result<()>,
    monster: fn(&World, MonsterId) -> Option<MonsterInfo>,
    monsters: fn(&World) -> &Monsters,
    monster_count: fn(&World) -> usize,
    route_of: fn(&World, MonsterId) -> Vec<Vec2>,
    trail_of: fn(&World, MonsterId) -> Vec<(Vec2, f32)>,
    waiting_for_route: fn(&World) -> usize,
    add_player: fn(&mut World, Place) -> Result<PlayerId>,
    move_player: fn(&mut World, PlayerId, Vec2) -> Result<()>,
    remove_player: fn(&mut World, PlayerId) -> Result<()>,
    player_count: fn(&World) -> usize,
    player_position: fn(&World, PlayerId) -> Option<Vec2>,
    map_size: fn(&World) -> [usize; 2],
    is_wall: fn(&World, i32, i32) -> bool,
    set_wall: fn(&mut World, i32, i32, bool) -> Result<()>,
    rays_are_clear: fn(&World, Vec<(Place, Place)>) -> Result<Vec<bool>>,
    routes: fn(&World, Vec<(Place, Place)>) -> Result<Vec<Option<Vec<Vec2>>>>,
}}
iterators! { World { players(): Iterator<Item = (PlayerId, Vec2)>, } }
items! { Monsters {
    ids: fn(&Monsters) -> &[MonsterId],
    user_data: fn(&Monsters) -> &[u64],
    kinds: fn(&Monsters) -> &[KindId],
    positions: fn(&Monsters) -> &[Vec2],
    velocities: fn(&Monsters) -> &[Vec2],
    facings: fn(&Monsters) -> &[f32],
    states: fn(&Monsters) -> &[State],
}}
iterators! { Monsters { interpolated(0_f32): ExactSizeIterator<Item = Vec2>, } }
fields! { MonsterInfo {
    kind: KindId, user_data: u64, position velocity: Vec2, facing: f32, state: State,
    target: Option<Target>, last_detected goal: Option<Vec2>, is_waiting: bool,
}}
fields! { Advance { ticks: u32, fraction: f32, } }
fields! { Event { kind: EventKind, monster: MonsterId, target: Option<Target>, at: Vec2, } }
variants!(EventKind from 0: Spotted Lost Guess Arrived Attack Fire);
items! { EventKind { name: fn(EventKind) -> &'static str, } }
variants!(State from 0: Patrol Idle Chase Track Search Confused Watch Flee Investigate Stunned);
items! { State { ALL: &[State], name: fn(State) -> &'static str, is_alert: fn(State) -> bool, } }

items! { MonsterId { number: fn(MonsterId) -> u64, } }
items! { PlayerId { number: fn(PlayerId) -> u64, } }
items! { KindId { index: fn(KindId) -> usize, } }
items! { Target { Player: fn(PlayerId) -> Target, Monster: fn(MonsterId) -> Target, } }
// A game may match on a target with no other arm.
const _: fn(Target) = |(Target::Player(_) | Target::Monster(_))| ();
// Places come out as this version of glam's.
const _: fn(Vec2) -> glam::Vec2 = |place| place;

fields! { Config { seed: u64, trail_life: f32, kinds: Vec<Kind>, } }
fields! { Execution { threads: Threads, simd: bool, engine: Engine, } }
items! { Execution { simd_name: fn(&Execution) -> &'static str, } }
items! { Threads { Current: Threads, One: Threads, Pool: fn(Arc<rayon::ThreadPool>) -> Threads, } }
variants!(Engine from 0: Fast Reference);

items! { Kind {
    skeleton: fn() -> Kind,
    imp: fn() -> Kind,
    archer: fn() -> Kind,
    named: fn(Kind, String) -> Kind,
    validate: fn(&Kind) -> Result<()>,
}}
fields! { Kind {
    name faction: String, personality: Personality, pursuit: Pursuit, guess: Guess,
    roams surround leaves_trail: bool, hunts fears: Option<Vec<String>>,
    fov sight smell hearing walk_speed run_speed turn_rate radius feeler flee_feeler reach cooldown
    look_time patrol_range flee_distance distress_time shares_alert keep_distance: f32,
}}
variants!(Personality from 0: Aggressive Shy);
variants!(Pursuit from 0: LastDetected AlertLevel);
variants!(Guess from 0: Nearest Extrapolate None);

items! { Level {
    dungeon: fn(u64, usize) -> Result<Level>,
    from_fn: fn(usize, usize, fn(usize, usize) -> bool) -> Result<Level>,
    from_text: fn(&str) -> Result<Level>,
    load: fn(PathBuf) -> Result<Level>,
    load_with: fn(PathBuf, &LoadOptions) -> Result<Level>,
    with_waypoints: fn(Level, Vec<Place>) -> Result<Level>,
    width: fn(&Level) -> usize,
    height: fn(&Level) -> usize,
    floor_tiles: fn(&Level) -> usize,
    is_wall: fn(&Level, i32, i32) -> bool,
    notes: fn(&Level) -> &[String],
    warnings: fn(&Level) -> &[String],
}}
fields! { LoadOptions { walls level: Option<String>, } }

items! { TickProfile {
    time: fn(&TickProfile, Phase) -> Duration,
    total: fn(&TickProfile) -> Duration,
    counters: fn(&TickProfile) -> &Counters,
}}
fields! { Counters { sight_rays smell_rays feeler_rays crumbs path_searches decisions: u64, } }
items! { Phase { ALL: &[Phase], name: fn(Phase) -> &'static str, } }

items! { Scenario {
    built_in: fn(&str) -> Result<Scenario>,
    load: fn(PathBuf) -> Result<Scenario>,
    parse: fn(PathBuf, &str) -> Result<Scenario>,
    with: fn(&Scenario, Vec<(String, String)>) -> Result<Scenario>,
    name: fn(&Scenario) -> &str,
    warmup: fn(&Scenario) -> u32,
    ticks: fn(&Scenario) -> u32,
    level: fn(&Scenario) -> Result<Level>,
}}
const _: fn() -> Option<(&'static str, &'static str)> = || Scenario::built_in_files().next();
items! { Simulation {
    new: fn(&Scenario, Execution) -> Result<Simulation>,
    from_snapshot: fn(&[u8], Execution) -> Result<Simulation>,
    to_snapshot: fn(&Simulation) -> Vec<u8>,
    step: fn(&mut Simulation) -> Result<()>,
    script_time: fn(&Simulation) -> Duration,
    world: fn(&Simulation) -> &World,
    world_mut: fn(&mut Simulation) -> &mut World,
    take_player: fn(&mut Simulation) -> Option<PlayerId>,
    notes: fn(&Simulation) -> &[String],
    warnings: fn(&Simulation) -> &[String],
}}

items! { Error { kind: fn(&Error) -> ErrorKind, } }
variants!(ErrorKind from 0: Invalid Stale Io);
const _: fn(Result<(), u8>) -> std::result::Result<(), u8> = |result| result;

// A limit may rise, and never falls.
const _: () = {
    use limits::*;
    assert!(TICKS_PER_SECOND == 60_u32 && TICKS >= 2_000_000_000_u32);
    assert!(MAP_SIDE >= 16_384_u32 && OFF_MAP >= 8_000_u32 && DUNGEON_FLOOR >= 100_000_000_usize);
    assert!(MONSTERS >= 8_000_000_usize && PLAYERS >= 1_000_000_usize);
    assert!(KINDS >= 64_usize && FACTIONS >= 32_usize);
    assert!(RANGE >= 64_f32 && SPEED >= 20_f32 && FEELER >= 2_f32);
    assert!(DURATION >= 3_600_f32 && TRAIL_LIFE >= 60_f32);
    assert!(LEVEL_FILE_BYTES >= 300_u64 << 20 && UNPACKED_BYTES >= 256_u64 << 20);
    assert!(LINKED_FILES >= 4_096_usize && NESTING >= 127_usize);
    assert!(SCENARIO_FILE_BYTES >= 32_u64 << 20);
};

traits!(World Simulation Execution Threads: Clone + Debug + Send + Sync + Unpin);
traits!(Level LoadOptions Config Kind Monsters TickProfile Scenario Error:
    Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
traits!(MonsterInfo Advance Event Counters ErrorKind Engine Personality Pursuit Guess:
    Copy + Debug + PartialEq + Send + Sync);
traits!(Config Kind: PartialEq);
traits!(LoadOptions Counters Error ErrorKind Engine Personality Pursuit Guess: Eq);
traits!(State Phase: Copy + Debug + Eq + Hash);
traits!(MonsterId PlayerId KindId Target EventKind: Copy + Debug + Ord + Hash);
traits!(Config Execution Threads Engine LoadOptions Monsters TickProfile Counters: Default);
traits!(Kind Personality Pursuit Guess State EventKind Target MonsterId PlayerId:
    Serialize + DeserializeOwned);
traits!(MonsterId PlayerId KindId State: NoUninit);
traits!(Target: From<MonsterId> + From<PlayerId>);
traits!(Error: std::error::Error);
