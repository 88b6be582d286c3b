use png::{BitDepth, ColorType};

use super::{
    assert_noted, assert_reads, assert_reads_with, assert_refused, load, load_with, markers,
};

pub fn encode(width: u32, colour: ColorType, depth: BitDepth, pixels: &[u8]) -> Vec<u8> {
    encode_rows([width, 1], colour, depth, pixels)
}

/// A picture of black `#`, white `.`, grey `-`, red `r` and transparent `_`, with `/` between rows.
fn drawn(rows: &str) -> Vec<u8> {
    let size = [rows.find('/').unwrap(), rows.split('/').count()];
    let pixel = |it| match it {
        '#' => [0, 0, 0, 255],
        '.' => [255; 4],
        '-' => [205, 205, 205, 255],
        'r' => [200, 20, 20, 255],
        _ => [0; 4],
    };
    let pixels: Vec<_> = rows.replace('/', "").chars().flat_map(pixel).collect();
    encode_rows(
        size.map(|it| it as u32),
        ColorType::Rgba,
        BitDepth::Eight,
        &pixels,
    )
}

fn encode_rows(
    [width, height]: [u32; 2],
    colour: ColorType,
    depth: BitDepth,
    pixels: &[u8],
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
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
    assert_reads(drawn_in(0), "", "#.");
    assert_reads(drawn_in(255), "", ".#");
    assert_reads(drawn("_####/_#..#/_####"), "", "#####/##..#/#####");
    assert_reads(drawn("####/#_r#/####"), "", "####/#..#/####");
    let outline = drawn("..../.__./....");
    assert_refused(load(&outline, ""), "--walls light");
    assert_reads(&outline, "light", "####/#..#/####");
}

#[test]
fn a_plan_on_a_white_page_is_not_taken_for_white_walls() {
    for rows in [
        "......./.#####./.#...#./.#...#./.#...#./.#####./.......",
        "...../.#.#./.....",
        "....../.##.../....../......",
    ] {
        assert_reads(drawn(rows), "", rows);
    }
    assert_reads(drawn("-###/-..#/-###"), "", "####/#..#/####");
}

#[test]
fn dots_of_colour_are_markers_and_lines_are_not() {
    let level = assert_reads(drawn("#####/#r.r#/#####"), "", "#####/#...#/#####");
    assert_eq!(
        markers(&level),
        ["c81414/red 1.5 1.5", "c81414/red 3.5 1.5"]
    );
    assert_reads(drawn("#rrrr/#...#/#####"), "", "#####/#...#/#####");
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

#[test]
fn colours_can_be_named() {
    let pixels = [[0, 0, 0], [0, 64, 255], [0, 200, 0], [255; 3]].concat();
    let bytes = encode(4, ColorType::Rgb, BitDepth::Eight, &pixels);
    assert_noted(&assert_reads(&bytes, "", "###."), "--water 0040ff");
    assert_reads_with(&bytes, ["", "#0040FF", "00c800"], "#~%.");
    assert_reads_with(&bytes, ["ffffff, 00c800", "", ""], "..##");
    assert_refused(
        load_with(&bytes, ["", "0000ff", ""]),
        "the nearest is 0040ff",
    );
}

#[test]
fn only_what_ros_calls_free_is_floor_in_any_pgm() {
    for bytes in [
        &b"P5 4 1 255\n\x20\xcd\xce\xfe"[..],
        b"P2\r\n# by hand\r\n4 1\r\n255\r\n0 205 206 254\r\n",
        b"P5 4 1 65535\n\0\0\xcd\xcd\xce\xce\xff\xff",
        b"P5 4 1 100\n\0\x50\x52\x64",
        b"P1 4 1 1 1 0 0",
    ] {
        assert_reads(bytes, "", "##..");
    }
    assert_refused(load(b"P5 4 1 255\n\0\0", ""), "not a readable PGM");
    assert_refused(load(b"P5 99999 1 255\n", ""), "from 1 to 16384");
}
