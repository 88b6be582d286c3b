//! The coarse test, by which each seeker picks its candidates out of an index.
//!
//! The box round a seeker's field of view cuts one run of rows from each strip. A row passes if it
//! is in range, and on the inner side of both edges of the view: three dot products of 16-bit halves.

use super::cones::{Cones, Context, Source, Sources};
use super::lister::Lister;
use super::ranges::Seekers;
use super::{Mode, Whom};
use crate::fast::scanner::{Scanner, TakeHits, Test};
use crate::fast::store::{Identity, SpatialIndex};
use crate::simd::{Ints, Simd, dispatch};

/// Negative for those that are of no interest to a seeker that ignores these kinds.
#[inline(always)]
pub(super) fn subject_misses<S: Simd>(
    whom: Whom,
    mode: Mode,
    others: Identity<Ints<S>>,
    ignored: Ints<S>,
) -> Ints<S> {
    match (whom, mode) {
        (Whom::Players, _) => ignored.1.ints(0),
        (_, Mode::Listen) => others.kind_bit(ignored) | others.blind_bit(),
        _ => others.kind_bit(ignored),
    }
}

dispatch! {
    /// Hands over each seeker's candidates, but for the seekers that it lists as `crowded`.
    pub fn scan(context: Context, seekers: &Seekers, scanner: &mut Scanner, crowded: &mut Sources, take: TakeHits) = scan_in_lanes
}

#[inline(always)]
fn scan_in_lanes<S: Simd>(
    simd: S,
    context: Context,
    seekers: &Seekers,
    scanner: &mut Scanner,
    crowded: &mut Sources,
    take: TakeHits,
) {
    let Context {
        observers,
        whom,
        cones,
        ..
    } = context;
    let (index, mut lister) = (observers.index(whom), Lister::new(context, seekers));
    crowded.clear();
    while !lister.is_done() {
        lister.list(simd, &mut scanner.runs, crowded);
        // Each of these is compiled with its own constants.
        match (whom, observers.mode) {
            (Whom::Players, _) => scanner.scan(
                simd,
                InCone::new(cones, index, Whom::Players, Mode::Look),
                take,
            ),
            (_, Mode::Listen) => scanner.scan(
                simd,
                InCone::new(cones, index, Whom::Monsters, Mode::Listen),
                take,
            ),
            _ => scanner.scan(
                simd,
                InCone::new(cones, index, Whom::Monsters, Mode::Look),
                take,
            ),
        }
    }
}

#[derive(Clone, Copy)]
struct InCone<'a> {
    cones: &'a Cones,
    coarse: &'a [i32],
    identities: &'a [i32],
    whom: Whom,
    mode: Mode,
}

impl<'a> InCone<'a> {
    #[inline(always)]
    fn new(cones: &'a Cones, index: &'a SpatialIndex, whom: Whom, mode: Mode) -> Self {
        let (coarse, identities) = (
            &index.coarse[..],
            &index.places.identity[..index.coarse.len()],
        );
        Self {
            cones,
            coarse,
            identities,
            whom,
            mode,
        }
    }
}

impl Test for InCone<'_> {
    #[inline(always)]
    fn misses<S: Simd>(self, simd: S, number: i32, start: usize) -> Ints<S> {
        let (cones, source) = (self.cones, Source { number });
        let (distance, is_outside) = cones
            .splat(simd, source)
            .test(simd.load(self.coarse, start));
        let (others, ignored) = (
            Identity(simd.load(self.identities, start)),
            simd.ints(cones.ignored(source)),
        );
        let misses = (simd.ints(cones.limit(source)) - distance)
            | subject_misses(self.whom, self.mode, others, ignored);
        if self.mode == Mode::Listen {
            misses
        } else {
            misses | is_outside
        }
    }
}
