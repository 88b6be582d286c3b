//! Measures hordekeep into benches/results, and writes BENCHMARKS.md and its charts from there.

mod figures;
mod measure;
mod page;
mod program;
mod sections;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
enum Command {
    /// Write BENCHMARKS.md and its charts from the raw results
    Write {
        /// Write nothing, and exit 1 if a file would change
        #[arg(long)]
        check: bool,
        /// Use the results of `measure --quick`
        #[arg(long)]
        quick: bool,
    },
    /// Build for release, measure afresh, and then write the page
    Measure(measure::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Write { check, quick } => write_page(&output_root(quick), check),
        Command::Measure(args) => {
            let root = output_root(args.quick);
            measure::run(&args, &root).and_then(|()| write_page(&root, false))
        }
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn repository() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().nth(2).expect("this is benches/report")
}

/// A quick trial leaves the committed files alone.
fn output_root(quick: bool) -> PathBuf {
    repository().join(if quick { "target/quick" } else { "" })
}

fn write_page(root: &Path, check: bool) -> Result<ExitCode> {
    let mut code = ExitCode::SUCCESS;
    for (name, text) in page::files(root)? {
        let path = root.join(name);
        if !check {
            write_file(&path, text.as_bytes())?;
        } else if !fs::read_to_string(&path).is_ok_and(|old| old == text) {
            eprintln!(
                "{} does not match the raw results; run `write`",
                path.display()
            );
            code = ExitCode::FAILURE;
        }
    }
    Ok(code)
}

fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    hordekeep::internals::bench::write_file(path, bytes)?;
    eprintln!("wrote {}", path.display());
    Ok(())
}
