//! A* from port to port.

use super::legs::Legs;
use super::window::{NEVER, Window};
use super::{BLOCK, TravelTimes, diagonal, is_as_quick};
use crate::grid::{Point, TilePos, Walls};
use crate::nav::queue::Queue;
use crate::nav::search::Stamps;

/// One worker's scratch memory.
#[derive(Clone, Debug, Default)]
pub struct TimedSearch {
    /// The least time to each port so far.
    least: Stamps,
    queue: Queue<Hop>,
    /// The hops that have been searched from.
    hops: Vec<Hop>,
    route: Vec<Hop>,
    legs: Legs,
}

/// A walk within one window.
#[derive(Clone, Copy, Debug)]
struct Hop {
    to: TilePos,
    /// The first tile of the window.
    origin: TilePos,
    /// The time from the route's start to the end of this hop.
    time: u32,
    /// Which of the search's hops comes before it. The first of a route has none.
    before: Option<u32>,
}

impl TravelTimes {
    /// Appends the end of each leg of a quick route between two tiles that are connected. The box
    /// between the ends of a leg is all floor in `walls`, which must be the closed tiles. It gives
    /// false if the route is too long to count: millions of tiles of the slowest ground.
    pub fn route(
        &self,
        walls: &Walls,
        [from, to]: [TilePos; 2],
        search: &mut TimedSearch,
        out: &mut Vec<TilePos>,
    ) -> bool {
        let is_straight = |from, to, time: u32| {
            walls.box_is_floor(from, to)
                && is_as_quick(
                    self.along(Point::centre(from), Point::centre(to)),
                    time as f32,
                )
        };
        if is_straight(from, to, self.estimate(from, to)) {
            out.push(to);
            return true;
        }
        let last = search.find_last_hop(self, from, to);
        if last.time == u32::MAX {
            return false;
        }
        let TimedSearch {
            hops, route, legs, ..
        } = search;
        route.extend(std::iter::successors(Some(last), |hop| {
            Some(hops[hop.before? as usize])
        }));
        legs.restart(from);
        let (mut at, mut time) = (from, 0);
        for hop in route.drain(..).rev() {
            let mut add = |turn| legs.add(self, walls, turn);
            match is_straight(at, hop.to, hop.time - time) {
                true => add(hop.to),
                false => Window::new(self, hop.origin).walk(at, hop.to, add),
            }
            (at, time) = (hop.to, hop.time);
        }
        out.extend(legs.ends());
        true
    }

    /// No eight-direction walk between two tiles takes less than this.
    #[inline]
    fn estimate(&self, from: TilePos, to: TilePos) -> u32 {
        let (offset, straight) = ((to - from).abs().as_uvec2(), u16::from(self.quickest));
        offset.max_element() * u32::from(straight)
            + offset.min_element() * u32::from(diagonal(straight) - straight)
    }

    /// A number for a tile on the top or the left side of a block.
    #[inline]
    fn port_number(&self, port: TilePos) -> u32 {
        let TilePos { x, y } = port & (BLOCK - 1);
        let within = if y == 0 { x } else { BLOCK + y };
        self.block_index(port >> BLOCK.ilog2()) as u32 * 2 * BLOCK as u32 + within as u32
    }

    /// The one, two or four blocks that have this port, by their first tiles.
    #[inline]
    fn blocks_at(&self, port: TilePos) -> impl Iterator<Item = TilePos> + use<> {
        let (first, last) = (block_of((port - 1).max(TilePos::ZERO)), block_of(port));
        let row = move |y| {
            (first.x..=last.x)
                .step_by(BLOCK as usize)
                .map(move |x| TilePos::new(x, y))
        };
        (first.y..=last.y).step_by(BLOCK as usize).flat_map(row)
    }
}

impl TimedSearch {
    /// The last hop of the quickest route by ports, or of a quicker one that needs none.
    fn find_last_hop(&mut self, map: &TravelTimes, from: TilePos, to: TilePos) -> Hop {
        self.least.clear(map.blocks.len() * 2 * BLOCK as usize);
        self.queue.restart(map.estimate(from, to));
        self.hops.clear();
        let [start, end] = [from, to].map(|tile| Window::new(map, block_of(tile)));
        let (from_start, from_end) = (start.flood([from]), end.flood([to]));
        let mut best = Hop {
            to,
            origin: block_of(from),
            time: whole_time(0, start.read(&from_start, to)),
            before: None,
        };
        // A detour to a port would be much of a short route, so that gets a window of its own.
        if from.chebyshev_distance(to) <= BLOCK as u32 {
            let origin = from.min(to) - (BLOCK - (to - from).abs()) / 2;
            let window = Window::new(map, origin);
            let time = whole_time(0, window.read(&window.flood([from]), to));
            if time <= best.time {
                best = Hop {
                    origin,
                    time,
                    ..best
                };
            }
        }
        for &port in &map.block(from / BLOCK).ports {
            let time = whole_time(0, start.read(&from_start, port));
            self.offer(
                map,
                to,
                Hop {
                    to: port,
                    origin: block_of(from),
                    time,
                    before: None,
                },
            );
        }
        while let Some((hop, _)) = self.queue.pop(best.time) {
            if self.least.get(map.port_number(hop.to)) == Some(hop.time) {
                let before = Some(self.hops.len() as u32);
                let time = whole_time(hop.time, end.read(&from_end, hop.to));
                if time < best.time {
                    best = Hop {
                        to,
                        origin: block_of(to),
                        time,
                        before,
                    };
                }
                self.hops.push(hop);
                self.expand(map, to, hop, before);
            }
        }
        best
    }

    /// Offers each hop that may follow one. Another within the same block could gain nothing.
    fn expand(&mut self, map: &TravelTimes, goal: TilePos, hop: Hop, before: Option<u32>) {
        for origin in map.blocks_at(hop.to).filter(|&origin| origin != hop.origin) {
            let block = map.block(origin / BLOCK);
            for (&to, &time) in block.ports.iter().zip(block.times_from(hop.to)) {
                let time = whole_time(hop.time, [time]);
                self.offer(
                    map,
                    goal,
                    Hop {
                        to,
                        origin,
                        time,
                        before,
                    },
                );
            }
        }
    }

    #[inline]
    fn offer(&mut self, map: &TravelTimes, goal: TilePos, hop: Hop) {
        if hop.time < u32::MAX && self.least.lower(map.port_number(hop.to), hop.time) {
            let estimate = hop.time.saturating_add(map.estimate(hop.to, goal));
            self.queue.push(estimate, hop, 0);
        }
    }
}

/// The first tile of a tile's block. A tile on a border counts with the block below it or right of it.
#[inline]
fn block_of(tile: TilePos) -> TilePos {
    tile & !(BLOCK - 1)
}

/// The time of a route that ends with a walk in a window, which is the greatest if there is no walk.
#[inline]
fn whole_time(before: u32, [walk]: [u16; 1]) -> u32 {
    match walk {
        NEVER => u32::MAX,
        _ => before.saturating_add(walk.into()),
    }
}
