//! What releases 0.1 and 0.2 stored by position in a binary format. **Frozen:** files hold this order.

use serde::{Deserialize, Serialize};

use crate::Kind;

/// The fields of release 0.1, which are all that a binary format has ever had.
#[rustfmt::skip]
pub const FIRST_FIELDS: &[&str] = &[
    "name", "personality", "roams", "fov", "sight", "smell", "walk_speed", "run_speed", "turn_rate",
    "radius", "feeler", "flee_feeler", "reach", "cooldown", "look_time", "pursuit", "guess",
    "patrol_range", "flee_distance", "distress_time", "shares_alert", "surround", "keep_distance",
    "faction", "hunts", "fears", "leaves_trail", "hearing",
];

/// Whether a kind that is stored field by field always has this one. TOML leaves out an unset list.
pub fn is_required(field: &str) -> bool {
    FIRST_FIELDS.contains(&field) && !["hunts", "fears"].contains(&field)
}

/// A key that release 0.2 added, and stored beside the personality unless it had its default.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Key", rename_all = "lowercase")]
pub enum LaterKey {
    Swarms(f32),
    Returns(bool),
    Leash(f32),
    Touch(f32),
    Loyalty(f32),
    Mass(f32),
}

impl LaterKey {
    pub fn apply(self, kind: &mut Kind) {
        match self {
            Self::Swarms(value) => kind.swarms = value,
            Self::Returns(value) => kind.returns = value,
            Self::Leash(value) => kind.leash = value,
            Self::Touch(value) => kind.touch = value,
            Self::Loyalty(value) => kind.loyalty = value,
            Self::Mass(value) => kind.mass = value,
        }
    }
}
