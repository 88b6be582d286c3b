//! `patrol` beside other crowds: the same level, starting places, bodies and kind of goal.

mod detour;
mod dodgy;
mod landmass;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use glam::Vec2;
use hordekeep::internals::bench::{Contest, Race, Rung, Turn, facts, ns_each, sized, timed_step};
use hordekeep::internals::{Point, Random, Search, inspect};
use hordekeep::{Kind, Simulation, TICKS_PER_SECOND, World};

const TICK_SECONDS: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// How far the peers look for neighbours, in tiles. Their defaults look further, and cost more.
const NEIGHBOURHOOD: f32 = 1.2;
/// One DetourCrowd numbers its grid's entries in 16 bits, four to an agent.
const MOST_AGENTS: usize = 16_000;

trait Crowd {
    /// Gives an agent a goal, at the end of a route that it may follow if it finds none itself.
    fn send(&mut self, agent: usize, route: &[Vec2]) -> Result<()>;
    /// Runs a tick, writes where the agents are, and gives the time of the tick alone.
    fn step(&mut self, places: &mut [Vec2]) -> Result<Duration>;
}

pub fn contest(monsters: &str) -> Result<Contest> {
    let scenario = sized("patrol", monsters)?;
    let ours = Simulation::new(&scenario, Rung::Simd.execution())?;
    let (world, warmup) = (ours.world().clone(), scenario.warmup());
    let starts: Vec<Vec2> = places_in(&world).collect();
    ensure!(
        (1..=MOST_AGENTS).contains(&starts.len()),
        "DetourCrowd takes 1 to {MOST_AGENTS} agents"
    );
    let (detour, mesh) = detour::Detour::start(&world, &starts)?;
    let landmass = landmass::Landmass::new(&mesh, &starts)?;
    let dodgy = dodgy::Dodgy::new(&world, &starts);
    // The slower a crowd, the fewer ticks in its turn. landmass finds all its routes at once.
    let crowds: [(&str, Box<dyn Crowd>, u32, u32); 4] = [
        ("hordekeep", Box::new(ours), warmup, 80),
        ("DetourCrowd", Box::new(detour), warmup, 15),
        ("landmass", Box::new(landmass), 10, 4),
        ("dodgy_2d", Box::new(dodgy), warmup, 30),
    ];
    let mut race = Race::default();
    for (name, crowd, warmup, ticks) in crowds {
        let mut patrol = Patrol {
            world: &world,
            crowd,
            places: starts.clone(),
            goals: if name == "hordekeep" {
                Vec::new()
            } else {
                starts.clone()
            },
            random: Random::keyed([3]),
        };
        (0..warmup).try_for_each(|_| patrol.step().map(drop))?;
        race.enter(name, move || {
            let (ns, mut facts) = patrol.turn(ticks)?;
            facts.insert("warmup".into(), warmup.into());
            Ok((ns, facts))
        });
    }
    let job = facts([
        ("agents", starts.len() as f64),
        ("floor_tiles", world.floor_tiles() as f64),
        ("walk_speed", Kind::skeleton().walk_speed.into()),
        ("neighbourhood", NEIGHBOURHOOD.into()),
    ]);
    race.run("crowd", job, 7..=7, 0)
}

/// Keeps a crowd supplied with goals, untimed, and watches what it does.
struct Patrol<'a> {
    world: &'a World,
    crowd: Box<dyn Crowd>,
    places: Vec<Vec2>,
    /// Empty for a crowd that picks its own.
    goals: Vec<Vec2>,
    random: Random,
}

impl Patrol<'_> {
    fn turn(&mut self, ticks: u32) -> Result<Turn> {
        let before = self.places.clone();
        let time = (0..ticks).map(|_| self.step()).sum::<Result<Duration>>()?;
        let agents = before.len() as f64;
        let walked = before
            .iter()
            .zip(&self.places)
            .map(|(a, b)| f64::from(a.distance(*b)));
        let speed = walked.sum::<f64>() / agents / f64::from(ticks as f32 * TICK_SECONDS);
        ensure!(speed > 0.5, "it did not walk: {speed:.2} tiles a second");
        let in_wall = |at: &&Vec2| self.world.is_wall(at.x.floor() as i32, at.y.floor() as i32);
        let in_walls = self.places.iter().filter(in_wall).count() as f64 / agents;
        let facts = facts([
            ("speed", speed),
            ("in_walls", in_walls),
            ("ticks", ticks.into()),
        ]);
        Ok((ns_each(time / ticks, before.len()), facts))
    }

    fn step(&mut self) -> Result<Duration> {
        let (walls, graph) = inspect::terrain(self.world);
        let (range, mut search) = (Kind::skeleton().patrol_range, Search::default());
        let mut arrived = Vec::new();
        for (agent, (goal, at)) in self.goals.iter_mut().zip(&self.places).enumerate() {
            if at.distance(*goal) <= 1.0 {
                let from = Point::from_tiles(goal.as_dvec2().into())?;
                let next = graph.random_goal(walls, from, range, &mut self.random, &mut search);
                let from = std::mem::replace(goal, next.unwrap_or(from).to_vec2());
                arrived.push((agent, (from, *goal)));
            }
        }
        let routes = self.world.routes(arrived.iter().map(|(_, ends)| *ends))?;
        for ((agent, _), route) in arrived.iter().zip(routes) {
            self.crowd
                .send(*agent, &route.context("a goal cannot be reached")?)?;
        }
        self.crowd.step(&mut self.places)
    }
}

impl Crowd for Simulation {
    fn send(&mut self, _: usize, _: &[Vec2]) -> Result<()> {
        anyhow::bail!("monsters pick their own goals")
    }

    fn step(&mut self, places: &mut [Vec2]) -> Result<Duration> {
        let time = timed_step(self)?;
        places
            .iter_mut()
            .zip(places_in(self.world()))
            .for_each(|(place, at)| *place = at);
        Ok(time)
    }
}

/// In the order of spawning.
fn places_in(world: &World) -> impl Iterator<Item = Vec2> {
    let mut ids = world.monsters().ids().to_vec();
    ids.sort_unstable();
    (ids.into_iter()).filter_map(|id| Some(world.monster(id)?.position))
}
