//! Decides what each part of an LDtk level is: wall, water, cover or a marker.

use std::collections::{BTreeMap, BTreeSet};

use super::super::remarks::NO_WALLS;
use super::model::{Definitions, Layer};
use super::paint::{Painter, TileIds};
use super::pick::{self, Pick};
use super::rules::{self, Findings};
use super::sheets::{self, Part, Sheet, What};
use super::{LoadOptions, Reading, names, quote};
use crate::Result;
use crate::level::mask::Mask;

/// What `--water` or `--cover` names, and what it names with a `-`.
#[derive(Default)]
struct Choice<'a> {
    taken: Vec<Pick<'a>>,
    left: Vec<Pick<'a>>,
}

struct Plan<'a> {
    found: Findings<'a>,
    water: Choice<'a>,
    cover: Choice<'a>,
}

pub fn read(layers: &[Layer], definitions: &Definitions, options: &LoadOptions) -> Result<Reading> {
    let sheets = sheets::of(layers, definitions);
    let plan = Plan::new(&sheets, options)?;
    let Some(base) = plan.base() else {
        let cause = "cannot tell which layer holds the walls";
        return Err(pick::undecided(cause, &sheets, "walls"));
    };
    let mut reading = Reading::new(base.width, base.height)?;
    let painter = &mut Painter::new(base, reading.size());
    plan.describe(base, &mut reading);
    plan.paint_walls(painter, &mut reading)?;
    plan.water.paint(painter, &mut reading.water)?;
    plan.cover.paint(painter, &mut reading.cover)?;
    plan.mark(&sheets, painter.grid, &mut reading);
    plan.note_others(painter, &mut reading);

    let parts = sheets.iter().flat_map(|sheet| &sheet.parts);
    let layers = sheets.iter().map(|sheet| &*sheet.layer.name);
    reading.suggest(
        options,
        layers.chain(parts.flat_map(|it| it.names.iter().copied())),
    );
    Ok(reading)
}

impl<'a> Plan<'a> {
    fn new(sheets: &'a [Sheet<'a>], options: &LoadOptions) -> Result<Self> {
        let mut found = rules::apply(sheets);
        if let Some(choice) = &options.walls {
            let typed = names::parts(choice, |name| pick::has_layer(sheets, name));
            let named = pick::named(sheets, &typed, "walls", rules::walls_of)?;
            let named = named.into_iter().map(|pick| (pick, "as asked")).collect();
            let detected = std::mem::replace(&mut found.walls, named);
            found.others.extend(detected.into_iter().map(|it| it.0));
        }
        let mut plan = Self {
            found,
            water: Choice::new(sheets, options.water.as_deref(), "water")?,
            cover: Choice::new(sheets, options.cover.as_deref(), "cover")?,
        };
        // What is named as water or cover is not also wall, though the game may well call it solid.
        let claimed = ids(plan.claims());
        for (pick, _) in &mut plan.found.walls {
            pick.parts.retain(|part| !claimed.contains(&part.id));
            pick.guessed &= pick.parts.iter().filter(|it| it.value() != Some(0)).count() > 1;
        }
        Ok(plan)
    }

    fn walls(&self) -> impl Iterator<Item = &Pick<'a>> + Clone {
        self.found.walls.iter().map(|(pick, _)| pick)
    }

    fn claims(&self) -> impl Iterator<Item = &Pick<'a>> + Clone {
        self.water.taken.iter().chain(&self.cover.taken)
    }

    /// The layer whose grid is the level's: the finest with walls. Entities need no grid.
    fn base(&self) -> Option<&'a Layer> {
        let rank = |pick: &Pick<'a>, is_wall: bool| {
            let layer = pick.sheet.layer;
            ((layer.has_entities(), !is_wall, layer.grid_size), layer)
        };
        let walls = self.walls().map(|pick| rank(pick, true));
        let all = walls.chain(self.claims().map(|pick| rank(pick, false)));
        all.min_by_key(|it| it.0).map(|it| it.1)
    }

    fn describe(&self, base: &Layer, reading: &mut Reading) {
        for (pick, why) in &self.found.walls {
            let what = pick.describe();
            reading.notes.push(format!("walls: {what} ({why})"));
            reading.warnings.extend(pick.guessed.then(|| {
                format!("no value is named for walls, so {what} are read as wall: --walls can name fewer")
            }));
        }
        if self.found.walls.is_empty() {
            reading.warnings.push(NO_WALLS.into());
        }
        for (noun, choice) in [("water", &self.water), ("cover", &self.cover)] {
            let notes = choice
                .taken
                .iter()
                .map(|it| format!("{noun}: {}", it.describe()));
            reading.notes.extend(notes);
        }
        let used = self.walls().chain(self.claims()).map(|pick| pick.sheet);
        let differs = |it: &Sheet| !it.layer.has_entities() && it.layer.grid_size != base.grid_size;
        if used.clone().any(differs) {
            let name = quote(&base.name);
            let note = format!("the layers have different grids: a tile is a cell of layer {name}");
            reading.notes.push(note);
        }
        reading.note_parallax(used.filter(|it| it.has_parallax).map(|it| &*it.layer.name));
    }

    fn paint_walls(&self, painter: &mut Painter, reading: &mut Reading) -> Result<()> {
        let mut claimed = BTreeMap::<_, Vec<_>>::new();
        for pick in self.claims() {
            claimed
                .entry(pick.sheet.index)
                .or_default()
                .extend(pick.parts.iter().copied());
        }
        for Pick { sheet, parts, .. } in self.walls() {
            let skipped = TileIds::of(claimed.get(&sheet.index).into_iter().flatten().copied());
            let (solid, walls): (Vec<&Part>, Vec<_>) =
                (parts.iter()).partition(|part| rules::only_stops_bodies(sheet, part));
            painter.paint(sheet, &solid, &skipped, &mut reading.solid)?;
            painter.paint(sheet, &walls, &skipped, &mut reading.walls)?;
        }
        Ok(())
    }

    /// Every entity is a marker, unless it is only there to be wall, water or cover.
    fn mark(&self, sheets: &[Sheet], grid: f64, reading: &mut Reading) {
        let (walls, claimed) = (ids(self.walls()), ids(self.claims()));
        for (layer, part) in sheets
            .iter()
            .flat_map(|it| it.parts.iter().map(|part| (it.layer, part)))
        {
            let What::Entity(entity) = part.what else {
                continue;
            };
            let is_scenery = [&entity.name, &layer.name]
                .iter()
                .any(|it| names::means_only_solid(it));
            if !(claimed.contains(&part.id) || is_scenery && walls.contains(&part.id)) {
                let middle = entity.corner() + entity.size() / 2.0 + layer.offset();
                reading.mark([&entity.name, entity.class(), &layer.name], middle / grid);
            }
        }
    }

    fn note_others(&self, painter: &mut Painter, reading: &mut Reading) {
        /// Each costs a pass over the map.
        const MOST: usize = 16;
        let mut seen = ids(self.walls().chain(self.claims()));
        let unseen = |pick: &Pick<'a>| {
            let new = pick.parts.iter().map(|part| part.id);
            let new: BTreeSet<_> = new.filter(|id| seen.insert(*id)).collect();
            pick.sheet.pick(|part| new.contains(&part.id))
        };
        for pick in self.found.others.iter().filter_map(unseen).take(MOST) {
            let mut tiles = Mask::new(reading.size());
            // What cannot be painted was not needed either.
            if (painter.paint(pick.sheet, &pick.parts, &TileIds::default(), &mut tiles)).is_ok() {
                reading.passed_over(&pick.describe(), tiles);
            }
        }
    }
}

impl<'a> Choice<'a> {
    fn new(sheets: &'a [Sheet<'a>], choice: Option<&str>, flag: &str) -> Result<Self> {
        let Some(choice) = choice else {
            return Ok(Self::default());
        };
        let [taken, left] = names::taken_and_left(choice, |name| pick::has_layer(sheets, name));
        let left = pick::named(sheets, &left, flag, Sheet::whole)?;
        let (mut taken, excepted) = (pick::named(sheets, &taken, flag, Sheet::whole)?, ids(&left));
        for pick in &mut taken {
            pick.parts.retain(|part| !excepted.contains(&part.id));
        }
        Ok(Self { taken, left })
    }

    fn paint(&self, painter: &mut Painter, mask: &mut Mask) -> Result<()> {
        let mut left = Mask::new(mask.size());
        for (picks, mask) in [(&self.taken, &mut *mask), (&self.left, &mut left)] {
            for pick in picks {
                painter.paint(pick.sheet, &pick.parts, &TileIds::default(), mask)?;
            }
        }
        mask.remove(&left);
        Ok(())
    }
}

fn ids<'a: 'p, 'p>(picks: impl IntoIterator<Item = &'p Pick<'a>>) -> BTreeSet<usize> {
    let parts = picks.into_iter().flat_map(|pick| &pick.parts);
    parts.map(|part| part.id).collect()
}
