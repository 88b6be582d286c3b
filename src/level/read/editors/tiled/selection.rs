//! Parts of a Tiled map, and how the options name them.

use super::labels::Labels;
use super::model::LayerKind;
use super::objects::Item;
use super::sheets::Sheet;
use super::tilesets::TileKind;
use super::{Content, names, quote};
use crate::{Error, Result};

/// The name that stands for the tiles with collision shapes, where nothing else has it.
pub const SHAPES: &str = "shapes";

/// A flag for each sheet, kind of tile and object.
pub struct Selection {
    /// All the tiles of these. Their objects are flagged one by one.
    pub sheets: Vec<bool>,
    /// These, on any tile layer.
    pub kinds: Vec<bool>,
    pub items: Vec<bool>,
    /// What it holds, in words.
    pub phrases: Vec<String>,
}

impl Selection {
    pub fn has_cell(&self, sheet: usize, kind: usize) -> bool {
        self.sheets[sheet] || self.kinds[kind]
    }

    pub fn is_empty(&self) -> bool {
        self.phrases.is_empty()
    }

    pub fn describe(&self) -> String {
        self.phrases.join(", and ")
    }

    pub fn with(mut self, other: Self) -> Self {
        let all = [
            (&mut self.sheets, other.sheets),
            (&mut self.kinds, other.kinds),
            (&mut self.items, other.items),
        ];
        for (own, more) in all {
            own.iter_mut()
                .zip(more)
                .for_each(|(own, more)| *own |= more);
        }
        self.phrases.extend(other.phrases);
        self
    }
}

/// Whether a layer's objects are all taken, or only those that may be walls.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Walls,
    Other,
}

impl Content {
    pub fn nothing(&self) -> Selection {
        Selection {
            sheets: vec![false; self.sheets.len()],
            kinds: vec![false; self.kinds.len()],
            items: vec![false; self.items.len()],
            phrases: Vec::new(),
        }
    }

    /// For each sheet, what `verdict` says of it or, where that is nothing, of its group.
    pub fn inherited(&self, verdict: impl Fn(&Sheet) -> Option<bool>) -> Vec<bool> {
        let mut flags = Vec::new();
        for sheet in &self.sheets {
            flags.push(verdict(sheet).unwrap_or(sheet.group.is_some_and(|group| flags[group])));
        }
        flags
    }

    /// The layers that `verdict` picks, unless they are all empty. `why` ends their description.
    pub fn layers(
        &self,
        purpose: Purpose,
        why: &str,
        verdict: impl Fn(&Sheet) -> Option<bool>,
    ) -> Selection {
        let sheets = self.inherited(verdict);
        let picked = self.sheets.iter().zip(&sheets).filter(|it| *it.1);
        let layers = picked
            .map(|it| it.0)
            .filter(|sheet| matches!(sheet.kind, LayerKind::TileLayer | LayerKind::ObjectGroup));
        let is_empty = |sheet: &Sheet| !sheet.has_objects && sheet.tiles().next().is_none();
        if layers.clone().all(is_empty) {
            return self.nothing();
        }
        let mixed = self.sheets_with_named_walls();
        let may_be_wall = |item: &Item| {
            let is_other = || item.labels.names().next().is_some() && !is_named_wall(item);
            let is_solid = item.labels.is_solid() == Some(true);
            is_solid || !(item.opts_out || mixed[item.sheet] && is_other())
        };
        let is_taken = |item: &Item| purpose == Purpose::Other || may_be_wall(item);
        let items = self.items.iter();
        Selection {
            items: items.map(|it| sheets[it.sheet] && is_taken(it)).collect(),
            phrases: vec![format!(
                "layer {}{why}",
                names::list(layers.map(Sheet::name))
            )],
            sheets,
            ..self.nothing()
        }
    }

    /// The tiles on tile layers that `is_meant` picks, described by `what` they have.
    pub fn tiles(
        &self,
        is_meant: impl Fn(&TileKind) -> bool,
        what: impl FnOnce(Vec<&TileKind>) -> String,
    ) -> Selection {
        let (kinds, picked) = pick(&self.kinds, |kind| kind.is_on_grid && is_meant(kind));
        let phrase = (!picked.is_empty()).then(|| format!("tiles with {}", what(picked)));
        Selection {
            kinds,
            phrases: phrase.into_iter().collect(),
            ..self.nothing()
        }
    }

    /// The objects, other than points, that `is_meant` picks, described by `what` they have.
    pub fn objects(
        &self,
        is_meant: impl Fn(&Item) -> bool,
        what: impl FnOnce(Vec<&Item>) -> String,
    ) -> Selection {
        let (items, picked) = pick(&self.items, |item| item.outline.is_some() && is_meant(item));
        let phrase = (!picked.is_empty()).then(|| format!("objects with {}", what(picked)));
        Selection {
            items,
            phrases: phrase.into_iter().collect(),
            ..self.nothing()
        }
    }

    pub fn shaped_tiles(&self) -> Selection {
        let is_shaped =
            |kind: &TileKind| !kind.shapes.is_empty() && kind.labels.is_solid() != Some(false);
        self.tiles(is_shaped, |_| format!("collision {SHAPES}"))
    }

    pub fn shaped_objects(&self) -> Selection {
        let is_shaped = |item: &Item| {
            let has_shapes = item
                .tile
                .is_some_and(|it| !self.kinds[it].shapes.is_empty());
            has_shapes && item.labels.is_solid() != Some(false)
        };
        self.objects(is_shaped, |_| format!("collision {SHAPES}"))
    }

    pub fn has_layer(&self, typed: &str) -> bool {
        self.sheets.iter().any(|sheet| self.is_called(sheet, typed))
    }

    /// What these names stand for. A layer's name wins over any other use of the same word.
    pub fn named(&self, parts: &[&str], purpose: Purpose, flag: &str) -> Result<Selection> {
        let (layers, others): (Vec<&str>, Vec<_>) = parts.iter().partition(|it| self.has_layer(it));
        let is_named = |sheet: &Sheet| layers.iter().any(|part| self.is_called(sheet, part));
        let mut selection = self.layers(purpose, "", |sheet| is_named(sheet).then_some(true));
        for part in others {
            self.require_tilesets()?;
            selection = selection.with(self.labelled(part, purpose).ok_or_else(|| {
                let cause = format!("no layer or tile property {}", quote(part));
                self.undecided(&cause, flag)
            })?);
        }
        Ok(selection)
    }

    /// What has this name, class or property, unless the map does not know the word.
    fn labelled(&self, part: &str, purpose: Purpose) -> Option<Selection> {
        let typed = part.trim().to_lowercase();
        let verdict = |labels: &Labels| {
            let is_named = labels.names().any(|name| names::same(&typed, name));
            is_named.then_some(true).or(labels.has_property(&typed))
        };
        if !self.all_labels().any(|labels| verdict(labels).is_some()) {
            return (typed == SHAPES).then(|| self.shaped_tiles().with(self.shaped_objects()));
        }
        let what = format!("the label {}", quote(part));
        let layers = self.layers(purpose, "", |sheet| verdict(&sheet.labels));
        let tiles = self.tiles(|it| verdict(&it.labels) == Some(true), |_| what.clone());
        let objects = self.objects(|it| verdict(&it.labels) == Some(true), |_| what.clone());
        Some(layers.with(tiles).with(objects))
    }

    /// An error that lists what the flag could name.
    pub fn undecided(&self, cause: &str, flag: &str) -> Error {
        Error::invalid(format!(
            "{cause}: --{flag} can name layers ({}) and properties, classes or objects ({})",
            self.layer_names(),
            names::list(self.offered())
        ))
    }

    pub fn layer_names(&self) -> String {
        let layers = self.sheets.iter().filter(|it| it.kind != LayerKind::Image);
        names::list(layers.map(Sheet::name))
    }

    /// All that could be named, but for the layers themselves.
    pub fn offered(&self) -> impl Iterator<Item = &str> + Clone {
        let of_sheets = self.sheets.iter().map(|sheet| &sheet.labels);
        let of_kinds = self.kinds.iter().map(|kind| &kind.labels);
        let shapes = self.items.iter().filter(|item| item.outline.is_some());
        let things = of_kinds.chain(shapes.map(|item| &item.labels));
        let things = things.flat_map(|labels| labels.offered().chain(labels.names()));
        things.chain(of_sheets.flat_map(|labels| labels.offered().chain(labels.names().skip(1))))
    }

    /// Whether `typed` is the sheet's name, alone or behind its groups' as in `Upstairs/Walls`.
    fn is_called(&self, sheet: &Sheet, typed: &str) -> bool {
        let in_group = |((groups, name), group): ((&str, &str), usize)| {
            names::same(name, sheet.name()) && self.is_called(&self.sheets[group], groups)
        };
        sheet.kind != LayerKind::Image
            && (names::same(typed, sheet.name())
                || (typed.rsplit_once('/').zip(sheet.group)).is_some_and(in_group))
    }

    fn sheets_with_named_walls(&self) -> Vec<bool> {
        let mut flags = vec![false; self.sheets.len()];
        for item in self.items.iter().filter(|item| item.outline.is_some()) {
            flags[item.sheet] = flags[item.sheet] || is_named_wall(item);
        }
        flags
    }
}

fn is_named_wall(item: &Item) -> bool {
    item.labels.names().any(names::means_a_kind_of_wall)
}

fn pick<T>(all: &[T], is_meant: impl Fn(&T) -> bool) -> (Vec<bool>, Vec<&T>) {
    let flags: Vec<_> = all.iter().map(is_meant).collect();
    let picked = all.iter().zip(&flags).filter(|it| *it.1).map(|it| it.0);
    let picked = picked.collect();
    (flags, picked)
}
