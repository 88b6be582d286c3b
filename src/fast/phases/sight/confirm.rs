//! The exact test, which makes a ray of each candidate that is in range and in view.

use super::{Mode, Observers, Whom};
use crate::base::TargetKey;
use crate::fast::scanner::Pairs;
use crate::fast::store::{Column, Identity, Stance, Tag, VectorColumn};
use crate::grid::{Ray, RayBatch};
use crate::model::Sense;
use crate::rules::listening::earshot;
use crate::simd::{Floats, Ints, Mask, Simd, Vectors, dispatch};

/// What has been gathered of each pair.
#[derive(Default)]
pub struct Gathered {
    from: VectorColumn,
    to: VectorColumn,
    stance: Column,
    other: Column,
    gaze: VectorColumn,
}

dispatch! {
    /// A ray's subject is the key of someone who may be seen, or the row of an ally who may be heard.
    pub fn list_rays(observers: &Observers, whom: Whom, pairs: Pairs, gathered: &mut Gathered, rays: &mut RayBatch) = list_rays_in_lanes
}

#[inline(always)]
fn list_rays_in_lanes<S: Simd>(
    simd: S,
    observers: &Observers,
    whom: Whom,
    pairs: Pairs,
    gathered: &mut Gathered,
    rays: &mut RayBatch,
) {
    let (
        Observers {
            view,
            bodies,
            mode,
            interests,
            intents,
            ..
        },
        starts,
    ) = (*observers, pairs.hits().items().starts(simd));
    let others = observers.index(whom).places.view();
    for first in starts.clone() {
        let (index, row, _) = pairs.lanes(simd, first);
        gathered.from.store_points(first, bodies.gather(index));
        gathered.stance.store(first, index.gather(&bodies.stance));
        let (to, other) = others.gather(row);
        gathered.to.store_points(first, to);
        gathered.other.store(first, other.0);
    }
    if mode == Mode::Look {
        for first in starts.clone() {
            let stance = Stance(gathered.stance.load(simd, first));
            gathered.gaze.store(first, stance.gaze());
        }
    }
    let (mut rays, cover) = (rays.append(), observers.cover());
    for first in starts {
        let (index, mut row, mut passes) = pairs.lanes(simd, first);
        if let (Mode::Listen, Some(tellers)) = (mode, observers.subjects) {
            row = row.gather(&tellers.rows);
        }
        let (from, to) = (
            gathered.from.points(simd, first),
            gathered.to.points(simd, first),
        );
        let kind = Stance(gathered.stance.load(simd, first)).kinds();
        let (other, offset) = (
            Identity(gathered.other.load(simd, first)),
            from.offset_to(to),
        );
        let (range, subject) = match (whom, mode) {
            (Whom::Players, _) => (
                interests.players.floats(kind),
                other.slots() | TargetKey::PLAYER,
            ),
            (_, Mode::Listen) => {
                let was_told = Tag(index.gather(&intents.tag)).senses_by(Sense::Hearsay);
                let range = view.tables.alert_range.floats(other.kinds());
                (range.min(earshot(view.sim.tick, from, was_told)), row)
            }
            _ => (
                observers.capped(whom, index, interests.monsters.floats(kind)),
                other.slots(),
            ),
        };
        passes = passes & offset.length_squared().le(range);
        if whom == Whom::Monsters {
            if observers.subjects.is_none() || mode == Mode::Listen {
                passes = passes & !row.eq(index + bodies.first_row as i32);
            }
            if interests.has_many_kinds {
                passes = passes & attends_to(observers, kind, other.kinds());
            }
        }
        if mode == Mode::Look {
            let cone = view.tables.cone.floats(kind);
            passes = passes & in_view(gathered.gaze.load(simd, first), cone, offset);
        }
        if let Some(cover) = cover {
            passes = passes & !cover.are_walls(to);
        }
        let eyes = view.tables.eyes.ints(kind);
        rays.push_lanes(passes, Ray::lanes(from, to, [eyes, index, subject]));
    }
}

/// The coarse test cannot tell two kinds apart whose numbers differ by 32.
#[inline(always)]
fn attends_to<S: Simd>(observers: &Observers, kind: Ints<S>, other: Ints<S>) -> Mask<S> {
    let [low, high] = &observers.interests.kinds;
    (other.lt(32).select_ints(low.ints(kind), high.ints(kind))).has_bit(other)
}

/// The lane twin of [`KindParams::in_view`](crate::model::KindParams::in_view).
#[inline(always)]
fn in_view<S: Simd>(gaze: Vectors<S>, cone: Floats<S>, offset: Vectors<S>) -> Mask<S> {
    let along = offset.dot(gaze);
    (cone * offset.length_squared()).le(along * along.abs())
}
