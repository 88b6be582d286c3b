//! `kernel/swarm_field/SIDE`: the walk from every tile to the nearest player, by the field's flood
//! and by a plain Dijkstra's.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use anyhow::{Result, ensure};
use criterion::Throughput;
use glam::IVec2;
use hordekeep::internals::{SwarmFlood, Walls, inspect};
use hordekeep::{Execution, Scenario, Simulation};

use crate::subject::Subject;
use crate::{Group, kernel, lazily};

/// The costs of a step along an axis and of a diagonal one.
const COSTS: [u32; 2] = [70, 99];
const UNREACHED: u32 = u32::MAX;

struct Job {
    walls: Walls,
    players: Vec<IVec2>,
    flood: SwarmFlood,
    plain: Dijkstra,
    /// How many tiles have a way to a player.
    reached: u32,
}

pub fn both(group: &mut Group, subject: &Subject) {
    let workload = subject.or_built_in("siege");
    let mut job = lazily(|| Job::checked(&workload.scenario));
    group.throughput(Throughput::Elements(1));
    kernel(group, subject.id("swarm_field/dijkstra"), &mut job, |job| {
        job.plain.run(&job.walls, &job.players) == job.reached
    });
    kernel(group, subject.id("swarm_field/flood"), &mut job, |job| {
        job.flood.run(&job.walls, &job.players) == job.reached
    });
}

impl Job {
    /// The field measures at any angle, so a walk may be shorter than by eight steps. Along a
    /// staircase of walls it is shorter by a factor of the root of two.
    fn checked(scenario: &Scenario) -> Result<Self> {
        let simulation = Simulation::new(scenario, Execution::default())?;
        let (world, mut flood) = (simulation.world(), SwarmFlood::default());
        let (walls, mut plain) = (inspect::terrain(world).0.clone(), Dijkstra::default());
        let floor = |at: IVec2| IVec2::from(world.nearest_floor(at.x, at.y));
        let players: Vec<_> = (world.players().map(|(_, at)| floor(at.as_ivec2()))).collect();
        ensure!(!players.is_empty(), "the swarm field needs a player");
        let reached = plain.run(&walls, &players);
        flood.run(&walls, &players);
        for tile in walls.floor() {
            let (ours, cost) = (flood.distance(tile), plain.costs[index(&walls, tile)]);
            let walk = cost as f32 / COSTS[0] as f32;
            let is_near = |ours: f32| (0.7 * walk..=1.001 * walk).contains(&ours);
            ensure!(
                ours.map_or(cost == UNREACHED, is_near),
                "from {tile} the field finds {ours:?} tiles, and Dijkstra {walk}"
            );
        }
        Ok(Self {
            walls,
            players,
            flood,
            plain,
            reached,
        })
    }
}

/// A binary heap and a cost for each tile, with eight steps that cut no corner.
#[derive(Default)]
struct Dijkstra {
    costs: Vec<u32>,
    open: BinaryHeap<Reverse<(u32, [i32; 2])>>,
}

impl Dijkstra {
    fn run(&mut self, walls: &Walls, sources: &[IVec2]) -> u32 {
        self.costs.clear();
        (self.costs).resize((walls.width() * walls.height()) as usize, UNREACHED);
        sources.iter().for_each(|&tile| self.offer(walls, tile, 0));
        let mut reached = 0;
        while let Some(Reverse((cost, tile))) = self.open.pop() {
            let tile = IVec2::from(tile);
            if cost == self.costs[index(walls, tile)] {
                self.expand(walls, tile, cost);
                reached += 1;
            }
        }
        reached
    }

    fn expand(&mut self, walls: &Walls, tile: IVec2, cost: u32) {
        for step in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
            if walls.is_wall(tile + step) {
                continue;
            }
            self.offer(walls, tile + step, cost + COSTS[0]);
            let aside = tile + step.perp();
            if !walls.is_wall(aside) && !walls.is_wall(aside + step) {
                self.offer(walls, aside + step, cost + COSTS[1]);
            }
        }
    }

    fn offer(&mut self, walls: &Walls, tile: IVec2, cost: u32) {
        let known = &mut self.costs[index(walls, tile)];
        if cost < *known {
            *known = cost;
            self.open.push(Reverse((cost, tile.to_array())));
        }
    }
}

fn index(walls: &Walls, tile: IVec2) -> usize {
    (tile.y * walls.width() + tile.x) as usize
}
