//! Finds what the tilesets say of a tile. A tileset that is never asked for need not exist.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use glam::{DAffine2, DVec2};

use super::classes::Classes;
use super::grid::{Grid, turn};
use super::model::{Layer, Terrain, TileType, Tileset, class_of, size_or};
use super::tile::TileKind;
use super::traits::{Traits, open_template};
use super::xml;
use crate::Result;
use crate::base::ColdSort;
use crate::level::read::editors::drawing::Labels;
use crate::level::read::editors::links::{Links, relative_to};
use crate::level::read::editors::raster::Outline;

pub struct Catalogue<'a, 's> {
    pub links: &'a mut Links<'s>,
    pub classes: Classes,
    pub grid: Grid,
    /// The map's own tilesets, by their first tiles. The first is for tiles of no tileset.
    firsts: BTreeMap<u32, usize>,
    sources: HashMap<String, usize>,
    sets: Vec<Set>,
}

#[derive(Default)]
struct Set {
    /// Until it is first used.
    unread: Option<Tileset>,
    /// Its file, or empty if the map holds it.
    source: String,
    plain: TileKind,
    /// The tiles that have anything of their own, until they are first used.
    unmet: HashMap<u32, TileType>,
    met: HashMap<u32, TileKind>,
    terrains: HashMap<u32, Labels>,
}

impl<'a, 's> Catalogue<'a, 's> {
    pub fn new(tilesets: Vec<Tileset>, grid: Grid, links: &'a mut Links<'s>) -> Result<Self> {
        let mut catalogue = Self {
            classes: Classes::of_project(links)?,
            links,
            grid,
            firsts: BTreeMap::new(),
            sources: HashMap::new(),
            sets: Vec::new(),
        };
        for tileset in [Tileset::default()].into_iter().chain(tilesets) {
            let (first, set) = (tileset.firstgid, catalogue.add(tileset));
            catalogue.firsts.insert(first, set);
        }
        Ok(catalogue)
    }

    /// A tile, as the map numbers them.
    pub fn tile(&mut self, number: u32) -> TileKind {
        let (&first, &set) = self.firsts.range(..=number).next_back().unwrap_or((&0, &0));
        self.tile_in(set, number - first)
    }

    /// A tile, as a template with this tileset numbers them.
    pub fn tile_of(&mut self, tileset: Tileset, number: u32) -> TileKind {
        match number.checked_sub(tileset.firstgid) {
            Some(id) => {
                let set = self.add(tileset);
                self.tile_in(set, id)
            }
            None => self.tile_in(0, 0),
        }
    }

    fn add(&mut self, tileset: Tileset) -> usize {
        let (next, source) = (self.sets.len(), tileset.source.clone());
        let index = source.map_or(next, |source| *self.sources.entry(source).or_insert(next));
        if index == next {
            self.sets.push(Set {
                source: tileset.source.clone().unwrap_or_default(),
                unread: Some(tileset),
                ..Set::default()
            });
        }
        index
    }

    fn tile_in(&mut self, set: usize, id: u32) -> TileKind {
        let (set, classes) = (&mut self.sets[set], &self.classes);
        if let Some(tileset) = set.unread.take() {
            set.read(tileset, classes, &self.grid, self.links);
        }
        if let Some(tile) = set.unmet.remove(&id) {
            let mut kind = set.plain.clone();
            let own = classes.labels(["", class_of(&tile.class, &tile.r#type)], &tile.properties);
            let image = size_or([tile.imagewidth, tile.imageheight], kind.size);
            kind.size = size_or([tile.width, tile.height], image);
            let terrains = set.terrains.remove(&id).unwrap_or_default();
            kind.labels = own.inheriting(&terrains).inheriting(&kind.labels);
            let group = tile.objectgroup.unwrap_or_default();
            match collision_shapes(&group, &set.source, classes, self.links) {
                Ok(shapes) => kind.shapes = shapes.into(),
                Err(error) => kind.failure = Some(Rc::new(error)),
            }
            set.met.insert(id, kind);
        }
        set.met.get(&id).unwrap_or(&set.plain).clone()
    }
}

impl Set {
    fn read(&mut self, mut tileset: Tileset, classes: &Classes, grid: &Grid, links: &mut Links) {
        let mut failure = None;
        if let Some(link) = &tileset.source {
            match links.open(link, |text| xml::or_json(text, "tileset", xml::tileset)) {
                Ok(outside) => tileset = outside,
                Err(error) => failure = Some(Rc::new(error)),
            }
        }
        self.plain = TileKind::plain(
            &tileset,
            classes.labels(["", ""], &tileset.properties),
            grid,
        );
        self.plain.failure = failure;
        self.unmet = tileset.take_tiles();
        let labels = |terrains: &[Terrain], set: &str| -> Vec<_> {
            // A set's name speaks for its terrain only if it has just one.
            let set = if terrains.len() == 1 { set } else { "" };
            let of = |it: &Terrain| {
                let tags = Labels::new(["", ""], &[&it.name, &it.class, set], Vec::new());
                tags.inheriting(&classes.labels(["", ""], &it.properties))
            };
            terrains.iter().map(of).collect()
        };
        let old = labels(&tileset.terrains, "");
        for (&id, tile) in &self.unmet {
            add_terrains(self.terrains.entry(id).or_default(), &old, &tile.terrain, 0);
        }
        for set in &tileset.wangsets {
            let terrains = labels(&set.colors, &set.name);
            for tile in &set.wangtiles {
                self.unmet.entry(tile.tileid).or_default();
                add_terrains(
                    self.terrains.entry(tile.tileid).or_default(),
                    &terrains,
                    &tile.wangid,
                    1,
                );
            }
        }
    }
}

/// A tile is of each terrain that has at least half of its painted edges and corners. Those are
/// given as indices into `terrains`, counted from `first`.
fn add_terrains(labels: &mut Labels, terrains: &[Labels], sides: &[i64], first: i64) {
    let index = |side: &i64| usize::try_from(side.checked_sub(first)?).ok();
    let mut painted: Vec<_> = sides.iter().take(8).filter_map(index).collect();
    painted.cold_sort();
    for run in painted
        .chunk_by(|a, b| a == b)
        .filter(|run| 2 * run.len() >= painted.len())
    {
        if let Some(terrain) = terrains.get(run[0]) {
            *labels = std::mem::take(labels).inheriting(terrain);
        }
    }
}

/// The solid shapes that are drawn on a tile of the tileset in `source`.
fn collision_shapes(
    group: &Layer,
    source: &str,
    classes: &Classes,
    links: &mut Links,
) -> Result<Vec<(Outline, DAffine2)>> {
    let mut shapes = Vec::new();
    for object in &group.objects {
        let mut traits = Traits::of(object, classes);
        if let Some(link) = &object.template {
            let template = open_template(&relative_to(source, link), links)?;
            traits = traits.inheriting(&Traits::of(&template.object, classes));
        }
        let at = DVec2::new(group.offsetx + object.x, group.offsety + object.y);
        let place = DAffine2::from_mat2_translation(turn(traits.degrees()), at);
        if !traits.labels.is_open() {
            shapes.extend(traits.outline().map(|(outline, _)| (outline, place)));
        }
    }
    Ok(shapes)
}
