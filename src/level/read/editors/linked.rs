//! Lists every file that a level names, read or not, so that a tool can avoid overwriting one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use roxmltree::Node;
use serde::Deserialize;

use super::links::read_file;
use super::markup;
use crate::base::ColdSort;
use crate::limits;

/// A path as a file spells it, and whether the file there may name others.
type Link = (String, bool);

/// The files that `text` names from `folder`, the `projects` that it belongs to, and all that those
/// name in turn.
pub fn files(text: &str, folder: &Path, projects: Vec<PathBuf>) -> Vec<PathBuf> {
    let resolve = |folder: &Path, text: &str| -> Vec<_> {
        let links = links(text).into_iter().filter(|link| !link.0.is_empty());
        let path = |(link, leads_on): Link| (folder.join(link.replace('\\', "/")), leads_on);
        links.map(path).collect()
    };
    let mut pending = resolve(folder, text);
    pending.extend(projects.into_iter().map(|path| (path, true)));
    let (mut files, mut opened) = (BTreeSet::new(), BTreeSet::new());
    let mut bytes_left = limits::LEVEL_FILE_BYTES;
    while let Some((path, leads_on)) = pending.pop() {
        if leads_on
            && opened.len() < limits::LINKED_FILES
            && path.canonicalize().is_ok_and(|real| opened.insert(real))
            && let (Ok(text), Some(folder)) = (read_file(&path, bytes_left), path.parent())
        {
            bytes_left = bytes_left.saturating_sub(text.len() as u64);
            pending.extend(resolve(folder, &text));
        }
        files.insert(path);
    }
    files.into_iter().collect()
}

fn links(text: &str) -> Vec<Link> {
    let all = |root: Node| Ok(root.descendants().filter_map(xml_link).collect());
    let mut links = match markup::is_xml(text) {
        true => markup::xml(text, all).unwrap_or_default(),
        false => json_links(text),
    };
    links.cold_sort();
    links.dedup();
    links
}

fn xml_link(node: Node) -> Option<Link> {
    let (attribute, leads_on) = match node.tag_name().name() {
        "tileset" => ("source", true),
        "object" => ("template", true),
        "image" => ("source", false),
        "property" if node.attribute("type") == Some("file") => ("value", false),
        _ => return None,
    };
    Some((node.attribute(attribute)?.into(), leads_on))
}

/// Searches the text, since a tree of every value would take many times the file's size.
fn json_links(text: &str) -> Vec<Link> {
    /// The tokens that stand before a path.
    const LEADS: [(&[&str], bool); 8] = [
        (&["\"source\"", ":"], true),
        (&["\"template\"", ":"], true),
        (&["\"image\"", ":"], false),
        (&["\"relPath\"", ":"], false),
        (&["\"bgRelPath\"", ":"], false),
        (&["\"externalRelPath\"", ":"], false),
        (&["\"file\"", ",", "\"value\"", ":"], false),
        (&["\"FilePath\"", ",", "\"__value\"", ":"], false),
    ];
    let found = LEADS.iter().flat_map(|&(tokens, leads_on)| {
        text.match_indices(tokens[0]).filter_map(move |(start, _)| {
            let mut rest = &text[start..];
            for token in tokens {
                rest = rest.trim_start().strip_prefix(token)?;
            }
            let path = String::deserialize(&mut serde_json::Deserializer::from_str(rest));
            Some((path.ok()?, leads_on))
        })
    });
    found.collect()
}
