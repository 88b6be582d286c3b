//! How far a flood's front advances into a cell of each grade.

use super::STEP;
use super::going::{CLOSED, Costs, Grade, JAM_SHIFT};
use super::jams::{LEVELS, in_jam};

/// The length of a diagonal step over floor.
const DIAGONAL: u32 = 45;
/// The least by which a cell of floor is further than the only neighbour that has reached it. That
/// neighbour may be round a corner, where a body cannot take the diagonal that a point could.
const ROUND_CORNER: u32 = 27;
/// No advance is shorter than this.
pub const LEAST_ADVANCE: u32 = 8;
/// A rise is cut to this, which is more than any step.
const STEEPEST_RISE: u32 = 1 << 12;
/// A body that aims through the corner between two cells runs over one of those cells for about `1 /
/// CLIPPED` of a step.
const CLIPPED: u32 = 12;
const SCALE_SHIFT: u32 = 10;

/// How far a front advances in one step along an axis of floor, by how far it does along the other.
/// This is what makes a front round, where steps of fixed lengths would make it an octagon.
const ADVANCES: [u32; 2 * STEP as usize] = {
    let mut table = [0; 2 * STEP as usize];
    let mut rise = 0;
    while rise <= STEP {
        table[rise as usize] = if 2 * rise < DIAGONAL {
            (4 * (STEP * STEP - rise * rise)).isqrt().div_ceil(2)
        } else {
            DIAGONAL - rise
        };
        rise += 1;
    }
    table
};

/// A grade's cost, with its jam, in the form that a flood needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Price {
    pub step: u32,
    pub toll: u32,
    /// The least advance for a cell's first offer.
    pub first: u32,
    /// Scales a rise to what it would be on floor.
    scale: u16,
    /// The greatest such rise that leaves the [`LEAST_ADVANCE`].
    steepest: u8,
    /// Whether a body can enter it without breaking it.
    pub is_open: bool,
}

impl Price {
    /// The price of floor with no jam. As a constant, it lets the compiler drop the scaling on plain floor.
    pub const FLOOR: Self = Self {
        step: STEP,
        toll: 0,
        first: ROUND_CORNER,
        scale: 1 << SCALE_SHIFT,
        steepest: STEP as u8,
        is_open: true,
    };

    fn new(step: u32, toll: Option<u32>) -> Self {
        let is_enough = |&rise: &u32| ADVANCES[rise as usize] * step / STEP >= LEAST_ADVANCE;
        Self {
            step,
            toll: toll.unwrap_or(0),
            first: ROUND_CORNER * step / STEP + toll.unwrap_or(0),
            scale: ((STEP << SCALE_SHIFT) / step) as u16,
            steepest: (0..=STEP).rfind(is_enough).unwrap_or(0) as u8,
            is_open: toll.is_none(),
        }
    }

    /// The advance along one axis, given the front's rise along the other. The rise is the same on
    /// both sides of a change of terrain, so a way bends there as light does.
    #[inline(always)]
    pub fn advance(self, rise: u32) -> u32 {
        let rise = (rise.min(STEEPEST_RISE) * u32::from(self.scale)) >> SCALE_SHIFT;
        let rise = rise.min(self.steepest.into());
        ADVANCES[rise as usize % ADVANCES.len()] * self.step / STEP + self.toll
    }

    /// The advance of a diagonal step between two cells, the quicker of which takes `beside` for a step.
    pub fn diagonal(self, beside: u32) -> u32 {
        DIAGONAL * self.step / STEP + beside.saturating_sub(self.step) / CLIPPED
    }
}

/// A [`Price`] for every [`Grade`]. That of a closed one means nothing.
#[derive(Clone, Debug)]
pub struct Prices(Box<[Price; 1 << Grade::BITS]>);

impl Default for Prices {
    fn default() -> Self {
        Self(Box::new([Price::default(); _]))
    }
}

impl Prices {
    /// Computes the price of every grade, with each toll capped at `dearest`. Gives a bound on any advance.
    pub fn fill(&mut self, costs: &Costs, dearest: u32) -> u32 {
        let mut longest = 0;
        for (grade, cost) in (0..CLOSED).filter_map(|grade| Some((grade, costs.of(grade)?))) {
            for level in 0..LEVELS {
                let toll = cost.toll.map(|toll| in_jam(toll, level).min(dearest));
                let price = Price::new(in_jam(cost.step, level), toll);
                self.0[usize::from(grade) | (level as usize) << JAM_SHIFT] = price;
                longest = longest.max(price.diagonal(0) + price.toll);
            }
        }
        longest + longest / CLIPPED
    }

    #[inline(always)]
    pub fn of(&self, grade: Grade) -> Price {
        self.0[usize::from(grade)]
    }
}
