//! A grid of buckets, each a linked list of the slots that stand in it.

use crate::grid::{Point, TILE, TilePos, Walls};
use crate::sim::Area;

const END: u32 = u32::MAX;

#[derive(Clone)]
pub struct Buckets {
    /// A bucket is `1 << shift` units a side.
    shift: u32,
    size: TilePos,
    first: Vec<u32>,
    /// Each slot's place, and the next slot in its bucket.
    entries: Vec<(Point, u32)>,
}

impl Buckets {
    /// `side` is in tiles, and a power of two.
    pub fn new(walls: &Walls, side: i32) -> Self {
        let size = TilePos::new(walls.width(), walls.height()) / side + 1;
        Self {
            shift: (side * TILE).ilog2(),
            size,
            first: vec![END; size.element_product() as usize],
            entries: Vec::new(),
        }
    }

    pub fn fill(&mut self, places: impl Iterator<Item = (usize, Point)>) {
        self.first.fill(END);
        for (slot, at) in places {
            let bucket = self.bucket(at.x, at.y);
            let first = &mut self.first[(bucket.y * self.size.x + bucket.x) as usize];
            self.entries
                .resize(self.entries.len().max(slot + 1), (at, END));
            self.entries[slot] = (at, std::mem::replace(first, slot as u32));
        }
    }

    /// Visits every slot within `range` of a point, and some beyond.
    pub fn near(&self, at: Point, range: f32, visit: impl FnMut(usize, Point)) {
        self.within(Area::around(at, range as i32 + 2), visit);
    }

    /// Visits every slot in a box, and some beyond.
    pub fn within(&self, area: Area, mut visit: impl FnMut(usize, Point)) {
        let [min, max] = [area.min, area.max].map(|corner| self.bucket(corner.x, corner.y));
        for y in min.y..=max.y {
            for x in min.x..=max.x {
                let mut slot = self.first[(y * self.size.x + x) as usize];
                while slot != END {
                    let (place, next) = self.entries[slot as usize];
                    visit(slot as usize, place);
                    slot = next;
                }
            }
        }
    }

    /// The slots in each bucket that has more than so many.
    pub fn fuller_than(&self, most: usize) -> Vec<Vec<usize>> {
        let slots = |&first: &u32| {
            let next = |link: u32| (link != END).then_some(link as usize);
            std::iter::successors(next(first), move |&slot| next(self.entries[slot].1))
        };
        let full = self
            .first
            .iter()
            .filter(|first| slots(first).nth(most).is_some());
        full.map(|first| slots(first).collect()).collect()
    }

    fn bucket(&self, x: i32, y: i32) -> TilePos {
        TilePos::new(x >> self.shift, y >> self.shift).clamp(TilePos::ZERO, self.size - 1)
    }
}
