//! dodgy_2d, which only avoids other agents. It is handed routes, and a grid to find neighbours in:
//! its own `Simulator` tests every pair.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use anyhow::Result;
use dodgy_2d::{Agent, AvoidanceOptions};
use glam::Vec2;
use hordekeep::{Kind, World};

use super::{Crowd, NEIGHBOURHOOD, TICK_SECONDS};

/// A corner of its route is passed from this near, in tiles.
const NEAR_A_CORNER: f32 = 0.5;
const OPTIONS: AvoidanceOptions = AvoidanceOptions {
    obstacle_margin: 0.0,
    time_horizon: 0.5,
    obstacle_time_horizon: 0.25,
};

pub struct Dodgy {
    agents: Vec<Agent>,
    /// What is left of each route, last corner first.
    routes: Vec<Vec<dodgy_2d::Vec2>>,
    speed: f32,
    /// Cells in a row of the grid, and in a column.
    size: [usize; 2],
    /// The first agent in each cell, and the next after each agent.
    heads: Vec<Option<u16>>,
    links: Vec<Option<u16>>,
}

impl Dodgy {
    pub fn new(world: &World, starts: &[Vec2]) -> Self {
        let kind = Kind::skeleton();
        let agent = |at: &Vec2| Agent {
            position: at.to_array().into(),
            velocity: dodgy_2d::Vec2::ZERO,
            radius: kind.radius,
            avoidance_responsibility: 1.0,
        };
        let size = world
            .map_size()
            .map(|side| (side as f32 / NEIGHBOURHOOD) as usize + 3);
        Self {
            agents: starts.iter().map(agent).collect(),
            routes: vec![Vec::new(); starts.len()],
            speed: kind.walk_speed,
            size,
            heads: vec![None; size[0] * size[1]],
            links: vec![None; starts.len()],
        }
    }

    /// Never one on the grid's edge.
    fn cell(&self, agent: &Agent) -> usize {
        let [x, y] = [0, 1].map(|axis| {
            ((agent.position[axis] / NEIGHBOURHOOD) as usize + 1).min(self.size[axis] - 2)
        });
        y * self.size[0] + x
    }

    fn velocities(&self) -> Vec<dodgy_2d::Vec2> {
        let mut near = Vec::new();
        let avoid = |(index, agent): (usize, &Agent)| {
            let (cell, row) = (self.cell(agent), self.size[0]);
            let cells = [cell - row, cell, cell + row]
                .into_iter()
                .flat_map(|cell| cell - 1..=cell + 1);
            let chain = |cell: usize| {
                std::iter::successors(self.heads[cell], |other| self.links[usize::from(*other)])
            };
            let others = cells
                .flat_map(chain)
                .map(usize::from)
                .filter(|other| *other != index);
            let is_near = |other: &&Agent| {
                other.position.distance_squared(agent.position) < NEIGHBOURHOOD.powi(2)
            };
            near.clear();
            near.extend(
                others
                    .map(|other| &self.agents[other])
                    .filter(is_near)
                    .map(Cow::Borrowed),
            );
            let aim = self.routes[index].last().unwrap_or(&agent.position);
            let wish = (*aim - agent.position).normalize_or_zero() * self.speed;
            agent.compute_avoiding_velocity(&near, &[], wish, self.speed, TICK_SECONDS, &OPTIONS)
        };
        self.agents.iter().enumerate().map(avoid).collect()
    }
}

impl Crowd for Dodgy {
    fn send(&mut self, agent: usize, route: &[Vec2]) -> Result<()> {
        self.routes[agent] = route[1..]
            .iter()
            .rev()
            .map(|at| at.to_array().into())
            .collect();
        Ok(())
    }

    fn step(&mut self, places: &mut [Vec2]) -> Result<Duration> {
        let start = Instant::now();
        self.heads.fill(None);
        for index in 0..self.agents.len() {
            let cell = self.cell(&self.agents[index]);
            self.links[index] = self.heads[cell].replace(index as u16);
        }
        for (index, velocity) in self.velocities().into_iter().enumerate() {
            let agent = &mut self.agents[index];
            agent.velocity = velocity;
            agent.position += velocity * TICK_SECONDS;
            self.routes[index].pop_if(|corner| corner.distance(agent.position) < NEAR_A_CORNER);
            places[index] = agent.position.to_array().into();
        }
        Ok(start.elapsed())
    }
}
