//! Places, angles, walls and exact rays.

pub mod angle;
mod body;
#[cfg(test)]
pub mod flood;
mod floor_boxes;
mod point;
mod ray;
mod ray_batch;
mod ray_lanes;
mod slide;
pub mod tiles;
pub mod view_flood;
mod wall_walk;
mod walls;

pub use floor_boxes::FloorBoxes;
pub use point::{Point, TILE, TilePos};
pub use ray_batch::{Expect, Obstacles, Ray, RayBatch, RayCaster};
pub use ray_lanes::Points;
pub use slide::slide;
pub use tiles::{Ground, TerrainId, TerrainSet, Terrains, Tiles};
pub use wall_walk::WallWalk;
pub use walls::Walls;
