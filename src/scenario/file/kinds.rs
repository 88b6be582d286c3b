//! The `[kind.NAME]` tables.

use std::collections::BTreeMap;

use super::read::{Table, unknown};
use super::tree::Node;
use crate::model::kind::PLAYERS;
use crate::{Guess, Kind, Personality, Pursuit, Result, limits};

/// A key of a kind: how to read it, and how to show its value.
struct Key {
    name: &'static str,
    read: fn(&mut Kind, &Node) -> Result<()>,
    show: fn(&Kind) -> String,
}

macro_rules! keys {
    ($($read:expr => $($field:ident)+;)+) => {
        &[$($(Key {
            name: stringify!($field),
            read: |kind, node| $read(node).map(|value| kind.$field = value),
            show: |kind| format!("{:?}", kind.$field),
        }),+),+]
    };
}

const KEYS: &[Key] = keys! {
    personality => personality;
    Node::flag => roams surround leaves_trail returns;
    number => fov sight smell hearing walk_speed run_speed turn_rate radius feeler flee_feeler;
    number => reach cooldown look_time patrol_range flee_distance distress_time;
    number => shares_alert keep_distance swarms leash touch loyalty mass;
    pursuit => pursuit;
    guess => guess;
    faction => faction;
    factions => hunts fears;
};

/// [`Kind::validate`] checks the range.
fn number(node: &Node) -> Result<f32> {
    Ok(node.any_number()? as f32)
}

fn personality(node: &Node) -> Result<Personality> {
    use Personality::{Aggressive, Shy};
    node.choice([("aggressive", Aggressive), ("shy", Shy)])
}

fn pursuit(node: &Node) -> Result<Pursuit> {
    use Pursuit::{AlertLevel, LastDetected};
    node.choice([("last-detected", LastDetected), ("alert-level", AlertLevel)])
}

fn guess(node: &Node) -> Result<Guess> {
    node.choice([
        ("nearest", Guess::Nearest),
        ("extrapolate", Guess::Extrapolate),
        ("none", Guess::None),
    ])
}

fn faction(node: &Node) -> Result<String> {
    node.text().map(String::from)
}

fn factions(node: &Node) -> Result<Option<Vec<String>>> {
    node.names().map(Some)
}

fn built_in() -> [Kind; 3] {
    [Kind::skeleton(), Kind::imp(), Kind::archer()]
}

/// The keys in which a kind differs from the built-in skeleton, with their values.
pub fn differences(kind: &Kind) -> impl Iterator<Item = (&'static str, String)> {
    let skeleton = Kind::skeleton();
    KEYS.iter().filter_map(move |key| {
        let value = (key.show)(kind);
        (value != (key.show)(&skeleton)).then_some((key.name, value))
    })
}

/// The built-in kinds as the file changes them, and then its own kinds, by name.
pub fn read(node: Option<&Node>) -> Result<Vec<Kind>> {
    let Some(node) = node else {
        return Ok(built_in().into());
    };
    let (built_in, tables) = (built_in(), node.entries()?);
    let mut names: Vec<&str> = built_in.iter().map(|kind| kind.name.as_str()).collect();
    for (name, table) in tables {
        if !names.contains(&name.as_str()) {
            names.push(name);
        }
        if names.len() > limits::KINDS {
            return Err(table.citation.error(format_args!(
                "too many kinds: the limit is {}, the three built-in ones included",
                limits::KINDS
            )));
        }
    }
    let reader = Reader { tables, names };
    let kinds = reader.names.iter().map(|name| reader.kind(name, 0));
    let kinds = kinds.collect::<Result<Vec<_>>>()?;
    check_factions(&kinds, tables)?;
    Ok(kinds)
}

struct Reader<'a> {
    tables: &'a BTreeMap<String, Node>,
    names: Vec<&'a str>,
}

impl Reader<'_> {
    /// `depth` counts the `like`s that led here.
    fn kind(&self, name: &str, depth: usize) -> Result<Kind> {
        let own = built_in().into_iter().find(|kind| kind.name == name);
        let Some(node) = self.tables.get(name) else {
            return Ok(own.expect("a name with no table is a built-in kind's"));
        };
        let known: Vec<&str> = KEYS.iter().map(|key| key.name).chain(["like"]).collect();
        let table = node.table(&known)?;
        let mut kind = match (table.get("like"), own) {
            (Some(like), Some(own)) if like.text()? == name => own,
            (Some(like), _) => self.model(like, depth)?,
            (None, Some(own)) => own,
            (None, None) => model_by_personality(name, node, &table)?,
        };
        for key in KEYS {
            if let Some(value) = table.get(key.name) {
                (key.read)(&mut kind, value)?;
            }
        }
        // A bad value that the file wrote is quoted as it was written. One may also be inherited.
        if let Some(bad) = kind.bad_value()
            && let Some(value) = node.find(bad.key)
        {
            return Err(value.citation.error(bad.problem));
        }
        kind.validate()
            .map_err(|error| node.citation.blame(error))?;
        Ok(kind.named(name))
    }

    fn model(&self, like: &Node, depth: usize) -> Result<Kind> {
        if depth > self.names.len() {
            let problem =
                "these kinds are like each other in a circle; base one on a built-in kind";
            return Err(like.citation.error(problem));
        }
        self.kind(self.names[like.one_of("kind", &self.names)?], depth + 1)
    }
}

/// A new kind with neither `like` nor `personality` is most likely a misspelt built-in one.
fn model_by_personality(name: &str, node: &Node, table: &Table) -> Result<Kind> {
    match table.read("personality", personality)? {
        Some(Personality::Aggressive) => Ok(Kind::skeleton()),
        Some(Personality::Shy) => Ok(Kind::imp()),
        None => {
            let built_in = built_in();
            let names = built_in.each_ref().map(|kind| kind.name.as_str());
            Err(node.citation.error(format_args!(
                "{}. To make a new kind, give it `like = \"skeleton\"`",
                unknown("kind", name, &names)
            )))
        }
    }
}

fn check_factions(kinds: &[Kind], tables: &BTreeMap<String, Node>) -> Result<()> {
    let mut known = vec![PLAYERS];
    for kind in kinds {
        if !known.contains(&kind.faction.as_str()) {
            known.push(&kind.faction);
        }
    }
    let lists = |table| ["hunts", "fears"].map(|key| Node::find(table, key));
    for list in tables.values().flat_map(lists).flatten() {
        let names = list.names()?;
        if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
            return Err(list.citation.error(unknown("faction", name, &known)));
        }
    }
    Ok(())
}
