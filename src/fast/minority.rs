//! Lists the near pairs in which one body is of a few special kinds, at little cost to the rest.
//!
//! Each member near a block is shown to the block's rows, as a player is. Each member in the block
//! then looks for those round it that are not members.

use super::scanner::{Near, Pairs, Run, Scanner, SomeKinds, TakeHits, Test};
use super::store::{Bodies, Column, Identity, SpatialIndex};
use super::tables::span;
use super::view::TickView;
use crate::sim::Area;
use crate::simd::{Ints, LIST_CAPACITY, Simd, Table, dispatch, set_lanes};

#[derive(Clone, Copy)]
pub struct Minority<'a> {
    pub members: SomeKinds<'a>,
    /// The widest radius of a member, and of any other body.
    pub widest: [i32; 2],
    /// Two bodies are near if the gap between them is under this.
    pub margin: i32,
}

impl<'a> Minority<'a> {
    /// Hands over each such pair once for each of its bodies that is in the block, and perhaps others
    /// further apart. A member is also paired with itself. `spans` are those of the block's rows.
    pub fn list_pairs(
        self,
        (view, bodies): (&'a TickView, &'a Bodies),
        spans: &'a Column,
        scanner: &mut Scanner,
        take: &mut dyn FnMut(Pairs),
    ) {
        let [member, other] = self.widest;
        let near = Near {
            bodies,
            others: view.monsters,
            only: Some(self.members),
            limits: (spans, span((member + self.margin) as f32)),
            reach: member + member.max(other) + self.margin,
        };
        scanner.show(view, near, &mut |hits| take(Pairs::Shown(hits)));
        let sought = Outsiders {
            near: Near {
                reach: member + other + self.margin,
                ..near
            },
            members: self.members,
            spans: &view.tables.span,
        };
        seek(view.isa, sought, scanner, &mut |hits| {
            take(Pairs::Sought(hits))
        });
    }
}

/// Passes a row that is near a member, and is not one.
#[derive(Clone, Copy)]
struct Outsiders<'a> {
    near: Near<'a>,
    members: SomeKinds<'a>,
    spans: &'a Table,
}

impl Test for Outsiders<'_> {
    #[inline(always)]
    fn misses<S: Simd>(self, simd: S, index: i32, start: usize) -> Ints<S> {
        let Self {
            near,
            members,
            spans,
        } = self;
        let SpatialIndex { places, coarse, .. } = near.others;
        let offset = (simd.load(coarse, start)).sub_halves(simd.ints(near.bodies.coarse[index]));
        let kinds = Identity(simd.load(&places.identity, start)).kinds();
        let slack = spans.ints(kinds) + near.limits.1 - offset.dot_halves(offset);
        members.has(kinds).select_ints(-1, slack)
    }
}

dispatch! {
    fn seek(test: Outsiders, scanner: &mut Scanner, take: TakeHits) = seek_in_lanes
}

#[inline(always)]
fn seek_in_lanes<S: Simd>(simd: S, test: Outsiders, scanner: &mut Scanner, take: TakeHits) {
    /// No reach is as long as a strip is tall.
    const MOST_STRIPS: usize = 3;
    let (near, minority) = (test.near, test.members);
    let (bodies, reach) = (near.bodies, near.reach + 1);
    let mut starts = bodies.starts(simd).peekable();
    while starts.peek().is_some() {
        while scanner.runs.len() + MOST_STRIPS * S::LANES <= LIST_CAPACITY
            && let Some(first) = starts.next()
        {
            let members = minority.has(bodies.identities(simd, first).kinds())
                & simd.tail_mask(first, bodies.len());
            for source in set_lanes(members.bits()).map(|lane| (first + lane) as i32) {
                let Area { min, max } = Area::around(bodies.at(source), reach);
                for rows in near.others.runs_in(min, max) {
                    let (start, end) = (rows.start as i32, rows.end as i32);
                    scanner.runs.push(Run { source, start, end });
                }
            }
        }
        scanner.scan(simd, test, take);
    }
}
