//! `hordekeep render`.

mod film;
mod framing;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use glam::{UVec2, Vec2};
use hordekeep::{Scenario, Simulation, TICKS_PER_SECOND};
use indicatif::ProgressBar;

use self::film::Film;
use self::framing::{Framing, FramingArgs};
use crate::args::{self, ExecArgs, WorldArgs};
use crate::draw::caption::map_file_lines;
use crate::draw::panel::{self, Row};
use crate::draw::{Canvas, History, LEGEND_WIDTH, Scene, Style, StyleArgs, palette};
use crate::interrupt;
use crate::measure::progress;
use crate::measure::units::{counted, grouped};
use crate::output::{self, NewFile};

/// Monsters times ticks. Unless it is told how long to run, a still picture runs no longer.
const MOST_UNASKED_WORK: u64 = 100_000_000;
const MOST_TRACK_POINTS: usize = 2_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// The file to write: FILE.png shows the last tick, and FILE.gif all ticks after the warm-up
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A GIF's frames a second
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = frame_rate)]
    fps: u32,
    /// How far back tracks go [default: 10 in a PNG, 2 in a GIF]
    #[arg(long, value_name = "SECONDS", value_parser = args::number(0.0..=600.0))]
    track_seconds: Option<f64>,
    /// Leave out the legend
    #[arg(long)]
    no_legend: bool,
    #[command(flatten)]
    framing: FramingArgs,
    #[command(flatten)]
    style: StyleArgs,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    execution: ExecArgs,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Png,
    Gif,
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        match path
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase()
            .to_str()
        {
            Some("png") => Ok(Self::Png),
            Some("gif") => Ok(Self::Gif),
            _ => bail!(
                "--out {}: the name must end in .png or .gif",
                path.display()
            ),
        }
    }
}

pub fn main(args: &Args) -> Result<()> {
    let (format, scenario) = (Format::of(&args.out)?, args.world.scenario("demo")?);
    interrupt::listen();
    args.world
        .refuse_clashes(&scenario, &[("--out", Some(&args.out))])?;
    let mut file = NewFile::create(&args.out)?;
    let mut shoot = Shoot::new(args, format, &scenario)?;
    match format {
        Format::Png => shoot.still(&mut file)?,
        Format::Gif => shoot.film(&mut file, scenario.warmup(), args.fps)?,
    }
    file.finish()?;
    shoot.progress.finish_and_clear();
    if let Some(advice) = shoot.framing.advice(shoot.simulation.world()) {
        output::tell("note", advice);
    }
    let camera = &shoot.framing.camera;
    output::print(format_args!(
        "{}: tick {}, {} pixels a tile, with {} at the top left\n",
        args.out.display(),
        shoot.last_tick,
        camera.scale,
        camera.origin
    ))
}

/// A simulation with a camera on it.
struct Shoot {
    name: String,
    /// The rows that name the map's file.
    map_file: Vec<String>,
    simulation: Simulation,
    framing: Framing,
    style: Style,
    history: History,
    has_legend: bool,
    last_tick: u32,
    progress: ProgressBar,
}

impl Shoot {
    fn new(args: &Args, format: Format, scenario: &Scenario) -> Result<Self> {
        let simulation = args::set_up(scenario, &args.execution)?;
        let world = simulation.world();
        let framing = Framing::new(&args.framing, format, world)?;
        let mut last_tick = scenario.warmup() + scenario.ticks();
        let affordable = MOST_UNASKED_WORK / world.monster_count().max(1) as u64;
        if format == Format::Png
            && args.world.length()? == (None, None)
            && affordable < last_tick.into()
        {
            last_tick = affordable as u32;
            let monsters = counted(world.monster_count() as u64, "monster");
            let note =
                format!("with {monsters}, this stops at tick {last_tick}; --ticks runs longer");
            output::tell("note", note);
        }
        let usual_tracks = if format == Format::Png { 10.0 } else { 2.0 };
        Ok(Self {
            name: scenario.name().into(),
            map_file: map_file_lines(scenario),
            framing,
            style: Style::new(&args.style, world),
            history: History::new(
                args.track_seconds.unwrap_or(usual_tracks) as f32,
                MOST_TRACK_POINTS,
            ),
            has_legend: !args.no_legend,
            last_tick,
            progress: progress::bar(scenario.name().into(), last_tick.into())
                .with_message("drawing"),
            simulation,
        })
    }

    fn still(&mut self, file: &mut NewFile) -> Result<()> {
        self.run_to(self.last_tick)?;
        let mut canvas = self.canvas();
        self.draw(&mut canvas);
        let rgb: Vec<u8> = canvas
            .pixels()
            .iter()
            .flat_map(|[rgb @ .., _]| *rgb)
            .collect();
        file.append(|writer| {
            let mut encoder = png::Encoder::new(writer, canvas.size().x, canvas.size().y);
            encoder.set_color(png::ColorType::Rgb);
            let mut image = encoder.write_header()?;
            image.write_image_data(&rgb)?;
            Ok(image.finish()?)
        })
    }

    fn film(&mut self, file: &mut NewFile, warmup: u32, fps: u32) -> Result<()> {
        self.run_to(warmup)?;
        let (mut canvas, stride) = (self.canvas(), TICKS_PER_SECOND / fps);
        let mut film = Film::new(
            canvas.size(),
            fps,
            &self.simulation.world().config().terrains,
        )?;
        let before_last = (warmup..self.last_tick).step_by(stride as usize);
        for tick in before_last.chain([self.last_tick]) {
            self.run_to(tick)?;
            self.draw(&mut canvas);
            film.add(&canvas, file)?;
        }
        film.finish(file)
    }

    fn run_to(&mut self, tick: u32) -> Result<()> {
        let remembered = tick.saturating_sub(self.history.depth());
        loop {
            let world = self.simulation.world();
            self.framing.follow(world);
            // Tracks are kept only near the view, so it has to be there when they begin.
            if world.tick() >= tick || world.tick() == remembered {
                self.framing.find_monsters(world);
            }
            if world.tick() >= tick {
                return Ok(());
            }
            interrupt::check()?;
            self.simulation.step()?;
            if self.simulation.world().tick() > remembered {
                self.history
                    .record(&self.simulation, &self.framing.camera, &self.style);
            }
            self.progress.inc(1);
        }
    }

    fn scene(&self) -> Scene<'_> {
        Scene {
            world: self.simulation.world(),
            history: &self.history,
            camera: &self.framing.camera,
            style: &self.style,
            chosen: self.framing.monster(),
        }
    }

    fn legend(&self) -> Vec<Row> {
        let tick = grouped(self.simulation.world().tick());
        let mut rows = vec![Row::text(&self.name).with(format!("tick {tick}"))];
        rows.extend(self.map_file.iter().map(Row::text));
        rows.push(Row::default());
        rows.extend(self.scene().legend());
        rows
    }

    /// The view, and to its right the legend.
    fn canvas(&self) -> Canvas {
        let view = self.framing.camera.size;
        Canvas::new(match self.has_legend {
            true => UVec2::new(
                view.x + LEGEND_WIDTH,
                view.y.max(panel::height(&self.legend()) as u32),
            ),
            false => view,
        })
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.scene().draw(canvas);
        if self.has_legend {
            let (view, size) = (self.framing.camera.size.as_vec2(), canvas.size().as_vec2());
            canvas.block(view * Vec2::Y, size, palette::ROCK);
            panel::draw(
                canvas,
                view * Vec2::X,
                size - view * Vec2::X,
                &self.legend(),
            );
        }
    }
}

/// A frame is a whole number of ticks, and browsers slow down a GIF that is faster than 50.
fn frame_rate(text: &str) -> Result<u32, &'static str> {
    let rate = text.parse().ok().filter(|rate| [15, 20, 30].contains(rate));
    rate.ok_or("must be 15, 20 or 30")
}
