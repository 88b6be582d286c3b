//! A commanded monster whose way leads through a tile that it can break. Its route ends in that
//! tile's cell, and it asks for another once the cell has opened.

use crate::grid::{Point, TilePos};
use crate::model::memory::{Breach, Journey};
use crate::model::{Activity, Gait, TICKS_PER_SECOND};
use crate::nav::Route;
use crate::rules::{Agent, Wake};

/// Ticks between a breaker's checks of its tile. All breakers check on the same ticks, so that their
/// requests for new routes can share a search.
const LOOK_PERIOD: u32 = TICKS_PER_SECOND / 6;
/// Once in this many ticks a breaker asks for a new route even though its tile still stands, because
/// another way may have opened.
const DOUBT_PERIOD: u32 = 12 * LOOK_PERIOD;
/// A breaker that has been moved this many cells from its tile leaves it.
const FURTHEST: u32 = 4;

impl Agent<'_> {
    /// Whether the monster's routes may lead through walls.
    pub(super) fn breaks_through(&self) -> bool {
        self.command.is_some() && self.footing.can_be_broken_by(self.params)
    }

    /// Leaves the route, if this leg of it is a step into a cell that the monster must break.
    pub(super) fn begin_breach(
        &mut self,
        journey: Journey,
        route: Route,
        leg: usize,
    ) -> Option<Wake> {
        self.command.filter(|_| leg + 1 == route.len())?;
        let cell = route.tile(leg);
        let tile = self.tile_to_break(cell);
        let tile = tile.filter(|_| cell.manhattan_distance(route.tile(leg - 1)) == 1)?;
        self.stay(Activity::Journey(journey));
        self.abandon_journey();
        Some(self.strike_through(cell, tile))
    }

    /// A tick of breaking.
    pub(super) fn keep_breaking(&mut self, Breach { cell, until, .. }: Breach) -> Wake {
        if self.now < until {
            return Wake::at(until);
        }
        let cell = cell.tile();
        let is_sure = !self.now.is_multiple_of(DOUBT_PERIOD)
            && cell.chebyshev_distance(self.footing.cell(self.at)) < FURTHEST;
        if let Some(tile) = self.tile_to_break(cell).filter(|_| is_sure) {
            self.strike_through(cell, tile)
        } else if self.intent.target.is_some() {
            let progress = self.start_search();
            self.keep_searching(progress)
        } else {
            self.rest(0);
            self.stand(0)
        }
    }

    fn strike_through(&mut self, cell: TilePos, tile: TilePos) -> Wake {
        let mut breach = Breach {
            cell: Point::centre(cell),
            until: (self.now + 1).next_multiple_of(LOOK_PERIOD),
            has_target: self.intent.target.is_some(),
        };
        self.enter(Activity::Breach(breach), Gait::Run);
        breach.until = breach.until.min(self.strike_tile(tile));
        self.stay(Activity::Breach(breach));
        Wake::at(breach.until)
    }
}
