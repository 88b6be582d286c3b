//! The fast engine's data: struct-of-arrays columns, breadcrumbs and the spatial index.

mod block;
mod column;
mod locator;
mod lumps;
mod memories;
mod places;
mod rows;
mod spatial_index;
mod stance;
mod strips;
mod tag;
mod trails;
mod transit;

pub use block::{Block, Bodies, Intents, Motion, RowValues, UNREAD, pack, unpack};
pub use column::{BLOCK, Column, ShortColumn, ShortVectorColumn, VectorColumn};
pub use locator::{Locator, position};
pub use lumps::Lumps;
pub use memories::Memories;
pub use places::{Identity, Places, PlacesMut};
pub use rows::Rows;
pub use spatial_index::{COARSE_SHIFT, SpatialIndex, Subjects, Subset, coarse, coarse_limit};
pub use stance::{Stance, running_stance};
pub use strips::{GRAIN_SHIFT, STRIP_SHIFT, Strips};
pub use tag::{Gaits, Tag};
pub use trails::{Trails, WAVE};
pub use transit::{News, Transit, Wanted};
