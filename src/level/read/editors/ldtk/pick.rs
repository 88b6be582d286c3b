//! Parts of an LDtk level, and how the options name them.

use super::sheets::{Part, Sheet, What};
use super::{names, quote};
use crate::{Error, Result};

/// Some parts of one layer.
pub struct Pick<'a> {
    pub sheet: &'a Sheet<'a>,
    pub parts: Vec<&'a Part<'a>>,
    /// No name said which of several values are wall.
    pub guessed: bool,
}

impl<'a> Sheet<'a> {
    /// The parts that are meant, if there are any.
    pub fn pick(&'a self, is_meant: impl Fn(&Part) -> bool) -> Option<Pick<'a>> {
        let parts: Vec<_> = self.parts.iter().filter(|part| is_meant(part)).collect();
        (!parts.is_empty()).then_some(Pick {
            sheet: self,
            parts,
            guessed: false,
        })
    }

    /// All that is painted on it.
    pub fn whole(&'a self) -> Pick<'a> {
        let parts = self.parts.iter();
        Pick {
            sheet: self,
            parts: parts
                .filter(|it| it.value() != Some(0) && !it.is_tagged())
                .collect(),
            guessed: false,
        }
    }
}

impl Pick<'_> {
    pub fn describe(&self) -> String {
        let list = |noun: &str, is_meant: fn(&What) -> bool| {
            let mut parts = self.parts.iter().filter(|it| is_meant(&it.what)).peekable();
            parts.peek()?;
            Some(format!(
                "{noun} {}",
                names::list(parts.map(|it| it.label()))
            ))
        };
        let all_tiles = self.parts.iter().any(|it| matches!(it.what, What::Tiles));
        let phrases = [
            list("the IntGrid values", |it| matches!(it, What::Value(_))),
            all_tiles.then(|| "the tiles".into()),
            list("the tiles tagged", |it| matches!(it, What::Tagged(_))),
            list("the entities", |it| matches!(it, What::Entity(_))),
        ];
        let phrases: Vec<_> = phrases.into_iter().flatten().collect();
        let what = if phrases.is_empty() {
            "nothing".into()
        } else {
            phrases.join(" and ")
        };
        format!("{what} of layer {}", quote(&self.sheet.layer.name))
    }
}

pub fn has_layer(sheets: &[Sheet], typed: &str) -> bool {
    sheets.iter().any(|it| names::same(typed, &it.layer.name))
}

/// What these names stand for. A value is looked for in the layers that are named with it, and
/// failing that in all. A layer that is named with none of its values is taken by `whole`.
pub fn named<'a>(
    sheets: &'a [Sheet<'a>],
    typed: &[&str],
    flag: &str,
    whole: impl Fn(&'a Sheet<'a>) -> Pick<'a>,
) -> Result<Vec<Pick<'a>>> {
    let has = |sheet: &Sheet, name: &str| sheet.parts.iter().any(|it| it.is_called(name));
    let is_value = |name: &str| sheets.iter().any(|sheet| has(sheet, name));
    // A word that names both a layer and a value is the layer if it comes first, else the value.
    let (layers, values): (Vec<_>, Vec<_>) = (typed.iter().enumerate())
        .partition(|&(index, name)| has_layer(sheets, name) && (index == 0 || !is_value(name)));
    if let Some((_, name)) = values.iter().find(|(_, name)| !is_value(name)) {
        let cause = format!("no layer or value {}", quote(name));
        return Err(undecided(&cause, sheets, flag));
    }
    let is_named = |it: &Sheet| {
        layers
            .iter()
            .any(|(_, name)| names::same(name, &it.layer.name))
    };
    let is_local = |name| sheets.iter().any(|it| is_named(it) && has(it, name));
    let values: Vec<_> = values.iter().map(|it| (*it.1, is_local(it.1))).collect();
    let pick = |sheet: &'a Sheet<'a>| {
        let in_scope = values
            .iter()
            .filter(|(_, is_local)| !is_local || is_named(sheet));
        let by_value = sheet.pick(|part| in_scope.clone().any(|(name, _)| part.is_called(name)));
        by_value.or_else(|| is_named(sheet).then(|| whole(sheet)))
    };
    Ok(sheets.iter().filter_map(pick).collect())
}

/// An error that lists what the flag could name.
pub fn undecided(cause: &str, sheets: &[Sheet], flag: &str) -> Error {
    let layers = names::list(sheets.iter().map(|it| &it.layer.name));
    let parts = sheets.iter().flat_map(|sheet| &sheet.parts);
    let values = parts
        .clone()
        .filter(|it| it.value().is_some_and(|it| it != 0));
    let others = parts.flat_map(|it| it.names.iter().skip(it.value().is_some().into()));
    Error::invalid(format!(
        "{cause}: --{flag} can name layers ({layers}) and IntGrid values ({}), \
         or groups, tags and entities ({})",
        names::list(values.map(Part::label)),
        names::list(others)
    ))
}
