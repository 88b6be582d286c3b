//! Solves many routes at once: equal ones are merged, and the rest shared among the workers.

use std::ops::Range;

use crate::base::Workers;
use crate::grid::{Tile, Walls};
use crate::nav::{Graph, Meter, Search};

/// Searches that a worker takes at a time.
const SEARCHES_PER_TASK: usize = 4;

/// One worker's scratch memory, and the routes that it has found.
#[derive(Default)]
pub struct Solutions {
    search: Search,
    tiles: Vec<Tile>,
    /// Which of the batch's searches each run of `tiles` answers.
    found: Vec<(usize, Range<usize>)>,
}

/// A batch of queries, kept between uses so that it allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// Each query's ends, as (y, x) so that sorting brings neighbours together, and its index.
    queries: Vec<([i32; 4], usize)>,
    /// The runs of `queries` that are equal, and so need one search.
    searches: Vec<Range<usize>>,
}

impl Batch {
    /// Calls `deliver` with the index of each query that has a route, and the end of each leg.
    pub fn solve<W: AsMut<Solutions> + Send>(
        &mut self,
        terrain: (&Walls, &Graph),
        ends: impl Iterator<Item = (Tile, Tile)>,
        workers: &mut Workers<W>,
        deliver: impl FnMut(usize, &[Tile]),
    ) {
        self.solve_metered(terrain, ends, &Meter::default(), workers, deliver);
    }

    /// As [`Self::solve`], but only for the queries that `meter` leaves served.
    pub fn solve_metered<W: AsMut<Solutions> + Send>(
        &mut self,
        terrain: (&Walls, &Graph),
        ends: impl Iterator<Item = (Tile, Tile)>,
        meter: &Meter,
        workers: &mut Workers<W>,
        mut deliver: impl FnMut(usize, &[Tile]),
    ) {
        self.merge(ends);
        let tasks = (0..self.searches.len()).step_by(SEARCHES_PER_TASK);
        workers.for_each_task(tasks, |worker, first| {
            let last = (first + SEARCHES_PER_TASK).min(self.searches.len());
            self.search(terrain, first..last, meter, worker.as_mut());
        });
        let served = meter.served();
        for Solutions { tiles, found, .. } in workers.iter_mut().map(AsMut::as_mut) {
            for (search, legs) in found.drain(..) {
                for (_, index) in &self.queries[self.searches[search].clone()] {
                    if *index < served {
                        deliver(*index, &tiles[legs.clone()]);
                    }
                }
            }
            tiles.clear();
        }
        self.searches
            .retain(|equal| self.queries[equal.start].1 < served);
    }

    /// The index of the first query of each search of the last batch.
    pub fn searched(&self) -> impl ExactSizeIterator<Item = usize> {
        self.searches
            .iter()
            .map(|equal| self.queries[equal.start].1)
    }

    fn merge(&mut self, ends: impl Iterator<Item = (Tile, Tile)>) {
        self.queries.clear();
        self.queries
            .extend(ends.map(|(from, to)| [from.y, from.x, to.y, to.x]).zip(0..));
        self.queries.sort_unstable();
        self.searches.clear();
        for equal in self.queries.chunk_by(|a, b| a.0 == b.0) {
            let start = self.searches.last().map_or(0, |search| search.end);
            self.searches.push(start..start + equal.len());
        }
        // In the queue's order, the meter runs out before a search that it will not cover starts.
        self.searches
            .sort_unstable_by_key(|equal| self.queries[equal.start].1);
    }

    #[inline(never)]
    fn search(
        &self,
        (walls, graph): (&Walls, &Graph),
        searches: Range<usize>,
        meter: &Meter,
        out: &mut Solutions,
    ) {
        for search in searches {
            let equal = &self.queries[self.searches[search].clone()];
            let ([from_y, from_x, to_y, to_x], first) = equal[0];
            if first >= meter.served() {
                return;
            }
            let (from, to, start) = (
                Tile::new(from_x, from_y),
                Tile::new(to_x, to_y),
                out.tiles.len(),
            );
            if graph.route(walls, from, to, &mut out.search, &mut out.tiles) {
                out.found.push((search, start..out.tiles.len()));
                for &(_, index) in equal {
                    meter.charge(index, from, &out.tiles[start..]);
                }
            }
        }
    }
}

impl AsMut<Self> for Solutions {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}
