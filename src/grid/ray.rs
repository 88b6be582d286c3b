//! One exact ray of any length.

use super::{Point, Walls};

impl Walls {
    /// Whether the segment between two points touches no wall, each taken as a closed square.
    ///
    /// In each row that it meets, a segment covers one run of tiles, which one mask tests.
    pub fn ray_is_clear(&self, from: Point, to: Point) -> bool {
        let (a, b) = (from.lattice(), to.lattice());
        let (top, bottom) = if a.y <= b.y { (a, b) } else { (b, a) };
        let (left, right) = (a.x.min(b.x), a.x.max(b.x));
        if left <= 0 || top.y <= 0 || right >= self.width() << 8 || bottom.y >= self.height() << 8 {
            return false;
        }
        let mut rows = (top.y - 1) >> 8..=bottom.y >> 8;
        let span = (bottom - top).as_i64vec2();
        if span.y == 0 {
            return rows.all(|row| self.run_is_floor(row, (left - 1) >> 8, right >> 8));
        }
        // The first and last column touched where the segment is at height `y`.
        let columns_at = |y: i32| {
            let scaled_x = i64::from(top.x) * span.y + span.x * i64::from(y - top.y);
            let (column, rest) = (scaled_x / (span.y << 8), scaled_x % (span.y << 8));
            (column as i32 - i32::from(rest == 0), column as i32)
        };
        let mut entry = ((top.x - 1) >> 8, top.x >> 8);
        rows.all(|row| {
            let exit = columns_at(((row + 1) << 8).min(bottom.y));
            let clear = self.run_is_floor(row, entry.0.min(exit.0), entry.1.max(exit.1));
            entry = exit;
            clear
        })
    }
}
