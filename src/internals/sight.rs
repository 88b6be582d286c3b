//! The outlines of view cones and feelers, for the tool's pictures and the web page.

use std::f32::consts::{PI, TAU};

use glam::{IVec2, Vec2};

use crate::base::ColdSort;
use crate::grid::TerrainSet;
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
    let stops = blockers(world, kind, Tile::stops_bodies);
    std::array::from_fn(|sixth| {
        let way = Vec2::from_angle(sixth as f32 * TAU / 6.0).rotate(heading);
        let free = length_until(&stops, at, way, length);
        (at + way * free, free < length)
    })
}

/// How far a kind sees along a unit vector, or `most` if that is less. From within cover it is 0.
pub fn clear_length(world: &World, kind: &Kind, from: Vec2, way: Vec2, most: f32) -> f32 {
    length_until(blockers(world, kind, Tile::stops_sight), from, way, most)
}

/// Tells whether a tile is like one that `stops`, and the kind does not cross it.
fn blockers(world: &World, kind: &Kind, stops: fn(Tile) -> bool) -> impl Fn(IVec2) -> bool {
    let crossed: TerrainSet = (kind.crosses.iter())
        .filter_map(|name| world.terrain_id(name))
        .collect();
    move |tile| {
        let is_crossed = || crossed.contains(world.terrain(tile.x, tile.y));
        !world.walls().contains(tile) || stops(world.tile(tile.x, tile.y)) && !is_crossed()
    }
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

/// The outline of what a kind sees from `eye`.
pub fn cone(world: &World, kind: &Kind, eye: Vec2, gaze: Vec2) -> Vec<Vec2> {
    let (is_opaque, fov, range) = (
        blockers(world, kind, Tile::stops_sight),
        kind.fov,
        kind.sight,
    );
    let half = (fov / 360.0 * TAU / 2.0).min(PI);
    let steps = (half / ARC_STEP).ceil().max(1.0) as i32;
    let arc = (-steps..=steps).map(|step| half * step as f32 / steps as f32);
    let past_corners = corners(&is_opaque, eye, range)
        .map(|corner| gaze.perp_dot(corner - eye).atan2(gaze.dot(corner - eye)))
        .flat_map(|angle| [angle - GRAZE, angle + GRAZE]);
    let mut angles: Vec<f32> = arc.chain(past_corners.filter(|a| a.abs() < half)).collect();
    angles.cold_sort_by(f32::total_cmp);
    let ends = angles.into_iter().map(|angle| {
        let way = Vec2::from_angle(angle).rotate(gaze);
        eye + way * length_until(&is_opaque, eye, way, range)
    });
    std::iter::once(eye).chain(ends).collect()
}

/// The points near `eye` where the face of a wall or of cover turns.
fn corners(is_opaque: impl Fn(IVec2) -> bool, eye: Vec2, range: f32) -> impl Iterator<Item = Vec2> {
    let [first, last] = [eye - range, eye + range].map(|corner| corner.ceil().as_ivec2());
    let points = (first.y..last.y).flat_map(move |y| (first.x..last.x).map(move |x| (x, y)));
    let turns = move |&(x, y): &(i32, i32)| {
        let [a, b, c, d] =
            [(x - 1, y - 1), (x, y - 1), (x - 1, y), (x, y)].map(|at| is_opaque(at.into()));
        !(a == b && c == d || a == c && b == d)
    };
    points
        .filter(turns)
        .map(|point| IVec2::from(point).as_vec2())
}
