//! The fast engine's stores, its tick, and how whole monsters go in and out between ticks.

use super::pass::{self, Worker};
use super::phases::index::{self, Sorted};
use super::phases::{plan, separate, smell, steer};
use super::queries::{self, Finder};
use super::reader::Reader;
use super::store::{BLOCK, Identity, Locator, Memories, Rows, Subjects, Trails, Transit};
use super::tables::Tables;
use super::view::TickView;
use crate::base::{Phase, Stopwatch, TargetKey, Workers};
use crate::grid::{Point, TILE, TilePos};
use crate::model::{Crumb, DropSchedule, Monster, Slots};
use crate::sim::{
    Area, Backend, DRIFT, ExecContext, MonsterSummary, ReadMonsters, SimState, StateCounts,
    Unindexed,
};
use crate::simd::Isa;

/// Monsters as sorted struct-of-arrays rows.
#[derive(Clone)]
pub struct FastBackend {
    rows: Rows,
    transit: Transit,
    memories: Memories,
    locator: Locator,
    sorted: Sorted,
    subjects: Subjects,
    /// Rows that the game has added or moved since the last sort.
    unindexed: Unindexed,
    /// Whether a whole crowd is coming, which nobody searches before it is sorted.
    is_loading: bool,
    /// Scratch for searches by place between ticks.
    found: Vec<usize>,
    player_trails: Trails,
    monster_trails: Trails,
    tables: Tables,
    plan: plan::Scratch,
    workers: Workers<Worker>,
}

impl FastBackend {
    pub fn new(sim: &SimState) -> Self {
        Self {
            rows: Rows::default(),
            transit: Transit::default(),
            memories: Memories::default(),
            locator: Locator::default(),
            sorted: Sorted::new(&sim.map.plain().walls),
            subjects: Subjects::default(),
            unindexed: Unindexed::new(&sim.map.plain().walls),
            is_loading: false,
            found: Vec::new(),
            player_trails: Trails::new(sim.trail),
            monster_trails: Trails::new(sim.trail),
            tables: Tables::new(sim),
            plan: plan::Scratch::default(),
            workers: Workers::default(),
        }
    }

    fn sort(&mut self, sim: &SimState, exec: ExecContext) {
        let Self {
            rows,
            sorted,
            locator,
            workers,
            ..
        } = self;
        index::sort(exec.isa, sim, &rows.places, sorted, locator, workers);
        self.unindexed.clear();
    }

    /// Follows [`Self::sort`], with what else the blocks read of each other.
    fn publish(&mut self, sim: &SimState, isa: Isa) {
        let Self {
            rows,
            sorted,
            tables,
            workers,
            ..
        } = self;
        let old_rows = (&sorted.old_rows[..], sorted.monsters.places.len());
        (self.transit).load(isa, &rows.blocks, old_rows, tables.news, workers);
        let audiences = (&tables.audiences.all[..], &sim.population);
        let everyone = (&sorted.monsters, &sim.map.plain().walls);
        index::select(isa, audiences, everyone, &mut self.subjects, workers);
    }

    /// Runs the pass over the blocks.
    fn run_blocks(&mut self, sim: &SimState, exec: ExecContext) {
        let (sorted, Rows { places, blocks }) = (&self.sorted, &mut self.rows);
        let view = TickView {
            isa: exec.isa,
            sim,
            tables: &self.tables,
            common_radius: separate::common_radius(sim, &self.tables, &sorted.monsters.places),
            monsters: &sorted.monsters,
            subjects: &self.subjects,
            players: &sorted.players,
            lumps: &sorted.lumps,
            locator: &self.locator,
            player_trails: &self.player_trails,
            monster_trails: &self.monster_trails,
            transit: &self.transit,
            old_rows: &sorted.old_rows,
        };
        let (len, memories) = (sorted.monsters.places.len(), &self.memories);
        places.resize(len);
        blocks.truncate(len.div_ceil(BLOCK));
        let tasks = pass::tasks(blocks, places.writable(), exec.threads);
        (self.workers).for_each_task(tasks, |worker, task| worker.run(&view, memories, task));
    }

    fn row_of(&self, slot: usize) -> usize {
        self.locator
            .row(slot, &self.rows.places, &self.sorted.monsters.strips)
    }

    fn read(&self, row: usize) -> Monster {
        let identity = Identity(self.rows.places.identity[row]);
        Monster {
            kind: identity.kind(),
            body: self.rows.body(row),
            intent: self.rows.intent(row),
            memory: self.memories.get(identity.slot()),
        }
    }

    fn write(&mut self, row: usize, monster: &Monster) {
        if self.rows.places.at(row) != monster.body.at {
            self.unindexed.place(row, monster.body.at);
        }
        self.tables.admit(monster.kind);
        self.rows.write(row, monster, &self.tables.running_stance);
        self.memories.set(&monster.memory);
    }

    fn finder<'a>(&'a self, sim: &'a SimState) -> Finder<'a> {
        Finder {
            rows: &self.rows,
            sorted: &self.sorted,
            unindexed: &self.unindexed,
            slots: &sim.population.monsters,
        }
    }

    fn trails(&mut self, owner: TargetKey) -> &mut Trails {
        if owner.is_player() {
            &mut self.player_trails
        } else {
            &mut self.monster_trails
        }
    }
}

impl Backend for FastBackend {
    fn step(&mut self, sim: &mut SimState, exec: ExecContext, watch: &mut Stopwatch) {
        self.workers.resize(exec.threads, watch.spans.is_some());
        self.workers
            .iter_mut()
            .for_each(|worker| worker.watch.start_like(watch));
        self.sort(sim, exec);
        self.publish(sim, exec.isa);
        self.workers.lap(watch, Phase::Index);

        let drops = &mut self.workers.first().drops;
        smell::drop_for_players(sim, &mut self.player_trails, drops, watch.tally());
        if self.tables.any_leaves_trail {
            let Self {
                rows,
                tables,
                monster_trails,
                workers,
                ..
            } = self;
            smell::drop_for_monsters(
                exec.isa,
                sim,
                tables,
                rows,
                monster_trails,
                workers,
                watch.tally(),
            );
        }
        self.workers.lap(watch, Phase::Smell);

        self.run_blocks(sim, exec);
        let mut parallel = self.workers.take_parallel();
        parallel.tasks = self.rows.blocks.len();
        watch.lap_fused(
            parallel,
            self.workers.iter_mut().map(|worker| &mut worker.watch),
        );

        plan::run(
            exec.isa,
            sim,
            &mut self.plan,
            &mut self.workers,
            watch.tally(),
        );
        self.workers.lap(watch, Phase::Plan);
    }

    fn prepare(&mut self, sim: &SimState, exec: ExecContext) {
        self.workers.resize(exec.threads, false);
        self.is_loading = false;
        self.unindexed.release();
        self.sort(sim, exec);
        self.sorted.shrink();
        (self.rows).reorder(&self.sorted.monsters.places, &self.sorted.old_rows);
        if sim.tick == 0 {
            // New monsters all ask for routes at once, and the workers' shares are uneven.
            let share = self.rows.len() * 9 / (8 * exec.threads).max(9);
            self.workers
                .iter_mut()
                .for_each(|worker| worker.outbox.expect_requests(share));
        }
    }

    fn expect_crowd(&mut self, slots: usize) {
        self.is_loading = true;
        self.rows.reserve(slots);
        self.memories.reserve(slots);
    }

    fn insert(&mut self, monster: &Monster) {
        self.tables.admit(monster.kind);
        let row = self.rows.push(monster, &self.tables.running_stance);
        self.locator.set_unsorted(monster.memory.id.slot(), row);
        if !self.is_loading {
            self.unindexed.place(row, monster.body.at);
        }
        self.memories.insert(&monster.memory);
    }

    /// The row stays until the next sort, which drops those whose slot is vacant.
    fn remove(&mut self, _slot: usize) {}

    fn get(&self, slot: usize) -> Monster {
        self.read(self.row_of(slot))
    }

    fn reader(&self, sim: &SimState) -> ReadMonsters<'_> {
        let slots = sim.population.monsters.capacity();
        let reader = Reader::new(&self.rows, &self.memories, slots);
        Box::new(move |ids, monsters| reader.read(ids, monsters))
    }

    fn put(&mut self, monster: &Monster) {
        self.write(self.row_of(monster.memory.id.slot()), monster);
    }

    fn summarise(&self, by_slot: &mut [MonsterSummary]) {
        queries::summarise(&self.rows, by_slot);
    }

    fn state_counts(&self, sim: &SimState) -> StateCounts {
        queries::state_counts(&self.rows, &sim.population.monsters)
    }

    fn find(&self, sim: &SimState, area: Area, visit: &mut dyn FnMut(usize, MonsterSummary)) {
        let rows = &self.rows;
        (self.finder(sim)).find(area, |row| {
            visit(rows.places.slot(row), queries::summary(rows, row))
        });
    }

    fn find_kinds(&self, slots: &Slots, kinds: u64, visit: &mut dyn FnMut(usize, Point)) {
        let places = &self.rows.places;
        for (row, &identity) in places.identity[..places.len()].iter().enumerate() {
            let identity = Identity(identity);
            if kinds >> identity.kind() & 1 == 1 && slots.is_alive(identity.slot()) {
                visit(identity.slot(), places.at(row));
            }
        }
    }

    fn edit_within(
        &mut self,
        area: Area,
        sim: &SimState,
        is_wanted: &dyn Fn(MonsterSummary) -> bool,
        edit: &mut dyn FnMut(&mut Monster),
    ) {
        /// How many monsters' cache misses are under way at once.
        const AHEAD: usize = 16;
        // An edit may move a monster, so all are found first.
        let mut found = std::mem::take(&mut self.found);
        self.finder(sim).find(area, |row| {
            found.extend(is_wanted(queries::summary(&self.rows, row)).then_some(row));
        });
        let prefetch =
            |this: &Self, &row: &usize| this.memories.prefetch(this.rows.places.slot(row));
        found.iter().take(AHEAD).for_each(|row| prefetch(self, row));
        for (index, &row) in found.iter().enumerate() {
            found.get(index + AHEAD).inspect(|row| prefetch(self, row));
            let mut monster = self.read(row);
            edit(&mut monster);
            self.write(row, &monster);
        }
        found.clear();
        self.found = found;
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

    /// The kernels read the shared bitset itself, so only the rows' copies of the walls go stale.
    /// Rows that have been added or put since the last sort have no copy yet.
    fn note_tile(&mut self, _sim: &SimState, tile: TilePos) {
        let (at, reach) = (
            Point::centre(tile),
            (steer::WINDOW_REACH + 1) * TILE + DRIFT + 2 * self.tables.widest_radius,
        );
        let strips = &self.sorted.monsters.strips;
        for strip in strips.between(at.y - reach, at.y + reach) {
            for row in strips.run(strip, at.x - reach, at.x + reach) {
                self.rows.forget_walls(row);
            }
        }
    }

    fn boxed_clone(&self) -> Box<dyn Backend> {
        Box::new(self.clone())
    }
}
