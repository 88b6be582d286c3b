//! A textbook A*, with a binary heap, a hash map and the straight line as its estimate.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::grid::TilePos;
use crate::nav::{Ways, cost, key};

/// The end of each leg from one tile to another that is connected to it.
pub fn route(Ways { walls, graph, .. }: Ways, from: TilePos, to: TilePos) -> Vec<TilePos> {
    if walls.box_is_floor(from, to) {
        return vec![to];
    }
    let mut last_legs = HashMap::new();
    graph.neighbours(walls, to, |node, length| _ = last_legs.insert(node, length));

    // Each tile's least cost so far, and its predecessor.
    let mut best = HashMap::from([(from, (0, from))]);
    let mut open = BinaryHeap::from([Reverse((cost(from, to), 0, from.to_array()))]);
    while let Some(Reverse((estimate, walked, tile))) = open.pop() {
        let tile = TilePos::from(tile);
        // Going on through the ties lets the predecessor with the lowest key win every one.
        if best.get(&to).is_some_and(|&(total, _)| estimate > total) {
            break;
        }
        if walked > best[&tile].0 || tile == to {
            continue;
        }
        let mut relax = |next: TilePos, length: u32| {
            let known = best.entry(next).or_insert((u32::MAX, tile));
            if walked + length < known.0 {
                open.push(Reverse((
                    walked + length + cost(next, to),
                    walked + length,
                    next.to_array(),
                )));
            }
            if (walked + length, key(tile)) < (known.0, key(known.1)) {
                *known = (walked + length, tile);
            }
        };
        graph.neighbours(walls, tile, &mut relax);
        if let Some(&length) = last_legs.get(&tile) {
            relax(to, length);
        }
    }
    let back = std::iter::successors(Some(to), |tile| {
        Some(best[tile].1).filter(|&before| before != from)
    });
    let mut legs: Vec<_> = back.collect();
    legs.reverse();
    legs
}
