//! Tells a level file's format from its content, and hands it to that format's reader.

mod captions;
mod choice;
#[cfg(feature = "level-formats")]
mod editors;
mod layout;
mod legend;
mod moving_ai;
mod plain;
mod reading;
pub mod scen;
mod store;
mod table;

pub use self::choice::refuse_clashes;
use self::reading::FORMATS;
pub use self::reading::Reading;
pub use self::store::{Store, not_packed};
use super::LoadOptions;
use crate::base::text::decode_text;
use crate::{Error, Result};

pub fn any_map(bytes: &[u8], store: Store, options: &LoadOptions) -> Result<Reading> {
    let reading = if bytes.starts_with(b"\x89PNG") {
        editors::read_png(bytes, options)?
    } else if is_netpbm(bytes) {
        editors::read_netpbm(bytes, options)?
    } else {
        let unknown = |_| Error::invalid(format!("unknown format: {FORMATS}; save text as UTF-8"));
        let text = decode_text(bytes).map_err(unknown)?;
        if text.trim_start().starts_with(['<', '{']) {
            return editors::read_markup(&text, store, options);
        }
        text_map(&text, options)?
    };
    Ok(reading.of_one_level(options))
}

fn is_netpbm(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'1'..=b'6', space, ..] if space.is_ascii_whitespace())
}

#[cfg(not(feature = "level-formats"))]
mod editors {
    pub use self::read_png as read_netpbm;
    use super::{Error, LoadOptions, Reading, Result, Store};

    pub fn read_png(_: &[u8], _: &LoadOptions) -> Result<Reading> {
        Err(needs_feature())
    }

    pub fn read_markup(_: &str, _: Store, _: &LoadOptions) -> Result<Reading> {
        Err(needs_feature())
    }

    fn needs_feature() -> Error {
        Error::invalid("Tiled, LDtk, PNG and PGM levels need hordekeep's feature \"level-formats\"")
    }
}

pub fn text_map(text: &str, options: &LoadOptions) -> Result<Reading> {
    if moving_ai::has_header(text) {
        moving_ai::read(text, options)
    } else {
        plain::read(text, options)
    }
}
