//! Typed values out of the tree. Each refusal quotes the value and says what would do.

use std::ops::RangeInclusive;

use super::tree::{Node, Value};
use crate::base::ColdSort;
use crate::grid::Point;
use crate::{Error, Result};

/// A table that holds none but known keys.
pub struct Table<'a> {
    node: &'a Node,
}

impl<'a> Table<'a> {
    /// The value of a key, if it is there.
    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.node.find(key)
    }

    /// The value of a key that must be there.
    pub fn require(&self, key: &str, example: &str) -> Result<&'a Node> {
        let citation = &self.node.citation;
        let missing = || citation.error(format_args!("needs a key such as `{key} = {example}`"));
        self.get(key).ok_or_else(missing)
    }

    /// Reads a key, if it is there.
    pub fn read<T>(&self, key: &str, read: impl Fn(&'a Node) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Reads each item of a list that need not be there.
    pub fn each<T>(&self, key: &str, read: impl Fn(&'a Node) -> Result<T>) -> Result<Vec<T>> {
        let items = self.read(key, Node::list)?.unwrap_or_default();
        items.iter().map(read).collect()
    }
}

impl Node {
    /// A table whose keys are the user's own names, in their alphabetical order.
    pub fn entries(&self) -> Result<Vec<(&String, &Node)>> {
        match &self.value {
            Value::Table(entries, _) => {
                let mut entries = Vec::from_iter(entries.iter());
                entries.cold_sort_by_key(|&(key, _)| key);
                Ok(entries)
            }
            _ => Err(self.must_be("a table: a [header] with keys below it, or { key = value }")),
        }
    }

    /// A table with some of these keys.
    pub fn table(&self, known: &[&str]) -> Result<Table<'_>> {
        let entries = self.entries()?;
        match entries
            .iter()
            .find(|(key, _)| !known.contains(&key.as_str()))
        {
            Some((key, node)) => Err(node.citation.error(unknown("key", key, known))),
            None => Ok(Table { node: self }),
        }
    }

    /// The items of a list.
    pub fn list(&self) -> Result<&[Node]> {
        match &self.value {
            Value::List(items) => Ok(items),
            Value::Table(..) => {
                let key = self.citation.key();
                Err(self.must_be(&format!("a list: write [[{key}]] above each item")))
            }
            _ => Err(self.must_be("a list, in [brackets]")),
        }
    }

    /// A list of a fixed length, whose `shape` an error shows.
    pub fn tuple<const N: usize>(&self, shape: &str) -> Result<&[Node; N]> {
        let items = self.list().ok().and_then(|items| items.try_into().ok());
        items.ok_or_else(|| self.must_be(shape))
    }

    /// `true` or `false`.
    pub fn flag(&self) -> Result<bool> {
        match self.value {
            Value::Boolean(flag) => Ok(flag),
            _ => Err(self.must_be("true or false, without quotes")),
        }
    }

    /// A string. A name that happens to be a number needs no quotes.
    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text),
            Value::Integer(_) => Ok(self.citation.written()),
            _ => Err(self.must_be("text, in \"quotes\"")),
        }
    }

    /// A list of names, or one name alone.
    pub fn names(&self) -> Result<Vec<String>> {
        let items = match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        };
        items.iter().map(|item| Ok(item.text()?.into())).collect()
    }

    /// The index of this name among the `known` names of its sort.
    pub fn one_of(&self, sort: &str, known: &[&str]) -> Result<usize> {
        let name = self.text()?;
        let index = known.iter().position(|other| *other == name);
        index.ok_or_else(|| self.citation.error(unknown(sort, name, known)))
    }

    /// The value that goes with this word.
    pub fn choice<T: Copy, const N: usize>(&self, choices: [(&str, T); N]) -> Result<T> {
        let index = self.one_of("value", &choices.map(|(word, _)| word))?;
        Ok(choices[index].1)
    }

    /// Any number, NaN included: the caller checks its range.
    pub fn any_number(&self) -> Result<f64> {
        match self.value {
            Value::Integer(number) => Ok(number as f64),
            Value::Decimal(number) => Ok(number),
            _ => Err(self.must_be("a number, such as 2 or 0.5, without quotes")),
        }
    }

    /// A number in a range.
    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64> {
        let (number, low, high) = (self.any_number()?, range.start(), range.end());
        let number = range.contains(&number).then_some(number);
        number.ok_or_else(|| self.must_be(&format!("a number from {low} to {high}")))
    }

    /// A whole number up to `most`, which may be written as `1e5` or `"100k"`.
    pub fn whole<T: Copy + Into<u64> + TryFrom<u64>>(&self, most: T) -> Result<T> {
        const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        let number = match &self.value {
            Value::Integer(number) => u64::try_from(*number).ok(),
            Value::Decimal(number) if (0.0..EXACT).contains(number) && number.fract() == 0.0 => {
                Some(*number as u64)
            }
            Value::Text(text) => parse_count(text),
            _ => None,
        };
        let most = most.into();
        let number = number
            .filter(|n| *n <= most)
            .and_then(|n| n.try_into().ok());
        number.ok_or_else(|| self.must_be(&format!("a whole number from 0 to {most}")))
    }

    /// A place, `[x, y]`.
    pub fn point(&self) -> Result<Point> {
        let [x, y] = self.tuple("a place, [x, y]")?;
        self.point_of(x, y)
    }

    /// The place that two items of this list make.
    pub fn point_of(&self, x: &Node, y: &Node) -> Result<Point> {
        let point = Point::from_tiles([x.any_number()?, y.any_number()?]);
        point.map_err(|error| self.citation.blame(error))
    }

    fn must_be(&self, what: &str) -> Error {
        self.citation.error(format_args!("must be {what}"))
    }
}

/// Says that a name is unknown, which known one is nearest, and what the others are.
pub fn unknown(sort: &str, name: &str, known: &[&str]) -> String {
    let lowered: String = name.to_lowercase().chars().take(64).collect();
    let likeness = |other: &str| strsim::jaro_winkler(&lowered, other);
    let nearest = (known.iter()).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let nearest = nearest.filter(|nearest| likeness(nearest) > 0.0);
    let guess = nearest.map(|nearest| format!("; did you mean `{nearest}`?"));
    let (name, guess) = (name.escape_debug(), guess.unwrap_or_default());
    format!(
        "unknown {sort} `{name}`{guess} (known: {})",
        known.join(", ")
    )
}

/// Reads a count as people type it: `2500`, `2_500`, `2.5k`, `1m`.
pub fn parse_count(text: &str) -> Option<u64> {
    let text = text.trim().to_ascii_lowercase().replace('_', "");
    let (number, zeros) = match text.strip_suffix(['k', 'm']) {
        Some(number) => (number, if text.ends_with('k') { 3 } else { 6 }),
        None => (text.as_str(), 0),
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let is_exact = !whole.is_empty() && fraction.len() <= zeros;
    is_exact.then(|| format!("{whole}{fraction:0<zeros$}").parse().ok())?
}
