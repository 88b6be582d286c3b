//! Places the landmarks, and measures each node's distance to them.

use std::sync::Mutex;

use fixedbitset::FixedBitSet;

use super::areas::Areas;
use super::contraction::{Arc, Contraction};
use super::landmarks::{COUNT, Distances, Landmarks};
use super::nodes::{NONE, Nodes, Slot, with_room_for_doors};
use super::tile_of;
use crate::base::Parallelism;
use crate::grid::Tile;

/// The longest walk that the unit of distance should suit. Few routes are that long, so it may be
/// more than the 32,767 units that a bound can reach.
const LONGEST_WALK: u32 = 40_000;
/// With a unit any coarser, short edges would count for nothing.
const MAX_SHIFT: u32 = 3;

/// The landmarks of a new graph, spread round the rim of each area.
pub fn landmarks(nodes: &Nodes, areas: &Areas, parallelism: Parallelism) -> Landmarks {
    let sites = sites(nodes, areas, parallelism);
    let mut is_site = FixedBitSet::with_capacity(nodes.slot_count());
    is_site.extend(sites.iter().flatten().map(|&site| site as usize));
    let mut graph = Contraction::new(nodes, &is_site, 0);
    let longest = graph
        .distances_from(&sites[0])
        .into_iter()
        .max()
        .unwrap_or(0);
    let shifts = (0..MAX_SHIFT).take_while(|shift| longest >> shift > LONGEST_WALK);
    let shift = shifts.count() as u32;
    if shift > 0 {
        drop(graph);
        graph = Contraction::new(nodes, &is_site, shift);
    }
    Landmarks::new(distances(nodes, &graph, &sites, parallelism), shift)
}

/// Each slot's distance to each landmark's sites, which the contraction has kept.
pub(super) fn distances(
    nodes: &Nodes,
    graph: &Contraction,
    sites: &[Vec<Slot>],
    parallelism: Parallelism,
) -> Vec<Distances> {
    let mut table = Vec::with_capacity(with_room_for_doors(nodes.slot_count()));
    table.resize(nodes.slot_count(), Distances::default());
    let shared = Mutex::new(&mut table);
    parallelism.map(COUNT, |landmark| {
        let distances = graph.distances_from(&sites[landmark]);
        let mut table = shared.lock().expect("no other task panicked");
        for (&slot, distance) in graph.kept.iter().zip(distances) {
            table[slot as usize].0[landmark] = distance as i16;
        }
    });
    for &slot in graph.removed.iter().rev() {
        table[slot as usize] = by_nearest_exit(&table, graph.exits(slot));
    }
    table
}

/// A node's distances, from those of its ways out. These are near each other, so their
/// differences are right even where the distances have wrapped round.
fn by_nearest_exit(table: &[Distances], exits: &[Arc]) -> Distances {
    let by =
        |exit: &Arc| (table[exit.to as usize].0).map(|far| far.wrapping_add(exit.length as i16));
    let nearer = |a: [i16; COUNT], b: [i16; COUNT]| {
        std::array::from_fn(|i| a[i].wrapping_add(b[i].wrapping_sub(a[i]).min(0)))
    };
    Distances(exits.iter().map(by).reduce(nearer).unwrap_or_default())
}

/// For each landmark, its node in each area: the nearest to its place on the rim of the area's box.
pub(super) fn sites(nodes: &Nodes, areas: &Areas, parallelism: Parallelism) -> Vec<Vec<Slot>> {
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
