//! Writes frames as a GIF. All share one palette, and each stores only what has changed.

use std::io::Write;

use anyhow::Result;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use glam::UVec2;
use hordekeep::Terrain;

use crate::draw::Canvas;
use crate::draw::palette::{self, Colour};
use crate::output::NewFile;

/// The palette's first entry, which lets the frame before show through.
const UNCHANGED: u8 = 0;

pub struct Film {
    encoder: Encoder<Vec<u8>>,
    colours: Vec<Colour>,
    /// The nearest entry to each of the 2^24 colours, or `UNCHANGED` until it is first needed.
    nearest: Vec<u8>,
    /// The entry that each pixel shows now.
    shown: Vec<u8>,
    fps: u32,
    frames: u32,
}

impl Film {
    pub fn new(size: UVec2, fps: u32, terrains: &[Terrain]) -> Result<Self> {
        let colours = [vec![palette::ROCK], palette::common(terrains)].concat();
        let (width, height) = (size.x.try_into()?, size.y.try_into()?);
        let mut encoder = Encoder::new(Vec::new(), width, height, colours.as_flattened())?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self {
            encoder,
            colours,
            nearest: vec![UNCHANGED; 1 << 24],
            shown: vec![UNCHANGED; size.element_product() as usize],
            fps,
            frames: 0,
        })
    }

    pub fn add(&mut self, canvas: &Canvas, file: &mut NewFile) -> Result<()> {
        let mut changes = vec![UNCHANGED; self.shown.len()];
        for (pixel, &[colour @ .., _]) in canvas.pixels().iter().enumerate() {
            let entry = self.entry(colour);
            if std::mem::replace(&mut self.shown[pixel], entry) != entry {
                changes[pixel] = entry;
            }
        }
        // Delays are in hundredths of a second, so they may differ to keep time.
        let start = |frame: u32| frame % self.fps * 100 / self.fps;
        let frame = Frame {
            delay: ((start(self.frames + 1) + 100 - start(self.frames)) % 100) as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            width: canvas.size().x as u16,
            height: canvas.size().y as u16,
            buffer: changes.into(),
            ..Frame::default()
        };
        self.frames += 1;
        self.encoder.write_frame(&frame)?;
        let bytes = std::mem::take(self.encoder.get_mut());
        file.append(|writer| writer.write_all(&bytes))
    }

    pub fn finish(self, file: &mut NewFile) -> Result<()> {
        let bytes = self.encoder.into_inner()?;
        file.append(|writer| writer.write_all(&bytes))
    }

    fn entry(&mut self, colour @ [red, green, blue]: Colour) -> u8 {
        let known = &mut self.nearest[u32::from_be_bytes([0, red, green, blue]) as usize];
        if *known == UNCHANGED {
            let gap = |(a, b): (&u8, u8)| u32::from(a.abs_diff(b)).pow(2);
            let distance = |entry: &usize| {
                self.colours[*entry]
                    .iter()
                    .zip(colour)
                    .map(gap)
                    .sum::<u32>()
            };
            *known = (1..self.colours.len()).min_by_key(distance).unwrap_or(1) as u8;
        }
        *known
    }
}
