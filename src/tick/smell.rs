//! Drops this tick's breadcrumbs, and finds the newest that each alert monster smells.
//!
//! The newest crumb in range is often hidden, as its owner is. So the rays go out in waves, newest
//! crumbs first: few are wasted on older ones, and the ray kernel still gets full vectors.

use std::ops::Range;

use super::{FastHorde, Percepts, Scene, chunks};
use crate::grid::{Point, Points};
use crate::mind::{Dropper, Percept, Sense, prefers_scent, sniffs};
use crate::profile::Counters;
use crate::simd::{Isa, List, Simd, dispatch, set_lanes};
use crate::stage::Stage;
use crate::store::{Key, Tag, Trails};

/// Crumbs that each monster tries in the first wave. Each later wave tries twice as many.
const FIRST_WAVE: usize = 4;

#[derive(Default)]
pub struct Scratch {
    /// The rows that have yet to smell a crumb.
    noses: List<1>,
    rest: List<1>,
    /// A row, and a crumb in its range.
    scents: List<3>,
    clear: List<3>,
    rays: u64,
    dropped: u64,
}

#[inline(never)]
pub fn run(horde: &mut FastHorde, stage: &Stage, isa: Isa, counters: &mut Counters) {
    let FastHorde {
        rows,
        strips,
        players,
        tables,
        findings,
        crew,
        player_trails,
        monster_trails,
        ..
    } = horde;
    let scene = Scene {
        isa,
        stage,
        tables,
        columns: &rows.columns,
        strips,
        players,
    };
    drop_for_players(stage, player_trails);
    if tables.any_leaves_trail {
        crew.share(chunks(rows.range()), |worker, rows| {
            worker.smell.dropped += drop_for_monsters(isa, &scene, rows, monster_trails);
        });
        let dropped = crew
            .workers()
            .map(|worker| std::mem::take(&mut worker.smell.dropped))
            .sum();
        monster_trails.tally(stage.tick, dropped);
    }
    crew.share(findings.chunks(rows), |worker, (rows, found)| {
        sniff(
            &scene,
            [monster_trails, player_trails],
            rows,
            &mut Percepts::new(found),
            &mut worker.smell,
        );
    });
    counters.smell_rays = crew
        .workers()
        .map(|worker| std::mem::take(&mut worker.smell.rays))
        .sum();
    counters.crumbs = player_trails.live() + monster_trails.live();
}

fn drop_for_players(stage: &Stage, trails: &mut Trails) {
    let mut dropped = 0;
    if Dropper::PLAYER.newest_age(stage.tick) == 0 {
        for slot in stage.players.roster.live_slots() {
            trails.drop_crumb(slot, Dropper::PLAYER, stage.tick, stage.players.at(slot));
            dropped += 1;
        }
    }
    trails.tally(stage.tick, dropped);
}

dispatch! {
    fn drop_for_monsters(scene: &Scene, rows: Range<usize>, trails: &Trails) -> u64 = drop_in_lanes
}

#[inline(always)]
fn drop_in_lanes<S: Simd>(simd: S, scene: &Scene, rows: Range<usize>, trails: &Trails) -> u64 {
    let (columns, now, mut dropped) = (scene.columns, scene.stage.tick, 0);
    for start in rows.clone().step_by(S::LANES) {
        let tag = Tag(simd.load(&columns.tag, start));
        let on_beat = ((tag.quirks() + now as i32) & (Dropper::INTERVAL as i32 - 1)).eq(0);
        let drops = on_beat
            & scene.tables.leaves_trail.ints(tag.kinds()).eq(1)
            & simd.before(start, rows.end);
        for row in set_lanes(drops.bits()).map(|lane| start + lane) {
            trails.drop_crumb(
                columns.slot(row),
                Dropper::monster(columns.tag(row).quirk()),
                now,
                columns.at(row),
            );
            dropped += 1;
        }
    }
    dropped
}

/// `trails` are the monsters' and the players'.
#[inline(never)]
fn sniff(
    scene: &Scene,
    trails: [&Trails; 2],
    rows: Range<usize>,
    percepts: &mut Percepts,
    scratch: &mut Scratch,
) {
    list_noses(
        scene.isa,
        scene,
        rows.clone(),
        percepts.what,
        &mut scratch.noses,
    );
    let mut wave = 0..FIRST_WAVE;
    while scratch.noses.len() > 0 {
        scratch.list_scents(scene, trails, percepts, rows.start, wave.clone());
        scratch.rays += scratch.scents.len() as u64;
        cast_scents(scene.isa, scene, &scratch.scents, &mut scratch.clear);
        scratch.take_newest(scene, percepts, rows.start);
        wave = wave.end..wave.end + 2 * wave.len();
    }
}

impl Scratch {
    /// Lists the crumbs of one wave that are in range, and in `rest` the noses that have older ones.
    fn list_scents(
        &mut self,
        scene: &Scene,
        trails: [&Trails; 2],
        percepts: &Percepts,
        first_row: usize,
        wave: Range<usize>,
    ) {
        self.scents.clear();
        self.rest.clear();
        for &row in self.noses.column(0) {
            let (tag, target) = (
                scene.columns.tag(row as usize),
                Key(scene.columns.target[row as usize]),
            );
            let noticed = percepts
                .get(row as usize - first_row)
                .map(|percept| percept.target);
            if !sniffs(tag.state(), target, noticed) {
                continue;
            }
            let (at, range) = (
                scene.columns.at(row as usize),
                scene.stage.bestiary[tag.kind()].smell_squared,
            );
            let trail =
                trails[usize::from(target.is_player())].crumbs(target.slot(), scene.stage.tick);
            let mut trail = trail.skip(wave.start);
            for crumb in trail.by_ref().take(wave.len()) {
                self.scents.push_if(
                    at.distance_squared(crumb.at) <= range,
                    [row, crumb.at.x, crumb.at.y],
                );
            }
            self.rest.push_if(trail.next().is_some(), [row]);
        }
    }

    /// Gives each nose the first of its clear crumbs, and keeps those that have none.
    fn take_newest(&mut self, scene: &Scene, percepts: &mut Percepts, first_row: usize) {
        let mut last_row = 0;
        for item in 0..self.clear.len() {
            let [row, x, y] = self.clear.get(item);
            if std::mem::replace(&mut last_row, row) == row {
                continue;
            }
            let (row, crumb) = (row as usize, Point::new(x, y));
            let noticed = percepts.get(row - first_row).map(|percept| percept.at);
            if prefers_scent(scene.columns.at(row), crumb, noticed) {
                let target = Key(scene.columns.target[row]);
                percepts.set(
                    row - first_row,
                    Percept {
                        sense: Sense::Smell,
                        target,
                        at: crumb,
                    },
                );
            }
        }
        self.noses.clear();
        let mut served = self.clear.column(0).iter().peekable();
        for &row in self.rest.column(0) {
            while served.next_if(|&&served| served < row).is_some() {}
            self.noses.push_if(served.peek() != Some(&&row), [row]);
        }
    }
}

dispatch! {
    /// Lists the rows whose target may have a trail, and is not the one that they have noticed.
    fn list_noses(scene: &Scene, rows: Range<usize>, noticed: &[i32], noses: &mut List<1>) = list_noses_in_lanes
}

#[inline(always)]
fn list_noses_in_lanes<S: Simd>(
    simd: S,
    scene: &Scene,
    rows: Range<usize>,
    noticed: &[i32],
    noses: &mut List<1>,
) {
    let lowest_key = if scene.tables.any_leaves_trail {
        0
    } else {
        Key::PLAYER
    };
    noses.clear();
    for row in rows.clone().step_by(S::LANES) {
        let (target, noticed) = (
            simd.load(&scene.columns.target, row),
            simd.load(noticed, row - rows.start),
        );
        let has_it = noticed.gt(0) & (noticed & ((1 << Key::BITS) - 1)).eq(target);
        let may_sniff = target.gt(lowest_key - 1) & !has_it & simd.before(row, rows.end);
        noses.push_lanes(may_sniff, [simd.count_from(row)]);
    }
}

dispatch! {
    fn cast_scents(scene: &Scene, scents: &List<3>, clear: &mut List<3>) = cast_scents_in_lanes
}

#[inline(always)]
fn cast_scents_in_lanes<S: Simd>(simd: S, scene: &Scene, scents: &List<3>, clear: &mut List<3>) {
    clear.clear();
    for start in (0..scents.len()).step_by(S::LANES) {
        let [rows, x, y] = scents.lanes(simd, start);
        let active = simd.before(start, scents.len());
        let is_clear =
            scene
                .stage
                .walls
                .rays_are_clear(scene.places_of(rows), Points { x, y }, active);
        clear.push_lanes(is_clear, [rows, x, y]);
    }
}
