//! Kernels on their own, on one thread and with their input laid out beforehand, for benchmarks.

use glam::Vec2;

use crate::base::Workers;
use crate::fast::{self, BLOCK, Length, NARROW, Rows};
use crate::grid::{Obstacles, Panes, Point, Ray, RayBatch, RayCaster, TILE, TilePos, Walls};
use crate::nav::{Batch, Graph, Solutions, Ways};
use crate::simd::{Isa, MAX_LANES, Simd, dispatch};

/// The size of one monster as a struct.
pub const MONSTER_BYTES: usize = size_of::<crate::model::Monster>();

/// Rays that are cast together, about as many as a block of monsters has.
const RAYS_PER_BATCH: usize = 512;

/// Batches for the kernel that monsters see and smell with.
pub struct Rays {
    batches: Vec<RayBatch>,
    caster: RayCaster,
    /// Of the walls of the first cast.
    panes: Option<Panes>,
    clear: Vec<bool>,
}

impl Rays {
    /// Packs rays into columns.
    pub fn new(rays: &[(Point, Point)]) -> Self {
        let pack = |rays: &[(Point, Point)]| {
            let mut batch = RayBatch::default();
            rays.iter()
                .for_each(|&(from, to)| batch.push(Ray::between(from, to)));
            batch
        };
        Self {
            batches: rays.chunks(RAYS_PER_BATCH).map(pack).collect(),
            caster: RayCaster::default(),
            panes: None,
            clear: vec![false; rays.len()],
        }
    }

    /// Whether each is clear. The walls must be the same on every call.
    pub fn cast(&mut self, walls: &Walls, simd: bool) -> &[bool] {
        let panes = self.panes.get_or_insert_with(|| Panes::new(walls));
        for (batch, clear) in self
            .batches
            .iter()
            .zip(self.clear.chunks_mut(RAYS_PER_BATCH))
        {
            self.caster
                .answer(Isa::choose(simd), Obstacles { walls, panes }, batch, clear);
        }
        &self.clear
    }
}

/// Bodies that cast their six feelers and do not move.
pub struct Feelers {
    blocks: Vec<fast::Feelers>,
    length: Length,
    away: Vec<i32>,
}

impl Feelers {
    /// From each body's place and heading, with feelers of so many tiles.
    pub fn new(walls: &Walls, places: &[(Point, Vec2)], tiles: f32) -> Self {
        let (length, panes) = (tiles * TILE as f32, Panes::new(walls));
        let pack = |places: &[(Point, Vec2)]| {
            let mut block = fast::Feelers::default();
            for (number, &(at, heading)) in places.iter().enumerate() {
                block.set_body(number, &panes, at, heading, length);
            }
            block
        };
        Self {
            blocks: places.chunks(BLOCK).map(pack).collect(),
            length: if length > NARROW {
                Length::Long
            } else {
                Length::Short
            },
            away: vec![0; places.len()],
        }
    }

    /// The bits of how hard the walls push each body along x.
    pub fn cast(&mut self, simd: bool) -> &[i32] {
        for (block, away) in self.blocks.iter_mut().zip(self.away.chunks_mut(BLOCK)) {
            feel(Isa::choose(simd), block, self.length, away);
        }
        &self.away
    }
}

dispatch! {
    fn feel(block: &mut fast::Feelers, length: Length, away: &mut [i32]) = feel_in_lanes
}

#[inline(always)]
fn feel_in_lanes<S: Simd>(simd: S, block: &mut fast::Feelers, length: Length, away: &mut [i32]) {
    block.cast(simd, away.len(), length);
    for (away, first) in away.chunks_mut(S::LANES).zip(simd.starts(0..BLOCK)) {
        away.copy_from_slice(&block.away(simd, first).x.as_bits().to_array()[..away.len()]);
    }
}

/// The planner's batch of searches, with its scratch memory.
#[derive(Default)]
pub struct Routes {
    batch: Batch,
    workers: Workers<Solutions>,
}

impl Routes {
    /// Calls `deliver` with the index of each query that has a route, and the end of each leg.
    pub fn solve(
        &mut self,
        (walls, graph): (&Walls, &Graph),
        ends: &[(TilePos, TilePos)],
        deliver: impl FnMut(usize, &[TilePos]),
    ) {
        self.workers.resize(1, false);
        self.batch.solve(
            Isa::best(),
            Ways {
                walls,
                graph,
                times: None,
            },
            ends.iter().copied(),
            &mut self.workers,
            deliver,
        );
    }
}

/// As many columns as the engine's hot ones. No tick can cost less than one sweep of them.
pub struct Floor {
    columns: Vec<Vec<i32>>,
    sweeps: i32,
}

impl Floor {
    /// For this many monsters.
    pub fn new(monsters: usize) -> Self {
        let column = vec![1; monsters.next_multiple_of(MAX_LANES)];
        let columns = vec![column; Rows::BYTES / size_of::<i32>()];
        Self { columns, sweeps: 0 }
    }

    /// The size of a monster's row.
    pub fn row_bytes(&self) -> usize {
        self.columns.len() * size_of::<i32>()
    }

    /// Reads and writes every value once, and says whether the columns' ends show it.
    pub fn sweep(&mut self) -> bool {
        self.sweeps = self.sweeps.wrapping_add(1);
        self.columns.iter_mut().all(|column| {
            count_up(Isa::choose(true), column);
            column.last() == Some(&self.sweeps.wrapping_add(1))
        })
    }
}

dispatch! {
    fn count_up(column: &mut [i32]) = count_up_in_lanes
}

#[inline(always)]
fn count_up_in_lanes<S: Simd>(_: S, column: &mut [i32]) {
    for value in column {
        *value = value.wrapping_add(1);
    }
}
