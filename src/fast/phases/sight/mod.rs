//! Finds the nearest player or monster that each monster sees or, failing that, is told of.
//!
//! Range and field of view are cheap, and are tested a vector of neighbours at a time. The pairs
//! that pass are packed into a batch, so that every lane of the ray kernel has a ray to cast.

mod monsters;
mod nearest;
mod players;

use std::ops::Range;

use crate::base::{Tally, TargetKey};
use crate::fast::{FastBackend, Percepts, TickView, VectorColumn};
use crate::grid::angle;
use crate::model::{Percept, Sense};
use crate::sim::SimState;
use crate::simd::{Floats, Isa, List, Mask, Simd, Vectors, dispatch, prefetch_at};
use nearest::{Nearest, Winners};

#[derive(Default)]
pub struct Scratch {
    gazes: Gazes,
    nearest: Nearest,
    near_players: List<3>,
    scan: monsters::Scan,
    winners: Winners,
}

impl Scratch {
    pub fn tally(&mut self) -> &mut Tally {
        &mut self.nearest.tally
    }
}

#[inline(never)]
pub fn run(backend: &mut FastBackend, sim: &SimState, isa: Isa) {
    let (scene, chunks, workers) = backend.survey(sim, isa);
    workers.for_each_task(chunks, |worker, (rows, found)| {
        look(&scene, rows, &mut Percepts::new(found), &mut worker.sight);
    });
}

fn look(scene: &TickView, rows: Range<usize>, percepts: &mut Percepts, scratch: &mut Scratch) {
    let Scratch {
        gazes,
        nearest,
        near_players,
        scan,
        winners,
    } = scratch;
    percepts.what.fill(0);
    nearest.reset(rows.clone());
    fill_gazes(scene.isa, scene, rows.clone(), gazes);
    players::look_for(scene, gazes, near_players, nearest);
    if scene.tables.monster_sight.any {
        monsters::look_for(scene.isa, scene, gazes, scan, nearest);
    }
    nearest.list_winners(scene.isa, winners);
    let sense = Sense::Sight;
    for [index, player] in entries(&winners.players) {
        let (target, at) = (scene.players.keys[player], scene.players.at(player));
        percepts.set(index, Percept { sense, target, at });
    }
    let columns = scene.rows();
    for [index, row] in entries(&winners.monsters) {
        let (target, at) = (TargetKey::monster(columns.slot(row)), columns.at(row));
        percepts.set(index, Percept { sense, target, at });
    }
    if scene.tables.hearsay.any {
        listen(scene, rows, percepts, scratch);
    }
}

/// Those that see nothing take the word of the nearest ally that saw something on the last tick.
fn listen(scene: &TickView, rows: Range<usize>, percepts: &mut Percepts, scratch: &mut Scratch) {
    let Scratch {
        nearest,
        scan,
        winners,
        ..
    } = scratch;
    nearest.reset(rows);
    monsters::listen_to(scene.isa, scene, percepts.what, scan, nearest);
    nearest.list_winners(scene.isa, winners);
    let sense = Sense::Hearsay;
    for [index, teller] in entries(&winners.monsters) {
        let (target, at) = (
            TargetKey(scene.columns.target[teller]),
            scene.columns.aim(teller),
        );
        percepts.set(index, Percept { sense, target, at });
    }
}

fn entries(list: &List<2>) -> impl Iterator<Item = [usize; 2]> {
    list.items()
        .iter()
        .map(|item| item.map(|field| field as usize))
}

/// The unit vector that each row of a chunk faces along.
type Gazes = VectorColumn;

dispatch! {
    fn fill_gazes(scene: &TickView, rows: Range<usize>, gazes: &mut Gazes) = fill_gazes_in_lanes
}

#[inline(always)]
fn fill_gazes_in_lanes<S: Simd>(simd: S, scene: &TickView, rows: Range<usize>, gazes: &mut Gazes) {
    for index in simd.starts(0..rows.len()) {
        // Those that are seen have their slots read later, one by one.
        prefetch_at(scene.columns.slot, rows.start + index);
        let gaze = angle::directions(simd.load(scene.columns.pose, rows.start + index) & 0xffff);
        gazes.store(index, gaze);
    }
}

/// The lane twin of [`KindParams::in_view`](crate::model::KindParams::in_view).
#[inline(always)]
fn in_view<S: Simd>(gaze: Vectors<S>, cone: Floats<S>, offset: Vectors<S>) -> Mask<S> {
    let along = offset.dot(gaze);
    (cone * offset.length_squared()).le(along * along.abs())
}
