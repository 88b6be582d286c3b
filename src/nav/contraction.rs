//! The graph without its dead ends and corridors, for measuring distances to every node.
//!
//! A node with one or two edges is reached only through its neighbours, so its distance follows from
//! theirs. Taking such nodes out, and joining the neighbours, leaves a few hundredths of a maze.

use fixedbitset::FixedBitSet;

use super::nodes::{NONE, Nodes, Slot};
use super::queue::Queue;

/// No two edges are joined into a longer one than this, which the queue's ring must span.
const LONGEST_ARC: u32 = 4_000;
/// The fewest nodes that a search expands before it empties and refills its queue.
const RESTART_AFTER: usize = 8_192;

/// One direction of an edge, or of a corridor of them.
#[derive(Clone, Copy)]
pub struct Arc {
    pub to: u32,
    pub length: u32,
}

/// A node that was taken out, and the ways out of it at that time, which lead to slots. In a dead
/// end the two are the same.
pub struct Removed {
    pub slot: Slot,
    pub exits: [Arc; 2],
}

pub struct Contraction {
    /// The nodes that are left, in order. Arcs lead to places in this list.
    pub kept: Vec<Slot>,
    /// The rest, each before the nodes that its exits lead to.
    pub removed: Vec<Removed>,
    /// Where each node's arcs start, and how many it has.
    spans: Vec<(u32, u32)>,
    arcs: Vec<Arc>,
}

impl Contraction {
    /// Contracts a new graph, but for the slots in `keep`, of which each area must have one.
    /// Lengths are in units of two to the power `shift`, with each edge rounded down.
    pub fn new(nodes: &Nodes, keep: &FixedBitSet, shift: u32) -> Self {
        let slots = 0..nodes.slot_count() as Slot;
        let mut this = Self {
            kept: Vec::new(),
            removed: Vec::new(),
            spans: Vec::with_capacity(slots.len()),
            arcs: Vec::with_capacity(slots.clone().map(|slot| nodes.edges(slot).len()).sum()),
        };
        for edges in slots.clone().map(|slot| nodes.edges(slot)) {
            this.spans
                .push((this.arcs.len() as u32, edges.len() as u32));
            this.arcs.extend(edges.iter().map(|edge| Arc {
                to: edge.to,
                length: edge.cost() >> shift,
            }));
        }
        for mut slot in slots.clone() {
            while !keep[slot as usize]
                && let Some(neighbour) = this.remove(slot)
            {
                slot = neighbour;
            }
        }
        let is_kept = |&slot: &Slot| keep[slot as usize] || !this.arcs_of(slot).is_empty();
        this.kept = slots.filter(is_kept).collect();
        this.pack();
        this
    }

    /// The distance of each kept node from the nearest of the sources, which are kept slots.
    pub fn distances_from(&self, sources: &[Slot]) -> Vec<u32> {
        let mut distances = vec![u32::MAX; self.kept.len()];
        let (mut queue, mut frontier, mut expanded) = (Queue::default(), Vec::new(), 0);
        for source in sources {
            let node = self.kept.partition_point(|slot| slot < source);
            distances[node] = 0;
            queue.push(0, node as u32, 0);
        }
        while let Some((node, walked)) = queue.pop(u32::MAX) {
            if walked > distances[node as usize] {
                continue;
            }
            for arc in self.arcs_of(node) {
                let distance = walked + arc.length;
                if distance < distances[arc.to as usize] {
                    distances[arc.to as usize] = distance;
                    queue.push(distance, arc.to, distance);
                }
            }
            // A queue keeps every entry until it restarts, which would be megabytes a thread.
            expanded += 1;
            if expanded > RESTART_AFTER + 8 * frontier.len() {
                frontier.clear();
                frontier.extend(std::iter::from_fn(|| queue.pop(u32::MAX)));
                queue.restart(walked);
                for &(node, distance) in &frontier {
                    queue.push(distance, node, distance);
                }
                expanded = 0;
            }
        }
        distances
    }

    /// Takes a node out if it can, and gives a neighbour, which may now be fit to go too.
    fn remove(&mut self, slot: Slot) -> Option<Slot> {
        let [a, b] = match *self.arcs_of(slot) {
            [only] => [only; 2],
            [a, b] if a.length + b.length <= LONGEST_ARC => [a, b],
            _ => return None,
        };
        for (near, far) in [(a, b), (b, a)] {
            let back = self.arcs_of(near.to).iter().position(|arc| arc.to == slot);
            let (Some(back), (first, count)) = (back, &mut self.spans[near.to as usize]) else {
                continue;
            };
            self.arcs[*first as usize + back] = if near.to == far.to {
                *count -= 1;
                self.arcs[(*first + *count) as usize]
            } else {
                let length = near.length + far.length;
                Arc { length, ..far }
            };
        }
        self.spans[slot as usize].1 = 0;
        self.removed.push(Removed {
            slot,
            exits: [a, b],
        });
        Some(a.to)
    }

    /// Moves the kept nodes and their arcs together, and numbers them by their new places.
    fn pack(&mut self) {
        let mut places = vec![NONE; self.spans.len()];
        for (place, &slot) in (0..).zip(&self.kept) {
            places[slot as usize] = place;
        }
        let mut packed = 0;
        for (place, &slot) in self.kept.iter().enumerate() {
            let (first, count) = self.spans[slot as usize];
            self.spans[place] = (packed, count);
            for index in first..first + count {
                let arc = self.arcs[index as usize];
                let to = places[arc.to as usize];
                self.arcs[packed as usize] = Arc { to, ..arc };
                packed += 1;
            }
        }
    }

    #[inline]
    fn arcs_of(&self, node: u32) -> &[Arc] {
        let (first, count) = self.spans[node as usize];
        &self.arcs[first as usize..][..count as usize]
    }
}
