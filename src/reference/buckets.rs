//! A grid of buckets, each a linked list of the slots that stand in it.

use crate::grid::{Point, TILE, Tile, Walls};
use crate::sim::Progress;

const END: u32 = u32::MAX;

#[derive(Clone)]
pub struct Buckets {
    /// A bucket is `1 << shift` units a side.
    shift: u32,
    size: Tile,
    first: Vec<u32>,
    /// Each slot's place, and the next slot in its bucket.
    entries: Vec<(Point, u32)>,
}

impl Buckets {
    /// `side` is in tiles, and a power of two.
    pub fn new(walls: &Walls, side: i32) -> Self {
        let size = Tile::new(walls.width(), walls.height()) / side + 1;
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
    pub fn near(&self, at: Point, range: f32, mut visit: impl FnMut(usize, Point)) {
        let range = range as i32 + 2;
        let (min, max) = (
            self.bucket(at.x - range, at.y - range),
            self.bucket(at.x + range, at.y + range),
        );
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

    /// The next slot of those in a box, and some beyond.
    pub fn next(&self, corners: [Point; 2], progress: &mut Progress) -> Option<usize> {
        let [min, max] = corners.map(|corner| self.bucket(corner.x, corner.y));
        let span = max - min + 1;
        let slot = progress.next_link(span.element_product() as usize, |part| {
            let bucket = min + Tile::new(part as i32 % span.x, part as i32 / span.x);
            self.first[(bucket.y * self.size.x + bucket.x) as usize]
        })?;
        progress.follow(self.entries[slot].1);
        Some(slot)
    }

    fn bucket(&self, x: i32, y: i32) -> Tile {
        Tile::new(x >> self.shift, y >> self.shift).clamp(Tile::ZERO, self.size - 1)
    }
}
