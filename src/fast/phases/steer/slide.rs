//! Wall collision: shortens a step so that the body slides along faces and round corners.
//!
//! Each wall nearby forbids a half-plane of steps that does not hold the zero step. Projecting out
//! of such a half-plane never lengthens a step, and the whole of the step then stays out of it. So
//! no body enters a wall, tunnels through one, or is thrown.

use super::window::{MIDDLE_COLUMN, MIDDLE_ROW, ROW, Window};
use crate::fast::store::{Bodies, Column, Motion, Stance};
use crate::fast::tables::Tables;
use crate::grid::TILE;
use crate::model::motion::SKIN;
use crate::simd::{Floats, Ints, Mask, Simd, Vectors, dispatch, work_list};

work_list! {
    /// A row that has a wall within reach, of its body or of its feelers.
    pub Sliders of Slider { index }
}

dispatch! {
    /// Shortens the velocities of the listed rows. `offsets` are those of their windows.
    pub fn along_walls(tables: &Tables, bodies: &Bodies, offsets: &Column, sliders: &Sliders, motion: &mut Motion, slid: &mut Column) = along_walls_in_lanes
}

#[inline(always)]
fn along_walls_in_lanes<S: Simd>(
    simd: S,
    tables: &Tables,
    bodies: &Bodies,
    offsets: &Column,
    sliders: &Sliders,
    motion: &mut Motion,
    slid: &mut Column,
) {
    for first in sliders.items().starts(simd) {
        let (Slider { index }, _) = sliders.items().lanes(simd, first);
        let window = Window {
            tiles: index.gather(&motion.wall_window),
            offset: index.gather(offsets),
        };
        let step = Vectors::from_halves(index.gather(&motion.velocity));
        let radius = tables
            .core
            .floats(Stance(index.gather(&bodies.stance)).kinds());
        let [x, y] = slide(&window, step, radius);
        slid.store(first, x.with_high_half(y));
    }
    motion.velocity.scatter(sliders.columns().index, slid);
}

/// The step that the body can take, in whole units.
#[inline(always)]
fn slide<S: Simd>(window: &Window<S>, step: Vectors<S>, radius: Floats<S>) -> [Ints<S>; 2] {
    let (simd, within) = (radius.1, window.within());
    let tile = simd.floats(TILE as f32);
    // Mirrored so that the nearest corner of its tile is the origin.
    let (right, low) = (
        within.x.gt(0.5 * TILE as f32),
        within.y.gt(0.5 * TILE as f32),
    );
    let place = Vectors::new(
        right.select_floats(tile - within.x, within.x),
        low.select_floats(tile - within.y, within.y),
    );
    let step = Vectors::new(step.x.negate_if(right), step.y.negate_if(low));
    let walls = window.corner(!right, !low);
    let (near_x, near_y) = (walls.in_row, walls.in_column);
    let corner = walls.diagonal & !(near_x | near_y);
    let far_x = !(window.tiles & right.select_ints(MIDDLE_COLUMN >> 1, MIDDLE_COLUMN << 1)).eq(0);
    let far_y = !(window.tiles & low.select_ints(MIDDLE_ROW >> ROW, MIDDLE_ROW << ROW)).eq(0);

    let (normal, distance) = place.split();
    let gap = (distance - radius - SKIN).max(0.0);
    let step = step + normal * (-step.dot(normal) - gap).max(0.0).only(corner);
    let x = clamp(step.x, place.x, radius, near_x, far_x);
    let y = clamp(step.y, place.y, radius, near_y, far_y);

    // Rounding or a clamp may have led back into the corner; then it only moves away from it.
    let clearance = Vectors::new(
        (place.x + x.to_floats()).max(0.0),
        (place.y + y.to_floats()).max(0.0),
    );
    let grazes = corner
        & clearance
            .length_squared()
            .lt((radius + 1.0) * (radius + 1.0));
    let (x, y) = (
        grazes.select_ints(x.max(0), x),
        grazes.select_ints(y.max(0), y),
    );
    [right.select_ints(-x, x), low.select_ints(-y, y)]
}

/// Keeps the body a radius inside whichever sides of its tile have a wall behind them.
#[inline(always)]
fn clamp<S: Simd>(
    step: Floats<S>,
    place: Floats<S>,
    radius: Floats<S>,
    near: Mask<S>,
    far: Mask<S>,
) -> Ints<S> {
    let step = near.select_floats(step.max(radius - place), step);
    far.select_floats(
        step.min(radius.1.floats(TILE as f32) - radius - place),
        step,
    )
    .truncate()
}
