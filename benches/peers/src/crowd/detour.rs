//! DetourCrowd, in a child process that times its own updates. `detour.cpp` has the protocol.

use std::io::{BufRead, BufReader, BufWriter, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use glam::{DVec2, Vec2};
use hordekeep::{Kind, World};

use super::{Crowd, NEIGHBOURHOOD, TICK_SECONDS};

/// Recast's convex polygons, as the number and the place of each corner.
pub type Mesh = Vec<Vec<(usize, Vec2)>>;

pub struct Detour {
    child: Child,
    requests: BufWriter<ChildStdin>,
    answers: BufReader<ChildStdout>,
}

impl Detour {
    pub fn start(world: &World, starts: &[Vec2]) -> Result<(Self, Mesh)> {
        let mut command = Command::new(env!("DETOUR_DRIVER"));
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.context("cannot start the DetourCrowd driver")?;
        let mut detour = Self {
            requests: BufWriter::new(child.stdin.take().expect("it is piped")),
            answers: BufReader::new(child.stdout.take().expect("it is piped")),
            child,
        };
        detour.describe(world, starts)?;
        let (numbers, mut mesh) = (detour.answer()?, Mesh::new());
        let mut rest = &numbers[..];
        while let [count, corners @ ..] = rest {
            let polygon;
            (polygon, rest) = corners.split_at(3 * *count as usize);
            let corner = |&[number, x, y]: &[f64; 3]| (number as usize, DVec2::new(x, y).as_vec2());
            mesh.push(polygon.as_chunks().0.iter().map(corner).collect());
        }
        Ok((detour, mesh))
    }

    fn describe(&mut self, world: &World, starts: &[Vec2]) -> std::io::Result<()> {
        let (
            Kind {
                radius, walk_speed, ..
            },
            [width, height],
        ) = (Kind::skeleton(), world.map_size());
        writeln!(
            self.requests,
            "{width} {height} {radius} {walk_speed} {NEIGHBOURHOOD}"
        )?;
        for y in 0..height as i32 {
            let row = (0..width as i32).map(|x| if world.is_wall(x, y) { '#' } else { '.' });
            writeln!(self.requests, "{}", row.collect::<String>())?;
        }
        writeln!(self.requests, "{}", starts.len())?;
        starts
            .iter()
            .try_for_each(|at| writeln!(self.requests, "{} {}", at.x, at.y))
    }

    fn answer(&mut self) -> Result<Vec<f64>> {
        self.requests.flush()?;
        let mut line = String::new();
        ensure!(
            self.answers.read_line(&mut line)? > 0,
            "the DetourCrowd driver ended early"
        );
        Ok(line
            .split_whitespace()
            .map(str::parse)
            .collect::<Result<_, _>>()?)
    }
}

impl Crowd for Detour {
    fn send(&mut self, agent: usize, route: &[Vec2]) -> Result<()> {
        let goal = route.last().context("an empty route")?;
        Ok(writeln!(self.requests, "g {agent} {} {}", goal.x, goal.y)?)
    }

    fn step(&mut self, places: &mut [Vec2]) -> Result<Duration> {
        writeln!(self.requests, "s {TICK_SECONDS}")?;
        let numbers = self.answer()?;
        ensure!(
            numbers.len() == 1 + 2 * places.len(),
            "DetourCrowd lost an agent"
        );
        for (place, at) in places.iter_mut().zip(numbers[1..].as_chunks::<2>().0) {
            *place = DVec2::from(*at).as_vec2();
        }
        Ok(Duration::from_nanos(numbers[0] as u64))
    }
}

impl Drop for Detour {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
