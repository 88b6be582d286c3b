//! Works out the pushes between listed pairs exactly, and adds them to the sums.

use super::along::{NearPair, NearPairs};
use super::{Crowd, Pushes};
use crate::fast::scanner::Pairs;
use crate::fast::store::{BLOCK, Column, STRIP_SHIFT, Stance, VectorColumn};
use crate::fast::tables::Tables;
use crate::model::motion::{DEEPEST, PUSH, share_of_push};
use crate::simd::{Floats, Ints, Mask, Simd, Vectors, dispatch, set_lanes};

/// Who pushes a block's bodies.
#[derive(Clone, Copy, PartialEq)]
pub enum Others {
    Monsters,
    Players,
}

/// A list of pairs, as it goes through the passes.
#[derive(Default)]
pub struct Contacts {
    /// How many pairs of bodies have been worked out.
    pub count: u64,
    /// The way from the other body to the first, and then the push on the first.
    away: VectorColumn,
    sides: [Side; 2],
}

/// One body of each pair.
#[derive(Default)]
struct Side {
    index: Column,
    stance: Column,
    back: Column,
    /// What the pair adds to its sums: the push in halves, and the press.
    push: Column,
    press: Column,
}

/// The push of one body on another: away from it, and a share of their overlap, up to a limit.
#[inline(always)]
pub fn push<S: Simd>(away: Vectors<S>, distance: Floats<S>, radii: Floats<S>) -> Vectors<S> {
    away * ((radii - distance).min(DEEPEST).max(0.0) * PUSH / distance.max(1.0))
}

/// Whether one body lies exactly on another that it could push.
#[inline(always)]
pub fn are_stacked<S: Simd>(away: Vectors<S>, radii: Floats<S>) -> Mask<S> {
    away.length_squared().lt(radii.min(1.0))
}

/// What a push adds to the sums of a body of the kind `own`: itself in halves, and its press.
#[inline(always)]
pub fn effect<S: Simd>(
    tables: &Tables,
    push: Vectors<S>,
    [own, other]: [Stance<S>; 2],
    back: Ints<S>,
) -> [Ints<S>; 2] {
    let push = match &tables.mass {
        Some(mass) => push * share_of_push(mass.floats(own.kinds()), mass.floats(other.kinds())),
        None => push,
    };
    with_press(push, back, own.queues_behind(other))
}

#[inline(always)]
fn with_press<S: Simd>(push: Vectors<S>, back: Ints<S>, queues: Mask<S>) -> [Ints<S>; 2] {
    let push = push.to_halves();
    [push, (push.dot_halves(back).max(0) >> 15).only(queues)]
}

impl Contacts {
    /// For pairs within the block.
    pub(super) fn push_both(&mut self, crowd: &Crowd, pairs: &NearPairs, pushes: &mut Pushes) {
        work_out_both(crowd.view.isa, crowd, pairs, self, pushes);
        for side in &self.sides {
            side.add(pairs.len(), pushes);
        }
    }

    /// For pairs whose other body is not the block's to push.
    pub(super) fn push_own(
        &mut self,
        crowd: &Crowd,
        others: Others,
        pairs: Pairs,
        pushes: &mut Pushes,
    ) {
        work_out_own(crowd.view.isa, crowd, others, pairs, self, pushes);
        self.sides[0].add(pairs.hits().len(), pushes);
        self.count += pairs.hits().len() as u64;
    }
}

impl Side {
    #[inline(always)]
    fn gather<S: Simd>(&mut self, crowd: &Crowd, first: usize, index: Ints<S>) {
        self.index.store(first, index);
        self.stance.store(first, index.gather(&crowd.bodies.stance));
        self.back.store(first, index.gather(crowd.back));
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, first: usize, [push, press]: [Ints<S>; 2]) {
        self.push.store(first, push);
        self.press.store(first, press);
    }

    #[inline(never)]
    fn add(&self, len: usize, pushes: &mut Pushes) {
        for number in 0..len.min(BLOCK) as i32 {
            let push = self.push[number];
            pushes.add(
                self.index[number],
                [(push as i16).into(), push >> 16, self.press[number]],
            );
        }
    }

    #[inline(always)]
    fn stack<S: Simd>(&self, first: usize, stacked: Mask<S>, pushes: &mut Pushes) {
        set_lanes(stacked.bits()).for_each(|lane| pushes.stack(self.index[(first + lane) as i32]));
    }
}

/// Out of reach, for a lane that holds no pair.
const APART: f32 = (1 << 20) as f32;

dispatch! {
    fn work_out_both(crowd: &Crowd, pairs: &NearPairs, contacts: &mut Contacts, pushes: &mut Pushes) = both_in_lanes
}

#[inline(always)]
fn both_in_lanes<S: Simd>(
    simd: S,
    crowd: &Crowd,
    pairs: &NearPairs,
    contacts: &mut Contacts,
    pushes: &mut Pushes,
) {
    let (
        Contacts {
            away,
            sides: [ours, theirs],
            count,
        },
        pairs,
    ) = (contacts, pairs.items());
    let (bodies, tables) = (crowd.bodies, crowd.view.tables);
    for first in pairs.starts(simd) {
        let (NearPair { number }, live) = pairs.lanes(simd, first);
        let own = number & (BLOCK as i32 - 1);
        let other = own + (number >> BLOCK.ilog2() as i32);
        let is_in_block = live & other.lt(bodies.len() as i32);
        let other = other & (BLOCK as i32 - 1);
        ours.gather(crowd, first, own);
        let at = bodies.gather(own);
        theirs.gather(crowd, first, other);
        let other_at = bodies.gather(other);
        let is_pair = is_in_block & ((at.y ^ other_at.y) >> STRIP_SHIFT).eq(0);
        *count += u64::from(is_pair.bits().count_ones());
        let offset = other_at.offset_to(at);
        away.store(
            first,
            Vectors::new(is_pair.select_floats(offset.x, APART), offset.y),
        );
    }
    for first in pairs.starts(simd) {
        let own = Stance(ours.stance.load(simd, first)).kinds();
        let radii = tables.radii(own, Stance(theirs.stance.load(simd, first)).kinds());
        let offset = away.load(simd, first);
        away.store(first, push(offset, offset.length(), radii));
        let stacked = are_stacked(offset, radii);
        if stacked.any() {
            ours.stack(first, stacked, pushes);
            theirs.stack(first, stacked, pushes);
        }
    }
    for first in pairs.starts(simd) {
        let (own, other) = (
            Stance(ours.stance.load(simd, first)),
            Stance(theirs.stance.load(simd, first)),
        );
        let push = away.load(simd, first);
        ours.set(
            first,
            effect(tables, push, [own, other], ours.back.load(simd, first)),
        );
        theirs.set(
            first,
            effect(
                tables,
                push * -1.0,
                [other, own],
                theirs.back.load(simd, first),
            ),
        );
    }
}

dispatch! {
    fn work_out_own(crowd: &Crowd, others: Others, pairs: Pairs, contacts: &mut Contacts, pushes: &mut Pushes) = own_in_lanes
}

#[inline(always)]
fn own_in_lanes<S: Simd>(
    simd: S,
    crowd: &Crowd,
    others: Others,
    pairs: Pairs,
    contacts: &mut Contacts,
    pushes: &mut Pushes,
) {
    let (
        Contacts {
            away,
            sides: [ours, theirs],
            ..
        },
        view,
    ) = (contacts, crowd.view);
    let (tables, starts) = (view.tables, pairs.hits().items().starts(simd));
    let index = if others == Others::Players {
        view.players
    } else {
        view.monsters
    };
    for first in starts.clone() {
        let (own, row, mut live) = pairs.lanes(simd, first);
        if others == Others::Monsters {
            live = live & !row.eq(own + crowd.bodies.first_row as i32);
            theirs.stance.store(first, row.gather(&index.places.stance));
        }
        ours.gather(crowd, first, own);
        let offset = index
            .places
            .view()
            .gather(row)
            .0
            .offset_to(crowd.bodies.gather(own));
        away.store(
            first,
            Vectors::new(live.select_floats(offset.x, APART), offset.y),
        );
    }
    for first in starts {
        let (own, back) = (
            Stance(ours.stance.load(simd, first)),
            ours.back.load(simd, first),
        );
        let offset = away.load(simd, first);
        if others == Others::Players {
            let radii = tables.radii_with_players(own.kinds());
            let push = push(offset, offset.length(), radii);
            ours.stack(first, are_stacked(offset, radii), pushes);
            ours.set(first, with_press(push, back, own.queues_behind_players()));
        } else {
            let other = Stance(theirs.stance.load(simd, first));
            let radii = tables.radii(own.kinds(), other.kinds());
            let push = push(offset, offset.length(), radii);
            ours.stack(first, are_stacked(offset, radii), pushes);
            ours.set(first, effect(tables, push, [own, other], back));
        }
    }
}
