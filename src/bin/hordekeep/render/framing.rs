//! Chooses a picture's view from the options, and keeps it on whoever is followed. What the options
//! leave open, it settles by where the monsters are.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use glam::{DVec2, UVec2, Vec2};
use hordekeep::{MonsterId, Target, World, limits};

use super::Format;
use crate::args;
use crate::draw::{Camera, map_size, place_of};

/// Pixels a tile round someone who is followed, unless the whole map fits at more.
const FOLLOWING_SCALE: f32 = 20.0;
/// A small map is not enlarged past this, unless `--size` asks.
const LARGEST_USUAL_SCALE: f32 = 48.0;
/// The view leaves a player who is alone for a crowd of at least this many.
const CROWD: usize = 10;

#[derive(clap::Args)]
#[command(next_help_heading = "What is in view")]
pub struct FramingArgs {
    /// A part of the map, in tiles [default: all of it]
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", allow_hyphen_values = true, value_parser = window, conflicts_with = "follow")]
    window: Option<[Vec2; 2]>,
    /// Whom the view follows: player, player:ID, monster:ID or none [default: in a GIF, the player with most monsters in view]
    #[arg(long, value_name = "WHO", value_parser = subject)]
    follow: Option<Subject>,
    /// The most pixels that the view takes [default: 1600x1200 in a PNG, 640x420 in a GIF]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = args::size(1))]
    size: Option<UVec2>,
    /// Pixels a tile [default: what fits the size, or 20 when following]
    #[arg(long, value_name = "PIXELS", value_parser = args::number(0.01..=256.0))]
    scale: Option<f64>,
}

#[derive(Clone, Copy)]
enum Subject {
    Nobody,
    Player(u64),
    Monster(u64),
}

pub struct Framing {
    pub camera: Camera,
    subject: Option<Target>,
    /// Whether the options leave open where the view is.
    is_free: bool,
    /// Whether it then follows a player.
    prefers_players: bool,
    has_looked: bool,
    has_shown_monsters: bool,
}

impl Framing {
    pub fn new(args: &FramingArgs, format: Format, world: &World) -> Result<Self> {
        let prefers_players =
            format == Format::Gif && args.follow.is_none() && args.window.is_none();
        let subject = match args.follow {
            Some(subject) => subject.find(world)?,
            None if prefers_players => world.players().map(|(id, _)| id).min().map(Target::from),
            None => None,
        };
        let map = map_size(world);
        let [origin, span] = args.window.unwrap_or([Vec2::ZERO, map]);
        if origin.cmpge(map).any() || (origin + span).min_element() <= 0.0 {
            bail!(
                "--window: it shows nothing of the map, which is {} x {} tiles",
                map.x,
                map.y
            );
        }
        let bounds = args.size.unwrap_or(match format {
            Format::Png => UVec2::new(1600, 1200),
            Format::Gif => UVec2::new(640, 420),
        });
        let scale = args.scale(bounds.as_vec2() / span, subject.is_some());
        let mut size = (span * scale).round().as_uvec2().max(UVec2::ONE);
        if subject.is_some() || args.size.is_some() {
            size = size.min(bounds);
        }
        args::check_size(size)
            .map_err(anyhow::Error::msg)
            .with_context(|| {
                format!(
                    "--scale {scale} is too large for this view; lower it, or choose a --window"
                )
            })?;
        let mut framing = Self {
            camera: Camera {
                origin,
                scale,
                size,
            },
            subject,
            is_free: prefers_players || subject.is_none() && args.window.is_none(),
            prefers_players,
            has_looked: false,
            has_shown_monsters: false,
        };
        if let Some(place) = framing.place(world) {
            framing.camera.centre_on(place);
        }
        Ok(framing)
    }

    /// The view stays where it is once its subject has gone.
    pub fn follow(&mut self, world: &World) {
        if let Some(place) = self.place(world) {
            self.camera.follow(place, map_size(world));
        }
    }

    /// Moves a free view to where most monsters are: at first, and whenever it has none left.
    pub fn find_monsters(&mut self, world: &World) {
        if self.is_free && !(self.has_looked && self.shows_monsters(world)) {
            self.cut(world);
        }
        self.has_looked = true;
        self.has_shown_monsters |= self.shows_monsters(world);
    }

    /// Advice on a picture that has missed every monster.
    pub fn advice(&self, world: &World) -> Option<String> {
        let span = self.camera.span().ceil();
        let (_, centre) = busiest_place(world, span).filter(|_| !self.has_shown_monsters)?;
        let Vec2 { x, y } = (centre - span / 2.0).floor().max(Vec2::ZERO);
        Some(format!(
            "no monster is in view; --window {x},{y},{},{} would show some",
            span.x, span.y
        ))
    }

    fn shows_monsters(&self, world: &World) -> bool {
        let Camera { origin, .. } = self.camera;
        let mut shown = world.monsters_in_rect(origin, origin + self.camera.span());
        shown.next().is_some()
    }

    fn cut(&mut self, world: &World) {
        let (span, map) = (self.camera.span(), map_size(world));
        if span.cmpge(map - 1.0 / self.camera.scale).all() {
            return;
        }
        let players = world.players().filter(|_| self.prefers_players);
        let round = |at: Vec2| {
            world
                .monsters_in_rect(at - span / 2.0, at + span / 2.0)
                .count()
        };
        let busiest = players
            .map(|(id, at)| (round(at), Reverse(id), at))
            .max_by_key(|&(count, id, _)| (count, id));
        let (subject, centre) = match busiest {
            Some((1.., Reverse(id), at)) => (Some(id.into()), at),
            _ => match busiest_place(world, span) {
                Some((count, at)) if count >= CROWD || busiest.is_none() => (None, at),
                _ => return,
            },
        };
        if subject.is_none() || subject != self.subject {
            self.subject = subject;
            self.camera.centre_on(centre);
            self.camera.follow(centre, map);
        }
    }

    /// The monster that is followed, if one is.
    pub fn monster(&self) -> Option<MonsterId> {
        match self.subject? {
            Target::Monster(id) => Some(id),
            Target::Player(_) => None,
        }
    }

    fn place(&self, world: &World) -> Option<Vec2> {
        place_of(world, self.subject?)
    }
}

/// The count and the middle of the monsters in the fullest cell of a grid, whose cells are half a
/// view a side. A view centred there therefore shows them all.
fn busiest_place(world: &World, span: Vec2) -> Option<(usize, Vec2)> {
    let mut cells = BTreeMap::<_, (usize, DVec2)>::new();
    for &at in world.monsters().positions() {
        let (count, sum) = cells
            .entry((2.0 * at / span).as_ivec2().to_array())
            .or_default();
        (*count, *sum) = (*count + 1, *sum + at.as_dvec2());
    }
    let (count, sum) = cells.into_values().max_by_key(|&(count, _)| count)?;
    Some((count, (sum / count as f64).as_vec2()))
}

impl FramingArgs {
    /// `fits` is the scale at which the view would just fill the size, along each axis.
    fn scale(&self, fits: Vec2, is_following: bool) -> f32 {
        let fit = fits.min_element();
        // With a whole number of pixels, all tiles are the same size.
        let fit = if fit >= 2.0 { fit.floor() } else { fit };
        let most = self.size.map_or(LARGEST_USUAL_SCALE, |_| 256.0);
        let least = if is_following { FOLLOWING_SCALE } else { 0.0 };
        self.scale
            .map_or(fit.clamp(least, most), |scale| scale as f32)
    }
}

impl Subject {
    fn find(self, world: &World) -> Result<Option<Target>> {
        let players = world.players().map(|(id, _)| (id.number(), id.into()));
        let monsters = (world.monsters().ids().iter()).map(|&id| (id.number(), id.into()));
        let (noun, number, all): (_, _, BTreeMap<u64, Target>) = match self {
            Self::Nobody => return Ok(None),
            Self::Player(number) => ("player", number, players.collect()),
            Self::Monster(number) => ("monster", number, monsters.collect()),
        };
        let count = all.len();
        let found = all.get(&number).with_context(|| {
            format!(
                "--follow: there is no {noun} {number}; the scenario has {count}, with ids from 0"
            )
        });
        Ok(Some(*found?))
    }
}

fn subject(text: &str) -> Result<Subject, &'static str> {
    let (noun, number) = text.split_once(':').unwrap_or((text, "0"));
    match (noun, number.parse()) {
        ("player", Ok(number)) => Ok(Subject::Player(number)),
        ("monster", Ok(number)) => Ok(Subject::Monster(number)),
        _ if text == "none" => Ok(Subject::Nobody),
        _ => Err("must be player, player:ID, monster:ID or none, such as monster:3"),
    }
}

/// The top left corner and the size.
fn window(text: &str) -> Result<[Vec2; 2], String> {
    let side = limits::MAP_SIDE as f32;
    let parse = |part: &str| part.trim().parse().ok().filter(|n: &f32| n.abs() <= side);
    match text
        .split(',')
        .map(parse)
        .collect::<Option<Vec<f32>>>()
        .as_deref()
    {
        Some(&[x, y, width, height]) if width.min(height) >= 1.0 => {
            Ok([Vec2::new(x, y), Vec2::new(width, height)])
        }
        _ => Err(format!(
            "must be four numbers of tiles up to {side}, the last two at least 1, such as 10,20,64,48"
        )),
    }
}
