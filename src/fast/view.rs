//! What every block may read while a tick runs.

use glam::{I16Vec2, IVec2};

use super::store::{
    BLOCK, Block, Locator, Lumps, News, SpatialIndex, Stance, Subjects, Trails, Transit, position,
    unpack,
};
use super::tables::Tables;
use crate::base::TargetKey;
use crate::grid::{Obstacles, Point, RayBatch, RayCaster};
use crate::limits;
use crate::model::KindSet;
use crate::rules::Neighbours;
use crate::sim::{Area, DRIFT, Footing, SimState};
use crate::simd::{Isa, Scalar, Simd, set_lanes};

/// The world as it stood when the tick began, newly sorted. Nothing here changes during the pass
/// over the blocks, so they can go to any thread in any order.
pub struct TickView<'a> {
    pub isa: Isa,
    pub sim: &'a SimState,
    pub tables: &'a Tables,
    /// See [`common_radius`](super::phases::separate::common_radius).
    pub common_radius: i32,
    pub monsters: &'a SpatialIndex,
    pub subjects: &'a Subjects,
    pub players: &'a SpatialIndex,
    pub lumps: &'a Lumps,
    pub locator: &'a Locator,
    pub player_trails: &'a Trails,
    pub monster_trails: &'a Trails,
    pub transit: &'a Transit,
    /// The row that each row of `monsters` had on the last tick.
    pub old_rows: &'a [i32],
}

impl TickView<'_> {
    #[inline(always)]
    pub fn trails_of(&self, owner: TargetKey) -> &Trails {
        if owner.is_player() {
            self.player_trails
        } else {
            self.monster_trails
        }
    }

    /// The place in the batch of each ray that is clear of what stops a sense, for its [eyes](Tables::eyes).
    #[inline]
    pub fn cast<'a>(
        &self,
        caster: &'a mut RayCaster,
        stops: fn(&Footing) -> Obstacles,
        rays: &RayBatch,
    ) -> &'a [i32] {
        let (in_use, footings) = (self.tables.eyes_in_use | 1, &self.sim.map.footings);
        let mut obstacles = [stops(&footings[0]); limits::FOOTINGS];
        set_lanes(in_use ^ 1).for_each(|eyes| obstacles[eyes] = stops(&footings[eyes]));
        caster.cast(self.isa, &obstacles[..=in_use.ilog2() as usize], rays)
    }

    /// A row's news, and its index in that. See [`Tables::news`].
    #[inline(always)]
    pub fn news(&self, row: usize) -> (&News, i32) {
        let old_row = self.old_rows[row] as usize;
        (self.transit.news(old_row / BLOCK), Block::index(old_row))
    }

    /// The row of a monster, if it is in a box or perhaps near it.
    pub fn row_in(&self, slot: usize, Area { min, max }: Area) -> Option<usize> {
        let identities = &self.monsters.places.identity;
        (self.monsters.runs_in(min, max))
            .find_map(|rows| Some(rows.start + position(&identities[rows], slot)?))
    }

    fn row_of(&self, slot: usize, about: Point) -> usize {
        let area = Area::around(about, 2 * DRIFT);
        (self.row_in(slot, area)).unwrap_or_else(|| {
            (self.locator).row(slot, &self.monsters.places, &self.monsters.strips)
        })
    }
}

impl Neighbours for TickView<'_> {
    fn place_of(&self, slot: usize, about: Point) -> Point {
        self.monsters.places.at(self.row_of(slot, about))
    }

    fn step_of(&self, slot: usize, about: Point) -> IVec2 {
        let (news, index) = self.news(self.row_of(slot, about));
        I16Vec2::from(unpack(news.velocity[index])).as_ivec2()
    }

    fn near(&self, at: Point, range: f32, whom: KindSet, visit: &mut dyn FnMut(TargetKey, Point)) {
        let Area { min, max } = Area::around(at, range as i32 + 2);
        if whom.players {
            let places = &self.players.places;
            (self.players.runs_in(min, max).flatten())
                .for_each(|row| visit(TargetKey::player(places.slot(row)), places.at(row)));
        }
        if whom.kinds != 0 {
            let places = self.monsters.places.view();
            for row in self.monsters.runs_in(min, max).flatten() {
                let identity = places.identity(row);
                if whom.contains(Some(identity.kind())) {
                    visit(TargetKey::monster(identity.slot()), places.at(row));
                }
            }
        }
    }

    fn standing_near(&self, at: Point, range: f32, visit: &mut dyn FnMut(usize, Point)) {
        let places = &self.monsters.places;
        let Area { min, max } = Area::around(at, range as i32 + 2);
        let rows = self.monsters.runs_in(min, max).flatten();
        for row in rows.filter(|&row| (min.y..=max.y).contains(&places.y[row])) {
            if Stance(Scalar.ints(places.stance[row])).stands().any() {
                visit(places.slot(row), places.at(row));
            }
        }
    }
}
