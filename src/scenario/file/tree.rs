//! TOML as a tree whose every value remembers where and how it was written.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

pub use super::citation::Citation;
use super::citation::Source;
use super::parse;
use crate::{Error, Result};

/// A value of the tree.
#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub citation: Citation,
}

/// TOML's types, less the dates, which no key takes.
#[derive(Clone, Debug)]
pub enum Value {
    Integer(i128),
    Decimal(f64),
    Boolean(bool),
    Text(String),
    List(Vec<Node>),
    /// Shared, so that a scenario with a changed key does not copy the tables that stay the same.
    Table(Arc<HashMap<String, Node>>, Origin),
    Unusable,
}

/// How a table came to be, which decides what TOML allows to be added to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// It has a `[header]` or a `[[header]]`.
    Header,
    /// It is the `a` of `[a.b]`.
    Implied,
    /// It is the `a` of `a.b = 1`.
    Dotted,
    /// It is written in `{ braces }`.
    Inline,
}

impl Value {
    pub fn table(origin: Origin) -> Self {
        Self::Table(Arc::default(), origin)
    }
}

impl Node {
    /// The root table of a file.
    pub fn parse_file(file: &Path, text: &str) -> Result<Self> {
        let source = Source::new(Some(file), "", text);
        match parse::document(&source) {
            // Every row of a walled map is a comment in TOML.
            Ok(root) if text.trim_start().starts_with("###") && root.entries()?.is_empty() => {
                let problem =
                    "this has no keys and looks like a map: give it with --map, or as map.file";
                Err(Error::invalid(problem).at(file.display()))
            }
            Ok(root) => Ok(root),
            // Text copied from a web page is indented with no-break spaces.
            Err(_) if text.contains('\u{a0}') => {
                Self::parse_file(file, &text.replace('\u{a0}', " "))
            }
            Err(error) => Err(source.syntax_error(&error)),
        }
    }

    /// The value of a setting. A shell strips quotes, so what is not TOML is taken as text.
    pub fn parse_setting(key: &str, text: &str) -> Self {
        let text = text.trim();
        let source = Source::new(None, key, text);
        match parse::value(&source) {
            // A name such as `2024-01-keep` looks like a date at first, and no key takes a date.
            Ok(node) if !text.is_empty() && !matches!(node.value, Value::Unusable) => return node,
            _ => {}
        }
        let value = match text.strip_prefix('[').and_then(|t| t.strip_suffix(']')) {
            Some(list) => {
                let items = list.split(',').map(|item| Self::parse_setting(key, item));
                Value::List(items.collect())
            }
            None => Value::Text(text.into()),
        };
        let citation = source.cite_unparsed();
        Self { value, citation }
    }

    /// The value of a key of this table.
    pub fn find(&self, key: &str) -> Option<&Node> {
        match &self.value {
            Value::Table(entries, _) => entries.get(key),
            _ => None,
        }
    }

    /// The same, to change it.
    pub fn find_mut(&mut self, key: &str) -> Option<&mut Node> {
        match &mut self.value {
            Value::Table(entries, _) => Arc::make_mut(entries).get_mut(key),
            _ => None,
        }
    }
}
