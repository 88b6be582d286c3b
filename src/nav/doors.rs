//! Local repair of the graph when a tile opens or shuts.

use super::nodes::{Edge, NONE, Slot};
use super::placement::{CellTiles, cell_counts};
use super::scan::scan_all;
use super::turns::Pruner;
use super::{CELL, Graph};
use crate::grid::{TilePos, Walls};

/// Scratch memory for a repair.
#[derive(Clone, Debug, Default)]
pub struct Repair {
    /// The tiles that start or cease to be nodes.
    changed: Vec<TilePos>,
    /// The nodes whose edges may change.
    touched: Vec<Slot>,
    /// The new nodes that have no distances to the landmarks yet.
    unmeasured: Vec<Slot>,
    edges: Vec<Edge>,
    turns: Pruner,
}

impl Graph {
    /// Makes a tile of the map wall or floor, and repairs the graph around it.
    pub fn set_tile(&mut self, walls: &mut Walls, tile: TilePos, wall: bool) {
        if !walls.contains(tile) || walls.is_wall(tile) == wall {
            return;
        }
        let mut repair = std::mem::take(&mut self.repair);
        walls.set(tile, wall);
        self.find_changes(walls, tile, &mut repair.changed);
        // An edge comes or goes only if its box holds the door or a changed tile, which then sees
        // both its ends: before the change if it goes, after the change if it comes.
        repair.touched.clear();
        walls.set(tile, !wall);
        self.touch_neighbours(walls, tile, &mut repair);
        walls.set(tile, wall);
        self.nodes.stops.set(tile, wall);
        self.change_nodes(walls, &mut repair);
        self.touch_neighbours(walls, tile, &mut repair);
        self.relink(walls, &mut repair);
        repair
            .turns
            .prune_around(&mut self.nodes, &repair.touched, self.is_searched);
        self.areas.repair(&mut self.nodes, &repair.touched);
        self.repair = repair;
    }

    /// Lists the tiles that are nodes but should not be, or should be but are not.
    fn find_changes(&self, walls: &Walls, door: TilePos, out: &mut Vec<TilePos>) {
        out.clear();
        let first = (door - 1).max(TilePos::ZERO) / CELL;
        let last = ((door + 1) / CELL).min(cell_counts(walls) - 1);
        let row = |y| (first.x..=last.x).map(move |x| TilePos::new(x, y));
        // A door on the left side of a cell may move the middle of a run to any row of that cell.
        let reach = if door.x % CELL == 0 { CELL } else { 1 };
        for cell in (first.y..=last.y).flat_map(row) {
            let rows = door.y - reach..door.y + reach + 1;
            let wanted = CellTiles::wanted(walls, cell, rows, self.goals.tiles_in(cell));
            // The stops cannot tell whether the door's own tile was a node or a wall.
            if door / CELL == cell && (wanted.contains(door) || self.nodes.at(door).is_some()) {
                out.push(door);
            }
            let differing = wanted.differing(walls, &self.nodes.stops);
            differing.for_each(|tile| out.extend((tile != door).then_some(tile)));
        }
    }

    /// Touches the nodes on, or joined to, the door and the changed tiles. Their present edges
    /// are taken out of what the landmarks and the areas count.
    fn touch_neighbours(&mut self, walls: &Walls, door: TilePos, repair: &mut Repair) {
        let Repair {
            changed, touched, ..
        } = repair;
        let known = touched.len();
        let mut touch = |tile| {
            let new = self.nodes.at(tile).filter(|slot| !touched.contains(slot));
            touched.extend(new);
        };
        for &from in changed.iter().chain([&door]) {
            touch(from);
            scan_all(walls, &self.nodes.stops, from, &mut touch);
        }
        for &slot in &touched[known..] {
            self.landmarks.count_savings(&self.nodes, slot, -1);
            self.areas.count_edges(&self.nodes, slot, -1);
        }
    }

    fn change_nodes(&mut self, walls: &Walls, repair: &mut Repair) {
        for &tile in &repair.changed {
            if let Some(slot) = self.nodes.at(tile) {
                self.areas.remove_node(&mut self.nodes, slot);
                self.nodes.remove(slot);
                self.nodes.stops.set(tile, walls.is_wall(tile));
                self.goals.attach(tile, NONE);
                repair.touched.retain(|&touched| touched != slot);
            } else {
                let slot = self.nodes.add(tile);
                self.nodes[slot].has_goal = self.goals.attach(tile, slot);
                self.areas.add_node(&mut self.nodes, slot);
                repair.unmeasured.push(slot);
            }
        }
    }

    /// Gives the touched nodes their edges, and the new ones their distances to the landmarks.
    fn relink(&mut self, walls: &Walls, repair: &mut Repair) {
        let Repair {
            touched,
            unmeasured,
            edges,
            ..
        } = repair;
        for &slot in touched.iter() {
            edges.clear();
            self.nodes.find_edges(walls, self.nodes[slot].tile(), edges);
            self.nodes.set_edges(slot, edges);
        }
        self.landmarks.adopt(&self.nodes, unmeasured);
        for &slot in touched.iter() {
            self.landmarks.count_savings(&self.nodes, slot, 1);
            self.areas.count_edges(&self.nodes, slot, 1);
        }
    }
}
