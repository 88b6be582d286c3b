//! What matters of a Tiled map, in the shape of its JSON. The XML reader fills the same structs.

use std::collections::BTreeMap;

use glam::DVec2;
use serde::Deserialize;
use serde_json::Value;

use super::cells::Data;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Map {
    pub orientation: String,
    pub infinite: bool,
    pub width: usize,
    pub height: usize,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub tilesets: Vec<Tileset>,
    pub layers: Vec<Layer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    pub firstgid: u32,
    pub source: Option<String>,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub tileoffset: Vertex,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    pub properties: Properties,
    pub tiles: Listed<TileType>,
    /// Where tiles had their properties before Tiled 1.2.
    pub tileproperties: BTreeMap<String, Properties>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TileType {
    pub id: u32,
    /// The class, except in Tiled 1.9.
    pub r#type: String,
    pub class: String,
    /// In a collection of images each tile has its own size: a part of its image, or all of it.
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub imagewidth: Option<f64>,
    pub imageheight: Option<f64>,
    pub properties: Properties,
    pub objectgroup: Option<Layer>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LayerKind {
    TileLayer,
    ObjectGroup,
    Group,
    #[serde(rename = "imagelayer")]
    Image,
    #[default]
    #[serde(skip)]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    #[serde(rename = "type")]
    pub kind: LayerKind,
    pub name: String,
    pub class: String,
    /// In tiles. Only old files have them.
    pub x: f64,
    pub y: f64,
    pub offsetx: f64,
    pub offsety: f64,
    pub parallaxx: Option<f64>,
    pub parallaxy: Option<f64>,
    pub properties: Properties,
    pub width: u32,
    pub height: u32,
    pub encoding: String,
    pub compression: String,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

/// What an object leaves unset comes from its template.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub template: Option<String>,
    pub name: String,
    /// The class, except in Tiled 1.9.
    pub r#type: String,
    pub class: String,
    pub properties: Properties,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub gid: Option<u32>,
    pub point: bool,
    pub ellipse: bool,
    pub capsule: bool,
    pub text: Option<serde::de::IgnoredAny>,
    pub polygon: Option<Vec<Vertex>>,
    pub polyline: Option<Vec<Vertex>>,
}

#[derive(Deserialize)]
pub struct Template {
    /// The tileset that the object's `gid` counts from.
    pub tileset: Option<Tileset>,
    pub object: Object,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Vertex {
    pub x: f64,
    pub y: f64,
}

#[derive(Deserialize)]
pub struct Property {
    pub name: String,
    #[serde(default)]
    pub value: Value,
}

pub type Properties = Listed<Property, Value>;

/// A list, which Tiled wrote as an object before version 1.2.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "tiles or properties that are not as Tiled writes them"
)]
pub enum Listed<T, Old = T> {
    List(Vec<T>),
    Keyed(BTreeMap<String, Old>),
}

impl<T, Old> Default for Listed<T, Old> {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl Properties {
    /// Each property's name and value, followed by its members if it is of a class.
    pub fn flattened(&self) -> Vec<(&str, &Value)> {
        fn add<'a>(name: &'a str, value: &'a Value, all: &mut Vec<(&'a str, &'a Value)>) {
            all.push((name, value));
            for (name, value) in value.as_object().into_iter().flatten() {
                add(name, value, all);
            }
        }
        let mut all = Vec::new();
        match self {
            Self::List(list) => list
                .iter()
                .for_each(|it| add(&it.name, &it.value, &mut all)),
            Self::Keyed(map) => map.iter().for_each(|it| add(it.0, it.1, &mut all)),
        }
        all
    }
}

impl Tileset {
    /// Takes out the tiles that have anything of their own, by their numbers in the tileset.
    pub fn take_tiles(&mut self) -> BTreeMap<u32, TileType> {
        let mut tiles: BTreeMap<_, _> = match std::mem::take(&mut self.tiles) {
            Listed::List(list) => list.into_iter().map(|tile| (tile.id, tile)).collect(),
            Listed::Keyed(map) => numbered(map).collect(),
        };
        for (id, properties) in numbered(std::mem::take(&mut self.tileproperties)) {
            tiles.entry(id).or_default().properties = properties;
        }
        tiles
    }
}

fn numbered<T>(map: BTreeMap<String, T>) -> impl Iterator<Item = (u32, T)> {
    map.into_iter()
        .filter_map(|(id, item)| Some((id.parse().ok()?, item)))
}

impl From<Vertex> for DVec2 {
    fn from(Vertex { x, y }: Vertex) -> Self {
        Self::new(x, y)
    }
}
