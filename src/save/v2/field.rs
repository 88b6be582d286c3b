//! The swarm field in format version 2. **Frozen once released.**
//!
//! It has no distances: loading makes them again. So the order in which a flood settles its tiles,
//! and the distances that it gives them, are part of how a stored world goes on.

use serde::{Deserialize, Serialize};

use super::Handle;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    /// The near flood, the far one and the next.
    pub floods: [Flood; 3],
    pub hurried: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flood {
    pub sources: Vec<Source>,
    /// The tiles that have opened or closed since it began, as `y << 16 | x`, in order.
    pub changed: Vec<u32>,
    pub settled: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub player: Handle,
    pub tile: [i32; 2],
}
