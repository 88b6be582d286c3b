//! Finds the monsters that only [glance](crate::rules::glancing) on this tick.

use super::nearest::{Candidates, FAR};
use super::ranges::{Seeker, Seekers};
use super::{Observers, Whom};
use crate::base::TargetKey;
use crate::fast::scanner::{Hit, Hits, Pairs};
use crate::fast::store::Column;
use crate::model::Sense;
use crate::rules::glancing::{glance_range, whereabouts};
use crate::rules::listening::has_turn;
use crate::simd::{Simd, dispatch};

#[derive(Default)]
pub struct Glances {
    /// The bits of the squared range beyond which each row looks for no monster.
    caps: Column,
    /// The rows that saw a monster beyond their glance on the last tick.
    watchers: Seekers,
    hits: Hits,
}

impl Glances {
    /// Shows each watcher its target, and gives the caps.
    #[inline(never)]
    pub(super) fn take(&mut self, observers: &Observers, candidates: &mut Candidates) -> &Column {
        let Observers {
            view,
            bodies,
            intents,
            ..
        } = *observers;
        sort_out(view.isa, observers, self);
        let (places, mut hits) = (view.monsters.places.view(), self.hits.refill());
        for Seeker { index: source } in self.watchers.iter() {
            let (area, slot) = (whereabouts(intents.aim(source)), intents.target[source]);
            if let Some(row) = view.row_in(slot as usize, area) {
                let detects = view.sim.kinds[bodies.kind(source)].detects;
                let is_there = area.holds(places.at(row))
                    && detects.contains(Some(places.identity(row).kind()));
                hits.push_if(
                    is_there,
                    Hit {
                        row: row as i32,
                        source,
                    },
                );
            }
        }
        drop(hits);
        candidates.offer(observers, Whom::Monsters, Pairs::Sought(&self.hits));
        candidates.cast(observers);
        for Seeker { index } in self.watchers.iter() {
            if candidates.distances()[index] != FAR {
                self.caps[index] =
                    glance_range(&view.sim.kinds[bodies.kind(index)]).to_bits() as i32;
            }
        }
        &self.caps
    }
}

dispatch! {
    /// Caps the rows that saw nobody on the last tick, and lists the watchers.
    fn sort_out(observers: &Observers, glances: &mut Glances) = sort_out_in_lanes
}

#[inline(always)]
fn sort_out_in_lanes<S: Simd>(simd: S, observers: &Observers, glances: &mut Glances) {
    let Observers {
        view,
        bodies,
        intents,
        interests,
        ..
    } = *observers;
    let mut watchers = glances.watchers.refill();
    for index in bodies.starts(simd) {
        let (tag, at) = (intents.tags(simd, index), bodies.places(simd, index));
        let range = view.tables.glance.floats(tag.kinds());
        let may_glance =
            interests.monsters.floats(tag.kinds()).gt(range) & !has_turn(view.sim.tick, at);
        let (saw, target) = (
            tag.senses_by(Sense::Sight),
            intents.target.load(simd, index),
        );
        let cap = (may_glance & !saw).select_floats(range, f32::MAX);
        glances.caps.store(index, cap.as_bits());
        let is_distant = at
            .offset_to(intents.aims(simd, index))
            .length_squared()
            .gt(range);
        let is_monster = target.gt(-1) & target.lt(TargetKey::PLAYER);
        watchers.push_numbers(
            simd,
            (may_glance & saw & is_distant & is_monster).bits(),
            index,
        );
    }
    watchers.finish_before(bodies.len());
}
