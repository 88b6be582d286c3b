//! The `[kind.NAME]` tables.

use std::collections::BTreeMap;

use super::read::{Table, unknown};
use super::terrains;
use super::tree::Node;
use crate::model::keys::{Domain, Field, Key, Value};
use crate::model::kind::{KIND_KEYS, PLAYERS};
use crate::model::{KindTable, TerrainTable};
use crate::{Kind, Personality, Result, Terrain, limits};

/// A value of a key's type. [`Kind::validate`] checks its range.
fn value(node: &Node, domain: Domain) -> Result<Value> {
    Ok(match domain {
        Domain::Flag => Value::Flag(node.flag()?),
        Domain::Number(..) => Value::Number(node.any_number()? as f32),
        Domain::Choice(words) => Value::Word(words[node.one_of("value", words)?].into()),
        Domain::Faction => Value::Word(node.text()?.into()),
        Domain::Factions | Domain::Terrains => Value::Words(Some(node.names()?)),
        Domain::Byte => match Value::Number(node.any_number()? as f32) {
            byte if u8::from_value(byte.clone()).is_some() => byte,
            _ => return Err(node.citation.error("must be a whole number from 0 to 255")),
        },
        Domain::ByTerrain(..) => {
            let mut table = BTreeMap::new();
            for (name, node) in node.entries()? {
                table.insert(name.clone(), node.any_number()? as f32);
            }
            Value::Table(table)
        }
    })
}

/// Sets the keys that a table has.
pub fn set_keys<T>(owner: &mut T, keys: &[Key<T>], table: &Node) -> Result<()> {
    for key in keys {
        if let Some(node) = table.find(key.name) {
            (key.set)(owner, value(node, key.domain)?).expect("a key's domain fits its type");
        }
    }
    Ok(())
}

fn built_in() -> [Kind; 3] {
    [Kind::skeleton(), Kind::imp(), Kind::archer()]
}

/// The built-in kinds as the file changes them, and then its own kinds, by name.
pub fn read(node: Option<&Node>, terrains: &[Terrain]) -> Result<Vec<Kind>> {
    let Some(tables) = node else {
        return Ok(built_in().into());
    };
    let built_in = built_in();
    let mut names: Vec<&str> = built_in.iter().map(|kind| kind.name.as_str()).collect();
    for (name, table) in tables.entries()? {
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
    check_names(&kinds, terrains, tables)?;
    check_together(&kinds, terrains, tables)?;
    Ok(kinds)
}

struct Reader<'a> {
    tables: &'a Node,
    names: Vec<&'a str>,
}

impl Reader<'_> {
    /// `depth` counts the `like`s that led here.
    fn kind(&self, name: &str, depth: usize) -> Result<Kind> {
        let own = built_in().into_iter().find(|kind| kind.name == name);
        let Some(node) = self.tables.find(name) else {
            return Ok(own.expect("a name with no table is a built-in kind's"));
        };
        let known: Vec<&str> = KIND_KEYS
            .iter()
            .map(|key| key.name)
            .chain(["like"])
            .collect();
        let table = node.table(&known)?;
        let mut kind = match (table.get("like"), own) {
            (Some(like), Some(own)) if like.text()? == name => own,
            (Some(like), _) => self.model(like, depth)?,
            (None, Some(own)) => own,
            (None, None) => model_by_personality(name, node, &table)?,
        };
        set_keys(&mut kind, KIND_KEYS, node)?;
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
    let personality = table.read("personality", |node| value(node, Personality::CHOICE))?;
    match personality.and_then(Personality::from_value) {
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

/// Refuses a faction or a terrain that does not exist, where it is written.
fn check_names(kinds: &[Kind], terrains: &[Terrain], tables: &Node) -> Result<()> {
    let (mut factions, terrains) = (vec![PLAYERS], terrains::names(terrains));
    for kind in kinds {
        if !factions.contains(&kind.faction.as_str()) {
            factions.push(&kind.faction);
        }
    }
    for (_, table) in tables.entries()? {
        for (key, node) in (KIND_KEYS.iter()).filter_map(|key| Some((key, table.find(key.name)?))) {
            let (sort, known, names) = match key.domain {
                Domain::Factions => ("faction", &factions, node.names()?),
                Domain::Terrains => ("terrain", &terrains, node.names()?),
                Domain::ByTerrain(..) => {
                    let names = node.entries()?.into_iter().map(|(name, _)| name.clone());
                    ("terrain", &terrains, names.collect())
                }
                _ => continue,
            };
            if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
                return Err(node.citation.error(unknown(sort, name, known)));
            }
        }
    }
    Ok(())
}

/// Finds what a world would refuse, such as too many ways of moving, and the line of the kind that
/// the refusal names.
fn check_together(kinds: &[Kind], terrains: &[Terrain], tables: &Node) -> Result<()> {
    let Err(error) = KindTable::new(kinds, &TerrainTable::new(terrains)?) else {
        return Ok(());
    };
    let is_named = |kind: &&Kind| (error.to_string()).starts_with(&format!("kind {:?}", kind.name));
    let table = (kinds.iter().find(is_named)).and_then(|kind| tables.find(&kind.name));
    Err(table.unwrap_or(tables).citation.locate(error))
}
