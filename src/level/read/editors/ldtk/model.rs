//! What matters of an LDtk project, in the shape of its JSON.

use std::num::NonZeroU16;

use glam::DVec2;
use serde::Deserialize;

pub const SAVE_AGAIN: &str = "save the project with LDtk 1.0 or later";

#[derive(Deserialize)]
pub struct Project {
    pub defs: Definitions,
    #[serde(default)]
    pub levels: Vec<Level>,
    #[serde(default)]
    pub worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
pub struct Definitions {
    pub layers: Vec<LayerDefinition>,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LayerDefinition {
    pub identifier: String,
    pub int_grid_values: Vec<Value>,
    pub int_grid_values_groups: Vec<Group>,
    pub parallax_factor_x: f64,
    pub parallax_factor_y: f64,
    /// Where a tile of another size than the grid's is pinned, in shares of the cell.
    pub tile_pivot_x: f64,
    pub tile_pivot_y: f64,
}

/// One of the numbers that an IntGrid layer may hold.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Value {
    pub value: u32,
    pub identifier: Option<String>,
    pub group_uid: Option<i64>,
}

#[derive(Deserialize)]
pub struct Group {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tileset {
    pub uid: i64,
    pub tile_grid_size: Option<NonZeroU16>,
    pub enum_tags: Vec<Tag>,
    pub custom_data: Vec<CustomData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CustomData {
    pub tile_id: u32,
    pub data: String,
}

#[derive(Deserialize)]
pub struct World {
    pub identifier: String,
    pub levels: Vec<Level>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level {
    pub identifier: String,
    pub external_rel_path: Option<String>,
    pub layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub width: usize,
    #[serde(rename = "__cHei")]
    pub height: usize,
    #[serde(rename = "__gridSize")]
    pub grid_size: NonZeroU16,
    #[serde(default, rename = "__pxTotalOffsetX")]
    offset_x: f64,
    #[serde(default, rename = "__pxTotalOffsetY")]
    offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub override_tileset_uid: Option<i64>,
    #[serde(default)]
    pub int_grid_csv: Vec<u32>,
    #[serde(default)]
    pub grid_tiles: Vec<PlacedTile>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<PlacedTile>,
    #[serde(default)]
    pub entity_instances: Vec<Entity>,
}

impl Layer {
    /// In pixels.
    pub fn offset(&self) -> DVec2 {
        DVec2::new(self.offset_x, self.offset_y)
    }

    pub fn has_entities(&self) -> bool {
        self.kind == "Entities"
    }
}

#[derive(Deserialize)]
pub struct PlacedTile {
    pub px: [f64; 2],
    #[serde(default, rename = "t")]
    pub id: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Entity {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__tags")]
    pub tags: Vec<String>,
    #[serde(rename = "__pivot")]
    pivot: [f64; 2],
    px: [f64; 2],
    width: f64,
    height: f64,
    pub field_instances: Vec<Field>,
}

impl Entity {
    pub fn size(&self) -> DVec2 {
        DVec2::new(self.width, self.height)
    }

    /// Its top left corner, in its layer's pixels.
    pub fn corner(&self) -> DVec2 {
        DVec2::from(self.px) - DVec2::from(self.pivot) * self.size()
    }

    /// The name and the value of each field that is set to a word, a number, a yes or a no.
    pub fn fields(&self) -> Vec<(String, String)> {
        use serde_json::Value::{Bool, Number, String};
        let field = |Field { name, value }: &Field| match value {
            String(text) if !text.is_empty() => Some((name.clone(), text.clone())),
            Bool(_) | Number(_) => Some((name.clone(), value.to_string())),
            _ => None,
        };
        self.field_instances.iter().filter_map(field).collect()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Field {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__value")]
    value: serde_json::Value,
}
