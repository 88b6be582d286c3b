//! Smaller indexes, each of only the monsters that an [audience](Audience) looks for.
//!
//! A zombie that storms a fort is among hundreds of its own, and few of the garrison. In an index of
//! the garrison alone, its allies cost it nothing. Who gets one never shows in a result.

use super::order::fill_cells;
use crate::base::Workers;
use crate::fast::audiences::Audience;
use crate::fast::store::{SpatialIndex, Subjects};
use crate::grid::Walls;
use crate::sim::Population;
use crate::simd::{Isa, Simd, dispatch};

/// Makes the index of each audience that gains by one.
#[inline(never)]
pub fn select(
    isa: Isa,
    (audiences, population): (&[Audience], &Population),
    (everyone, walls): (&SpatialIndex, &Walls),
    Subjects { indexes, in_use }: &mut Subjects,
    workers: &mut Workers<impl Send>,
) {
    *in_use = 0;
    indexes.resize_with(audiences.len(), || SpatialIndex::new(walls));
    for (number, audience) in audiences.iter().enumerate() {
        let [seekers, subjects] =
            [audience.seekers, audience.subjects].map(|kinds| population.count_of(kinds));
        // An index must leave many out, and have enough seekers to pay for its making.
        let all = everyone.places.len();
        if 5 * subjects <= 3 * all && 8 * seekers > all && 4 * seekers >= 3 * subjects {
            *in_use |= 1 << number;
            indexes[number].resize(subjects);
        }
    }
    if *in_use != 0 {
        let all = indexes.iter_mut().zip(audiences).enumerate();
        let tasks = all.filter(|(number, _)| *in_use >> number & 1 == 1);
        workers.for_each_task(tasks, |_, (_, (index, audience))| {
            pick(isa, everyone, audience, index);
        });
    }
}

dispatch! {
    /// Fills an index that has room for them with the subjects of an audience.
    fn pick(everyone: &SpatialIndex, audience: &Audience, index: &mut SpatialIndex) = pick_in_lanes
}

#[inline(always)]
fn pick_in_lanes<S: Simd>(
    simd: S,
    everyone: &SpatialIndex,
    audience: &Audience,
    index: &mut SpatialIndex,
) {
    let (all, places, strips) = (everyone.places.view(), &mut index.places, &mut index.strips);
    let keeps_cells = strips.size_cells(places.len(), everyone.strips.count_in_use());
    let mut len = 0;
    for (strip, cells) in strips.cells.chunks_mut(strips.stride).enumerate() {
        let (own, start) = (everyone.strips.rows(strip), len);
        for first in simd.starts(own.clone()) {
            let (at, identities) = (all.places(simd, first), all.identities(simd, first));
            let is_subject = audience.is_subject.ints(identities.kinds()).is_negative()
                & simd.tail_mask(first, own.end);
            at.x.store_packed(is_subject, &mut places.x, len);
            at.y.store_packed(is_subject, &mut places.y, len);
            at.coarse().store_packed(is_subject, &mut index.coarse, len);
            (identities.0).store_packed(is_subject, &mut places.identity, len);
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
