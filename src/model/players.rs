//! The players' columns, by slot.

use glam::IVec2;

use crate::grid::{Point, TILE};
use crate::model::Slots;

/// Where each player is. The game moves them; the engine only reads them.
#[derive(Clone, Debug, Default)]
pub struct Players {
    pub slots: Slots,
    x: Vec<i32>,
    y: Vec<i32>,
    /// Where each was during the last tick.
    previous: Vec<Point>,
}

impl Players {
    /// The radius of a player's body: 0.3 tiles.
    pub const RADIUS: f32 = 0.3 * TILE as f32;

    /// Fills a slot that [`Slots::admit`] has just handed out.
    pub fn place(&mut self, slot: usize, at: Point, previous: Point) {
        let slots = self.slots.capacity();
        self.x.resize(slots, 0);
        self.y.resize(slots, 0);
        self.previous.resize(slots, Point::default());
        self.previous[slot] = previous;
        self.move_to(slot, at);
    }

    pub fn move_to(&mut self, slot: usize, at: Point) {
        (self.x[slot], self.y[slot]) = (at.x, at.y);
    }

    #[inline]
    pub fn at(&self, slot: usize) -> Point {
        Point::new(self.x[slot], self.y[slot])
    }

    pub fn previous(&self, slot: usize) -> Point {
        self.previous[slot]
    }

    /// How far it has moved since the last tick, in units.
    pub fn velocity(&self, slot: usize) -> IVec2 {
        IVec2::new(
            self.x[slot] - self.previous[slot].x,
            self.y[slot] - self.previous[slot].y,
        )
    }

    pub fn end_tick(&mut self) {
        for ((previous, &x), &y) in self.previous.iter_mut().zip(&self.x).zip(&self.y) {
            *previous = Point::new(x, y);
        }
        self.slots.end_tick();
    }
}
