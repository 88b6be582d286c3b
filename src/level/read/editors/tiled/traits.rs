//! What an object sets, and what it leaves to its template.

use glam::DVec2;

use super::classes::Classes;
use super::model::{Object, Template, Vertex, class_of, size_or};
use super::xml;
use crate::Result;
use crate::level::read::editors::drawing::Labels;
use crate::level::read::editors::links::Links;
use crate::level::read::editors::raster::Outline;

#[derive(Clone)]
enum Shape {
    Point,
    Text,
    Ellipse,
    Capsule,
    /// A polygon or a line, with its middle.
    Listed(Outline, DVec2),
}

#[derive(Clone, Default)]
pub struct Traits {
    pub labels: Labels,
    /// Unset, it is a rectangle.
    shape: Option<Shape>,
    pub size: [Option<f64>; 2],
    rotation: Option<f64>,
}

impl Traits {
    pub fn of(object: &Object, classes: &Classes) -> Self {
        let points = |vertices: &Vec<Vertex>| vertices.iter().map(|&at| at.into()).collect();
        let line = object.polyline.as_ref().map(points).map(Outline::Line);
        let listed = object
            .polygon
            .as_ref()
            .map(points)
            .map(Outline::Polygon)
            .or(line);
        let flags = [
            (object.text.is_some(), Shape::Text),
            (object.point, Shape::Point),
            (object.ellipse, Shape::Ellipse),
            (object.capsule, Shape::Capsule),
        ];
        let flagged = flags.into_iter().find(|flag| flag.0).map(|flag| flag.1);
        let names = [&object.name, class_of(&object.class, &object.r#type)];
        Self {
            labels: classes.labels(names, &object.properties),
            shape: listed
                .map(|it| Shape::Listed(it.clone(), it.middle()))
                .or(flagged),
            size: [object.width, object.height],
            rotation: object.rotation,
        }
    }

    pub fn inheriting(self, base: &Self) -> Self {
        Self {
            labels: self.labels.inheriting(&base.labels),
            shape: self.shape.or_else(|| base.shape.clone()),
            size: [0, 1].map(|axis| self.size[axis].or(base.size[axis])),
            rotation: self.rotation.or(base.rotation),
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.shape, Some(Shape::Text))
    }

    pub fn degrees(&self) -> f64 {
        self.rotation.unwrap_or(0.0)
    }

    /// Its outline and the middle of that, in its own pixels. A point has neither.
    pub fn outline(&self) -> Option<(Outline, DVec2)> {
        let size = size_or(self.size, DVec2::ZERO);
        match &self.shape {
            Some(Shape::Listed(outline, middle)) => Some((outline.clone(), *middle)),
            Some(Shape::Point | Shape::Text) => None,
            _ if size == DVec2::ZERO => None,
            Some(Shape::Ellipse) => Some((Outline::Ellipse(size), size / 2.0)),
            Some(Shape::Capsule) => Some((Outline::Capsule(size), size / 2.0)),
            None => Some((Outline::Rectangle(size), size / 2.0)),
        }
    }
}

pub fn open_template(link: &str, links: &mut Links) -> Result<Template> {
    links.open(link, |text| xml::or_json(text, "template", xml::template))
}
