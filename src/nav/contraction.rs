//! The graph without its nodes of few edges, for measuring distances to every node.
//!
//! A node is reached only through its neighbours, so its distance follows from theirs. Taking it
//! out, and joining each pair of them, keeps all other distances. Little of a maze or a dungeon is left.
//! The slots are cut into parts, which are contracted side by side.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::nodes::{NONE, Nodes, Slot};
use super::queue::Queue;
use crate::base::Parallelism;

/// No two edges are joined into a longer one than this, which the queue's ring must span.
const LONGEST_ARC: u32 = 4_000;
/// The most edges of a node that is taken out, in each sweep. One with more would add arcs
/// that cost as much as its going saves.
const SWEEPS: [usize; 4] = [2, 3, 4, MOST_EXITS];
const MOST_EXITS: usize = 6;
/// The most parts. Each keeps the nodes along its borders, which lengthens every search.
const PARTS: usize = 8;
/// The fewest slots in a part. The tests' maps are small.
const SMALLEST_PART: usize = if cfg!(test) { 256 } else { 1 << 16 };
/// The fewest nodes that a search expands before it empties and refills its queue.
const RESTART_AFTER: usize = 8_192;

/// One direction of an edge, or of a corridor of them.
#[derive(Clone, Copy)]
pub struct Arc {
    pub to: u32,
    pub length: u32,
}

pub struct Contraction {
    /// The nodes that are left, in order.
    pub kept: Vec<Slot>,
    /// In order. All but the last have as many slots.
    pub parts: Vec<Part>,
    /// The arcs of the kept nodes, leading to places in `kept`, and where each node's start.
    kept_arcs: Vec<Arc>,
    kept_starts: Vec<u32>,
}

/// A run of slots, without some of the nodes whose edges all stay within it.
pub struct Part {
    pub slots: Range<Slot>,
    kept: Vec<Slot>,
    /// The rest, each before the nodes that its [`exits`](Self::exits) lead to.
    pub removed: Vec<Slot>,
    /// For each slot. The arcs of a node that has been taken out stay as they were then.
    spans: Vec<Span>,
    arcs: Vec<Arc>,
}

/// Where a node's arcs are.
#[derive(Clone, Copy)]
struct Span {
    first: u32,
    count: u16,
    room: u16,
}

impl Contraction {
    /// Contracts a new graph, but for the slots in `keep`, of which each area must have one.
    /// Lengths are in units of two to the power `shift`, with each edge rounded down.
    pub fn new(nodes: &Nodes, keep: &FixedBitSet, shift: u32, parallelism: Parallelism) -> Self {
        let count = nodes.slot_count();
        let share = count.div_ceil(PARTS).max(SMALLEST_PART);
        let parts = parallelism.map(count.div_ceil(share), |part| {
            let slots = (part * share) as Slot..count.min((part + 1) * share) as Slot;
            Part::new(nodes, slots, keep, shift)
        });
        let kept: Vec<_> = parts.iter().flat_map(|part| &part.kept).copied().collect();
        let mut places = vec![0; count];
        for (place, &slot) in (0..).zip(&kept) {
            places[slot as usize] = place;
        }
        let (mut kept_arcs, mut kept_starts) = (Vec::new(), vec![0]);
        for &slot in &kept {
            let arcs = parts[slot as usize / share].exits(slot).iter();
            kept_arcs.extend(arcs.map(|&arc| Arc {
                to: places[arc.to as usize],
                ..arc
            }));
            kept_starts.push(kept_arcs.len() as u32);
        }
        Self {
            kept,
            parts,
            kept_arcs,
            kept_starts,
        }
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

    #[inline]
    fn arcs_of(&self, node: u32) -> &[Arc] {
        let [first, end] = [node, node + 1].map(|node| self.kept_starts[node as usize]);
        &self.kept_arcs[first as usize..end as usize]
    }
}

impl Part {
    fn new(nodes: &Nodes, slots: Range<Slot>, keep: &FixedBitSet, shift: u32) -> Self {
        let edges: usize = slots.clone().map(|slot| nodes.edges(slot).len()).sum();
        let mut this = Self {
            slots: slots.clone(),
            kept: slots.clone().collect(),
            removed: Vec::new(),
            spans: Vec::with_capacity(slots.len()),
            // Growing it would hold two copies, and room that is never written costs nothing.
            arcs: Vec::with_capacity(4 * edges),
        };
        for edges in slots.map(|slot| nodes.edges(slot)) {
            let (first, count) = (this.arcs.len() as u32, edges.len() as u16);
            this.spans.push(Span {
                first,
                count,
                room: count,
            });
            this.arcs.extend(edges.iter().map(|edge| Arc {
                to: edge.to,
                length: edge.cost() >> shift,
            }));
        }
        for most in SWEEPS {
            let mut kept = std::mem::take(&mut this.kept);
            kept.retain(|&slot| keep[slot as usize] || !this.remove(slot, most));
            this.kept = kept;
        }
        this
    }

    /// The ways out of a node when it was taken out. They lead to slots.
    #[inline]
    pub fn exits(&self, slot: Slot) -> &[Arc] {
        let Span { first, count, .. } = self.spans[(slot - self.slots.start) as usize];
        &self.arcs[first as usize..][..count.into()]
    }

    /// Takes a node out, if it has no more than so many arcs and they can be joined.
    fn remove(&mut self, slot: Slot, most: usize) -> bool {
        let exits = self.exits(slot);
        let stays = |exit: &Arc| exit.length > LONGEST_ARC / 2 || !self.slots.contains(&exit.to);
        if exits.len() > most || exits.iter().any(stays) {
            return false;
        }
        let mut copy = [Arc {
            to: NONE,
            length: 0,
        }; MOST_EXITS];
        let copy = &mut copy[..exits.len()];
        copy.copy_from_slice(exits);
        for near in &*copy {
            self.bypass(near, slot, copy);
        }
        self.removed.push(slot);
        true
    }

    /// Replaces a neighbour's arc to `gone` with one to each of the other exits, unless it has a
    /// shorter one there already.
    fn bypass(&mut self, near: &Arc, gone: Slot, exits: &[Arc]) {
        let span = &mut self.spans[(near.to - self.slots.start) as usize];
        let own = &mut self.arcs[span.first as usize..][..span.count.into()];
        if let Some(back) = own.iter().position(|arc| arc.to == gone) {
            span.count -= 1;
            own[back] = own[usize::from(span.count)];
        }
        for far in exits.iter().filter(|far| far.to != near.to) {
            let length = near.length + far.length;
            let own = &mut self.arcs[span.first as usize..][..span.count.into()];
            if let Some(arc) = own.iter_mut().find(|arc| arc.to == far.to) {
                arc.length = arc.length.min(length);
                continue;
            }
            if span.count == span.room {
                span.move_to_end(&mut self.arcs);
            }
            self.arcs[span.first as usize + usize::from(span.count)] = Arc { length, ..*far };
            span.count += 1;
        }
    }
}

impl Span {
    /// Moves the arcs to where there is room for more.
    fn move_to_end(&mut self, arcs: &mut Vec<Arc>) {
        let (old, first) = (self.first as usize, arcs.len());
        arcs.extend_from_within(old..old + usize::from(self.count));
        (self.first, self.room) = (first as u32, self.room + self.room / 2 + 2);
        arcs.resize(
            first + usize::from(self.room),
            Arc {
                to: NONE,
                length: 0,
            },
        );
    }
}
