//! The time from each cell to the nearest goal, by fast marching that can stop after any cell.

use std::hint::select_unpredictable;

use super::STEP;
use super::around::Nine;
use super::front::{BUCKET, Front};
use super::going::{CLOSED, Going, Grade};
use super::jams::DEAREST_JAM;
use super::pages::{Pages, UNREACHED, WALL, is_plain, neighbours};
use super::prices::{Price, Prices};
use super::record::{FloodRecord, Goal, Spot, Survey};
use crate::grid::{Points, TilePos};
use crate::nav::tile_of;
use crate::simd::{Ints, Simd};

/// Cells that are settled before the neighbours which they improved are queued.
const BATCH: usize = 128;
const MOVES: usize = 4 * BATCH;
/// The most bits of a goal's number that give way to the distance.
const SPARE_GOAL_BITS: u32 = 8;

/// A cell holds its distance above the number of its goal, so one addition passes both on. The
/// distance includes the cost of the cell itself. When the distances outgrow their bits, the numbers
/// lose their highest ones.
#[derive(Clone, Debug, Default)]
pub struct Flood {
    record: FloodRecord,
    pages: Pages,
    prices: Prices,
    has_speeds: bool,
    goal_bits: u32,
    /// The longest distance that it measures.
    reach: u32,
    /// How far beyond the front a cell's distance may be.
    lead: u32,
    front: Front,
    /// Scratch: each cell that a batch has moved to another bucket, and what it now holds.
    moved: Vec<[u32; 2]>,
    /// The settled cells of the current bucket that have a neighbour of another terrain. Their diagonal
    /// steps are tried only when the bucket ends, so that the size of a batch cannot change the result.
    borders: Vec<u32>,
}

impl Flood {
    /// Begins anew over the map as it is now. It will go no further than a walk of `reach`.
    pub fn start(&mut self, going: &Going, survey: &Survey, reach: u32) {
        self.clear();
        self.record.survey.copy(survey);
        self.begin(going, reach);
    }

    /// The flood that has this record, which must be sound.
    pub fn replay(going: &Going, mut record: FloodRecord, reach: u32) -> Self {
        let work = std::mem::take(&mut record.work);
        let mut flood = Self {
            record,
            ..Self::default()
        };
        flood.begin(going, reach);
        flood.run(going, work);
        flood
    }

    /// Takes it out of use, and keeps its memory.
    pub fn clear(&mut self) {
        self.record.survey.copy(&Survey::default());
        self.record.changes.clear();
        self.record.work = 0;
        self.pages.clear();
        self.front.clear();
        self.borders.clear();
    }

    /// Seeds the players. The other goals may be very many, so seeding them is work for [`Self::run`].
    fn begin(&mut self, going: &Going, reach: u32) {
        let survey = &self.record.survey;
        self.goal_bits = survey.goal_count().next_power_of_two().ilog2();
        self.has_speeds = going.costs.has_speeds();
        let longest = UNREACHED as u32 >> self.goal_bits;
        self.lead = self.prices.fill(going.costs, longest / 4) + 2 * BUCKET;
        let room = self.room_beside(self.goal_bits.saturating_sub(SPARE_GOAL_BITS));
        self.reach = match survey.jams.is_empty() {
            true => reach.min(room),
            false => reach.saturating_mul(DEAREST_JAM).min(room),
        };
        (0..survey.players.len()).for_each(|number| self.seed(going, number));
    }

    /// How far the front can go while a goal's number has this many bits.
    fn room_beside(&self, goal_bits: u32) -> u32 {
        (UNREACHED as u32 >> goal_bits) - self.lead
    }

    /// Drops the highest bit of every goal's number, which doubles the room for distances.
    #[cold]
    fn drop_goal_bit(&mut self) {
        self.goal_bits -= 1;
        let number = (1 << self.goal_bits) - 1;
        for cell in &mut self.pages.cells {
            if (0..UNREACHED).contains(cell) {
                *cell = *cell >> 1 & !number | *cell & number;
            }
        }
    }

    /// How many monsters and spots it has yet to seed.
    fn unseeded(&self) -> u32 {
        (self.record.survey.seed_count()).saturating_sub(self.record.work)
    }

    /// Gives its first distance to the cell of a player, a monster or a spot, numbered in that order.
    fn seed(&mut self, going: &Going, number: usize) {
        let (record, survey) = (&self.record, &self.record.survey);
        let (cell, shot, goal) = match number.checked_sub(survey.goal_count() - survey.tiles.len())
        {
            Some(spot) => {
                let Spot {
                    cell,
                    distance,
                    goal,
                } = survey.spots[spot];
                (tile_of(cell), Some(distance), goal)
            }
            None => {
                let goal = survey.tiles.len() + number;
                (survey.goal(goal).cell(), None, goal as u32)
            }
        };
        if !going.cells.contains(cell) {
            return;
        }
        let index = (self.pages).touch(going.cells, cell, &|corner| record.page(going, corner));
        let price = self.prices.of(self.pages.grades[index]);
        // A spot that is jammed, slow or yet to be broken is that much further.
        let extra = (price.step + price.toll).saturating_sub(STEP);
        let distance = shot.map_or(0, |shot| u32::from(shot) + extra);
        if distance <= self.reach.min(self.room_beside(self.goal_bits)) {
            let (offer, bits) = (distance << self.goal_bits | goal, self.goal_bits);
            improve(&mut self.pages, &mut self.front, index, offer, bits);
        }
    }

    /// The grade of a cell of the map has changed.
    pub fn note_change(&mut self, cell: TilePos, was: Grade, is: Grade) {
        self.record.note_change(cell, was, is);
    }

    /// Seeds and then settles up to `budget` cells, nearest first, and says how many. How the work is
    /// cut into calls does not show in the result.
    pub fn run(&mut self, going: &Going, budget: u32) -> u32 {
        self.moved.resize(MOVES, [0; 2]);
        let (before, seeds) = (self.record.work, self.unseeded().min(budget));
        let first = self.record.survey.players.len() + before as usize;
        (first..first + seeds as usize).for_each(|number| self.seed(going, number));
        self.record.work += seeds;
        let mut left = budget - seeds;
        if self.unseeded() == 0 {
            while self.seek(going) && left > 0 {
                left -= self.settle_batch(going, BATCH.min(left as usize));
            }
        }
        self.record.work = before + (budget - left);
        budget - left
    }

    /// Goes to the next cell that is to be settled, if there is one.
    fn seek(&mut self, going: &Going) -> bool {
        while !self.has_no_front() {
            let (number, shift) = (self.front.number, self.bucket_shift());
            let is_due = |&index: &u32| self.pages.cells[index as usize] as u32 >> shift == number;
            if let Some(skipped) = self.front.rest().iter().position(is_due) {
                self.front.taken += skipped;
                return true;
            }
            while let Some(border) = self.borders.pop() {
                self.cut_corners(going, border);
            }
            self.front.next_bucket();
            if !self.has_no_front() && self.horizon() > self.room_beside(self.goal_bits) {
                self.drop_goal_bit();
            }
        }
        false
    }

    /// Takes up to `most` entries of the current bucket.
    fn settle_batch(&mut self, going: &Going, most: usize) -> u32 {
        let (number, shift) = (self.front.number, self.bucket_shift());
        let (entries, page) = (self.front.rest(), |corner| self.record.page(going, corner));
        let (taken, mut due) = (entries.len().min(most), 0);
        (entries[..taken].iter()).for_each(|&index| self.pages.prefetch_cell(index));
        for entry in 0..taken {
            let index = entries[entry];
            self.pages.link(index, &page);
            entries[due] = index;
            due += usize::from(self.pages.cells[index as usize] as u32 >> shift == number);
        }
        let (settled, bits) = (&entries[..due], self.goal_bits);
        (settled.iter()).for_each(|&index| self.pages.prefetch_neighbours(index));
        let moved = self.moved.first_chunk_mut().expect("`run` has sized it");
        let moves = spread(&mut self.pages, &self.prices, settled, bits, moved);
        if self.has_speeds {
            let is_border = |index: &&u32| is_border(&self.pages, **index);
            self.borders.extend(settled.iter().filter(is_border));
        }
        self.front.taken += taken;
        for &[index, cell] in &moved[..moves] {
            self.front.push(cell >> shift, index);
        }
        due as u32
    }

    /// Lets a settled cell improve the cells that are diagonal to it. The front would reach them only
    /// through the cells at the sides, which may be far slower, as they are beside a diagonal road.
    fn cut_corners(&mut self, going: &Going, index: u32) {
        let Self { pages, prices, .. } = self;
        let is_open = |pages: &Pages, index: usize| {
            pages.cells[index] != WALL && prices.of(pages.grades[index]).is_open
        };
        let [left, right, up, down] = neighbours(&pages.headers, index);
        for side in [left, right] {
            if !is_open(pages, side) || !is_open(pages, index as usize) {
                continue;
            }
            pages.link(side as u32, &|corner| self.record.page(going, corner));
            let [_, _, above, below] = neighbours(&pages.headers, side as u32);
            for (other_side, corner) in [(up, above), (down, below)] {
                if is_open(pages, other_side) && is_open(pages, corner) {
                    let price = |index: usize| prices.of(pages.grades[index]);
                    let advance =
                        price(corner).diagonal(price(side).step.min(price(other_side).step));
                    let offer = pages.cells[index as usize] as u32 + (advance << self.goal_bits);
                    improve(pages, &mut self.front, corner, offer, self.goal_bits);
                }
            }
        }
    }

    fn bucket_shift(&self) -> u32 {
        self.goal_bits + BUCKET.ilog2()
    }

    /// Whether it has settled all that is within its reach.
    pub fn is_done(&self) -> bool {
        self.has_no_front() && self.unseeded() == 0
    }

    fn has_no_front(&self) -> bool {
        self.horizon() > self.reach || self.front.is_empty()
    }

    /// Every distance below this is final, and no cell that it has yet to settle is nearer.
    #[inline]
    pub fn horizon(&self) -> u32 {
        self.front.number * BUCKET
    }

    /// The inputs from which the flood can be replayed.
    pub fn record(&self) -> &FloodRecord {
        &self.record
    }

    /// Whether terrains differ in speed.
    #[inline]
    pub fn has_speeds(&self) -> bool {
        self.has_speeds
    }

    /// How much of the [`Self::distance`] of a cell that must be broken is the queue to break it.
    pub fn queue_at(&self, cell: TilePos) -> u32 {
        let grade = self.pages.grade(cell);
        self.prices.of(grade).toll - self.prices.of(grade & CLOSED).toll
    }

    /// The walk from a tile, if it is settled. The tile may lie just off the map.
    #[inline]
    pub fn distance(&self, tile: TilePos) -> Option<u32> {
        let distance = self.pages.get(tile) as u32 >> self.goal_bits;
        (distance < self.horizon()).then_some(distance)
    }

    /// [`Self::distance`] for a tile a lane, with -1 for none.
    #[inline(always)]
    pub fn distances<S: Simd>(&self, tile: Points<S>) -> Ints<S> {
        match self.horizon() {
            0 => tile.x.1.ints(-1),
            _ => self.distances_in(self.pages.gather(tile.x, tile.y)),
        }
    }

    /// The [`Self::distances`] of the three by three tiles round each lane's.
    #[inline(always)]
    pub fn distances_around<S: Simd>(&self, tile: Points<S>) -> Nine<S> {
        if self.horizon() == 0 {
            return [tile.x.1.ints(-1); 9];
        }
        let mut cells = self.pages.gather_around(tile);
        for cell in &mut cells {
            *cell = self.distances_in(*cell);
        }
        cells
    }

    #[inline(always)]
    fn distances_in<S: Simd>(&self, cells: Ints<S>) -> Ints<S> {
        // The shift keeps the sign, so a wall stays -1.
        let distance = cells >> self.goal_bits as i32;
        distance.lt(self.horizon() as i32).select_ints(distance, -1)
    }

    /// Asks for the distances round a tile of the map ahead of their use.
    #[inline]
    pub fn prefetch(&self, tile: TilePos) {
        self.pages.prefetch_around(tile);
    }

    /// The goal nearest to a cell that has a [`Self::distance`].
    #[inline]
    pub fn goal(&self, cell: TilePos) -> Goal {
        let (survey, numbers) = (&self.record.survey, 1 << self.goal_bits);
        let number = self.pages.get(cell) as usize & (numbers - 1);
        match number + numbers < survey.goal_count() {
            true => self.nearest_namesake(cell, number),
            false => survey.goal(number),
        }
    }

    /// Of the goals whose numbers end in the same bits, the nearest in a straight line.
    #[cold]
    fn nearest_namesake(&self, cell: TilePos, number: usize) -> Goal {
        let survey = &self.record.survey;
        let numbers = (number..survey.goal_count()).step_by(1 << self.goal_bits);
        let distance = |goal: &Goal| goal.cell().as_i64vec2().distance_squared(cell.as_i64vec2());
        (numbers
            .map(|number| survey.goal(number))
            .min_by_key(distance))
        .expect("a cell holds the number of a goal")
    }
}

/// Gives a cell a distance and a goal, if that is an improvement.
fn improve(pages: &mut Pages, front: &mut Front, index: usize, offer: u32, bits: u32) {
    let (old, shift) = (pages.cells[index], bits + BUCKET.ilog2());
    if (offer as i32) < old {
        pages.cells[index] = offer as i32;
        if offer >> shift != old as u32 >> shift {
            front.push(offer >> shift, index as u32);
        }
    }
}

/// Lets settled cells improve their neighbours, and lists those that change bucket.
#[inline(never)]
fn spread(
    pages: &mut Pages,
    prices: &Prices,
    settled: &[u32],
    bits: u32,
    moved: &mut [[u32; 2]; MOVES],
) -> usize {
    let (headers, grades) = (&pages.headers[..], &pages.grades[..]);
    let mut spread = Spread {
        cells: &mut pages.cells,
        bits,
        moved,
        moves: 0,
    };
    for &index in settled {
        let around = neighbours(headers, index);
        match is_plain(headers, index) {
            true => spread.offer_round(index, around, |_| Price::FLOOR),
            false => spread.offer_round(index, around, |side| prices.of(grades[side])),
        }
    }
    spread.moves
}

/// A [`spread`] that is under way.
struct Spread<'a> {
    cells: &'a mut [i32],
    bits: u32,
    moved: &'a mut [[u32; 2]; MOVES],
    moves: usize,
}

impl Spread<'_> {
    /// Whether a neighbour improves is unpredictable, so this code has no branch on that. With `min` in
    /// place of `select_unpredictable`, the compiler would emit such a branch.
    #[inline(always)]
    fn offer_round(&mut self, index: u32, around: [usize; 4], price_of: impl Fn(usize) -> Price) {
        let (here, bits) = (self.cells[index as usize] as u32, self.bits);
        let read = |side: usize| self.cells[around[side]] as u32;
        let old = [read(0), read(1), read(2), read(3)];
        for (sides, across) in [([0, 1], old[2].min(old[3])), ([2, 3], old[0].min(old[1]))] {
            let rise = select_unpredictable(across < here, here.wrapping_sub(across) >> bits, 0);
            for side in sides {
                let (old, price) = (old[side], price_of(around[side]));
                let later = price.advance(rise);
                let first = here + (later.max(price.first) << bits);
                let later = here + (later << bits);
                let offer = select_unpredictable(old == UNREACHED as u32, first, later);
                let new = select_unpredictable((later as i32) < old as i32, offer, old);
                self.cells[around[side]] = new as i32;
                self.moved[self.moves % MOVES] = [around[side] as u32, new];
                self.moves += usize::from(new ^ old >= BUCKET << bits);
            }
        }
    }
}

/// Whether a cell that has been linked has an open neighbour of another terrain.
fn is_border(pages: &Pages, index: u32) -> bool {
    let terrain = |index: usize| pages.grades[index] & CLOSED;
    let differs = |side| (terrain(side) != terrain(index as usize)) & (terrain(side) != CLOSED);
    !is_plain(&pages.headers, index) && neighbours(&pages.headers, index).map(differs) != [false; 4]
}
