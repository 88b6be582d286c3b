//! The graph: how it is built, and what can be read from it with no search.

use std::ops::ControlFlow;

use super::areas::{Areas, BLOCK_BITS};
use super::doors::Repair;
use super::goals::Goals;
use super::landmarks::Landmarks;
use super::nodes::{Edge, Nodes, Slot};
use super::placement::{CellTiles, cell_counts};
use super::scan::{scan, scan_all};
use super::turns::Pruner;
use super::{cost, key, measure, turns};
use crate::base::Parallelism;
use crate::grid::{Point, TilePos, Walls};

/// Keeps the landmarks within 256 MB. The largest dungeon has fewer nodes; a map of noise may not.
const MOST_NODES_WITH_LANDMARKS: usize = 4_000_000;

/// Waypoints on tile centres, joined wherever the box between two is all floor and holds no other.
///
/// Every method that takes walls must get those that the graph was built from, changed only through
/// [`Self::set_tile`].
#[derive(Clone, Debug)]
pub struct Graph {
    pub(super) nodes: Nodes,
    pub(super) goals: Goals,
    pub(super) areas: Areas,
    pub(super) landmarks: Landmarks,
    pub(super) pruner: Pruner,
    pub(super) repair: Repair,
}

impl Graph {
    /// Builds the graph, on the current rayon pool. A goal is ignored while its tile is wall.
    pub fn new(walls: &Walls, goals: Vec<Point>) -> Self {
        Self::build(walls, goals, Parallelism::CurrentPool)
    }

    pub(crate) fn build(walls: &Walls, goals: Vec<Point>, parallelism: Parallelism) -> Self {
        let mut graph = Self::link(walls, goals, parallelism);
        if graph.node_count() <= MOST_NODES_WITH_LANDMARKS {
            graph.landmarks = measure::landmarks(&graph.nodes, &graph.areas, parallelism);
        }
        graph
    }

    /// A graph with the same answers, quicker to build and slower to search.
    pub fn without_landmarks(walls: &Walls, goals: Vec<Point>) -> Self {
        Self::link(walls, goals, Parallelism::CurrentPool)
    }

    /// Places the nodes, and finds their edges and their areas.
    fn link(walls: &Walls, goals: Vec<Point>, parallelism: Parallelism) -> Self {
        let mut goals = Goals::new(walls, goals);
        let mut nodes = Nodes::new(walls, &node_tiles(walls, &goals, parallelism), parallelism);
        goals.attach_all(&mut nodes);
        turns::prune_all(&mut nodes, parallelism);
        Self {
            areas: Areas::new(&mut nodes, walls, BLOCK_BITS),
            nodes,
            goals,
            landmarks: Landmarks::default(),
            pruner: Pruner::default(),
            repair: Repair::default(),
        }
    }

    /// The goals, as they were given.
    pub fn goals(&self) -> &[Point] {
        self.goals.given()
    }

    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        self.nodes.count()
    }

    /// The nodes' tiles, in [`key`] order.
    pub fn nodes(&self) -> Vec<TilePos> {
        let mut tiles: Vec<_> = self.nodes.iter().map(|(_, node)| node.tile()).collect();
        tiles.sort_unstable_by_key(|&tile| key(tile));
        tiles
    }

    /// Each edge once, as a lower and a higher index into [`Self::nodes`], in order.
    pub fn edges(&self) -> Vec<(u32, u32)> {
        let mut slots: Vec<_> = self.nodes.iter().map(|(slot, _)| slot).collect();
        slots.sort_unstable_by_key(|&slot| self.nodes[slot].key);
        let mut ranks = vec![0; self.nodes.slot_count()];
        for (rank, &slot) in (0..).zip(&slots) {
            ranks[slot as usize] = rank;
        }
        let mut pairs = Vec::new();
        for (rank, &slot) in (0..).zip(&slots) {
            let ends = self
                .nodes
                .edges(slot)
                .iter()
                .map(|edge| ranks[edge.to as usize]);
            pairs.extend(ends.filter(|&end| end > rank).map(|end| (rank, end)));
        }
        pairs.sort_unstable();
        pairs
    }

    /// Whether a node stands on this tile of the map.
    pub fn has_node(&self, tile: TilePos) -> bool {
        self.nodes.at(tile).is_some()
    }

    /// Visits the nodes joined to a tile, each with the [`cost`] of the edge. A wall has none.
    pub fn neighbours(&self, walls: &Walls, tile: TilePos, mut visit: impl FnMut(TilePos, u32)) {
        if walls.is_wall(tile) {
            return;
        }
        if let Some(slot) = self.nodes.at(tile) {
            for edge in self.nodes.edges(slot) {
                visit(edge.end(tile), edge.cost());
            }
        } else {
            scan_all(walls, &self.nodes.stops, tile, |to| {
                visit(to, cost(tile, to))
            });
        }
    }

    /// Whether both tiles are floor and a body can walk between them. It takes no search.
    pub fn connected(&self, walls: &Walls, a: TilePos, b: TilePos) -> bool {
        let area = |tile| self.node_near(walls, tile).map(|slot| self.area_of(slot));
        match (area(a), area(b)) {
            // An area with no node has no corner, so it is one rectangle.
            (None, None) => walls.box_is_floor(a, b),
            (a, b) => a == b,
        }
    }

    /// The label of a node's area.
    #[inline]
    pub(super) fn area_of(&self, slot: Slot) -> u32 {
        self.areas.of(&self.nodes, slot)
    }

    /// Some node of the tile's area, if it is floor and the area has one.
    pub(super) fn node_near(&self, walls: &Walls, tile: TilePos) -> Option<Slot> {
        if walls.is_wall(tile) {
            return None;
        }
        self.nodes.at(tile).or_else(|| {
            let neighbour = scan(walls, &self.nodes.stops, tile, ControlFlow::Break);
            self.nodes.at(neighbour.break_value()?)
        })
    }

    /// Sets `out` to the edges that join a floor tile to the graph: for a node, a free one to itself.
    pub(super) fn join(&self, walls: &Walls, tile: TilePos, out: &mut Vec<Edge>) {
        out.clear();
        match self.nodes.at(tile) {
            Some(slot) => out.push(Edge::new(tile, tile, slot)),
            None => self.nodes.find_edges(walls, tile, out),
        }
    }
}

/// The tiles that are nodes, in an order that keeps neighbours near each other in memory.
fn node_tiles(walls: &Walls, goals: &Goals, parallelism: Parallelism) -> Vec<TilePos> {
    let cells = cell_counts(walls);
    let row_of_cells = |y: usize| {
        let mut tiles = Vec::new();
        for cell in (0..cells.x).map(|x| TilePos::new(x, y as i32)) {
            let wanted = CellTiles::wanted(
                walls,
                cell,
                [TilePos::ZERO, walls.size()],
                goals.tiles_in(cell),
            );
            wanted.for_each_by_square(|tile| tiles.push(tile));
        }
        tiles
    };
    parallelism.map(cells.y as usize, row_of_cells).concat()
}
