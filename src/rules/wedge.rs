//! A walker that a body or two hold against a wall.
//!
//! Steering always veers to the right, which does not help when a wall is on that side. A new route does
//! not help either, because routes ignore bodies. So the walker steps aside and tries again from there.

use crate::base::TargetKey;
use crate::grid::{TILE, angle};
use crate::model::{Activity, Gait, KindSet, Players};
use crate::rules::walk::{ARRIVAL, CUT_CORNER, WALK_PERIOD};
use crate::rules::{Agent, Neighbours};

/// The length of a wedged walker's step aside.
const STEP: f32 = 0.7 * TILE as f32;
/// The turns from its course that the walker tries, in eighths of a circle. Left is negative.
const TURNS: [i32; 6] = [-1, -2, 1, 2, -3, 3];
/// A walker that touches more bodies than this is in a crowd, and waits instead of stepping aside.
const MOST_BODIES: usize = 2;

impl Agent<'_> {
    /// Steps aside if the walker is wedged and is about to fail its check of progress. If the step does
    /// not help, the next check goes ahead as usual.
    pub(super) fn step_aside_if_wedged(&mut self, neighbours: &dyn Neighbours) {
        let Activity::Journey(mut journey) = self.memory.activity else {
            return;
        };
        let is_due = self.intent.gait == Gait::Walk && self.now >= journey.progress.due;
        if !is_due
            || journey.is_rerouting
            || journey.stalls % 2 == 1
            || journey.goal == Some(self.intent.aim) && self.aim_is_within(ARRIVAL)
            || self.made_progress(&mut journey.progress, WALK_PERIOD, self.pace())
            || !self.is_wedged(neighbours)
        {
            return;
        }
        let (footing, aim) = (self.footing, self.intent.aim);
        let course = i32::from(angle::angle(self.at.offset_to(aim)));
        let ways = TURNS.map(|turn| angle::direction((course + turn * angle::TURN / 8) as u16));
        let leads_on = |&way: &glam::Vec2| {
            let to = self.at.moved_by(way * STEP);
            footing.fits(to, self.params.core / 2.0)
                && footing.way_is_clear(self.at, to)
                && footing.way_is_clear(to, aim)
        };
        if let Some(way) = ways.into_iter().find(leads_on) {
            // A walker turns for the end of its leg when it is `CUT_CORNER` from any other aim.
            self.intent.aim = self.at.moved_by(way * (STEP + CUT_CORNER));
            (journey.hugs_corner, journey.stalls) = (false, journey.stalls + 1);
            (journey.progress, self.intent.queues) = (self.progress(WALK_PERIOD), false);
            self.stay(Activity::Journey(journey));
        }
    }

    /// Whether the walker is beside a wall, and touches a few bodies that it may push past.
    fn is_wedged(&self, neighbours: &dyn Neighbours) -> bool {
        let (sim, params, cell) = (self.sim, self.params, self.footing.cell(self.at));
        if self.footing.walls.box_is_floor(cell - 1, cell + 1) {
            return false;
        }
        let (range, mut bodies) = (params.radius + sim.kinds.widest_radius(), 0);
        neighbours.near(self.at, range, KindSet::ALL, &mut |other, at| {
            let kind = sim.population.kind_of(other);
            let (radius, layer, blocks) = kind.map_or((Players::RADIUS, 0, false), |kind| {
                let it = &sim.kinds[kind];
                (
                    it.radius,
                    it.layer,
                    it.blocks && !params.allies.contains(Some(kind)),
                )
            });
            let touches = layer == params.layer && self.distance_to(at) < params.radius + radius;
            if touches && other != TargetKey::monster(self.slot()) {
                bodies += if blocks { MOST_BODIES + 1 } else { 1 };
            }
        });
        (1..=MOST_BODIES).contains(&bodies)
    }
}
