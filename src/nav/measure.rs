//! Places the landmarks, and measures each node's distance to them.

use std::ops::Range;
use std::sync::Mutex;

use fixedbitset::FixedBitSet;

use super::areas::Areas;
use super::contraction::{Arc, Contraction};
use super::landmarks::{COUNT, Distances, Landmarks};
use super::nodes::{NONE, Nodes, Slot, with_room_for_doors};
use super::queue::Queue;
use crate::base::Parallelism;
use crate::grid::TilePos;

/// The longest walk that the unit of distance should suit. Few routes are that long, so it may be
/// more than the 32,767 units that a bound can reach.
const LONGEST_WALK: u32 = 40_000;
/// With a unit any coarser, short edges would count for nothing.
const MAX_SHIFT: u32 = 3;
/// The most nodes in a [`Run`].
const RUN: usize = 64;

/// The landmarks of a new graph, spread round the rim of each area.
pub fn landmarks(nodes: &Nodes, areas: &Areas, parallelism: Parallelism) -> Landmarks {
    let sites = sites(nodes, areas, parallelism);
    let mut is_site = FixedBitSet::with_capacity(nodes.slot_count());
    is_site.extend(sites.iter().flatten().map(|&site| site as usize));
    // A maze shows its long walks at once, which spares it a contraction in the finest unit.
    let shift_for = |longest: u32| {
        let shifts = (0..MAX_SHIFT).take_while(|shift| longest >> shift > LONGEST_WALK);
        shifts.count() as u32
    };
    let mut shift = shift_for(first_walks(nodes, &sites[0]));
    let mut graph = Contraction::new(nodes, &is_site, shift, parallelism);
    if shift < MAX_SHIFT {
        let longest = graph.distances_from(&sites[0]).into_iter().max();
        let needed = shift_for(longest.unwrap_or(0) << shift);
        if needed > shift {
            drop(graph);
            shift = needed;
            graph = Contraction::new(nodes, &is_site, shift, parallelism);
        }
    }
    Landmarks::new(distances(nodes, &graph, &sites, parallelism), shift)
}

/// The longest walk from the sources within the small part of the graph that is nearest to them.
fn first_walks(nodes: &Nodes, sources: &[Slot]) -> u32 {
    let (mut queue, mut longest) = (Queue::default(), 0);
    let mut is_done = FixedBitSet::with_capacity(nodes.slot_count());
    sources.iter().for_each(|&source| queue.push(0, source, 0));
    for _ in 0..nodes.slot_count() / 16 {
        let Some((slot, walked)) = queue.pop(LONGEST_WALK << MAX_SHIFT) else {
            break;
        };
        if !is_done.put(slot as usize) {
            longest = walked;
            for edge in (nodes.edges(slot).iter()).filter(|edge| !is_done[edge.to as usize]) {
                queue.push(walked + edge.cost(), edge.to, walked + edge.cost());
            }
        }
    }
    longest
}

/// Each slot's distance to each landmark's sites, which the contraction has kept.
pub(super) fn distances(
    nodes: &Nodes,
    graph: &Contraction,
    sites: &[Vec<Slot>],
    parallelism: Parallelism,
) -> Vec<Distances> {
    let mut table = Vec::with_capacity(with_room_for_doors(nodes.slot_count()));
    parallelism.extend(&mut table, nodes.slot_count(), Distances::default());
    let shared = Mutex::new(&mut table);
    parallelism.map(COUNT, |landmark| {
        let distances = graph.distances_from(&sites[landmark]);
        let mut table = shared.lock().expect("no other task panicked");
        for (&slot, distance) in graph.kept.iter().zip(distances) {
            table[slot as usize].0[landmark] = distance as i16;
        }
    });
    let share = graph.parts.first().map_or(1, |part| part.slots.len());
    parallelism.for_each(
        table.chunks_mut(share).zip(&graph.parts),
        |(table, part)| {
            let first = part.slots.start;
            for &slot in part.removed.iter().rev() {
                table[(slot - first) as usize] = by_nearest_exit(table, first, part.exits(slot));
            }
        },
    );
    table
}

/// A node's distances, from those of its ways out. These are near each other, so their
/// differences are right even where the distances have wrapped round. The table begins at the slot `start`.
fn by_nearest_exit(table: &[Distances], start: Slot, exits: &[Arc]) -> Distances {
    let Some((first, others)) = exits.split_first() else {
        return Distances::default();
    };
    let mut nearest = table[(first.to - start) as usize];
    for distance in &mut nearest.0 {
        *distance = distance.wrapping_add(first.length as i16);
    }
    for exit in others {
        for (distance, far) in nearest
            .0
            .iter_mut()
            .zip(&table[(exit.to - start) as usize].0)
        {
            let gain = far.wrapping_add(exit.length as i16).wrapping_sub(*distance);
            *distance = distance.wrapping_add(gain.min(0));
        }
    }
    nearest
}

/// For each landmark, its node in each area: the nearest to its place on the rim of the area's box.
pub(super) fn sites(nodes: &Nodes, areas: &Areas, parallelism: Parallelism) -> Vec<Vec<Slot>> {
    let (mut box_by_label, mut boxes) = (vec![NONE; areas.label_count()], Vec::new());
    let mut runs: Vec<Run> = Vec::new();
    for (slot, node) in nodes.iter() {
        let (area, tile) = (
            &mut box_by_label[areas.of(nodes, slot) as usize],
            node.tile(),
        );
        if *area == NONE {
            *area = boxes.len() as u32;
            boxes.push((tile, tile));
        }
        let include =
            |(min, max): &mut (TilePos, TilePos)| (*min, *max) = (min.min(tile), max.max(tile));
        include(&mut boxes[*area as usize]);
        match runs.last_mut() {
            Some(run) if run.area == *area && run.slots.len() < RUN => {
                run.slots.end += 1;
                include(&mut run.corners);
            }
            _ => runs.push(Run {
                slots: slot..slot + 1,
                area: *area,
                corners: (tile, tile),
            }),
        }
    }
    parallelism.map(COUNT, |landmark| {
        let unfilled = |&corners| (rim_place(corners, landmark), i32::MAX, NONE);
        let mut nearest: Vec<_> = boxes.iter().map(unfilled).collect();
        // Runs that are far apart come first, so that a near one soon rules most others out.
        for run in runs.iter().step_by(RUN).chain(&runs) {
            let (place, least, site) = &mut nearest[run.area as usize];
            if place.distance_squared((*place).clamp(run.corners.0, run.corners.1)) <= *least {
                for slot in run.slots.clone() {
                    let distance = nodes[slot].tile().distance_squared(*place);
                    (*least, *site) = (*least, *site).min((distance, slot));
                }
            }
        }
        nearest.iter().map(|&(.., site)| site).collect()
    })
}

/// Nodes of one area that are stored together, and the box round them.
struct Run {
    slots: Range<Slot>,
    area: u32,
    corners: (TilePos, TilePos),
}

/// Where a landmark belongs, going clockwise round a box from its top left corner.
fn rim_place((min, max): (TilePos, TilePos), landmark: usize) -> TilePos {
    const STEPS: i32 = COUNT as i32 / 4;
    let step = landmark as i32 % STEPS;
    let sides = [
        [step, 0],
        [STEPS, step],
        [STEPS - step, STEPS],
        [0, STEPS - step],
    ];
    min + (max - min) * TilePos::from(sides[landmark / STEPS as usize]) / STEPS
}
