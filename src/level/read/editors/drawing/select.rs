//! Finds the parts of a level that an option names.

use super::names;
use super::parts::{Drawing, Form, Part};
use crate::level::read::choice::{Choice, EMPTY, Term, list, numbers, quote};
use crate::{Error, Result};

/// The name of the parts that have collision shapes.
pub const SHAPES: &str = "shapes";

pub struct Selection {
    /// A flag for each part.
    pub taken: Vec<bool>,
    /// Named with a `-` and never taken, as a bridge is: the tiles under these are left out.
    pub erased: Vec<bool>,
    /// Whether the empty cells are taken, if the choice says.
    pub empty: Option<bool>,
    /// Every name has a sign, so the choice amends what was taken before.
    pub amends: bool,
}

impl Drawing {
    /// Follows a choice. `before` has the parts that are taken without it, and `goes_with_layer`
    /// says whether the name of its layer is enough to take a part.
    pub fn select(
        &self,
        choice: Choice,
        before: impl Fn(usize) -> bool,
        goes_with_layer: impl Fn(&Part) -> bool,
    ) -> Result<Selection> {
        let terms = choice.terms(|name| self.layers_called(name).contains(&true));
        let amends = terms.iter().all(|term| term.sign.is_some());
        let mut selection = Selection {
            taken: (0..self.parts.len())
                .map(|part| amends && before(part))
                .collect(),
            erased: vec![false; self.parts.len()],
            empty: None,
            amends,
        };
        let (left, taken): (Vec<Term>, _) = terms.iter().partition(|it| it.sign == Some('-'));
        let mut whole = vec![false; self.layers.len()];
        let mut narrowed = whole.clone();
        for Term { name, .. } in taken {
            // `Terrain,lava` is that value of that layer, and not the whole layer.
            let is_local = |part: &Part| {
                let is_value = matches!(part.form, Form::Value | Form::Blank);
                whole[part.layer] && is_value && part.answers_to(name)
            };
            if self.parts.iter().any(is_local) {
                add(&mut narrowed, self.layers_with(|_, part| is_local(part)));
                add(&mut selection.taken, self.parts.iter().map(is_local));
            } else if let Some((layers, parts)) = self.called(name, &choice.flag())? {
                add(&mut whole, layers);
                add(&mut selection.taken, parts);
            } else {
                selection.empty = Some(true);
            }
        }
        let in_whole = |it: &Part| whole[it.layer] && !narrowed[it.layer] && goes_with_layer(it);
        add(&mut selection.taken, self.parts.iter().map(in_whole));
        for Term { name, .. } in left {
            match self.called(name, &choice.flag())? {
                Some((layers, mut parts)) => {
                    let in_layers = |it: &Part| layers[it.layer] && it.form != Form::Blank;
                    add(&mut parts, self.parts.iter().map(in_layers));
                    selection.leave_out(parts);
                }
                None => selection.empty = Some(false),
            }
        }
        Ok(selection)
    }

    /// The layers and the parts that a name stands for. A layer's name wins over any other use.
    /// `None` stands for the empty cells.
    fn called(&self, name: &str, flag: &str) -> Result<Option<(Vec<bool>, Vec<bool>)>> {
        let layers = self.layers_called(name);
        if layers.contains(&true) {
            return Ok(Some((layers, vec![false; self.parts.len()])));
        }
        let scope = name
            .rsplit_once('/')
            .map(|(layer, own)| (self.layers_called(layer), own));
        let is_meant = |part: &Part| {
            part.answers_to(name)
                || scope
                    .as_ref()
                    .is_some_and(|(layers, own)| layers[part.layer] && part.answers_to(own))
        };
        let layers = self.with_members(|layer| self.layers[layer].labels.answers_to(name));
        let parts: Vec<_> = self.parts.iter().map(is_meant).collect();
        if layers.contains(&true) || parts.contains(&true) {
            Ok(Some((layers, parts)))
        } else if names::same(name, EMPTY) {
            Ok(None)
        } else {
            let cause = format!("no layer, name or property {}", quote(name));
            Err(self.with_offer(&cause, flag))
        }
    }

    fn layers_called(&self, name: &str) -> Vec<bool> {
        self.with_members(|layer| !name.is_empty() && self.is_called(layer, name))
    }

    /// The layers that pass the test, and all that are in a group which does.
    fn with_members(&self, test: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut flags = Vec::new();
        for (index, layer) in self.layers.iter().enumerate() {
            flags.push(!layer.is_image && (layer.group.is_some_and(|it| flags[it]) || test(index)));
        }
        flags
    }

    /// Whether `typed` is the layer's name, alone or behind its groups' as in `Upstairs/Walls`.
    fn is_called(&self, layer: usize, typed: &str) -> bool {
        let (name, group) = (self.layers[layer].labels.name(), self.layers[layer].group);
        let in_group =
            |((groups, last), group)| names::same(last, name) && self.is_called(group, groups);
        names::same(typed, name) || typed.rsplit_once('/').zip(group).is_some_and(in_group)
    }

    /// An error that lists what the flag could name.
    pub fn with_offer(&self, cause: &str, flag: &str) -> Error {
        let layers = self.layers.iter().filter(|layer| !layer.is_image);
        let numbered = self.parts.iter().filter(|part| part.form != Form::Blank);
        let of_layers = layers.clone().flat_map(|it| it.labels.offered().skip(1));
        Error::invalid(format!(
            "{cause}: --{flag} can name layers ({}), names and properties ({}), or numbers ({})",
            list(layers.map(|layer| layer.labels.name())),
            list(
                self.parts
                    .iter()
                    .flat_map(|it| it.labels.offered())
                    .chain(of_layers)
            ),
            list(numbered.filter_map(|it| Some(it.number?.to_string())))
        ))
    }
}

impl Selection {
    /// These parts are no longer taken. If none of them was, they erase what lies under them.
    fn leave_out(&mut self, parts: Vec<bool>) {
        let mut was_taken = false;
        for (taken, _) in self.taken.iter_mut().zip(&parts).filter(|it| *it.1) {
            was_taken |= std::mem::take(taken);
        }
        if !was_taken {
            add(&mut self.erased, parts);
        }
    }
}

impl Part {
    fn answers_to(&self, typed: &str) -> bool {
        let number = numbers(typed).zip(self.number);
        number.is_some_and(|(numbers, own)| numbers.contains(&own.into()))
            || self.labels.answers_to(typed)
            || self.has_shapes
                && names::same(typed, SHAPES)
                && self.labels.is_solid() != Some(false)
    }
}

fn add(flags: &mut [bool], more: impl IntoIterator<Item = bool>) {
    flags
        .iter_mut()
        .zip(more)
        .for_each(|(flag, more)| *flag |= more);
}
