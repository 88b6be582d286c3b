//! The state of a game, and what the user can do to it.

use std::time::{Duration, Instant};

use anyhow::Result;
use glam::{UVec2, Vec2};
use hordekeep::{MonsterId, PlayerId, Scenario, Simulation, TICKS_PER_SECOND, World};

use super::pace::Pace;
use crate::draw::caption::map_file_lines;
use crate::draw::{Camera, History, PLAYER_RADIUS, Scene, Style, StyleArgs, figures, map_size};

/// Tiles a tick: as fast as a bot.
const STRIDE: f32 = 4.5 / TICKS_PER_SECOND as f32;
/// Pixels a tile.
const FIRST_SCALE: f32 = 24.0;
const LARGEST_SCALE: f32 = 128.0;
const TRACK_SECONDS: f32 = 3.0;
/// As many as can be drawn in a small part of a frame.
const MOST_TRACK_POINTS: usize = 12_000;
/// A frame runs ticks for no longer than this, so a world too large for 60 Hz still answers keys.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(200);
/// How far from a monster's centre a click picks it: in tiles, or in pixels if that is further.
const PICKING_RANGE: (f32, f32) = (0.8, 10.0);
const REINFORCEMENTS: usize = 1_000;
/// How far the user's noise carries, in tiles.
const LOUDNESS: f32 = 12.0;
const REMARK_LIFE: Duration = Duration::from_secs(4);

pub struct Game {
    pub name: String,
    /// The rows that name the map's file.
    pub map_file: Vec<String>,
    simulation: Simulation,
    pub player: PlayerId,
    history: History,
    pub camera: Camera,
    pub style: Style,
    pub pace: Pace,
    pub chosen: Option<MonsterId>,
    /// The way that the user wants to walk.
    pub way: Vec2,
    pub is_paused: bool,
    /// Whether the view stays with the player.
    pub is_following: bool,
    /// The game ends once the world has reached this tick.
    pub last_tick: u32,
    /// Single ticks that were asked for and have not run.
    steps: u32,
    remark: Option<(String, Instant)>,
}

impl Game {
    /// The user takes over the scenario's first player, or joins as a new one.
    pub fn new(
        scenario: &Scenario,
        mut simulation: Simulation,
        style: &StyleArgs,
        view: UVec2,
    ) -> Result<Self> {
        let (taken, place) = (simulation.take_player(), simulation.random_place());
        let world = simulation.world_mut();
        let player = taken.map_or_else(|| world.add_player(place), Ok)?;
        let mut game = Self {
            name: scenario.name().into(),
            map_file: map_file_lines(scenario),
            player,
            history: History::new(TRACK_SECONDS, MOST_TRACK_POINTS),
            camera: Camera {
                origin: Vec2::ZERO,
                scale: FIRST_SCALE,
                size: view,
            },
            style: Style::new(style, world),
            pace: Pace::default(),
            chosen: None,
            way: Vec2::ZERO,
            is_paused: false,
            is_following: true,
            last_tick: u32::MAX,
            steps: 0,
            remark: None,
            simulation,
        };
        game.camera.centre_on(game.place());
        Ok(game)
    }

    pub fn world(&self) -> &World {
        self.simulation.world()
    }

    pub fn scene(&self) -> Scene<'_> {
        Scene {
            world: self.world(),
            history: &self.history,
            camera: &self.camera,
            style: &self.style,
            chosen: self.chosen,
        }
    }

    /// Where the user's player is.
    pub fn place(&self) -> Vec2 {
        self.world()
            .player_position(self.player)
            .expect("nothing removes the user's player")
    }

    /// What there is to tell the user just now.
    pub fn remark(&self) -> Option<&str> {
        let (text, since) = self.remark.as_ref()?;
        (since.elapsed() < REMARK_LIFE).then_some(text)
    }

    /// Runs the ticks that a frame of this length has earned.
    pub fn advance(&mut self, frame: Duration) -> Result<()> {
        self.pace.begin_frame(frame, self.is_paused);
        let start = Instant::now();
        while (self.steps > 0 || self.pace.is_tick_due())
            && start.elapsed() < LONGEST_CATCH_UP
            && self.world().tick() < self.last_tick
        {
            self.steps = self.steps.saturating_sub(1);
            let step = self.way.normalize_or_zero() * STRIDE;
            let to = self.world().slide(self.place(), step, PLAYER_RADIUS);
            self.simulation.world_mut().move_player(self.player, to)?;
            self.simulation.step()?;
            self.pace.count_tick(self.simulation.world().profile());
            self.history
                .record(&self.simulation, &self.camera, &self.style);
        }
        if self.is_following {
            self.camera.follow(self.place(), map_size(self.world()));
        }
        Ok(())
    }

    /// Pauses, and asks for one tick.
    pub fn step(&mut self) {
        self.is_paused = true;
        self.steps += 1;
    }

    /// Zooms about a pixel of the view or, while following, about the player.
    pub fn zoom(&mut self, factor: f32, pixel: Vec2) {
        let scale = self.camera.scale * factor;
        let scale = scale.clamp(self.whole_map_scale().min(1.0), LARGEST_SCALE);
        let player = self.camera.pixel(self.place());
        self.camera
            .zoom(scale, if self.is_following { player } else { pixel });
    }

    /// Drags the map by so many pixels.
    pub fn pan(&mut self, pixels: Vec2) {
        self.is_following = false;
        let middle = self.camera.place(self.camera.size.as_vec2() / 2.0 - pixels);
        self.camera
            .centre_on(middle.clamp(Vec2::ZERO, map_size(self.world())));
    }

    pub fn show_whole_map(&mut self) {
        self.is_following = false;
        self.camera.scale = self.whole_map_scale().min(LARGEST_SCALE);
        self.camera.centre_on(map_size(self.world()) / 2.0);
    }

    pub fn return_to_player(&mut self) {
        (self.is_following, self.camera.scale) = (true, FIRST_SCALE);
        self.camera.centre_on(self.place());
    }

    /// Chooses the monster at this pixel of the view, or none.
    pub fn pick(&mut self, pixel: Vec2) {
        let place = self.camera.place(pixel);
        let range = PICKING_RANGE.0.max(PICKING_RANGE.1 / self.camera.scale);
        let near =
            figures(self.world(), &self.camera, 1.0).map(|one| (one.at.distance(place), one.id));
        let nearest = near
            .filter(|(far, _)| *far <= range)
            .min_by(|a, b| a.0.total_cmp(&b.0));
        self.chosen = nearest.map(|(_, id)| id);
    }

    pub fn add_monsters(&mut self) {
        if let Err(error) = self.simulation.add_monsters(REINFORCEMENTS) {
            self.say(error);
        }
    }

    pub fn make_noise(&mut self) {
        let at = self.place();
        self.history
            .add_noise(self.simulation.world(), at, LOUDNESS);
        if let Err(error) = self.simulation.world_mut().make_noise(at, LOUDNESS) {
            self.say(error);
        } else if !self.scene().anyone_hears() {
            self.say("Nobody can hear. Try --set kind.skeleton.hearing=12");
        }
    }

    fn say(&mut self, remark: impl ToString) {
        self.remark = Some((remark.to_string(), Instant::now()));
    }

    fn whole_map_scale(&self) -> f32 {
        (self.camera.size.as_vec2() / map_size(self.world())).min_element()
    }
}
