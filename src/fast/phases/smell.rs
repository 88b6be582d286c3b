//! Drops this tick's breadcrumbs, and finds the newest that each alert monster smells.
//!
//! The newest crumb in range is usually clear, but may be hidden, as its owner is. So the rays go
//! out in waves, newest crumbs first: few are wasted on older ones, and the ray kernel still gets
//! full vectors.

use std::ops::Range;

use crate::base::{Tally, TargetKey};
use crate::fast::store::Trails;
use crate::fast::{FastBackend, Percepts, TickView};
use crate::grid::{Point, Points};
use crate::model::{DropSchedule, Percept, Sense, State};
use crate::rules::{prefers_scent, should_smell};
use crate::sim::SimState;
use crate::simd::{Isa, List, Simd, dispatch};

/// How many crumbs, from the newest in range, each monster tries in the first waves. Later waves
/// try a vector of them.
const FIRST_WAVES: [usize; 2] = [1, 3];

#[derive(Default)]
pub struct Scratch {
    /// A slot, and where it drops a crumb.
    drops: List<3>,
    /// A row that has yet to smell a crumb, and how many it has ruled out.
    noses: List<2>,
    rest: List<2>,
    /// A row, and a crumb in its range.
    scents: List<3>,
    clear: List<3>,
    /// For each row of the chunk, 1 once it has found its crumb.
    served: Vec<i32>,
    pub tally: Tally,
}

#[inline(never)]
pub fn run(backend: &mut FastBackend, sim: &SimState, isa: Isa, tally: &mut Tally) {
    drop_for_players(&mut backend.player_trails, sim);
    if backend.tables.any_leaves_trail {
        drop_for_monsters(backend, sim, isa);
    }
    let (scene, chunks, workers) = backend.survey(sim, isa);
    workers.for_each_task(chunks, |worker, (rows, found)| {
        sniff(
            isa,
            &scene,
            rows,
            &mut Percepts::new(found),
            &mut worker.smell,
        );
    });
    tally.total.crumbs = scene.trails.iter().map(|trails| trails.live()).sum();
    if !tally.by_kind.is_empty() {
        for slot in sim.monsters.live_slots() {
            let crumbs = scene.trails[0].crumbs(slot, sim.tick).count();
            tally.by_kind[usize::from(sim.kind_by_slot[slot])].crumbs += crumbs as u64;
        }
    }
}

fn drop_for_players(trails: &mut Trails, SimState { tick, players, .. }: &SimState) {
    let schedules =
        (DropSchedule::on_beat(*tick) == DropSchedule::PLAYER).then(|| players.slots.live_slots());
    let drops = schedules
        .into_iter()
        .flatten()
        .map(|slot| (slot, players.at(slot)));
    trails.advance(*tick, drops);
}

fn drop_for_monsters(backend: &mut FastBackend, sim: &SimState, isa: Isa) {
    let (scene, chunks, workers) = backend.survey(sim, isa);
    workers
        .iter_mut()
        .for_each(|worker| worker.smell.drops.clear());
    workers.for_each_task(chunks, |worker, (rows, _)| {
        list_drops(isa, &scene, rows, &mut worker.smell.drops)
    });
    let lists = backend.workers.iter_mut().map(|worker| &worker.smell.drops);
    let drops = lists.flat_map(|drops| drops.items().iter());
    let drops = drops.map(|[slot, x, y]| (slot as usize, Point::new(x, y)));
    backend.monster_trails.advance(sim.tick, drops);
}

dispatch! {
    fn list_drops(scene: &TickView, rows: Range<usize>, drops: &mut List<3>) = list_drops_in_lanes
}

#[inline(always)]
fn list_drops_in_lanes<S: Simd>(
    simd: S,
    scene: &TickView,
    rows: Range<usize>,
    drops: &mut List<3>,
) {
    let beat = DropSchedule::on_beat(scene.sim.tick).beat() as i32;
    let (columns, mut drops) = (scene.rows(), drops.append(rows.len()));
    for row in simd.starts(rows.clone()) {
        let (tag, at) = (columns.tags(simd, row), columns.places(simd, row));
        let on_beat = tag.beats().eq(beat) & simd.tail_mask(row, rows.end);
        let leaves_trail = scene.tables.leaves_trail.ints(tag.kinds()).eq(1);
        drops.push_lanes(
            on_beat & leaves_trail,
            [simd.load(columns.slot, row), at.x, at.y],
        );
    }
}

dispatch! {
    fn sniff(scene: &TickView, rows: Range<usize>, percepts: &mut Percepts, scratch: &mut Scratch) = sniff_in_lanes
}

#[inline(always)]
fn sniff_in_lanes<S: Simd>(
    simd: S,
    scene: &TickView,
    rows: Range<usize>,
    percepts: &mut Percepts,
    scratch: &mut Scratch,
) {
    scratch.list_noses(simd, scene, rows.clone(), percepts.what);
    for &row in scratch
        .noses
        .column(0)
        .iter()
        .filter(|_| scene.tables.any_leaves_trail)
    {
        let target = TargetKey(scene.columns.target[row as usize]);
        scene.trails[usize::from(target.is_player())].prefetch(target.slot());
    }
    scratch.served.clear();
    scratch.served.resize(rows.len(), 0);
    let mut quotas = FIRST_WAVES.into_iter();
    while scratch.noses.len() > 0 {
        scratch.list_scents(simd, scene, quotas.next().unwrap_or(S::LANES));
        scratch.cast_scents(simd, scene);
        scratch.take_newest(scene, percepts, rows.start);
        scratch.keep_unserved(simd, rows.start);
    }
}

impl Scratch {
    /// Lists the rows that sniff for a target that may have a trail.
    #[inline(always)]
    fn list_noses<S: Simd>(
        &mut self,
        simd: S,
        scene: &TickView,
        rows: Range<usize>,
        noticed: &[i32],
    ) {
        let lowest_key = if scene.tables.any_leaves_trail {
            0
        } else {
            TargetKey::PLAYER
        };
        let (when_none, when_another) = (
            simd.ints(sniffing_states(None)),
            sniffing_states(Some(TargetKey(1))),
        );
        let (columns, mut noses) = (scene.rows(), self.noses.refill(rows.len()));
        for row in simd.starts(rows.clone()) {
            let (target, noticed) = (
                simd.load(columns.target, row),
                simd.load(noticed, row - rows.start),
            );
            let is_another = !(noticed & ((1 << TargetKey::BITS) - 1)).eq(target);
            let states = noticed
                .eq(0)
                .select_ints(when_none, simd.ints(when_another).only(is_another));
            let should_smell = states.has_bit(columns.tags(simd, row).states());
            let is_nose = should_smell & target.gt(lowest_key - 1) & simd.tail_mask(row, rows.end);
            noses.push_lanes(is_nose, [simd.count_from(row), simd.ints(0)]);
        }
    }

    /// Tests a vector of each nose's crumbs for range, and lists `quota` of them from the first that
    /// passes. The noses that have older ones go to `rest`.
    #[inline(always)]
    fn list_scents<S: Simd>(&mut self, simd: S, scene: &TickView, quota: usize) {
        let (columns, noses) = (scene.rows(), self.noses.items());
        let mut scents = self.scents.refill(noses.len() * quota);
        let mut rest = self.rest.refill(noses.len());
        for [row, skip] in noses.iter() {
            let target = TargetKey(columns.target[row as usize]);
            let kind = columns.tag(row as usize).kind();
            let (crumbs, left) = scene.trails[usize::from(target.is_player())].lanes(
                simd,
                target.slot(),
                skip as usize,
            );
            let offset = Points::splat(simd, columns.at(row as usize)).offset_to(crumbs);
            let in_range = offset
                .length_squared()
                .le(scene.sim.kinds[kind].smell_squared);
            let tried = (in_range.bits().trailing_zeros() as usize + quota)
                .min(S::LANES)
                .min(left);
            scents.push_lanes(
                in_range & simd.tail_mask(0, tried),
                [simd.ints(row), crumbs.x, crumbs.y],
            );
            rest.push_if(tried < left, [row, skip + tried as i32]);
        }
    }

    #[inline(always)]
    fn cast_scents<S: Simd>(&mut self, simd: S, scene: &TickView) {
        let kinds = scene.kinds_of(self.scents.column(0));
        self.tally
            .count(kinds, |work, rays| work.smell_rays += rays);
        let (scents, mut clear) = (self.scents.items(), self.clear.refill(self.scents.len()));
        for start in scents.starts(simd) {
            let ([rows, x, y], live) = scents.lanes(simd, start);
            let (from, to) = (scene.columns.places_of(rows), Points { x, y });
            let is_clear = scene.sim.walls.rays_are_clear(from, to, live);
            clear.push_lanes(is_clear, [rows, x, y]);
        }
    }

    /// Gives each nose the first of its clear crumbs.
    #[inline(always)]
    fn take_newest(&mut self, scene: &TickView, percepts: &mut Percepts, first_row: usize) {
        for [row, x, y] in self.clear.items().iter() {
            let (row, index, crumb) = (row as usize, row as usize - first_row, Point::new(x, y));
            let is_newest = std::mem::replace(&mut self.served[index], 1) == 0;
            if is_newest
                && prefers_scent(
                    scene.columns.at(row),
                    crumb,
                    percepts.get(index).map(|other| other.at),
                )
            {
                let target = TargetKey(scene.columns.target[row]);
                percepts.set(
                    index,
                    Percept {
                        sense: Sense::Smell,
                        target,
                        at: crumb,
                    },
                );
            }
        }
    }

    #[inline(always)]
    fn keep_unserved<S: Simd>(&mut self, simd: S, first_row: usize) {
        let (rest, mut noses) = (self.rest.items(), self.noses.refill(self.rest.len()));
        for start in rest.starts(simd) {
            let ([rows, skip], live) = rest.lanes(simd, start);
            let is_unserved = (rows - first_row as i32).gather(&self.served).eq(0);
            noses.push_lanes(is_unserved & live, [rows, skip]);
        }
    }
}

/// A bit for each state that sniffs for target 0, having noticed this.
fn sniffing_states(noticed: Option<TargetKey>) -> i32 {
    State::ALL
        .iter()
        .map(|&state| i32::from(should_smell(state, TargetKey(0), noticed)) << state as i32)
        .sum()
}
