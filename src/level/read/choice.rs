//! The syntax that walls, water, cover and other terrains share in every format: names parted by commas.

use std::collections::BTreeMap;

use crate::grid::{Ground, TerrainId};
use crate::level::LoadOptions;
use crate::{Error, Result};

/// The name of the cells that nothing is drawn on.
#[cfg(feature = "level-formats")]
pub const EMPTY: &str = "empty";

/// The parts of a level that an option names, and what it makes of them.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub terrain: TerrainId,
    #[cfg_attr(not(feature = "level-formats"), expect(dead_code))]
    pub like: Ground,
    /// The option's name, or that of a level's own terrain.
    name: &'a str,
    pub text: &'a str,
}

/// One name of a choice.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub name: &'a str,
    /// `+`, `-` or none.
    pub sign: Option<char>,
}

impl<'a> Choice<'a> {
    /// The choices that the options make.
    pub fn all(options: &'a LoadOptions) -> impl Iterator<Item = Self> {
        let all = [
            (Ground::Wall, "walls", &options.walls),
            (Ground::Water, "water", &options.water),
            (Ground::Cover, "cover", &options.cover),
        ];
        let plain = all
            .into_iter()
            .filter_map(|(like, name, text)| Some((like.into(), like, name, text.as_deref()?)));
        let own = (options.terrains.iter().enumerate())
            .map(|(place, it)| (TerrainId::own(place), it.like, &*it.name, &*it.parts));
        plain.chain(own).map(|(terrain, like, name, text)| Self {
            terrain,
            like,
            name,
            text,
        })
    }

    pub fn is_of_walls(&self) -> bool {
        self.terrain == Ground::Wall.into()
    }

    /// Says that it overrules the format. No format has terrains of its own, so those need no note.
    pub fn note(&self) -> Option<String> {
        let is_plain = self.terrain.own_place().is_none();
        is_plain.then(|| format!("{}: {}, as asked", self.name, quote(self.text)))
    }

    /// Its flag, without the dashes.
    pub fn flag(&self) -> String {
        match self.terrain.own_place() {
            Some(_) => format!("terrain {}=PARTS", self.name),
            None => self.name.into(),
        }
    }

    /// Its names. Commas, signs and quotes are part of a name that `is_known` with them.
    pub fn terms(&self, is_known: impl Fn(&'a str) -> bool) -> Vec<Term<'a>> {
        let term = |name: &'a str| {
            if is_known(name) {
                return Term { name, sign: None };
            }
            let name = name.trim_matches('"');
            let rest = name.strip_prefix(['+', '-']);
            Term {
                name: rest.unwrap_or(name).trim_matches('"'),
                sign: rest.and(name.chars().next()),
            }
        };
        match is_known(self.text) {
            true => vec![term(self.text)],
            false => self.text.split(',').map(str::trim).map(term).collect(),
        }
    }

    /// What it names in a format whose parts are not listed but spelled, as characters and colours
    /// are. `what` says what `parse` takes.
    pub fn spelled<T>(&self, what: &str, parse: impl Fn(&'a str) -> Option<T>) -> Result<Vec<T>> {
        let part = |term: Term<'a>| {
            let part = parse(term.name).filter(|_| term.sign.is_none());
            part.ok_or_else(|| {
                let (flag, text) = (self.flag(), quote(self.text));
                Error::invalid(match self.terrain.own_place() {
                    Some(_) => format!("--{flag}: in this format it names {what}, and not {text}"),
                    None => format!("--{flag} {text}: in this format it names {what}"),
                })
            })
        };
        let terms = self.terms(|name| parse(name).is_some());
        terms.into_iter().map(part).collect()
    }
}

/// Refuses a part that is named both as a level's own terrain and as another. It may be among the
/// walls too, since a game may well call a gate solid.
pub fn refuse_clashes(options: &LoadOptions) -> Result<()> {
    let mut named = BTreeMap::new();
    for choice in Choice::all(options).filter(|choice| !choice.is_of_walls()) {
        let terms = choice.terms(|name| name.len() == 1);
        for term in terms.iter().filter(|term| term.sign != Some('-')) {
            // A layer's name may only say where the values after it are.
            let key = (term.name.chars().count() == 1).then_some(term.name);
            let other = named.insert(key.unwrap_or(choice.text), choice.name);
            let other = other.filter(|other| *other != choice.name);
            if let (Some(other), Some(_)) = (other, choice.terrain.own_place()) {
                return Err(Error::invalid(format!(
                    "--{}: {} is also named as {other}; keep one of the two",
                    choice.flag(),
                    quote(key.unwrap_or(choice.text))
                )));
            }
        }
    }
    Ok(())
}

/// The numbers that a name such as `7` or `3-12` stands for.
pub fn numbers(name: &str) -> Option<std::ops::RangeInclusive<i64>> {
    let (first, last) = match name.parse::<i64>() {
        Ok(_) => (name, name),
        Err(_) => name.split_once('-')?,
    };
    Some(first.parse().ok()?..=last.parse().ok()?)
}

/// A flag as it would be typed in a shell.
#[cfg(feature = "level-formats")]
pub fn typed(flag: &str, value: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || "+-_,/=".contains(it);
    match value.chars().all(is_plain) {
        true => format!("--{flag} {value}"),
        false => format!("--{flag} {value:?}"),
    }
}

/// The start of a user's text, quoted and escaped for a message.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Names for a message: quoted, each once, and cut short if there are very many.
#[cfg(feature = "level-formats")]
pub fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const LONGEST: usize = 40;
    let mut quoted = Vec::new();
    for name in names.into_iter().map(|name| quote(name.as_ref())) {
        if quoted.len() == LONGEST {
            return quoted.join(", ") + " and more";
        } else if !quoted.contains(&name) {
            quoted.push(name);
        }
    }
    match quoted.is_empty() {
        true => "none".into(),
        false => quoted.join(", "),
    }
}
