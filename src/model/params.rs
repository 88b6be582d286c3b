//! Kinds as the engines read them: in units and ticks, with factions resolved to bit masks.

use std::ops::{Deref, Index};

use glam::Vec2;

use crate::base::ColdSort;
use crate::grid::{Point, TILE, TerrainId, TerrainSet, angle};
use crate::model::kind::{ConvertedKind, Kind, PLAYERS, Personality};
use crate::model::motion::SPEED_CLASSES;
use crate::model::{Mobility, Players, TerrainTable};
use crate::{Error, Result, limits};

/// Ticks in a simulated second.
pub const TICKS_PER_SECOND: u32 = 60;

/// A squared range that nothing is within.
pub const NO_RANGE: f32 = -1.0;
/// Keeps the edge of a field of view inside it, whatever the rounding.
const CONE_SLACK: f32 = 2e-6;
/// Just short of the limit, so that rounding never takes a feeler a third tile away.
const LONGEST_FEELER: f32 = limits::FEELER * 0.9999;

/// The whole number of ticks nearest to a time.
pub fn ticks(seconds: f32) -> u32 {
    (seconds * TICKS_PER_SECOND as f32).round() as u32
}

/// A length in tiles, as units.
pub fn units(tiles: f32) -> f32 {
    tiles * TILE as f32
}

/// A length in tiles, rounded up to whole units.
pub fn whole_units(tiles: f32) -> f32 {
    units(tiles).ceil()
}

/// The length of a feeler in tiles, as units.
pub fn feeler_units(tiles: f32) -> f32 {
    units(tiles.min(LONGEST_FEELER))
}

/// A set of kinds, and perhaps the players.
#[derive(Clone, Copy, Debug, Default)]
pub struct KindSet {
    pub players: bool,
    pub kinds: u64,
}

impl KindSet {
    pub const PLAYERS: Self = Self {
        players: true,
        kinds: 0,
    };
    pub const ALL: Self = Self {
        players: true,
        kinds: u64::MAX,
    };

    /// Whether it holds this kind or, for `None`, the players.
    #[inline]
    pub fn contains(self, kind: Option<u8>) -> bool {
        kind.map_or(self.players, |kind| self.kinds >> kind & 1 == 1)
    }
}

/// One kind. Lengths are in units, speeds in units a tick, and times in ticks.
///
/// It dereferences to the keys as their table converts them. Its own fields are derived from those.
#[derive(Clone, Debug)]
pub struct KindParams {
    keys: ConvertedKind,
    pub shy: bool,
    pub sight_squared: f32,
    pub smell_squared: f32,
    pub touch_squared: f32,
    pub alert_range_squared: f32,
    /// The cosine and sine of half the field of view.
    pub half_view: Vec2,
    /// See [`Self::in_view`].
    pub cone: f32,
    pub walk: f32,
    pub run: f32,
    /// Steps of angle a tick.
    pub turn: i32,
    /// Higher for a quicker kind, and the same for kinds that run about as fast.
    pub speed_class: i32,
    /// The kinds of its own faction.
    pub allies: KindSet,
    pub fears: KindSet,
    /// Those that it hunts or fears.
    pub detects: KindSet,
    /// The place of its way of moving in [`KindTable::mobilities`], and so of its footing in the map.
    pub footing: u8,
    /// Its radius among the walls of its footing, which is under half a tile.
    pub core: f32,
    /// For each terrain that it breaks, how many tiles further a tile of it counts.
    pub breaks: [Option<f32>; TerrainId::COUNT],
    pub raids: TerrainSet,
}

impl Deref for KindParams {
    type Target = ConvertedKind;
    #[inline]
    fn deref(&self) -> &ConvertedKind {
        &self.keys
    }
}

impl KindParams {
    fn new(kind: &Kind, allies: KindSet, hunts: KindSet, fears: KindSet) -> Self {
        let per_tick = |tiles: f32| units(tiles) / TICKS_PER_SECOND as f32;
        let range_squared = |tiles: f32| {
            if tiles > 0.0 {
                units(tiles) * units(tiles)
            } else {
                NO_RANGE
            }
        };
        let half_view = half_view(kind.fov);
        let turn = kind.turn_rate / TICKS_PER_SECOND as f32 / 360.0 * angle::TURN as f32;
        let mut keys = kind.convert();
        let has_quarry = hunts.players & !fears.players || hunts.kinds & !fears.kinds != 0;
        if !has_quarry && kind.raids.is_empty() {
            keys.swarms = 0.0;
        }
        Self {
            keys,
            shy: kind.personality == Personality::Shy,
            sight_squared: range_squared(kind.sight),
            smell_squared: range_squared(kind.smell),
            touch_squared: range_squared(kind.touch),
            alert_range_squared: range_squared(kind.shares_alert),
            half_view,
            cone: half_view.x * half_view.x.abs() - CONE_SLACK,
            walk: per_tick(kind.walk_speed.min(kind.run_speed)),
            // Just short of the limit, so that rounding never takes a step past it.
            run: per_tick(kind.run_speed) * 0.999_99,
            turn: (turn as i32).min(angle::TURN / 2),
            speed_class: 0,
            allies,
            fears,
            detects: KindSet {
                players: hunts.players | fears.players,
                kinds: hunts.kinds | fears.kinds,
            },
            footing: 0,
            core: 0.0,
            breaks: [None; TerrainId::COUNT],
            raids: TerrainSet::default(),
        }
    }

    /// Resolves the keys that name terrains. Its way of moving is added to the list, if it is new.
    fn stand_on(
        &mut self,
        kind: &Kind,
        terrains: &TerrainTable,
        mobilities: &mut Vec<Mobility>,
    ) -> Result<()> {
        let set = |key: &str, names| terrains.set(names).map_err(|error| error.at(key));
        self.raids = set("raids", &kind.raids)?;
        for (name, &tiles) in &kind.breaks {
            let terrain = terrains.id(name).map_err(|error| error.at("breaks"))?;
            self.breaks[terrain.index()] = Some(tiles);
        }
        let mobility = Mobility::new(set("crosses", &kind.crosses)?, self.radius);
        let known = mobilities.iter().position(|other| *other == mobility);
        if known.is_none() && mobilities.len() == limits::FOOTINGS {
            return Err(Error::invalid(format!(
                "too many ways of moving: a world has at most {}, the plain one included. Give it the \
                 `crosses` of another kind, and a radius that rounds up to the same half tile",
                limits::FOOTINGS
            )));
        }
        self.footing = known.unwrap_or(mobilities.len()) as u8;
        self.core = mobility.core(self.radius);
        mobilities.extend(known.is_none().then_some(mobility));
        Ok(())
    }

    /// Those that it hunts, and does not fear.
    pub fn hunts(&self) -> KindSet {
        KindSet {
            players: self.detects.players & !self.fears.players,
            kinds: self.detects.kinds & !self.fears.kinds,
        }
    }

    /// Whether its monsters each keep a [`Post`](crate::model::Post).
    pub fn keeps_post(&self) -> bool {
        self.returns || self.leash > 0.0
    }

    /// Whether `offset` is in the field of view of a monster that faces along the unit `gaze`.
    /// Both sides of `along >= cos * length` are squared, keeping their signs.
    #[inline]
    pub fn in_view(&self, gaze: Vec2, offset: Vec2) -> bool {
        let along = offset.dot(gaze);
        self.cone * offset.length_squared() <= along * along.abs()
    }

    /// If a monster at `from` could touch or see someone at `to`, the tiles that must not lie between:
    /// the `solid` ones or the `opaque`. `gaze` is as for [`Self::in_view`].
    #[inline]
    pub fn hidden_by<T>(
        &self,
        [solid, opaque]: [T; 2],
        [from, to]: [Point; 2],
        gaze: impl FnOnce() -> Vec2,
    ) -> Option<T> {
        let distance = from.distance_squared(to);
        if distance <= self.touch_squared {
            return Some(solid);
        }
        (distance <= self.sight_squared && self.in_view(gaze(), from.offset_to(to)))
            .then_some(opaque)
    }
}

/// The cosine and sine of half an angle in degrees, by a series that every platform rounds alike.
fn half_view(fov: f32) -> Vec2 {
    let x = f64::from(fov) * std::f64::consts::PI / 360.0;
    let (mut sum, mut term) = (glam::DVec2::ZERO, glam::DVec2::X);
    for power in 1..32 {
        sum += term;
        term = term.perp() * (x / f64::from(power));
    }
    sum.as_vec2()
}

/// From the quickest down, a new class begins at each kind that is clearly slower than the last began.
fn class_by_speed(kinds: &mut [KindParams]) {
    const CLEARLY: f32 = 1.25;
    let mut kinds = Vec::from_iter(kinds);
    kinds.cold_sort_by(|a, b| b.run.total_cmp(&a.run));
    let (mut class, mut quickest) = (SPEED_CLASSES, f32::INFINITY);
    for kind in kinds {
        if kind.run * CLEARLY < quickest {
            (class, quickest) = ((class - 1).max(0), kind.run);
        }
        kind.speed_class = class;
    }
}

/// The kinds of one world.
#[derive(Clone, Debug)]
pub struct KindTable {
    kinds: Vec<KindParams>,
    mobilities: Vec<Mobility>,
    widest_radius: f32,
}

impl KindTable {
    pub fn new(kinds: &[Kind], terrains: &TerrainTable) -> Result<Self> {
        let (factions, mut mobilities) = (Factions::new(kinds)?, vec![Mobility::PLAIN]);
        let mut compile = |(index, kind): (usize, &Kind)| {
            if kinds[..index].iter().any(|other| other.name == kind.name) {
                return Err(Error::invalid("two kinds have this name"));
            }
            kind.validate()?;
            let (hunts, fears) = factions.enemies(kind)?;
            let allies = factions.members(std::slice::from_ref(&kind.faction))?;
            let mut params = KindParams::new(kind, allies, hunts, fears);
            params.stand_on(kind, terrains, &mut mobilities)?;
            Ok(params)
        };
        let named = |entry: (usize, &Kind)| {
            compile(entry).map_err(|error| error.at(format_args!("kind {:?}", entry.1.name)))
        };
        let mut kinds: Vec<_> = kinds.iter().enumerate().map(named).collect::<Result<_>>()?;
        class_by_speed(&mut kinds);
        let widest_radius = (kinds.iter().map(|kind| kind.radius)).fold(Players::RADIUS, f32::max);
        Ok(Self {
            kinds,
            mobilities,
            widest_radius,
        })
    }

    /// The ways in which the kinds move, each once. The first is the plain one, used or not.
    pub fn mobilities(&self) -> &[Mobility] {
        &self.mobilities
    }

    /// Of any body, a player's included.
    pub fn widest_radius(&self) -> f32 {
        self.widest_radius
    }

    pub fn iter(&self) -> std::slice::Iter<'_, KindParams> {
        self.kinds.iter()
    }
}

impl Index<u8> for KindTable {
    type Output = KindParams;
    #[inline]
    fn index(&self, kind: u8) -> &KindParams {
        &self.kinds[usize::from(kind)]
    }
}

struct Factions<'a> {
    kinds: &'a [Kind],
    names: Vec<&'a str>,
}

impl<'a> Factions<'a> {
    fn new(kinds: &'a [Kind]) -> Result<Self> {
        if !(1..=limits::KINDS).contains(&kinds.len()) {
            let (count, limit) = (kinds.len(), limits::KINDS);
            return Err(Error::invalid(format!(
                "{count} kinds: a world has from 1 to {limit}"
            )));
        }
        let mut names: Vec<_> = kinds
            .iter()
            .map(|kind| &*kind.faction)
            .chain([PLAYERS])
            .collect();
        names.cold_sort();
        names.dedup();
        if names.len() > limits::FACTIONS {
            let (count, limit) = (names.len(), limits::FACTIONS);
            return Err(Error::invalid(format!(
                "{count} factions: a world has at most {limit}, the players' included"
            )));
        }
        Ok(Self { kinds, names })
    }

    /// Whom a kind hunts, and whom it fears. A list that is given overrides a default.
    fn enemies(&self, kind: &Kind) -> Result<(KindSet, KindSet)> {
        let listed = |key: &str, list: &Option<Vec<String>>| {
            self.members(list.as_deref().unwrap_or_default())
                .map_err(|error| error.at(key))
        };
        let (mut hunts, mut fears) = (listed("hunts", &kind.hunts)?, listed("fears", &kind.fears)?);
        match kind.personality {
            Personality::Aggressive if kind.hunts.is_none() => hunts.players = !fears.players,
            Personality::Shy if kind.fears.is_none() => {
                fears.players = !hunts.players;
                fears.kinds =
                    self.mask(|kind| kind.personality == Personality::Aggressive) & !hunts.kinds;
            }
            _ => {}
        }
        Ok((hunts, fears))
    }

    fn members(&self, factions: &[String]) -> Result<KindSet> {
        if let Some(unknown) = factions
            .iter()
            .find(|name| !self.names.contains(&name.as_str()))
        {
            return Err(Error::invalid(format!(
                "no kind belongs to the faction {unknown:?}; the factions are {:?}",
                self.names
            )));
        }
        let players = factions.iter().any(|name| name == PLAYERS);
        Ok(KindSet {
            players,
            kinds: self.mask(|kind| factions.contains(&kind.faction)),
        })
    }

    fn mask(&self, chosen: impl Fn(&Kind) -> bool) -> u64 {
        self.kinds
            .iter()
            .rev()
            .fold(0, |mask, kind| mask << 1 | u64::from(chosen(kind)))
    }
}
