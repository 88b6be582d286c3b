//! Solves many routes at once: equal ones are merged, and the rest shared among the workers.

use std::ops::Range;

use crate::base::Workers;
use crate::grid::TilePos;
use crate::limits;
use crate::nav::{Meter, Search, Ways, key, tile_of};
use crate::simd::Isa;

/// Searches that a worker takes at a time.
const SEARCHES_PER_TASK: usize = 4;
/// The bits that the [`key`] of a tile of the map takes.
const KEY_BITS: u32 = 16 + limits::MAP_SIDE.ilog2();
const _: () = assert!(limits::FOOTINGS <= 1 << (u64::BITS - 2 * KEY_BITS));

/// One worker's scratch memory, and the routes that it has found.
#[derive(Default)]
pub struct Solutions {
    search: Search,
    /// The footing of the last search in this batch.
    footing: Option<u8>,
    tiles: Vec<TilePos>,
    /// Which of the batch's searches each run of `tiles` answers.
    found: Vec<(usize, Range<usize>)>,
}

#[derive(Clone, Copy, Debug)]
struct Query {
    /// Its footing, and the keys of its start and its end, so that sorting brings neighbours together.
    ends: u64,
    index: usize,
}

impl Query {
    fn ends(&self) -> [TilePos; 2] {
        [self.ends >> KEY_BITS, self.ends].map(|key| tile_of(key as u32 % (1 << KEY_BITS)))
    }

    fn footing(&self) -> u8 {
        (self.ends >> (2 * KEY_BITS)) as u8
    }
}

/// A batch of queries, kept between uses so that it allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    queries: Vec<Query>,
    /// The runs of `queries` that are equal, and so need one search.
    searches: Vec<Range<usize>>,
}

impl Batch {
    /// Calls `deliver` with the index of each query that has a route, and the end of each leg.
    pub fn solve<W: AsMut<Solutions> + Send>(
        &mut self,
        isa: Isa,
        ways: Ways,
        ends: impl Iterator<Item = (TilePos, TilePos)>,
        workers: &mut Workers<W>,
        deliver: impl FnMut(usize, &[TilePos]),
    ) {
        let ends = ends.map(|(from, to)| (0, from, to));
        self.search(isa, |_| ways, ends, &Meter::default(), workers);
        self.deliver(usize::MAX, workers, deliver);
    }

    /// Finds the routes of the queries that `meter` leaves served, and leaves them with the workers.
    /// Each query begins with its footing, for which `ways` gives the map.
    pub fn search<'a, W: AsMut<Solutions> + Send>(
        &mut self,
        isa: Isa,
        ways: impl Fn(u8) -> Ways<'a> + Sync,
        ends: impl Iterator<Item = (u8, TilePos, TilePos)>,
        meter: &Meter,
        workers: &mut Workers<W>,
    ) {
        self.merge(&ways, ends);
        (workers.iter_mut()).for_each(|worker| worker.as_mut().footing = None);
        let (len, mut begun) = (self.searches.len(), 0);
        let tasks = |first: usize| {
            let starts = (first..len).step_by(SEARCHES_PER_TASK);
            starts.map(move |start| start..len.min(start + SEARCHES_PER_TASK))
        };
        // In the order of place, each search finds much of its graph in the cache.
        let by_place = tasks(0).take_while(|_| !meter.has_charged());
        workers.for_each_task(by_place.inspect(|task| begun = task.end), |worker, task| {
            self.run_task(isa, &ways, task, meter, worker.as_mut());
        });
        if begun < len {
            // In the queue's order, the meter runs out before a search that it will not cover starts.
            self.searches[begun..].sort_unstable_by_key(|equal| self.queries[equal.start].index);
            workers.for_each_task(tasks(begun), |worker, task| {
                self.run_task(isa, &ways, task, meter, worker.as_mut());
            });
        }
    }

    /// Follows [`Self::search`]. Calls `deliver` for each of the first `served` queries that has a route.
    pub fn deliver<W: AsMut<Solutions> + Send>(
        &mut self,
        served: usize,
        workers: &mut Workers<W>,
        mut deliver: impl FnMut(usize, &[TilePos]),
    ) {
        for Solutions { tiles, found, .. } in workers.iter_mut().map(AsMut::as_mut) {
            for (search, legs) in found.drain(..) {
                let equal = &self.queries[self.searches[search].clone()];
                for query in equal.iter().filter(|query| query.index < served) {
                    deliver(query.index, &tiles[legs.clone()]);
                }
            }
            tiles.clear();
        }
        self.searches
            .retain(|equal| self.queries[equal.start].index < served);
    }

    /// The index of the first query of each search that was last delivered.
    pub fn searched(&self) -> impl ExactSizeIterator<Item = usize> {
        self.searches
            .iter()
            .map(|equal| self.queries[equal.start].index)
    }

    /// Lists the searches. A query with an end off the map has no route, and gets none.
    fn merge<'a>(
        &mut self,
        ways: impl Fn(u8) -> Ways<'a>,
        ends: impl Iterator<Item = (u8, TilePos, TilePos)>,
    ) {
        let query = |(index, (footing, from, to))| {
            let walls = ways(footing).walls;
            (walls.contains(from) && walls.contains(to)).then(|| Query {
                ends: (u64::from(footing) << KEY_BITS | u64::from(key(from))) << KEY_BITS
                    | u64::from(key(to)),
                index,
            })
        };
        self.queries.clear();
        self.queries.extend(ends.enumerate().filter_map(query));
        self.queries.sort_unstable_by_key(|query| query.ends);
        self.searches.clear();
        for equal in self.queries.chunk_by_mut(|a, b| a.ends == b.ends) {
            equal.sort_unstable_by_key(|query| query.index);
            let start = self.searches.last().map_or(0, |search| search.end);
            self.searches.push(start..start + equal.len());
        }
    }

    #[inline(never)]
    fn run_task<'a>(
        &self,
        isa: Isa,
        ways: impl Fn(u8) -> Ways<'a>,
        searches: Range<usize>,
        meter: &Meter,
        out: &mut Solutions,
    ) {
        for search in searches {
            if let Some(next) = self.searches.get(search + 1) {
                let next = self.queries[next.start];
                let Ways { walls, graph, .. } = ways(next.footing());
                for tile in next.ends() {
                    graph.prefetch_around(walls, tile);
                }
            }
            let equal = &self.queries[self.searches[search].clone()];
            let ([from, to], start) = (equal[0].ends(), out.tiles.len());
            let footing = equal[0].footing();
            if out.footing.replace(footing) != Some(footing) {
                out.search.forget();
            }
            if equal[0].index < meter.served()
                && ways(footing).route(isa, [from, to], &mut out.search, &mut out.tiles)
            {
                out.found.push((search, start..out.tiles.len()));
                for query in equal {
                    meter.charge(query.index, from, &out.tiles[start..]);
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
