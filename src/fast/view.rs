//! What every block may read while a tick runs.

use super::store::{BLOCK, Block, Locator, Lumps, SpatialIndex, Tag, Trails};
use super::tables::Tables;
use crate::base::TargetKey;
use crate::grid::Point;
use crate::model::{Body, KindSet};
use crate::rules::Neighbours;
use crate::sim::SimState;
use crate::simd::Isa;

/// The world as it stood when the tick began, newly sorted. Nothing here changes during the pass
/// over the blocks, so they can go to any thread in any order.
pub struct TickView<'a> {
    pub isa: Isa,
    pub sim: &'a SimState,
    pub tables: &'a Tables,
    /// See [`common_radius`](super::phases::separate::common_radius).
    pub common_radius: i32,
    pub monsters: &'a SpatialIndex,
    pub players: &'a SpatialIndex,
    pub lumps: &'a Lumps,
    pub locator: &'a Locator,
    pub player_trails: &'a Trails,
    pub monster_trails: &'a Trails,
    /// The blocks as the last tick left them, and the row in those of each row of `monsters`.
    pub old_blocks: &'a [Block],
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

    /// The block and the index that hold any row's columns as the last tick left them.
    #[inline(always)]
    pub fn last_tick(&self, row: usize) -> (&Block, i32) {
        let old_row = self.old_rows[row] as usize;
        (&self.old_blocks[old_row / BLOCK], Block::index(old_row))
    }
}

impl Neighbours for TickView<'_> {
    fn body_of(&self, slot: usize) -> Body {
        let row = self
            .locator
            .row(slot, &self.monsters.places, &self.monsters.strips);
        let (block, index) = self.last_tick(row);
        block.body(index, self.monsters.places.at(row))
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
            let (block, index) = self.last_tick(row);
            if Tag(block.intents.tag[index]).gait().stands() {
                visit(places.slot(row), places.at(row));
            }
        }
    }
}
