//! Decides what each part of a Tiled map is: wall, water, cover, floor or a marker.

use super::super::remarks::NO_WALLS;
use super::paint::{Extent, Painter};
use super::rules::{self, Findings};
use super::selection::{Purpose, Selection};
use super::{Content, LoadOptions, Reading, names, quote};
use crate::Result;
use crate::grid::Tile;
use crate::level::mask::Mask;

pub struct Plan {
    pub walls: Selection,
    /// What else looked like walls.
    pub passed_over: Vec<Selection>,
    pub water: Option<Choice>,
    pub cover: Option<Choice>,
}

/// What `--water` or `--cover` names.
pub struct Choice {
    pub taken: Selection,
    /// Named with a `-`.
    pub left: Selection,
}

impl Plan {
    pub fn new(content: &Content, options: &LoadOptions) -> Result<Self> {
        let choice = |choice: &Option<String>, flag| {
            let choice = choice.as_deref().map(|it| Choice::new(content, it, flag));
            choice.transpose()
        };
        let (water, cover) = (
            choice(&options.water, "water")?,
            choice(&options.cover, "cover")?,
        );
        let Findings {
            mut walls,
            mut others,
        } = rules::apply(content);
        if let Some(choice) = &options.walls {
            let parts = names::parts(choice, |part| content.has_layer(part));
            let named = content.named(&parts, Purpose::Walls, "walls")?;
            if named.is_empty() {
                let cause = format!("{} holds no walls", quote(choice));
                return Err(content.undecided(&cause, "walls"));
            }
            others.insert(0, std::mem::replace(&mut walls, named));
        } else {
            content.require_tilesets()?;
            if walls.is_empty() && water.is_none() && cover.is_none() {
                return Err(content.undecided("cannot tell which tiles are walls", "walls"));
            }
        }
        Ok(Self {
            walls,
            passed_over: others,
            water,
            cover,
        })
    }

    pub fn describe(&self, reading: &mut Reading) {
        match self.walls.is_empty() {
            true => reading.warnings.push(NO_WALLS.into()),
            false => (reading.notes).push(format!("walls: {}", self.walls.describe())),
        }
        for (noun, choice) in [("water", &self.water), ("cover", &self.cover)] {
            let note = choice
                .as_ref()
                .map(|it| format!("{noun}: {}", it.describe()));
            reading.notes.extend(note);
        }
    }

    pub fn paint(&self, content: &Content, reading: &mut Reading) -> Result<()> {
        let painter = &mut Painter::new(content, reading.size());
        let only_stops_bodies = content.inherited(rules::is_for_collisions);
        for (mask, wanted) in [(&mut reading.walls, false), (&mut reading.solid, true)] {
            let is_wanted = |sheet: usize| only_stops_bodies[sheet] == wanted;
            *mask = painter.mask(
                Extent::Body,
                |sheet, kind| is_wanted(sheet) && self.is_wall_cell(sheet, kind),
                |item| is_wanted(content.items[item].sheet) && self.is_wall_item(item),
            )?;
        }
        if let Some(water) = &self.water {
            reading.water = water.paint(painter, Extent::Body)?;
        }
        if let Some(cover) = &self.cover {
            reading.cover = cover.paint(painter, Extent::Picture)?;
        }
        self.wall_the_void(painter, reading)
    }

    /// A cell with no tile is void, and so wall, unless the map draws no floor at all.
    fn wall_the_void(&self, painter: &mut Painter, reading: &mut Reading) -> Result<()> {
        let is_floor = |sheet, kind| !self.walls.has_cell(sheet, kind) && !self.claims(sheet, kind);
        let mut drawn = painter.mask(Extent::Picture, is_floor, |_| false)?;
        if drawn.count() == 0 {
            let note = "floor: every other cell, since none is drawn";
            reading.notes.push(note.into());
            return Ok(());
        }
        drawn.add(&painter.mask(
            Extent::Body,
            |sheet, kind| !is_floor(sheet, kind),
            |_| false,
        )?);
        let size = reading.size();
        let cells = (0..size.y).flat_map(|y| (0..size.x).map(move |x| Tile::new(x, y)));
        let mut void = Mask::new(size);
        for cell in cells.filter(|cell| !drawn.contains(*cell)) {
            void.insert(cell);
        }
        if let count @ 1.. = void.count() {
            let note = format!("{count} cells are empty on every layer, and so are wall");
            reading.notes.push(note);
            let doubt = doubt(&drawn, &void, reading);
            reading.warnings.extend(doubt.map(|doubt| {
                format!(
                    "{doubt}, which are read as wall: if those are floor, fill them on any layer"
                )
            }));
            reading.solid.add(&void);
        }
        Ok(())
    }

    /// Every object is a marker, unless it is only there to be wall, water or cover.
    pub fn mark(&self, content: &Content, reading: &mut Reading) {
        for (index, item) in content.items.iter().enumerate() {
            let is_scenery = item.tile.is_none() || self.walls.sheets[item.sheet];
            let is_ground = self.claims_item(index) || self.walls.items[index] && is_scenery;
            if !is_ground || item.outline.is_none() {
                let (labels, layer) = (&item.labels, content.sheets[item.sheet].name());
                let at = item.to_tiles.transform_point2(item.middle) - content.origin.as_dvec2();
                reading.mark([labels.name(), labels.class(), layer], at);
            }
        }
    }

    /// What is named as water or cover is not also wall, though the game may well call it solid.
    fn is_wall_cell(&self, sheet: usize, kind: usize) -> bool {
        self.walls.has_cell(sheet, kind) && !self.claims(sheet, kind)
    }

    fn is_wall_item(&self, item: usize) -> bool {
        self.walls.items[item] && !self.claims_item(item)
    }

    pub fn claims(&self, sheet: usize, kind: usize) -> bool {
        (self.choices()).any(|it| it.taken.has_cell(sheet, kind) && !it.left.has_cell(sheet, kind))
    }

    pub fn claims_item(&self, item: usize) -> bool {
        (self.choices()).any(|it| it.taken.items[item] && !it.left.items[item])
    }

    pub fn choices(&self) -> impl Iterator<Item = &Choice> {
        self.water.iter().chain(&self.cover)
    }
}

impl Choice {
    fn new(content: &Content, choice: &str, flag: &str) -> Result<Self> {
        let [taken, left] = names::taken_and_left(choice, |part| content.has_layer(part));
        Ok(Self {
            taken: content.named(&taken, Purpose::Other, flag)?,
            left: content.named(&left, Purpose::Other, flag)?,
        })
    }

    fn describe(&self) -> String {
        match (self.taken.is_empty(), self.left.is_empty()) {
            (true, _) => "none, as what is named is empty".into(),
            (_, true) => self.taken.describe(),
            _ => format!(
                "{}, but not {}",
                self.taken.describe(),
                self.left.describe()
            ),
        }
    }

    fn paint(&self, painter: &mut Painter, extent: Extent) -> Result<Mask> {
        let mut mask = painter.selection(&self.taken, extent)?;
        mask.remove(&painter.selection(&self.left, Extent::Picture)?);
        Ok(mask)
    }
}

/// Why a map's tiles look like decoration on a floor that was never drawn, if they do.
fn doubt(drawn: &Mask, void: &Mask, reading: &Reading) -> Option<&'static str> {
    let sides = [Tile::X, Tile::Y, Tile::NEG_X, Tile::NEG_Y];
    let is_exposed = |cell: &Tile| sides.iter().any(|side| void.contains(cell + side));
    let is_open = |cell: &Tile| !reading.walls.contains(*cell) && !reading.solid.contains(*cell);
    if drawn.tiles().filter(is_exposed).count() * 4 > drawn.count() * 3 {
        Some("most tiles stand next to empty cells")
    } else if drawn.tiles().filter(is_open).count() * 10 < drawn.count() {
        Some("hardly any floor is drawn, and there are empty cells")
    } else {
        None
    }
}
