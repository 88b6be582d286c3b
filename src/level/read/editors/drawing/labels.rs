//! What a layer, a tile or an object is called, and what its properties say.

use std::rc::Rc;

use super::names::{self, Meaning};
use crate::base::ColdSort;

/// A thing's own labels, followed by those that it inherits.
#[derive(Clone, Default)]
pub struct Labels(Vec<Rc<Own>>);

#[derive(Default)]
struct Own {
    name: String,
    class: String,
    /// Its further names: terrains, tags or a group.
    tags: Vec<String>,
    properties: Vec<(String, String)>,
    meaning: Meaning,
    /// Whether the properties make it solid, and the index of the one that says so.
    solid: Option<(bool, usize)>,
    /// These are a class's defaults, which any other value overrides.
    is_default: bool,
}

impl Labels {
    pub fn new([name, class]: [&str; 2], tags: &[&str], properties: Vec<(String, String)>) -> Self {
        let classes = properties
            .iter()
            .filter(|it| names::is_class_property(&it.0));
        let flags = properties
            .iter()
            .filter(|it| names::flag(&it.1) == Some(true));
        let is_creature = flags
            .filter(|it| it.0.starts_with("is"))
            .any(|it| names::meaning(&it.0) == Meaning::Creature);
        let called = [name, class].into_iter().chain(classes.map(|it| &*it.1));
        let own = called.map(names::meaning).min().unwrap_or_default();
        // A tag such as `actor` is given to crates and doors as well.
        let tagged = tags.iter().map(|tag| names::meaning(tag));
        let tagged = tagged.filter(|it| *it != Meaning::Creature || own == Meaning::Unknown);
        let says = |(index, (name, value)): (_, &(String, String))| {
            Some((names::says_solid(name, value)?, index))
        };
        Self(vec![Rc::new(Own {
            name: name.into(),
            class: class.into(),
            tags: tags.iter().map(|&tag| tag.into()).collect(),
            meaning: if is_creature {
                Meaning::Creature
            } else {
                tagged.fold(own, Meaning::min)
            },
            // Of two properties that disagree, the one that says solid counts.
            solid: properties.iter().enumerate().filter_map(says).max(),
            properties,
            is_default: false,
        })])
    }

    pub fn named(name: &str) -> Self {
        Self::new([name, ""], &[], Vec::new())
    }

    /// A class to show, whose meaning is already counted.
    pub fn aliased(class: &str) -> Self {
        let class = class.into();
        Self(vec![Rc::new(Own {
            class,
            ..Own::default()
        })])
    }

    /// The values that a class gives to whatever does not set them.
    pub fn defaults(properties: Vec<(String, String)>) -> Self {
        let mut labels = Self::new(["", ""], &[], properties);
        for own in labels.0.iter_mut().filter_map(Rc::get_mut) {
            own.is_default = true;
        }
        labels
    }

    pub fn inheriting(mut self, base: &Self) -> Self {
        const LONGEST: usize = 64;
        self.0
            .extend(base.0.iter().take(LONGEST - self.0.len()).cloned());
        self.0.cold_sort_by_key(|own| own.is_default);
        self
    }

    pub fn name(&self) -> &str {
        self.first(|own| &own.name)
    }

    pub fn class(&self) -> &str {
        self.first(|own| &own.class)
    }

    /// Its name, class and tags, where they are set.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        let tags = self.0.iter().flat_map(|own| &own.tags).map(|tag| &**tag);
        let names = [self.name(), self.class()].into_iter().chain(tags);
        names.filter(|name| !name.is_empty())
    }

    pub fn meaning(&self) -> Meaning {
        self.0
            .iter()
            .map(|own| own.meaning)
            .min()
            .unwrap_or_default()
    }

    /// Whether a property says that it is solid, or that it is not, and that property's name.
    pub fn solid(&self) -> Option<(bool, &str)> {
        self.0
            .iter()
            .find_map(|own| own.solid.map(|(is, at)| (is, &*own.properties[at].0)))
    }

    pub fn is_solid(&self) -> Option<bool> {
        self.solid().map(|(is_solid, _)| is_solid)
    }

    /// Whether a property or a name says that bodies go through it, as they do through a trigger.
    pub fn is_open(&self) -> bool {
        self.is_solid()
            .map_or(self.meaning() == Meaning::Passage, |is_solid| !is_solid)
    }

    /// Its tags, and the values of its properties that are words.
    pub fn values(&self) -> impl Iterator<Item = &str> {
        let values = self.properties().map(|(_, value)| value);
        let words =
            values.filter(|it| it.starts_with(char::is_alphabetic) && names::flag(it).is_none());
        words.chain(self.0.iter().flat_map(|own| &own.tags).map(|tag| &**tag))
    }

    /// Whether `typed` is one of its names, or a property that it has: `deep`, or `terrain=lake`.
    /// `walkable` stands for what is not walkable.
    pub fn answers_to(&self, typed: &str) -> bool {
        let value = |name| Some(self.properties().find(|it| names::same(it.0, name))?.1);
        let holds = |value| names::says_solid(typed, value).or(names::flag(value)) != Some(false);
        let has = |(name, wanted)| value(name).is_some_and(|value| names::same(value, wanted));
        self.names().any(|name| names::same(typed, name))
            || value(typed).is_some_and(holds)
            || typed.split_once('=').is_some_and(has)
    }

    /// All that it answers to.
    pub fn offered(&self) -> impl Iterator<Item = String> {
        let properties = self
            .properties()
            .map(|(name, value)| match names::flag(value) {
                None if !value.is_empty() => format!("{name}={value}"),
                _ => name.into(),
            });
        self.names().map(String::from).chain(properties)
    }

    fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.0.iter().flat_map(|own| &own.properties);
        all.map(|(name, value)| (&**name, &**value))
    }

    fn first(&self, text: impl Fn(&Own) -> &String) -> &str {
        let mut texts = self.0.iter().map(|own| text(own));
        texts.find(|text| !text.is_empty()).map_or("", |text| text)
    }
}
