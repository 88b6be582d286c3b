//! Sight, hearsay and smell, one monster at a time.

use super::{Actor, ReferenceBackend, Tiles};
use crate::base::{Counters, TargetKey};
use crate::grid::{Point, Points, angle};
use crate::model::{Crumb, Monster, Percept, Sense};
use crate::rules::glancing::{
    FRESH_CRUMBS, glance_range, has_glances, sniffs_briefly, whereabouts,
};
use crate::rules::listening::{calls_from_afar, earshot, has_turn, keeps_alert, should_listen};
use crate::rules::{prefers_scent, should_smell};
use crate::sim::SimState;
use crate::simd::{Scalar, Simd};

/// The nearest so far of those to whom a ray is clear.
struct Nearest<'a> {
    sim: &'a SimState,
    from: Point,
    work: &'a mut Counters,
    best: Option<(f32, TargetKey, Point)>,
}

impl Nearest<'_> {
    fn offer(&mut self, key: TargetKey, at: Point, obstacles: &Tiles) {
        let distance = self.from.distance_squared(at);
        let wins = self.best.is_none_or(|(best, holder, _)| {
            distance < best
                || distance == best
                    && self.sim.population.target(key) < self.sim.population.target(holder)
        });
        if wins {
            self.work.sight_rays += 1;
            if obstacles.ray_is_clear(self.from, at) {
                self.best = Some((distance, key, at));
            }
        }
    }
}

impl ReferenceBackend {
    /// The nearest target that a monster sees or touches.
    pub(super) fn look(
        &self,
        monster: &Monster,
        sim: &SimState,
        work: &mut Counters,
    ) -> Option<Percept> {
        let (params, from) = (&sim.kinds[monster.kind], monster.body.at);
        let (obstacles, mut gaze) = (self.obstacles(sim, monster.kind), None);
        let tiles = [&obstacles.solid, &obstacles.opaque];
        let mut nearest = Nearest {
            sim,
            from,
            work,
            best: None,
        };
        let mut consider = |key: TargetKey, at: Point| {
            nearest.work.sight_candidates += 1;
            let gaze = || *gaze.get_or_insert_with(|| angle::direction(monster.body.facing));
            if let Some(obstacles) = params.hidden_by(tiles, [from, at], gaze) {
                nearest.offer(key, at, obstacles);
            }
            nearest.best.is_some()
        };
        let mut cap = f32::MAX;
        if has_glances(sim)
            && params.sight_squared > glance_range(params)
            && !has_turn(sim.tick, Points::splat(Scalar, from)).any()
        {
            let mut watched = self.distant_target(monster, sim).into_iter();
            if monster.intent.sense != Sense::Sight || watched.any(|(key, at)| consider(key, at)) {
                cap = glance_range(params);
            }
        }
        let range = params.sight.max(params.touch);
        if params.detects.players {
            (self.player_buckets).near(from, range, |slot, at| {
                consider(TargetKey::player(slot), at);
            });
        }
        if params.detects.kinds != 0 {
            self.monster_buckets
                .near(from, range.min(cap.sqrt() + 1.0), |slot, at| {
                    let kind = sim.population.kind_by_slot[slot];
                    if slot != monster.memory.id.slot()
                        && params.detects.contains(Some(kind))
                        && from.distance_squared(at) <= cap
                    {
                        consider(TargetKey::monster(slot), at);
                    }
                });
        }
        nearest.best.map(|(_, target, at)| Percept {
            sense: Sense::Sight,
            target,
            at,
        })
    }

    /// The monster that it saw beyond its glance on the last tick, if that is still about there.
    fn distant_target(&self, monster: &Monster, sim: &SimState) -> Option<(TargetKey, Point)> {
        let (Monster { body, intent, .. }, params) = (monster, &sim.kinds[monster.kind]);
        let target = intent.target.filter(|target| !target.is_player())?;
        let other = &self.actors[target.slot()].as_ref()?.monster;
        (body.at.distance_squared(intent.aim) > glance_range(params)
            && params.detects.contains(Some(other.kind))
            && whereabouts(intent.aim).holds(other.body.at))
        .then_some((target, other.body.at))
    }

    /// The target of the nearest ally that saw one on the last tick, and is in range to tell.
    pub(super) fn listen(
        &self,
        monster: &Monster,
        sim: &SimState,
        work: &mut Counters,
    ) -> Option<Percept> {
        let (allies, from, listener) = (
            sim.kinds[monster.kind].allies,
            monster.body.at,
            monster.memory.id.slot(),
        );
        let tellers = sim
            .kinds
            .iter()
            .zip(0..)
            .filter(|&(_, kind)| allies.contains(Some(kind)));
        let widest_range = tellers
            .map(|(params, _)| params.alert_range_squared)
            .fold(0.0, f32::max);
        if widest_range == 0.0 || !should_listen(monster.intent.state, &sim.kinds[monster.kind]) {
            return None;
        }
        let was_told = Scalar
            .ints(monster.intent.sense as i32)
            .eq(Sense::Hearsay as i32);
        if has_glances(sim)
            && calls_from_afar(&sim.kinds, &sim.kinds[monster.kind])
            && keeps_alert(sim.tick, Points::splat(Scalar, from), was_told).any()
        {
            let target = (monster.intent.target).filter(|&target| sim.heeds(listener, target))?;
            let (sense, at) = (Sense::Hearsay, monster.intent.aim);
            return Some(Percept { sense, target, at });
        }
        let earshot = earshot(sim.tick, Points::splat(Scalar, from), was_told).value();
        let mut nearest = Nearest {
            sim,
            from,
            work,
            best: None,
        };
        self.monster_buckets
            .near(from, widest_range.min(earshot).sqrt(), |slot, at| {
                nearest.work.sight_candidates += 1;
                let kind = sim.population.kind_by_slot[slot];
                if slot != listener
                    && allies.contains(Some(kind))
                    && from.distance_squared(at) <= sim.kinds[kind].alert_range_squared.min(earshot)
                {
                    let teller = self.monster(slot).intent;
                    if teller.sense == Sense::Sight
                        && teller
                            .target
                            .is_some_and(|target| sim.heeds(listener, target))
                    {
                        nearest.offer(
                            TargetKey::monster(slot),
                            at,
                            &self.obstacles(sim, monster.kind).opaque,
                        );
                    }
                }
            });
        let teller = self.monster(nearest.best?.1.slot()).intent;
        Some(Percept {
            sense: Sense::Hearsay,
            target: teller.target?,
            at: teller.aim,
        })
    }

    /// The newest of its target's crumbs that is in range with no wall between.
    pub(super) fn sniff(&self, actor: &Actor, sim: &SimState, rays: &mut u64) -> Option<Percept> {
        let (
            Monster {
                kind, body, intent, ..
            },
            perceived,
        ) = (&actor.monster, actor.percept);
        let target = intent.target.filter(|&target| {
            should_smell(intent.state, target, perceived.map(|other| other.target))
        })?;
        let range = sim.kinds[*kind].smell_squared;
        let is_brief = sniffs_briefly(sim, body.at, intent.sense);
        let mut in_range = self
            .crumbs(target)
            .take(if is_brief { FRESH_CRUMBS } else { usize::MAX })
            .filter(|crumb| body.at.distance_squared(crumb.at) <= range);
        let crumb = in_range.find(|crumb| {
            *rays += 1;
            self.obstacles(sim, *kind)
                .opaque
                .ray_is_clear(body.at, crumb.at)
        });
        let is_kept = is_brief && intent.sense == Sense::Smell && sim.population.is_alive(target);
        let at = (crumb.map(|crumb| crumb.at)).or(is_kept.then_some(intent.aim))?;
        let percept = Percept {
            sense: Sense::Smell,
            target,
            at,
        };
        prefers_scent(body.at, at, perceived.map(|other| other.at)).then_some(percept)
    }

    /// Drops new crumbs and removes the decayed. Gives the number left.
    pub(super) fn age_trails(&mut self, sim: &SimState) -> u64 {
        let (now, mut live) = (sim.tick, 0);
        for (trails, of_players) in self.trails.iter_mut().zip([false, true]) {
            for (slot, trail) in trails.iter_mut().enumerate() {
                let Some(trail) = trail else { continue };
                if trail.schedule.newest_age(now) == 0 {
                    let body = || {
                        self.actors[slot]
                            .as_ref()
                            .map(|actor| actor.monster.body.at)
                    };
                    let at = if of_players {
                        Some(sim.population.players.at(slot))
                    } else {
                        body()
                    };
                    at.into_iter()
                        .for_each(|at| trail.crumbs.push_front(Crumb { at, tick: now }));
                }
                trail
                    .crumbs
                    .pop_back_if(|oldest| now - oldest.tick >= sim.trail.life);
                live += trail.crumbs.len() as u64;
            }
        }
        live
    }
}
