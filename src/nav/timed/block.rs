//! The ports on a block's border, and the time between each two.

use super::window::{NEVER, Window};
use super::{BLOCK, CLOSED, TravelTimes};
use crate::grid::TilePos;

/// Every open tile of a border that is a multiple of this from the corner is a port.
const SPACING: i32 = 4;
/// The ports that one flood starts from. Their times fill the narrowest vector register.
const LANES: usize = 8;

#[derive(Default)]
pub struct Block {
    pub ports: Vec<TilePos>,
    /// A row for each port.
    times: Vec<u16>,
}

impl Block {
    /// Becomes the block whose first tile is `origin`, in the memory that it has.
    pub fn measure(&mut self, map: &TravelTimes, origin: TilePos) {
        let Self { ports, times } = self;
        ports.clear();
        for (along, across) in [(TilePos::X, TilePos::Y), (TilePos::Y, TilePos::X)] {
            for start in [origin, origin + across * BLOCK] {
                find_ports(map, start, [along, across], ports);
            }
        }
        let (window, count) = (Window::new(map, origin), ports.len());
        times.clear();
        times.resize(count * count, NEVER);
        for (first, sources) in (0..).step_by(LANES).zip(ports.chunks(LANES)) {
            let flood = window.flood::<LANES>(sources.iter().copied());
            // A walk takes as long in either direction, so these are a part of each port's row.
            for (row, &port) in times.chunks_mut(count).zip(&*ports) {
                let found = &flood.at(port - origin)[..sources.len()];
                row[first..][..found.len()].copy_from_slice(found);
            }
        }
    }

    /// The time from one of its ports to each of them.
    #[inline]
    pub fn times_from(&self, port: TilePos) -> &[u16] {
        let index = self.ports.iter().position(|&known| known == port);
        let index = index.expect("the blocks that share a border agree on its ports");
        &self.times[index * self.ports.len()..][..self.ports.len()]
    }
}

/// Adds the ports of one side of a block. The side is cut into runs wherever the ground on or beside the
/// side changes. Each open run gets a port, so even the narrowest door or road has one. Quick ways bend
/// round slow ground, so a tile whose neighbour along the side is slower is a port too.
fn find_ports(
    map: &TravelTimes,
    start: TilePos,
    [along, across]: [TilePos; 2],
    ports: &mut Vec<TilePos>,
) {
    let ground = |step: i32| [-1, 0, 1].map(|side| map.at(start + along * step + across * side));
    let side: [_; BLOCK as usize + 1] = std::array::from_fn(|step| ground(step as i32));
    let mut end = 0;
    for run in side.chunk_by(|a, b| a == b) {
        let steps = end..end + run.len() as i32;
        end = steps.end;
        let is_slower = |step: i32| side.get(step as usize).is_some_and(|it| it[1] > run[0][1]);
        let is_port =
            |&step: &i32| step % SPACING == 0 || is_slower(step - 1) || is_slower(step + 1);
        let chosen = steps.clone().filter(is_port);
        let middle = (chosen.clone().count() == 0).then_some((steps.start + steps.end) / 2);
        for port in chosen.chain(middle).map(|step| start + along * step) {
            // A corner is on two sides.
            if run[0][1] != CLOSED && !ports.contains(&port) {
                ports.push(port);
            }
        }
    }
}
