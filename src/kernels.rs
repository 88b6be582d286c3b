//! Kernels on their own, on one thread and with their input laid out beforehand, for benchmarks.

use glam::Vec2;

use crate::crew::Crew;
use crate::grid::{Point, RayBatch, TILE, Tile, Walls, cast_rays};
use crate::mind::Monster;
use crate::nav::Graph;
use crate::plan::{Batch, Solutions};
use crate::simd::{Isa, List, MAX_LANES, Simd, dispatch};
use crate::store::Columns;
use crate::tick::cast_feelers;

/// The size of one monster as a struct.
pub const MONSTER_BYTES: usize = size_of::<Monster>();

/// A batch for the kernel that monsters see and smell with.
pub struct Rays {
    batch: RayBatch,
    clear: Vec<bool>,
}

impl Rays {
    /// Packs rays into columns.
    pub fn new(rays: &[(Point, Point)]) -> Self {
        let mut batch = RayBatch::default();
        for (from, to) in rays {
            batch.push([from.x, from.y, to.x, to.y]);
        }
        let clear = vec![false; rays.len()];
        Self { batch, clear }
    }

    /// Whether each is clear.
    pub fn cast(&mut self, walls: &Walls, simd: bool) -> &[bool] {
        cast_rays(Isa::choose(simd), walls, &self.batch, &mut self.clear);
        &self.clear
    }
}

/// Bodies that cast their six feelers and do not move.
pub struct Feelers {
    bodies: List<4>,
    away: Vec<i32>,
}

impl Feelers {
    /// From each body's place and unit heading. Those short of a whole vector are left out.
    pub fn new(places: &[(Point, Vec2)]) -> Self {
        let mut bodies = List::default();
        for (at, heading) in places.as_chunks::<MAX_LANES>().0.as_flattened() {
            let [x, y] = heading.to_array().map(|part| part.to_bits() as i32);
            bodies.push([at.x, at.y, x, y]);
        }
        let away = vec![0; bodies.len()];
        Self { bodies, away }
    }

    /// How hard the walls push each body along its heading, through feelers of so many tiles.
    pub fn cast(&mut self, walls: &Walls, tiles: f32, simd: bool) -> &[i32] {
        let (isa, length) = (Isa::choose(simd), tiles * TILE as f32);
        cast_feelers(isa, walls, &self.bodies, length, &mut self.away);
        &self.away
    }
}

/// The planner's batch of searches, with its scratch memory.
#[derive(Default)]
pub struct Routes {
    batch: Batch,
    crew: Crew<Solutions>,
}

impl Routes {
    /// Calls `deliver` with the index of each query that has a route, and the end of each leg.
    pub fn solve(
        &mut self,
        terrain: (&Walls, &Graph),
        ends: &[(Tile, Tile)],
        deliver: impl FnMut(usize, &[Tile]),
    ) {
        self.crew.muster(1, false);
        self.batch
            .solve(terrain, ends.iter().copied(), &mut self.crew, deliver);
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
        let columns = vec![column; Columns::<()>::default().each().len()];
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
