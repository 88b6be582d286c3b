//! The default values of classes, which only a Tiled project holds.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::model::Properties;
use crate::level::read::choice::quote;
use crate::level::read::editors::drawing::Labels;
use crate::level::read::editors::links::Links;
use crate::level::read::editors::markup;
use crate::{Error, Result};

/// The most classes whose defaults one thing inherits.
const MOST_INHERITED: usize = 16;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Project {
    property_types: Vec<Class>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Class {
    name: String,
    members: Properties,
}

/// Each class's defaults, and the classes of its members.
pub struct Classes(BTreeMap<String, (Labels, Vec<String>)>);

impl Classes {
    pub fn of_project(links: &mut Links) -> Result<Self> {
        let mut classes = BTreeMap::new();
        for link in links.tiled_projects() {
            for Class { name, members } in
                links.open(&link, markup::json::<Project>)?.property_types
            {
                let mut values = members.flattened();
                values.retain(|(_, value)| !value.is_empty());
                let defaults = Labels::defaults(values);
                let is_solid = defaults.is_solid();
                let nested = members.classes().map(String::from).collect();
                let other = classes.insert(name.clone(), (defaults, nested));
                if other.is_some_and(|(other, _)| other.is_solid() != is_solid) {
                    return Err(Error::invalid(format!(
                        "{link} and a project beside it disagree on whether the class {} is \
                         solid: move one of them",
                        quote(&name)
                    )));
                }
            }
        }
        Ok(Self(classes))
    }

    /// The labels of a thing with this name and class.
    pub fn labels(&self, [name, class]: [&str; 2], properties: &Properties) -> Labels {
        let mut labels = Labels::new([name, class], &[], properties.flattened());
        let mut pending: Vec<_> = properties.classes().chain([class]).collect();
        let mut inherited = 0;
        while let Some(class) = pending.pop().filter(|_| inherited < MOST_INHERITED) {
            if let Some((defaults, nested)) = self.0.get(class) {
                labels = labels.inheriting(defaults);
                pending.extend(nested.iter().take(MOST_INHERITED).map(|it| &**it));
                inherited += 1;
            }
        }
        labels
    }
}
