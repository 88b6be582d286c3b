//! The fast engine's tick: a short list of phases, each a sweep over columns.
//!
//! A phase writes only its own rows' entries, and reads of other rows only what it does not write.
//! So chunks of rows can go to any thread in any order.

mod backend;
mod findings;
mod phases;
pub mod store;
mod tables;

use std::ops::Range;

pub use backend::FastBackend;
pub use phases::steer::cast_feelers;

use crate::base::{Phase, Stopwatch, Tally, Workers};
use crate::fast::store::{Columns, PlayerStrips, Strips, Tag, Trails};
use crate::grid::Points;
use crate::nav::Solutions;
use crate::sim::{ExecContext, Outbox, SimState};
use crate::simd::{Ints, Isa, Simd};
use findings::{Findings, Percepts, Task, VectorColumn};
use phases::{decide, index, plan, separate, sight, smell, steer};
use tables::Tables;

/// Rows in one task. What a phase touches of them fits the second-level cache many times over.
const CHUNK: usize = 2048;

impl FastBackend {
    fn tick(&mut self, sim: &mut SimState, exec: ExecContext, watch: &mut Stopwatch) {
        self.workers.resize(exec.threads, watch.spans.is_some());
        let kinds = watch.kinds;
        (self.workers.iter_mut().flat_map(Worker::tallies)).for_each(|tally| tally.reset(kinds));
        for &phase in Phase::ALL {
            let tally = watch.tally();
            match phase {
                Phase::Index => index::run(self, sim, exec.isa),
                Phase::Sight => sight::run(self, sim, exec.isa),
                Phase::Smell => smell::run(self, sim, exec.isa, tally),
                Phase::Decide => decide::run(self, sim, exec.isa),
                Phase::Plan => plan::run(self, sim, tally),
                Phase::Separate => separate::run(self, sim, exec.isa),
                Phase::Steer => steer::run(self, sim, exec.isa),
            }
            self.workers.lap(watch, phase);
        }
        (self.workers.iter_mut().flat_map(Worker::tallies))
            .for_each(|tally| watch.tally().merge(tally));
    }

    /// For a phase that moves nobody: what it may read, its tasks, and the workers for them.
    fn survey<'a>(
        &'a mut self,
        sim: &'a SimState,
        isa: Isa,
    ) -> (
        TickView<'a>,
        impl Iterator<Item = Task<'a>>,
        &'a mut Workers<Worker>,
    ) {
        let scene = TickView {
            isa,
            sim,
            tables: &self.tables,
            columns: self.rows.columns(),
            strips: &self.strips,
            players: &self.players,
            trails: [&self.monster_trails, &self.player_trails],
        };
        (scene, self.findings.chunks(&self.rows), &mut self.workers)
    }
}

/// One thread's scratch memory.
#[derive(Default)]
struct Worker {
    index: index::Scratch,
    sight: sight::Scratch,
    smell: smell::Scratch,
    decide: decide::Scratch,
    separate: separate::Scratch,
    steer: steer::Scratch,
    outbox: Outbox,
    solutions: Solutions,
}

impl Worker {
    fn tallies(&mut self) -> [&mut Tally; 4] {
        [
            self.sight.tally(),
            &mut self.smell.tally,
            &mut self.decide.tally,
            &mut self.steer.tally,
        ]
    }
}

impl AsMut<Solutions> for Worker {
    fn as_mut(&mut self) -> &mut Solutions {
        &mut self.solutions
    }
}

/// The sorted monsters and players, for a phase that looks at neighbours and moves nobody.
struct TickView<'a> {
    isa: Isa,
    sim: &'a SimState,
    tables: &'a Tables,
    columns: Columns<&'a [i32]>,
    strips: &'a Strips,
    players: &'a PlayerStrips,
    /// The monsters' and the players'.
    trails: [&'a Trails; 2],
}

impl<'a> TickView<'a> {
    /// The kinds of the monsters in these rows.
    fn kinds_of(&self, rows: &[i32]) -> impl ExactSizeIterator<Item = u8> {
        rows.iter()
            .map(|&row| self.columns.tag(row as usize).kind())
    }

    /// The columns, for a loop to keep in registers.
    #[inline(always)]
    fn rows(&self) -> Columns<&'a [i32]> {
        let len = self.columns.x.len();
        self.columns.view(|&column| &column[..len])
    }
}

impl Columns<&[i32]> {
    /// Where the monsters are from `row` on.
    #[inline(always)]
    fn places<S: Simd>(&self, simd: S, row: usize) -> Points<S> {
        Points {
            x: simd.load(self.x, row),
            y: simd.load(self.y, row),
        }
    }

    /// Where the monsters of these rows are.
    #[inline(always)]
    fn places_of<S: Simd>(&self, rows: Ints<S>) -> Points<S> {
        Points {
            x: rows.gather(self.x),
            y: rows.gather(self.y),
        }
    }

    #[inline(always)]
    fn aims<S: Simd>(&self, simd: S, row: usize) -> Points<S> {
        Points {
            x: simd.load(self.aim_x, row),
            y: simd.load(self.aim_y, row),
        }
    }

    #[inline(always)]
    fn tags<S: Simd>(&self, simd: S, row: usize) -> Tag<Ints<S>> {
        Tag(simd.load(self.tag, row))
    }
}

fn chunks(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    rows.clone()
        .step_by(CHUNK)
        .map(move |start| start..rows.end.min(start + CHUNK))
}
