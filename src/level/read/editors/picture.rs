//! Decodes pictures: PNG, and the Netpbm family, in which robots save their maps.

use std::io::Cursor;

use image::codecs::pnm::PnmDecoder;
use image::{DynamicImage, ImageDecoder};

use super::pixels::Picture;
use crate::grid::Walls;
use crate::level::LoadOptions;
use crate::level::read::reading::{Reading, check_unpacked};
use crate::{Error, Result};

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
    picture.read(false, options)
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
    picture.read(channels == 1, options)
}
