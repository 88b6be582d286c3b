//! Storage for nodes and their edges, in which a door changes a few and moves none of the rest.

use std::ops::{Index, IndexMut};

use super::{NEAR_SLOTS, cost, key, scan::scan_all, tile_of, warm};
use crate::base::Parallelism;
use crate::grid::{TilePos, Walls};

/// Where a node is stored. Slots depend on the history of the doors, so no result may.
pub type Slot = u32;
/// No slot, or no region.
pub const NONE: u32 = u32::MAX;

/// The nodes of a square block of tiles are chained together for look-up. Its side is two to this
/// power, or half that where such blocks would outnumber the nodes by no more than `SPARE_BLOCKS`.
const BLOCK_BITS: u32 = 3;
const SPARE_BLOCKS: usize = 1 << 16;
/// A slot serves only one square of the map, whose side is two to this power, so that doors keep
/// neighbours near each other in memory. A square gets new slots a few at a time, each
/// with room for as many edges as nearly all nodes have.
const SQUARE_BITS: u32 = 4;
const SPARE_SLOTS: usize = 8;
const SPARE_EDGES: u8 = 6;
/// Nodes whose edges one task finds, and nodes whose tasks run together.
const BATCH: usize = 512;
const ROUND: usize = 64 * BATCH;
/// Few levels have more edges than this for each node.
const USUAL_DEGREE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub key: u32,
    /// The smallest region that holds it, which leads to its area. [`NONE`] for a vacant slot.
    pub region: u32,
    /// The next node of its block, or the next vacant slot of its square.
    next: Slot,
    first_edge: u32,
    degree: u8,
    edge_room: u8,
    pub has_goal: bool,
    /// Whether its edges allow every turn until the pruner gets to it.
    pub is_unpruned: bool,
}

impl Node {
    const VACANT: Self = Self {
        key: 0,
        region: NONE,
        next: NONE,
        first_edge: 0,
        degree: 0,
        edge_room: 0,
        has_goal: false,
        is_unpruned: false,
    };

    #[inline]
    pub fn tile(&self) -> TilePos {
        tile_of(self.key)
    }
}

/// One direction of an edge. It carries the offset, so that a search need not load the far node.
#[derive(Clone, Copy, Debug, Default)]
pub struct Edge {
    pub to: Slot,
    /// The cost, and above it the bits of [`Self::turns`].
    cost_and_turns: u16,
    offset: [i8; 2],
}

/// Enough for the cost of the longest edge, a cell's diagonal.
const COST_BITS: u32 = 10;

impl Edge {
    /// How many of the far node's edges [`Self::turns`] has a bit for.
    pub const TURNS: usize = (u16::BITS - COST_BITS) as usize;
    /// Allows every turn, however many edges the far node has.
    pub const ANY_TURN: u8 = (1 << Self::TURNS) - 1;

    pub fn new(from: TilePos, to: TilePos, slot: Slot) -> Self {
        Self {
            to: slot,
            cost_and_turns: cost(from, to) as u16 | u16::MAX << COST_BITS,
            offset: (to - from).to_array().map(|part| part as i8),
        }
    }

    #[inline]
    pub fn cost(self) -> u32 {
        (self.cost_and_turns % (1 << COST_BITS)).into()
    }

    /// A bit for each of the far node's edges: whether a route may go on along it.
    #[inline]
    pub fn turns(self) -> u8 {
        (self.cost_and_turns >> COST_BITS) as u8
    }

    pub fn set_turns(&mut self, turns: u8) {
        self.cost_and_turns = self.cost() as u16 | u16::from(turns) << COST_BITS;
    }

    /// Of two edges into one node, the one from the lower [`key`] ranks higher.
    #[inline]
    pub fn tie_rank(self) -> u16 {
        u16::from_le_bytes(self.offset.map(i8::cast_unsigned)) ^ 0x8080
    }

    /// The far end, given the near one.
    #[inline]
    pub fn end(self, from: TilePos) -> TilePos {
        from + TilePos::from_array(self.offset.map(i32::from))
    }
}

#[derive(Clone, Debug)]
pub struct Nodes {
    /// The tiles that end a scan for neighbours: the walls and the nodes.
    pub stops: Walls,
    slots: Vec<Node>,
    count: usize,
    /// The first vacant slot of each square.
    vacant_heads: Vec<Slot>,
    edges: Vec<Edge>,
    block_heads: Vec<Slot>,
    blocks_across: usize,
    block_bits: u32,
}

impl Nodes {
    /// Nodes on `tiles`, stored in that order, and all their edges.
    pub fn new(walls: &Walls, tiles: &[TilePos], parallelism: Parallelism) -> Self {
        let small_blocks = (walls.width() * walls.height()) as usize >> (2 * (BLOCK_BITS - 1));
        let block_bits = BLOCK_BITS - u32::from(small_blocks <= tiles.len() + SPARE_BLOCKS);
        let blocks = |tiles: i32| (tiles as usize).div_ceil(1 << block_bits);
        let mut nodes = Self {
            stops: walls.clone(),
            slots: Vec::with_capacity(with_room_for_doors(tiles.len())),
            count: 0,
            vacant_heads: vec![
                NONE;
                ((walls.size() >> SQUARE_BITS) + 1).element_product() as usize
            ],
            edges: Vec::with_capacity(USUAL_DEGREE * tiles.len()),
            block_heads: vec![NONE; blocks(walls.width()) * blocks(walls.height())],
            blocks_across: blocks(walls.width()),
            block_bits,
        };
        for (slot, &tile) in (0..).zip(tiles) {
            nodes.slots.push(Node::VACANT);
            nodes.place(slot, tile);
        }
        nodes.link_all(walls, parallelism);
        nodes
    }

    /// Finds all the edges, a round of batches at a time so that few are ever held twice.
    fn link_all(&mut self, walls: &Walls, parallelism: Parallelism) {
        let count = self.slots.len();
        for round in (0..count).step_by(ROUND) {
            let slots = round..count.min(round + ROUND);
            let batches: Vec<_> = self.slots[slots.clone()].chunks(BATCH).collect();
            let found =
                parallelism.map(batches.len(), |index| self.edges_of(walls, batches[index]));
            for (batch, (degrees, edges)) in self.slots[slots].chunks_mut(BATCH).zip(found) {
                let mut first = self.edges.len() as u32;
                for (node, degree) in batch.iter_mut().zip(degrees) {
                    (node.first_edge, node.degree, node.edge_room) = (first, degree, degree);
                    first += u32::from(degree);
                }
                self.edges.extend(edges);
            }
        }
        let total = self.edges.len();
        self.edges.reserve_exact(with_room_for_doors(total) - total);
        self.edges.shrink_to(with_room_for_doors(total));
    }

    /// How many edges each of these nodes has, and the edges.
    fn edges_of(&self, walls: &Walls, batch: &[Node]) -> (Vec<u8>, Vec<Edge>) {
        let mut edges = Vec::new();
        let degree = |node: &Node| {
            let first = edges.len();
            self.find_edges(walls, node.tile(), &mut edges);
            (edges.len() - first) as u8
        };
        (batch.iter().map(degree).collect(), edges)
    }

    /// Appends the edges that the walls and nodes give a tile: at most one for each side of each
    /// row in reach, which a `u8` counts.
    pub fn find_edges(&self, walls: &Walls, from: TilePos, out: &mut Vec<Edge>) {
        scan_all(walls, &self.stops, from, |to| {
            out.extend(self.at(to).map(|slot| Edge::new(from, to, slot)));
        });
    }

    /// One more than the highest slot.
    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Every node, with its slot.
    pub fn iter(&self) -> impl Iterator<Item = (Slot, &Node)> {
        (0..)
            .zip(&self.slots)
            .filter(|(_, node)| node.region != NONE)
    }

    /// The node on a tile of the map.
    #[inline]
    pub fn at(&self, tile: TilePos) -> Option<Slot> {
        let mut slot = self.block_heads[self.block(tile)];
        while self.slots.get(slot as usize)?.key != key(tile) {
            slot = self[slot].next;
        }
        Some(slot)
    }

    #[inline]
    pub fn edges(&self, slot: Slot) -> &[Edge] {
        let node = &self[slot];
        &self.edges[node.first_edge as usize..][..node.degree.into()]
    }

    pub fn edges_mut(&mut self, slot: Slot) -> &mut [Edge] {
        let node = self[slot];
        &mut self.edges[node.first_edge as usize..][..node.degree.into()]
    }

    /// Asks for a node's edges, and for the nodes stored next to it, ahead of their use.
    #[inline(always)]
    pub fn prefetch_near(&self, slot: Slot) {
        warm(&self.slots, slot as usize, NEAR_SLOTS);
        warm(&self.edges, self[slot].first_edge as usize, 8);
    }

    /// Asks for the nodes round a tile of the map ahead of their use.
    #[inline]
    pub fn prefetch_block(&self, tile: TilePos) {
        let head = self.block_heads[self.block(tile)];
        if head != NONE {
            warm(&self.slots, head as usize, 3 * NEAR_SLOTS);
        }
    }

    /// Puts a node with no edges and no region on a tile.
    pub fn add(&mut self, tile: TilePos) -> Slot {
        let square = self.square(tile);
        if self.vacant_heads[square] == NONE {
            for _ in 0..SPARE_SLOTS {
                let slot = self.slots.len() as Slot;
                let next = std::mem::replace(&mut self.vacant_heads[square], slot);
                let (first_edge, edge_room) = (self.add_room(SPARE_EDGES), SPARE_EDGES);
                self.slots.push(Node {
                    next,
                    first_edge,
                    edge_room,
                    ..Node::VACANT
                });
            }
        }
        let slot = self.vacant_heads[square];
        self.vacant_heads[square] = self[slot].next;
        self.place(slot, tile);
        slot
    }

    fn place(&mut self, slot: Slot, tile: TilePos) {
        let block = self.block(tile);
        self[slot].next = std::mem::replace(&mut self.block_heads[block], slot);
        self[slot].key = key(tile);
        self.stops.set(tile, true);
        self.count += 1;
    }

    /// Takes a node off its tile. The caller mends the stops and its neighbours' edges.
    pub fn remove(&mut self, slot: Slot) {
        let (tile, next) = (self[slot].tile(), self[slot].next);
        let block = self.block(tile);
        let mut before = self.block_heads[block];
        if before == slot {
            self.block_heads[block] = next;
        } else {
            while self[before].next != slot {
                before = self[before].next;
            }
            self[before].next = next;
        }
        self.count -= 1;
    }

    /// Frees the slot of a node that has been removed, and has left its area.
    pub fn vacate(&mut self, slot: Slot) {
        let square = self.square(self[slot].tile());
        self[slot].next = std::mem::replace(&mut self.vacant_heads[square], slot);
        (self[slot].degree, self[slot].has_goal) = (0, false);
    }

    /// Replaces a node's edges. A slot's room grows to a power of two, which bounds the space abandoned.
    pub fn set_edges(&mut self, slot: Slot, edges: &[Edge]) {
        let degree = edges.len() as u8;
        if degree > self[slot].edge_room {
            let room = degree.checked_next_power_of_two().unwrap_or(u8::MAX);
            (self[slot].first_edge, self[slot].edge_room) = (self.add_room(room), room);
        }
        self[slot].degree = degree;
        self.edges_mut(slot).copy_from_slice(edges);
    }

    /// Makes room for more edges, and says where.
    fn add_room(&mut self, edges: u8) -> u32 {
        let first = self.edges.len();
        (self.edges).resize(first + usize::from(edges), Edge::default());
        first as u32
    }

    fn square(&self, tile: TilePos) -> usize {
        let across = (self.stops.width() >> SQUARE_BITS) + 1;
        (tile >> SQUARE_BITS).dot(TilePos::new(1, across)) as usize
    }

    #[inline]
    fn block(&self, tile: TilePos) -> usize {
        let block = tile.as_uvec2() >> self.block_bits;
        block.y as usize * self.blocks_across + block.x as usize
    }
}

/// A capacity that spares the first doors a copy of the whole array.
pub fn with_room_for_doors(length: usize) -> usize {
    length + length / 8 + 256
}

impl Index<Slot> for Nodes {
    type Output = Node;

    #[inline]
    fn index(&self, slot: Slot) -> &Node {
        &self.slots[slot as usize]
    }
}

impl IndexMut<Slot> for Nodes {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Node {
        &mut self.slots[slot as usize]
    }
}
