//! `hordekeep play`.

mod game;
mod hud;
mod input;
mod keyboard;
mod layout;
mod pace;

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use glam::UVec2;
use minifb::{Window, WindowOptions};

use self::game::Game;
use self::input::Input;
use self::layout::{USES_X11, x11_display};
use crate::args::{self, ExecArgs, WorldArgs};
use crate::draw::{Canvas, StyleArgs};
use crate::{interrupt, measure};

/// The least width and height of the window, in pixels.
const LEAST_SIDE: u32 = 480;
/// A window manager redraws for each new title, so it changes no more often than this.
const TITLE_PERIOD: Duration = Duration::from_millis(200);
const USE_RENDER: &str = "`hordekeep render --out FILE.gif` draws the same without a display";

#[derive(clap::Args)]
pub struct Args {
    /// The window's size in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1200x720", value_parser = args::size(LEAST_SIDE))]
    size: UVec2,
    /// Start paused
    #[arg(long)]
    paused: bool,
    #[command(flatten)]
    style: StyleArgs,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    execution: ExecArgs,
}

pub fn main(args: &Args) -> Result<()> {
    let scenario = args.world.scenario("demo")?;
    require_display()?;
    measure::warn_if_debug_build();
    interrupt::listen();
    // A scenario's own lengths are for timing it, so only those on the command line count.
    let (warmup, ticks) = args.world.length()?;
    let mut simulation = args::set_up(&scenario, &args.execution)?;
    for _ in 0..warmup.unwrap_or(0) {
        interrupt::check()?;
        simulation.step()?;
    }
    let mut game = Game::new(
        &scenario,
        simulation,
        &args.style,
        hud::view_size(args.size),
    )?;
    game.is_paused = args.paused;
    game.last_tick = ticks.map_or(u32::MAX, |ticks| game.world().tick() + ticks);
    show(&mut game, open(args.size)?)
}

/// Fails early, before a large world is built for nothing.
fn require_display() -> Result<()> {
    if USES_X11 && x11_display().is_none() {
        bail!("there is no display to open a window on (DISPLAY is not set); {USE_RENDER}");
    }
    Ok(())
}

fn open(size: UVec2) -> Result<Window> {
    let options = WindowOptions {
        resize: true,
        ..WindowOptions::default()
    };
    let mut window = Window::new("hordekeep", size.x as usize, size.y as usize, options)
        .map_err(|error| anyhow!("cannot open a window on this display ({error}); {USE_RENDER}"))?;
    window.set_target_fps(hordekeep::TICKS_PER_SECOND as usize);
    Ok(window)
}

fn show(game: &mut Game, mut window: Window) -> Result<()> {
    let mut input = Input::attach(&mut window);
    let (mut canvas, mut packed) = (Canvas::new(UVec2::ONE), Vec::new());
    let (mut last_frame, mut next_title) = (Instant::now(), Instant::now());
    while window.is_open() && game.world().tick() < game.last_tick {
        interrupt::check()?;
        let (width, height) = window.get_size();
        let size = UVec2::new(width as u32, height as u32).max(UVec2::splat(LEAST_SIDE));
        if size != canvas.size() {
            canvas = Canvas::new(size);
            game.camera.size = hud::view_size(size);
        }
        let now = Instant::now();
        input.apply(&window, game);
        game.advance(now - std::mem::replace(&mut last_frame, now))?;
        if now >= next_title {
            window.set_title(&hud::title(game));
            next_title = now + TITLE_PERIOD;
        }
        hud::draw(game, &mut canvas);
        packed.clear();
        packed.extend(
            canvas
                .pixels()
                .iter()
                .map(|rgba| u32::from_be_bytes(*rgba) >> 8),
        );
        window.update_with_buffer(&packed, size.x as usize, size.y as usize)?;
    }
    Ok(())
}
