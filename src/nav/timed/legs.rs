//! Turns an eight-direction walk into a few legs that run at any angle.

use super::{TravelTimes, is_as_quick};
use crate::grid::{Point, TilePos, Walls};
use crate::nav::CELL;

/// The turns so far, each with the time of the leg that leads to it. The first is the start.
#[derive(Clone, Debug, Default)]
pub struct Legs(Vec<(TilePos, f32)>);

impl Legs {
    pub fn restart(&mut self, start: TilePos) {
        self.0.clear();
        self.0.push((start, 0.0));
    }

    /// Adds a straight walk. A diagonal one may pass walls that lie in its box, and then goes in steps.
    pub fn add(&mut self, map: &TravelTimes, walls: &Walls, to: TilePos) {
        while let Some(&(last, _)) = self.0.last().filter(|(last, _)| *last != to) {
            let next = match walls.box_is_floor(last, to) {
                true => to,
                false => last + (to - last).signum(),
            };
            self.add_leg(map, walls, [last, next]);
        }
    }

    /// Adds a leg whose box is all floor, and drops each last turn that a straight line beats.
    fn add_leg(&mut self, map: &TravelTimes, walls: &Walls, [last, to]: [TilePos; 2]) {
        let time_from = |from| map.along(Point::centre(from), Point::centre(to));
        let mut time = time_from(last);
        while let [.., (from, _), (_, first_part)] = self.0[..]
            && from.chebyshev_distance(to) <= CELL as u32
            && walls.box_is_floor(from, to)
            && let straight = time_from(from)
            && is_as_quick(straight, first_part + time)
        {
            self.0.pop();
            time = straight;
        }
        self.0.push((to, time));
    }

    pub fn ends(&self) -> impl Iterator<Item = TilePos> {
        self.0[1..].iter().map(|&(tile, _)| tile)
    }
}
