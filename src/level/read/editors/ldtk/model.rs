//! What matters of an LDtk project, in the shape of its JSON.

use std::num::NonZeroU16;

use glam::DVec2;
use serde::Deserialize;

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

    pub fn is_grid(&self) -> bool {
        self.kind == "IntGrid"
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

    /// Its yes-or-no fields.
    pub fn flags(&self) -> impl Iterator<Item = (&str, bool)> {
        let fields = self.field_instances.iter();
        fields.filter_map(|field| Some((&*field.name, field.value.as_bool()?)))
    }

    /// What sort of its kind it is, as in a `Mob` whose `type` is `Zombie`.
    pub fn class(&self) -> &str {
        let is_class = |field: &&Field| {
            (["class", "type", "kind"].iter()).any(|name| field.name.eq_ignore_ascii_case(name))
        };
        let mut fields = self.field_instances.iter().filter(is_class);
        let class = fields.find_map(|field| field.value.as_str());
        (class.or(self.tags.first().map(|tag| &**tag))).unwrap_or_default()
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
