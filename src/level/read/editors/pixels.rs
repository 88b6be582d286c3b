//! Reads a picture as a level, a pixel a tile.

use std::collections::BTreeMap;

use crate::grid::{Ground, TerrainId, TilePos, Walls};
use crate::level::LoadOptions;
use crate::level::areas::areas;
use crate::level::mask::Mask;
use crate::level::read::choice::{Choice, EMPTY};
use crate::level::read::reading::{Reading, is_whole_floor};
use crate::{Error, Result};

type Colour = [u8; 3];

const MID_GREY: u32 = 128;
/// The grey of unknown space in a ROS map. Only lighter pixels are free.
const ROS_UNKNOWN: u8 = 205;

/// Pixels of 8 bits a channel: grey or RGB, with or without alpha.
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    pub samples: Vec<u8>,
}

/// What an option can name.
#[derive(Clone, Copy, PartialEq)]
enum Paint {
    Exactly(Colour),
    Dark,
    Light,
    Transparent,
}

impl Picture {
    /// `is_pgm` says that the file is in the format that ROS saves.
    pub fn read(&self, is_pgm: bool, options: &LoadOptions) -> Result<Reading> {
        let mut reading = Reading::new(self.width, self.height)?;
        let darkest_floor = if is_pgm || self.is_from_ros() {
            u32::from(ROS_UNKNOWN) + 1
        } else {
            MID_GREY
        };
        let mut named = self.named(options)?;
        if options.walls.is_none() {
            named.insert(0, (Paint::Dark, Ground::Wall.into()));
            reading
                .notes
                .push(format!("walls: pixels darker than grey {darkest_floor}"));
        }
        reading
            .notes
            .extend(Choice::all(options).filter_map(|choice| choice.note()));
        let find = |paint| named.iter().rfind(|it| it.0 == paint).map(|it| it.1);
        let by_shade = |it| {
            find(if grey(it) < darkest_floor {
                Paint::Dark
            } else {
                Paint::Light
            })
        };
        let dots = self.dots(|colour| grey(colour) < darkest_floor);
        let [mut floor, mut empty] = [(); 2].map(|()| Mask::new(reading.size()));
        for (tile, pixel) in self.pixels() {
            match pixel.map(|colour| (colour, find(Paint::Exactly(colour)))) {
                None => empty.insert(tile),
                Some((colour, None)) if dots.contains(&colour) => {
                    reading.mark([&hex(colour), hue(colour), ""], [], tile.as_dvec2() + 0.5)?;
                }
                Some((colour, exact)) => match exact.or_else(|| by_shade(colour)) {
                    Some(terrain) => reading.put(tile, terrain),
                    None => floor.insert(tile),
                },
            }
        }
        let has_walls = reading.walls.count() > 0;
        let is_outside = is_whole_floor(&floor, &reading.walls, &empty, !has_walls);
        if empty.count() > 0 {
            let ground = if is_outside {
                Ground::Wall
            } else {
                Ground::Floor
            };
            let terrain = find(Paint::Transparent).unwrap_or(ground.into());
            empty.tiles().for_each(|tile| reading.put(tile, terrain));
            let name = match terrain.own_place() {
                Some(place) => &options.terrains[place].name,
                None => Ground::NAMES[terrain.index()],
            };
            (reading.notes).push(format!("transparent pixels are read as {name}"));
        }
        if options.walls.is_none() && !is_pgm && may_be_inverted(&reading.walls)? {
            let other = if has_walls { "dark" } else { EMPTY };
            return Err(Error::invalid(format!(
                "the picture is light all round its edge, so its walls may be the light pixels: \
                 say --walls light if they are, or else --walls {other}"
            )));
        }
        if Choice::all(options).all(|it| it.like == Ground::Floor) && reading.walls.count() == 0 {
            let unnamed = || {
                self.colours()
                    .filter(|it| find(Paint::Exactly(*it)).is_none())
            };
            let shades = unnamed().map(|it| (grey(it), it));
            let lightest = unnamed().map(grey).max();
            if let Some((_, darkest)) = shades.min().filter(|it| Some(it.0) < lightest) {
                return Err(Error::invalid(format!(
                    "no pixel is dark enough to be wall: say --walls {} if the darkest colour is, \
                     or else --walls dark",
                    hex(darkest)
                )));
            }
        }
        let blue = self.colours().find(|it| {
            hue(*it) == "blue" && !dots.contains(it) && find(Paint::Exactly(*it)).is_none()
        });
        if let Some(blue) = blue.filter(|_| options.water.is_none()).map(hex) {
            (reading.notes).push(format!(
                "the colour {blue} looks like water: --water {blue} would make it so"
            ));
        }
        Ok(reading)
    }

    /// What the options name. A colour must be in the picture.
    fn named(&self, options: &LoadOptions) -> Result<Vec<(Paint, TerrainId)>> {
        let mut named = Vec::new();
        for choice in Choice::all(options) {
            for paint in choice.spelled("colours such as 0040ff, dark, light or empty", parse)? {
                match paint {
                    Paint::Exactly(wanted) if !self.colours().any(|it| it == wanted) => {
                        return Err(self.lacks(wanted));
                    }
                    _ => named.push((paint, choice.terrain)),
                }
            }
        }
        Ok(named)
    }

    fn lacks(&self, wanted: Colour) -> Error {
        let distance = |colour: &Colour| -> u32 {
            let gaps = colour.iter().zip(wanted).map(|(a, b)| a.abs_diff(b));
            gaps.map(u32::from).sum()
        };
        let nearest = self
            .colours()
            .min_by_key(distance)
            .map_or("none".into(), hex);
        let wanted = hex(wanted);
        Error::invalid(format!(
            "no pixel has the colour {wanted}: the nearest is {nearest}"
        ))
    }

    /// Whether it has free space, and more of ROS's grey than smooth edges would give it.
    fn is_from_ros(&self) -> bool {
        let count =
            |is_meant: fn(Colour) -> bool| self.colours().filter(|it| is_meant(*it)).count();
        let unknown = count(|it| it == [ROS_UNKNOWN; 3]);
        unknown > count(|it| it != [ROS_UNKNOWN; 3] && (10..250).contains(&grey(it)))
            && self.colours().any(|it| grey(it) >= 250)
    }

    /// The strong colours that only occur as dots, on a plan that has both dark and light without them.
    fn dots(&self, is_dark: impl Fn(Colour) -> bool) -> Vec<Colour> {
        const MOST: usize = 64;
        let mut counts = BTreeMap::<Colour, (usize, usize)>::new();
        for (tile, colour) in self.pixels().filter_map(|(tile, it)| Some((tile, it?))) {
            if !hue(colour).is_empty() {
                let (pixels, joins) = counts.entry(colour).or_default();
                *pixels += 1;
                *joins += TilePos::AXES
                    .iter()
                    .filter(|side| self.at(tile + *side) == Some(colour))
                    .count();
            }
            if counts.len() > MOST {
                return Vec::new();
            }
        }
        counts.retain(|_, (pixels, joins)| 3 * *joins <= 2 * *pixels);
        let rest = || {
            self.pixels()
                .map(|it| it.1)
                .filter(|it| it.is_none_or(|it| !counts.contains_key(&it)))
        };
        let has = |dark| rest().any(|pixel| pixel.is_some_and(&is_dark) == dark);
        let dotted: usize = counts.values().map(|count| count.0).sum();
        let is_plan =
            dotted > 0 && 2 * dotted < self.width * self.height && has(true) && has(false);
        counts.keys().copied().filter(|_| is_plan).collect()
    }

    /// Row by row, with `None` for transparent.
    fn pixels(&self) -> impl Iterator<Item = (TilePos, Option<Colour>)> {
        let rows = 0..self.height as i32;
        let tiles = rows.flat_map(|y| (0..self.width as i32).map(move |x| TilePos::new(x, y)));
        tiles.zip(self.samples.chunks_exact(self.channels).map(colour))
    }

    fn colours(&self) -> impl Iterator<Item = Colour> {
        self.samples.chunks_exact(self.channels).filter_map(colour)
    }

    fn at(&self, tile: TilePos) -> Option<Colour> {
        let (x, y) = tile.as_usizevec2().into();
        let mut pixels = self.samples.chunks_exact(self.channels);
        pixels
            .nth(y * self.width + x)
            .filter(|_| x < self.width)
            .and_then(colour)
    }
}

/// Whether the walls could as well be a floor that is drawn on light rock: they keep off the edge,
/// are mostly one piece, fill a third of the picture, and enclose little.
fn may_be_inverted(walls: &Mask) -> Result<bool> {
    let (size, dark) = (walls.size(), walls.count());
    let inside = (size - 2).max(TilePos::ZERO).element_product() as usize;
    let on_edge = walls
        .tiles()
        .filter(|it| it.min_element() == 0 || it.cmpeq(size - 1).any());
    // A doorway or two may reach the edge.
    if dark < 2
        || 3 * dark < inside
        || 10 * on_edge.count() > size.element_product() as usize - inside
    {
        return Ok(false);
    }
    let sizes = |is_dark| {
        let others = Walls::from_fn(size.x as usize, size.y as usize, |at| {
            walls.contains(at) != is_dark
        })?;
        Ok::<Vec<_>, Error>(areas(&others).map(|area| area.floor_tiles).collect())
    };
    let enclosed: usize = sizes(false)?.iter().skip(1).sum();
    Ok(2 * enclosed < dark && sizes(true)?.iter().any(|piece| 2 * piece > dark))
}

fn colour(pixel: &[u8]) -> Option<Colour> {
    match *pixel {
        [_, 0..128] | [_, _, _, 0..128] => None,
        [red, green, blue, ..] => Some([red, green, blue]),
        _ => Some([pixel[0]; 3]),
    }
}

fn grey(colour: Colour) -> u32 {
    let [red, green, blue] = colour.map(u32::from);
    (299 * red + 587 * green + 114 * blue) / 1000
}

/// The word for a strong colour. A dull one has none.
fn hue([red, green, blue]: Colour) -> &'static str {
    const WORDS: [&str; 8] = ["", "blue", "green", "cyan", "red", "magenta", "yellow", ""];
    let (least, most) = (red.min(green).min(blue), red.max(green).max(blue));
    let bit = |channel: u8| usize::from(most - least < 96 || most - channel < (most - least) / 3);
    WORDS[4 * bit(red) + 2 * bit(green) + bit(blue)]
}

/// A word, or six hexadecimal digits with or without a `#`.
fn parse(text: &str) -> Option<Paint> {
    match text.trim_start_matches('#') {
        "dark" => Some(Paint::Dark),
        "light" => Some(Paint::Light),
        EMPTY => Some(Paint::Transparent),
        digits => {
            let [_, colour @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
            (digits.len() == 6).then_some(Paint::Exactly(colour))
        }
    }
}

fn hex([red, green, blue]: Colour) -> String {
    format!("{red:02x}{green:02x}{blue:02x}")
}
