//! What a scenario places by hand: `[[monster]]`, `[[player]]`, `[[door]]`, `[[noise]]` and `[[command]]`.

use super::commands::Written;
use super::map::{require_floor, require_on_map};
use super::read::Table;
use super::tree::{Citation, Node};
use crate::base::ColdSort;
use crate::grid::{Point, Walls};
use crate::scenario::commands::Directive;
use crate::scenario::script::{Action, Cue, Path};
use crate::{Result, World, limits};

/// Turns that make sense in degrees, with room for a few whole circles.
const FACINGS: std::ops::RangeInclusive<f64> = -3_600.0..=3_600.0;

/// The monsters, players and cues of a scenario, each in the file's order.
#[derive(Clone, Debug)]
pub struct Scene {
    pub monsters: Vec<Placed>,
    pub players: Vec<Path>,
    /// The doors and then the noises, each with its `at`.
    cues: Vec<(Cue, Citation)>,
    pub commands: Vec<Written>,
}

/// One `[[monster]]`.
#[derive(Clone, Debug)]
pub struct Placed {
    /// An index into the scenario's kinds.
    pub kind: usize,
    pub at: Point,
    pub facing: f64,
    pub round: Vec<(Point, Citation)>,
    /// Of `at`.
    pub citation: Citation,
}

impl Placed {
    /// Refuses a place that stops its kind.
    pub fn check(&self, world: &World) -> Result<()> {
        let (crosses, walls) = (world.footing(self.kind).mobility.crosses, world.walls());
        let check =
            |at: Point, citation| match crosses.contains(world.terrain(at.tile().x, at.tile().y)) {
                true => require_on_map(walls, at.tile(), citation),
                false => require_floor(walls, at.tile(), citation),
            };
        check(self.at, &self.citation)?;
        (self.round.iter()).try_for_each(|(stop, citation)| check(*stop, citation))
    }
}

impl Scene {
    pub(super) fn read(root: &Table, kinds: &[&str]) -> Result<Self> {
        let mut cues = root.each("door", door)?;
        cues.extend(root.each("noise", noise)?);
        Ok(Self {
            monsters: root.each("monster", |node| monster(node, kinds))?,
            players: root.each("player", player)?,
            cues,
            commands: root.each("command", |node| Written::read(node, kinds))?,
        })
    }

    /// The commands in the order that they are given.
    pub fn directives(&self) -> Vec<Directive> {
        let mut all = Vec::from_iter(self.commands.iter().map(|it| it.directive.clone()));
        all.cold_sort_by_key(|directive| directive.tick);
        all
    }

    /// The cues in the order that they happen, if each is on the map.
    pub fn cues(&self, walls: &Walls) -> Result<Vec<Cue>> {
        let mut cues = Vec::with_capacity(self.cues.len());
        for (cue, citation) in &self.cues {
            require_on_map(walls, cue.at.tile(), citation)?;
            cues.push(*cue);
        }
        cues.cold_sort_by_key(|cue| cue.tick);
        Ok(cues)
    }
}

fn monster(node: &Node, kinds: &[&str]) -> Result<Placed> {
    let table = node.table(&["kind", "at", "facing", "round"])?;
    let at = table.require("at", "[2.5, 1.5]")?;
    let facing = table.read("facing", |node| node.number(FACINGS))?;
    Ok(Placed {
        kind: table
            .require("kind", "\"skeleton\"")?
            .one_of("kind", kinds)?,
        at: at.point()?,
        facing: facing.unwrap_or(0.0),
        round: table.read("round", round)?.unwrap_or_default(),
        citation: at.citation.clone(),
    })
}

fn round(node: &Node) -> Result<Vec<(Point, Citation)>> {
    let (stops, limit) = (node.list()?, limits::ROUND_STOPS);
    if stops.len() > limit {
        return Err((node.citation).error(format_args!("a round has at most {limit} stops")));
    }
    let stop = |stop: &Node| {
        let [x, y] = stop.tuple("[x, y], in a list such as [[2.5, 1.5], [9.5, 1.5]]")?;
        Ok((stop.point_of(x, y)?, stop.citation.clone()))
    };
    stops.iter().map(stop).collect()
}

fn player(node: &Node) -> Result<Path> {
    let path = node.table(&["path"])?.require("path", "[[0, 6.5, 1.5]]")?;
    let mut keys: Vec<(u32, Point)> = Vec::new();
    for key in path.list()? {
        let [tick, x, y] = key.tuple("[tick, x, y], in a list such as [[0, 6.5, 1.5]]")?;
        let tick = tick.whole(limits::TICKS)?;
        if let Some((previous, _)) = keys.last().filter(|(previous, _)| *previous >= tick) {
            return Err(key.citation.error(format_args!(
                "its tick must be later than the one before it, {previous}"
            )));
        }
        keys.push((tick, key.point_of(x, y)?));
    }
    Path::new(keys).ok_or_else(|| path.citation.error("needs at least one [tick, x, y]"))
}

fn door(node: &Node) -> Result<(Cue, Citation)> {
    let table = node.table(&["tick", "at", "closed"])?;
    let closed = table.require("closed", "true")?.flag()?;
    cue(&table, Action::Door { closed })
}

fn noise(node: &Node) -> Result<(Cue, Citation)> {
    let table = node.table(&["tick", "at", "loudness"])?;
    let loudness = table.require("loudness", "12")?;
    let loudness = loudness.number(0.0..=limits::RANGE.into())? as f32;
    cue(&table, Action::Noise { loudness })
}

fn cue(table: &Table, action: Action) -> Result<(Cue, Citation)> {
    let place = table.require("at", "[4, 1]")?;
    let tick = table.require("tick", "120")?.whole(limits::TICKS)?;
    let at = place.point()?;
    Ok((Cue { tick, at, action }, place.citation.clone()))
}
