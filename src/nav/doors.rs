//! Local repair of the graph when a tile opens or shuts.

use super::nodes::{Edge, NONE, Nodes, Slot};
use super::placement::{CellTiles, cell_counts};
use super::scan::scan_all;
use super::{CELL, Graph};
use crate::grid::{TilePos, Walls};

/// Scratch memory for a repair.
#[derive(Clone, Debug, Default)]
pub struct Repair {
    /// The tiles that start or cease to be nodes.
    changed: Vec<TilePos>,
    /// The nodes whose edges may change. Those that go come first.
    touched: Vec<Slot>,
    new: Vec<Slot>,
    edges: Vec<Edge>,
    /// The edges that may have gone, and those that may have come, each with the node that it leaves.
    lost: Vec<(Slot, Edge)>,
    gained: Vec<(Slot, Edge)>,
}

impl Graph {
    /// Makes a tile of the map wall or floor, and repairs the graph around it.
    pub fn set_tile(&mut self, walls: &mut Walls, tile: TilePos, wall: bool) {
        if !walls.contains(tile) || walls.is_wall(tile) == wall {
            return;
        }
        self.prefetch_around(walls, tile);
        let mut repair = std::mem::take(&mut self.repair);
        walls.set(tile, wall);
        self.find_changes(walls, tile, &mut repair.changed);
        repair.touched.clear();
        (repair.touched).extend(repair.changed.iter().filter_map(|&at| self.nodes.at(at)));
        let gone = repair.touched.len();
        // Each end of an edge that goes sees a new wall or node in its box, and each end of one that
        // comes saw an old one. What a node sees is its edges, so only the door needs a scan.
        if !wall {
            self.touch_in_view(walls, tile, &mut repair.touched);
        }
        self.nodes.stops.set(tile, wall);
        self.change_nodes(walls, &mut repair);
        if wall {
            self.touch_in_view(walls, tile, &mut repair.touched);
        }
        self.relink(walls, tile, gone, &mut repair);
        self.recount(&mut repair);
        let (gone, touched) = repair.touched.split_at(gone);
        for &slot in gone {
            self.areas.remove_node(&mut self.nodes, slot);
            self.nodes.vacate(slot);
        }
        self.pruner.forget_around(&mut self.nodes, touched);
        self.areas.repair(&mut self.nodes, touched);
        self.repair = repair;
    }

    /// Does as much of what doors have put off as a tick with so many searches is worth. That
    /// quickens them, and changes no answer.
    pub fn catch_up(&mut self, searches: usize) {
        self.pruner.catch_up(&mut self.nodes, searches);
    }

    /// Lists the tiles that are nodes but should not be, or should be but are not.
    fn find_changes(&self, walls: &Walls, door: TilePos, out: &mut Vec<TilePos>) {
        out.clear();
        let first = (door - 1).max(TilePos::ZERO) / CELL;
        let last = ((door + 1) / CELL).min(cell_counts(walls) - 1);
        let row = |y| (first.x..=last.x).map(move |x| TilePos::new(x, y));
        // A door on the top or the left of a cell may move the middle of a run anywhere along that side.
        let reach = |across: i32| if across % CELL == 0 { CELL } else { 1 };
        let reach = TilePos::new(reach(door.y), reach(door.x));
        for cell in (first.y..=last.y).flat_map(row) {
            let within = [door - reach, door + reach];
            let wanted = CellTiles::wanted(walls, cell, within, self.goals.tiles_in(cell));
            // The stops cannot tell whether the door's own tile was a node or a wall.
            if door / CELL == cell && (wanted.contains(door) || self.nodes.at(door).is_some()) {
                out.push(door);
            }
            let differing = wanted.differing(walls, &self.nodes.stops);
            differing.for_each(|tile| out.extend((tile != door).then_some(tile)));
        }
    }

    /// Lists those of these nodes that are not listed yet, and asks for their data ahead of its use.
    fn touch(&self, slots: impl IntoIterator<Item = Slot>, touched: &mut Vec<Slot>) {
        for slot in slots {
            if !touched.contains(&slot) {
                touched.push(slot);
                self.nodes.prefetch_near(slot);
                self.landmarks.prefetch(slot);
            }
        }
    }

    fn touch_in_view(&self, walls: &Walls, door: TilePos, touched: &mut Vec<Slot>) {
        scan_all(walls, &self.nodes.stops, door, |tile| {
            self.touch(self.nodes.at(tile), touched);
        });
    }

    /// The nodes that go keep their slots, their edges and their regions for now.
    fn change_nodes(&mut self, walls: &Walls, repair: &mut Repair) {
        for &tile in &repair.changed {
            if let Some(slot) = self.nodes.at(tile) {
                self.nodes.remove(slot);
                self.nodes.stops.set(tile, walls.is_wall(tile));
                self.goals.attach(tile, NONE);
            } else {
                let slot = self.nodes.add(tile);
                self.nodes[slot].has_goal = self.goals.attach(tile, slot);
                repair.touched.push(slot);
                repair.new.push(slot);
            }
        }
    }

    /// Gives the touched nodes their edges, and touches the neighbours of those that come or go.
    fn relink(&mut self, walls: &Walls, door: TilePos, gone: usize, repair: &mut Repair) {
        let include = |[min, max]: [TilePos; 2], &tile| [min.min(tile), max.max(tile)];
        let changes = repair.changed.iter().fold([door; 2], include);
        let mut index = 0;
        while let Some(&slot) = repair.touched.get(index) {
            let nodes = &mut self.nodes;
            list_edges_over(nodes, slot, changes, &mut repair.lost);
            if index >= gone {
                repair.edges.clear();
                nodes.find_edges(walls, nodes[slot].tile(), &mut repair.edges);
                nodes.set_edges(slot, &repair.edges);
                list_edges_over(nodes, slot, changes, &mut repair.gained);
            }
            if index < gone || nodes[slot].region == NONE {
                let ends = self.nodes.edges(slot).iter().map(|edge| edge.to);
                self.touch(ends, &mut repair.touched);
            }
            index += 1;
        }
    }

    /// Tells the landmarks and the areas of the new nodes, and of the edges that have changed.
    fn recount(&mut self, repair: &mut Repair) {
        for &slot in &repair.new {
            self.areas.add_node(&mut self.nodes, slot);
        }
        self.landmarks.adopt(&self.nodes, &mut repair.new);
        for (edges, sign) in [(&mut repair.gained, 1), (&mut repair.lost, -1)] {
            self.landmarks.count_savings(edges, sign.into());
            self.areas.count_edges(&self.nodes, edges, sign);
            edges.clear();
        }
    }
}

/// Appends the edges of a node whose boxes overlap one with these corners.
fn list_edges_over(
    nodes: &Nodes,
    slot: Slot,
    [min, max]: [TilePos; 2],
    out: &mut Vec<(Slot, Edge)>,
) {
    let from = nodes[slot].tile();
    for &edge in nodes.edges(slot) {
        let to = edge.end(from);
        let is_apart = (from.min(to).cmpgt(max) | from.max(to).cmplt(min)).any();
        // That is a coin toss, so it takes no branch.
        out.push((slot, edge));
        out.truncate(out.len() - usize::from(is_apart));
    }
}
