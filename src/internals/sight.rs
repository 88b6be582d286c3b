//! The outlines of view cones and feelers, for the tool's pictures and the web page.

use std::f32::consts::{PI, TAU};

use glam::{IVec2, Vec2};

use crate::{Kind, State, Tile, World};

/// The angle between two points of a cone's arc, in radians.
const ARC_STEP: f32 = 0.035;
/// Rays pass this far to either side of a wall's corner, in radians.
const GRAZE: f32 = 0.001;

/// Where each of a monster's six feelers ends, and whether wall or water ends it.
pub fn feelers(
    world: &World,
    kind: &Kind,
    state: State,
    at: Vec2,
    heading: Vec2,
) -> [(Vec2, bool); 6] {
    let length = match state {
        State::Flee => kind.flee_feeler,
        _ => kind.feeler,
    };
    std::array::from_fn(|sixth| {
        let way = Vec2::from_angle(sixth as f32 * TAU / 6.0).rotate(heading);
        let free = length_until(|tile| world.is_wall(tile.x, tile.y), at, way, length);
        (at + way * free, free < length)
    })
}

/// The distance to the first wall or cover along a unit vector, or `most` if that is less. From
/// within cover it is 0.
pub fn clear_length(world: &World, from: Vec2, way: Vec2, most: f32) -> f32 {
    length_until(|tile| is_opaque(world, tile), from, way, most)
}

fn is_opaque(world: &World, tile: IVec2) -> bool {
    matches!(world.tile(tile.x, tile.y), Tile::Wall | Tile::Cover)
}

fn length_until(stops: impl Fn(IVec2) -> bool, from: Vec2, way: Vec2, most: f32) -> f32 {
    let (mut tile, step) = (from.floor().as_ivec2(), way.signum().as_ivec2());
    if stops(tile) {
        return 0.0;
    }
    let stride = way.abs().max(Vec2::splat(1e-9)).recip();
    let mut next = ((tile + step.max(IVec2::ZERO)).as_vec2() - from).abs() * stride;
    loop {
        let axis = next.min_position();
        tile[axis] += step[axis];
        if next[axis] >= most || stops(tile) {
            return next[axis].min(most);
        }
        next[axis] += stride[axis];
    }
}

/// The outline of what can be seen from `eye`, with `fov` in degrees.
pub fn cone(world: &World, eye: Vec2, gaze: Vec2, fov: f32, range: f32) -> Vec<Vec2> {
    let half = (fov / 360.0 * TAU / 2.0).min(PI);
    let steps = (half / ARC_STEP).ceil().max(1.0) as i32;
    let arc = (-steps..=steps).map(|step| half * step as f32 / steps as f32);
    let past_corners = corners(world, eye, range)
        .map(|corner| gaze.perp_dot(corner - eye).atan2(gaze.dot(corner - eye)))
        .flat_map(|angle| [angle - GRAZE, angle + GRAZE]);
    let mut angles: Vec<f32> = arc.chain(past_corners.filter(|a| a.abs() < half)).collect();
    angles.sort_by(f32::total_cmp);
    let ends = angles.into_iter().map(|angle| {
        let way = Vec2::from_angle(angle).rotate(gaze);
        eye + way * clear_length(world, eye, way, range)
    });
    std::iter::once(eye).chain(ends).collect()
}

/// The points near `eye` where the face of a wall or of cover turns.
fn corners(world: &World, eye: Vec2, range: f32) -> impl Iterator<Item = Vec2> {
    let [first, last] = [eye - range, eye + range].map(|corner| corner.ceil().as_ivec2());
    let points = (first.y..last.y).flat_map(move |y| (first.x..last.x).map(move |x| (x, y)));
    let turns = |&(x, y): &(i32, i32)| {
        let [a, b, c, d] =
            [(x - 1, y - 1), (x, y - 1), (x - 1, y), (x, y)].map(|at| is_opaque(world, at.into()));
        !(a == b && c == d || a == c && b == d)
    };
    points
        .filter(turns)
        .map(|point| IVec2::from(point).as_vec2())
}
