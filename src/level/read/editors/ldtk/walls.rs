//! Finds the walls among the layers of an LDtk level.

use std::collections::{BTreeMap, BTreeSet};

use super::{Definitions, Layer, Reading, Value, names, quote};
use crate::grid::{Tile, Walls};
use crate::{Error, Result};

/// A layer that could hold walls, and the values other than 0 that it is defined or seen to hold.
struct Candidate<'a> {
    layer: &'a Layer,
    values: BTreeMap<u32, Option<&'a str>>,
}

/// A layer with the values that are wall; for a layer of tiles, every tile is.
struct Pick<'a> {
    from: &'a Candidate<'a>,
    values: BTreeSet<u32>,
    /// No name said which of several values are wall.
    guessed: bool,
}

pub fn find(layers: &[Layer], definitions: &Definitions, choice: Option<&str>) -> Result<Reading> {
    let mut defined: BTreeMap<&str, &[Value]> = (definitions.layers.iter())
        .map(|layer| (&*layer.identifier, &*layer.int_grid_values))
        .collect();
    let candidates: Vec<_> = (layers.iter().filter(|layer| layer.kind != "Entities"))
        .map(|layer| Candidate::new(layer, defined.remove(&*layer.name).unwrap_or_default()))
        .collect();
    let picks = match choice {
        Some(choice) => chosen(&candidates, choice)?,
        None => detected(&candidates),
    };
    let Some(first) = picks.first().map(|pick| pick.from.layer) else {
        return Err(undecided(
            "cannot tell which layer holds the walls",
            &candidates,
        ));
    };

    let mut reading = Reading::from(Walls::solid(first.width, first.height)?);
    let size = Tile::new(reading.walls.width(), reading.walls.height());
    reading.walls.carve(Tile::ZERO, size - 1);
    for pick in &picks {
        let layer = pick.from.layer;
        let place = format!("layer {}", quote(&layer.name));
        if (layer.width, layer.height) != (first.width, first.height) {
            let cause = format!("{place} has another grid than {}", quote(&first.name));
            return Err(undecided(&cause, &candidates));
        }
        pick.paint(&mut reading.walls)
            .map_err(|error| error.at(&place))?;
        reading
            .notes
            .push(format!("walls: {} of {place}", pick.describe()));
        if pick.guessed {
            reading.warnings.push(format!(
                "no value of {place} is named for walls, so {} are read as wall: \
                 --walls can name fewer",
                pick.describe()
            ));
        }
    }
    Ok(reading)
}

/// The layers that the first rule to find any finds.
fn detected<'a>(candidates: &'a [Candidate]) -> Vec<Pick<'a>> {
    let grids = candidates.iter().filter(|it| it.is_grid()).count();
    let rules: [&dyn Fn(&Candidate) -> bool; 5] = [
        &|it| it.is_grid() && names::means_collision(&it.layer.name),
        &|it| !it.named(names::means_a_kind_of_wall).is_empty(),
        &|it| it.is_grid() && names::means_walls(&it.layer.name),
        &|it| names::means_collision(&it.layer.name) || names::means_walls(&it.layer.name),
        &|it| it.is_grid() && grids == 1 && it.values.len() <= 1,
    ];
    let rule = rules.into_iter().find(|rule| candidates.iter().any(rule));
    let found = candidates
        .iter()
        .filter(|it| rule.is_some_and(|rule| rule(it)));
    found.map(Candidate::pick).collect()
}

/// What `--walls` names: layers, values by name or number, or both.
fn chosen<'a>(candidates: &'a [Candidate], choice: &str) -> Result<Vec<Pick<'a>>> {
    let is_layer = |part: &str| {
        candidates
            .iter()
            .any(|it| names::same(part, &it.layer.name))
    };
    let parts = names::parts(choice, is_layer);
    // A word that names both a layer and a value is the layer if it comes first, else the value.
    let is_value = |part: &str| candidates.iter().any(|it| !it.typed(part).is_empty());
    let (layers, values): (Vec<_>, Vec<_>) = (parts.iter().enumerate())
        .partition(|&(index, part)| is_layer(part) && (index == 0 || !is_value(part)));
    let is_named = |it: &Candidate| {
        layers
            .iter()
            .any(|(_, part)| names::same(part, &it.layer.name))
    };
    let scope = candidates
        .iter()
        .filter(|it| layers.is_empty() || is_named(it));

    let is_known = |part: &str| scope.clone().any(|it| !it.typed(part).is_empty());
    if let Some((_, part)) = values.iter().find(|(_, part)| !is_known(part)) {
        return Err(undecided(
            &format!("no layer or value {}", quote(part)),
            candidates,
        ));
    }
    let pick = |from: &'a Candidate| {
        let values: BTreeSet<_> = values
            .iter()
            .flat_map(|(_, part)| from.typed(part))
            .collect();
        if values.is_empty() {
            return is_named(from).then(|| from.pick());
        }
        Some(Pick {
            from,
            values,
            guessed: false,
        })
    };
    Ok(scope.filter_map(pick).collect())
}

fn undecided(cause: &str, candidates: &[Candidate]) -> Error {
    let layers = names::list(candidates.iter().map(|it| &it.layer.name));
    let values = candidates
        .iter()
        .flat_map(|it| it.values.keys().map(|&value| it.label(value)));
    Error::invalid(format!(
        "{cause}: --walls can name layers ({layers}) and IntGrid values ({})",
        names::list(values)
    ))
}

impl<'a> Candidate<'a> {
    fn new(layer: &'a Layer, defined: &'a [Value]) -> Self {
        let name = |value: &'a Value| (value.value, value.identifier.as_deref());
        let mut values: BTreeMap<_, _> = defined.iter().map(name).collect();
        for &value in layer.int_grid_csv.iter().filter(|&&value| value != 0) {
            values.entry(value).or_default();
        }
        Self { layer, values }
    }

    fn is_grid(&self) -> bool {
        self.layer.kind == "IntGrid"
    }

    fn label(&self, value: u32) -> String {
        let name = self.values.get(&value).copied().flatten();
        name.map_or_else(|| value.to_string(), String::from)
    }

    fn named(&self, is_meant: impl Fn(&str) -> bool) -> BTreeSet<u32> {
        let named = self
            .values
            .iter()
            .filter(|(_, name)| name.is_some_and(&is_meant));
        named.map(|(&value, _)| value).collect()
    }

    /// The values that the user means by a name or a number.
    fn typed(&self, part: &str) -> BTreeSet<u32> {
        match part.parse() {
            Ok(value) if self.values.contains_key(&value) || value == 0 && self.is_grid() => {
                [value].into()
            }
            _ => self.named(|name| names::same(part, name)),
        }
    }

    /// The values named for walls, else all but the floor's. Where floor is painted, 0 is void.
    fn pick(&'a self) -> Pick<'a> {
        let floors = self.named(names::means_floor);
        let mut values = self.named(names::means_a_kind_of_wall);
        let unnamed = values.is_empty();
        if unnamed {
            values.extend(self.values.keys().filter(|value| !floors.contains(value)));
        }
        let guessed = unnamed && values.len() > 1;
        if self
            .layer
            .int_grid_csv
            .iter()
            .any(|value| floors.contains(value))
        {
            values.insert(0);
        }
        Pick {
            from: self,
            values,
            guessed,
        }
    }
}

impl Pick<'_> {
    fn describe(&self) -> String {
        if !self.from.is_grid() {
            return "the tiles".into();
        }
        let labels = self.values.iter().map(|&value| self.from.label(value));
        format!("the IntGrid values {}", names::list(labels))
    }

    fn paint(&self, walls: &mut Walls) -> Result<()> {
        let layer = self.from.layer;
        if self.from.is_grid() && layer.int_grid_csv.len() != layer.width * layer.height {
            return Err(Error::invalid(format!(
                "intGridCsv has {} values for {} x {} cells: save the project with LDtk 1.0 or later",
                layer.int_grid_csv.len(),
                layer.width,
                layer.height
            )));
        } else if self.from.is_grid() {
            for (index, value) in (0..).zip(&layer.int_grid_csv) {
                if self.values.contains(value) {
                    walls.set(
                        Tile::new(index % walls.width(), index / walls.width()),
                        true,
                    );
                }
            }
            return Ok(());
        }
        for placed in layer.grid_tiles.iter().chain(&layer.auto_layer_tiles) {
            let tile = Tile::from(placed.px).div_euclid(Tile::splat(layer.grid_size.get().into()));
            if walls.contains(tile) {
                walls.set(tile, true);
            }
        }
        Ok(())
    }
}
