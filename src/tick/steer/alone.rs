//! The feelers without the rest of the steering, so that a benchmark can time them.

use super::feelers::feel;
use super::window::Window;
use crate::grid::{Points, Walls};
use crate::simd::{List, Simd, Vectors, dispatch};

dispatch! {
    /// `bodies` are x, y and the bits of a unit heading. `away` gets what each feels along it.
    pub fn cast_feelers(walls: &Walls, bodies: &List<4>, length: f32, away: &mut [i32]) = cast_lanes
}

#[inline(always)]
fn cast_lanes<S: Simd>(simd: S, walls: &Walls, bodies: &List<4>, length: f32, away: &mut [i32]) {
    let length = simd.floats(length);
    for index in (0..bodies.len()).step_by(S::LANES) {
        let [x, y, heading_x, heading_y] = bodies.lanes(simd, index);
        let heading = Vectors::new(heading_x.as_floats(), heading_y.as_floats());
        let window = Window::around(walls, Points { x, y }, length);
        let felt = feel(&window, heading, length).dot(heading);
        felt.truncate().store(away, index);
    }
}
