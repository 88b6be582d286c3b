use png::{BitDepth, ColorType};

use super::{assert_reads, assert_refused, load};

fn encode(width: u32, colour: ColorType, depth: BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[255, 255, 255, 0, 0, 90][..]);
    }
    encoder
        .write_header()
        .unwrap()
        .write_image_data(pixels)
        .unwrap();
    bytes
}

#[test]
fn dark_is_wall_in_every_kind_of_png() {
    for (colour, depth, pixels) in [
        (ColorType::Grayscale, BitDepth::Eight, &[127, 128, 0][..]),
        (ColorType::Grayscale, BitDepth::One, &[0b0100_0000]),
        (
            ColorType::Grayscale,
            BitDepth::Sixteen,
            &[0, 255, 255, 0, 9, 9],
        ),
        (ColorType::Indexed, BitDepth::Eight, &[1, 0, 1]),
        (
            ColorType::Rgb,
            BitDepth::Eight,
            &[0, 0, 255, 0, 255, 0, 255, 0, 0],
        ),
    ] {
        assert_reads(encode(3, colour, depth, pixels), "", "#.#");
    }
}

#[test]
fn transparent_is_the_opposite_of_what_is_drawn() {
    let drawn_in = |grey| {
        encode(
            2,
            ColorType::GrayscaleAlpha,
            BitDepth::Eight,
            &[grey, 255, 0, 0],
        )
    };
    assert!(assert_reads(drawn_in(0), "", "#.").warnings()[0].ends_with("floor"));
    assert!(assert_reads(drawn_in(255), "", ".#").warnings()[0].ends_with("wall"));
}

#[test]
fn a_cut_or_huge_png_is_refused() {
    let mut bytes = encode(1, ColorType::Rgb, BitDepth::Eight, &[255; 3]);
    assert_refused(load(&bytes[..45], ""), "not a readable PNG");
    bytes[16..24].copy_from_slice(&[0, 0, 64, 0, 0, 0, 64, 0]);
    let checksum = crc32fast::hash(&bytes[12..29]);
    bytes[29..33].copy_from_slice(&checksum.to_be_bytes());
    assert_refused(load(bytes, ""), "unpacks to 805306368 bytes");
}
