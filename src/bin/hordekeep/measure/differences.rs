//! How the settings of two runs differ.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

use super::units::printable;

pub type Facts = BTreeMap<String, String>;

/// A fact that has another value in the new run. One that is unset has none.
#[derive(Serialize)]
pub struct Difference {
    key: String,
    old: Option<String>,
    new: Option<String>,
}

pub fn differences(old: &Facts, new: &Facts) -> Vec<Difference> {
    let keys: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    let pairs = keys.into_iter().map(|key| Difference {
        key: key.clone(),
        old: old.get(key).cloned(),
        new: new.get(key).cloned(),
    });
    pairs.filter(|pair| pair.old != pair.new).collect()
}

/// An indented line for each, to follow a sentence.
pub fn listed(differences: &[Difference]) -> String {
    differences
        .iter()
        .map(|each| format!("\n  {each}"))
        .collect()
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let whole = [&self.old, &self.new].map(|value| value.as_deref().unwrap_or("unset"));
        let short = whole.map(rounded);
        let is_hidden = short[0] == short[1];
        let [old, new] = if is_hidden {
            whole.map(String::from)
        } else {
            short
        };
        f.write_str(&printable(&format!("{}: {old} against {new}", self.key)))
    }
}

/// A fraction to about seven digits, and anything else as it is.
fn rounded(value: &str) -> String {
    let fraction = value.parse::<f32>().ok().filter(|_| value.contains('.'));
    fraction.map_or(value.into(), |fraction| format!("{fraction:?}"))
}
