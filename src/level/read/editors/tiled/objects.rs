//! Completes each object from its template and its tile, and finds where it stands.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{DAffine2, DVec2};

use super::super::links::relative_to;
use super::super::raster::Outline;
use super::cells::Cell;
use super::grid::{Grid, turn};
use super::labels::{Labels, Strictness};
use super::model::{Layer, Object, Template, Vertex};
use super::sheets::Sheet;
use super::tilesets::{Catalogue, TileKind, size_or};
use super::{Links, parse, xml};
use crate::{Error, Result};

/// An object on the map.
pub struct Item {
    pub sheet: usize,
    pub labels: Labels,
    /// It or its template says that it is not solid. What its tile says does not outweigh its layer.
    pub opts_out: bool,
    /// A point has none. That of a tile is its whole picture.
    pub outline: Option<Outline>,
    /// From the outline's pixels, or the tile's, to Tiled's tiles.
    pub to_tiles: DAffine2,
    /// The kind of its tile, if it is one.
    pub tile: Option<usize>,
    /// Its place as the file gives it, for messages.
    pub stored_at: DVec2,
    /// The middle of its outline, in its own pixels.
    pub middle: DVec2,
    /// Why its template could not be read.
    pub failure: Option<Rc<Error>>,
}

#[derive(Clone)]
enum Form {
    Point,
    Text,
    Rectangle,
    Ellipse,
    Capsule,
    /// A polygon or a line, with its middle.
    Listed(Outline, DVec2),
}

impl Form {
    /// `None` for a rectangle, and for an object that leaves its form to its template.
    fn of(object: &Object) -> Option<Self> {
        let points = |vertices: &Vec<Vertex>| vertices.iter().map(|&at| at.into()).collect();
        let line = object.polyline.as_ref().map(points).map(Outline::Line);
        let listed = object.polygon.as_ref().map(points).map(Outline::Polygon);
        let flags = [
            (object.text.is_some(), Self::Text),
            (object.point, Self::Point),
            (object.ellipse, Self::Ellipse),
            (object.capsule, Self::Capsule),
        ];
        let flagged = flags.into_iter().find(|flag| flag.0).map(|flag| flag.1);
        let listed = listed
            .or(line)
            .map(|it| Self::Listed(it.clone(), it.middle()));
        listed.or(flagged)
    }

    fn outline(&self, size: DVec2) -> Option<Outline> {
        match self {
            Self::Listed(outline, _) => Some(outline.clone()),
            Self::Point | Self::Text => None,
            _ if size == DVec2::ZERO => None,
            Self::Rectangle => Some(Outline::Rectangle(size)),
            Self::Ellipse => Some(Outline::Ellipse(size)),
            Self::Capsule => Some(Outline::Capsule(size)),
        }
    }
}

/// What an object and its template may each set.
#[derive(Clone, Default)]
struct Traits {
    labels: Labels,
    form: Option<Form>,
    size: [Option<f64>; 2],
    rotation: Option<f64>,
    /// Numbered by its kind.
    tile: Option<Cell>,
    failure: Option<Rc<Error>>,
}

impl Traits {
    fn of(object: &Object, kind: impl FnOnce(u32) -> u32) -> Self {
        let class = if object.class.is_empty() {
            &object.r#type
        } else {
            &object.class
        };
        let tile = object.gid.map(Cell).filter(|cell| cell.number() != 0);
        Self {
            labels: Labels::new(
                [&object.name, class],
                &object.properties,
                Strictness::Strict,
            ),
            form: Form::of(object),
            size: [object.width, object.height],
            rotation: object.rotation,
            tile: tile.map(|cell| cell.with_number(kind(cell.number()))),
            failure: None,
        }
    }

    fn of_template(link: &str, catalogue: &mut Catalogue, links: &mut Links) -> Result<Self> {
        let Template { tileset, object } = open_template(link, links)?;
        let mut tileset = tileset.unwrap_or_default();
        tileset.source = tileset.source.map(|source| relative_to(link, &source));
        let kind = |number| catalogue.kind_of_template(tileset, number, links);
        Ok(Self::of(&object, kind))
    }

    fn inheriting(self, base: &Self) -> Self {
        Self {
            labels: self.labels.inheriting(&base.labels),
            form: self.form.or_else(|| base.form.clone()),
            size: [0, 1].map(|axis| self.size[axis].or(base.size[axis])),
            rotation: self.rotation.or(base.rotation),
            tile: self.tile.or(base.tile),
            failure: base.failure.clone(),
        }
    }
}

fn open_template(link: &str, links: &mut Links) -> Result<Template> {
    links.open(link, |text| parse(text, "template", xml::template))
}

/// The solid shapes that are drawn on a tile of the tileset in `source`, each with the way from its
/// pixels to the tile's.
pub fn collision_shapes(
    group: &Layer,
    source: &str,
    links: &mut Links,
) -> Result<Vec<(Outline, DAffine2)>> {
    let (traits_of, mut shapes) = (|object: &Object| Traits::of(object, |_| 0), Vec::new());
    for object in &group.objects {
        let mut traits = traits_of(object);
        if let Some(link) = &object.template {
            let template = open_template(&relative_to(source, link), links)?;
            traits = traits.inheriting(&traits_of(&template.object));
        }
        let form = traits.form.unwrap_or(Form::Rectangle);
        let outline = form.outline(size_or(traits.size, DVec2::ZERO));
        let at = DVec2::new(group.offsetx + object.x, group.offsety + object.y);
        let place = DAffine2::from_mat2_translation(turn(traits.rotation.unwrap_or(0.0)), at);
        if traits.labels.is_solid() != Some(false) {
            shapes.extend(outline.map(|outline| (outline, place)));
        }
    }
    Ok(shapes)
}

/// Takes the objects out of the sheets. Text is left out.
pub fn place(
    sheets: &mut [Sheet],
    grid: &Grid,
    catalogue: &mut Catalogue,
    links: &mut Links,
) -> Vec<Item> {
    let (mut items, mut templates) = (Vec::new(), BTreeMap::new());
    for (index, sheet) in sheets.iter_mut().enumerate() {
        for object in std::mem::take(&mut sheet.objects) {
            let mut traits = Traits::of(&object, |number| catalogue.kind(number, links));
            if let Some(link) = object.template {
                let base = templates.entry(link).or_insert_with_key(|link| {
                    Traits::of_template(link, catalogue, links).unwrap_or_else(|error| Traits {
                        failure: Some(Rc::new(error)),
                        ..Traits::default()
                    })
                });
                traits = traits.inheriting(base);
            }
            let at = DVec2::new(object.x, object.y);
            items.extend(item(traits, at, (index, sheet), grid, &catalogue.kinds));
        }
    }
    items
}

fn item(
    traits: Traits,
    at: DVec2,
    (index, sheet): (usize, &Sheet),
    grid: &Grid,
    kinds: &[TileKind],
) -> Option<Item> {
    let (form, degrees) = (
        traits.form.unwrap_or(Form::Rectangle),
        traits.rotation.unwrap_or(0.0),
    );
    let size = size_or(traits.size, DVec2::ZERO);
    let mut item = Item {
        sheet: index,
        opts_out: traits.labels.is_solid() == Some(false),
        labels: traits.labels,
        outline: form.outline(size),
        to_tiles: grid.object_to_tiles(at, degrees, sheet.offset),
        tile: None,
        stored_at: at,
        middle: match form {
            Form::Text => return None,
            Form::Point => DVec2::ZERO,
            Form::Listed(_, middle) => middle,
            _ => size / 2.0,
        },
        failure: traits.failure,
    };
    if let Some(cell) = traits.tile {
        let kind = &kinds[cell.number() as usize];
        let size = size_or(traits.size, kind.size);
        let picture = DAffine2::from_translation(-kind.anchor * size) * kind.drawn_in(size, cell);
        item.to_tiles = match grid.is_isometric {
            true => footprint(item.to_tiles.translation, picture, degrees, kind.size, grid),
            false => item.to_tiles * picture,
        };
        (item.outline, item.middle) = (Some(Outline::Rectangle(kind.size)), kind.size / 2.0);
        item.labels = item.labels.inheriting(&kind.labels);
        item.tile = Some(cell.number() as usize);
    }
    Some(item)
}

/// An isometric picture stands upright, on a diamond as wide as itself that touches its bottom edge.
/// This lays the picture's pixels over that diamond.
fn footprint(anchor: DVec2, picture: DAffine2, degrees: f64, size: DVec2, grid: &Grid) -> DAffine2 {
    let drawn = picture.transform_vector2(size).abs();
    let foot = picture.transform_point2(size / 2.0) + drawn.with_x(0.0) / 2.0;
    let near_corner = anchor + grid.screen_to_tiles() * turn(degrees) * foot;
    let side = drawn.x / grid.cell.x;
    DAffine2::from_translation(near_corner - side) * DAffine2::from_scale(side / size)
}
