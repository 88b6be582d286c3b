//! The field and the walls round each runner's tile, with one runner in each SIMD lane.

use super::SIDES;
use crate::grid::{Points, TilePos, Walls};
use crate::simd::{Ints, Mask, Simd};

/// How far to either side a runner looks for the walls between which it has its aisle, in tiles.
const AISLE_SPAN: i32 = 5;
/// The fall to a tile that is wall, or that the flood has not settled. It is below any other.
pub const CLOSED: i32 = -STEEPEST_FALL - 1;
/// Falls are cut to this, so that their sums cannot overflow. Only a new door has one so steep.
const STEEPEST_FALL: i32 = 1 << 24;

/// A value for each of three by three tiles, row by row.
pub type Nine<S> = [Ints<S>; 9];

/// The step from the middle of [`Nine`] tiles to one of them.
#[inline(always)]
pub const fn step_to(index: usize) -> TilePos {
    TilePos::new(index as i32 % 3 - 1, index as i32 / 3 - 1)
}

/// The place of a step's tile among [`Nine`].
#[inline(always)]
pub fn index_of<S: Simd>(step: Points<S>) -> Ints<S> {
    (step.y << 1) + step.y + step.x + 4
}

pub struct Around<S: Simd> {
    /// How much nearer to the goal each tile is, or [`CLOSED`].
    falls: Nine<S>,
    /// The walls within [`AISLE_SPAN`] on both axes, a bit a tile from the left.
    rows: [Ints<S>; 2 * AISLE_SPAN as usize + 1],
    /// The middle five by five of those, row by row.
    window: Ints<S>,
    /// The greatest fall for each tile walked, which is about what a step costs here. It is positive.
    pub steepest: Ints<S>,
}

impl<S: Simd> Around<S> {
    /// `distances` are a flood's, and are negative where it has none.
    #[inline(always)]
    pub fn read(walls: &Walls, tile: Points<S>, distance: Ints<S>, distances: Nine<S>) -> Self {
        let (zero, left) = (tile.x.1.ints(0), tile.x - AISLE_SPAN);
        let mut this = Self {
            falls: distances,
            rows: [zero; _],
            window: zero,
            steepest: zero + 1,
        };
        // A row beyond the border is hidden by the border, so it may read as anything.
        let mut offset = walls.byte_offsets(left, tile.y - AISLE_SPAN);
        for row in &mut this.rows {
            *row = offset.gather_bytes(walls.bytes()) >> (left & 7);
            offset = offset + walls.row_bytes();
        }
        for down in -2..3 {
            let tiles = (this.row(down) >> (AISLE_SPAN - 2)) & 0b11111;
            this.window = this.window | tiles << (5 * (down + 2));
        }
        for (index, to) in distances.into_iter().enumerate() {
            let is_closed = to.is_negative() | this.has_wall(step_to(index));
            let fall = (distance - to).max(-STEEPEST_FALL).min(STEEPEST_FALL);
            this.falls[index] = is_closed.select_ints(CLOSED, fall);
        }
        for side in SIDES {
            let corner = side + side.perp();
            let past_corner = this.fall_a_tile(corner).only(this.cuts_no_corner(corner));
            this.steepest = this.steepest.max(this.fall(side)).max(past_corner);
        }
        this
    }

    /// The [`Self::fall`] of a diagonal step, over its length.
    #[inline(always)]
    pub fn fall_a_tile(&self, corner: TilePos) -> Ints<S> {
        (self.fall(corner) * 45) >> 6
    }

    /// Whether a diagonal step passes the corner of a tile that is much slower than the runner's tile. On
    /// even ground, a diagonal step falls as far as its two steps along the axes do together.
    #[inline(always)]
    pub fn passes_slow_corner(&self, corner: TilePos) -> Mask<S> {
        let sides = self.fall(corner.with_x(0)) + self.fall(corner.with_y(0));
        self.fall(corner).gt(sides + (self.steepest >> 1))
    }

    /// Whether the ground changes anywhere among the nine tiles.
    #[inline(always)]
    pub fn is_rough(&self) -> Mask<S> {
        let mut is_rough = self.is_uneven(TilePos::X) | self.is_uneven(TilePos::Y);
        for side in SIDES {
            let corner = side + side.perp();
            let [a, b, both] = [self.fall(side), self.fall(side.perp()), self.fall(corner)];
            let is_open = a.min(b).min(both).gt(CLOSED);
            is_rough = is_rough | is_open & (both - a - b).max(a + b - both).gt(self.steepest);
        }
        is_rough
    }

    /// Whether the ground changes along an axis, so that the falls to either side do not agree.
    #[inline(always)]
    pub fn is_uneven(&self, axis: TilePos) -> Mask<S> {
        let (back, on) = (self.fall(-axis), self.fall(axis));
        back.min(on).gt(CLOSED) & (back + on).lt(-(self.steepest >> 1))
    }

    #[inline(always)]
    fn row(&self, down: i32) -> Ints<S> {
        self.rows[(down + AISLE_SPAN) as usize]
    }

    /// How much nearer to the goal a neighbouring tile is, or [`CLOSED`].
    #[inline(always)]
    pub fn fall(&self, step: TilePos) -> Ints<S> {
        self.falls[(4 + 3 * step.y + step.x) as usize]
    }

    /// [`Self::fall`] for a step of each lane's own.
    #[inline(always)]
    pub fn fall_along(&self, step: Points<S>) -> Ints<S> {
        let (wanted, mut fall) = (index_of(step), self.falls[0]);
        for index in 1..9 {
            fall = wanted.eq(index as i32).select_ints(self.falls[index], fall);
        }
        fall
    }

    #[inline(always)]
    fn has_wall(&self, offset: TilePos) -> Mask<S> {
        (self.window << (31 - (12 + 5 * offset.y + offset.x))).is_negative()
    }

    /// Whether the tile on one side of a neighbouring tile is wall.
    #[inline(always)]
    pub fn has_wall_beside(&self, step: Points<S>, side: TilePos) -> Mask<S> {
        (self.window).has_bit((step.y << 2) + step.y + step.x + (12 + 5 * side.y + side.x))
    }

    /// Whether a step to a neighbouring tile passes no corner of wall.
    #[inline(always)]
    pub fn cuts_no_corner(&self, step: TilePos) -> Mask<S> {
        !(self.has_wall(step.with_x(0)) | self.has_wall(step.with_y(0)))
    }

    /// How many tiles to the left and to the right of a step along an axis are floor both before
    /// and after the step, up to [`AISLE_SPAN`].
    #[inline(always)]
    pub fn room_beside(&self, ahead: Points<S>) -> [Ints<S>; 2] {
        let (simd, is_level) = (ahead.x.1, ahead.y.eq(0));
        let two_columns = simd.ints(1) << (ahead.x + AISLE_SPAN) | 1 << AISLE_SPAN;
        let two_rows = self.row(0) | ahead.y.is_negative().select_ints(self.row(-1), self.row(1));
        let mut rooms = [simd.ints(0); 2];
        for (room, sign) in rooms.iter_mut().zip([-1, 1]) {
            let mut walls = simd.ints(0);
            for tiles in 1..AISLE_SPAN + 1 {
                let in_row = two_rows & 1 << (AISLE_SPAN + sign * tiles);
                walls = walls | is_level.select_ints(self.row(sign * tiles) & two_columns, in_row);
                *room = *room + simd.ints(1).only(walls.eq(0));
            }
        }
        let ([before, after], is_right_after) = (rooms, ahead.x.gt(ahead.y));
        [
            is_right_after.select_ints(before, after),
            is_right_after.select_ints(after, before),
        ]
    }
}
