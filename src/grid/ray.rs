//! One exact ray of any length.

use glam::IVec2;

use super::{Point, Walls};

impl Walls {
    /// Whether the segment between two points touches no wall, each taken as a closed square.
    ///
    /// In each row that it meets, a segment covers one run of tiles, which one mask tests.
    pub fn ray_is_clear(&self, from: Point, to: Point) -> bool {
        Segment::on(self, from, to).is_some_and(|ray| ray.is_clear(self))
    }
}

/// A ray that lies on the map, in lattice steps.
#[derive(Clone, Copy)]
struct Segment {
    top: IVec2,
    bottom: IVec2,
}

impl Segment {
    #[inline]
    fn on(walls: &Walls, from: Point, to: Point) -> Option<Self> {
        let (a, b) = (from.lattice(), to.lattice());
        let (top, bottom) = if a.y <= b.y { (a, b) } else { (b, a) };
        let size = IVec2::new(walls.width(), walls.height()) << 8;
        (a.min(b).min_element() > 0 && a.max(b).cmplt(size).all()).then_some(Self { top, bottom })
    }

    #[inline]
    fn is_clear(self, walls: &Walls) -> bool {
        let mut entry = ((self.top.x - 1) >> 8, self.top.x >> 8);
        ((self.top.y - 1) >> 8..=self.bottom.y >> 8).all(|row| {
            let exit = self.columns_leaving(row);
            let clear = walls.run_is_floor(row, entry.0.min(exit.0), entry.1.max(exit.1));
            entry = exit;
            clear
        })
    }

    /// The first and the last column that it touches where it leaves a row. A level ray touches all
    /// its columns there.
    #[inline]
    fn columns_leaving(self, row: i32) -> (i32, i32) {
        let Self { top, bottom } = self;
        let span = (bottom - top).as_i64vec2();
        if span.y == 0 {
            return ((top.x.min(bottom.x) - 1) >> 8, top.x.max(bottom.x) >> 8);
        }
        let y = ((row + 1) << 8).min(bottom.y);
        let scaled_x = i64::from(top.x) * span.y + span.x * i64::from(y - top.y);
        let (column, rest) = (scaled_x / (span.y << 8), scaled_x % (span.y << 8));
        (column as i32 - i32::from(rest == 0), column as i32)
    }
}
