//! A search for the monsters in a box, which an engine can leave off and take up again. That is
//! how a query is an iterator that allocates nothing.

use crate::grid::{Point, TILE};

/// No monster is further than this from where an engine last indexed it, unless the game has
/// moved it: a tick's step fits 16 bits.
pub const DRIFT: i32 = TILE / 2;

#[derive(Clone, Debug)]
pub struct Search {
    /// The least corner, and the greatest.
    pub corners: [Point; 2],
    /// How far it has got through the engine's own index.
    pub indexed: Progress,
    /// How far it has got through the [`Unindexed`](super::Unindexed).
    pub unindexed: Progress,
}

impl Search {
    pub fn new(corners: [Point; 2]) -> Self {
        debug_assert!(corners[0].x <= corners[1].x && corners[0].y <= corners[1].y);
        Self {
            corners,
            indexed: Progress::default(),
            unindexed: Progress::default(),
        }
    }

    /// Whether a point is in the box, edges included.
    #[inline]
    pub fn holds(&self, at: Point) -> bool {
        let [min, max] = self.corners;
        (min.x <= at.x) & (at.x <= max.x) & (min.y <= at.y) & (at.y <= max.y)
    }

    /// The box in which the index has those that are now in this one.
    pub fn indexed_corners(&self) -> [Point; 2] {
        let [min, max] = self.corners;
        [
            Point::new(min.x - DRIFT, min.y - DRIFT),
            Point::new(max.x + DRIFT, max.y + DRIFT),
        ]
    }
}

/// A place in a walk through parts, each of which is a run of rows or a linked list.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// How many parts have been begun.
    pub part: usize,
    /// What is left of the present part: its rows, or only the next link.
    pub rest: std::ops::Range<usize>,
}

impl Progress {
    /// The next link of so many linked lists, each ended by `u32::MAX`. [`Self::follow`] comes next.
    pub fn next_link(&mut self, lists: usize, first: impl Fn(usize) -> u32) -> Option<usize> {
        while self.rest.is_empty() && self.part < lists {
            self.follow(first(self.part));
            self.part += 1;
        }
        self.rest.next()
    }

    pub fn follow(&mut self, link: u32) {
        self.rest = link as usize..link.saturating_add(1) as usize;
    }
}
