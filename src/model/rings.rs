//! Hands out places round a target to the chasers that surround it.

use crate::base::{Handle, TargetKey};

/// A monster's request for a place round its new target. Bearings are in 256ths of a turn.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub monster: Handle,
    pub target: TargetKey,
    /// The way that it faces the target now.
    pub bearing: u8,
}

/// The first chaser of a target keeps its own side. Each later one gets the middle of a widest gap
/// between the others, which reversing the bits of their count finds.
#[derive(Clone, Debug, Default)]
pub struct Rings {
    /// The bearing from which each monster faces its target, by slot.
    pub places: Vec<u8>,
    /// For each monster and each player, its first chaser's bearing and how many there have been.
    pub rings: [Vec<(u8, u8)>; 2],
}

impl Rings {
    pub fn grant(
        &mut self,
        Claim {
            monster,
            target,
            bearing,
        }: Claim,
    ) {
        let (first, count) = entry(
            &mut self.rings[usize::from(target.is_player())],
            target.slot(),
        );
        if *count == 0 {
            *first = bearing;
        }
        *entry(&mut self.places, monster.slot()) = first.wrapping_add(count.reverse_bits());
        *count = count.wrapping_add(1);
    }

    pub fn place(&self, slot: usize) -> u8 {
        self.places.get(slot).copied().unwrap_or(0)
    }

    /// Forgets whoever had this slot before.
    pub fn vacate(&mut self, owner: TargetKey) {
        if let Some(ring) = self.rings[usize::from(owner.is_player())].get_mut(owner.slot()) {
            *ring = (0, 0);
        }
        if let Some(place) = self
            .places
            .get_mut(owner.slot())
            .filter(|_| !owner.is_player())
        {
            *place = 0;
        }
    }
}

fn entry<T: Clone + Default>(values: &mut Vec<T>, slot: usize) -> &mut T {
    values.resize(values.len().max(slot + 1), T::default());
    &mut values[slot]
}
