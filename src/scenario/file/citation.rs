//! Where and how each value of a scenario was written, for an error to quote.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use toml_parser::{Expected, ParseError, Span};

use crate::Error;

/// The most characters of a key, a value or a line that an error quotes.
const QUOTED_CHARS: usize = 80;

/// A scenario's text, or the value of one setting.
pub struct Source {
    /// `None` for a setting, which has no file and no lines.
    file: Option<PathBuf>,
    /// The key of a setting.
    key: String,
    pub text: String,
    /// The place of each of its values, once it is parsed.
    pub places: OnceLock<Vec<Place>>,
}

/// Where one value is. Its key is spelt out only for an error, since a file may have millions.
#[derive(Debug)]
pub struct Place {
    pub span: Span,
    /// The place of the table or list that holds it, and the way from there.
    pub parent: Option<(usize, Step)>,
}

/// From a table or a list to a value in it.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Key(Span),
    Item(usize),
}

/// Every citation shares its source, which is too long to print for each.
impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.file)
    }
}

impl Source {
    pub fn new(file: Option<&Path>, key: &str, text: &str) -> Arc<Self> {
        Arc::new(Self {
            file: file.map(Path::to_path_buf),
            key: key.into(),
            text: text.into(),
            places: OnceLock::new(),
        })
    }

    /// The citation of the whole of a text that is not TOML.
    pub fn cite_unparsed(self: &Arc<Self>) -> Citation {
        let span = Span::new_unchecked(0, self.text.len());
        (self.places).get_or_init(|| vec![Place { span, parent: None }]);
        Citation::new(self, 0)
    }

    /// An error that quotes the line on which the text stops being TOML.
    pub fn syntax_error(&self, error: &ParseError) -> Error {
        let offset = error.unexpected().unwrap_or_default().start();
        let line = self.text.lines().nth(self.lines_before(offset));
        let line = line.unwrap_or_default().trim();
        let advice = if line.contains(['“', '”', '‘', '’']) {
            "; use straight quotes"
        } else if line.contains('\\') {
            "; write a path with / or in 'single quotes'"
        } else {
            ""
        };
        let expected =
            (error.expected().unwrap_or_default().iter()).filter_map(|what| match what {
                Expected::Literal("\n") => Some("a new line".into()),
                Expected::Literal(text) => Some(format!("`{text}`")),
                Expected::Description(text) => Some(text.to_string()),
                _ => None,
            });
        let expected = match Vec::from_iter(expected).join(", ") {
            list if list.is_empty() => list,
            list => format!(", expected {list}"),
        };
        let (line, cause) = (shorten(line), error.description());
        let message = format!("`{line}` is not valid TOML: {cause}{expected}{advice}");
        self.locate(offset, Error::invalid(message))
    }

    fn slice(&self, span: Span) -> &str {
        self.text.get(span.start()..span.end()).unwrap_or_default()
    }

    fn lines_before(&self, offset: usize) -> usize {
        let before = self.text.bytes().take(offset);
        before.filter(|byte| *byte == b'\n').count()
    }

    fn locate(&self, offset: usize, error: Error) -> Error {
        let line = self.lines_before(offset) + 1;
        match &self.file {
            Some(file) => error.at(format_args!("{}: line {line}", file.display())),
            None => error,
        }
    }
}

/// A key and its value as written.
#[derive(Clone, Debug)]
pub struct Citation {
    source: Arc<Source>,
    index: usize,
}

impl Citation {
    pub(super) fn new(source: &Arc<Source>, index: usize) -> Self {
        let source = source.clone();
        Self { source, index }
    }

    /// Its index among its source's places.
    pub(super) fn index(&self) -> usize {
        self.index
    }

    fn place(&self) -> &Place {
        &self.source.places.get().expect("the source is parsed")[self.index]
    }

    /// The full key, such as `monster[2].at`.
    pub fn key(&self) -> String {
        let Some((parent, step)) = self.place().parent else {
            return self.source.key.clone();
        };
        let key = Self::new(&self.source, parent).key();
        let dot = if key.is_empty() { "" } else { "." };
        match step {
            Step::Key(name) => format!("{key}{dot}{}", self.source.slice(name)),
            Step::Item(index) => format!("{key}[{index}]"),
        }
    }

    /// The value as it was written.
    pub fn written(&self) -> &str {
        self.source.slice(self.place().span)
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
        let (key, written) = (self.key(), self.written());
        let first_part = key.split(['.', '[']).next().unwrap_or_default();
        let is_header = written.trim_start_matches('[').starts_with(first_part);
        let quoted = if self.file().is_some() && written.starts_with('[') && is_header {
            shorten(written)
        } else {
            format!("{} = {}", shorten(&key), shorten(written))
        };
        self.locate(error.at(quoted))
    }

    /// Puts the file and line before an error.
    pub fn locate(&self, error: Error) -> Error {
        self.source.locate(self.place().span.start(), error)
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
