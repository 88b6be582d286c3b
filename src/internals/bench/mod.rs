//! What the benchmarks, the examples, the peers and `hordekeep profile` measure with.

#[cfg(unix)]
pub mod flame;
pub mod queries;
mod race;
mod replay;
mod timer;

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

pub use self::race::{Contest, Facts, Race, Ratio, Turn, facts, median, ns_each};
pub use self::replay::{Replay, Rung, advance, place_key, sized, warm, warm_in_place_order};
pub use self::timer::{timed, timed_step};

/// Writes a file whole or not at all, and creates its folder.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        let folder = path.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        // A plain temporary file could be read by its owner alone.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        Ok(file.into_temp_path().persist(path)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
