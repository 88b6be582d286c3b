//! The fast engine's tick: a short list of phases, each a sweep over columns.
//!
//! A phase writes only its own rows' entries, and reads of other rows only what it does not write.
//! So chunks of rows can go to any thread in any order.

mod decide;
mod findings;
mod horde;
mod index;
mod plan;
mod separate;
mod sight;
mod smell;
mod steer;
mod tables;

use std::ops::Range;

pub use horde::FastHorde;
pub use steer::cast_feelers;

use crate::crew::Crew;
use crate::engine::Means;
use crate::grid::Points;
use crate::mind::Outbox;
use crate::plan::Solutions;
use crate::profile::{Phase, Stopwatch, Tally};
use crate::simd::{Ints, Isa, Simd};
use crate::stage::Stage;
use crate::store::{Columns, PlayerStrips, Strips, Tag, Trails};
use findings::{Findings, Percepts, Task, VectorColumn};
use tables::Tables;

/// Rows in one task. What a phase touches of them fits the second-level cache many times over.
const CHUNK: usize = 2048;

impl FastHorde {
    fn tick(&mut self, stage: &mut Stage, means: Means, watch: &mut Stopwatch) {
        self.crew.muster(means.threads, watch.spans.is_some());
        let kinds = watch.kinds;
        (self.crew.workers().flat_map(Worker::tallies)).for_each(|tally| tally.reset(kinds));
        for &phase in Phase::ALL {
            let tally = watch.tally();
            match phase {
                Phase::Index => index::run(self, stage, means.isa),
                Phase::Sight => sight::run(self, stage, means.isa),
                Phase::Smell => smell::run(self, stage, means.isa, tally),
                Phase::Decide => decide::run(self, stage, means.isa),
                Phase::Plan => plan::run(self, stage, tally),
                Phase::Separate => separate::run(self, stage, means.isa),
                Phase::Steer => steer::run(self, stage, means.isa),
            }
            self.crew.lap(watch, phase);
        }
        (self.crew.workers().flat_map(Worker::tallies))
            .for_each(|tally| watch.tally().merge(tally));
    }

    /// For a phase that moves nobody: what it may read, its tasks, and the workers for them.
    fn survey<'a>(
        &'a mut self,
        stage: &'a Stage,
        isa: Isa,
    ) -> (
        Scene<'a>,
        impl Iterator<Item = Task<'a>>,
        &'a mut Crew<Worker>,
    ) {
        let scene = Scene {
            isa,
            stage,
            tables: &self.tables,
            columns: self.rows.columns(),
            strips: &self.strips,
            players: &self.players,
            trails: [&self.monster_trails, &self.player_trails],
        };
        (scene, self.findings.chunks(&self.rows), &mut self.crew)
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
struct Scene<'a> {
    isa: Isa,
    stage: &'a Stage,
    tables: &'a Tables,
    columns: Columns<&'a [i32]>,
    strips: &'a Strips,
    players: &'a PlayerStrips,
    /// The monsters' and the players'.
    trails: [&'a Trails; 2],
}

impl<'a> Scene<'a> {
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
