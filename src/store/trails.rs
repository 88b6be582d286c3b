//! Breadcrumbs: a ring of x and a ring of y for each owner.
//!
//! They need no spatial index, since a monster smells only its own target's, and no timestamps,
//! since a crumb's place in its ring says when it fell.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use crate::grid::Point;
use crate::mind::{Crumb, Dropper, TrailRule};

/// The `x` of a place in a ring where no crumb has fallen.
const EMPTY: i32 = i32::MIN;

/// The trails of all players, or of all monsters, by slot.
#[derive(Debug)]
pub struct Trails {
    rule: TrailRule,
    ring: usize,
    // Atomic only so that workers can drop crumbs for scattered slots; no two share one.
    x: Vec<AtomicI32>,
    y: Vec<AtomicI32>,
    droppers: Vec<Dropper>,
    /// How many live crumbs fell on each of the last `life` ticks.
    fallen: Vec<u64>,
    live: u64,
}

impl Trails {
    pub fn new(rule: TrailRule) -> Self {
        Self {
            rule,
            ring: rule.most_crumbs(),
            x: Vec::new(),
            y: Vec::new(),
            droppers: Vec::new(),
            fallen: vec![0; rule.life as usize],
            live: 0,
        }
    }

    /// How many crumbs are alive.
    pub fn live(&self) -> u64 {
        self.live
    }

    /// Gives a slot a trail, with these crumbs in it.
    pub fn open(&mut self, slot: usize, dropper: Dropper, crumbs: &[Crumb]) {
        if slot >= self.droppers.len() {
            self.droppers.resize(slot + 1, dropper);
            self.x
                .resize_with((slot + 1) * self.ring, || AtomicI32::new(EMPTY));
            self.y
                .resize_with((slot + 1) * self.ring, AtomicI32::default);
        }
        self.droppers[slot] = dropper;
        for crumb in crumbs {
            self.drop_crumb(slot, dropper, crumb.tick, crumb.at);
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
        for x in self.x.iter_mut().skip(slot * self.ring).take(self.ring) {
            *x.get_mut() = EMPTY;
        }
    }

    #[inline]
    pub fn drop_crumb(&self, slot: usize, dropper: Dropper, now: u32, at: Point) {
        if self.ring > 0 {
            let place = slot * self.ring + (dropper.drops_by(now) % self.ring as u32) as usize;
            self.x[place].store(at.x, Relaxed);
            self.y[place].store(at.y, Relaxed);
        }
    }

    /// Counts this tick's new crumbs in, and those that decay now out.
    pub fn tally(&mut self, now: u32, dropped: u64) {
        if let Some(tick) = now.checked_rem(self.rule.life) {
            let decayed = std::mem::replace(&mut self.fallen[tick as usize], dropped);
            self.live = self.live + dropped - decayed;
        }
    }

    /// A slot's live crumbs, newest first.
    #[inline]
    pub fn crumbs(&self, slot: usize, now: u32) -> impl Iterator<Item = Crumb> + '_ {
        let dropper = self.droppers.get(slot).filter(|_| self.ring > 0);
        let (mut place, mut age) = dropper.map_or((0, self.rule.life), |dropper| {
            (
                (dropper.drops_by(now) % self.ring as u32) as usize,
                dropper.newest_age(now),
            )
        });
        std::iter::from_fn(move || {
            let index = (age < self.rule.life).then_some(slot * self.ring + place)?;
            let at = Point::new(self.x[index].load(Relaxed), self.y[index].load(Relaxed));
            let crumb = Crumb {
                at,
                tick: now.wrapping_sub(age),
            };
            place = if place == 0 { self.ring } else { place } - 1;
            age += Dropper::INTERVAL;
            (at.x != EMPTY).then_some(crumb)
        })
    }
}

impl Clone for Trails {
    fn clone(&self) -> Self {
        let copy = |ring: &[AtomicI32]| {
            ring.iter()
                .map(|value| value.load(Relaxed).into())
                .collect()
        };
        Self {
            x: copy(&self.x),
            y: copy(&self.y),
            droppers: self.droppers.clone(),
            fallen: self.fallen.clone(),
            ..*self
        }
    }
}
