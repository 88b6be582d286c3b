//! Chooses which rooms a corridor joins.

use crate::base::{ColdSort, Random};
use crate::grid::TilePos;

/// The share of the edges outside the spanning tree that stay, as loops.
const LOOPS: f64 = 0.15;

/// The minimum spanning tree of the centres' Delaunay triangulation, and some of its other edges.
pub fn links(centres: &[TilePos], random: &mut Random) -> Vec<[usize; 2]> {
    let mut edges = delaunay_edges(centres);
    edges.cold_sort_by_key(|&[a, b]| (centres[a].distance_squared(centres[b]), a, b));

    let mut tree_of: Vec<_> = (0..centres.len()).collect();
    let (mut kept, mut spare): (Vec<_>, Vec<_>) = edges.into_iter().partition(|&[a, b]| {
        let (joined, into) = (tree_of[a], tree_of[b]);
        for tree in tree_of.iter_mut().filter(|tree| **tree == joined) {
            *tree = into;
        }
        joined != into
    });
    for _ in 0..(spare.len() as f64 * LOOPS).round() as usize {
        kept.push(spare.swap_remove(random.below(spare.len() as u32) as usize));
    }
    kept
}

fn delaunay_edges(centres: &[TilePos]) -> Vec<[usize; 2]> {
    let point = |centre: &TilePos| delaunator::Point {
        x: centre.x.into(),
        y: centre.y.into(),
    };
    let mesh = delaunator::triangulate(&centres.iter().map(point).collect::<Vec<_>>());
    if mesh.triangles.is_empty() {
        // Points in a line have no triangles: each is joined to the next.
        let mut order: Vec<_> = (0..centres.len()).collect();
        order.cold_sort_by_key(|&room| centres[room].to_array());
        return order.windows(2).map(|pair| [pair[0], pair[1]]).collect();
    }
    // An inner edge is two half-edges; one on the hull has the largest index for its twin.
    (0..mesh.triangles.len())
        .filter(|&half| half < mesh.halfedges[half])
        .map(|half| [half, delaunator::next_halfedge(half)].map(|end| mesh.triangles[end]))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn links_of(centres: &[[i32; 2]]) -> Vec<[usize; 2]> {
        let centres: Vec<_> = centres.iter().copied().map(TilePos::from).collect();
        links(&centres, &mut Random::keyed([1]))
    }

    #[test]
    fn rooms_in_a_line_are_chained() {
        assert!(links_of(&[[5, 5]]).is_empty());
        assert_eq!(links_of(&[[5, 5], [20, 9]]), [[0, 1]]);
        assert_eq!(links_of(&[[5, 30], [5, 5], [5, 15]]), [[1, 2], [2, 0]]);
        assert_eq!(links_of(&[[0, 30], [30, 0], [10, 20]]), [[0, 2], [2, 1]]);
    }

    #[test]
    fn some_edges_outside_the_tree_stay() {
        // A 5 x 5 lattice has 56 edges: 24 in the tree, and 15% of the other 32.
        let lattice: Vec<_> = (0..25).map(|i| [i % 5 * 10, i / 5 * 10]).collect();
        assert_eq!(links_of(&lattice).len(), 24 + 5);
    }
}
