//! Scatters rectangles in a disc, and pushes them apart.

use std::cmp::Reverse;

use glam::DVec2;

use super::plot::{Plot, Rect};
use crate::base::{ColdSort, Random};
use crate::grid::TilePos;

/// A district of TinyKeep's size gets about 150 rectangles.
const TILES_A_RECTANGLE: i32 = 50;
/// The disc's radius over the district's side. It is past a half so that the corners fill.
const DISC: f64 = 0.58;
/// Rectangles of this area, the likely rooms, keep [`LARGE_GAP`] apart where they can. Without
/// it they clump, and no corridor shows between them.
const LARGE: i32 = 50;
const LARGE_GAP: i32 = 5;

/// Rectangles with wall between them, largest first, clear of the square's last row and column.
pub fn scatter(random: &mut Random, side: i32) -> Vec<Rect> {
    let count = side * side / TILES_A_RECTANGLE;
    // One draw from each slice of the distribution gives every district its share of large rooms.
    let mut sizes: Vec<_> = (0..count)
        .map(|slice| {
            let rank = (f64::from(slice) + random.fraction()) / f64::from(count);
            size_at(rank, random).min(TilePos::splat(side / 2))
        })
        .collect();
    sizes.cold_sort_by_key(|size| Reverse(size.element_product()));

    let (mut taken, mut near_large) = (Plot::new(side), Plot::new(side));
    let settle = |size: TilePos| {
        let start = in_unit_disc(random);
        let large = size.element_product() >= LARGE;
        let spaced = large.then(|| push_clear(size, start, side, &near_large));
        let rect = spaced
            .flatten()
            .or_else(|| push_clear(size, start, side, &taken))?;
        taken.fill(rect.grown(1));
        near_large.fill(rect.grown(LARGE_GAP));
        Some(rect)
    };
    sizes.into_iter().filter_map(settle).collect()
}

/// Most are 3 to 5 tiles a side, and a few up to 15.
fn size_at(rank: f64, random: &mut Random) -> TilePos {
    let squared = rank * rank;
    let mean = 3.5 + 9.0 * squared * squared;
    let stretch = 0.55 * (random.fraction() - 0.5);
    let size = DVec2::new(1.0 + stretch, 1.0 - stretch) * mean;
    size.round().as_ivec2().max(TilePos::splat(3))
}

fn in_unit_disc(random: &mut Random) -> DVec2 {
    loop {
        let point = DVec2::new(random.fraction(), random.fraction()) * 2.0 - 1.0;
        if (1e-6..=1.0).contains(&point.length_squared()) {
            return point;
        }
    }
}

/// Pushes a rectangle along the line through the disc's centre, outwards or inwards, to the
/// nearest place where it overlaps none before it. `None` if the line has no such place.
fn push_clear(size: TilePos, start: DVec2, side: i32, taken: &Plot) -> Option<Rect> {
    let last = TilePos::splat(side - 1) - size;
    let radius = DISC * f64::from(side);
    let scattered = last.as_dvec2() / 2.0 + start * radius;
    let outwards = start / start.abs().max_element();
    let pushed = |by: i32| {
        let min = (scattered + outwards * f64::from(by)).as_ivec2();
        let min = min.clamp(TilePos::ZERO, last);
        Rect { min, size }
    };
    let pushes = (0..side / 2).flat_map(|by| [by, -1 - by]);
    pushes.map(pushed).find(|&rect| !taken.overlaps(rect))
}
