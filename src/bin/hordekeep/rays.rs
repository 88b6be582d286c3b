//! `hordekeep rays`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use hordekeep::files::read_text;
use hordekeep::internals::{Point, inspect};
use hordekeep::{Config, World, limits};

use crate::args::{LevelChoices, Simd};
use crate::output;

/// Steps of the lattice on which rays are exact, to a tile.
const LATTICE: f64 = 256.0;

#[derive(clap::Args)]
pub struct Args {
    /// A level file
    map: PathBuf,
    /// A file of lines `x0 y0 x1 y1`, in tiles
    rays: PathBuf,
    /// The vector instructions that the kernel uses
    #[arg(long, value_enum, default_value_t)]
    simd: Simd,
    #[command(flatten)]
    choices: LevelChoices,
}

pub fn main(args: &Args) -> Result<()> {
    let execution = args.simd.execution()?;
    let level = args.choices.load(&args.map)?;
    let text = read_text(&args.rays, limits::LEVEL_FILE_BYTES)?;
    let mut rays = Vec::new();
    for (number, line) in (1u64..).zip(text.lines()) {
        let place = || format!("{}: line {number}", args.rays.display());
        rays.extend(parse(line).with_context(place)?);
    }
    let clear = inspect::cast(
        &World::with_execution(level, Config::default(), execution)?,
        &rays,
    );
    let answers = clear
        .into_iter()
        .map(|clear| if clear { "1\n" } else { "0\n" });
    output::print(answers.collect::<String>())
}

/// `None` for a blank line or a `#` comment.
fn parse(line: &str) -> Result<Option<(Point, Point)>> {
    let line = line.split('#').next().unwrap_or_default();
    let words: Vec<&str> = line.split_whitespace().take(5).collect();
    match words[..] {
        [] => Ok(None),
        [x0, y0, x1, y1] => Ok(Some((point(x0, y0)?, point(x1, y1)?))),
        _ => bail!(
            "`{:.60}` is not a ray: write four numbers with spaces between, x0 y0 x1 y1",
            line.trim()
        ),
    }
}

fn point(x: &str, y: &str) -> Result<Point> {
    Ok(Point::from_tiles([coordinate(x)?, coordinate(y)?])?)
}

fn coordinate(word: &str) -> Result<f64> {
    let Some(tiles) = word.parse().ok().filter(|tiles: &f64| tiles.is_finite()) else {
        bail!("`{word:.60}` is not a coordinate: write a finite number, such as 2.5");
    };
    // A ray that ends off the map is blocked, however far off.
    let tiles = tiles.clamp(-1.0, f64::from(limits::MAP_SIDE) + 1.0);
    Ok((tiles * LATTICE).round() / LATTICE)
}
