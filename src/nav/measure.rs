//! Places the landmarks, and measures each node's distance to them.
//!
//! Most of a maze is dead ends. A node in one is as far from every landmark as the dead end's mouth
//! is, plus the way there. So the dead ends are pruned, and the searches cover only the rest.

use std::sync::Mutex;

use fixedbitset::FixedBitSet;

use super::areas::Areas;
use super::landmarks::{COUNT, Distances, Landmarks};
use super::nodes::{NONE, Nodes, Slot, with_room_for_doors};
use super::queue::Queue;
use super::tile_of;
use crate::base::Parallelism;
use crate::grid::Tile;

/// The longest walk that the unit of distance should suit. Few routes are that long, so it may be
/// more than the 32,767 units that a bound can reach.
const LONGEST_WALK: u32 = 40_000;
/// With a unit any coarser, short edges would count for nothing.
const MAX_SHIFT: u32 = 3;
/// The fewest nodes that a search expands before it empties and refills its queue.
const RESTART_AFTER: usize = 8_192;

/// A node in a dead end, its neighbour on the way out, and the cost of the edge between them.
struct Pruned {
    slot: Slot,
    exit: Slot,
    cost: u32,
}

/// The landmarks of a new graph, spread round the rim of each area.
pub fn landmarks(nodes: &Nodes, areas: &Areas, parallelism: Parallelism) -> Landmarks {
    let sites = sites(nodes, areas, parallelism);
    let dead_ends = prune(nodes, &sites);
    // A search never enters a node that it seems to have reached at no cost.
    let mut unreached = vec![u32::MAX; nodes.slot_count()];
    for pruned in &dead_ends {
        unreached[pruned.slot as usize] = 0;
    }
    let measure = |landmark: usize, shift| dijkstra(nodes, &sites[landmark], &unreached, shift);
    let longest = measure(0, 0).into_iter().max().unwrap_or(0);
    let shifts = (0..MAX_SHIFT).take_while(|shift| longest >> shift > LONGEST_WALK);
    let shift = shifts.count() as u32;

    let mut distances = Vec::with_capacity(with_room_for_doors(nodes.slot_count()));
    distances.resize(nodes.slot_count(), Distances::default());
    let table = Mutex::new(&mut distances);
    parallelism.map(COUNT, |landmark| {
        let costs = measure(landmark, shift);
        let mut table = table.lock().expect("no other task panicked");
        for (distances, cost) in table.iter_mut().zip(costs).filter(|(_, cost)| *cost > 0) {
            distances.0[landmark] = cost as i16;
        }
    });
    for Pruned { slot, exit, cost } in dead_ends.into_iter().rev() {
        let further = |distance: i16| distance.wrapping_add((cost >> shift) as i16);
        distances[slot as usize].0 = distances[exit as usize].0.map(further);
    }
    Landmarks::new(distances, shift)
}

/// For each landmark, its node in each area: the nearest to its place on the rim of the area's box.
fn sites(nodes: &Nodes, areas: &Areas, parallelism: Parallelism) -> Vec<Vec<Slot>> {
    let (mut box_by_label, mut boxes) = (vec![NONE; areas.label_count()], Vec::new());
    let mut keys_and_boxes = Vec::with_capacity(nodes.slot_count());
    for (slot, node) in nodes.iter() {
        let index = &mut box_by_label[areas.of(nodes, slot) as usize];
        if *index == NONE {
            *index = boxes.len() as u32;
            boxes.push((Tile::MAX, Tile::MIN));
        }
        let (min, max) = &mut boxes[*index as usize];
        (*min, *max) = (min.min(node.tile()), max.max(node.tile()));
        keys_and_boxes.push((node.key, *index));
    }
    parallelism.map(COUNT, |landmark| {
        let unfilled = |&corners| (rim_place(corners, landmark), i32::MAX, NONE);
        let mut nearest: Vec<_> = boxes.iter().map(unfilled).collect();
        for (slot, &(key, index)) in (0..).zip(&keys_and_boxes) {
            let (place, least, site) = &mut nearest[index as usize];
            let distance = tile_of(key).distance_squared(*place);
            if distance < *least {
                (*least, *site) = (distance, slot);
            }
        }
        nearest.iter().map(|&(.., site)| site).collect()
    })
}

/// Where a landmark belongs, going clockwise round a box from its top left corner.
fn rim_place((min, max): (Tile, Tile), landmark: usize) -> Tile {
    const STEPS: i32 = COUNT as i32 / 4;
    let step = landmark as i32 % STEPS;
    let sides = [
        [step, 0],
        [STEPS, step],
        [STEPS - step, STEPS],
        [0, STEPS - step],
    ];
    min + (max - min) * Tile::from(sides[landmark / STEPS as usize]) / STEPS
}

/// The nodes in dead ends that hold no landmark. Each comes before its neighbour on the way out.
fn prune(nodes: &Nodes, sites: &[Vec<Slot>]) -> Vec<Pruned> {
    let slots = 0..nodes.slot_count() as Slot;
    let mut is_site = FixedBitSet::with_capacity(slots.len());
    is_site.extend(sites.iter().flatten().map(|&site| site as usize));
    let mut degrees: Vec<_> = (slots.clone().map(|slot| nodes.edges(slot).len() as u8)).collect();
    let mut pruned = Vec::new();
    for mut slot in slots {
        while degrees[slot as usize] == 1
            && !is_site[slot as usize]
            && let Some(edge) =
                (nodes.edges(slot).iter()).find(|edge| degrees[edge.to as usize] > 0)
        {
            let (exit, cost) = (edge.to, edge.cost());
            pruned.push(Pruned { slot, exit, cost });
            degrees[slot as usize] = 0;
            degrees[exit as usize] -= 1;
            slot = exit;
        }
    }
    pruned
}

/// By slot, the cost from the nearest source, in units of two to the power `shift`.
fn dijkstra(nodes: &Nodes, sources: &[Slot], unreached: &[u32], shift: u32) -> Vec<u32> {
    let mut costs = unreached.to_vec();
    let (mut queue, mut frontier, mut expanded) = (Queue::default(), Vec::new(), 0);
    for &source in sources {
        costs[source as usize] = 0;
        queue.push(0, source, 0);
    }
    while let Some((slot, walked)) = queue.pop(u32::MAX) {
        if walked > costs[slot as usize] {
            continue;
        }
        for edge in nodes.edges(slot) {
            let cost = walked + (edge.cost() >> shift);
            if cost < costs[edge.to as usize] {
                costs[edge.to as usize] = cost;
                queue.push(cost, edge.to, cost);
            }
        }
        // A queue keeps every entry until it restarts, which here would be megabytes a thread.
        expanded += 1;
        if expanded > RESTART_AFTER + 8 * frontier.len() {
            frontier.clear();
            frontier.extend(std::iter::from_fn(|| queue.pop(u32::MAX)));
            queue.restart(walked);
            frontier
                .iter()
                .for_each(|&(slot, cost)| queue.push(cost, slot, cost));
            expanded = 0;
        }
    }
    costs
}
