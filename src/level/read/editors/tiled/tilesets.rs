//! What the tilesets say of the tiles that a map uses.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{DAffine2, DMat2, DVec2};

use super::super::raster::Outline;
use super::cells::Cell;
use super::grid::Grid;
use super::labels::{Labels, Strictness};
use super::model::{TileType, Tileset};
use super::objects::collision_shapes;
use super::{Links, parse, xml};
use crate::{Error, Result};

/// A tile that has anything of its own, or all the other tiles of one tileset.
#[derive(Clone, Default)]
pub struct TileKind {
    pub labels: Labels,
    /// Its collision shapes, each with the way from the shape's pixels to the tile's.
    pub shapes: Vec<(Outline, DAffine2)>,
    /// In pixels.
    pub size: DVec2,
    offset: DVec2,
    /// The point that an object hangs from, in shares of its size.
    pub anchor: DVec2,
    /// On a tile layer it is scaled to the cell.
    fills_cell: bool,
    keeps_aspect: bool,
    /// Why its tileset, or the template of one of its shapes, could not be read.
    pub failure: Option<Rc<Error>>,
    /// Whether a tile layer has it.
    pub is_on_grid: bool,
}

impl TileKind {
    /// Its size on a tile layer.
    pub fn size_on(&self, grid: &Grid) -> DVec2 {
        if self.fills_cell {
            grid.cell
        } else {
            self.size
        }
    }

    pub fn has_offset(&self) -> bool {
        self.offset != DVec2::ZERO
    }

    /// From its own pixels to those of the box that it is drawn in. It is flipped about its middle,
    /// and a swap of axes keeps its bottom left corner in place.
    pub fn drawn_in(&self, size: DVec2, cell: Cell) -> DAffine2 {
        let mut scale = size / self.size;
        if self.keeps_aspect {
            scale = DVec2::splat(scale.min_element());
        }
        let mut middle = size / 2.0 + self.offset * scale;
        if cell.swaps_axes() {
            middle += (size.y - size.x) / 2.0;
        }
        let linear = cell.mirror() * DMat2::from_diagonal(scale);
        DAffine2::from_mat2_translation(linear, middle - linear * self.size / 2.0)
    }

    /// A tile of a tileset that says nothing.
    fn plain(grid: &Grid) -> Self {
        Self {
            size: grid.cell,
            anchor: DVec2::new(if grid.is_isometric { 0.5 } else { 0.0 }, 1.0),
            ..Self::default()
        }
    }

    fn of_tileset(tileset: &Tileset, grid: &Grid) -> Self {
        let plain = Self::plain(grid);
        Self {
            labels: Labels::new(["", ""], &tileset.properties, Strictness::Strict),
            size: size_or(
                [tileset.tilewidth, tileset.tileheight].map(Some),
                plain.size,
            ),
            offset: tileset.tileoffset.into(),
            anchor: anchor(&tileset.objectalignment).unwrap_or(plain.anchor),
            fills_cell: tileset.tilerendersize == "grid",
            keeps_aspect: tileset.fillmode == "preserve-aspect-fit",
            ..plain
        }
    }

    fn unreadable(error: Error, grid: &Grid) -> Self {
        Self {
            failure: Some(Rc::new(error)),
            ..Self::plain(grid)
        }
    }

    /// One of the tiles that this kind would otherwise stand for. `source` is its tileset's file.
    fn described_by(&self, tile: &TileType, source: &str, links: &mut Links) -> Result<Self> {
        let class = if tile.class.is_empty() {
            &tile.r#type
        } else {
            &tile.class
        };
        let labels = Labels::new(["", class], &tile.properties, Strictness::Loose);
        let image = size_or([tile.imagewidth, tile.imageheight], self.size);
        let shapes = (tile.objectgroup.as_ref()).map(|it| collision_shapes(it, source, links));
        Ok(Self {
            labels: labels.inheriting(&self.labels),
            shapes: shapes.transpose()?.unwrap_or_default(),
            size: size_or([tile.width, tile.height], image),
            is_on_grid: false,
            ..self.clone()
        })
    }
}

/// Each side that is set and above 0, or else that of `default`.
pub fn size_or(sides: [Option<f64>; 2], default: DVec2) -> DVec2 {
    let side = |axis: usize| sides[axis].filter(|side| *side > 0.0);
    DVec2::new(side(0).unwrap_or(default.x), side(1).unwrap_or(default.y))
}

fn anchor(alignment: &str) -> Option<DVec2> {
    const NAMES: [&str; 9] = [
        "topleft",
        "top",
        "topright",
        "left",
        "center",
        "right",
        "bottomleft",
        "bottom",
        "bottomright",
    ];
    let index = NAMES.iter().position(|name| *name == alignment)?;
    Some(DVec2::new((index % 3) as f64, (index / 3) as f64) / 2.0)
}

/// Numbers the kinds of tile as they are met. A tileset that is never asked for need not exist.
pub struct Catalogue {
    /// Kind 0 is for no tile, and kind 1 for a tile of no tileset.
    pub kinds: Vec<TileKind>,
    grid: Grid,
    sets: Vec<Set>,
    /// The map's own sets, by their first tiles.
    firsts: BTreeMap<u32, usize>,
    sources: BTreeMap<String, usize>,
}

struct Set {
    /// Until it is first used.
    unread: Option<Tileset>,
    /// Its file, or empty if the map holds it.
    source: String,
    plain: u32,
    /// The described tiles that have not been met, and the kinds of those that have.
    unmet: BTreeMap<u32, TileType>,
    met: BTreeMap<u32, u32>,
}

impl Catalogue {
    const STRAY: u32 = 1;

    pub fn new(tilesets: Vec<Tileset>, grid: Grid) -> Self {
        let mut catalogue = Self {
            kinds: vec![TileKind::plain(&grid); 2],
            grid,
            sets: Vec::new(),
            firsts: BTreeMap::new(),
            sources: BTreeMap::new(),
        };
        for tileset in tilesets {
            let (first, set) = (tileset.firstgid, catalogue.add(tileset));
            catalogue.firsts.insert(first, set);
        }
        catalogue
    }

    /// The kind of a tile, as the map numbers them.
    pub fn kind(&mut self, number: u32, links: &mut Links) -> u32 {
        match self.firsts.range(..=number).next_back() {
            Some((&first, &set)) => self.kind_in(set, number - first, links),
            None => Self::STRAY,
        }
    }

    /// The kind of a tile, as a template with this tileset numbers them.
    pub fn kind_of_template(&mut self, tileset: Tileset, number: u32, links: &mut Links) -> u32 {
        let (id, set) = (number.checked_sub(tileset.firstgid), self.add(tileset));
        id.map_or(Self::STRAY, |id| self.kind_in(set, id, links))
    }

    fn add(&mut self, tileset: Tileset) -> usize {
        let (next, source) = (self.sets.len(), tileset.source.clone());
        let index = source.map_or(next, |source| *self.sources.entry(source).or_insert(next));
        if index == next {
            self.sets.push(Set {
                source: tileset.source.clone().unwrap_or_default(),
                unread: Some(tileset),
                plain: Self::STRAY,
                unmet: BTreeMap::new(),
                met: BTreeMap::new(),
            });
        }
        index
    }

    fn kind_in(&mut self, set: usize, id: u32, links: &mut Links) -> u32 {
        let (set, kinds) = (&mut self.sets[set], &mut self.kinds);
        if let Some(tileset) = set.unread.take() {
            let open = |link| links.open(link, |text| parse(text, "tileset", xml::tileset));
            let outside = tileset.source.as_deref().map(open);
            set.plain = kinds.len() as u32;
            kinds.push(match outside.unwrap_or(Ok(tileset)) {
                Ok(mut tileset) => {
                    set.unmet = tileset.take_tiles();
                    TileKind::of_tileset(&tileset, &self.grid)
                }
                Err(error) => TileKind::unreadable(error, &self.grid),
            });
        }
        if let Some(tile) = set.unmet.remove(&id) {
            set.met.insert(id, kinds.len() as u32);
            let kind = kinds[set.plain as usize].described_by(&tile, &set.source, links);
            kinds.push(kind.unwrap_or_else(|error| TileKind::unreadable(error, &self.grid)));
        }
        set.met.get(&id).copied().unwrap_or(set.plain)
    }
}
