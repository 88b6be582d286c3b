//! Pushes between bodies of one strip and one block, which are neighbours in the order of the rows.
//!
//! A vector of rows is tested against the same columns shifted by one row, then two, until none is
//! in reach: no gathers and no index. Each pair is met once, and both are pushed. A round takes a few
//! shifts for all the vectors still listed, since a loop over shifts would mispredict its end.

use super::{Contact, Crowd, Pushes, opposite_sums, sums};
use crate::fast::phases::index::GRAIN_SHIFT;
use crate::fast::store::{BLOCK, Column, STRIP_SHIFT};
use crate::model::motion::share_of_push;
use crate::simd::{Ints, Simd, Vectors, dispatch, work_list};

/// Shifts in one round.
const SHIFTS: usize = 3;
/// A sort key has the strip above this many bits, which are more than any x needs.
const KEY_BITS: i32 = 19;

work_list! {
    /// The first row of a vector.
    Starts of Start { index }
}

#[derive(Default)]
pub struct Scratch {
    /// Each row's strip and grain of x, which never fall from one row to the next.
    key: Column,
    /// The vectors that may have a neighbour in this round, and in the next.
    open: Starts,
    still_open: Starts,
    /// Those that may touch one, for each shift of the round.
    touching: [Starts; SHIFTS],
    /// The pushes from earlier rows. In the same columns as those from later rows, a load would
    /// have to wait for the store that it half overlaps.
    from_earlier: Pushes,
}

/// Rows whose keys differ by this much cannot touch.
#[inline(always)]
pub fn key_reach(crowd: &Crowd) -> i32 {
    (crowd.view.tables.longest_touch >> GRAIN_SHIFT) + 2
}

dispatch! {
    /// Sets `pushes`, and says whether it marked any row as stacked.
    pub fn push(crowd: &Crowd, pushes: &mut Pushes, is_stacked: &mut Column, scratch: &mut Scratch) -> bool = push_in_lanes
}

#[inline(always)]
fn push_in_lanes<S: Simd>(
    simd: S,
    crowd: &Crowd,
    pushes: &mut Pushes,
    is_stacked: &mut Column,
    scratch: &mut Scratch,
) -> bool {
    // A copy, which stays in registers.
    let crowd = &{ *crowd };
    scratch.begin(simd, crowd, pushes);
    let (reach, mut first_shift, mut any_stacked) = (key_reach(crowd), 1, false);
    while scratch.open.len() > 0 {
        scratch.list_touching(simd, crowd, first_shift);
        for (touching, shift) in scratch.touching.iter().zip(first_shift..) {
            for Start { index } in touching.iter() {
                let (own, others) = (index as usize % BLOCK, (index as usize + shift).min(BLOCK));
                let contact = contact(simd, crowd, &scratch.key, reach, own, others);
                let [on_ours, on_theirs] = shared_out(simd, crowd, contact.push, own, others);
                pushes.add(own, on_ours);
                scratch.from_earlier.add(others, on_theirs);
                if contact.stacked.any() {
                    any_stacked = true;
                    for index in [own, others] {
                        is_stacked.store(
                            index,
                            contact.stacked.select_ints(1, is_stacked.load(simd, index)),
                        );
                    }
                }
            }
        }
        first_shift += SHIFTS;
    }
    for index in crowd.bodies.starts(simd) {
        let Pushes { x, y, press } = &scratch.from_earlier;
        pushes.add(
            index,
            [
                x.load(simd, index),
                y.load(simd, index),
                press.load(simd, index),
            ],
        );
    }
    any_stacked
}

impl Scratch {
    #[inline(always)]
    fn begin<S: Simd>(&mut self, simd: S, crowd: &Crowd, pushes: &mut Pushes) {
        let bodies = crowd.bodies;
        let mut open = self.open.refill();
        for index in bodies.starts(simd) {
            let at = bodies.places(simd, index);
            self.key.store(
                index,
                (at.y >> STRIP_SHIFT << KEY_BITS) | (at.x >> GRAIN_SHIFT),
            );
            pushes.clear(simd, index);
            self.from_earlier.clear(simd, index);
            open.push_if(
                true,
                Start {
                    index: index as i32,
                },
            );
        }
        // The rows after the last monster are out of reach of it, and of each other.
        for (key, index) in (*self.key)[bodies.len()..].iter_mut().zip(1..) {
            *key = (1 << 30) + (index << 10);
        }
    }

    /// A square round each body stands in for its circle here, which takes no multiplication.
    #[inline(always)]
    fn list_touching<S: Simd>(&mut self, simd: S, crowd: &Crowd, first_shift: usize) {
        let (reach, touch, ys) = (
            key_reach(crowd),
            crowd.view.tables.longest_touch,
            &crowd.bodies.y,
        );
        let mut touching = self.touching.each_mut().map(|list| list.refill());
        let mut still_open = self.still_open.refill();
        for start in self.open.iter() {
            let index = start.index as usize % BLOCK;
            let (end_key, y) = (self.key.load(simd, index) + reach, ys.load(simd, index));
            let (top, bottom) = (y - touch, y + touch);
            let mut in_reach = end_key.eq(end_key);
            for (touching, others) in touching.iter_mut().zip((index + first_shift).min(BLOCK)..) {
                let other_y = ys.load(simd, others);
                in_reach = self.key.load(simd, others).lt(end_key);
                touching.push_if(
                    (in_reach & top.lt(other_y) & other_y.lt(bottom)).any(),
                    start,
                );
            }
            still_open.push_if(in_reach.any(), start);
        }
        drop(still_open);
        std::mem::swap(&mut self.open, &mut self.still_open);
    }
}

#[inline(always)]
fn contact<S: Simd>(
    simd: S,
    crowd: &Crowd,
    keys: &Column,
    reach: i32,
    own: usize,
    others: usize,
) -> Contact<S> {
    let in_reach = keys.load(simd, others).lt(keys.load(simd, own) + reach);
    let away = crowd
        .bodies
        .places(simd, others)
        .offset_to(crowd.bodies.places(simd, own));
    Contact::new(
        away,
        crowd.radius.floats(simd, own) + crowd.radius.floats(simd, others),
        in_reach,
    )
}

/// What a push adds to the sums of the bodies at `own`, and to those at `others`.
#[inline(always)]
fn shared_out<S: Simd>(
    simd: S,
    crowd: &Crowd,
    push: Vectors<S>,
    own: usize,
    others: usize,
) -> [[Ints<S>; 3]; 2] {
    let (mut on_ours, mut on_theirs) = (push, push);
    if let Some(mass) = crowd.mass {
        // A row past the last monster may have no mass, and a share must stay a number.
        let ours = mass.floats(simd, own).max(f32::MIN_POSITIVE);
        let theirs = mass.floats(simd, others).max(f32::MIN_POSITIVE);
        on_ours = push * share_of_push(ours, theirs);
        on_theirs = push * share_of_push(theirs, ours);
    }
    let ours = crowd.stances.load(simd, own);
    let theirs = crowd.stances.load(simd, others);
    let (our_back, their_back) = (crowd.back.load(simd, own), crowd.back.load(simd, others));
    [
        sums(on_ours, our_back, ours.queues_behind(theirs)),
        opposite_sums(on_theirs, their_back, theirs.queues_behind(ours)),
    ]
}
