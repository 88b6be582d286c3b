//! The key `map.spawns`: the level's own markers, as monsters and bots.

use std::collections::BTreeMap;

use super::read::unknown;
use super::tree::{Citation, Node};
use crate::base::ColdSort;
use crate::grid::{Point, TilePos};
use crate::{Kind, Level, Marker, Result};

const PLAYER: &str = "player";
/// How many tiles a marker is moved to reach floor. Pictures overhang walls, and shapes are rounded.
const REACH: i32 = 2;

/// What becomes of the markers of one name, class or layer.
#[derive(Clone, Debug)]
pub struct Rule {
    pub key: String,
    /// An index into the scenario's kinds, or `None` for a bot.
    kind: Option<usize>,
    citation: Citation,
}

/// What the rules make of one level, in the order of its markers.
#[derive(Default)]
pub struct Spawns {
    /// Each with an index into the scenario's kinds.
    pub monsters: Vec<(usize, Point)>,
    pub bots: Vec<Point>,
    pub warning: Option<String>,
}

pub(super) fn read(node: &Node, kinds: &[&str]) -> Result<Vec<Rule>> {
    let known = [kinds, &[PLAYER]].concat();
    let rule = |(key, node): (&String, &Node)| {
        let index = node.one_of("kind", &known)?;
        if known[index] == PLAYER && index < kinds.len() {
            let problem = "`player` stands for a bot here, and is also a kind: rename the kind";
            return Err(node.citation.error(problem));
        }
        Ok(Rule {
            key: key.clone(),
            kind: Some(index).filter(|index| *index < kinds.len()),
            citation: node.citation.clone(),
        })
    };
    node.entries()?.into_iter().map(rule).collect()
}

impl Spawns {
    /// A rule for a marker's name counts before one for its class, its values and last its layer.
    pub fn of(rules: &[Rule], level: &Level, kinds: &[Kind]) -> Result<Self> {
        let (mut spawns, mut moved) = (Self::default(), 0);
        let all = level.markers().iter().flat_map(labels);
        let mut labels_in_use = Vec::from_iter(all.filter(|_| !rules.is_empty()));
        labels_in_use.cold_sort();
        labels_in_use.dedup();
        let mut by_label = BTreeMap::new();
        for rule in rules {
            by_label.extend(
                rule.labels(&labels_in_use)?
                    .into_iter()
                    .map(|it| (it, rule)),
            );
        }
        for marker in level.markers() {
            let Some(rule) = labels(marker).find_map(|label| by_label.get(label)) else {
                continue;
            };
            let crosses = rule.kind.map_or(&[][..], |kind| &kinds[kind].crosses);
            let at = rule.place(marker, level, crosses, &mut moved)?;
            match rule.kind {
                Some(kind) => spawns.monsters.push((kind, at)),
                None => spawns.bots.push(at),
            }
        }
        spawns.warning = (moved > 0).then(|| {
            format!("map.spawns: markers in walls or water are moved to the nearest floor: {moved}")
        });
        Ok(spawns)
    }
}

impl Rule {
    /// The labels that its key means. Case counts only if one has the key's, as `m` and `M` may differ.
    fn labels<'a>(&self, in_use: &[&'a str]) -> Result<Vec<&'a str>> {
        const MOST_LISTED: usize = 40;
        if let Ok(exact) = in_use.binary_search(&&*self.key) {
            return Ok(vec![in_use[exact]]);
        }
        let key = self.key.to_lowercase();
        let is_meant = |label: &&str| key.len() > 1 && label.to_lowercase() == key;
        let meant: Vec<_> = in_use.iter().copied().filter(is_meant).collect();
        let known: Vec<_> = in_use.iter().copied().take(MOST_LISTED).collect();
        match (meant.is_empty(), known.is_empty()) {
            (false, _) => Ok(meant),
            (_, false) => Err(self.citation.error(unknown("marker", &self.key, &known))),
            (_, true) => Err(self.citation.error(
                "the level has no markers: they are Tiled objects, LDtk entities or letters in text",
            )),
        }
    }

    fn place(
        &self,
        marker: &Marker,
        level: &Level,
        crosses: &[String],
        moved: &mut usize,
    ) -> Result<Point> {
        let at = Point::from_tiles(marker.position.as_dvec2().into()).ok();
        let is_open = |tile: TilePos| {
            let is_crossed = crosses.iter().any(|it| it == level.terrain(tile.x, tile.y));
            !level.walls.is_wall(tile) || is_crossed && level.walls.contains(tile)
        };
        if let Some(at) = at.filter(|at| is_open(at.tile())) {
            return Ok(at);
        }
        *moved += 1;
        let floor = at.and_then(|at| level.walls.nearest_floor(at, REACH));
        floor.map(|it| Point::centre(it.tile())).ok_or_else(|| {
            self.citation.error(format_args!(
                "the marker {:?} at {} has no floor within {REACH} tiles: \
                 move it, or see with `hordekeep map` how the walls were read",
                marker.name, marker.position
            ))
        })
    }
}

fn labels(marker: &Marker) -> impl Iterator<Item = &str> {
    let labels = [&marker.name, &marker.class].into_iter();
    let labels = labels.chain(&marker.values).chain([&marker.layer]);
    labels.map(String::as_str).filter(|label| !label.is_empty())
}
