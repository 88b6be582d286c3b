//! Deals out places round a target to the chasers that surround it.

use crate::base::{Handle, TargetKey};
use crate::grid::angle::TURN;

/// A chaser's request for a place. All those of one target ask on the same tick.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub monster: Handle,
    pub target: TargetKey,
    /// The way from it to the target, in steps of angle.
    pub bearing: u16,
}

/// The places are evenly spaced, and go to the chasers in the order in which they already stand. So
/// nobody has to pass another, and the next deal closes any gap.
#[derive(Clone, Debug, Default)]
pub struct Rings {
    /// The bearing from which each monster is to face its target, by slot, in 256ths of a turn.
    pub places: Vec<u8>,
    /// How many were in its ring, modulo 256.
    pub sizes: Vec<u8>,
}

impl Rings {
    pub fn deal(&mut self, claims: &mut [Claim]) {
        claims.sort_unstable_by_key(|claim| (claim.target.0, claim.bearing, claim.monster));
        for ring in claims.chunk_by(|a, b| a.target == b.target) {
            let count = ring.len() as i64;
            let spaced = || (0..count).map(|place| place * i64::from(TURN) / count);
            // Turning the whole ring by the mean of the moves makes them least.
            let moves = ring.iter().zip(spaced());
            let moves = moves.map(|(claim, place)| i64::from(claim.bearing) - place);
            let turn = moves.sum::<i64>() / count;
            for (claim, place) in ring.iter().zip(spaced()) {
                let slot = claim.monster.slot();
                for list in [&mut self.places, &mut self.sizes] {
                    list.resize(list.len().max(slot + 1), 0);
                }
                self.places[slot] = ((place + turn + 128) >> 8) as u8;
                self.sizes[slot] = count as u8;
            }
        }
    }

    /// A monster's place, and the size of its ring.
    pub fn place(&self, slot: usize) -> (u8, u8) {
        let of = |list: &[u8]| list.get(slot).copied().unwrap_or(0);
        (of(&self.places), of(&self.sizes))
    }

    /// Forgets whoever had this slot before.
    pub fn vacate(&mut self, slot: usize) {
        for list in [&mut self.places, &mut self.sizes] {
            list.get_mut(slot).into_iter().for_each(|it| *it = 0);
        }
    }
}
