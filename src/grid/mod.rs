//! Places, walls and exact rays.

mod point;
mod ray;
mod walls;

pub use point::{Point, TILE, Tile};
pub use walls::Walls;
