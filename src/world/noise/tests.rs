//! Earshot against a plain search of the whole square.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::Earshot;
use super::flood::{DIAGONAL, STRAIGHT, open_walk};
use crate::base::Random;
use crate::grid::{Point, TILE, TilePos, Walls};

/// The walk to each tile that can be walked to within `reach` on both axes.
fn plain_flood(walls: &Walls, source: TilePos, reach: u32) -> HashMap<TilePos, i32> {
    let mut walks = HashMap::new();
    let mut open = BinaryHeap::from([Reverse((0, source.to_array()))]);
    while let Some(Reverse((walked, tile))) = open.pop() {
        let tile = TilePos::from(tile);
        if walks.contains_key(&tile) {
            continue;
        }
        walks.insert(tile, walked);
        for step in (0..9).map(|index| TilePos::new(index % 3 - 1, index / 3 - 1)) {
            let (next, length) = (
                tile + step,
                [0, STRAIGHT, DIAGONAL][step.dot(step) as usize],
            );
            if walls.box_is_floor(tile, next) && next.chebyshev_distance(source) <= reach {
                open.push(Reverse((walked + i32::from(length), next.to_array())));
            }
        }
    }
    walks
}

/// Often on a tile's edge or corner, where a ray touches the tiles beyond.
fn near(centre: Point, reach: i32, random: &mut Random) -> Point {
    let [x, y] = [centre.x, centre.y].map(|middle| {
        let place = middle + random.between(-reach, reach);
        let edge = place & -TILE;
        let place = [place, place, edge, edge + TILE - 1][random.below(4) as usize];
        place.clamp(middle - reach, middle + reach)
    });
    Point::new(x, y)
}

#[test]
fn listeners_hear_what_a_plain_search_says_and_face_along_their_walk() {
    let (mut earshot, mut round_corners) = (Earshot::default(), 0);
    for seed in 0..300 {
        let mut random = Random::keyed([seed]);
        let (side, rock) = (random.between(2, 140), [0, 1, 5, 20, 35][seed as usize % 5]);
        let is_wall = |_| random.below(100) < rock;
        let walls = Walls::from_fn(side as usize, side as usize, is_wall).unwrap();
        let middle = side * TILE / 2;
        let source = near(Point::new(middle, middle), middle, &mut random);
        let loudness = [1.0, 4.5, 10.0, 64.0][random.below(4) as usize];
        if walls.is_wall(source.tile()) {
            continue;
        }
        let walks = plain_flood(&walls, source.tile(), loudness as u32 + 1);
        earshot.restart(&walls, source, loudness);
        let farthest = loudness * TILE as f32;
        for _ in 0..300 {
            let at = near(source, farthest as i32, &mut random);
            let (walk, is_in_view) = (walks.get(&at.tile()), walls.ray_is_clear(at, source));
            let direct = i32::from(open_walk(at.tile() - source.tile()));
            let detour = walk.map_or(f32::INFINITY, |walk| (walk - direct) as f32);
            let detour = if is_in_view { 0.0 } else { detour };
            let distance =
                at.offset_to(source).length() + detour / f32::from(STRAIGHT) * TILE as f32;
            for range in [farthest, distance - 2.0, distance + 2.0] {
                let range = range.min(farthest);
                let hears = earshot.reaches(&walls, at, range);
                assert_eq!(hears, distance <= range, "seed {seed}, {at:?}");
            }
            if distance > farthest {
                continue;
            }
            let way = earshot.way(&walls, at);
            if way != source {
                assert!(!is_in_view, "seed {seed}, {at:?}");
                assert!(walks[&way.tile()] < walks[&at.tile()].max(1));
                round_corners += 1;
            }
        }
    }
    assert!(round_corners > 3_000, "{round_corners}");
}

#[test]
fn among_pillars_only_their_shadows_are_searched() {
    let mut random = Random::keyed([1]);
    let walls = Walls::from_fn(200, 200, |_| random.below(100) == 0).unwrap();
    let mut earshot = Earshot::default();
    earshot.restart(&walls, Point::centre(TilePos::splat(100)), 64.0);
    let hears = |&tile: &TilePos| earshot.reaches(&walls, Point::centre(tile), 64.0 * TILE as f32);
    let (heard, searched) = (walls.floor().filter(hears).count(), earshot.flood.expanded);
    assert!(heard > 12_000 && searched < heard / 3, "{searched} {heard}");
}
