//! What `versus` and a side say to each other.
//!
//! The two may be builds that are years apart, so this is a promise like a file format's. Fields
//! and requests may be added, and a reader ignores the fields that it does not know. A field that
//! is added needs a default. Options, snapshots and hashes mean something only to the side.
//!
//! A side is started as `hordekeep versus-side`, and prints a [`Greeting`]. It then answers each
//! [`Request`] on its standard input with one line of JSON, and ends when that input does. If it
//! cannot go on, it says why on standard error and exits.

use std::collections::BTreeMap;
use std::io::{self, Write};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::measure::machine::CpuTime;

pub const SUBCOMMAND: &str = "versus-side";
/// A new version is needed only when a field goes or changes its meaning.
pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Greeting {
    /// Every version that the side speaks. It speaks the first until it is asked for another.
    pub hordekeep_protocols: Vec<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Request {
    /// Makes the world. The answer is a [`Description`].
    SetUp(SetUp),
    /// Runs ticks. The answer is a [`Turn`].
    Step { ticks: u32 },
    /// The answer is a [`Saved`].
    Save,
    /// The answer is a [`Hashed`].
    Hash,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SetUp {
    /// The scenario and the options of both sides, as command-line arguments.
    pub shared: Vec<String>,
    /// The options of this side alone, which win.
    pub own: Vec<String>,
    /// If not 0, this many bytes follow the line: the side's own snapshot, to go on from.
    #[serde(default)]
    pub bytes: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Description {
    pub warmup: u32,
    pub ticks: u32,
    #[serde(flatten)]
    pub about: About,
}

/// What is only shown to the user.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    pub scenario: String,
    pub map_file: Option<String>,
    pub monsters: u64,
    pub engine: String,
    pub simd: String,
    pub threads: u64,
    pub version: String,
    pub debug: bool,
    pub workload: BTreeMap<String, String>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Turn {
    pub ticks: Vec<Tick>,
}

/// The wall time of a tick and of its phases, in milliseconds.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tick {
    pub ms: f64,
    pub phases: IndexMap<String, f64>,
    /// Release 0.2 does not send it.
    #[serde(default)]
    pub cpu: CpuTime,
}

#[derive(Serialize, Deserialize)]
pub struct Saved {
    /// This many bytes follow the line.
    pub bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Hashed {
    pub hash: String,
}

/// Writes a line, and the bytes that it announces.
pub fn send(out: &mut impl Write, message: &impl Serialize, bytes: &[u8]) -> io::Result<()> {
    out.write_all((serde_json::to_string(message)? + "\n").as_bytes())?;
    out.write_all(bytes)?;
    out.flush()
}
