//! What matters of a Tiled map, in the shape of its JSON. The XML reader fills the same structs.

use std::collections::BTreeMap;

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
    pub tiles: Listed<TileType>,
    /// Where tiles had their properties before Tiled 1.2.
    pub tileproperties: BTreeMap<String, Properties>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TileType {
    pub id: u32,
    pub properties: Properties,
    pub objectgroup: Option<Layer>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LayerKind {
    TileLayer,
    ObjectGroup,
    Group,
    #[default]
    #[serde(rename = "imagelayer")]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    #[serde(rename = "type")]
    pub kind: LayerKind,
    pub name: String,
    pub offsetx: f64,
    pub offsety: f64,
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
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub gid: Option<u32>,
    pub ellipse: bool,
    pub text: Option<serde::de::IgnoredAny>,
    pub polygon: Option<Vec<Vertex>>,
    pub polyline: Option<Vec<Vertex>>,
}

#[derive(Deserialize)]
pub struct Template {
    pub object: Object,
}

#[derive(Clone, Copy, Deserialize)]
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
    /// The properties that say yes or no.
    pub fn flags(&self) -> Vec<(&str, bool)> {
        let all: Vec<(&str, _)> = match self {
            Self::List(list) => list.iter().map(|it| (&*it.name, &it.value)).collect(),
            Self::Keyed(map) => map.iter().map(|(name, value)| (&**name, value)).collect(),
        };
        let flag = |(name, value): (_, &Value)| {
            let text = value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_lowercase);
            match text.trim() {
                "true" | "yes" | "1" => Some((name, true)),
                "false" | "no" | "0" => Some((name, false)),
                _ => None,
            }
        };
        all.into_iter().filter_map(flag).collect()
    }
}

impl Tileset {
    /// Each described tile's number in the tileset, its properties and its shapes.
    pub fn described(&self) -> Vec<(u32, &Properties, &[Object])> {
        let tiles: Vec<_> = match &self.tiles {
            Listed::List(list) => list.iter().map(|tile| (tile.id, tile)).collect(),
            Listed::Keyed(map) => numbered(map).collect(),
        };
        let tiles = tiles.into_iter().map(|(id, tile)| {
            let shapes = tile.objectgroup.as_ref().map(|group| &group.objects[..]);
            (id, &tile.properties, shapes.unwrap_or_default())
        });
        let old = numbered(&self.tileproperties).map(|(id, properties)| (id, properties, &[][..]));
        tiles.chain(old).collect()
    }
}

fn numbered<T>(map: &BTreeMap<String, T>) -> impl Iterator<Item = (u32, &T)> {
    map.iter()
        .filter_map(|(id, item)| Some((id.parse().ok()?, item)))
}
