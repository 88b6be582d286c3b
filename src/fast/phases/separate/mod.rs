//! Sums the pushes on each body from those that overlap it.
//!
//! A coarse test lists the pairs that may touch, and the pushes are worked out for those alone, in
//! full vectors. Most pairs lie within one strip and one block. Only bodies near the edge of either
//! look beyond it. A few bodies that are much wider than the rest are paired apart. The sums are
//! integers, so their order never shows.
//!
//! The pushes from those ahead of a body in its own queue are summed apart, as its press.

mod across;
mod along;
mod contact;
mod outsized;
mod piles;

use super::ToAims;
use crate::base::Tally;
use crate::fast::scanner::{Near, Pairs, Scanner};
use crate::fast::store::{Bodies, Column, Intents};
use crate::fast::tables::span;
use crate::fast::view::TickView;
use crate::model::motion::unstacking_push;
use crate::model::{Gait, Players};
use crate::simd::{Simd, dispatch};
use contact::{Contacts, Others};
pub use outsized::common_radius;

/// The sum of the pushes on each body.
#[derive(Default)]
pub struct Pushes {
    pub x: Column,
    pub y: Column,
    /// How much of the pushing comes from those ahead of it in its queue.
    pub press: Column,
    /// Nonzero for a body that lies exactly on another. All zero between blocks.
    is_stacked: Column,
    any_stacked: bool,
}

#[derive(Default)]
pub struct Scratch {
    back: Column,
    /// Each row's span, which `steer` reads too.
    pub span: Column,
    common_span: Column,
    along: along::Scratch,
    edge_rows: across::EdgeRows,
    scanner: Scanner,
    contacts: Contacts,
    piles: piles::Scratch,
}

/// One block's bodies, as they are pushed.
#[derive(Clone, Copy)]
struct Crowd<'a> {
    view: &'a TickView<'a>,
    bodies: &'a Bodies,
    /// The way against each body's travel, in halves: a push along it presses on the body from ahead.
    back: &'a Column,
    /// See [`Tables::span`](crate::fast::tables::Tables::span). That of an outsized body pairs it with nobody.
    span: &'a Column,
}

#[inline(never)]
pub fn run(
    view: &TickView,
    bodies: &Bodies,
    intents: &Intents,
    to_aims: &mut ToAims,
    pushes: &mut Pushes,
    scratch: &mut Scratch,
    tally: &mut Tally,
) {
    to_aims.measure(view, bodies, intents);
    describe_bodies(view.isa, view, bodies, intents, to_aims, pushes, scratch);
    let Scratch {
        back,
        span: spans,
        common_span,
        scanner,
        contacts,
        ..
    } = scratch;
    let outsized = outsized::minority(view);
    let (isa, crowd) = (
        view.isa,
        &Crowd {
            view,
            bodies,
            back,
            span: if outsized.is_some() {
                common_span
            } else {
                spans
            },
        },
    );
    if piles::is_dense(crowd) || piles::is_near_a_lump(crowd) {
        tally.total.separation_pairs += scratch.piles.push(crowd, pushes);
    } else {
        along::list_pairs(isa, crowd, &mut scratch.along, &mut |pairs| {
            contacts.push_both(crowd, pairs, pushes);
        });
        across::list_pairs(isa, crowd, &mut scratch.edge_rows, scanner, &mut |hits| {
            contacts.push_own(crowd, Others::Monsters, Pairs::Sought(hits), pushes);
        });
        if let Some(outsized) = outsized {
            outsized.list_pairs((view, bodies), spans, scanner, &mut |pairs| {
                contacts.push_own(crowd, Others::Monsters, pairs, pushes);
            });
        }
    }
    let near = Near {
        bodies,
        others: view.players,
        only: None,
        limits: (spans, span(Players::RADIUS)),
        reach: Players::RADIUS as i32 + view.tables.widest_radius,
    };
    scanner.show(view, near, &mut |hits| {
        contacts.push_own(crowd, Others::Players, Pairs::Shown(hits), pushes);
    });
    tally.total.separation_pairs += std::mem::take(&mut contacts.count);
    if std::mem::take(&mut pushes.any_stacked) {
        crowd.unstack(pushes);
    }
}

dispatch! {
    fn describe_bodies(view: &TickView, bodies: &Bodies, intents: &Intents, to_aims: &ToAims, pushes: &mut Pushes, scratch: &mut Scratch) = describe_in_lanes
}

#[inline(always)]
fn describe_in_lanes<S: Simd>(
    simd: S,
    view: &TickView,
    bodies: &Bodies,
    intents: &Intents,
    to_aims: &ToAims,
    pushes: &mut Pushes,
    scratch: &mut Scratch,
) {
    for index in simd.double_starts(bodies.len()) {
        let flees = to_aims.gaits(simd, index).are(Gait::Flee);
        let ahead = to_aims.direction.load(simd, index).negate_if(flees);
        scratch
            .back
            .store_two(index, ahead.perp().perp().to_halves());
        let [a, b] = intents.kinds(simd, index);
        let spans = &view.tables.span;
        scratch
            .span
            .store_two(index, [spans.ints(a), spans.ints(b)]);
        for column in [&mut pushes.x, &mut pushes.y, &mut pushes.press] {
            column.store_two(index, [simd.ints(0); 2]);
        }
    }
    if view.common_radius < view.tables.widest_radius {
        for index in bodies.starts(simd) {
            let span = outsized::common_span(view, scratch.span.load(simd, index));
            scratch.common_span.store(index, span);
        }
    }
}

impl Pushes {
    #[inline(always)]
    fn add(&mut self, index: i32, [x, y, press]: [i32; 3]) {
        self.x[index] = self.x[index].wrapping_add(x);
        self.y[index] = self.y[index].wrapping_add(y);
        self.press[index] = self.press[index].wrapping_add(press);
    }

    #[cold]
    fn stack(&mut self, index: i32) {
        (self.is_stacked[index], self.any_stacked) = (1, true);
    }
}

impl Crowd<'_> {
    #[cold]
    fn unstack(&self, pushes: &mut Pushes) {
        let sim = self.view.sim;
        for index in 0..self.bodies.len() as i32 {
            if std::mem::take(&mut pushes.is_stacked[index]) != 0 {
                let id = sim.population.monsters.handle(self.bodies.slot(index));
                let [x, y] = unstacking_push(sim.random_for(id));
                pushes.add(index, [x, y, 0]);
            }
        }
    }
}
