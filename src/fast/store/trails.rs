//! Breadcrumbs: a ring of x and a ring of y for each owner.
//!
//! They need no spatial index, since a monster smells only its own target's, and no timestamps,
//! since a crumb's place in its ring says when it fell. A ring is filled backward, so that reading
//! forward gives the newest first.

use crate::grid::{Point, Points};
use crate::model::{Crumb, DropSchedule, TrailRule};
use crate::simd::{MAX_LANES, Simd, prefetch};

/// The `x` of a place in a ring where no crumb has fallen: out of range of any map.
const EMPTY: i32 = -(1 << 30) + 1;
const BEATS: usize = DropSchedule::INTERVAL as usize;

/// The trails of all players, or of all monsters, by slot.
#[derive(Clone, Debug)]
pub struct Trails {
    rule: TrailRule,
    ring: usize,
    /// A vector of padding, the rings, and another vector of padding.
    x: Vec<i32>,
    y: Vec<i32>,
    /// `None` for a slot that leaves no trail.
    schedules: Vec<Option<DropSchedule>>,
    /// How many live crumbs fell on each of the last `life` ticks.
    fallen: Vec<u64>,
    live: u64,
    /// For each beat, as of this tick: the place of the newest crumb, and how many may be alive.
    heads: [(usize, usize); BEATS],
}

impl Trails {
    pub fn new(rule: TrailRule) -> Self {
        Self {
            rule,
            ring: rule.most_crumbs().max(1),
            x: Vec::new(),
            y: Vec::new(),
            schedules: Vec::new(),
            fallen: vec![0; rule.life as usize],
            live: 0,
            heads: [(0, 0); BEATS],
        }
    }

    /// How many crumbs are alive.
    pub fn live(&self) -> u64 {
        self.live
    }

    /// Gives a slot a trail, with these crumbs in it.
    pub fn open(&mut self, slot: usize, schedule: DropSchedule, crumbs: &[Crumb]) {
        if slot >= self.schedules.len() {
            self.schedules.resize(slot + 1, None);
            self.x.resize(self.start(slot + 1) + MAX_LANES, EMPTY);
            self.y.resize(self.x.len(), 0);
        }
        self.schedules[slot] = Some(schedule);
        for crumb in crumbs {
            let index = self.start(slot) + self.head(schedule, crumb.tick).0;
            (self.x[index], self.y[index]) = (crumb.at.x, crumb.at.y);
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
        let ring = self.start(slot)..self.start(slot + 1);
        self.x[ring].fill(EMPTY);
        self.schedules[slot] = None;
    }

    /// Moves on to tick `now`, in which these slots drop a crumb each, and the oldest decay.
    pub fn advance(&mut self, now: u32, drops: impl Iterator<Item = (usize, Point)>) {
        self.heads = std::array::from_fn(|beat| self.head(DropSchedule::monster(beat as u8), now));
        let (newest, mut dropped) = (self.heads[DropSchedule::on_beat(now).beat()].0, 0);
        for (slot, at) in drops {
            let index = self.start(slot) + newest;
            (self.x[index], self.y[index]) = (at.x, at.y);
            dropped += 1;
        }
        if let Some(tick) = now.checked_rem(self.rule.life) {
            let decayed = std::mem::replace(&mut self.fallen[tick as usize], dropped);
            self.live = self.live + dropped - decayed;
        }
    }

    /// Asks for a slot's rings ahead of their use.
    #[inline(always)]
    pub fn prefetch(&self, slot: usize) {
        for rings in [&self.x, &self.y] {
            rings
                .get(self.start(slot)..)
                .and_then(<[i32]>::first_chunk::<15>)
                .map(prefetch);
        }
    }

    /// A slot's trail in this tick.
    #[inline(always)]
    pub fn trail(&self, slot: usize) -> Trail<'_> {
        let schedule = self.schedules.get(slot).copied().flatten();
        let (newest, alive) = schedule.map_or((0, 0), |schedule| self.heads[schedule.beat()]);
        Trail {
            trails: self,
            start: self.start(slot),
            newest,
            alive,
        }
    }

    /// A slot's live crumbs, newest first.
    pub fn crumbs(&self, slot: usize, now: u32) -> impl Iterator<Item = Crumb> + '_ {
        let schedule = self.schedules.get(slot).copied().flatten();
        let (newest, alive) = schedule.map_or((0, 0), |schedule| self.head(schedule, now));
        let latest = now.wrapping_sub(schedule.map_or(0, |schedule| schedule.newest_age(now)));
        let crumb = move |older: usize| {
            let index = self.start(slot) + (newest + older) % self.ring;
            let tick = latest.wrapping_sub(older as u32 * DropSchedule::INTERVAL);
            Crumb {
                at: Point::new(self.x[index], self.y[index]),
                tick,
            }
        };
        (0..alive)
            .map(crumb)
            .take_while(|crumb| crumb.at.x != EMPTY)
    }

    #[inline(always)]
    fn start(&self, slot: usize) -> usize {
        MAX_LANES + slot * self.ring
    }

    fn head(&self, schedule: DropSchedule, now: u32) -> (usize, usize) {
        let alive = self
            .rule
            .life
            .saturating_sub(schedule.newest_age(now))
            .div_ceil(DropSchedule::INTERVAL);
        (
            self.ring - 1 - schedule.drops_by(now) as usize % self.ring,
            alive as usize,
        )
    }
}

/// One owner's ring, for a kernel to read.
pub struct Trail<'a> {
    trails: &'a Trails,
    start: usize,
    newest: usize,
    alive: usize,
}

impl Trail<'_> {
    /// How many crumbs may be alive.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.alive
    }

    /// Where in the ring a crumb is.
    #[inline(always)]
    fn position(&self, age: usize) -> usize {
        let position = self.newest + age;
        position.min(position.wrapping_sub(self.trails.ring))
    }

    /// The crumbs from this age on, which is under [`Self::len`]. Where none has fallen yet, a lane
    /// is out of any range.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, age: usize) -> Points<S> {
        let (x, ring) = (&self.trails.x[..], self.trails.ring);
        let (y, position) = (&self.trails.y[..x.len()], self.position(age));
        // Lanes past the end of the ring come from one ring's length before.
        let (before_end, first) = (simd.tail_mask(position, ring), self.start + position);
        let wrapped = first.saturating_sub(ring);
        Points::new(
            before_end.select_ints(simd.load(x, first), simd.load(x, wrapped)),
            before_end.select_ints(simd.load(y, first), simd.load(y, wrapped)),
        )
    }
}
