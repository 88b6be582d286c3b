//! A workload as data, and how it becomes a simulation.

use std::fmt;

use anyhow::{Context, Result};
use hordekeep::internals::Random;
use hordekeep::{Execution, Scenario, Simulation, World};

/// A scenario, and what a game does to it that a scenario cannot say briefly.
#[derive(Default)]
pub struct Workload {
    /// Lines of a scenario file, with dotted keys.
    pub keys: String,
    /// A level in plain text, unless the scenario makes its own.
    pub rows: Option<String>,
    pub armies: Vec<Army>,
    /// How many noises sound on each tick, at random places, and how loud they are.
    pub noises: (usize, f32),
    /// Whether a cell of a maze shuts on every other tick, and opens on the next.
    pub swings_a_door: bool,
    /// The ticks that it takes to settle, which are not timed.
    pub settles_in: u32,
}

/// Monsters in ranks that run north to south, wherever there is floor.
pub struct Army {
    /// Dealt out in turn.
    pub kinds: Vec<String>,
    pub count: usize,
    /// The north end of the front rank.
    pub corner: [f32; 2],
    pub rank_length: usize,
    /// Tiles between neighbours.
    pub spacing: f32,
    pub faces_east: bool,
}

impl Workload {
    pub fn with(mut self, keys: impl AsRef<str>) -> Self {
        self.keys.extend([keys.as_ref(), "\n"]);
        self
    }

    pub fn on(self, rows: String) -> Self {
        let rows = Some(rows);
        Self { rows, ..self }
    }

    pub fn and(mut self, army: Army) -> Self {
        self.armies.push(army);
        self
    }

    pub fn settling(self, settles_in: u32) -> Self {
        Self { settles_in, ..self }
    }

    pub fn scenario(&self) -> Result<Scenario> {
        let map = (self.rows.as_ref()).map(|rows| format!("map.rows = '''\n{rows}'''"));
        let text = self.keys.clone() + &map.unwrap_or_default();
        Ok(Scenario::parse("cliff.toml", &text)?)
    }

    pub fn start(&self, execution: Execution) -> Result<Simulation> {
        let mut simulation = Simulation::new(&self.scenario()?, execution)?;
        for army in &self.armies {
            army.spawn(simulation.world_mut())?;
        }
        Ok(simulation)
    }

    /// Does the game's part before a tick.
    pub fn play(&self, world: &mut World) -> Result<()> {
        let (tick, size) = (u64::from(world.tick()), world.map_size());
        let (mut random, (noises, loudness)) = (Random::keyed([2, tick]), self.noises);
        for _ in 0..noises {
            let at = size.map(|side| random.below(side as u32) as f32 + 0.5);
            world.make_noise(at, loudness)?;
        }
        if self.swings_a_door {
            let mut random = Random::keyed([3, tick / 2]);
            let [x, y] = size.map(|side| 2 * random.below(side as u32 / 2) as i32 + 1);
            world.set_wall(x, y, tick % 2 == 0)?;
        }
        Ok(())
    }
}

/// The scenario's keys, and the rest in comments. The level is left out.
impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.keys)?;
        for Army { count, corner, .. } in &self.armies {
            writeln!(f, "# {count} of one faction, in ranks from {corner:?}")?;
        }
        match self.noises {
            (0, _) => Ok(()),
            (count, loudness) => writeln!(f, "# Noises a tick: {count}, of loudness {loudness}"),
        }
    }
}

impl Army {
    /// Spawns as many as fit before the edge of the map.
    fn spawn(&self, world: &mut World) -> Result<()> {
        let (facing, rearward) = match self.faces_east {
            true => (0.0, -self.spacing),
            false => (180.0, self.spacing),
        };
        let ([x, y], width) = (self.corner, world.map_size()[0] as f32);
        let place = |index: usize| {
            let [rank, file] = [index / self.rank_length, index % self.rank_length];
            [x + rank as f32 * rearward, y + file as f32 * self.spacing]
        };
        let on_map = (0..)
            .map(place)
            .take_while(|at| (0.0..width).contains(&at[0]));
        let on_floor = on_map.filter(|&[x, y]| !world.is_wall(x as i32, y as i32));
        let places: Vec<_> = on_floor.take(self.count).collect();
        for (at, name) in places.into_iter().zip(self.kinds.iter().cycle()) {
            world.spawn(world.kind_id(name).context("no such kind")?, at, facing)?;
        }
        Ok(())
    }
}
