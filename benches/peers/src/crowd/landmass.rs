//! landmass, on the mesh that Recast built for DetourCrowd.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::Vec2;
use hordekeep::Kind;
use landmass::{
    Agent, AgentId, Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh,
    Transform, XY,
};

use super::detour::Mesh;
use super::{Crowd, NEIGHBOURHOOD, TICK_SECONDS};

/// In tiles.
const ISLAND_SIDE: f32 = 64.0;

pub struct Landmass {
    archipelago: Archipelago<XY>,
    agents: Vec<AgentId>,
}

impl Landmass {
    pub fn new(mesh: &Mesh, starts: &[Vec2]) -> Result<Self> {
        let Kind {
            radius, walk_speed, ..
        } = Kind::skeleton();
        let mut options = ArchipelagoOptions::from_agent_radius(radius);
        options.neighbourhood = NEIGHBOURHOOD;
        // It moves nobody back on to the mesh, so one that is pushed off must still find it.
        options.point_sample_distance = 2.0 * radius;
        let mut archipelago = Archipelago::new(options);
        for part in islands(mesh) {
            let part = Arc::new(convert(&part).validate()?);
            archipelago.add_island(Island::new(Transform::default(), part));
        }
        let agent = |at: &Vec2| {
            Agent::create(
                at.to_array().into(),
                Default::default(),
                radius,
                walk_speed,
                walk_speed,
            )
        };
        let agents = starts
            .iter()
            .map(|at| archipelago.add_agent(agent(at)))
            .collect();
        Ok(Self {
            archipelago,
            agents,
        })
    }
}

/// It finds each agent by trying every polygon of an island, so several small ones are quicker.
fn islands(mesh: &Mesh) -> impl Iterator<Item = Mesh> {
    let mut islands = BTreeMap::<_, Mesh>::new();
    for polygon in mesh {
        let block = (polygon[0].1 / ISLAND_SIDE).as_ivec2().to_array();
        islands.entry(block).or_default().push(polygon.clone());
    }
    islands.into_values()
}

fn convert(mesh: &Mesh) -> NavigationMesh<XY> {
    let (mut vertices, mut indices) = (Vec::new(), BTreeMap::new());
    let mut index = |(number, at): &(usize, Vec2)| {
        *indices.entry(*number).or_insert_with(|| {
            vertices.push(at.to_array().into());
            vertices.len() - 1
        })
    };
    // The two libraries wind their polygons opposite ways.
    let reversed = |corners: &Vec<_>| corners.iter().rev().map(&mut index).collect();
    let polygons = mesh.iter().map(reversed).collect();
    NavigationMesh {
        vertices,
        polygons,
        polygon_type_indices: vec![0; mesh.len()],
        height_mesh: None,
    }
}

impl Crowd for Landmass {
    fn send(&mut self, agent: usize, route: &[Vec2]) -> Result<()> {
        let agent = self.archipelago.get_agent_mut(self.agents[agent]);
        agent.context("no such agent")?.current_target =
            route.last().map(|goal| goal.to_array().into());
        Ok(())
    }

    fn step(&mut self, places: &mut [Vec2]) -> Result<Duration> {
        let start = Instant::now();
        self.archipelago.update(TICK_SECONDS);
        for (id, place) in self.agents.iter().zip(places) {
            let agent = self
                .archipelago
                .get_agent_mut(*id)
                .context("no such agent")?;
            agent.velocity = *agent.get_desired_velocity();
            agent.position += agent.velocity * TICK_SECONDS;
            *place = agent.position.to_array().into();
        }
        Ok(start.elapsed())
    }
}
