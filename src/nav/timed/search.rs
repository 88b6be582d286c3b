//! A* from port to port.

use super::legs::Legs;
use super::window::{Flood, NEVER, Window};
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

impl Hop {
    fn or_quicker(self, other: Self) -> Self {
        if other.time < self.time { other } else { self }
    }
}

/// The times from one end of a route to the tiles of a window that holds it.
struct Spread {
    window: Window,
    flood: Flood<1>,
}

impl Spread {
    fn new(map: &TravelTimes, origin: TilePos, end: TilePos) -> Self {
        let window = Window::new(map, origin);
        let flood = window.flood([end]);
        Self { window, flood }
    }

    #[inline]
    fn time_of(&self, before: u32, tile: TilePos) -> u32 {
        whole_time(before, self.window.read(&self.flood, tile))
    }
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
}

impl TimedSearch {
    /// The last hop of the quickest route by ports, or of a quicker one that needs none.
    fn find_last_hop(&mut self, map: &TravelTimes, from: TilePos, to: TilePos) -> Hop {
        let mut best = self.start(map, from, to);
        // A tile on a side is in two blocks. One at a corner is a port, so any of its blocks will do.
        let mut blocks = blocks_at(to).map(|origin| Spread::new(map, origin, to));
        let ends = [blocks.next(), blocks.next()];
        while let Some((hop, _)) = self.queue.pop(best.time) {
            if self.least.get(map.port_number(hop.to)) != Some(hop.time) {
                continue;
            }
            let before = Some(self.hops.len() as u32);
            for end in ends.iter().flatten() {
                let (time, origin) = (end.time_of(hop.time, hop.to), end.window.origin);
                best = best.or_quicker(Hop {
                    to,
                    origin,
                    time,
                    before,
                });
            }
            self.hops.push(hop);
            self.expand(map, to, hop, before);
        }
        best
    }

    /// Offers the hops from the start to the ports round it, and gives the quickest straight to the end.
    fn start(&mut self, map: &TravelTimes, from: TilePos, to: TilePos) -> Hop {
        self.least.clear(map.blocks.len() * 2 * BLOCK as usize);
        self.queue.restart(map.estimate(from, to));
        self.hops.clear();
        let hop = |spread: &Spread, to| Hop {
            to,
            origin: spread.window.origin,
            time: spread.time_of(0, to),
            before: None,
        };
        let mut best = Hop {
            to,
            origin: from,
            time: u32::MAX,
            before: None,
        };
        // A detour to a port would be much of a short route, so that gets a window of its own.
        if from.chebyshev_distance(to) <= BLOCK as u32 {
            let origin = from.min(to) - (BLOCK - (to - from).abs()) / 2;
            best = hop(&Spread::new(map, origin, from), to);
        }
        for origin in blocks_at(from) {
            let spread = Spread::new(map, origin, from);
            best = best.or_quicker(hop(&spread, to));
            for &port in &map.block(origin / BLOCK).ports {
                self.offer(map, to, hop(&spread, port));
            }
        }
        best
    }

    /// Offers each hop that may follow one. Another within the same block could gain nothing.
    fn expand(&mut self, map: &TravelTimes, goal: TilePos, hop: Hop, before: Option<u32>) {
        for origin in blocks_at(hop.to).filter(|&origin| origin != hop.origin) {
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

/// The one, two or four blocks that hold a tile of the map, by their first tiles.
#[inline]
fn blocks_at(tile: TilePos) -> impl Iterator<Item = TilePos> {
    let [first, last] = [(tile - 1).max(TilePos::ZERO), tile].map(|tile| tile & !(BLOCK - 1));
    let are_apart = first.cmpne(last);
    let corners = [
        (last, true),
        (last.with_x(first.x), are_apart.x),
        (last.with_y(first.y), are_apart.y),
        (first, are_apart.all()),
    ];
    (corners.into_iter()).filter_map(|(origin, is_new)| is_new.then_some(origin))
}

/// The time of a route that ends with a walk in a window, which is the greatest if there is no walk.
#[inline]
fn whole_time(before: u32, [walk]: [u16; 1]) -> u32 {
    match walk {
        NEVER => u32::MAX,
        _ => before.saturating_add(walk.into()),
    }
}
