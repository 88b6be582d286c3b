//! From the events of a TOML parser to the tree.
//!
//! The `toml` crate would first store every event and then a tree of its own, which for a large file
//! take more memory than all the rest.

use std::collections::hash_map::Entry;
use std::mem;
use std::sync::Arc;

use toml_parser::decoder::ScalarKind;
use toml_parser::lexer::{Token, TokenKind};
use toml_parser::parser::{
    Event, EventKind, EventReceiver, RecursionGuard, ValidateWhitespace, parse_document,
    parse_value,
};
use toml_parser::{ErrorSink, ParseError, Span};

use super::citation::{Citation, Place, Source, Step};
use super::tree::{Node, Origin, Value};
use crate::limits;

/// `parse_document` or `parse_value`.
type Grammar = fn(&[Token], &mut dyn EventReceiver, &mut dyn ErrorSink);
type Parsed<T = ()> = Result<T, ParseError>;

/// The tree of a document. It is parsed a statement at a time, since its tokens are ten times its size.
pub fn document(source: &Arc<Source>) -> Parsed<Node> {
    let (mut builder, mut tokens, mut depth) = (Builder::new(source), Vec::new(), 0);
    for token in toml_parser::Source::new(&source.text).lex() {
        tokens.push(token);
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth -= 1,
            TokenKind::Newline if depth == 0 => {
                builder.parse(&tokens, parse_document)?;
                tokens.clear();
            }
            _ => {}
        }
    }
    builder.parse(&tokens, parse_document)?;
    Ok(builder.finish())
}

/// The tree of a text that is one value.
pub fn value(source: &Arc<Source>) -> Parsed<Node> {
    let mut builder = Builder::new(source);
    let tokens = toml_parser::Source::new(&source.text).lex().into_vec();
    builder.parse(&tokens, parse_value)?;
    Ok(builder.finish())
}

/// One part of a dotted key, and where it was written.
type Part = (String, Span);

/// Makes nodes, and notes the place of each.
struct Maker<'a> {
    source: &'a Arc<Source>,
    places: Vec<Place>,
}

impl Maker<'_> {
    fn node(&mut self, value: Value, span: Span) -> Node {
        let citation = Citation::new(self.source, self.places.len());
        self.places.push(Place { span, parent: None });
        Node { value, citation }
    }

    fn place(&mut self, node: &Node) -> &mut Place {
        &mut self.places[node.citation.index()]
    }

    /// Adds an item to a list.
    fn push(&mut self, list: &mut Node, item: Node) {
        if let Value::List(items) = &mut list.value {
            self.place(&item).parent = Some((list.citation.index(), Step::Item(items.len())));
            items.push(item);
        }
    }

    /// The entry of a table that `part` names, and whether `make` had to make it.
    fn entry<'n>(
        &mut self,
        table: &'n mut Node,
        (name, span): &Part,
        make: impl FnOnce(&mut Self) -> Node,
    ) -> Parsed<(&'n mut Node, bool)> {
        let Value::Table(entries, _) = &mut table.value else {
            return Err(duplicate(*span));
        };
        Ok(match Arc::make_mut(entries).entry(name.clone()) {
            Entry::Occupied(entry) => (entry.into_mut(), false),
            Entry::Vacant(entry) => {
                let node = make(self);
                self.place(&node).parent = Some((table.citation.index(), Step::Key(*span)));
                (entry.insert(node), true)
            }
        })
    }

    /// Follows the parts of a header or a dotted key, and makes the tables that are missing.
    fn descend<'n>(
        &mut self,
        mut at: &'n mut Node,
        path: &[Part],
        by: Origin,
    ) -> Parsed<&'n mut Node> {
        for part in path {
            let (node, _) = self.entry(at, part, |maker| maker.node(Value::table(by), part.1))?;
            at = latest_table(node);
            match &mut at.value {
                Value::Table(_, origin @ Origin::Implied) => *origin = by,
                Value::Table(_, Origin::Dotted) => {}
                Value::Table(_, Origin::Header) if by == Origin::Implied => {}
                _ => return Err(duplicate(part.1)),
            }
        }
        Ok(at)
    }
}

struct Builder<'a> {
    maker: Maker<'a>,
    root: Node,
    /// The key in the latest header, and its table, which is out of the root while it is filled.
    header: Vec<Part>,
    section: Node,
    /// Where the latest header starts.
    bracket: Span,
    /// The key that is being read.
    key: Vec<Part>,
    /// The lists and inline tables that are open, each with the key that it will have.
    open: Vec<(Vec<Part>, Node)>,
}

impl<'a> Builder<'a> {
    fn new(source: &'a Arc<Source>) -> Self {
        let places = Vec::new();
        let mut maker = Maker { source, places };
        let whole = Span::new_unchecked(0, source.text.len());
        let root = maker.node(Value::table(Origin::Header), whole);
        Self {
            maker,
            section: root.clone(),
            root,
            header: Vec::new(),
            bracket: whole,
            key: Vec::new(),
            open: Vec::new(),
        }
    }

    fn parse(&mut self, tokens: &[Token], grammar: Grammar) -> Parsed {
        // The parser goes on after a mistake, so the tokens are checked before anything is built.
        let text = toml_parser::Source::new(&self.maker.source.text);
        let (mut error, mut ignore) = (None, ());
        let mut checker = ValidateWhitespace::new(&mut ignore, text);
        let mut checker = RecursionGuard::new(&mut checker, limits::NESTING as u32);
        grammar(tokens, &mut checker, &mut error);
        error.map_or(Ok(()), Err)?;
        let mut result = Ok(());
        let mut receive = |event| {
            if result.is_ok() {
                result = self.receive(event);
            }
        };
        grammar(tokens, &mut receive, &mut ());
        result
    }

    fn finish(mut self) -> Node {
        self.swap_section();
        self.maker.source.places.get_or_init(|| self.maker.places);
        self.root
    }

    fn receive(&mut self, event: Event) -> Parsed {
        let span = event.span();
        match event.kind() {
            EventKind::SimpleKey if self.depth() >= limits::NESTING => {
                return Err(ParseError::new("the key is nested too deeply").with_unexpected(span));
            }
            EventKind::SimpleKey => self.key.push((self.decode(event)?.0, span)),
            EventKind::Scalar => {
                let node = self.maker.node(scalar(self.decode(event)?), span);
                self.add(node)?;
            }
            EventKind::ArrayOpen => self.open(Value::List(Vec::new()), span),
            EventKind::InlineTableOpen => self.open(Value::table(Origin::Inline), span),
            EventKind::ArrayClose | EventKind::InlineTableClose => self.close(span)?,
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => self.bracket = span,
            EventKind::StdTableClose => self.begin_section(span, false)?,
            EventKind::ArrayTableClose => self.begin_section(span, true)?,
            _ => {}
        }
        Ok(())
    }

    /// The text of a key or a scalar, with no quotes, escapes or underscores, and its type.
    fn decode(&self, event: Event) -> Parsed<(String, ScalarKind)> {
        let source = toml_parser::Source::new(&self.maker.source.text);
        let raw = source.get(event).expect("an event is within its text");
        let (mut text, mut kind, mut error) = (String::new(), ScalarKind::String, None);
        match event.kind() {
            EventKind::SimpleKey => raw.decode_key(&mut text, &mut error),
            _ => kind = raw.decode_scalar(&mut text, &mut error),
        }
        if raw.as_str().contains(char::REPLACEMENT_CHARACTER) {
            let message = "a letter here is unreadable: type it again, and save the file as UTF-8";
            return Err(ParseError::new(message).with_unexpected(event.span()));
        }
        error.map_or(Ok((text, kind)), Err)
    }

    /// How many lists and parts of keys lead to the value that is being read.
    fn depth(&self) -> usize {
        let open = self.open.iter().map(|(key, _)| key.len().max(1));
        open.sum::<usize>() + self.key.len()
    }

    fn open(&mut self, value: Value, bracket: Span) {
        let node = self.maker.node(value, bracket);
        self.open.push((mem::take(&mut self.key), node));
    }

    fn close(&mut self, bracket: Span) -> Parsed {
        let (key, mut node) = self.open.pop().expect("the brackets are balanced");
        if let Value::List(items) = &mut node.value {
            items.shrink_to_fit();
        }
        let place = self.maker.place(&node);
        (place.span, self.key) = (place.span.append(bracket), key);
        self.add(node)
    }

    /// Puts a finished value under the key that was just read, or with none, in the open list.
    fn add(&mut self, node: Node) -> Parsed {
        let key = mem::take(&mut self.key);
        match (key.split_last(), self.open.last_mut()) {
            (Some((last, path)), open) => {
                let table = open.map_or(&mut self.section, |(_, table)| table);
                let table = self.maker.descend(table, path, Origin::Dotted)?;
                let (_, is_new) = self.maker.entry(table, last, |_| node)?;
                if !is_new {
                    return Err(duplicate(last.1));
                }
            }
            (None, Some((_, list))) => self.maker.push(list, node),
            // The text is one value, not a document.
            (None, None) => self.section = node,
        }
        Ok(())
    }

    /// Makes the table that the header just read stands for: `[[key]]` if `is_item`, else `[key]`.
    fn begin_section(&mut self, bracket: Span, is_item: bool) -> Parsed {
        self.swap_section();
        self.header = mem::take(&mut self.key);
        let (maker, span) = (&mut self.maker, self.bracket.append(bracket));
        let (last, path) = self.header.split_last().expect("a header has a key");
        let parent = maker.descend(&mut self.root, path, Origin::Implied)?;
        let (node, is_new) = maker.entry(parent, last, |maker| match is_item {
            true => maker.node(Value::List(Vec::new()), span),
            false => maker.node(Value::table(Origin::Implied), span),
        })?;
        if is_item && (is_new || is_list_of_sections(node)) {
            let item = maker.node(Value::table(Origin::Header), span);
            maker.push(node, item);
        } else if !is_item && let Value::Table(_, origin @ Origin::Implied) = &mut node.value {
            *origin = Origin::Header;
            maker.place(node).span = span;
        } else {
            return Err(duplicate(last.1));
        }
        self.swap_section();
        Ok(())
    }

    /// Takes the latest header's table out of the root, or puts it back.
    fn swap_section(&mut self) {
        let mut at = &mut self.root;
        for (name, _) in &self.header {
            at = latest_table(at.find_mut(name).expect("the header has made its tables"));
        }
        mem::swap(at, &mut self.section);
    }
}

/// Whether `[[headers]]` made this list.
fn is_list_of_sections(node: &Node) -> bool {
    let is_section = |item: &Node| matches!(item.value, Value::Table(_, Origin::Header));
    matches!(&node.value, Value::List(items) if items.last().is_some_and(is_section))
}

/// What a key leads into: the last item of a list of `[[headers]]`, or else the node itself.
fn latest_table(node: &mut Node) -> &mut Node {
    if !is_list_of_sections(node) {
        return node;
    }
    match &mut node.value {
        Value::List(items) => items.last_mut().expect("it has a section"),
        _ => unreachable!("it is a list"),
    }
}

fn scalar((text, kind): (String, ScalarKind)) -> Value {
    let value = match kind {
        ScalarKind::String => Some(Value::Text(text)),
        ScalarKind::Boolean(flag) => Some(Value::Boolean(flag)),
        ScalarKind::Integer(radix) => {
            (i128::from_str_radix(&text, radix.value()).ok()).map(Value::Integer)
        }
        ScalarKind::Float => text.parse().ok().map(Value::Decimal),
        ScalarKind::DateTime => None,
    };
    value.unwrap_or(Value::Unusable)
}

fn duplicate(key: Span) -> ParseError {
    ParseError::new("duplicate key").with_unexpected(key)
}
