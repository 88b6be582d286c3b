//! The fast engine's data: struct-of-arrays columns, breadcrumbs and the spatial index.

mod block;
mod column;
mod locator;
mod memories;
mod places;
mod players;
mod rows;
mod strips;
mod tag;
mod trails;

pub use block::{Block, Bodies, Intents, Motion, UNREAD};
pub use column::{BLOCK, Column, VectorColumn};
pub use locator::Locator;
pub use memories::Memories;
pub use places::{Identity, Places, PlacesMut, PlacesView};
pub use players::{NearPlayer, NearPlayers, PlayerStrips};
pub use rows::Rows;
pub use strips::{STRIP_SHIFT, Strips};
pub use tag::Tag;
pub use trails::{Trails, WAVE};
