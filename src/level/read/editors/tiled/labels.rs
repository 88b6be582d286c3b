//! What a layer, a tile or an object is called, and what its properties say.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use super::model::Properties;
use super::names;

/// Which properties can make a thing solid.
#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// Any with a word for collisions in its name, such as `ge_collide`.
    Loose,
    /// Only those that mean nothing else. Objects have many like `dieOnCollision`.
    Strict,
}

/// A thing's own labels, and then those that it inherits from its template, tile and tileset.
#[derive(Clone, Default)]
pub struct Labels(Vec<Rc<Own>>);

struct Own {
    name: String,
    class: String,
    /// Values in lower case, by name in lower case.
    properties: BTreeMap<String, String>,
    /// Whether the properties make it solid, and the one that says so.
    solid: Option<(bool, String)>,
    /// A property that is about collisions and could not be followed, as `--walls` would name it.
    unclear: Option<String>,
    /// Its properties, as `--walls` would name them.
    offered: Vec<String>,
}

impl Labels {
    pub fn new([name, class]: [&str; 2], properties: &Properties, strictness: Strictness) -> Self {
        let mut own = Own {
            name: name.into(),
            class: class.into(),
            properties: BTreeMap::new(),
            solid: None,
            unclear: None,
            offered: Vec::new(),
        };
        for (name, value) in properties.flattened() {
            own.add(name, value, strictness);
        }
        Self(vec![Rc::new(own)])
    }

    pub fn inheriting(mut self, base: &Self) -> Self {
        self.0.extend(base.0.iter().cloned());
        self
    }

    pub fn name(&self) -> &str {
        self.first(|own| &own.name)
    }

    pub fn class(&self) -> &str {
        self.first(|own| &own.class)
    }

    /// The name and the class, where they are set.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        let names = [self.name(), self.class()].into_iter();
        names.filter(|name| !name.is_empty())
    }

    /// Whether a property says that it is solid, or that it is not.
    pub fn is_solid(&self) -> Option<bool> {
        self.verdict().map(|verdict| verdict.0)
    }

    /// That property, with its value.
    pub fn evidence(&self) -> Option<&str> {
        self.verdict().map(|verdict| &*verdict.1)
    }

    /// A property such as `collides = "top"`, unless another settles the matter.
    pub fn unclear(&self) -> Option<&str> {
        let unclear = self.0.iter().find_map(|own| own.unclear.as_deref());
        unclear.filter(|_| self.is_solid().is_none())
    }

    /// The properties that could be named. Those that it inherits are left to their owners.
    pub fn offered(&self) -> impl Iterator<Item = &str> + Clone {
        let own = self.0.iter().take(1);
        own.flat_map(|own| &own.offered).map(|name| &**name)
    }

    /// Whether `typed`, in lower case, is a property that it has: `deep`, or `terrain=lake`. The
    /// answer is `Some(false)` if it has that property with another value.
    pub fn has_property(&self, typed: &str) -> Option<bool> {
        let value = |name: &str| {
            self.0
                .iter()
                .find_map(|own| own.properties.get(name.trim()))
        };
        match (value(typed), typed.split_once('=')) {
            (Some(value), _) => Some(flag(value).is_none_or(|it| it != names::means_floor(typed))),
            (None, Some((name, wanted))) => value(name).map(|value| value == wanted.trim()),
            (None, None) => None,
        }
    }

    fn verdict(&self) -> Option<&(bool, String)> {
        self.0.iter().find_map(|own| own.solid.as_ref())
    }

    fn first(&self, text: impl Fn(&Own) -> &String) -> &str {
        let mut texts = self.0.iter().map(|own| text(own));
        texts.find(|text| !text.is_empty()).map_or("", |text| text)
    }
}

impl Own {
    fn add(&mut self, name: &str, value: &Value, strictness: Strictness) {
        let text = match value {
            Value::String(text) => text.trim().to_lowercase(),
            Value::Bool(_) | Value::Number(_) => value.to_string(),
            _ => String::new(),
        };
        let flag = flag(&text);
        let is_about_collisions = names::means_collision(name);
        let loosely = strictness == Strictness::Loose && is_about_collisions && flag == Some(true);
        let solid = flag.and_then(|flag| names::says_solid(name, flag));
        let offer = match flag {
            None if !text.is_empty() => format!("{name}={text}"),
            _ => name.into(),
        };
        match solid.or(loosely.then_some(true)) {
            // Of two properties that disagree, the one that says solid counts.
            Some(solid) if self.solid.as_ref().is_none_or(|old| solid && !old.0) => {
                self.solid = Some((solid, format!("{name} = {}", flag == Some(true))));
            }
            None if flag != Some(false)
                && (is_about_collisions || names::means_only_solid(&text)) =>
            {
                self.unclear = Some(offer.clone());
            }
            _ => {}
        }
        self.offered.push(offer);
        self.properties.insert(name.trim().to_lowercase(), text);
    }
}

fn flag(text: &str) -> Option<bool> {
    match text {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}
