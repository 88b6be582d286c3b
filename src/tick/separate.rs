//! Sums the pushes on each body from those that overlap it.
//!
//! Within a strip, a monster's neighbours are the rows just before and after its own. So a vector
//! of monsters is tested against the same columns shifted by one row, then two, until none is in
//! reach: no gathers and no index. Only those near the edge of a strip look across it. The sums are
//! integers, so their order never shows.

use std::ops::Range;

use super::index::GRAIN_SHIFT;
use super::{FastHorde, Scene};
use crate::grid::Points;
use crate::mind::Gait;
use crate::mind::motion::unstacking_push;
use crate::simd::{Floats, Ints, Isa, List, Mask, Simd, Vectors, dispatch, set_lanes};
use crate::stage::Stage;
use crate::store::{Players, STRIP_SHIFT, Tag};

#[derive(Default)]
pub struct Scratch {
    /// A row near an edge of its strip, and the strip across that edge.
    edgers: List<2>,
    /// Such a row, and the start and end of the run of rows that it may touch there.
    runs: List<3>,
    near_players: List<3>,
}

/// One chunk's sums: the push in x and in y, and the press from ahead.
type Sums<'a> = [&'a mut [i32]; 3];

#[inline(never)]
pub fn run(horde: &mut FastHorde, stage: &Stage, isa: Isa) {
    let (scene, chunks, crew) = horde.survey(stage, isa);
    crew.share(chunks, |worker, (rows, mut sums)| {
        let Scratch {
            edgers,
            runs,
            near_players,
        } = &mut worker.separate;
        push_along_strips(isa, &scene, rows.clone(), &mut sums, edgers);
        push_across_edges(isa, &scene, rows.start, &mut sums, edgers, runs);
        let reach = (Players::RADIUS + scene.tables.largest_radius) as i32;
        scene
            .players
            .list_near(scene.strips, rows.clone(), reach, near_players);
        push_from_players(isa, &scene, rows.start, &mut sums, near_players);
    });
}

/// Bodies being pushed, and their sums so far.
struct Pushed<S: Simd> {
    at: Points<S>,
    radius: Floats<S>,
    /// The unit vector against their travel: a push along it presses on them from ahead.
    back: Vectors<S>,
    sums: [Ints<S>; 3],
    /// Whether one lies exactly on another.
    stacked: Mask<S>,
}

impl<S: Simd> Pushed<S> {
    #[inline(always)]
    fn new(scene: &Scene, at: Points<S>, aim: Points<S>, tag: Tag<Ints<S>>) -> Self {
        let (toward, _) = at.offset_to(aim).split();
        let seeks = !tag.has_gait(Gait::Flee);
        let zero = at.x.1.ints(0);
        Self {
            at,
            radius: scene.tables.radius.floats(tag.kinds()),
            back: Vectors::new(toward.x.negate_if(seeks), toward.y.negate_if(seeks)),
            sums: [zero; 3],
            stacked: zero.lt(0),
        }
    }

    #[inline(always)]
    fn rows(simd: S, scene: &Scene, row: usize) -> Self {
        Self::new(
            scene,
            scene.places(simd, row),
            scene.aims(simd, row),
            Tag(simd.load(scene.columns.tag, row)),
        )
    }

    /// Adds the push of one other body to each `active` lane: as long as the overlap, and away.
    #[inline(always)]
    fn add(&mut self, other: Points<S>, radius: Floats<S>, active: Mask<S>) {
        let away = other.offset_to(self.at);
        let distance = away.length();
        let depth = (self.radius + radius - distance).max(0.0).only(active);
        let push = away * (depth / distance.max(1.0));
        let press = push.dot(self.back).max(0.0);
        let [x, y, pressed] = self.sums;
        self.sums = [
            x + push.x.truncate(),
            y + push.y.truncate(),
            pressed + press.truncate(),
        ];
        self.stacked = self.stacked | (active & distance.le(0.0));
    }

    #[inline(always)]
    fn add_rows(&mut self, scene: &Scene, row: usize, active: Mask<S>) {
        let simd = self.radius.1;
        let radius = scene
            .tables
            .radius
            .floats(Tag(simd.load(scene.columns.tag, row)).kinds());
        self.add(scene.places(simd, row), radius, active);
    }
}

dispatch! {
    fn push_along_strips(scene: &Scene, rows: Range<usize>, sums: &mut Sums, edgers: &mut List<2>) = along_in_lanes
}

#[inline(always)]
fn along_in_lanes<S: Simd>(
    simd: S,
    scene: &Scene,
    rows: Range<usize>,
    sums: &mut Sums,
    edgers: &mut List<2>,
) {
    edgers.clear();
    for row in rows.clone().step_by(S::LANES) {
        let mut pushed = Pushed::rows(simd, scene, row);
        let (at, live) = (pushed.at, simd.before(row, rows.end));
        let reach = (pushed.radius + scene.tables.largest_radius).truncate();
        // Rows within one grain of x are in no order, so the search goes that much further.
        let (strip, window) = (at.y >> STRIP_SHIFT, reach + (1 << GRAIN_SHIFT));
        for step in [1, -1] {
            let mut other = row;
            loop {
                other = other.wrapping_add_signed(step);
                let place = scene.places(simd, other);
                let gap = if step > 0 {
                    place.x - at.x
                } else {
                    at.x - place.x
                };
                let in_reach = live & (place.y >> STRIP_SHIFT).eq(strip) & gap.lt(window);
                if !in_reach.any() {
                    break;
                }
                pushed.add_rows(scene, other, in_reach);
            }
        }
        for (lanes, column) in pushed.sums.into_iter().zip(sums.iter_mut()) {
            lanes.store(column, row - rows.start);
        }
        if pushed.stacked.any() {
            unstack(scene, row, pushed.stacked.bits(), rows.start, sums);
        }
        let (above, below) = ((at.y - reach) >> STRIP_SHIFT, (at.y + reach) >> STRIP_SHIFT);
        let across = above + below - strip;
        let is_edger =
            live & above.lt(below) & across.gt(-1) & across.lt(scene.strips.count() as i32);
        edgers.push_lanes(is_edger, [simd.count_from(row), across]);
    }
}

dispatch! {
    fn push_across_edges(scene: &Scene, first_row: usize, sums: &mut Sums, edgers: &List<2>, runs: &mut List<3>) = across_in_lanes
}

#[inline(always)]
fn across_in_lanes<S: Simd>(
    simd: S,
    scene: &Scene,
    first_row: usize,
    sums: &mut Sums,
    edgers: &List<2>,
    runs: &mut List<3>,
) {
    let (columns, reach) = (&scene.columns, 2 * scene.tables.largest_radius as i32);
    runs.clear();
    for start in (0..edgers.len()).step_by(S::LANES) {
        let [rows, strip] = edgers.lanes(simd, start);
        let x = rows.gather(columns.x);
        let [first, last] = scene.strips.runs(strip, x - reach, x + reach);
        runs.push_lanes(
            first.lt(last) & simd.before(start, edgers.len()),
            [rows, first, last],
        );
    }
    for item in 0..runs.len() {
        let [row, first, last] = runs.get(item);
        let (row, others) = (row as usize, first as usize..last as usize);
        let at = Points::splat(simd, columns.at(row));
        for other in others.clone().step_by(S::LANES) {
            let distance = at.offset_to(scene.places(simd, other)).length_squared();
            let in_reach =
                simd.before(other, others.end) & distance.le(reach as f32 * reach as f32);
            if in_reach.any() {
                let aim = Points::splat(simd, columns.aim(row));
                let mut pushed = Pushed::new(scene, at, aim, Tag(simd.ints(columns.tag[row])));
                pushed.add_rows(scene, other, in_reach);
                for (lanes, column) in pushed.sums.into_iter().zip(sums.iter_mut()) {
                    column[row - first_row] = column[row - first_row].wrapping_add(lanes.sum());
                }
            }
        }
    }
}

dispatch! {
    fn push_from_players(scene: &Scene, first_row: usize, sums: &mut Sums, near: &List<3>) = players_in_lanes
}

#[inline(always)]
fn players_in_lanes<S: Simd>(
    simd: S,
    scene: &Scene,
    first_row: usize,
    sums: &mut Sums,
    near: &List<3>,
) {
    for item in 0..near.len() {
        let [player, start, end] = near.get(item);
        let place = Points::splat(simd, scene.players.at(player as usize));
        // Starting on a whole vector keeps the last one inside the chunk's sums.
        let aligned = start as usize - (start as usize - first_row) % S::LANES;
        for row in (aligned..end as usize).step_by(S::LANES) {
            let mut pushed = Pushed::rows(simd, scene, row);
            let active = simd.before(row, end as usize) & !simd.before(row, start as usize);
            pushed.add(place, simd.floats(Players::RADIUS), active);
            for (lanes, column) in pushed.sums.into_iter().zip(sums.iter_mut()) {
                (simd.load(column, row - first_row) + lanes).store(column, row - first_row);
            }
            if pushed.stacked.any() {
                unstack(scene, row, pushed.stacked.bits(), first_row, sums);
            }
        }
    }
}

#[cold]
fn unstack(scene: &Scene, start: usize, lanes: u32, first_row: usize, sums: &mut Sums) {
    for row in set_lanes(lanes).map(|lane| start + lane) {
        let id = scene.stage.monsters.handle(scene.columns.slot(row));
        for (push, column) in unstacking_push(scene.stage.random_for(id))
            .into_iter()
            .zip(sums.iter_mut())
        {
            column[row - first_row] = column[row - first_row].wrapping_add(push);
        }
    }
}
