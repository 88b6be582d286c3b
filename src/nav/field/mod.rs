//! The field that swarms follow: how long the walk is from each cell to the nearest goal.
//!
//! A small *near* flood round the goals is made afresh several times a second. A *far* flood of every
//! cell in range takes many ticks, and the last finished one serves wherever the near flood does not.
//! Each flood slopes down to a goal by itself, and a way that enters the near flood never leaves it, so
//! the two floods cannot make a loop.

mod around;
mod batch;
mod flood;
mod front;
mod going;
mod jams;
mod leg;
mod pages;
mod prices;
mod record;
#[cfg(test)]
mod tests;

pub use batch::Legs;
pub use flood::Flood;
pub use going::{CLOSED, Costs, Going, Grade};
pub use jams::DEAREST_JAM;
pub use leg::{NextLeg, Runner};
pub use record::{FieldRecord, FloodRecord, Goal, PlainRecord, Source, Spot, Survey};

use crate::base::Parallelism;
use crate::grid::{TilePos, Walls};
use crate::{Error, Result};
use jams::Jams;

/// The length of a step along an axis of floor.
pub const STEP: u32 = 32;
/// Left, right, up and down.
pub const SIDES: [TilePos; 4] = [TilePos::NEG_X, TilePos::X, TilePos::NEG_Y, TilePos::Y];
/// Ticks between two floods round the goals, while anything moves.
const NEAR_PERIOD: u32 = 6;
/// The cells that a near flood may settle, however few are in the world.
const LEAST_BUDGET: usize = 4_096;
/// The cells that a far flood may settle in one tick, however few monsters are in the world.
const LEAST_PACE: usize = 1_024;
/// A near flood with fewer cells than this for each goal is not worth making.
const LEAST_CELLS_A_GOAL: u32 = 12;
/// The extra cells that a tick may settle while the far flood is known to mislead.
const HURRY: u32 = 65_536;
/// Hurrying draws on a reserve of this many cells, which each tick refills by a quarter of its pace. So
/// even in a world that changes all the time, hurrying adds only that quarter in the long run.
const RESERVE: u32 = 64 * HURRY;
/// A player who is this many tiles from their cell in the near flood is taken to have teleported.
const JUMP: u32 = 8;

/// What a field may do in one tick.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// Fields count ticks from different starts, so that their near floods fall on different ones.
    pub tick: u32,
    /// The cells that a near flood may settle.
    pub budget: u32,
    /// The cells that an ordinary tick may settle.
    pub pace: u32,
    /// How many fields share the work on far floods.
    pub fields: u32,
}

impl Turn {
    /// For a world of this size. A small crowd's pace is less than its budget, or the field would cost
    /// many times what the monsters do.
    pub fn new(tick: u32, monsters: usize, players: usize, fields: u32) -> Self {
        let budget = LEAST_BUDGET + monsters / 6 + 64 * players;
        Self {
            tick,
            budget: budget as u32,
            pace: budget.min(LEAST_PACE + monsters / 4) as u32,
            fields,
        }
    }

    /// Whether a near flood is due. The fields take turns.
    fn is_for_near(self) -> bool {
        self.tick.is_multiple_of(NEAR_PERIOD * self.fields)
    }
}

/// The goals of one field, as they are now.
pub trait Quarry {
    /// Adds the players to a list, in the order of spawning. It is called on every tick.
    fn list_players(&self, players: &mut Vec<Source>);
    /// Whether other goals than players have come or gone since this survey.
    fn has_news(&self, known: &Survey) -> bool;
    /// Sets the tiles, the monsters and the spots of a survey that has its players.
    fn complete(&mut self, survey: &mut Survey);
}

/// The floods, and when each is made.
#[derive(Clone, Debug, Default)]
pub struct Field {
    /// The longest walk that anyone asks about.
    reach: u32,
    near: Flood,
    /// Always finished, or out of use.
    far: Flood,
    /// The flood that will replace `far`.
    next: Flood,
    /// How many floods, from `next` on, are to be hurried.
    hurried: u8,
    /// How much of the [`RESERVE`] is gone.
    spent: u32,
    jams: Jams,
    /// Scratch: the world as it is now.
    survey: Survey,
}

/// What the field knows of one cell.
#[derive(Clone, Copy)]
pub struct Way<'a> {
    flood: &'a Flood,
    tile: TilePos,
    distance: u32,
    /// The nearest goal, which may have moved or gone since.
    pub goal: Goal,
}

impl Field {
    /// A field for walks of up to so many tiles. It takes little memory until there is a goal.
    pub fn new(range: f32) -> Self {
        Self {
            reach: steps(range),
            ..Self::default()
        }
    }

    /// Does one tick's work, and says how many cells it settled.
    pub fn advance(&mut self, going: &Going, turn: Turn, quarry: &mut impl Quarry) -> u32 {
        self.jams.cool(turn.tick);
        self.spent = self.spent.saturating_sub(turn.pace / 4);
        let (settled, is_upset) = self.advance_near(going, turn, quarry);
        if self.near.is_done() {
            self.far.clear();
            self.next.clear();
            self.hurried = 0;
            return settled;
        }
        self.schedule(going, is_upset);
        settled + self.advance_far(going, turn.pace.saturating_sub(settled), turn.fields)
    }

    /// Makes the near flood again, if it is time and anything has changed. Gives the cells settled,
    /// and whether the change was more than goals moving and jams growing.
    ///
    /// With very many goals, the budget would take the near flood hardly beyond them. The near flood then
    /// settles nothing, and only holds the survey for the next far flood.
    fn advance_near(&mut self, going: &Going, turn: Turn, quarry: &mut impl Quarry) -> (u32, bool) {
        self.survey.players.clear();
        quarry.list_players(&mut self.survey.players);
        let (known, has_jumped) = (self.near.record(), self.has_jumped());
        let is_upset = has_jumped || !known.changes.is_empty() || quarry.has_news(&known.survey);
        let is_crowded = |survey: &Survey| {
            survey.seed_count() > turn.budget / 2
                || survey.goal_count() as u32 > turn.budget / LEAST_CELLS_A_GOAL
        };
        let is_turn = turn.is_for_near();
        let is_due = match is_crowded(&known.survey) {
            true => is_turn && self.next.is_done(),
            false => is_turn || is_upset && self.hurry() >= HURRY.min(2 * turn.budget),
        };
        if !is_due && !has_jumped {
            return (0, false);
        }
        quarry.complete(&mut self.survey);
        self.jams.list_levels(&mut self.survey.jams);
        if !is_upset && self.survey == known.survey {
            return (0, false);
        }
        self.near.start(going, &self.survey, self.reach);
        let budget = if is_crowded(&self.survey) {
            0
        } else {
            turn.budget
        };
        let settled = self.near.run(going, budget);
        if !is_turn {
            self.spent = RESERVE.min(self.spent + settled.saturating_mul(turn.fields));
        }
        (settled, is_upset)
    }

    /// Whether a player has come, gone or jumped since the near flood.
    fn has_jumped(&self) -> bool {
        let (known, players) = (&self.near.record().survey.players, &self.survey.players);
        let has_run = |(old, new): (&Source, &Source)| {
            old.who == new.who && old.cell.chebyshev_distance(new.cell) < JUMP
        };
        known.len() != players.len() || !known.iter().zip(players).all(has_run)
    }

    /// Starts the next flood if one is needed, from the near flood's survey. A hurried flood is never
    /// abandoned, or a busy door would keep any from finishing.
    fn schedule(&mut self, going: &Going, is_upset: bool) {
        let (far, survey) = (self.far.record(), &self.near.record().survey);
        if is_upset && self.hurried > 0 && !self.next.is_done() {
            self.hurried = 2;
        } else if is_upset || !far.is_in_use() && self.hurried == 0 {
            self.next.clear();
            self.hurried = 1;
        }
        let is_stale = || far.survey != *survey || !far.changes.is_empty();
        if self.next.is_done() && (self.hurried > 0 || is_stale()) {
            self.next.start(going, survey, self.reach);
        }
    }

    /// The extra cells that the reserve allows a hurried tick. When the reserve is low, a change of the
    /// world waits for the next regular near flood.
    fn hurry(&self) -> u32 {
        HURRY.min((RESERVE - self.spent) / 8)
    }

    fn advance_far(&mut self, going: &Going, budget: u32, fields: u32) -> u32 {
        if !self.next.record().is_in_use() {
            return 0;
        }
        let hurry = if self.hurried > 0 { self.hurry() } else { 0 };
        let settled = self.next.run(going, (budget + hurry) / fields);
        self.spent += (settled * fields).saturating_sub(budget);
        if self.next.is_done() {
            std::mem::swap(&mut self.far, &mut self.next);
            self.next.clear();
            self.hurried = self.hurried.saturating_sub(1);
        }
        settled
    }

    /// Whether it has any goal.
    pub fn is_in_use(&self) -> bool {
        self.near.record().is_in_use()
    }

    /// Whether it holds nothing that a new field would not.
    pub fn is_blank(&self) -> bool {
        !self.is_in_use() && self.spent == 0 && self.jams.is_empty()
    }

    /// Whether its first far flood is under way, so that a cell without a way may yet have one.
    pub fn is_unfinished(&self) -> bool {
        !self.near.is_done() && !self.far.record().is_in_use()
    }

    /// Whether any distance may include a jam.
    #[inline]
    pub fn has_jams(&self) -> bool {
        let has_jams = |flood: &Flood| !flood.record().survey.jams.is_empty();
        has_jams(&self.near) || has_jams(&self.far)
    }

    /// The grade of a cell of the map has changed.
    pub fn note_change(&mut self, cell: TilePos, was: Grade, is: Grade) {
        for flood in [&mut self.near, &mut self.far, &mut self.next] {
            flood.note_change(cell, was, is);
        }
    }

    /// A swarmer is held up at a cell of the map.
    #[inline]
    pub fn report_jam(&mut self, cells: &Walls, cell: TilePos) {
        self.jams.report(cells, cell);
    }

    /// The way from an open cell, if a goal is within `range` tiles of walking.
    #[inline]
    pub fn way(&self, walls: &Walls, tile: TilePos, range: f32) -> Option<Way<'_>> {
        let way = Way::on(&self.near, tile).or_else(|| {
            let may_be_in_range = self.near.horizon() <= steps(range);
            may_be_in_range.then(|| self.far_way(walls, tile))?
        });
        way.filter(|way| way.is_within(range))
    }

    /// Asks for what a leg will read, where that is not near a goal and so in the cache.
    #[inline]
    pub fn prefetch(&self, tile: TilePos) {
        self.far.prefetch(tile);
    }

    /// A door that has opened since the far flood is as good as the floor beside it.
    fn far_way(&self, walls: &Walls, tile: TilePos) -> Option<Way<'_>> {
        Way::on(&self.far, tile).or_else(|| {
            let beside = SIDES.into_iter().map(|side| tile + side);
            let ways = beside.filter_map(|tile| Way::on(&self.far, tile));
            let open = ways.filter(|way| !walls.is_wall(way.tile));
            open.min_by_key(|way| way.distance).map(|way| Way {
                tile,
                distance: way.distance + STEP,
                ..way
            })
        })
    }

    /// The inputs from which the field can be rebuilt. The record is small, since it has no distances.
    pub fn record(&self) -> FieldRecord {
        FieldRecord {
            floods: [&self.near, &self.far, &self.next].map(|flood| flood.record().clone()),
            hurried: self.hurried,
            spent: self.spent,
            heat: self.jams.record(),
        }
    }

    /// Makes the floods of a record again, as far as each had come.
    pub fn restore(
        &mut self,
        going: &Going,
        record: FieldRecord,
        parallelism: Parallelism,
    ) -> Result<()> {
        if !record.is_sound(going) {
            return Err(Error::invalid("its swarm field is wrong"));
        }
        let replay = |index: usize| Flood::replay(going, record.floods[index].clone(), self.reach);
        let floods = parallelism.map(record.floods.len(), replay);
        [self.near, self.far, self.next] = floods.try_into().expect("one for each record");
        (self.hurried, self.spent) = (record.hurried, record.spent);
        self.jams = Jams::restore(going.cells, &record.heat);
        Ok(())
    }
}

impl<'a> Way<'a> {
    #[inline]
    fn on(flood: &'a Flood, tile: TilePos) -> Option<Self> {
        flood.distance(tile).map(|distance| Self {
            flood,
            tile,
            distance,
            goal: flood.goal(tile),
        })
    }

    /// Whether it takes no longer than a walk over so many tiles of floor.
    #[inline]
    pub fn is_within(&self, range: f32) -> bool {
        self.distance <= steps(range)
    }

    /// The closed cell beside this one through which the way leads, if there is one. Whoever stands
    /// here is at the head of any queue to break it, so that queue does not count.
    pub fn breach(&self, walls: &Walls) -> Option<TilePos> {
        let beside = SIDES.into_iter().map(|side| self.tile + side);
        let unqueued = |cell| {
            let distance = self.flood.distance(cell)?;
            Some((distance.saturating_sub(self.flood.queue_at(cell)), cell))
        };
        let closed = beside.filter(|&cell| walls.is_wall(cell));
        let (distance, cell) = closed.filter_map(unqueued).min_by_key(|it| it.0)?;
        (distance < self.distance).then_some(cell)
    }
}

/// A number of tiles, which may be infinite, in the units of a flood.
#[inline]
fn steps(tiles: f32) -> u32 {
    (tiles * STEP as f32) as u32
}
