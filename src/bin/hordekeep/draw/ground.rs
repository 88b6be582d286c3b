//! The tiles, and the density map that stands in for a crowd too large to draw.

use glam::{IVec2, UVec2, UVec3, Vec2};
use hordekeep::{TerrainId, Tile};
use rayon::prelude::*;

use super::palette::{self, Colour, FLOOR, Pattern, ROCK, WALL, mix};
use super::{Camera, Canvas, Scene};

/// How thick the lit rim of a wall is, in tiles.
const RIM: f32 = 0.22;
/// Pixels a tile from which terrains show their patterns.
const LEAST_PATTERNED_SCALE: f32 = 10.0;
/// The most samples along each side of a pixel that covers several tiles.
const MOST_SAMPLES: f32 = 3.0;
/// The side of a density cell is at least this many tiles, so that it holds a crowd and not one body.
const CELL_TILES: f32 = 5.0;

/// Marks one tile, whose ground has this colour.
pub fn draw_pattern(
    canvas: &mut Canvas,
    pattern: Pattern,
    ground: Colour,
    corner: Vec2,
    side: f32,
) {
    for &[left, top, width, height] in pattern.marks() {
        let from = (corner + Vec2::new(left, top) * side).round();
        let size = (Vec2::new(width, height) * side).round().max(Vec2::ONE);
        canvas.block(from, size, palette::of_pattern(ground));
    }
}

impl Scene<'_> {
    pub(super) fn draw_ground(&self, canvas: &mut Canvas) {
        if !self.camera.is_detailed() {
            return paint(canvas, self.camera, |pixel| self.mean_colour(pixel));
        }
        canvas.block(Vec2::ZERO, self.camera.size.as_vec2(), ROCK);
        let rim = (RIM * self.camera.scale).round().max(1.0);
        let runs = self.open_runs();
        for (_, [from, to]) in &runs {
            canvas.block(from - rim, to - from + 2.0 * rim, WALL);
        }
        for &(terrain, [from, to]) in &runs {
            let (look, side) = (self.style.look(terrain), self.camera.scale);
            canvas.block(from, to - from, look.colour);
            if look.pattern != Pattern::None && side >= LEAST_PATTERNED_SCALE {
                for x in 0..((to.x - from.x) / side).round() as u32 {
                    let corner = from + Vec2::X * x as f32 * side;
                    draw_pattern(canvas, look.pattern, look.colour, corner, side);
                }
            }
        }
    }

    /// The first and last tile of the map in view, with a border of one.
    pub(super) fn tiles_in_view(&self) -> [IVec2; 2] {
        let (first, last) = (self.camera.origin, self.camera.origin + self.camera.span());
        let map = super::map_size(self.world);
        [first - 1.0, last + 1.0].map(|corner| corner.clamp(Vec2::ZERO, map - 1.0).as_ivec2())
    }

    /// Each stretch of one terrain along a row, other than plain wall, with its corners in pixels.
    fn open_runs(&self) -> Vec<(TerrainId, [Vec2; 2])> {
        let ([first, last], mut runs) = (self.tiles_in_view(), Vec::new());
        let corner = |x, y| self.camera.pixel(IVec2::new(x, y).as_vec2()).round();
        for y in first.y..=last.y {
            let mut start = first.x;
            while start <= last.x {
                let terrain = self.world.terrain(start, y);
                let end = (start + 1..=last.x).find(|&x| self.world.terrain(x, y) != terrain);
                let end = end.unwrap_or(last.x + 1);
                if terrain != Tile::Wall.into() {
                    runs.push((terrain, [corner(start, y), corner(end, y + 1)]));
                }
                start = end;
            }
        }
        runs
    }

    /// The tiles at evenly spread points of a pixel.
    fn samples(&self, pixel: UVec2) -> impl ExactSizeIterator<Item = IVec2> {
        let side = self.camera.scale.recip().ceil().min(MOST_SAMPLES);
        (0..(side * side) as u32).map(move |index| {
            let sample = UVec2::new(index % side as u32, index / side as u32).as_vec2();
            let place = self.camera.place(pixel.as_vec2() + (sample + 0.5) / side);
            place.floor().as_ivec2()
        })
    }

    /// With no rims to outline it, the floor is lighter.
    fn mean_colour(&self, pixel: UVec2) -> Colour {
        let (samples, floor) = (self.samples(pixel), mix(FLOOR, WALL, 0.3));
        let count = samples.len() as u32;
        let colours = samples.map(|at| match self.world.terrain(at.x, at.y) {
            terrain if terrain == Tile::Floor.into() => floor,
            terrain => self.style.look(terrain).colour,
        });
        let sum: UVec3 = colours.map(|it| UVec3::from(it.map(u32::from))).sum();
        ((sum + count / 2) / count).as_u8vec3().into()
    }

    /// How much of a pixel a body can stand on.
    fn floor_share(&self, pixel: UVec2) -> f32 {
        let samples = self.samples(pixel);
        let count = samples.len() as f32;
        samples.filter(|at| !self.world.is_wall(at.x, at.y)).count() as f32 / count
    }

    /// Colours the floor by how many monsters there are on each tile of it.
    pub(super) fn draw_density(&self, canvas: &mut Canvas) {
        let camera = self.camera;
        let (size, cell) = (
            camera.size,
            (CELL_TILES * camera.scale).ceil().max(2.0) as u32,
        );
        let columns = size.x.div_ceil(cell);
        let cell_of = |pixel: UVec2| (pixel.y / cell * columns + pixel.x / cell) as usize;
        let pixel_of = |index: usize| UVec2::new(index as u32 % size.x, index as u32 / size.x);
        let pixels = (0..size.element_product() as usize).into_par_iter();
        let shares: Vec<f32> = pixels
            .map(|index| self.floor_share(pixel_of(index)))
            .collect();

        let mut cells = vec![(0.0, 0.0); (columns * size.y.div_ceil(cell)) as usize];
        for (index, share) in shares.iter().enumerate() {
            cells[cell_of(pixel_of(index))].1 += share / camera.scale.powi(2);
        }
        for &place in self.world.monsters().positions() {
            if camera.sees(place, 0.0) {
                cells[cell_of(camera.pixel(place).as_uvec2().min(size - 1))].0 += 1.0;
            }
        }
        // One monster on a sliver of floor at a cell's edge is no crowd.
        let colour = |(monsters, floor): (f32, f32)| {
            palette::of_density(monsters / floor.max(CELL_TILES * 2.0))
        };
        let colours: Vec<Colour> = cells.into_iter().map(colour).collect();
        paint(canvas, camera, |pixel| {
            let share = shares[(pixel.y * size.x + pixel.x) as usize];
            let tile = camera.place(pixel.as_vec2() + 0.5).floor().as_ivec2();
            let closed = match self.world.is_wall(tile.x, tile.y) {
                true => self.style.look(self.world.terrain(tile.x, tile.y)).colour,
                false => ROCK,
            };
            mix(closed, colours[cell_of(pixel)], share)
        });
    }
}

fn paint(canvas: &mut Canvas, camera: &Camera, colour: impl Fn(UVec2) -> Colour + Sync) {
    let width = canvas.size().x as usize;
    let rows = canvas.pixels_mut().par_chunks_mut(width);
    rows.zip(0..camera.size.y).for_each(|(row, y)| {
        for (pixel, x) in row.iter_mut().zip(0..camera.size.x) {
            let [red, green, blue] = colour(UVec2::new(x, y));
            *pixel = [red, green, blue, u8::MAX];
        }
    });
}
