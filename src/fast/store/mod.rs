//! The fast engine's data: struct-of-arrays columns, crumb rings and the spatial index.

mod column;
mod rows;
mod strips;
mod trails;

pub use column::Column;
pub use rows::{Columns, PAD, Rows, Tag, UNCUT, unpack};
pub use strips::{PlayerStrips, STRIP_SHIFT, Strips};
pub use trails::Trails;
