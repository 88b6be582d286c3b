//! A* from port to port.
//!
//! The search runs from a route's end back to its start, so the next route to the same end can resume the
//! search. Each route is read off the exact times, so resuming never changes a result.

use super::legs::Legs;
use super::window::{Flood, NEVER, Window};
use super::{BLOCK, TravelTimes, diagonal, is_as_quick};
use crate::grid::{Point, TilePos, Walls};
use crate::nav::queue::Queue;
use crate::nav::search::Stamps;

/// One worker's search, and its scratch memory.
#[derive(Clone, Debug, Default)]
pub struct TimedSearch {
    /// The start that the search heads for, and the end that it set out from.
    ends: Option<[TilePos; 2]>,
    goal: Spreads,
    /// The least time so far from each port to the end.
    least: Stamps,
    /// Each port comes with the first tile of the block that it was reached through.
    queue: Queue<[TilePos; 2]>,
    legs: Legs,
}

/// A walk within one window.
#[derive(Clone, Copy)]
struct Hop {
    to: TilePos,
    /// The first tile of the window.
    origin: TilePos,
    time: u32,
}

/// The times between a tile and each tile of a window that holds it.
#[derive(Clone, Debug)]
struct Spread {
    origin: TilePos,
    flood: Flood<1>,
}

/// The spreads from one tile over the blocks that hold the tile. A tile on a block's side is in two
/// blocks. A corner tile is in four, but is itself a port, so two spreads are enough.
type Spreads = [Option<Spread>; 2];

impl Spread {
    fn new(map: &TravelTimes, origin: TilePos, tile: TilePos) -> Self {
        let flood = Window::new(map, origin).flood([tile]);
        Self { origin, flood }
    }

    fn round(map: &TravelTimes, tile: TilePos) -> Spreads {
        let mut spreads = blocks_at(tile).map(|origin| Self::new(map, origin, tile));
        [spreads.next(), spreads.next()]
    }

    /// The hop to a tile, unless the window has no way there.
    #[inline]
    fn hop(&self, to: TilePos) -> Option<Hop> {
        Hop::new(to, self.origin, self.flood.at(to - self.origin)[0])
    }

    fn hops_to_ports<'a>(&'a self, map: &'a TravelTimes) -> impl Iterator<Item = Hop> + 'a {
        (map.block(self.origin / BLOCK).ports.iter()).filter_map(|&port| self.hop(port))
    }
}

impl Hop {
    #[inline]
    fn new(to: TilePos, origin: TilePos, time: u16) -> Option<Self> {
        (time != NEVER).then_some(Self {
            to,
            origin,
            time: time.into(),
        })
    }
}

/// Whether a route from `from` can take up the search of one with these ends.
pub fn shares_search([first, end]: [TilePos; 2], [from, to]: [TilePos; 2]) -> bool {
    end == to && 2 * first.chebyshev_distance(from) <= first.chebyshev_distance(end)
}

impl TimedSearch {
    /// Drops the last search. Call this between two routes if the map is another or has changed.
    pub fn forget(&mut self) {
        self.ends = None;
    }

    /// Appends the end of each leg of a quick route between two tiles that are connected. The box
    /// between the ends of a leg is all floor in `walls`, which must be the closed tiles. It gives
    /// false if the route is too long to count: millions of tiles of the slowest ground.
    pub fn route(
        &mut self,
        map: &TravelTimes,
        walls: &Walls,
        [from, to]: [TilePos; 2],
        out: &mut Vec<TilePos>,
    ) -> bool {
        let is_straight = |from, to, time: u32| {
            walls.box_is_floor(from, to)
                && is_as_quick(
                    map.along(Point::centre(from), Point::centre(to)),
                    time as f32,
                )
        };
        if is_straight(from, to, map.estimate(from, to)) {
            out.push(to);
            return true;
        }
        let Some(mut hop) = self.first_hop(map, from, to) else {
            return false;
        };
        self.legs.restart(from);
        let mut at = from;
        loop {
            let mut add = |turn| self.legs.add(map, walls, turn);
            match is_straight(at, hop.to, hop.time) {
                true => add(hop.to),
                false => Window::new(map, hop.origin).walk(at, hop.to, add),
            }
            if hop.to == to {
                out.extend(self.legs.ends());
                return true;
            }
            (at, hop) = (hop.to, self.next_hop(map, hop.to, to));
        }
    }

    /// Searches for as long as the route needs, and gives its first hop.
    fn first_hop(&mut self, map: &TravelTimes, from: TilePos, to: TilePos) -> Option<Hop> {
        let start = Spread::round(map, from);
        // Going by a port would add much to a short route, so a window round both ends is tried too.
        let between = (from.chebyshev_distance(to) <= BLOCK as u32)
            .then(|| Spread::new(map, from.min(to) - (BLOCK - (to - from).abs()) / 2, from));
        let direct = (between.iter().chain(start.iter().flatten())).filter_map(|it| it.hop(to));
        let direct = direct.min_by_key(|hop| hop.time).map(|hop| (hop, hop.time));
        let best = |this: &Self| {
            let hops = start.iter().flatten().flat_map(|it| it.hops_to_ports(map));
            let by_ports = hops.filter_map(|hop| Some((hop, this.time_by(map, hop)?)));
            direct
                .into_iter()
                .chain(by_ports)
                .min_by_key(|&(_, time)| time)
        };
        let aim = self.take_up(map, [from, to]);
        // The search heads for `aim`, so it must go this much further to be sure of a way to `from`.
        let margin = map.estimate(from, aim);
        let mut time = best(self).map_or(u32::MAX, |(_, time)| time);
        while let Some(([port, origin], walked)) = self.queue.pop(time.saturating_add(margin)) {
            if self.least.get(map.port_number(port)) != Some(walked) {
                continue;
            }
            for hop in start.iter().flatten().filter_map(|it| it.hop(port)) {
                time = time.min(walked.saturating_add(hop.time));
            }
            // Another hop within the same block could gain nothing.
            for origin in blocks_at(port).filter(|&other| other != origin) {
                (map.hops_from(port, origin)).for_each(|hop| self.offer(map, aim, walked, hop));
            }
        }
        best(self).map(|(hop, _)| hop)
    }

    /// Begins a new search, unless the last one serves. Gives the start that it heads for.
    fn take_up(&mut self, map: &TravelTimes, ends @ [from, to]: [TilePos; 2]) -> TilePos {
        if let Some([aim, _]) = self.ends.filter(|&last| shares_search(last, ends)) {
            return aim;
        }
        self.least.clear(map.blocks.len() * 2 * BLOCK as usize);
        self.queue.restart(map.estimate(from, to));
        let goal = Spread::round(map, to);
        for spread in goal.iter().flatten() {
            (spread.hops_to_ports(map)).for_each(|hop| self.offer(map, from, 0, hop));
        }
        (self.ends, self.goal) = (Some(ends), goal);
        from
    }

    #[inline]
    fn offer(&mut self, map: &TravelTimes, aim: TilePos, walked: u32, hop: Hop) {
        let time = walked.saturating_add(hop.time);
        if time < u32::MAX && self.least.lower(map.port_number(hop.to), time) {
            let estimate = time.saturating_add(map.estimate(hop.to, aim));
            self.queue.push(estimate, [hop.to, hop.origin], time);
        }
    }

    /// The time to the end by way of a hop to a port, if the search has reached that port.
    #[inline]
    fn time_by(&self, map: &TravelTimes, hop: Hop) -> Option<u32> {
        self.least
            .get(map.port_number(hop.to))?
            .checked_add(hop.time)
    }

    /// The first of the hops by which a port on a quickest route leads on to its end.
    fn next_hop(&self, map: &TravelTimes, port: TilePos, to: TilePos) -> Hop {
        let least = self.least.get(map.port_number(port));
        let mut last = self.goal.iter().flatten().filter_map(|it| it.hop(port));
        if let Some(hop) = last.find(|hop| Some(hop.time) == least) {
            return Hop { to, ..hop };
        }
        (blocks_at(port).flat_map(|origin| map.hops_from(port, origin)))
            .find(|&hop| hop.to != port && self.time_by(map, hop) == least)
            .expect("a port's time came from another")
    }
}

impl TravelTimes {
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

    /// The hops from a port across the block whose first tile is `origin`.
    #[inline]
    fn hops_from(&self, port: TilePos, origin: TilePos) -> impl Iterator<Item = Hop> {
        let block = self.block(origin / BLOCK);
        let times = block.ports.iter().zip(block.times_from(port));
        times.filter_map(move |(&to, &time)| Hop::new(to, origin, time))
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
