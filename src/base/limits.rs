//! The largest values that the engine accepts. Past one, a call returns an error, unless its own
//! documentation says that it caps the value.
//!
//! A later release may raise a limit. It adds or lowers one only to refuse what would be read
//! wrongly or exhaust memory.

/// Tiles along either side of a map.
pub const MAP_SIDE: u32 = 16_384;
/// How far outside the largest map a player may be put, in tiles.
pub const OFF_MAP: u32 = 8_000;
/// Monsters alive at once.
pub const MONSTERS: usize = 8_000_000;
/// Players alive at once.
pub const PLAYERS: usize = 1_000_000;
/// Kinds in one world.
pub const KINDS: usize = 64;
/// Factions in one world, the players' included.
pub const FACTIONS: usize = 32;
/// Terrains in one world, beside floor, wall, water and cover.
pub const TERRAINS: usize = 16;
/// The share of its pace that a body has on the quickest terrain.
pub const TERRAIN_SPEED: f32 = 2.0;
/// Ways of moving in one world, the plain one included. Two kinds move alike if they cross the same
/// terrains, and need gaps of as many tiles.
pub const FOOTINGS: usize = 16;
/// Goals of one swarm field. Past this it leaves out raided tiles, from the bottom of the map up, and
/// then the newest monsters.
pub const SWARM_GOALS: usize = 1 << 20;
/// A monster's radius, in tiles.
pub const RADIUS: f32 = 2.0;
/// Any sense, reach or loudness, in tiles.
pub const RANGE: f32 = 64.0;
/// One step of [`World::slide`](crate::World::slide), in tiles. A longer one is cut to this.
pub const SLIDE: f32 = 32_768.0;
/// A monster's speed, in tiles a second.
pub const SPEED: f32 = 20.0;
/// The speed of a monster that is knocked back, in tiles a second. A harder push is no error, but
/// counts as this.
pub const PUSH_SPEED: f32 = 30.0;
/// What a monster's speeds may be multiplied by.
pub const SPEED_SCALE: f32 = 100.0;
/// A feeler's length, in tiles.
pub const FEELER: f32 = 2.0;
/// A cooldown, a look around, a distress time or a stun, in seconds.
pub const DURATION: f32 = 3_600.0;
/// Stops in one monster's round.
pub const ROUND_STOPS: usize = 4_096;
/// Tiles round its goal that are searched for a commanded monster that must break its way there. If
/// it is further off, it gives up.
pub const BREACH_SEARCH: u32 = 1 << 20;
/// The life of a breadcrumb, in seconds.
pub const TRAIL_LIFE: f32 = 60.0;
/// Ticks in the life of a world: over a year of play.
pub const TICKS: u32 = 2_000_000_000;
/// Floor tiles in a generated dungeon.
pub const DUNGEON_FLOOR: usize = 100_000_000;
/// Bytes in a level file or a `.scen` file: the largest map fits, as text.
pub const LEVEL_FILE_BYTES: u64 = 300 << 20;
/// Files that one level links to. Together they may hold [`LEVEL_FILE_BYTES`].
pub const LINKED_FILES: usize = 4_096;
/// Bytes that a level unpacks to: 4 a cell of each Tiled layer, or 1 a channel of each pixel.
pub const UNPACKED_BYTES: u64 = 256 << 20;
/// Markers in one level.
pub const MARKERS: usize = 1_000_000;
/// Levels of nesting in an XML or JSON level file, or in a scenario.
pub const NESTING: usize = 127;
/// Bytes in a scenario file.
pub const SCENARIO_FILE_BYTES: u64 = 32 << 20;
