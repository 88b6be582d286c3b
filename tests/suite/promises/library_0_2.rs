//! What release 0.2.0 added to the library.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::AddAssign;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hordekeep::*;

type Place = [f32; 2];

items! { World {
    restore: fn(&mut World, &[u8]) -> Result<()>,
    cast: fn(&World, Place, Vec2) -> Option<Hit>,
    cast_where: fn(&World, Place, Vec2, fn(MonsterId) -> bool) -> Option<Hit>,
    slide: fn(&World, Place, Vec2, f32) -> Vec2,
    push: fn(&mut World, MonsterId, Place) -> Result<()>,
    face: fn(&mut World, MonsterId, f32) -> Result<()>,
    set_speed_scale: fn(&mut World, MonsterId, f32) -> Result<()>,
    set_kind: fn(&mut World, MonsterId, KindId) -> Result<()>,
    set_round: fn(&mut World, MonsterId, Vec<Place>) -> Result<()>,
    tile: fn(&World, i32, i32) -> Tile,
    set_tile: fn(&mut World, i32, i32, Tile) -> Result<()>,
    floor_tiles: fn(&World) -> usize,
    nearest_floor: fn(&World, i32, i32) -> [i32; 2],
    graph_node_count: fn(&World) -> usize,
    graph_neighbours: fn(&World, i32, i32) -> Option<Vec<[i32; 2]>>,
    exact_position: fn(&World, PlayerId) -> Option<[f64; 2]>,
    exact_goal: fn(&World, MonsterId) -> Option<[f64; 2]>,
    route_waits: fn(&World) -> &[u64],
    count_work_by_kind: fn(&mut World, bool),
    record_spans: fn(&mut World, bool),
    spans: fn(&World) -> &[Span],
}}
iterators! { World {
    monsters_in_circle(Vec2::ZERO, 1_f32): Iterator<Item = MonsterView>,
    monsters_in_rect(Vec2::ZERO, [1_f32; 2]): Iterator<Item = MonsterView>,
    waypoints(): ExactSizeIterator<Item = Vec2>,
    exact_waypoints(): ExactSizeIterator<Item = [f64; 2]>,
    state_counts(): ExactSizeIterator<Item = (State, usize)>,
}}
fields! { MonsterView {
    id: MonsterId, kind: KindId, user_data: u64, position velocity: Vec2, facing: f32, state: State,
}}
fields! { MonsterInfo { sense: Sense, } }
variants!(Sense from 0: Nothing Sight Smell Hearsay);
items! { Sense { name: fn(Sense) -> &'static str, } }
fields! { Hit { at: Vec2, monster: Option<MonsterId>, tile: Option<[i32; 2]>, } }
fields! { Event { user_data: u64, } }
items! { Event { exact_at: fn(&Event) -> [f64; 2], } }
variants!(EventKind from 6: GaveUp);
variants!(State from 10: Swarm);

items! { MonsterId { to_bits: fn(MonsterId) -> u64, from_bits: fn(u64) -> MonsterId, } }
items! { PlayerId { to_bits: fn(PlayerId) -> u64, from_bits: fn(u64) -> PlayerId, } }

fields! { Kind { swarms leash touch loyalty mass: f32, returns: bool, } }
fields! { Execution { instruction_set: Option<InstructionSet>, } }
variants!(InstructionSet from 0: Scalar Avx2 Avx512 Neon Simd128);
items! { InstructionSet {
    name: fn(InstructionSet) -> &'static str,
    is_available: fn(InstructionSet) -> bool,
}}

items! { Level {
    from_tiles: fn(usize, usize, fn(usize, usize) -> Tile) -> Result<Level>,
    from_bytes: fn(&[u8]) -> Result<Level>,
    from_bytes_with: fn(&[u8], &LoadOptions) -> Result<Level>,
    from_pack: fn(&str, &LoadOptions, fn(&str) -> Option<Vec<u8>>) -> Result<Level>,
    tile: fn(&Level, i32, i32) -> Tile,
    area_sizes: fn(&Level) -> Vec<usize>,
    markers: fn(&Level) -> &[Marker],
    rooms: fn(&Level) -> &[[i32; 4]],
}}
fields! { LoadOptions { water cover: Option<String>, } }
fields! { Marker { name class layer: String, position: Vec2, } }
variants!(Tile from 0: Floor Wall Water Cover);
items! { files {
    read_bytes: fn(PathBuf, u64) -> Result<Vec<u8>>,
    read_text: fn(PathBuf, u64) -> Result<String>,
}}

items! { TickProfile {
    serial_time: fn(&TickProfile, Phase) -> Duration,
    busy_time: fn(&TickProfile, Phase) -> Duration,
    idle_time: fn(&TickProfile, Phase) -> Duration,
    tasks: fn(&TickProfile, Phase) -> usize,
    overhead: fn(&TickProfile) -> Duration,
    counters_by_kind: fn(&TickProfile) -> &[Counters],
}}
fields! { Counters { field_tiles: u64, } }
fields! { Span { phase: Phase, worker: usize, start end: Instant, } }

items! { Scenario {
    map_file: fn(&Scenario) -> Option<&Path>,
    crowd_monsters: fn(&Scenario) -> Option<usize>,
    placed_monsters: fn(&Scenario) -> usize,
    marked_monsters: fn(&Scenario) -> Result<usize>,
    largest_crowd: fn(usize) -> usize,
    parse_count: fn(&str) -> Option<u64>,
}}
items! { Simulation {
    add_monsters: fn(&mut Simulation, usize) -> Result<()>,
    random_place: fn(&Simulation) -> Vec2,
    scenario_name: fn(&Simulation) -> &str,
    scenario_ticks: fn(&Simulation) -> u32,
    workload: fn(&Simulation) -> &BTreeMap<String, String>,
}}
iterators! { Simulation { noises(): Iterator<Item = (Vec2, f32)>, } }

const _: () = {
    use limits::*;
    assert!(SLIDE >= 32_768_f32 && PUSH_SPEED >= 30_f32 && SPEED_SCALE >= 100_f32);
    assert!(ROUND_STOPS >= 4_096_usize && MARKERS >= 1_000_000_usize);
};

traits!(Tile Sense InstructionSet: Copy + Debug + Eq + Hash);
traits!(Tile Sense: serde::Serialize + serde::de::DeserializeOwned);
traits!(MonsterView Hit: Copy + Debug + PartialEq + Send + Sync);
traits!(Marker: Clone + Debug + PartialEq + Send + Sync);
traits!(Span: Copy + Debug + Send + Sync);
traits!(Counters: AddAssign);
