//! How the steering forces are weighed. Both engines read these, each in its own arithmetic.
//!
//! Lengths are in units, and speeds in units a tick. Steering works in 16 bits, where a share or a
//! part of a unit vector is counted in 32,768ths, and a bend in [`BEND`]ths.

use std::ops::{Add, Div};

use glam::Vec2;

use crate::base::Random;
use crate::grid::{TILE, TILES, angle};
use crate::limits;
use crate::model::{Gait, KindParams, TICKS_PER_SECOND};
use crate::simd::{Floats, Simd};

const fn share(share: f32) -> i16 {
    (share * 32_768.0 + 0.5) as i16
}

/// A bend of one step aside for each step ahead.
pub const BEND: i16 = 4_096;

/// No scale takes a speed past this.
pub const FASTEST: f32 = limits::SPEED * TILES / TICKS_PER_SECOND as f32;
/// The longest step of a monster that is knocked back. Collision, the index and the 16 bits of a
/// velocity all count on a step being under half a tile.
pub const FASTEST_PUSHED: f32 = limits::PUSH_SPEED * TILES / TICKS_PER_SECOND as f32 * 0.999;
const _: () = assert!(FASTEST < FASTEST_PUSHED && FASTEST_PUSHED < 0.5 * TILES);
/// How many ticks a knock-back lasts.
pub const PUSH_TICKS: u8 = 24;

/// Velocity changes by at most this share of `run_speed` in a tick.
pub const ACCELERATION: i16 = share(0.3);
/// Near its aim a monster covers `1 >> APPROACH_SHIFT` of the rest each tick. A pace that falls smoothly to
/// nothing lets it settle against a push, where a sudden stop would make it tremble.
pub const APPROACH_SHIFT: i32 = 1;
/// A monster that walks or runs to a point stops this far from it.
pub const STOP_SHORT: i32 = TILE / 10;
/// Turning and circling count the distance to the aim in steps of `1 << ROUGH_SHIFT` units.
pub const ROUGH_SHIFT: i32 = 8;
/// A monster does not turn toward an aim that is fewer rough steps away than this.
pub const NEAREST_TO_FACE: i16 = ((TILE / 32) >> ROUGH_SHIFT) as i16;
/// A surrounding monster covers a fifth of the arc to its place each tick. This is its speed for
/// each step of angle and each rough step of distance.
pub const CIRCLING: f32 = -0.2 * angle::RADIANS_PER_STEP * (1 << ROUGH_SHIFT) as f32;
/// A surrounding monster circles to its place once it is this far outside its reach.
const CIRCLING_BAND: f32 = 2.0 * TILES;

/// The share of an overlap by which each body moves in a tick.
pub const PUSH: f32 = 0.1;
/// A deeper overlap pushes no harder. A runner can then pass a body that has no room to step aside,
/// instead of driving it ahead.
pub const DEEPEST: f32 = 0.3 * TILES;
/// A longer sum of pushes is shortened to this along either axis, so that it fits 16 bits.
pub const HARDEST_PUSH: f32 = 16_384.0;
/// A monster slows as those ahead of it in its queue overlap it, and stops when they push this hard.
pub const FULL_PRESS: i16 = (0.15 * TILES * PUSH) as i16;
/// The share of its pace that a queueing monster keeps is `32 * (FULL_PRESS - press) * (1 + PACE_GAIN)`.
/// The factor is split so that each step fits 16 bits.
pub const PACE_GAIN: i16 = share(1_024.0 / FULL_PRESS as f32 - 1.0);
/// A walker puts up with this much more before it slows, so that a busy door keeps flowing.
pub const WALKER_TOLERANCE: i16 = (0.27 * TILES * PUSH) as i16;
/// A walker keeps this share of its pace in any queue.
pub const CRAWL: i16 = share(0.05);
/// The most that pushes move a walker along either axis, as a share of its pace, so that no crowd
/// can pin one to a wall.
pub const WALKER_JOSTLE: i16 = share(0.6);
/// The most that bodies outside its queue hold a monster back, as a share of its pace.
pub const SETBACK: i16 = share(0.1);
/// How sharply a monster veers to its right when such bodies are in its way.
const KEEP_RIGHT: f32 = 0.6;
/// The push against a monster at which its veer reaches [`KEEP_RIGHT`].
pub const FULL_VEER: i16 = (0.3 * TILES * PUSH) as i16;
/// A veer's bend is this share of twice the push against the monster.
pub const VEER_GAIN: i16 = share(KEEP_RIGHT * BEND as f32 / (2 * FULL_VEER) as f32);

/// How much of the wanted velocity is mixed into the heading that the feelers follow. It holds
/// them steady while the body stands against a wall.
pub const HEADING_BIAS: i16 = share(0.4);
/// How many feelers a monster has.
pub const FEELERS: u64 = 6;
/// The cosine and the sine of the angle from the heading to each line of two opposite feelers.
pub const FEELER_LINES: [[f32; 2]; 3] = [[1.0, 0.0], [0.5, 0.866_025_4], [0.5, -0.866_025_4]];
/// A feeler along an axis is given this slope, so that nothing is divided by zero.
pub const LEAST_SLOPE: f32 = 1e-6;
/// How sharply the feelers bend a course toward something.
pub const SWERVE: f32 = 0.8 * BEND as f32;
/// How sharply they bend a flight, which has no goal to miss. Much more, and a feeler that
/// flicks past a corner makes a cornered monster tremble.
pub const FLEE_SWERVE: f32 = 1.2 * BEND as f32;

/// The gap that a body keeps from a wall's corner, which absorbs rounding.
pub const SKIN: f32 = 8.0;

/// Taken off each top speed, since rounding may lengthen a step.
pub const SPEED_MARGIN: i16 = 2;
/// Where terrains have speeds, a velocity is first cut to this much over the top speed. A body would
/// otherwise coast for tiles from a road into mud.
pub const OVERSPEED: f32 = SPEED_MARGIN as f32;

/// A kind's top speeds for walking and running, at some scale.
pub fn whole_speeds(params: &KindParams, scale: f32) -> [i16; 2] {
    let whole = |speed: f32| ((speed * scale).min(FASTEST) as i16 - SPEED_MARGIN).max(0);
    [whole(params.walk), whole(params.run)]
}

/// Two bodies whose radii add up to more than this are held apart by more than their pushes.
pub const WIDE_PAIR: f32 = TILES;

/// How near a chaser comes to its target: within its reach, but no deeper into a wide body than it
/// must be to touch it. `radii` are its own and the target's.
pub fn stand_off(params: &KindParams, radii: f32) -> i32 {
    match radii > WIDE_PAIR {
        true => params.reach.max(radii) as i32,
        false => params.reach as i32,
    }
}

/// Nearer than this many rough steps, a surrounding monster circles.
pub fn circling_range(params: &KindParams) -> i32 {
    (params.reach + CIRCLING_BAND) as i32 >> ROUGH_SHIFT
}

/// About `1 / sqrt(x)`, within 0.2% and never more: a guess from the float's bits, and one step of
/// Newton's method. It takes no division, and is the same on every CPU.
#[inline(always)]
pub fn inverse_root<S: Simd>(x: Floats<S>) -> Floats<S> {
    let guess = (x.1.ints(0x5f37_5a86) - (x.as_bits() >> 1)).as_floats();
    guess * (x * -0.5 * (guess * guess) + 1.5)
}

/// Turns the [`inverse_root`] of a bent course's squared length into the share of it that goes
/// ahead. It makes up for the root's error, so that a straight course loses no speed.
pub const STRAIGHTNESS: f32 = BEND as f32 * 32_768.0 * 1.001_7;

/// The push on a body that lies exactly on another, where no direction is "apart".
pub fn unstacking_push(mut random: Random) -> [i32; 2] {
    let way: Vec2 = angle::direction(random.bits() as u16);
    (way * (0.5 * TILES * PUSH)).as_ivec2().to_array()
}

/// The share of a push that moves a body, against one for equal masses.
#[inline(always)]
pub fn share_of_push<T: Copy + Add<Output = T> + Div<Output = T>>(own_mass: T, other_mass: T) -> T {
    (other_mass + other_mass) / (own_mass + other_mass)
}

/// A monster queues only behind those whose rank and speed class are no lower than its own, and
/// pushes past the rest. There are this many of each.
pub const RANKS: i32 = 32;
pub const SPEED_CLASSES: i32 = 16;

/// Standers and walkers rank by their gait. This is the rank of a kind's runners, which is above
/// those. It is higher for a shorter reach, which has to get to the front.
pub fn running_rank(params: &KindParams) -> i32 {
    // Past this, four tiles of reach make one rank.
    const LONG: i32 = 15;
    const _: () = assert!(RANKS - 1 - LONG - (limits::RANGE as i32 - LONG) / 4 == Gait::Run as i32);
    let tiles = (params.reach / TILES) as i32;
    RANKS - 1 - tiles.min(LONG + (tiles - LONG) / 4)
}
