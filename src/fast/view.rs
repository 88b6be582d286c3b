//! What every block may read while a tick runs.

use glam::{I16Vec2, IVec2};

use super::store::{
    BLOCK, Block, Locator, Lumps, News, SpatialIndex, Stance, Subjects, Trails, Transit, unpack,
};
use super::tables::Tables;
use crate::base::TargetKey;
use crate::grid::Point;
use crate::model::KindSet;
use crate::rules::Neighbours;
use crate::sim::SimState;
use crate::simd::{Isa, Scalar, Simd};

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

    /// A row's news, and its index in that. See [`Tables::needs_news`].
    #[inline(always)]
    pub fn news(&self, row: usize) -> (&News, i32) {
        let old_row = self.old_rows[row] as usize;
        (self.transit.news(old_row / BLOCK), Block::index(old_row))
    }

    fn row_of(&self, slot: usize) -> usize {
        (self.locator).row(slot, &self.monsters.places, &self.monsters.strips)
    }
}

impl Neighbours for TickView<'_> {
    fn place_of(&self, slot: usize) -> Point {
        self.monsters.places.at(self.row_of(slot))
    }

    fn step_of(&self, slot: usize) -> IVec2 {
        let (news, index) = self.news(self.row_of(slot));
        I16Vec2::from(unpack(news.velocity[index])).as_ivec2()
    }

    fn near(&self, at: Point, range: f32, whom: KindSet, visit: &mut dyn FnMut(TargetKey, Point)) {
        let reach = range as i32 + 2;
        let [min, max] = [-reach, reach].map(|reach| Point::new(at.x + reach, at.y + reach));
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
        let (places, reach) = (&self.monsters.places, range as i32 + 2);
        let [min, max] = [-reach, reach].map(|reach| Point::new(at.x + reach, at.y + reach));
        let rows = self.monsters.runs_in(min, max).flatten();
        for row in rows.filter(|&row| (min.y..=max.y).contains(&places.y[row])) {
            if Stance(Scalar.ints(places.stance[row])).stands().any() {
                visit(places.slot(row), places.at(row));
            }
        }
    }
}
