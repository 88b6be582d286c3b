//! The feelers without the rest of the steering, so that a benchmark can time them.

use super::feelers::feel;
use super::window::{NARROW, Window, cut};
use crate::grid::{Points, Walls};
use crate::simd::{List, Simd, Vectors, dispatch};

dispatch! {
    /// `bodies` are x, y and the bits of a unit heading. `away` gets what each feels along it.
    pub fn cast_feelers(walls: &Walls, bodies: &List<4>, length: f32, away: &mut [i32]) = cast_lanes
}

#[inline(always)]
fn cast_lanes<S: Simd>(simd: S, walls: &Walls, bodies: &List<4>, length: f32, away: &mut [i32]) {
    let (is_long, length, bodies) = (length > NARROW, simd.floats(length), bodies.items());
    for index in bodies.starts(simd) {
        let ([x, y, heading_x, heading_y], _) = bodies.lanes(simd, index);
        let heading = Vectors::new(heading_x.as_floats(), heading_y.as_floats());
        let window = Window::new(cut(walls, Points { x, y }), Points { x, y });
        let felt = if is_long {
            feel::<S, true>(&window, heading, length)
        } else {
            feel::<S, false>(&window, heading, length)
        };
        felt.dot(heading).truncate().store(away, index);
    }
}
