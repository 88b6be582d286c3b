//! The fast engine's stores, and how whole monsters go in and out of them between ticks.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::phases::index;
use super::{Findings, Tables, Worker};
use crate::base::{Cached, Stopwatch, TargetKey, Workers};
use crate::fast::phases::steer::WINDOW_REACH;
use crate::fast::store::{PlayerStrips, Rows, Strips, Trails};
use crate::grid::{Point, TILE, Tile};
use crate::model::{Crumb, DropSchedule, Memory, Monster};
use crate::nav::{Batch, Job, RouteCommand};
use crate::sim::{Backend, ExecContext, MonsterSummary, SimState, is_within};

/// No monster is further than this from where the last sort found it, unless it has been put.
const DRIFT: i32 = TILE / 2;

/// Monsters as sorted struct-of-arrays rows.
#[derive(Clone)]
pub struct FastBackend {
    pub(super) rows: Rows,
    pub(super) memories: Memories,
    /// Each slot's row. Most ticks have no use for it.
    pub(super) row_of: Cached<Vec<u32>>,
    /// Rows that have been moved by hand since the last sort.
    pub(super) displaced: Vec<usize>,
    pub(super) strips: Strips,
    pub(super) players: PlayerStrips,
    pub(super) player_trails: Trails,
    pub(super) monster_trails: Trails,
    pub(super) tables: Tables,
    pub(super) sorter: index::Sorter,
    pub(super) findings: Findings,
    pub(super) jobs: Vec<Job>,
    pub(super) batch: Batch,
    pub(super) workers: Workers<Worker>,
}

impl FastBackend {
    pub fn new(sim: &SimState) -> Self {
        Self {
            rows: Rows::default(),
            memories: Memories::default(),
            row_of: Cached::default(),
            displaced: Vec::new(),
            strips: Strips::new(&sim.walls),
            players: PlayerStrips::default(),
            player_trails: Trails::new(sim.trail),
            monster_trails: Trails::new(sim.trail),
            tables: Tables::new(&sim.kinds),
            sorter: index::Sorter::default(),
            findings: Findings::default(),
            jobs: Vec::new(),
            batch: Batch::default(),
            workers: Workers::default(),
        }
    }

    fn row_of(&self, slot: usize) -> usize {
        let slots = &self.rows.columns().slot[self.rows.range()];
        locate(&self.row_of, slots, slot) + self.rows.range().start
    }

    fn read(&self, row: usize) -> Monster {
        let columns = self.rows.columns();
        Monster {
            kind: columns.tag(row).kind(),
            body: columns.body(row),
            intent: columns.intent(row),
            memory: *self.memories.lock(columns.slot(row)),
        }
    }

    fn write(&mut self, row: usize, monster: &Monster) {
        let is_sorted = row < self.strips.starts[self.strips.count()];
        if is_sorted && self.rows.columns().at(row) != monster.body.at {
            self.displaced.push(row);
        }
        self.rows.write(row, monster);
        self.memories.set(monster.memory);
    }

    fn trails(&mut self, owner: TargetKey) -> &mut Trails {
        if owner.is_player() {
            &mut self.player_trails
        } else {
            &mut self.monster_trails
        }
    }
}

/// Where in `slots` a slot is.
pub(super) fn locate(row_of: &Cached<Vec<u32>>, slots: &[i32], slot: usize) -> usize {
    let refill = |row_of: &mut Vec<u32>| {
        row_of.resize(slots.iter().max().map_or(0, |&last| last as usize + 1), 0);
        for (index, &slot) in slots.iter().enumerate() {
            row_of[slot as usize] = index as u32;
        }
    };
    row_of.get(refill)[slot] as usize
}

impl Backend for FastBackend {
    fn insert(&mut self, monster: &Monster) {
        let (index, slot) = (self.rows.len() as u32, monster.memory.id.slot());
        self.rows.push(monster);
        self.memories.set(monster.memory);
        if let Some(row_of) = self.row_of.if_fresh() {
            row_of.resize(row_of.len().max(slot + 1), 0);
            row_of[slot] = index;
        }
    }

    /// The row stays until the next sort, which drops those whose slot is vacant.
    fn remove(&mut self, _slot: usize) {}

    fn get(&self, slot: usize) -> Monster {
        self.read(self.row_of(slot))
    }

    fn put(&mut self, monster: &Monster) {
        self.write(self.row_of(monster.memory.id.slot()), monster);
    }

    fn for_each_summary(&self, sim: &SimState, visit: &mut dyn FnMut(MonsterSummary)) {
        let (columns, all_alive) = (self.rows.columns(), !sim.monsters.has_removals());
        for row in self.rows.range() {
            let (slot, tag) = (columns.slot(row), columns.tag(row));
            if all_alive || sim.monsters.is_alive(slot) {
                visit(MonsterSummary {
                    slot,
                    kind: tag.kind(),
                    state: tag.state(),
                    body: columns.body(row),
                });
            }
        }
    }

    fn edit_within(
        &mut self,
        corners: [Point; 2],
        sim: &SimState,
        edit: &mut dyn FnMut(&mut Monster),
    ) {
        let ([min, max], strips, columns) = (corners, &self.strips, self.rows.columns());
        let indexed = strips.between(min.y - DRIFT, max.y + DRIFT);
        let indexed = indexed.flat_map(|strip| strips.run(strip, min.x - DRIFT, max.x + DRIFT));
        let appended = strips.starts[strips.count()]..self.rows.range().end;
        let is_wanted = |&row: &usize| {
            is_within(columns.at(row), corners) && sim.monsters.is_alive(columns.slot(row))
        };
        let mut found = std::mem::take(&mut self.sorter.found);
        found.extend(indexed.filter(is_wanted));
        found.extend(appended.filter(is_wanted));
        found.extend(self.displaced.iter().copied().filter(is_wanted));
        found.sort_unstable();
        found.dedup();
        for row in found.drain(..) {
            let mut monster = self.read(row);
            edit(&mut monster);
            self.write(row, &monster);
        }
        self.sorter.found = found;
    }

    fn open_trail(&mut self, owner: TargetKey, schedule: DropSchedule, crumbs: &[Crumb]) {
        self.trails(owner).open(owner.slot(), schedule, crumbs);
    }

    fn close_trail(&mut self, owner: TargetKey, now: u32) {
        self.trails(owner).close(owner.slot(), now);
    }

    fn trail(&self, owner: TargetKey, now: u32) -> Vec<Crumb> {
        let trails = if owner.is_player() {
            &self.player_trails
        } else {
            &self.monster_trails
        };
        trails.crumbs(owner.slot(), now).collect()
    }

    /// The kernels read the stage's bitset itself. Rows that have been added or put since the last
    /// sort have no window yet.
    fn set_wall(&mut self, tile: Tile, _wall: bool) {
        let (at, reach) = (Point::centre(tile), (WINDOW_REACH + 1) * TILE + DRIFT);
        for strip in self.strips.between(at.y - reach, at.y + reach) {
            for row in self.strips.run(strip, at.x - reach, at.x + reach) {
                self.rows.forget_window(row);
            }
        }
    }

    fn prepare(&mut self, sim: &SimState, exec: ExecContext) {
        self.workers.resize(exec.threads, false);
        index::run(self, sim, exec.isa);
        self.sorter.shrink();
        if sim.tick == 0 {
            let share = self.rows.len() * 5 / (4 * exec.threads).max(5);
            for worker in self.workers.iter_mut() {
                RouteCommand::make_room(&mut worker.outbox.route_commands, share);
            }
        }
    }

    fn step(&mut self, sim: &mut SimState, exec: ExecContext, watch: &mut Stopwatch) {
        self.tick(sim, exec, watch);
    }

    fn boxed_clone(&self) -> Box<dyn Backend> {
        Box::new(self.clone())
    }
}

/// The cold half of each monster, by slot, so that sorting never moves it.
///
/// A chunk's monsters have scattered slots. The locks let workers write to those in safe code; no
/// two ever want the same one.
#[derive(Default)]
pub(super) struct Memories(Vec<Mutex<Memory>>);

impl Memories {
    #[inline]
    pub fn lock(&self, slot: usize) -> MutexGuard<'_, Memory> {
        self.0[slot].lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn prefetch(&self, slot: usize) {
        crate::simd::prefetch(&self.0[slot]);
    }

    fn set(&mut self, memory: Memory) {
        let slot = memory.id.slot();
        self.0
            .resize_with(self.0.len().max(slot + 1), || Mutex::new(memory));
        self.0[slot] = Mutex::new(memory);
    }
}

impl Clone for Memories {
    fn clone(&self) -> Self {
        Self(
            (0..self.0.len())
                .map(|slot| Mutex::new(*self.lock(slot)))
                .collect(),
        )
    }
}
