//! How the steering forces are weighed. Both engines read these, each in its own arithmetic.
//!
//! Lengths are in units, and speeds in units a tick.

use std::ops::{Add, Div};

use glam::Vec2;

use crate::base::Random;
use crate::grid::TILE;
use crate::limits;
use crate::model::{Gait, KindParams, TICKS_PER_SECOND};

const TILES: f32 = TILE as f32;

/// No scale takes a speed past this.
pub const FASTEST: f32 = limits::SPEED * TILES / TICKS_PER_SECOND as f32;
/// The longest step of a monster that is knocked back. Collision, the index and the 16 bits of a
/// velocity all count on a step being under half a tile.
pub const FASTEST_PUSHED: f32 = limits::PUSH_SPEED * TILES / TICKS_PER_SECOND as f32 * 0.999;
const _: () = assert!(FASTEST < FASTEST_PUSHED && FASTEST_PUSHED < 0.5 * TILES);
/// How many ticks a knock-back lasts.
pub const PUSH_TICKS: u8 = 24;

/// Velocity changes by at most this share of `run_speed` in a tick.
pub const ACCELERATION: f32 = 0.3;
/// Near its aim a monster covers this share of the rest each tick. A pace that falls smoothly to
/// nothing lets it settle against a push, where a sudden stop would make it tremble.
pub const APPROACH: f32 = 0.5;
/// A monster that walks or runs to a point stops this far from it.
pub const STOP_SHORT: f32 = 0.1 * TILES;
/// It does not turn toward an aim nearer than this.
pub const TOO_NEAR_TO_FACE: f32 = TILES / 32.0;
/// A surrounding monster covers this share of the arc to its place each tick.
pub const CIRCLING: f32 = 0.2;
/// A surrounding monster circles to its place once it is this far outside its reach.
pub const CIRCLING_BAND: f32 = 2.0 * TILES;

/// The share of an overlap by which each body moves in a tick.
pub const PUSH: f32 = 0.1;
/// A deeper overlap pushes no harder. A runner can then pass a body that has no room to step aside,
/// instead of driving it ahead.
pub const DEEPEST: f32 = 0.3 * TILES;
/// A monster slows as those ahead of it in its queue overlap it, and stops at this much overlap.
pub const FULL_PRESS: f32 = 0.15 * TILES;
/// A walker puts up with this much more before it slows, so that a busy door keeps flowing.
pub const WALKER_TOLERANCE: f32 = 0.27 * TILES;
/// A walker keeps this share of its pace in any queue.
pub const CRAWL: f32 = 0.05;
/// The most that pushes move a walker along either axis, as a share of its pace, so that no crowd
/// can pin one to a wall.
pub const WALKER_JOSTLE: f32 = 0.6;
/// The most that bodies outside its queue hold a monster back, as a share of its pace.
pub const SETBACK: f32 = 0.1;
/// How sharply a monster veers to its right when such bodies are in its way.
pub const KEEP_RIGHT: f32 = 0.6;
/// It veers that sharply at this much overlap.
pub const FULL_VEER: f32 = 0.3 * TILES;

/// How much of the wanted velocity is mixed into the heading that the feelers follow. It holds
/// them steady while the body stands against a wall.
pub const HEADING_BIAS: f32 = 0.4;
/// How many feelers a monster has.
pub const FEELERS: u64 = 6;
/// The sine of the 60 degrees between two feelers.
pub const SIN_60: f32 = 0.866_025_4;
/// A feeler along an axis is given this slope, so that nothing is divided by zero.
pub const LEAST_SLOPE: f32 = 1e-6;
/// How sharply the feelers bend a course toward something.
pub const SWERVE: f32 = 0.8;
/// How sharply they bend a flight, which has no goal to miss. Much more, and a feeler that
/// flicks past a corner makes a cornered monster tremble.
pub const FLEE_SWERVE: f32 = 1.2;

/// The gap that a body keeps from a wall's corner, which absorbs rounding.
pub const SKIN: f32 = 8.0;

/// The push on a body that lies exactly on another, where no direction is "apart".
pub fn unstacking_push(mut random: Random) -> [i32; 2] {
    let way: Vec2 = crate::grid::angle::direction(random.bits() as u16);
    (way * (0.5 * TILES)).as_ivec2().to_array()
}

/// The share of a push that moves a body, against one for equal masses.
#[inline(always)]
pub fn share_of_push<T: Copy + Add<Output = T> + Div<Output = T>>(own_mass: T, other_mass: T) -> T {
    (other_mass + other_mass) / (own_mass + other_mass)
}

/// A monster queues only behind those of its own rank or a higher one, and pushes past the rest.
/// Standers and walkers rank by their gait. This is the rank of a kind's runners, which is above
/// those. It is higher for a shorter reach, which has to get to the front.
pub fn running_rank(params: &KindParams) -> i32 {
    Gait::Run as i32 + limits::RANGE as i32 - (params.reach / TILES) as i32
}
