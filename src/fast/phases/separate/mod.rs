//! Sums the pushes on each body from those that overlap it.
//!
//! Most neighbours are in a body's own strip. Only those near the edge of one look across it. The
//! sums are integers, so their order never shows.

mod along;

use std::ops::Range;

use crate::fast::store::{STRIP_SHIFT, Tag};
use crate::fast::{FastBackend, TickView};
use crate::grid::Points;
use crate::model::motion::unstacking_push;
use crate::model::{Gait, Players};
use crate::sim::SimState;
use crate::simd::{Floats, Ints, Isa, List, Mask, Simd, Vectors, dispatch, set_lanes};

#[derive(Default)]
pub struct Scratch {
    pairs: along::Pairs,
    edges: Edges,
    near_players: List<3>,
}

#[derive(Default)]
struct Edges {
    /// A row near an edge of its strip, its x, and the strip across that edge.
    edgers: List<3>,
    /// Such a row, and the start and end of the run of rows that it may touch there.
    runs: List<3>,
}

/// One chunk's sums: the push in x and in y, and the press from ahead.
type Sums<'a> = [&'a mut [i32]; 3];

#[inline(never)]
pub fn run(backend: &mut FastBackend, sim: &SimState, isa: Isa) {
    let (scene, chunks, workers) = backend.survey(sim, isa);
    workers.for_each_task(chunks, |worker, (rows, mut sums)| {
        let Scratch {
            pairs,
            edges,
            near_players,
        } = &mut worker.separate;
        along::push(isa, &scene, rows.clone(), &mut sums, pairs);
        push_across_edges(isa, &scene, rows.clone(), &mut sums, edges);
        let reach = Players::RADIUS as i32 + scene.tables.longest_touch / 2;
        scene
            .players
            .list_near(scene.strips, rows.clone(), reach, near_players);
        push_from_players(isa, &scene, rows.start, &mut sums, near_players);
    });
}

/// One other body's push on each lane: as long as the overlap, and away from it.
#[derive(Clone, Copy)]
struct Contact<S: Simd> {
    push: Vectors<S>,
    /// Whether the one lies exactly on the other.
    stacked: Mask<S>,
}

impl<S: Simd> Contact<S> {
    #[inline(always)]
    fn new(away: Vectors<S>, radii: Floats<S>, active: Mask<S>) -> Self {
        let distance = away.length();
        let depth = (radii - distance).max(0.0).only(active);
        Self {
            push: away * (depth / distance.max(1.0)),
            stacked: active & distance.le(0.0),
        }
    }

    /// The same contact, as the other body feels it.
    #[inline(always)]
    fn reversed(self) -> Self {
        let push = Vectors::new(-self.push.x, -self.push.y);
        Self { push, ..self }
    }

    /// What it adds to the sums of bodies that have this [`back_of`].
    #[inline(always)]
    fn sums(self, back: Vectors<S>) -> [Ints<S>; 3] {
        let (push, press) = (self.push, self.push.dot(back).max(0.0));
        [push.x.truncate(), push.y.truncate(), press.truncate()]
    }
}

/// The unit vector against a body's travel: a push along it presses on the body from ahead.
#[inline(always)]
fn back_of<S: Simd>(at: Points<S>, aim: Points<S>, tag: Tag<Ints<S>>) -> Vectors<S> {
    let ((toward, _), seeks) = (at.offset_to(aim).split(), !tag.has_gait(Gait::Flee));
    Vectors::new(toward.x.negate_if(seeks), toward.y.negate_if(seeks))
}

dispatch! {
    fn push_across_edges(scene: &TickView, rows: Range<usize>, sums: &mut Sums, edges: &mut Edges) = across_in_lanes
}

#[inline(always)]
fn across_in_lanes<S: Simd>(
    simd: S,
    scene: &TickView,
    rows: Range<usize>,
    sums: &mut Sums,
    edges: &mut Edges,
) {
    let (columns, touch) = (scene.rows(), scene.tables.longest_touch as f32);
    edges.list_edgers(simd, scene, rows.clone());
    edges.list_runs(simd, scene);
    for run in edges.runs.items().iter() {
        let [row, first, last] = run.map(|field| field as usize);
        let at = Points::splat(simd, columns.at(row));
        for other in simd.starts(first..last) {
            let away = columns.places(simd, other).offset_to(at);
            let touches = simd.tail_mask(other, last) & away.length_squared().lt(touch * touch);
            if !touches.any() {
                continue;
            }
            let tag = Tag(simd.ints(columns.tag[row]));
            let radii = scene.tables.radius.floats(tag.kinds()) + radii_from(simd, scene, other);
            let back = back_of(at, Points::splat(simd, columns.aim(row)), tag);
            let pushes = Contact::new(away, radii, touches).sums(back);
            for (lanes, column) in pushes.into_iter().zip(sums.iter_mut()) {
                column[row - rows.start] = column[row - rows.start].wrapping_add(lanes.sum());
            }
        }
    }
}

impl Edges {
    #[inline(always)]
    fn list_edgers<S: Simd>(&mut self, simd: S, scene: &TickView, rows: Range<usize>) {
        let (reach, strips) = (scene.tables.longest_touch, scene.strips.count() as i32);
        let (columns, mut edgers) = (scene.rows(), self.edgers.refill(rows.len()));
        for row in simd.starts(rows.clone()) {
            let at = columns.places(simd, row);
            let (above, below) = ((at.y - reach) >> STRIP_SHIFT, (at.y + reach) >> STRIP_SHIFT);
            let across = above + below - (at.y >> STRIP_SHIFT);
            let is_edger = above.lt(below) & across.gt(-1) & across.lt(strips);
            edgers.push_lanes(
                is_edger & simd.tail_mask(row, rows.end),
                [simd.count_from(row), at.x, across],
            );
        }
    }

    #[inline(always)]
    fn list_runs<S: Simd>(&mut self, simd: S, scene: &TickView) {
        let reach = scene.tables.longest_touch;
        let (edgers, mut runs) = (self.edgers.items(), self.runs.refill(self.edgers.len()));
        for start in edgers.starts(simd) {
            let ([rows, x, strip], live) = edgers.lanes(simd, start);
            let [first, last] = scene.strips.runs(strip, x - reach, x + reach);
            runs.push_lanes(first.lt(last) & live, [rows, first, last]);
        }
    }
}

dispatch! {
    fn push_from_players(scene: &TickView, first_row: usize, sums: &mut Sums, near: &List<3>) = players_in_lanes
}

#[inline(always)]
fn players_in_lanes<S: Simd>(
    simd: S,
    scene: &TickView,
    first_row: usize,
    sums: &mut Sums,
    near: &List<3>,
) {
    let columns = scene.rows();
    for item in near.items().iter() {
        let [player, start, end] = item.map(|field| field as usize);
        let place = Points::splat(simd, scene.players.at(player));
        // Starting on a whole vector keeps the last one inside the chunk's sums.
        let aligned = start - (start - first_row) % S::LANES;
        for row in simd.starts(aligned..end) {
            let (at, tag) = (columns.places(simd, row), columns.tags(simd, row));
            let radii = radii_from(simd, scene, row) + Players::RADIUS;
            let active = simd.tail_mask(row, end) & !simd.tail_mask(row, start);
            let contact = Contact::new(place.offset_to(at), radii, active);
            let back = back_of(at, columns.aims(simd, row), tag);
            add(sums, row - first_row, contact.sums(back));
            for lane in set_lanes(contact.stacked.bits()) {
                unstack(scene, row + lane, first_row, sums);
            }
        }
    }
}

#[inline(always)]
fn radii_from<S: Simd>(simd: S, scene: &TickView, row: usize) -> Floats<S> {
    let kinds = scene.columns.tags(simd, row).kinds();
    scene.tables.radius.floats(kinds)
}

#[inline(always)]
fn add<S: Simd>(columns: &mut Sums, index: usize, sums: [Ints<S>; 3]) {
    for (column, lanes) in columns.iter_mut().zip(sums) {
        (lanes.1.load(column, index) + lanes).store(column, index);
    }
}

#[cold]
fn unstack(scene: &TickView, row: usize, first_row: usize, sums: &mut Sums) {
    let id = scene.sim.monsters.handle(scene.columns.slot(row));
    let pushes = unstacking_push(scene.sim.random_for(id));
    for (push, column) in pushes.into_iter().zip(sums.iter_mut()) {
        column[row - first_row] = column[row - first_row].wrapping_add(push);
    }
}
