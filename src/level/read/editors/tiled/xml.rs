//! Tiled's XML: `.tmx` maps, `.tsx` tilesets and `.tx` templates.

use std::str::FromStr;

use roxmltree::Node;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::cells::Data;
use super::model::{
    Chunk, Layer, LayerKind, Listed, Map, Object, Properties, Property, Template, Terrain,
    TerrainSet, TerrainTile, TileType, Tileset, Vertex,
};
use crate::level::read::choice::quote;
use crate::level::read::editors::markup;
use crate::{Error, Result};

/// Parses either of Tiled's two syntaxes. In XML, the root must be the element `root`.
pub fn or_json<T: DeserializeOwned>(
    text: &str,
    root: &str,
    from_xml: fn(Node) -> Result<T>,
) -> Result<T> {
    if !markup::is_xml(text) {
        return markup::json(text);
    }
    markup::xml(text, |node| match node.tag_name().name() {
        name if name == root => from_xml(node),
        name => Err(Error::invalid(format!(
            "expected Tiled's <{root}>, and found <{name}>"
        ))),
    })
}

pub fn map(node: Node) -> Result<Map> {
    Ok(Map {
        orientation: text(node, "orientation"),
        infinite: matches!(node.attribute("infinite"), Some("1" | "true")),
        width: number(node, "width")?,
        height: number(node, "height")?,
        tilewidth: number(node, "tilewidth")?,
        tileheight: number(node, "tileheight")?,
        tilesets: all(node, "tileset", tileset)?,
        layers: layers(node)?,
    })
}

pub fn tileset(node: Node) -> Result<Tileset> {
    let offset = |node: Node| {
        let (x, y) = (number(node, "x")?, number(node, "y")?);
        Ok::<_, Error>(Vertex { x, y })
    };
    let offset = child(node, "tileoffset").map(offset).transpose()?;
    Ok(Tileset {
        firstgid: number(node, "firstgid")?,
        source: node.attribute("source").map(String::from),
        tilewidth: number(node, "tilewidth")?,
        tileheight: number(node, "tileheight")?,
        tileoffset: offset.unwrap_or_default(),
        objectalignment: text(node, "objectalignment"),
        tilerendersize: text(node, "tilerendersize"),
        fillmode: text(node, "fillmode"),
        properties: properties(node),
        tiles: Listed::List(all(node, "tile", tile)?),
        wangsets: grandchildren(node, "wangsets", "wangset")
            .map(terrain_set)
            .collect::<Result<_>>()?,
        terrains: grandchildren(node, "terraintypes", "terrain")
            .map(terrain)
            .collect(),
        ..Tileset::default()
    })
}

fn terrain_set(node: Node) -> Result<TerrainSet> {
    let tile = |node: Node| {
        let (tileid, wangid) = (number(node, "tileid")?, indices(node, "wangid"));
        Ok(TerrainTile { tileid, wangid })
    };
    Ok(TerrainSet {
        name: text(node, "name"),
        colors: children(node, "wangcolor").map(terrain).collect(),
        wangtiles: all(node, "wangtile", tile)?,
    })
}

fn terrain(node: Node) -> Terrain {
    Terrain {
        name: text(node, "name"),
        class: text(node, "class"),
        properties: properties(node),
    }
}

/// Numbers parted by commas, with -1 for each that is left out.
fn indices(node: Node, attribute: &str) -> Vec<i64> {
    let all = node
        .attribute(attribute)
        .into_iter()
        .flat_map(|it| it.split(','));
    all.map(|index| index.trim().parse().unwrap_or(-1))
        .collect()
}

fn tile(node: Node) -> Result<TileType> {
    let of_image = |side| child(node, "image").map_or(Ok(None), |image| optional(image, side));
    Ok(TileType {
        id: number(node, "id")?,
        r#type: text(node, "type"),
        class: text(node, "class"),
        width: optional(node, "width")?,
        height: optional(node, "height")?,
        imagewidth: of_image("width")?,
        imageheight: of_image("height")?,
        properties: properties(node),
        objectgroup: child(node, "objectgroup").map(layer).transpose()?,
        terrain: indices(node, "terrain"),
    })
}

pub fn template(node: Node) -> Result<Template> {
    let found = child(node, "object").ok_or_else(|| refuse(node, "has no <object>"))?;
    Ok(Template {
        tileset: child(node, "tileset").map(tileset).transpose()?,
        object: object(found)?,
    })
}

fn layer_kind(node: Node) -> LayerKind {
    match node.tag_name().name() {
        "layer" => LayerKind::TileLayer,
        "objectgroup" => LayerKind::ObjectGroup,
        "group" => LayerKind::Group,
        "imagelayer" => LayerKind::Image,
        _ => LayerKind::Other,
    }
}

fn layers(parent: Node) -> Result<Vec<Layer>> {
    let is_layer = |node: &Node| layer_kind(*node) != LayerKind::Other;
    parent.children().filter(is_layer).map(layer).collect()
}

fn layer(node: Node) -> Result<Layer> {
    let mut layer = Layer {
        kind: layer_kind(node),
        name: text(node, "name"),
        class: text(node, "class"),
        x: number(node, "x")?,
        y: number(node, "y")?,
        parallaxx: optional(node, "parallaxx")?,
        parallaxy: optional(node, "parallaxy")?,
        offsetx: number(node, "offsetx")?,
        offsety: number(node, "offsety")?,
        properties: properties(node),
        width: number(node, "width")?,
        height: number(node, "height")?,
        objects: all(node, "object", object)?,
        layers: layers(node)?,
        ..Layer::default()
    };
    if let Some(node) = child(node, "data") {
        layer.encoding = text(node, "encoding");
        layer.compression = text(node, "compression");
        layer.chunks = all(node, "chunk", chunk)?;
        layer.data = layer.chunks.is_empty().then(|| data(node)).transpose()?;
    }
    Ok(layer)
}

fn chunk(node: Node) -> Result<Chunk> {
    Ok(Chunk {
        x: number(node, "x")?,
        y: number(node, "y")?,
        width: number(node, "width")?,
        height: number(node, "height")?,
        data: data(node)?,
    })
}

fn data(node: Node) -> Result<Data> {
    if child(node, "tile").is_some() {
        return all(node, "tile", |tile| number(tile, "gid")).map(Data::Numbers);
    }
    let texts = node.children().filter(Node::is_text);
    Ok(Data::Text(texts.filter_map(|node| node.text()).collect()))
}

fn object(node: Node) -> Result<Object> {
    Ok(Object {
        template: node.attribute("template").map(String::from),
        name: text(node, "name"),
        r#type: text(node, "type"),
        class: text(node, "class"),
        properties: properties(node),
        x: number(node, "x")?,
        y: number(node, "y")?,
        width: optional(node, "width")?,
        height: optional(node, "height")?,
        rotation: optional(node, "rotation")?,
        gid: optional(node, "gid")?,
        point: child(node, "point").is_some(),
        capsule: child(node, "capsule").is_some(),
        ellipse: child(node, "ellipse").is_some(),
        text: child(node, "text").map(|_| serde::de::IgnoredAny),
        polygon: child(node, "polygon").map(points).transpose()?,
        polyline: child(node, "polyline").map(points).transpose()?,
    })
}

fn points(node: Node) -> Result<Vec<Vertex>> {
    let vertex = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        let (x, y) = (x.parse().ok()?, y.parse().ok()?);
        Some(Vertex { x, y })
    };
    let pairs = node
        .attribute("points")
        .unwrap_or_default()
        .split_whitespace();
    let bad = |pair| {
        refuse(
            node,
            &format!("has the point {}: expected x,y", quote(pair)),
        )
    };
    pairs
        .map(|pair| vertex(pair).ok_or_else(|| bad(pair)))
        .collect()
}

fn properties(node: Node) -> Properties {
    Listed::List(members(node).collect())
}

fn members(node: Node) -> impl Iterator<Item = Property> {
    grandchildren(node, "properties", "property").map(|node| Property {
        name: text(node, "name"),
        value: value(node),
        propertytype: text(node, "propertytype"),
    })
}

/// A property of a class has properties of its own.
fn value(node: Node) -> Value {
    if node.attribute("type") == Some("class") || child(node, "properties").is_some() {
        Value::Object(members(node).map(|it| (it.name, it.value)).collect())
    } else {
        node.attribute("value").or(node.text()).into()
    }
}

fn children<'a, 'i>(node: Node<'a, 'i>, tag: &str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

fn grandchildren<'a, 'i>(
    node: Node<'a, 'i>,
    list: &str,
    tag: &str,
) -> impl Iterator<Item = Node<'a, 'i>> {
    children(node, list).flat_map(move |list| children(list, tag))
}

fn child<'a, 'i>(node: Node<'a, 'i>, tag: &str) -> Option<Node<'a, 'i>> {
    children(node, tag).next()
}

fn all<T>(node: Node, tag: &str, read: impl Fn(Node) -> Result<T>) -> Result<Vec<T>> {
    children(node, tag).map(read).collect()
}

fn text(node: Node, attribute: &str) -> String {
    node.attribute(attribute).unwrap_or_default().to_owned()
}

/// Tiled leaves out an attribute that is 0.
fn number<T: FromStr + Default>(node: Node, attribute: &str) -> Result<T> {
    Ok(optional(node, attribute)?.unwrap_or_default())
}

fn optional<T: FromStr>(node: Node, attribute: &str) -> Result<Option<T>> {
    let parse = |value: &str| {
        value.trim().parse().map_err(|_| {
            let value = quote(value);
            refuse(
                node,
                &format!("has {attribute}={value}, which is not a number that fits there"),
            )
        })
    };
    node.attribute(attribute).map(parse).transpose()
}

fn refuse(node: Node, why: &str) -> Error {
    let line = node.document().text_pos_at(node.range().start).row;
    Error::invalid(format!("line {line}: <{}> {why}", node.tag_name().name()))
}
