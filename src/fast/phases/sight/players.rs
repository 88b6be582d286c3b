//! Monsters look for players. There are few of those, so each is shown to the rows around it.

use super::nearest::Candidates;
use super::{Mode, Observers, in_view};
use crate::fast::store::{NearPlayer, NearPlayers};
use crate::grid::{Points, Ray};
use crate::simd::{Simd, dispatch};

pub fn look_for(observers: &Observers, near: &mut NearPlayers, candidates: &mut Candidates) {
    let view = observers.view;
    list_near(observers, view.tables.longest_player_sight, near);
    list_sight_rays(view.isa, observers, &near.found, candidates);
    candidates.cast(Mode::Look);
}

pub fn feel_for(
    observers: &Observers,
    range: i32,
    near: &mut NearPlayers,
    candidates: &mut Candidates,
) {
    list_near(observers, range, near);
    list_touch_rays(observers.view.isa, observers, &near.found, candidates);
    candidates.cast(Mode::Touch);
}

fn list_near(observers: &Observers, range: i32, near: &mut NearPlayers) {
    let (view, rows) = (observers.view, observers.bodies.rows());
    (view.players).list_near(view.isa, view.strips, rows, range, near);
}

dispatch! {
    fn list_sight_rays(observers: &Observers, near: &[NearPlayer], candidates: &mut Candidates) = sight_rays_in_lanes
}

dispatch! {
    fn list_touch_rays(observers: &Observers, near: &[NearPlayer], candidates: &mut Candidates) = touch_rays_in_lanes
}

#[inline(always)]
fn sight_rays_in_lanes<S: Simd>(
    simd: S,
    observers: &Observers,
    near: &[NearPlayer],
    candidates: &mut Candidates,
) {
    list_rays(simd, Mode::Look, observers, near, candidates);
}

#[inline(always)]
fn touch_rays_in_lanes<S: Simd>(
    simd: S,
    observers: &Observers,
    near: &[NearPlayer],
    candidates: &mut Candidates,
) {
    list_rays(simd, Mode::Touch, observers, near, candidates);
}

#[inline(always)]
fn list_rays<S: Simd>(
    simd: S,
    mode: Mode,
    observers: &Observers,
    near: &[NearPlayer],
    candidates: &mut Candidates,
) {
    let Observers {
        view,
        bodies,
        gazes,
        ..
    } = *observers;
    let tables = view.tables;
    for player in near {
        let indices = player.indices.clone();
        let to = Points::splat(simd, player.at);
        let subject = simd.ints(player.key.0);
        let mut rays = candidates.nearest.rays.append();
        for index in simd.starts(indices.clone()) {
            let (kind, from) = (
                bodies.identities(simd, index).kinds(),
                bodies.places(simd, index),
            );
            let (offset, owner) = (from.offset_to(to), simd.count_from(index));
            let may_notice = if mode == Mode::Touch {
                offset.length_squared().le(tables.player_touch.floats(kind))
            } else {
                offset.length_squared().le(tables.player_sight.floats(kind))
                    & in_view(gazes.load(simd, index), tables.cone.floats(kind), offset)
            };
            let is_live = owner.lt(indices.end as i32);
            rays.push_lanes(is_live & may_notice, Ray::lanes(from, to, owner, subject));
        }
        drop(rays);
        candidates.cast_if_full(mode);
    }
}
