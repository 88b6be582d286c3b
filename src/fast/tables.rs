//! The kinds' traits, turned sideways so that each lane can look up its own.

use glam::Vec2;

use super::audiences::Audiences;
use super::store::{COARSE_SHIFT, Identity, Wanted, running_stance};
use super::wall_reach::{NARROW, WallReach};
use crate::grid::{Points, TILE, TerrainId};
use crate::limits;
use crate::model::kind::Guess;
use crate::model::motion::{FASTEST_PUSHED, SKIN, circling_range, whole_speeds};
use crate::model::{KindParams, KindTable, NO_RANGE, Players, State};
use crate::rules::glancing::glance_range;
use crate::rules::listening::{calls_from_afar, should_listen};
use crate::sim::SimState;
use crate::simd::{Floats, Ints, Scalar, Simd, Table};

/// Whom each kind notices by one sense, and at what squared range.
#[derive(Clone, Debug)]
pub struct Interests {
    /// For each kind, a bit for each of the first 32 kinds that it attends to, and for the rest.
    pub kinds: [Table; 2],
    /// Whether there are more than 32 kinds.
    pub has_many_kinds: bool,
    /// The kinds that it does not attend to, as [`kind_bit`](super::store::Identity::kind_bit) reads them.
    pub ignored: Table,
    /// The longest range at which each kind attends to any monster, to players, and to either.
    pub monsters: Table,
    pub players: Table,
    pub longest: Table,
    pub any_monsters: bool,
    /// The longest range at which any kind attends to players, in units.
    pub player_reach: Option<i32>,
}

impl Interests {
    /// `range` is the squared range at which a seeker attends to a kind or, for `None`, to players.
    fn new(table: &KindTable, range: impl Fn(&KindParams, Option<u8>) -> f32) -> Self {
        let all = 0..table.iter().len() as u8;
        let monsters =
            |seeker| (all.clone().map(|other| range(seeker, Some(other)))).fold(NO_RANGE, f32::max);
        let players = |seeker| range(seeker, None);
        let bit = |seeker, other| u64::from(range(seeker, Some(other)) > 0.0) << other;
        let bits = |seeker| all.clone().map(|other| bit(seeker, other)).sum();
        let kinds: Vec<u64> = table.iter().map(bits).collect();
        let ints =
            |of: &dyn Fn(u64) -> u64| Table::of_ints(kinds.iter().map(|&bits| of(bits) as i32));
        let player_range = table.iter().map(players).fold(NO_RANGE, f32::max);
        Self {
            kinds: [ints(&|bits| bits), ints(&|bits| bits >> 32)],
            has_many_kinds: kinds.len() > 32,
            ignored: ints(&|bits| (!(bits | bits << 32)).reverse_bits()),
            monsters: Table::of_floats(table.iter().map(monsters)),
            players: Table::of_floats(table.iter().map(players)),
            longest: Table::of_floats(table.iter().map(|kind| monsters(kind).max(players(kind)))),
            any_monsters: kinds.iter().any(|&bits| bits != 0),
            // A range that is rounded to a float may take in a point a unit beyond it.
            player_reach: (player_range > 0.0).then(|| player_range.sqrt() as i32 + 2),
        }
    }
}

/// A [`Table`] for each trait that a kernel reads.
#[derive(Clone, Debug)]
pub struct Tables {
    pub sight: Interests,
    pub touch: Interests,
    pub hearsay: Interests,
    pub audiences: Audiences,
    /// A kind reads others' news if it listens to its allies, or extrapolates.
    pub news: Wanted,
    /// The longest ordinary step of the kinds that each kind looks for.
    pub subjects_step: Table,
    /// A bit for each state in which a kind listens.
    pub listening_states: Table,
    /// Negative for a kind whose allies [call from afar](calls_from_afar).
    pub is_called_from_afar: Table,
    /// The squared range at which a kind is heard.
    pub alert_range: Table,
    /// The squared range of a glance, and whether any kind sees monsters beyond its own.
    pub glance: Table,
    pub any_sees_far: bool,
    pub cone: Table,
    /// The cosine and the sine of half the field of view, made a little wider than it is.
    pub half_view: [Table; 2],
    /// The squared range at which a kind smells. It is read for one monster at a time.
    pub smell: [f32; limits::KINDS],
    pub leaves_trail: Table,
    pub any_leaves_trail: bool,
    pub radius: Table,
    /// Two bodies overlap only if their squared coarse distance is at most the sum of their spans.
    pub span: Table,
    /// The widest radius among the kinds that have been spawned, so that an unused kind widens no search.
    pub widest_radius: i32,
    /// The same among those that block, or 0 if none does.
    pub widest_blocker: i32,
    /// The narrowest radius among the kinds that have been spawned.
    pub narrowest_radius: i32,
    /// 1 for a kind that blocks.
    pub blocks: Table,
    /// `None` if all kinds are in the players' layer.
    pub layer: Option<Table>,
    /// The radius among the walls of its footing.
    pub core: Table,
    pub footing: Table,
    /// The first footing that crosses what a kind does, and so sees as it does.
    pub eyes: Table,
    /// A bit for each footing in those two tables, of the kinds that have been spawned.
    pub footings_in_use: u32,
    pub eyes_in_use: u32,
    /// How far a kind's cells are off the tiles, or `None` if no kind's are.
    shift: Option<Table>,
    /// The bits of each footing's speed on each terrain.
    pub terrain_speeds: Vec<i32>,
    /// `None` if all kinds have the same mass.
    pub mass: Option<Table>,
    pub running_stance: Table,
    /// The top speeds for walking and running, in whole units and as the kind has them.
    pub speeds: [Table; 2],
    pub exact_speeds: [Table; 2],
    pub turn: Table,
    pub feeler: Table,
    pub flee_feeler: Table,
    /// All ones if some kind has feelers too long for the quicker walk even when it does not flee.
    pub long_feelers: u32,
    /// What the longest feelers reach, of a monster that does not flee.
    pub feeler_reach: WallReach,
    /// What the widest body can touch in the longest step.
    pub body_reach: WallReach,
    /// The same for one that is knocked back or hastened.
    pub pushed_reach: WallReach,
    /// This and `keep_distance` are in whole units.
    pub reach: Table,
    pub keep_distance: Table,
    /// Nearer than this many rough steps, a surrounding monster circles.
    pub circling_range: Table,
}

impl Tables {
    pub fn new(sim: &SimState) -> Self {
        let (kinds, footings) = (&sim.kinds, &sim.map.footings);
        let mobility = |kind: &KindParams| footings[usize::from(kind.footing)].mobility;
        let shifts = || kinds.iter().map(|kind| mobility(kind).shift());
        let speeds = footings.iter().flat_map(|footing| footing.speeds);
        let floats = |of: fn(&KindParams) -> f32| Table::of_floats(kinds.iter().map(of));
        let ints = |of: fn(&KindParams) -> i32| Table::of_ints(kinds.iter().map(of));
        let most = |of: fn(&KindParams) -> f32| kinds.iter().map(of).fold(0.0, f32::max);
        let when = |holds: bool, range: f32| if holds { range } else { NO_RANGE };
        let subjects_step = |seeker: &KindParams| {
            let subjects = (kinds.iter().zip(0..)).filter(|it| seeker.detects.contains(Some(it.1)));
            subjects.map(|(kind, _)| kind.run).fold(0.0, f32::max)
        };
        Self {
            audiences: Audiences::new(kinds),
            news: Wanted {
                sightings: kinds.iter().any(|kind| kind.alert_range_squared > 0.0),
                velocities: kinds.iter().any(|kind| kind.guess == Guess::Extrapolate),
            },
            subjects_step: Table::of_floats(kinds.iter().map(subjects_step)),
            sight: Interests::new(kinds, |seeker, other| {
                when(seeker.detects.contains(other), seeker.sight_squared)
            }),
            touch: Interests::new(kinds, |seeker, other| {
                when(seeker.detects.contains(other), seeker.touch_squared)
            }),
            hearsay: Interests::new(kinds, |listener, teller| match teller {
                Some(kind) => when(
                    listener.allies.contains(teller),
                    kinds[kind].alert_range_squared,
                ),
                None => NO_RANGE,
            }),
            listening_states: ints(|kind| {
                let bit = |&state: &State| i32::from(should_listen(state, kind)) << state as i32;
                State::ALL.iter().map(bit).sum()
            }),
            is_called_from_afar: Table::of_ints(
                kinds
                    .iter()
                    .map(|kind| -i32::from(calls_from_afar(kinds, kind))),
            ),
            alert_range: floats(|kind| kind.alert_range_squared),
            glance: floats(glance_range),
            any_sees_far: (kinds.iter())
                .any(|kind| kind.detects.kinds != 0 && kind.sight_squared > glance_range(kind)),
            cone: floats(|kind| kind.cone),
            half_view: [
                floats(|kind| wide_view(kind).x),
                floats(|kind| wide_view(kind).y),
            ],
            smell: std::array::from_fn(|kind| {
                kinds
                    .iter()
                    .nth(kind)
                    .map_or(NO_RANGE, |kind| kind.smell_squared)
            }),
            leaves_trail: ints(|kind| kind.leaves_trail.into()),
            any_leaves_trail: kinds.iter().any(|kind| kind.leaves_trail),
            radius: floats(|kind| kind.radius),
            span: ints(|kind| span(kind.radius)),
            widest_radius: 0,
            widest_blocker: 0,
            narrowest_radius: i32::MAX,
            blocks: ints(|kind| kind.blocks.into()),
            layer: (kinds.iter().any(|kind| kind.layer != 0))
                .then(|| ints(|kind| kind.layer.into())),
            core: floats(|kind| kind.core),
            footing: ints(|kind| kind.footing.into()),
            eyes: Table::of_ints(kinds.iter().map(|kind| eyes(sim, kind))),
            footings_in_use: 0,
            eyes_in_use: 0,
            shift: (shifts().any(|shift| shift != 0)).then(|| Table::of_ints(shifts())),
            terrain_speeds: speeds.map(|speed| speed.to_bits() as i32).collect(),
            exact_speeds: [floats(|kind| kind.walk), floats(|kind| kind.run)],
            mass: (kinds.iter().any(|kind| kind.mass != kinds[0].mass))
                .then(|| floats(|kind| kind.mass)),
            running_stance: ints(running_stance),
            speeds: [
                ints(|kind| whole_speeds(kind, 1.0)[0].into()),
                ints(|kind| whole_speeds(kind, 1.0)[1].into()),
            ],
            turn: ints(|kind| kind.turn),
            feeler: floats(|kind| kind.feeler),
            flee_feeler: floats(|kind| kind.flee_feeler),
            long_feelers: if most(|kind| kind.feeler) > NARROW {
                u32::MAX
            } else {
                0
            },
            feeler_reach: WallReach::new(most(|kind| kind.feeler)),
            body_reach: WallReach::new(body_reach(most(|kind| kind.core + kind.run))),
            pushed_reach: WallReach::new(body_reach(FASTEST_PUSHED + most(|kind| kind.core))),
            reach: ints(|kind| kind.reach as i32),
            keep_distance: ints(|kind| kind.keep_distance as i32),
            circling_range: ints(circling_range),
        }
    }

    /// Notes that the world has a monster of this kind.
    #[inline]
    pub fn admit(&mut self, kind: u8) {
        let [eyes, footing, blocks, radius] =
            [&self.eyes, &self.footing, &self.blocks, &self.radius]
                .map(|table| table.ints(Scalar.ints(kind.into())).sum());
        let radius = f32::from_bits(radius as u32) as i32;
        self.widest_radius = self.widest_radius.max(radius);
        self.widest_blocker = self.widest_blocker.max(radius * blocks);
        self.narrowest_radius = self.narrowest_radius.min(radius);
        self.footings_in_use |= 1 << footing;
        self.eyes_in_use |= 1 << eyes;
    }

    /// The lane twin of [`Footing::to_cells`](crate::sim::Footing::to_cells).
    #[inline(always)]
    pub fn to_cells<S: Simd>(&self, at: Points<S>, identities: Identity<Ints<S>>) -> Points<S> {
        let Some(shift) = &self.shift else {
            return at;
        };
        let shift = shift.ints(identities.kinds());
        Points::new(at.x - shift, at.y - shift)
    }

    /// Each kind's share of its pace, on the terrain with this index.
    #[inline(always)]
    pub fn terrain_speed<S: Simd>(&self, kinds: Ints<S>, terrains: Ints<S>) -> Floats<S> {
        let entry = self.footing.ints(kinds) * TerrainId::COUNT as i32 + terrains;
        entry.gather(&self.terrain_speeds).as_floats()
    }

    /// How near two bodies must be to push each other. It is 0 if they are in different layers.
    #[inline(always)]
    pub fn radii<S: Simd>(&self, own: Ints<S>, other: Ints<S>) -> Floats<S> {
        let radii = self.radius.floats(own) + self.radius.floats(other);
        match &self.layer {
            Some(layer) => radii.only(layer.ints(own).eq(layer.ints(other))),
            None => radii,
        }
    }

    /// [`Self::radii`] for a body and a player.
    #[inline(always)]
    pub fn radii_with_players<S: Simd>(&self, own: Ints<S>) -> Floats<S> {
        let radii = self.radius.floats(own) + Players::RADIUS;
        match &self.layer {
            Some(layer) => radii.only(layer.ints(own).eq(0)),
            None => radii,
        }
    }
}

fn eyes(sim: &SimState, kind: &KindParams) -> i32 {
    let mobilities = sim.kinds.mobilities();
    let crosses = mobilities[usize::from(kind.footing)].crosses;
    let first = mobilities.iter().position(|it| it.crosses == crosses);
    first.unwrap_or_default() as i32
}

/// A body that can reach the far side of its tile is stopped by any wall along that side.
fn body_reach(radius_and_step: f32) -> f32 {
    let reach = radius_and_step + 2.0 * SKIN;
    if reach < TILE as f32 / 2.0 {
        reach
    } else {
        TILE as f32
    }
}

/// A body's part of the squared coarse distance at which two may touch: `(a + b)²` is at most
/// `2a² + 2b²`. The two added steps cover rounding.
pub fn span(radius: f32) -> i32 {
    2 * ((radius as i32 >> COARSE_SHIFT) + 2).pow(2)
}

/// Half a kind's field of view, turned outward by more than any rounding.
fn wide_view(kind: &KindParams) -> Vec2 {
    let wider = kind.half_view + kind.half_view.perp() * 0.003;
    if wider.y > 0.0 { wider } else { Vec2::NEG_X }
}
