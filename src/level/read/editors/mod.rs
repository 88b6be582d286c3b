//! The formats that level editors and paint programs save.

mod drawing;
mod ldtk;
mod linked;
mod links;
mod markup;
mod picture;
mod pixels;
mod raster;
mod tiled;

use serde::Deserialize;
use serde::de::IgnoredAny;

use self::links::Links;
pub use self::picture::{read_netpbm, read_png};
use super::reading::{FORMATS, Reading};
use super::store::Store;
use crate::level::LoadOptions;
use crate::{Error, Result};

/// The keys that tell one JSON format from another.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Signature {
    layers: Option<IgnoredAny>,
    defs: Option<IgnoredAny>,
    layer_instances: Option<IgnoredAny>,
}

/// Reads a level in XML or JSON.
pub fn read_markup(text: &str, store: Store, options: &LoadOptions) -> Result<Reading> {
    let folder = match store {
        Store::Folder(folder, _) => Some(folder),
        _ => None,
    };
    let mut links = Links::new(store);
    let mut reading = read_either(text, &mut links, options)?;
    if let Some(folder) = folder {
        reading.linked_files = linked::files(text, folder, links.projects);
    }
    Ok(reading)
}

fn read_either(text: &str, links: &mut Links, options: &LoadOptions) -> Result<Reading> {
    if !markup::is_xml(text) {
        let signature: Signature = markup::json(text)?;
        if signature.defs.is_some() {
            return ldtk::read_project(text, links, options);
        } else if signature.layer_instances.is_some() {
            return Ok(ldtk::read_level(text, links, options)?.of_one_level(options));
        } else if signature.layers.is_none() {
            return Err(Error::invalid(format!(
                "this JSON has neither Tiled's \"layers\" nor LDtk's \"defs\": {FORMATS}"
            )));
        }
    }
    Ok(tiled::read(text, links, options)?.of_one_level(options))
}
