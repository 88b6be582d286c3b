//! Monsters look for players. There are few of those, so each is shown to the rows around it.

use super::nearest::Candidates;
use super::{Observers, in_view};
use crate::fast::store::{NearPlayer, NearPlayers};
use crate::grid::{Points, Ray};
use crate::model::Sense;
use crate::simd::{Simd, dispatch};

pub fn look_for(observers: &Observers, near: &mut NearPlayers, candidates: &mut Candidates) {
    let (view, rows) = (observers.view, observers.bodies.rows());
    view.players.list_near(
        view.isa,
        view.strips,
        rows,
        view.tables.longest_player_sight,
        near,
    );
    list_rays(view.isa, observers, &near.found, candidates);
    candidates.cast(Sense::Sight);
}

dispatch! {
    fn list_rays(observers: &Observers, near: &[NearPlayer], candidates: &mut Candidates) = list_rays_in_lanes
}

#[inline(always)]
fn list_rays_in_lanes<S: Simd>(
    simd: S,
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
            let may_see = owner.lt(indices.end as i32)
                & offset.length_squared().le(tables.player_sight.floats(kind))
                & in_view(gazes.load(simd, index), tables.cone.floats(kind), offset);
            rays.push_lanes(may_see, Ray::lanes(from, to, owner, subject));
        }
        drop(rays);
        candidates.cast_if_full(Sense::Sight);
    }
}
