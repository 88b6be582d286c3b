//! TOML as a tree whose every value remembers where and how it was written.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Error, Result};

/// The most characters of a value or a line that an error quotes.
const QUOTED_CHARS: usize = 80;

/// A scenario's text, or the value of one setting.
#[derive(Debug)]
struct Source {
    /// `None` for a setting, which has no file and no lines.
    file: Option<PathBuf>,
    text: String,
}

/// A key and its value as written, for an error to quote.
#[derive(Clone, Debug)]
pub struct Citation {
    source: Arc<Source>,
    key: String,
    span: Range<usize>,
}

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
    Table(BTreeMap<String, Node>),
    Unusable,
}

impl Node {
    /// The root table of a file.
    pub fn parse_file(file: &Path, text: &str) -> Result<Self> {
        let root = Citation::whole(Some(file), "", text);
        match DeTable::parse(text) {
            // Every row of a walled map is a comment in TOML.
            Ok(table) if table.get_ref().is_empty() && text.trim_start().starts_with("###") => {
                let problem =
                    "this has no keys and looks like a map: give it with --map, or as map.file";
                Err(Error::invalid(problem).at(file.display()))
            }
            Ok(table) => Ok(root.into_table(table.get_ref())),
            // Text copied from a web page is indented with no-break spaces.
            Err(_) if text.contains('\u{a0}') => {
                Self::parse_file(file, &text.replace('\u{a0}', " "))
            }
            Err(error) => Err(root.syntax_error(&error)),
        }
    }

    /// The value of a setting. A shell strips quotes, so what is not TOML is taken as text.
    pub fn parse_setting(key: &str, text: &str) -> Self {
        let text = text.trim();
        let citation = Citation::whole(None, key, text);
        if let Ok(value) = DeValue::parse(text) {
            return citation.into_node(value.get_ref());
        }
        let value = match text.strip_prefix('[').and_then(|t| t.strip_suffix(']')) {
            Some(list) => {
                let items = list.split(',').map(|item| Self::parse_setting(key, item));
                Value::List(items.collect())
            }
            None => Value::Text(text.into()),
        };
        Self { value, citation }
    }
}

impl Citation {
    fn whole(file: Option<&Path>, key: &str, text: &str) -> Self {
        let source = Source {
            file: file.map(Path::to_path_buf),
            text: text.into(),
        };
        Self {
            source: Arc::new(source),
            key: key.into(),
            span: 0..text.len(),
        }
    }

    /// The full key, such as `monster[2].at`.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The value as it was written.
    pub fn written(&self) -> &str {
        self.source.text.get(self.span.clone()).unwrap_or_default()
    }

    /// The file that holds the value, unless a setting gave it.
    pub fn file(&self) -> Option<&Path> {
        self.source.file.as_deref()
    }

    /// An error that quotes the key and value, and then says what is wrong with them.
    pub fn error(&self, problem: impl Display) -> Error {
        self.blame(Error::invalid(problem.to_string()))
    }

    /// Puts the place, key and value before another error.
    pub fn blame(&self, error: Error) -> Error {
        let written = self.written();
        let is_header = written
            .trim_start_matches('[')
            .starts_with(self.first_key());
        let quoted = if self.file().is_some() && written.starts_with('[') && is_header {
            shorten(written)
        } else {
            format!("{} = {}", self.key, shorten(written))
        };
        self.locate(error.at(quoted))
    }

    /// Puts the file and line before an error.
    pub fn locate(&self, error: Error) -> Error {
        match self.file() {
            Some(file) => error.at(format_args!("{}: line {}", file.display(), self.line().0)),
            None => error,
        }
    }

    fn first_key(&self) -> &str {
        self.key.split(['.', '[']).next().unwrap_or_default()
    }

    /// The number and the text of the line on which the value starts.
    fn line(&self) -> (usize, &str) {
        let text = &self.source.text;
        let before = text.bytes().take(self.span.start);
        let index = before.filter(|byte| *byte == b'\n').count();
        (index + 1, text.lines().nth(index).unwrap_or_default())
    }

    fn syntax_error(mut self, error: &toml::de::Error) -> Error {
        self.span = error.span().unwrap_or_default();
        let line = self.line().1.trim();
        let advice = if line.contains(['“', '”', '‘', '’']) {
            "; use straight quotes"
        } else if line.contains('\\') {
            "; write a path with / or in 'single quotes'"
        } else {
            ""
        };
        let (line, cause) = (shorten(line), error.message().trim().replace('\n', "; "));
        self.locate(Error::invalid(format!(
            "`{line}` is not valid TOML: {cause}{advice}"
        )))
    }

    fn child(&self, key: String, value: &Spanned<DeValue>) -> Node {
        let (source, span) = (self.source.clone(), value.span());
        Self { source, key, span }.into_node(value.get_ref())
    }

    fn into_table(self, table: &DeTable) -> Node {
        let dot = if self.key.is_empty() { "" } else { "." };
        let entries = table.iter().map(|(name, value)| {
            let name = name.get_ref().to_string();
            let node = self.child(format!("{}{dot}{name}", self.key), value);
            (name, node)
        });
        Node {
            value: Value::Table(entries.collect()),
            citation: self,
        }
    }

    fn into_node(self, value: &DeValue) -> Node {
        let value = match value {
            DeValue::Table(table) => return self.into_table(table),
            DeValue::Array(items) => {
                let item = |(index, item)| self.child(format!("{}[{index}]", self.key), item);
                Value::List(items.iter().enumerate().map(item).collect())
            }
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                .map_or(Value::Unusable, Value::Integer),
            DeValue::Float(number) => {
                (number.as_str().parse()).map_or(Value::Unusable, Value::Decimal)
            }
            DeValue::Boolean(flag) => Value::Boolean(*flag),
            DeValue::Datetime(_) => Value::Unusable,
        };
        let citation = self;
        Node { value, citation }
    }
}

/// The start of a text, on one line and without control characters.
fn shorten(text: &str) -> String {
    let first_line = text.lines().next().unwrap_or_default();
    let shown = first_line.chars().take(QUOTED_CHARS);
    let shown: String = shown
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect();
    let rest = if shown.len() < text.len() { "..." } else { "" };
    shown + rest
}
