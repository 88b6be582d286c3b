//! Bodies that are much wider than most. The search for pairs reaches twice the widest radius, so one
//! giant would make it dear for everyone. Which bodies count as outsized never shows in a result.

use crate::fast::minority::Minority;
use crate::fast::scanner::SomeKinds;
use crate::fast::store::{COARSE_SHIFT, Identity, Places};
use crate::fast::tables::{Tables, span};
use crate::fast::view::TickView;
use crate::limits;
use crate::sim::SimState;
use crate::simd::{Ints, Simd};

/// How many rows are looked at, at most.
const SAMPLE: usize = 512;
/// At most one body in so many is outsized.
const RARITY: usize = 8;
/// So far below zero that its sum with any real span is negative, and no pair passes.
const NO_SPAN: i32 = -(1 << 21);

/// The radius that few bodies are over, or else the widest.
pub fn common_radius(sim: &SimState, tables: &Tables, places: &Places) -> i32 {
    let is_worth_it = |radius: i32| radius < tables.widest_radius * 2 / 3;
    if !is_worth_it(tables.narrowest_radius) {
        return tables.widest_radius;
    }
    let mut counts = [0; limits::KINDS];
    let sample = (0..places.len()).step_by(places.len() / SAMPLE + 1);
    (sample.clone())
        .for_each(|row| counts[usize::from(Identity(places.identity[row]).kind())] += 1);
    let radii = || sim.kinds.iter().map(|kind| kind.radius as i32);
    let wider = |radius: i32| radii().zip(counts).filter(move |kind| kind.0 > radius);
    let is_common =
        |&radius: &i32| wider(radius).map(|kind| kind.1).sum::<usize>() * RARITY <= sample.len();
    // Spans tell the outsized apart, so all radii with the same span must count as common.
    let least = radii()
        .filter(is_common)
        .min()
        .map(|radius| radius | ((1 << COARSE_SHIFT) - 1));
    least
        .filter(|&radius| is_worth_it(radius))
        .unwrap_or(tables.widest_radius)
}

pub(super) fn minority<'a>(view: &TickView<'a>) -> Option<Minority<'a>> {
    (view.common_radius < view.tables.widest_radius).then(|| Minority {
        members: SomeKinds {
            values: &view.tables.span,
            threshold: span(view.common_radius as f32),
        },
        widest: [view.tables.widest_radius, view.common_radius],
        margin: 0,
    })
}

/// The spans, but for those of outsized bodies, which pair with nobody.
#[inline(always)]
pub(super) fn common_span<S: Simd>(view: &TickView, spans: Ints<S>) -> Ints<S> {
    (spans.gt(span(view.common_radius as f32))).select_ints(NO_SPAN, spans)
}
