//! `cargo bench -- --profile-time SECONDS`: a flamegraph of each benchmark, as the tool draws them.

use std::path::Path;

use anyhow::{Context, Result};
use criterion::profiler::Profiler;
use hordekeep::internals::bench::flame::{protobuf, sampler};
use hordekeep::internals::bench::write_file;

use crate::or_exit;

/// Git ignores it, so that trying the profiler leaves the committed graphs alone.
const FOLDER: &str = "profiles/local";

pub struct Flamegraphs;

impl Profiler for Flamegraphs {
    fn start_profiling(&mut self, _: &str, _: &Path) {
        or_exit(sampler::start(rayon::current_num_threads()));
    }

    fn stop_profiling(&mut self, id: &str, _: &Path) {
        or_exit(write_graph(id).with_context(|| format!("the profile of {id}")));
    }
}

fn write_graph(id: &str) -> Result<()> {
    let flame = sampler::stop()?;
    let subtitle = format!("{} samples", flame.samples());
    let path = Path::new(FOLDER).join(id.replace(['/', '.'], "-") + ".svg");
    let profile = protobuf::write(&flame, id, None)?;
    write_file(&path, &flame.svg(id, &subtitle)?)?;
    write_file(&path.with_extension("pb"), &profile)?;
    eprintln!("\n{}: {subtitle}", path.display());
    Ok(())
}
