//! The short cuts against a plain search of the whole square, with every way pulled straight.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::{Earshot, Listener};
use crate::base::Random;
use crate::grid::{Point, TILE, Tile, Walls};

/// The tile before each one that can be walked to within `reach` on both axes.
fn plain_flood(walls: &Walls, source: Tile, reach: u32) -> HashMap<Tile, Tile> {
    let mut best = HashMap::from([(source, (0, source))]);
    let mut open = BinaryHeap::from([Reverse((0, source.to_array()))]);
    while let Some(Reverse((walked, tile))) = open.pop() {
        let tile = Tile::from(tile);
        for step in (0..9).map(|index| Tile::new(index % 3 - 1, index / 3 - 1)) {
            let (next, walk) = (
                tile + step,
                walked + if step.x * step.y == 0 { TILE } else { 92_682 },
            );
            if walls.box_is_floor(tile, next)
                && next.chebyshev_distance(source) <= reach
                && best.get(&next).is_none_or(|known| walk < known.0)
            {
                best.insert(next, (walk, tile));
                open.push(Reverse((walk, next.to_array())));
            }
        }
    }
    best.into_iter().map(|(tile, way)| (tile, way.1)).collect()
}

/// The first turn on the way to the source, and the length of the whole way.
fn plain_way(
    walls: &Walls,
    before: &HashMap<Tile, Tile>,
    [listener, source]: [Point; 2],
) -> Option<(Point, f32)> {
    let mut tile = listener.tile();
    before.get(&tile)?;
    let (mut from, mut first_turn, mut length) = (listener, None, 0.0);
    while tile != source.tile() && !walls.ray_is_clear(from, source) {
        let next = before[&tile];
        if !walls.ray_is_clear(from, Point::centre(next)) || next == source.tile() {
            let turn = Point::centre(tile);
            length += from.offset_to(turn).length();
            (from, first_turn) = (turn, first_turn.or(Some(turn)));
        }
        tile = next;
    }
    Some((
        first_turn.unwrap_or(source),
        length + from.offset_to(source).length(),
    ))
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
fn listeners_hear_what_a_plain_search_says() {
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
        let before = plain_flood(&walls, source.tile(), loudness as u32 + 1);
        earshot.restart(&walls, source, loudness);
        let farthest = loudness * TILE as f32;
        for _ in 0..300 {
            let at = near(source, farthest as i32, &mut random);
            let way = plain_way(&walls, &before, [at, source]);
            let exact = way.map_or(farthest, |(_, length)| length.min(farthest));
            for range in [farthest, exact, exact.next_down()] {
                let expected = way.filter(|way| way.1 <= range).map(|way| way.0);
                let mut hear = |needs_way| {
                    earshot.hear(
                        &walls,
                        Listener {
                            at,
                            range,
                            needs_way,
                        },
                    )
                };
                assert_eq!(hear(true), expected, "seed {seed}, {at:?}");
                assert_eq!(
                    hear(false).is_some(),
                    expected.is_some(),
                    "seed {seed}, {at:?}"
                );
                round_corners += usize::from(expected.is_some_and(|turn| turn != source));
            }
        }
    }
    assert!(round_corners > 10_000, "{round_corners}");
}

#[test]
fn a_noise_is_followed_only_as_far_as_a_hidden_listener() {
    let walls = Walls::from_fn(200, 200, |tile| tile == Tile::new(102, 100)).unwrap();
    let mut earshot = Earshot::default();
    earshot.restart(&walls, Point::centre(Tile::splat(100)), 64.0);
    let mut tiles_reached_for = |x, y| {
        let listener = Listener {
            at: Point::centre(Tile::new(x, y)),
            range: 64.0 * TILE as f32,
            needs_way: true,
        };
        assert!(earshot.hear(&walls, listener).is_some());
        earshot.flood.reached()
    };
    assert_eq!(tiles_reached_for(60, 140), 0);
    assert_eq!(tiles_reached_for(140, 140), 0);
    assert!((1..150).contains(&tiles_reached_for(104, 100)));
}
