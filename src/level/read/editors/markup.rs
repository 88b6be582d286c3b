//! XML and JSON parsing, with the limits that the parsers do not keep themselves.

use roxmltree::{Document, Node, ParsingOptions};
use serde::de::DeserializeOwned;

use crate::{Error, Result, limits};

/// Tags in an XML level file.
const XML_TAGS: usize = 8_000_000;
/// Attributes of one XML tag.
const XML_ATTRIBUTES: usize = 64;

pub fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

pub fn json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| match cause.to_string() {
        // The parser's own bound on depth is `limits::NESTING`.
        message if message.starts_with("recursion limit") => too_deep(),
        message => Error::invalid(format!("bad JSON: {message}")),
    })
}

/// Parses a document and hands its root to `read`.
pub fn xml<T>(text: &str, read: impl FnOnce(Node) -> Result<T>) -> Result<T> {
    check_bounds(text)?;
    // XML allows nothing before its declaration. Blank lines move behind it, to keep line numbers.
    let (blank, body) = text.split_at(text.len() - text.trim_start().len());
    let moved = (body.split_once("?>"))
        .filter(|_| !blank.is_empty() && body.starts_with("<?"))
        .map(|(declaration, rest)| format!("{declaration}?>{blank}{rest}"));
    // Tiled once wrote a DOCTYPE. The parser fetches nothing that it names.
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    let document = Document::parse_with_options(moved.as_deref().unwrap_or(text), options)
        .map_err(|cause| Error::invalid(format!("bad XML: {cause}")))?;
    read(document.root_element())
}

/// The XML parser recurses into elements, expands entities, and compares all pairs of attributes.
fn check_bounds(mut text: &str) -> Result<()> {
    const OPAQUE: [(&str, &str); 3] = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
    let (mut depth, mut tags) = (0_usize, 0);
    while let Some((_, tag)) = text.split_once('<') {
        tags += 1;
        if let Some((open, close)) = OPAQUE.iter().find(|(open, _)| tag.starts_with(open)) {
            text = tag[open.len()..].split_once(close).unwrap_or_default().1;
        } else {
            let inside;
            (inside, text) = split_tag(tag)?;
            if inside.starts_with('/') {
                depth = depth.saturating_sub(1);
            } else if inside.starts_with('!') && inside.contains('[') {
                return Err(Error::invalid("XML with its own entities is not supported"));
            } else if !inside.starts_with('!') && !inside.ends_with('/') {
                depth += 1;
            }
        }
        if depth > limits::NESTING {
            return Err(too_deep());
        } else if tags > XML_TAGS {
            return Err(Error::invalid(format!(
                "more than {} XML tags: save the tile layers as CSV or Base64",
                XML_TAGS
            )));
        }
    }
    Ok(())
}

/// Splits at the `>` that ends a tag.
fn split_tag(text: &str) -> Result<(&str, &str)> {
    let (mut open_quote, mut attributes) = (None, 0);
    for (index, byte) in text.bytes().enumerate() {
        match (byte, open_quote) {
            (b'>', None) => return Ok((&text[..index], &text[index + 1..])),
            (b'"' | b'\'', None) => (open_quote, attributes) = (Some(byte), attributes + 1),
            _ if open_quote == Some(byte) => open_quote = None,
            _ => {}
        }
        if attributes > XML_ATTRIBUTES {
            let limit = XML_ATTRIBUTES;
            return Err(Error::invalid(format!(
                "an XML tag has more than {limit} attributes"
            )));
        }
    }
    Ok((text, ""))
}

fn too_deep() -> Error {
    Error::invalid(format!(
        "the file nests more than {} levels deep",
        limits::NESTING
    ))
}
