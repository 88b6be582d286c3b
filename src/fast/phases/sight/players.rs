//! Monsters look for players. There are few of those, so each is shown to the rows around it.

use super::nearest::{Nearest, Purpose};
use super::{Gazes, in_view};
use crate::fast::TickView;
use crate::grid::Points;
use crate::simd::{List, Simd, dispatch};

pub fn look_for(scene: &TickView, gazes: &Gazes, near: &mut List<3>, nearest: &mut Nearest) {
    let reach = scene.tables.longest_player_sight;
    scene
        .players
        .list_near(scene.strips, nearest.rows.clone(), reach, near);
    pair_up(scene.isa, scene, gazes, near, nearest);
    nearest.cast(scene, Purpose::SeePlayers);
}

dispatch! {
    fn pair_up(scene: &TickView, gazes: &Gazes, near: &List<3>, nearest: &mut Nearest) = pair_up_in_lanes
}

#[inline(always)]
fn pair_up_in_lanes<S: Simd>(
    simd: S,
    scene: &TickView,
    gazes: &Gazes,
    near: &List<3>,
    nearest: &mut Nearest,
) {
    let (tables, columns, first_row) = (scene.tables, scene.rows(), nearest.rows.start);
    for [player, start, end] in near.items().iter() {
        let place = Points::splat(simd, scene.players.at(player as usize));
        let rows = start as usize..end as usize;
        let mut pairs = nearest.pairs.append(rows.len());
        for row in simd.starts(rows.clone()) {
            let kind = columns.tags(simd, row).kinds();
            let offset = columns.places(simd, row).offset_to(place);
            let gaze = gazes.lanes(simd, row - first_row);
            let may_see = simd.tail_mask(row, rows.end)
                & offset.length_squared().le(tables.player_sight.floats(kind))
                & in_view(gaze, tables.cone.floats(kind), offset);
            pairs.push_lanes(may_see, [simd.count_from(row), simd.ints(player)]);
        }
        drop(pairs);
        nearest.cast_if_full(scene, Purpose::SeePlayers);
    }
}
