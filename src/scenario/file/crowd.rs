//! The `[crowd]` and `[churn]` tables.

use super::read::unknown;
use super::terrains;
use super::tree::{Citation, Node};
use crate::grid::{TerrainId, TerrainSet};
use crate::{Result, Terrain, limits};

const MOST_MONSTERS: u32 = limits::MONSTERS as u32;
/// A crowd of up to this many may be as dense as it likes.
const SMALL_CROWD: usize = 10_000;
const MOST_A_TILE: usize = 200;

/// Monsters and bots that are spread over the floor at random.
#[derive(Clone, Debug)]
pub struct Crowd {
    /// Unset, the floor decides.
    pub monsters: Option<u32>,
    /// Unset, the monsters decide.
    players: Option<u32>,
    monsters_per_player: u32,
    floor_per_monster: f64,
    /// Each kind's share, in the order of the kinds. They add up to 1.
    pub mix: Vec<f64>,
    /// Unset, it is the floor within any outer wall, with a warning if that is in parts.
    pub area: Option<Spread>,
    /// The kinds that start on some terrains only, each by its index.
    pub starts: Vec<(usize, TerrainSet)>,
    pub citation: Citation,
}

/// Which of the floor's connected areas a crowd is spread over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    All,
    Largest,
}

impl Crowd {
    pub(super) fn read(node: &Node, kinds: &[&str], terrains: &[Terrain]) -> Result<Self> {
        let table = node.table(&[
            "monsters",
            "mix",
            "players",
            "monsters_per_player",
            "floor_per_monster",
            "area",
            "starts",
        ])?;
        let count = |key, most| table.read(key, |node| node.whole(most));
        let floor = |node: &Node| node.number(0.01..=limits::DUNGEON_FLOOR as f64);
        let default_share = |kind: &&str| match *kind {
            "skeleton" => 0.8,
            "imp" => 0.2,
            _ => 0.0,
        };
        let mix = table.read("mix", |node| read_mix(node, kinds))?;
        let area = |node: &Node| node.choice([("all", Spread::All), ("largest", Spread::Largest)]);
        Ok(Self {
            monsters: count("monsters", MOST_MONSTERS)?,
            players: count("players", limits::PLAYERS as u32)?,
            monsters_per_player: count("monsters_per_player", u32::MAX)?.unwrap_or(200),
            floor_per_monster: table.read("floor_per_monster", floor)?.unwrap_or(8.0),
            mix: mix.unwrap_or_else(|| kinds.iter().map(default_share).collect()),
            area: table.read("area", area)?,
            starts: table
                .read("starts", |node| read_starts(node, kinds, terrains))?
                .unwrap_or_default(),
            citation: node.citation.clone(),
        })
    }

    /// The floor of a dungeon that suits this crowd, unless the crowd is to suit the floor.
    pub fn floor_wanted(&self) -> Result<Option<usize>> {
        let Some(monsters) = self.monsters.filter(|monsters| *monsters > 0) else {
            return Ok(None);
        };
        let floor = (f64::from(monsters) * self.floor_per_monster).ceil();
        if floor > limits::DUNGEON_FLOOR as f64 {
            return Err(self.citation.error(format_args!(
                "{monsters} monsters with floor_per_monster = {} need {floor} floor tiles, and \
                 the limit is {}",
                self.floor_per_monster,
                limits::DUNGEON_FLOOR
            )));
        }
        Ok(Some(floor as usize))
    }

    /// Refuses more monsters than [`largest_crowd`].
    pub fn require_room(&self, monsters: usize, floor_tiles: usize) -> Result<()> {
        let most = largest_crowd(floor_tiles);
        if monsters <= most {
            return Ok(());
        }
        Err(self.citation.error(format_args!(
            "{monsters} monsters on {floor_tiles} floor tiles is past the limit of {MOST_A_TILE} \
             a tile; use at most {most} monsters, or a map with at least {} floor tiles",
            monsters.div_ceil(MOST_A_TILE)
        )))
    }

    /// How many monsters and how many bots there are on this much floor.
    pub fn counts(&self, floor_tiles: usize) -> Result<(u32, u32)> {
        let suited = (floor_tiles as f64 / self.floor_per_monster).round() as u32;
        let monsters = self.monsters.unwrap_or(suited.clamp(1, MOST_MONSTERS));
        let bots = self.players.unwrap_or(match self.monsters_per_player {
            0 => 0,
            each => monsters.div_ceil(each),
        });
        if bots as usize > limits::PLAYERS {
            return Err(self.citation.error(format_args!(
                "monsters_per_player = {} makes {bots} players, and the limit is {}",
                self.monsters_per_player,
                limits::PLAYERS
            )));
        }
        Ok((monsters, bots))
    }
}

/// The largest crowd that this much floor may hold. Bodies in one spot are tested in pairs, so a
/// denser one would all but hang.
pub fn largest_crowd(floor_tiles: usize) -> usize {
    floor_tiles.saturating_mul(MOST_A_TILE).max(SMALL_CROWD)
}

/// The index of a name that `node` is keyed by, or holds.
fn place_among(known: &[&str], sort: &str, name: &str, node: &Node) -> Result<usize> {
    let index = known.iter().position(|other| *other == name);
    index.ok_or_else(|| node.citation.error(unknown(sort, name, known)))
}

fn read_starts(node: &Node, kinds: &[&str], own: &[Terrain]) -> Result<Vec<(usize, TerrainSet)>> {
    let terrains = terrains::names(own);
    let start = |(kind, node): (&String, &Node)| {
        let id = |name: &String| {
            Ok(TerrainId(
                place_among(&terrains, "terrain", name, node)? as u8
            ))
        };
        let set = node.names()?.iter().map(id).collect::<Result<_>>()?;
        Ok((place_among(kinds, "kind", kind, node)?, set))
    };
    node.entries()?.into_iter().map(start).collect()
}

fn read_mix(node: &Node, kinds: &[&str]) -> Result<Vec<f64>> {
    let mut weights = vec![0.0; kinds.len()];
    for (name, weight) in node.entries()? {
        weights[place_among(kinds, "kind", name, weight)?] =
            weight.number(0.0..=MOST_MONSTERS.into())?;
    }
    let total: f64 = weights.iter().sum();
    if total == 0.0 {
        return Err(node
            .citation
            .error("at least one kind needs a share above 0"));
    }
    Ok(weights.iter().map(|weight| weight / total).collect())
}

/// Changes that go on for as long as the scenario runs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Churn {
    /// The share of the crowd that is replaced on every tick.
    pub replace: f64,
    /// A door is toggled on every tick for each so many of the crowd; 0 toggles none.
    pub monsters_per_door: u32,
}

impl Churn {
    pub(super) fn read(node: &Node) -> Result<Self> {
        let table = node.table(&["replace", "monsters_per_door"])?;
        let replace = table.read("replace", |node| node.number(0.0..=1.0))?;
        let monsters_per_door = table.read("monsters_per_door", |node| node.whole(u32::MAX))?;
        Ok(Self {
            replace: replace.unwrap_or(0.0),
            monsters_per_door: monsters_per_door.unwrap_or(0),
        })
    }
}
