//! Lower bounds on the cost of a route, from each node's distance to a few landmarks (ALT).
//!
//! Two nodes are at least as far apart as their distances to a landmark differ. Distances are kept
//! modulo 2^16: a difference taken the short way round the circle is still a lower bound, and a
//! node's distances then fill one cache line. Past half the circle that bound is weak, so a large
//! map is measured in a coarser unit, with each edge rounded down.
//!
//! Doors leave the distances as they are. An edge that is cheaper than the difference across it is
//! a short cut that the landmark does not know, and the sum of such savings comes off its bounds.

use std::array::from_fn;

use super::nodes::{Edge, Nodes, Slot};
use super::{NEAR_SLOTS, TILE_COST, warm};
use crate::grid::TilePos;

/// Landmarks in each area.
pub(super) const COUNT: usize = 32;
/// Savings of up to this never stop a search from using the landmarks.
const USEFUL_SAVINGS: u32 = 64 * TILE_COST;

/// A node's distance to each landmark of its area.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Distances(pub [i16; COUNT]);

#[derive(Clone, Debug, Default)]
pub struct Landmarks {
    /// By slot. Empty if the graph has no landmarks.
    distances: Vec<Distances>,
    /// For each landmark, twice the savings of all short cuts: both directions count.
    pub(super) savings: [i64; COUNT],
    /// A unit of distance is a cost of two to this power.
    shift: u32,
}

/// Bounds the cost from any node to the end of one route, by the landmarks, if there are any, and
/// by the straight line.
#[derive(Default)]
pub struct Bound<'a> {
    distances: &'a [Distances],
    end: TilePos,
    centre: [i16; COUNT],
    extra: [i16; COUNT],
    shift: u32,
}

impl Landmarks {
    /// Takes each slot's distances, in units of two to the power `shift`.
    pub(super) fn new(distances: Vec<Distances>, shift: u32) -> Self {
        Self {
            distances,
            savings: [0; COUNT],
            shift,
        }
    }

    /// The bound for a route from `start` that reaches `end` by one of `exits`.
    #[inline(always)]
    pub fn bound(&self, start: TilePos, exits: &[Edge], end: TilePos) -> Bound<'_> {
        // Once doors have taken more than this off every landmark's bounds, they would seldom beat
        // the straight line, and are not worth their cache misses.
        let useless = i64::from((2 * straight_bound(start, end) + USEFUL_SAVINGS) >> self.shift);
        if self.savings.iter().all(|savings| savings / 2 > useless) {
            return Bound::straight(end);
        }
        let centre = self.centre(exits).unwrap_or_default();
        let mut extra = [i16::MAX; COUNT];
        for exit in exits {
            let Some(Distances(distances)) = self.distances.get(exit.to as usize) else {
                break;
            };
            let spare = |i| self.length(exit) - apart(distances[i], centre[i]);
            extra = from_fn(|i| extra[i].min(spare(i)));
        }
        let less_savings = |i: usize| i64::from(extra[i]) - self.savings[i] / 2;
        Bound {
            end,
            distances: &self.distances,
            centre,
            shift: self.shift,
            extra: from_fn(|i| less_savings(i).max(i16::MIN.into()) as i16),
        }
    }

    /// The middle of the distances that a tile with these edges could have without being a short
    /// cut. Any value would be safe; this one gives the tightest bounds.
    fn centre(&self, edges: &[Edge]) -> Option<[i16; COUNT]> {
        let (low, high) = self.span(edges.iter().copied())?;
        Some(from_fn(|i| {
            low[i].wrapping_add(high[i].wrapping_sub(low[i]) / 2)
        }))
    }

    /// The least and the greatest of those distances.
    fn span(&self, mut edges: impl Iterator<Item = Edge>) -> Option<([i16; COUNT], [i16; COUNT])> {
        let first = edges.next()?;
        let base = &self.distances.get(first.to as usize)?.0;
        let (mut low, mut high) = ([-self.length(&first); COUNT], [self.length(&first); COUNT]);
        for edge in edges {
            let (distances, cost) = (&self.distances[edge.to as usize].0, self.length(&edge));
            let offset = |i: usize| distances[i].wrapping_sub(base[i]);
            low = from_fn(|i| low[i].max(offset(i).saturating_sub(cost)));
            high = from_fn(|i| high[i].min(offset(i).saturating_add(cost)));
        }
        let absolute = |offsets: [i16; COUNT]| from_fn(|i| base[i].wrapping_add(offsets[i]));
        Some((absolute(low), absolute(high)))
    }

    /// Gives new nodes their distances by way of their neighbours, and empties the list.
    pub fn adopt(&mut self, nodes: &Nodes, new: &mut Vec<Slot>) {
        if self.distances.is_empty() {
            return new.clear();
        }
        self.distances
            .resize(nodes.slot_count(), Distances::default());
        // Each round carries the distances at least one node further into the new ones.
        let mut measured = 0;
        for _ in 0..new.len() {
            for index in 0..new.len() {
                let edges = nodes.edges(new[index]).iter().copied();
                let known = edges.filter(|edge| !new[measured..].contains(&edge.to));
                if let Some((_, high)) = self.span(known) {
                    self.distances[new[index] as usize] = Distances(high);
                    if index >= measured {
                        new.swap(index, measured);
                        measured += 1;
                    }
                }
            }
        }
        new.clear();
    }

    /// Adds the savings of some edges, each with the node that it leaves, to the account. A `sign`
    /// of -1 takes them off.
    pub fn count_savings(&mut self, edges: &[(Slot, Edge)], sign: i64) {
        if self.distances.is_empty() {
            return;
        }
        // The savings of so many fit 32 bits.
        for edges in edges.chunks(1 << 16) {
            let mut sums = [0_u32; COUNT];
            for (from, edge) in edges {
                let here = &self.distances[*from as usize].0;
                let (there, length) = (&self.distances[edge.to as usize].0, self.length(edge));
                for i in 0..COUNT {
                    let saving = (apart(here[i], there[i]) as u16).saturating_sub(length as u16);
                    sums[i] = sums[i].wrapping_add(saving.into());
                }
            }
            for (savings, sum) in self.savings.iter_mut().zip(sums) {
                *savings += sign * i64::from(sum);
            }
        }
    }

    /// Asks for a node's distances ahead of their use.
    pub fn prefetch(&self, slot: Slot) {
        crate::simd::prefetch_at(&self.distances, slot as usize);
    }

    fn length(&self, edge: &Edge) -> i16 {
        (edge.cost() >> self.shift) as i16
    }
}

impl Bound<'_> {
    /// By the straight line alone.
    #[inline(always)]
    pub fn straight(end: TilePos) -> Self {
        Self {
            end,
            ..Self::default()
        }
    }

    /// Asks for the distances of the nodes stored next to one, ahead of their use.
    #[inline(always)]
    pub fn prefetch_near(&self, slot: Slot) {
        if !self.distances.is_empty() {
            warm(self.distances, slot as usize, NEAR_SLOTS);
        }
    }

    /// No route from the node, which stands on `tile`, costs less than this.
    #[inline(always)]
    pub fn at(&self, slot: Slot, tile: TilePos) -> u32 {
        let straight = straight_bound(tile, self.end);
        let Some(Distances(distances)) = self.distances.get(slot as usize) else {
            return straight;
        };
        let bound = |i: usize| apart(distances[i], self.centre[i]).saturating_add(self.extra[i]);
        let mut greatest = 0;
        for i in 0..COUNT {
            greatest = greatest.max(bound(i));
        }
        straight.max((greatest as u32) << self.shift)
    }
}

/// The straight-line cost, to the nearest unit. Edges round up, so no route costs less.
#[inline(always)]
fn straight_bound(a: TilePos, b: TilePos) -> u32 {
    const UNITS_IN_LOW_BITS: f32 = (1 << 23) as f32;
    let cost = (a.distance_squared(b) as f32).sqrt() * TILE_COST as f32;
    // Quicker than a cast, which has to saturate.
    (cost + UNITS_IN_LOW_BITS).to_bits() - UNITS_IN_LOW_BITS.to_bits()
}

/// The difference of two distances, the short way round the circle.
#[inline]
fn apart(a: i16, b: i16) -> i16 {
    let difference = a.wrapping_sub(b);
    difference.max(0i16.saturating_sub(difference))
}
