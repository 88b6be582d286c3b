//! Which connected area each node is in, kept right as doors join and part them.
//!
//! If each node bore its area's label, a door in the middle of a maze would relabel half the map.
//! So the labels form a tree. The nodes that are connected within one block of the map make a
//! region; the regions that are connected within a block of 4 x 4 blocks make a region of the next
//! level; and so on up to one block that covers the map, whose regions are the areas. A door then
//! relabels only within the blocks round it, a few vertices at each level.

use super::nodes::{Edge, NONE, Nodes, Slot};
use super::regions::{RegionId, Regions, Size};
use super::split::Splitter;
use crate::grid::Walls;

/// The smallest blocks have a side of two to this power.
pub const BLOCK_BITS: u32 = 7;
/// What each level adds to that power.
const BITS_PER_LEVEL: u32 = 2;

/// A node's slot at level 0, and a region's id above it.
type Vertex = u32;

#[derive(Clone, Debug, Default)]
pub struct Areas {
    regions: Regions,
    block_bits: u32,
    /// The level of the areas.
    top: u32,
    /// The regions that have gained or lost a link since the last repair.
    touched: Vec<RegionId>,
    scratch: Scratch,
    /// How many vertices have been expanded, for tests of what a door costs.
    #[cfg(test)]
    pub(super) expanded: std::sync::Arc<std::sync::atomic::AtomicUsize>,
}

#[derive(Clone, Debug, Default)]
struct Scratch {
    seeds: Vec<Vertex>,
    stack: Vec<Vertex>,
    cut_off: Vec<Vertex>,
    around: Vec<(Vertex, i32)>,
    splitter: Splitter,
}

impl Areas {
    /// Labels all the nodes of a new graph, one level after another.
    pub fn new(nodes: &mut Nodes, walls: &Walls, block_bits: u32) -> Self {
        let side = walls.width().max(walls.height()) as u32;
        let map_bits = side.next_power_of_two().ilog2();
        let mut areas = Self {
            block_bits,
            top: 1 + map_bits.saturating_sub(block_bits).div_ceil(BITS_PER_LEVEL),
            ..Self::default()
        };
        areas.label_nodes(nodes);
        let mut vertices = 0..areas.regions.id_count() as Vertex;
        for level in 1..areas.top {
            let first = areas.regions.id_count() as Vertex;
            for vertex in vertices.clone() {
                if areas.label(nodes, level, vertex) == NONE {
                    let key = areas.key(nodes, level, vertex);
                    let region = areas.regions.add(level + 1, key, NONE);
                    areas.relabel(nodes, level, vertex, region);
                }
            }
            vertices.for_each(|vertex| areas.count_region_edges(nodes, level, vertex));
            vertices = first..areas.regions.id_count() as Vertex;
        }
        areas.touched = Vec::new();
        areas
    }

    /// Makes the regions of the first level, and their links.
    fn label_nodes(&mut self, nodes: &mut Nodes) {
        let (mut stack, mut leaving) = (Vec::new(), Vec::new());
        for seed in 0..nodes.slot_count() as Slot {
            if nodes[seed].region != NONE {
                continue;
            }
            let (key, mut size) = (nodes[seed].key, Size::default());
            let region = self.regions.add(1, key, NONE);
            nodes[seed].region = region;
            stack.push(seed);
            while let Some(slot) = stack.pop() {
                size.nodes += 1;
                size.goal_nodes += u32::from(nodes[slot].has_goal);
                for index in 0..nodes.edges(slot).len() {
                    let to = nodes.edges(slot)[index].to;
                    if !self.share_block(0, key, nodes[to].key) {
                        leaving.push((region, to));
                    } else if std::mem::replace(&mut nodes[to].region, region) == NONE {
                        stack.push(to);
                    }
                }
            }
            self.regions.transfer(size, NONE, region);
        }
        for (region, to) in leaving {
            self.regions.count_edges(region, nodes[to].region, 1);
        }
    }

    /// The label of a node's area.
    #[inline]
    pub fn of(&self, nodes: &Nodes, slot: Slot) -> u32 {
        self.regions.root(nodes[slot].region)
    }

    /// What the area with this label holds.
    pub fn get(&self, label: u32) -> Size {
        self.regions[label].size
    }

    /// One more than the highest label. Not every label below it is an area's.
    pub fn label_count(&self) -> usize {
        self.regions.id_count()
    }

    /// Puts a new node in a neighbour's region, or else in an area of its own. Its edges must not
    /// have been counted in.
    pub fn add_node(&mut self, nodes: &mut Nodes, slot: Slot) {
        let key = nodes[slot].key;
        let mut ends = nodes.edges(slot).iter().map(|edge| &nodes[edge.to]);
        let near = ends.find(|end| end.region != NONE && self.share_block(0, key, end.key));
        let region = near.map_or_else(|| self.add_region(1, key), |near| near.region);
        self.set_label(nodes, 0, slot, region);
    }

    /// Takes a node out of its area. Its edges, both ways, must have been counted out.
    pub fn remove_node(&mut self, nodes: &mut Nodes, slot: Slot) {
        self.set_label(nodes, 0, slot, NONE);
    }

    /// Counts edges in, each with the node that it leaves, or with a `sign` of -1 counts them out.
    pub fn count_edges(&mut self, nodes: &Nodes, edges: &[(Slot, Edge)], sign: i32) {
        for &(from, edge) in edges {
            let (near, far) = (&nodes[from], &nodes[edge.to]);
            if !self.share_block(0, near.key, far.key) {
                self.count_links(near.region, far.region, sign);
            }
        }
    }

    /// Mends the labels after the edges of the `touched` nodes have changed and been counted in.
    pub fn repair(&mut self, nodes: &mut Nodes, touched: &[Slot]) {
        let mut seeds = std::mem::take(&mut self.scratch.seeds);
        seeds.extend(touched);
        for level in 0..self.top {
            // Joining comes first, or a node that has only moved would seem to part its region.
            for &seed in &seeds {
                self.join_neighbours(nodes, level, seed);
            }
            seeds.sort_unstable_by_key(|&seed| (self.label(nodes, level, seed), seed));
            seeds.dedup();
            self.split(nodes, level, &seeds);
            let is_next = |&&id: &&RegionId| {
                self.regions[id].level == level + 1 && self.regions[id].size.nodes > 0
            };
            seeds.clear();
            seeds.extend(self.touched.iter().filter(is_next));
            seeds.sort_unstable();
            seeds.dedup();
        }
        seeds.clear();
        self.touched.clear();
        self.scratch.seeds = seeds;
    }

    /// Gives a vertex and its neighbours in its block one label. The larger region keeps its own.
    fn join_neighbours(&mut self, nodes: &mut Nodes, level: u32, vertex: Vertex) {
        loop {
            let (label, key) = (
                self.label(nodes, level, vertex),
                self.key(nodes, level, vertex),
            );
            let stranger = self.neighbours(nodes, level, vertex).find(|&(other, _)| {
                self.label(nodes, level, other) != label
                    && self.share_block(level, key, self.key(nodes, level, other))
            });
            let Some((other, _)) = stranger else {
                return;
            };
            let other_label = self.label(nodes, level, other);
            if self.get(label).nodes < self.get(other_label).nodes {
                self.relabel(nodes, level, vertex, other_label);
            } else {
                self.relabel(nodes, level, other, label);
            }
        }
    }

    /// Makes a new region of each part that a region has lost. The seeds are sorted by label, and
    /// every part holds one.
    fn split(&mut self, nodes: &mut Nodes, level: u32, seeds: &[Vertex]) {
        let mut splitter = std::mem::take(&mut self.scratch.splitter);
        let mut cut_off = std::mem::take(&mut self.scratch.cut_off);
        let vertices = nodes.slot_count().max(self.regions.id_count());
        let label = |vertex: Vertex| self.label(nodes, level, vertex);
        for seeds in seeds.chunk_by(|&a, &b| label(a) == label(b)) {
            let region = label(seeds[0]);
            let list_neighbours = |vertex, out: &mut Vec<Vertex>| {
                let all = self
                    .neighbours(nodes, level, vertex)
                    .map(|(other, _)| other);
                (all.filter(|&other| label(other) == region)).for_each(|other| out.push(other));
            };
            splitter.split(seeds, vertices, list_neighbours, &mut cut_off);
        }
        for vertex in cut_off.drain(..) {
            let region = self.add_region(level + 1, self.key(nodes, level, vertex));
            self.relabel(nodes, level, vertex, region);
        }
        (self.scratch.splitter, self.scratch.cut_off) = (splitter, cut_off);
    }

    /// Moves to another region all that `seed` reaches within its own, with their links.
    fn relabel(&mut self, nodes: &mut Nodes, level: u32, seed: Vertex, new: RegionId) {
        let (old, key) = (self.label(nodes, level, seed), self.key(nodes, level, seed));
        let mut around = std::mem::take(&mut self.scratch.around);
        self.scratch.stack.push(seed);
        while let Some(vertex) = self.scratch.stack.pop() {
            if self.label(nodes, level, vertex) != old {
                continue;
            }
            around.extend(self.neighbours(nodes, level, vertex));
            for (other, edges) in around.drain(..) {
                let label = self.label(nodes, level, other);
                if self.share_block(level, key, self.key(nodes, level, other)) {
                    self.scratch.stack.extend((label == old).then_some(other));
                } else if old != NONE {
                    for (region, edges) in [(new, edges), (old, -edges)] {
                        self.count_links(region, label, edges);
                        self.count_links(label, region, edges);
                    }
                }
            }
            self.set_label(nodes, level, vertex, new);
        }
        self.scratch.around = around;
    }

    /// Counts the edges that leave a new region's block into the links of its parent.
    fn count_region_edges(&mut self, nodes: &Nodes, level: u32, vertex: Vertex) {
        let (label, key) = (
            self.label(nodes, level, vertex),
            self.key(nodes, level, vertex),
        );
        let mut around = std::mem::take(&mut self.scratch.around);
        around.extend(self.neighbours(nodes, level, vertex));
        for (other, edges) in around.drain(..) {
            if !self.share_block(level, key, self.key(nodes, level, other)) {
                self.count_links(label, self.label(nodes, level, other), edges);
            }
        }
        self.scratch.around = around;
    }

    /// Counts edges from one region to another, and from parent to parent until they share a block.
    fn count_links(&mut self, mut from: RegionId, mut to: RegionId, edges: i32) {
        while from != NONE {
            if self.regions.count_edges(from, to, edges) {
                self.touched.push(from);
            }
            let (near, far) = (self.regions[from], self.regions[to]);
            if self.share_block(near.level, near.key, far.key) {
                return;
            }
            (from, to) = (near.parent, far.parent);
        }
    }

    /// An empty region that is alone in each of its ancestors.
    fn add_region(&mut self, level: u32, key: u32) -> RegionId {
        let levels = (level..=self.top).rev();
        levels.fold(NONE, |parent, level| self.regions.add(level, key, parent))
    }

    /// Whether two tiles, by their keys, are in one of the blocks within which vertices of this
    /// level make regions.
    #[inline]
    fn share_block(&self, level: u32, a: u32, b: u32) -> bool {
        let differing = a ^ b;
        let either_axis = (differing | differing >> 16) & 0xffff;
        either_axis >> (self.block_bits + level * BITS_PER_LEVEL) == 0
    }

    /// The vertices that edges lead to, and how many lead to each.
    #[inline]
    fn neighbours(
        &self,
        nodes: &Nodes,
        level: u32,
        vertex: Vertex,
    ) -> impl Iterator<Item = (Vertex, i32)> {
        #[cfg(test)]
        (self.expanded).fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        let edges = if level == 0 { nodes.edges(vertex) } else { &[] };
        let links = (level > 0).then(|| self.regions.links(vertex));
        (edges.iter().map(|edge| (edge.to, 1))).chain(links.into_iter().flatten())
    }

    /// The region that holds a vertex.
    #[inline]
    fn label(&self, nodes: &Nodes, level: u32, vertex: Vertex) -> RegionId {
        match level {
            0 => nodes[vertex].region,
            _ => self.regions[vertex].parent,
        }
    }

    #[inline]
    fn key(&self, nodes: &Nodes, level: u32, vertex: Vertex) -> u32 {
        match level {
            0 => nodes[vertex].key,
            _ => self.regions[vertex].key,
        }
    }

    fn set_label(&mut self, nodes: &mut Nodes, level: u32, vertex: Vertex, new: RegionId) {
        let (label, size) = if level == 0 {
            let goal_nodes = nodes[vertex].has_goal.into();
            (
                &mut nodes[vertex].region,
                Size {
                    nodes: 1,
                    goal_nodes,
                },
            )
        } else {
            let region = &mut self.regions[vertex];
            (&mut region.parent, region.size)
        };
        let old = std::mem::replace(label, new);
        self.regions.transfer(size, old, new);
    }
}
