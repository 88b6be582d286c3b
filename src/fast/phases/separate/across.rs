//! Lists the pairs whose other body is in the next strip or the next block.
//!
//! A body near such an edge is tested against the run of rows beyond it, and only that body is
//! pushed: the other may be another worker's, and meets the pair again from its own side.

use super::Crowd;
use super::outsized::common_span;
use crate::fast::scanner::{Run, Scanner, TakeHits, Test};
use crate::fast::store::{GRAIN_SHIFT, Identity, STRIP_SHIFT};
use crate::grid::Points;
use crate::simd::{Ints, Simd, dispatch, work_list};

work_list! {
    /// A row near the top or the bottom of its strip.
    pub EdgeRows of EdgeRow { index }
}

dispatch! {
    pub fn list_pairs(crowd: &Crowd, rows: &mut EdgeRows, scanner: &mut Scanner, take: TakeHits) = list_in_lanes
}

#[inline(always)]
fn list_in_lanes<S: Simd>(
    simd: S,
    crowd: &Crowd,
    rows: &mut EdgeRows,
    scanner: &mut Scanner,
    take: TakeHits,
) {
    let monsters = crowd.view.monsters;
    let touches = Touches {
        crowd: *crowd,
        coarse: &monsters.coarse,
        identities: &monsters.places.identity[..monsters.coarse.len()],
    };
    list_edge_rows(simd, crowd, rows);
    list_edge_runs(simd, crowd, rows, scanner);
    for end in [End::First, End::Last] {
        // Each end may add a run for every row.
        if scanner.runs.len() + crowd.bodies.len() > crate::simd::LIST_CAPACITY {
            scan(crowd.view.isa, scanner, touches, take);
        }
        list_block_end(crowd, end, scanner);
    }
    scan(crowd.view.isa, scanner, touches, take);
}

dispatch! {
    fn scan(scanner: &mut Scanner, touches: Touches, take: TakeHits) = scan_in_lanes
}

#[inline(always)]
fn scan_in_lanes<S: Simd>(simd: S, scanner: &mut Scanner, touches: Touches, take: TakeHits) {
    scanner.scan(simd, touches, take);
}

#[derive(Clone, Copy)]
struct Touches<'a> {
    crowd: Crowd<'a>,
    coarse: &'a [i32],
    identities: &'a [i32],
}

impl Test for Touches<'_> {
    #[inline(always)]
    fn misses<S: Simd>(self, simd: S, index: i32, start: usize) -> Ints<S> {
        let Crowd {
            view, bodies, span, ..
        } = self.crowd;
        let offset = simd
            .load(self.coarse, start)
            .sub_halves(simd.ints(bodies.coarse[index]));
        let kinds = Identity(simd.load(self.identities, start)).kinds();
        common_span(view, view.tables.span.ints(kinds)) + span[index] - offset.dot_halves(offset)
    }
}

#[inline(always)]
fn list_edge_rows<S: Simd>(simd: S, crowd: &Crowd, rows: &mut EdgeRows) {
    let (bodies, reach, mut rows) = (crowd.bodies, 2 * crowd.view.common_radius, rows.refill());
    for index in bodies.starts(simd) {
        let past_edge = (bodies.y.load(simd, index) + reach) & ((1 << STRIP_SHIFT) - 1);
        rows.push_numbers(simd, past_edge.lt(2 * reach).bits(), index);
    }
    rows.finish_before(bodies.len());
}

#[inline(always)]
fn list_edge_runs<S: Simd>(simd: S, crowd: &Crowd, rows: &EdgeRows, scanner: &mut Scanner) {
    let (reach, strips) = (2 * crowd.view.common_radius, &crowd.view.monsters.strips);
    let (rows, mut runs) = (rows.items(), scanner.runs.refill());
    for first in rows.starts(simd) {
        let (EdgeRow { index }, live) = rows.lanes(simd, first);
        let Points { x, y } = crowd.bodies.gather(index);
        let (above, below) = ((y - reach) >> STRIP_SHIFT, (y + reach) >> STRIP_SHIFT);
        let strip = above + below - (y >> STRIP_SHIFT);
        let [start, end] = strips.runs(strip, strips.cells_of(x - reach, x + reach));
        let is_on_map = strip.gt(-1) & strip.lt(strips.count() as i32);
        runs.push_lanes(
            start.lt(end) & is_on_map & live,
            Run {
                source: index,
                start,
                end,
            },
        );
    }
}

enum End {
    First,
    Last,
}

/// Pairs the rows at one end of the block with those just past that end, in the same strip.
fn list_block_end(crowd: &Crowd, end: End, scanner: &mut Scanner) {
    let (places, rows) = (&crowd.view.monsters.places, crowd.bodies.rows());
    let reach = ((2 * crowd.view.common_radius) >> GRAIN_SHIFT) + 2;
    let is_near = |row: usize, other: usize| {
        let (at, other) = (places.at(row), places.at(other));
        at.y >> STRIP_SHIFT == other.y >> STRIP_SHIFT
            && ((at.x >> GRAIN_SHIFT) - (other.x >> GRAIN_SHIFT)).abs() < reach
    };
    // `inside` counts rows inward from the end. `beyond` gives some rows past it, and the last of those.
    let inside = |steps: usize| match end {
        End::First => rows.start + steps,
        End::Last => rows.end - 1 - steps,
    };
    let beyond = |count: usize| match end {
        End::First => (rows.start - count..rows.start, rows.start - count),
        End::Last => (rows.end..rows.end + count, rows.end + count - 1),
    };
    let most = match end {
        End::First => rows.start,
        End::Last => places.len() - rows.end,
    };
    let mut count = (1..=most)
        .take_while(|&count| is_near(inside(0), beyond(count).1))
        .count();
    let mut runs = scanner.runs.append();
    for row in (0..rows.len()).map(inside) {
        // Each row further in reaches fewer.
        while count > 0 && !is_near(row, beyond(count).1) {
            count -= 1;
        }
        if count == 0 {
            return;
        }
        let (source, others) = ((row - rows.start) as i32, beyond(count).0);
        let (start, end) = (others.start as i32, others.end as i32);
        runs.push_if(true, Run { source, start, end });
    }
}
