//! Smaller indexes, each of only the monsters that an [audience](Audience) attends to.
//!
//! A zombie that storms a fort is among hundreds of its own, and few of the garrison. In an index of
//! the garrison alone, its allies cost it nothing. Nor do they cost a listener anything, in an index of
//! those that have something to tell. Who gets one never shows in a result.

use super::order::fill_cells;
use crate::base::Workers;
use crate::fast::audiences::Audience;
use crate::fast::store::{Identity, Places, SpatialIndex, Subjects, Subset};
use crate::grid::Walls;
use crate::sim::Population;
use crate::simd::{Ints, Isa, MAX_LANES, Mask, Simd, dispatch};

/// Which monsters belong in an audience's index.
#[inline(always)]
fn belong<S: Simd>(audience: &Audience, identities: Identity<Ints<S>>) -> Mask<S> {
    let fails = identities.blind_bit() & -i32::from(audience.must_see);
    (audience.is_subject.ints(identities.kinds()) & (fails ^ -1)).is_negative()
}

/// Makes the index of each audience that gains by one.
#[inline(never)]
pub fn select(
    isa: Isa,
    (audiences, population): (&[Audience], &Population),
    (everyone, walls): (&SpatialIndex, &Walls),
    Subjects { subsets, in_use }: &mut Subjects,
    workers: &mut Workers<impl Send>,
) {
    *in_use = 0;
    subsets.resize_with(audiences.len(), || Subset {
        index: SpatialIndex::new(walls),
        rows: Vec::new(),
    });
    // An index must have enough seekers to pay for its making, and must leave many out.
    let all = everyone.places.len();
    for (number, Subset { index, rows }) in subsets.iter_mut().enumerate() {
        let audience = &audiences[number];
        let seekers = population.count_of(audience.seekers);
        if 8 * seekers <= all {
            continue;
        }
        let subjects = match audience.must_see {
            true => count(isa, &everyone.places, audience),
            false => population.count_of(audience.subjects),
        };
        if 5 * subjects <= 3 * all && 4 * seekers >= 3 * subjects {
            *in_use |= 1 << number;
            index.resize(subjects);
            rows.resize(subjects + MAX_LANES, 0);
        }
    }
    if *in_use != 0 {
        let tasks = (subsets.iter_mut().enumerate()).filter(|it| *in_use >> it.0 & 1 == 1);
        workers.for_each_task(tasks, |_, (number, subset)| {
            pick(isa, everyone, &audiences[number], subset);
        });
    }
}

dispatch! {
    fn count(places: &Places, audience: &Audience) -> usize = count_in_lanes
}

#[inline(always)]
fn count_in_lanes<S: Simd>(simd: S, places: &Places, audience: &Audience) -> usize {
    let (all, mut count) = (places.view(), 0);
    for first in simd.starts(0..places.len()) {
        let passes =
            belong(audience, all.identities(simd, first)) & simd.tail_mask(first, places.len());
        count += passes.bits().count_ones() as usize;
    }
    count
}

dispatch! {
    /// Fills a subset that has room for them with the monsters that pass.
    fn pick(everyone: &SpatialIndex, audience: &Audience, subset: &mut Subset) = pick_in_lanes
}

#[inline(always)]
fn pick_in_lanes<S: Simd>(
    simd: S,
    everyone: &SpatialIndex,
    audience: &Audience,
    Subset { index, rows }: &mut Subset,
) {
    let (all, places, strips) = (everyone.places.view(), &mut index.places, &mut index.strips);
    let keeps_cells = strips.size_cells(places.len(), everyone.strips.count_in_use());
    let mut len = 0;
    for (strip, cells) in strips.cells.chunks_mut(strips.stride).enumerate() {
        let (own, start) = (everyone.strips.rows(strip), len);
        for first in simd.starts(own.clone()) {
            let (at, identities) = (all.places(simd, first), all.identities(simd, first));
            let is_subject = belong(audience, identities) & simd.tail_mask(first, own.end);
            at.x.store_packed(is_subject, &mut places.x, len);
            at.y.store_packed(is_subject, &mut places.y, len);
            at.coarse().store_packed(is_subject, &mut index.coarse, len);
            (identities.0).store_packed(is_subject, &mut places.identity, len);
            simd.count_from(first).store_packed(is_subject, rows, len);
            len += is_subject.bits().count_ones() as usize;
        }
        strips.starts[strip + 1] = len;
        let was_empty = keeps_cells && cells.first() == cells.last();
        if len > start || !was_empty {
            let x = &places.x[start..len];
            fill_cells(simd, cells, x, start, strips.cell_shift, []);
        }
    }
}
