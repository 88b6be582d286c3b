//! What matters of a Tiled map, in the shape of its JSON. The XML reader fills the same structs.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::marker::PhantomData;

use glam::DVec2;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, de};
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
    pub wangsets: Vec<TerrainSet>,
    /// The terrains of a tileset from before Tiled 1.5.
    pub terrains: Vec<Terrain>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TerrainSet {
    pub name: String,
    pub colors: Vec<Terrain>,
    pub wangtiles: Vec<TerrainTile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Terrain {
    pub name: String,
    pub class: String,
    pub properties: Properties,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TerrainTile {
    pub tileid: u32,
    /// The terrain of each edge and corner, from 1. It is 0 where there is none.
    pub wangid: Vec<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TileType {
    pub id: u32,
    pub r#type: String,
    pub class: String,
    /// In a collection of images each tile has its own size: a part of its image, or all of it.
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub imagewidth: Option<f64>,
    pub imageheight: Option<f64>,
    pub properties: Properties,
    pub objectgroup: Option<Layer>,
    /// Before Tiled 1.5, the terrain of each corner, from 0.
    pub terrain: Vec<i64>,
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
    pub text: Option<de::IgnoredAny>,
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
    /// Its class, if its value has members.
    #[serde(default, alias = "propertyType")]
    pub propertytype: String,
}

pub type Properties = Listed<Property, Value>;

/// A list, which Tiled wrote as an object before version 1.2.
pub enum Listed<T, Old = T> {
    List(Vec<T>),
    Keyed(BTreeMap<String, Old>),
}

impl<T, Old> Default for Listed<T, Old> {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

/// Written out because an untagged enum would compile every struct within it a second time.
impl<'de, T: Deserialize<'de>, Old: Deserialize<'de>> Deserialize<'de> for Listed<T, Old> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor<T, Old>(PhantomData<(T, Old)>);
        impl<'de, T: Deserialize<'de>, Old: Deserialize<'de>> de::Visitor<'de> for Visitor<T, Old> {
            type Value = Listed<T, Old>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("tiles or properties as Tiled writes them")
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(Listed::List)
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                BTreeMap::deserialize(MapAccessDeserializer::new(map)).map(Listed::Keyed)
            }
        }
        deserializer.deserialize_any(Visitor(PhantomData))
    }
}

impl Properties {
    /// Each property's name and value, with its members in its place if it is of a class.
    pub fn flattened(&self) -> Vec<(String, String)> {
        fn add(name: &str, value: &Value, all: &mut Vec<(String, String)>) {
            match value {
                Value::Object(members) => members.iter().for_each(|it| add(it.0, it.1, all)),
                Value::String(text) => all.push((name.into(), text.trim().into())),
                Value::Null => all.push((name.into(), String::new())),
                Value::Bool(_) | Value::Number(_) => all.push((name.into(), value.to_string())),
                Value::Array(_) => {}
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

    /// The classes of its properties.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        let list = match self {
            Self::List(list) => &list[..],
            Self::Keyed(_) => &[],
        };
        list.iter()
            .map(|it| &*it.propertytype)
            .filter(|it| !it.is_empty())
    }
}

/// The class of a tile or an object, which only Tiled 1.9 wrote as `class`.
pub fn class_of<'a>(class: &'a str, r#type: &'a str) -> &'a str {
    if class.is_empty() { r#type } else { class }
}

/// Each side that is set and above 0, or else that of `default`.
pub fn size_or(sides: [Option<f64>; 2], default: DVec2) -> DVec2 {
    let side = |axis: usize| sides[axis].filter(|side| *side > 0.0);
    DVec2::new(side(0).unwrap_or(default.x), side(1).unwrap_or(default.y))
}

impl Tileset {
    /// Takes out the tiles that have anything of their own, by their numbers in the tileset.
    pub fn take_tiles(&mut self) -> HashMap<u32, TileType> {
        let mut tiles = HashMap::new();
        match std::mem::take(&mut self.tiles) {
            Listed::List(list) => tiles.extend(list.into_iter().map(|tile| (tile.id, tile))),
            Listed::Keyed(map) => tiles.extend(numbered(map)),
        }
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
