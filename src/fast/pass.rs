//! The pass over the blocks, in which each monster senses, decides and moves.
//!
//! A worker takes one block through all the phases before it starts the next, so each column comes
//! from memory once a tick, and what one phase hands to the next never leaves the cache.

use super::phases::separate::Pushes;
use super::phases::{Percepts, ToAims, decide, index, separate, sight, smell, steer};
use super::store::{BLOCK, Block, Bodies, Memories, PlacesMut};
use super::view::TickView;
use crate::base::{Phase, Stopwatch};
use crate::grid::PANE_STEP;
use crate::nav::Solutions;
use crate::sim::Outbox;
use crate::simd::Prefetcher;

/// One thread's memory: what it has gathered for the end of a phase, and its scratch for a block.
#[derive(Default)]
pub struct Worker {
    pub outbox: Outbox,
    pub watch: Stopwatch,
    index: index::Scratch,
    pub drops: smell::Drops,
    solutions: Solutions,
    block: Box<BlockScratch>,
}

/// What the phases hand to each other, and what each needs for itself.
#[derive(Default)]
struct BlockScratch {
    bodies: Bodies,
    percepts: Percepts,
    to_aims: ToAims,
    pushes: Pushes,
    /// The memory that the next block will need.
    upcoming: Prefetcher,
    sight: sight::Scratch,
    smell: smell::Scratch,
    decide: decide::Scratch,
    separate: separate::Scratch,
    steer: steer::Scratch,
}

/// Lends each phase its own part of a worker, so that no phase has to know of the others.
macro_rules! lend {
    ($($field:ident: $part:ty),*) => {$(
        impl AsMut<$part> for Worker {
            fn as_mut(&mut self) -> &mut $part {
                &mut self.$field
            }
        }
    )*};
}

lend!(outbox: Outbox, index: index::Scratch, drops: smell::Drops, solutions: Solutions);

/// Neighbouring blocks to fill, and where their monsters' new places go.
pub struct Task<'a> {
    first_row: usize,
    blocks: &'a mut [Box<Block>],
    places: PlacesMut<'a>,
}

/// Long tasks first, so that a worker stays in one part of the map, and single blocks last, so
/// that all finish together.
pub fn tasks<'a>(
    mut blocks: &'a mut [Box<Block>],
    mut places: PlacesMut<'a>,
    threads: usize,
) -> impl Iterator<Item = Task<'a>> {
    let mut next_row = 0;
    (0..blocks.len()).map_while(move |_| {
        let count = (blocks.len() / (2 * threads)).max(1);
        let first_row = next_row;
        next_row += count * BLOCK;
        Some(Task {
            first_row,
            blocks: blocks.split_off_mut(..count)?,
            places: places.split_off(count * BLOCK),
        })
    })
}

impl Task<'_> {
    /// Lists what the task's next block will read, for `steer` to fetch as it computes.
    fn list_next_block(&self, view: &TickView, upcoming: &mut Prefetcher) {
        upcoming.clear();
        if self.blocks.is_empty() {
            return;
        }
        let (places, len) = (&view.monsters.places, self.places.x.len().min(BLOCK));
        upcoming.add(&view.old_rows[self.first_row..][..len]);
        upcoming.add(std::slice::from_ref(&*self.blocks[0]));
        // Its monsters look into the next strip or two, so those rows are needed sooner.
        let last = places.len() - 1;
        let ahead = self.first_row + 2 * places.len() / view.monsters.strips.count();
        let [first, last] = [ahead, ahead + BLOCK].map(|row| row.min(last));
        for column in [
            &places.x,
            &places.y,
            &places.identity,
            &places.stance,
            &view.monsters.coarse,
        ] {
            upcoming.add(&column[first..last]);
        }
        let [first, last] = [first, last].map(|row| places.at(row));
        upcoming.add(view.monsters.strips.cells_between(first, last));
        let plain = view.sim.map.plain();
        let [first, last] = [first, last].map(|at| at.tile().with_y(at.tile().y & -PANE_STEP.y));
        upcoming.add(plain.obstacles().panes.between(first, last));
        if plain.has_layers() {
            upcoming.add(plain.sight_obstacles().panes.between(first, last));
        }
    }
}

impl Worker {
    /// Runs the phases on each block of a task.
    pub fn run(&mut self, view: &TickView, memories: &Memories, mut task: Task) {
        self.watch.resume();
        while let Some(block) = task.blocks.split_off_first_mut() {
            self.load(view, task.first_row, block);
            let places = task.places.split_off(BLOCK);
            task.first_row += BLOCK;
            task.list_next_block(view, &mut self.block.upcoming);
            self.watch.lap(Phase::Index);
            self.simulate(view, memories, block);
            self.block.bodies.store(view.isa, places);
            self.watch.lap(Phase::Steer);
        }
    }

    fn load(&mut self, view: &TickView, first_row: usize, block: &mut Box<Block>) {
        let bodies = &mut self.block.bodies;
        bodies.load(view.isa, view.monsters, first_row);
        index::fill_block(view, bodies, block, &mut self.index);
    }

    fn simulate(&mut self, view: &TickView, memories: &Memories, block: &mut Block) {
        let Self { watch, outbox, .. } = self;
        let (Block { intents, motion }, scratch) = (block, &mut *self.block);
        let BlockScratch {
            bodies,
            percepts,
            to_aims,
            pushes,
            ..
        } = scratch;

        sight::run(
            view,
            bodies,
            intents,
            percepts,
            &mut scratch.sight,
            watch.tally(),
        );
        watch.lap(Phase::Sight);
        smell::run(
            view,
            bodies,
            intents,
            percepts,
            &mut scratch.smell,
            watch.tally(),
        );
        watch.lap(Phase::Smell);
        let writes = decide::Writes {
            intents,
            pose: &mut motion.pose,
            velocity: &motion.velocity,
            memories,
            outbox,
        };
        decide::run(
            view,
            bodies,
            percepts,
            writes,
            &mut scratch.decide,
            watch.tally(),
        );
        if view.tables.hearsay.any_monsters {
            decide::show_who_sees(intents, &mut bodies.identity);
        }
        watch.lap(Phase::Decide);
        separate::run(
            view,
            bodies,
            intents,
            to_aims,
            pushes,
            &mut scratch.separate,
            watch.tally(),
        );
        watch.lap(Phase::Separate);
        let reads = steer::Reads {
            intents,
            to_aims,
            pushes,
            spans: &scratch.separate.span,
        };
        steer::run(
            view,
            &reads,
            bodies,
            motion,
            &mut scratch.upcoming,
            &mut scratch.steer,
            watch.tally(),
        );
    }
}
