//! Writes a Tiled map in XML as Tiled would save it in JSON, so that each test covers both.

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Value, json};

pub fn to_json(xml: &str) -> String {
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    element(
        Document::parse_with_options(xml, options)
            .unwrap()
            .root_element(),
    )
    .to_string()
}

fn element(node: Node) -> Value {
    let mut object = json!({});
    for attribute in node.attributes() {
        let (name, text) = (attribute.name(), attribute.value());
        object[name] = match name {
            "name" => text.into(),
            "infinite" => (text == "1").into(),
            "wangid" | "terrain" => numbers(text),
            _ => serde_json::from_str(text).unwrap_or(text.into()),
        };
    }
    for child in node.children().filter(Node::is_element) {
        let (tag, mut value) = (child.tag_name().name(), element(child));
        let (key, is_listed) = match tag {
            "layer" | "objectgroup" | "group" | "imagelayer" if !node.has_tag_name("tile") => {
                value["type"] = tag
                    .replacen("layer", "tilelayer", usize::from(tag == "layer"))
                    .into();
                ("layers".into(), true)
            }
            "tileset" | "tile" | "object" | "wangtile" | "wangset" | "terrain" => {
                (format!("{tag}s"), true)
            }
            "wangcolor" => ("colors".into(), true),
            "property" => ("properties".into(), true),
            "wangsets" | "terraintypes" | "properties" => {
                let lists = value.as_object().unwrap().clone();
                object.as_object_mut().unwrap().extend(lists);
                continue;
            }
            _ => {
                value = match tag {
                    "data" => numbers(child.text().unwrap()),
                    "image" => value["source"].take(),
                    "point" | "ellipse" | "capsule" => true.into(),
                    "polygon" | "polyline" => points(child.attribute("points").unwrap()),
                    _ => value,
                };
                (tag.into(), false)
            }
        };
        match &mut object[key] {
            Value::Array(list) => list.push(value),
            slot => *slot = if is_listed { json!([value]) } else { value },
        }
    }
    if let Some(Value::Array(members)) = object
        .get("properties")
        .filter(|_| node.has_tag_name("property"))
    {
        let member = |it: &Value| (it["name"].as_str().unwrap().to_owned(), it["value"].clone());
        object["value"] = Value::Object(members.iter().map(member).collect());
    }
    object
}

fn numbers(text: &str) -> Value {
    serde_json::from_str(&format!("[{text}]")).unwrap()
}

fn points(text: &str) -> Value {
    let point = |pair| json!({"x": numbers(pair)[0], "y": numbers(pair)[1]});
    text.split(' ').map(point).collect()
}
