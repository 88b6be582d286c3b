//! Places, angles, walls and exact rays.

pub mod angle;
mod body;
#[cfg(test)]
pub mod flood;
mod panes;
mod point;
mod points;
mod ray;
mod ray_batch;
mod ray_boxes;
mod ray_sweep;
mod slide;
pub mod tiles;
mod view_box;
pub mod view_flood;
mod wall_walk;
mod walls;

pub use panes::{PANE_STEP, Panes};
pub use point::{Point, TILE, TILES, TilePos};
pub use points::Points;
pub use ray_batch::{Obstacles, Ray, RayBatch, RayCaster};
pub use slide::slide;
pub use tiles::{Ground, TerrainId, TerrainSet, Terrains, Tiles};
pub use wall_walk::WallWalk;
pub use walls::Walls;
