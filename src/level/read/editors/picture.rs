//! Pictures, a pixel a tile: PNG, and the Netpbm family, in which robots save their maps.

use std::collections::BTreeMap;
use std::io::Cursor;

use image::codecs::pnm::PnmDecoder;
use image::{DynamicImage, ImageDecoder};

use super::super::CHOICES;
use super::{LoadOptions, Reading, check_unpacked};
use crate::grid::{Ground, Tile, Walls};
use crate::{Error, Result};

type Colour = [u8; 3];

/// Which greys are wall, unless `--walls` names colours.
struct Threshold {
    darkest_floor: u32,
    summary: &'static str,
}

const MID_GREY: Threshold = Threshold {
    darkest_floor: 128,
    summary: "pixels darker than mid grey",
};
/// ROS calls a pixel free if its darkness, (255 - grey) / 255, is under 0.196.
const ROS: Threshold = Threshold {
    darkest_floor: 206,
    summary: "pixels of grey 205 or darker, which a ROS map has for occupied and unknown",
};

/// Pixels of 8 bits a channel: grey or RGB, with or without alpha.
struct Picture {
    width: usize,
    height: usize,
    channels: usize,
    samples: Vec<u8>,
}

pub fn read_png(bytes: &[u8], options: &LoadOptions) -> Result<Reading> {
    let damaged = |cause| Error::invalid(format!("not a readable PNG: {cause}"));
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged)?;

    let (width, height) = (reader.info().width as usize, reader.info().height as usize);
    let channels = reader.output_color_type().0.samples();
    check_unpacked((width as u64 * height as u64).saturating_mul(channels as u64))?;
    Walls::check_size(width, height)?;
    let mut samples = vec![0; width * height * channels];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    if (frame.width as usize, frame.height as usize) != (width, height) {
        return Err(Error::invalid("the first frame does not fill the picture"));
    }
    let picture = Picture {
        width,
        height,
        channels,
        samples,
    };
    picture.read(&MID_GREY, options)
}

pub fn read_netpbm(bytes: &[u8], options: &LoadOptions) -> Result<Reading> {
    let damaged = |cause| Error::invalid(format!("not a readable PGM, PBM or PPM: {cause}"));
    let decoder = PnmDecoder::new(bytes).map_err(damaged)?;
    let [width, height] = <[u32; 2]>::from(decoder.dimensions()).map(|side| side as usize);
    Walls::check_size(width, height)?;
    check_unpacked(decoder.total_bytes())?;
    let (channels, samples) = match DynamicImage::from_decoder(decoder).map_err(damaged)? {
        image if image.color().has_color() => (3, image.into_rgb8().into_raw()),
        image => (1, image.into_luma8().into_raw()),
    };
    let picture = Picture {
        width,
        height,
        channels,
        samples,
    };
    picture.read(if channels == 1 { &ROS } else { &MID_GREY }, options)
}

impl Picture {
    /// Transparent is floor under a dark drawing, and wall around a light one.
    fn read(&self, threshold: &Threshold, options: &LoadOptions) -> Result<Reading> {
        let mut reading = Reading::new(self.width, self.height)?;
        let named = self.named_colours(options, &mut reading)?;
        let by_shade = !named.values().any(|ground| *ground == Ground::Wall);
        let ground = |colour: Colour| match named.get(&colour) {
            Some(ground) => *ground,
            None if by_shade && grey(colour) < threshold.darkest_floor => Ground::Wall,
            None => Ground::Floor,
        };
        let draws_walls = self.pixels().flatten().any(|it| ground(it) == Ground::Wall);
        let (backdrop, read_as) = match draws_walls {
            true => (Ground::Floor, "floor"),
            false => (Ground::Wall, "wall"),
        };
        let width = self.width as i32;
        for (index, pixel) in (0..).zip(self.pixels()) {
            let tile = Tile::new(index % width, index / width);
            reading.put(tile, pixel.map_or(backdrop, ground));
        }
        if by_shade {
            let note = format!("walls: {}", threshold.summary);
            reading.notes.insert(0, note);
        }
        if self.pixels().any(|pixel| pixel.is_none()) {
            let warning = format!("transparent pixels are read as {read_as}");
            reading.warnings.push(warning);
        }
        let blue = || self.pixels().flatten().find(|colour| is_blue(*colour));
        if let Some(blue) = options.water.is_none().then(blue).flatten().map(hex) {
            let note =
                format!("the colour {blue} looks like water: --water {blue} would make it so");
            reading.notes.push(note);
        }
        Ok(reading)
    }

    /// The colours that the options name, each of which must be in the picture.
    fn named_colours(
        &self,
        options: &LoadOptions,
        reading: &mut Reading,
    ) -> Result<BTreeMap<Colour, Ground>> {
        let named = Reading::chosen(options, parse_colour, &mut reading.warnings);
        for &(colour, ground) in &named {
            if !self.pixels().any(|pixel| pixel == Some(colour)) {
                return Err(self.lacks(colour));
            }
            let nouns = CHOICES.iter().filter(|choice| choice.0 == ground);
            let note = |(_, noun): &_| format!("{noun}: pixels of the colour {}", hex(colour));
            reading.notes.extend(nouns.map(note));
        }
        Ok(named.into_iter().collect())
    }

    fn lacks(&self, wanted: Colour) -> Error {
        let distance = |colour: &Colour| -> u32 {
            let gaps = colour.iter().zip(wanted).map(|(a, b)| a.abs_diff(b));
            gaps.map(u32::from).sum()
        };
        let nearest = self.pixels().flatten().min_by_key(distance);
        let nearest = nearest.map_or("none".into(), hex);
        let wanted = hex(wanted);
        Error::invalid(format!(
            "no pixel has the colour {wanted}: the nearest is {nearest}"
        ))
    }

    /// Row by row, with `None` for transparent.
    fn pixels(&self) -> impl Iterator<Item = Option<Colour>> {
        let pixels = self.samples.chunks_exact(self.channels);
        pixels.map(|pixel| match *pixel {
            [_, 0..128] | [_, _, _, 0..128] => None,
            [red, green, blue, ..] => Some([red, green, blue]),
            _ => Some([pixel[0]; 3]),
        })
    }
}

fn grey(colour: Colour) -> u32 {
    let [red, green, blue] = colour.map(u32::from);
    (299 * red + 587 * green + 114 * blue) / 1000
}

fn is_blue([red, green, blue]: Colour) -> bool {
    blue.saturating_sub(red) >= 96 && blue >= green
}

/// Six hexadecimal digits, with or without a `#`.
fn parse_colour(text: &str) -> Option<Colour> {
    let digits = Some(text.trim_start_matches('#')).filter(|digits| digits.len() == 6)?;
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}

fn hex([red, green, blue]: Colour) -> String {
    format!("{red:02x}{green:02x}{blue:02x}")
}
