//! PNG pictures, a pixel a tile.

use std::io::Cursor;

use super::{Reading, check_unpacked};
use crate::grid::Walls;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
enum Shade {
    Dark,
    Light,
    Transparent,
}

/// Dark is wall. Transparent is floor under a dark drawing, and wall around a light one.
pub fn read_png(bytes: &[u8]) -> Result<Reading> {
    let damaged = |cause| Error::invalid(format!("not a readable PNG: {cause}"));
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged)?;

    let (width, height) = (reader.info().width as usize, reader.info().height as usize);
    let channels = reader.output_color_type().0.samples();
    check_unpacked((width as u64 * height as u64).saturating_mul(channels as u64))?;
    let mut reading = Reading::from(Walls::solid(width, height)?);
    let mut pixels = vec![0; width * height * channels];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    if (frame.width as usize, frame.height as usize) != (width, height) {
        return Err(Error::invalid("the first frame does not fill the picture"));
    }

    let shades = pixels.chunks_exact(channels).map(shade);
    let has = |wanted| shades.clone().any(|shade| shade == wanted);
    let backdrop_is_floor = has(Shade::Dark);
    for (index, shade) in (0..).zip(shades.clone()) {
        if shade == Shade::Light || shade == Shade::Transparent && backdrop_is_floor {
            let tile = [index % width as i32, index / width as i32];
            reading.walls.set(tile.into(), false);
        }
    }
    reading
        .notes
        .push("walls: pixels darker than mid grey".into());
    if has(Shade::Transparent) {
        let read_as = if backdrop_is_floor { "floor" } else { "wall" };
        reading
            .warnings
            .push(format!("transparent pixels are read as {read_as}"));
    }
    Ok(reading)
}

fn shade(pixel: &[u8]) -> Shade {
    let luma = match *pixel {
        [_, 0..128] | [_, _, _, 0..128] => return Shade::Transparent,
        [red, green, blue, ..] => {
            (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1000
        }
        _ => pixel[0].into(),
    };
    if luma < 128 {
        Shade::Dark
    } else {
        Shade::Light
    }
}
