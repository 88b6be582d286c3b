//! Breadcrumbs: for each owner a row of x and a row of y, newest first.
//!
//! They need no spatial index, since a monster smells only its own target's, and no timestamps,
//! since a crumb's place in its row says when it fell. A new crumb shifts the others along. That
//! happens once in eight ticks, and spares every sniff the wrap-around of a ring.

use crate::grid::Point;
use crate::model::{Crumb, DropSchedule, TrailRule};
use crate::simd::{MAX_LANES, prefetch_at};

/// The most crumbs that a monster tries at once: a whole trail, unless its life is raised.
pub const WAVE: usize = 16;
const _: () = assert!(WAVE.is_multiple_of(MAX_LANES));

/// The `x` of a place in a row where no crumb has fallen: out of range of any map.
const EMPTY: i32 = -(1 << 30) + 1;
const BEATS: usize = DropSchedule::INTERVAL as usize;
/// How many drops ahead a trail is asked for.
const LEAD: usize = 16;

/// The trails of all players, or of all monsters, by slot.
#[derive(Clone, Debug)]
pub struct Trails {
    rule: TrailRule,
    /// The length of a row.
    most: usize,
    /// Each slot's two rows, and a wave of padding.
    crumbs: Vec<i32>,
    /// `None` for a slot that leaves no trail.
    schedules: Vec<Option<DropSchedule>>,
    /// How many live crumbs fell on each of the last `life` ticks.
    fallen: Vec<u64>,
    live: u64,
    /// For each beat, how many of an owner's crumbs may be alive in this tick.
    alive: [usize; BEATS],
}

/// Some of one owner's crumbs, newest first. One that has not fallen yet is out of any range.
pub struct Wave<'a> {
    pub x: &'a [i32; WAVE],
    pub y: &'a [i32; WAVE],
    /// How many crumbs from the first of these on may be alive. Past those, these hold anything.
    pub left: usize,
}

impl Trails {
    pub fn new(rule: TrailRule) -> Self {
        Self {
            rule,
            most: rule.most_crumbs().max(1),
            crumbs: Vec::new(),
            schedules: Vec::new(),
            fallen: vec![0; rule.life as usize],
            live: 0,
            alive: [0; BEATS],
        }
    }

    /// How many crumbs are alive.
    pub fn live(&self) -> u64 {
        self.live
    }

    /// Gives a slot a trail, with its owner's last crumbs in it, newest first.
    pub fn open(&mut self, slot: usize, schedule: DropSchedule, crumbs: &[Crumb]) {
        if slot >= self.schedules.len() {
            self.schedules.resize(slot + 1, None);
            self.crumbs.resize(self.start(slot + 1) + WAVE, EMPTY);
        }
        self.schedules[slot] = Some(schedule);
        for (index, crumb) in (self.start(slot)..).zip(crumbs) {
            (self.crumbs[index], self.crumbs[index + self.most]) = (crumb.at.x, crumb.at.y);
            self.fallen[(crumb.tick % self.rule.life) as usize] += 1;
            self.live += 1;
        }
    }

    /// Removes a slot's trail, after tick `now`.
    pub fn close(&mut self, slot: usize, now: u32) {
        let mut fallen = std::mem::take(&mut self.fallen);
        let ticks = self
            .crumbs(slot, now)
            .map(|crumb| crumb.tick % self.rule.life);
        let removed = ticks.map(|tick| fallen[tick as usize] -= 1).count();
        (self.fallen, self.live) = (fallen, self.live - removed as u64);
        let rows = self.start(slot)..self.start(slot + 1);
        self.crumbs[rows].fill(EMPTY);
        self.schedules[slot] = None;
    }

    /// Moves on to tick `now`, in which the oldest crumbs decay. Its drops follow.
    pub fn advance(&mut self, now: u32) {
        self.alive =
            std::array::from_fn(|beat| self.alive_at(DropSchedule::monster(beat as u8), now));
        if let Some(tick) = now.checked_rem(self.rule.life) {
            self.live -= std::mem::take(&mut self.fallen[tick as usize]);
        }
    }

    /// Drops a crumb for each of these slots.
    pub fn drop_crumbs(&mut self, now: u32, drops: &[(usize, Point)]) {
        let Some(tick) = now.checked_rem(self.rule.life) else {
            return;
        };
        for (number, &(slot, at)) in drops.iter().enumerate() {
            if let Some(&(later, _)) = drops.get(number + LEAD) {
                self.prefetch(later);
            }
            let (start, most) = (self.start(slot), self.most);
            // The oldest x lands on the newest y, which is then written.
            let rows = &mut self.crumbs[start..start + 2 * most];
            rows.copy_within(..2 * most - 1, 1);
            (rows[0], rows[most]) = (at.x, at.y);
        }
        self.fallen[tick as usize] += drops.len() as u64;
        self.live += drops.len() as u64;
    }

    /// Asks for a slot's newest crumbs ahead of their use.
    #[inline(always)]
    pub fn prefetch(&self, slot: usize) {
        for offset in [0, self.most, self.most + WAVE - 1] {
            prefetch_at(&self.crumbs, self.start(slot) + offset);
        }
    }

    /// A slot's crumbs in this tick, after skipping some. A slot that leaves no trail has none in range.
    #[inline(always)]
    pub fn wave(&self, slot: usize, skip: usize) -> Option<Wave<'_>> {
        let rows = self
            .crumbs
            .get(self.start(slot) + skip..)?
            .get(..self.most + WAVE)?;
        // If a life is a whole number of intervals, a crumb decays just as the next one falls.
        let alive = match self.rule.life.is_multiple_of(DropSchedule::INTERVAL) {
            true => self.alive[0],
            false => self.alive[(*self.schedules.get(slot)?)?.beat()],
        };
        Some(Wave {
            x: rows.first_chunk()?,
            y: rows.last_chunk()?,
            left: alive - skip,
        })
    }

    /// A slot's live crumbs, newest first.
    pub fn crumbs(&self, slot: usize, now: u32) -> impl Iterator<Item = Crumb> + '_ {
        let schedule = self.schedules.get(slot).copied().flatten();
        let alive = schedule.map_or(0, |schedule| self.alive_at(schedule, now));
        let latest = now.wrapping_sub(schedule.map_or(0, |schedule| schedule.newest_age(now)));
        let crumb = move |age: usize| {
            let index = self.start(slot) + age;
            Crumb {
                at: Point::new(self.crumbs[index], self.crumbs[index + self.most]),
                tick: latest.wrapping_sub(age as u32 * DropSchedule::INTERVAL),
            }
        };
        (0..alive)
            .map(crumb)
            .take_while(|crumb| crumb.at.x != EMPTY)
    }

    #[inline(always)]
    fn start(&self, slot: usize) -> usize {
        2 * slot * self.most
    }

    fn alive_at(&self, schedule: DropSchedule, now: u32) -> usize {
        let left = self.rule.life.saturating_sub(schedule.newest_age(now));
        left.div_ceil(DropSchedule::INTERVAL) as usize
    }
}
