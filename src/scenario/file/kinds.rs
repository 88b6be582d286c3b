//! The `[kind.NAME]` tables.

use super::read::{Table, unknown};
use super::tree::Node;
use crate::model::keys::{Domain, Field, Value};
use crate::model::kind::{KIND_KEYS, PLAYERS};
use crate::{Kind, Personality, Result, limits};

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
            let entry =
                |(name, node): (&String, &Node)| Ok((name.clone(), node.any_number()? as f32));
            Value::Table(
                node.entries()?
                    .into_iter()
                    .map(entry)
                    .collect::<Result<_>>()?,
            )
        }
    })
}

fn built_in() -> [Kind; 3] {
    [Kind::skeleton(), Kind::imp(), Kind::archer()]
}

/// The built-in kinds as the file changes them, and then its own kinds, by name.
pub fn read(node: Option<&Node>) -> Result<Vec<Kind>> {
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
    check_factions(&kinds, tables)?;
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
        for key in KIND_KEYS {
            if let Some(node) = table.get(key.name) {
                (key.set)(&mut kind, value(node, key.domain)?)
                    .expect("a key's domain fits its type");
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

fn check_factions(kinds: &[Kind], tables: &Node) -> Result<()> {
    let mut known = vec![PLAYERS];
    for kind in kinds {
        if !known.contains(&kind.faction.as_str()) {
            known.push(&kind.faction);
        }
    }
    let keys = (KIND_KEYS.iter()).filter(|key| matches!(key.domain, Domain::Factions));
    let lists = |table| {
        keys.clone()
            .filter_map(move |key| Node::find(table, key.name))
    };
    for list in tables.entries()?.into_values().flat_map(lists) {
        let names = list.names()?;
        if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
            return Err(list.citation.error(unknown("faction", name, &known)));
        }
    }
    Ok(())
}
