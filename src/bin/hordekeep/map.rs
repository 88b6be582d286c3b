//! `hordekeep map`.

use anyhow::Result;
use hordekeep::Level;
use hordekeep::internals::{Graph, Point, inspect, key};
use serde::Serialize;

use crate::args::WorldArgs;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// Print the rows, the waypoint graph and the rooms as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldArgs,
}

#[derive(Serialize)]
struct Map<'a> {
    width: usize,
    height: usize,
    rows: Vec<String>,
    waypoints: Vec<[f64; 2]>,
    edges: Vec<(u32, u32)>,
    /// The waypoints that monsters patrol between.
    goals: Vec<[f64; 2]>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    rooms: &'a [[i32; 4]],
}

pub fn main(args: &Args) -> Result<()> {
    let level = args.world.scenario("horde")?.level()?;
    output::tell_remarks(level.notes(), level.warnings());
    if !args.json {
        return output::print(rows(&level).join("\n") + "\n");
    }
    let (walls, goals, rooms) = inspect::level_parts(&level);
    let graph = Graph::without_landmarks(walls, goals.to_vec());
    let (waypoints, edges) = with_goals(&graph);
    let in_tiles = |points: &[Point]| points.iter().map(|point| point.to_dvec2().into()).collect();
    output::print_json(&Map {
        width: level.width(),
        height: level.height(),
        rows: rows(&level),
        waypoints: in_tiles(&waypoints),
        edges,
        goals: in_tiles(goals),
        rooms,
    })
}

fn rows(level: &Level) -> Vec<String> {
    let tile = |x, y| {
        if level.is_wall(x as i32, y as i32) {
            '#'
        } else {
            '.'
        }
    };
    let row = |y| (0..level.width()).map(|x| tile(x, y)).collect();
    (0..level.height()).map(row).collect()
}

/// The nodes and edges. A goal off its tile's centre is one more node, joined to that centre.
fn with_goals(graph: &Graph) -> (Vec<Point>, Vec<(u32, u32)>) {
    let (tiles, mut edges) = (graph.nodes(), graph.edges());
    let mut points: Vec<Point> = tiles.iter().copied().map(Point::centre).collect();
    for &goal in graph.goals() {
        let node = tiles.binary_search_by_key(&key(goal.tile()), |tile| key(*tile));
        if let Some(node) = node.ok().filter(|node| points[*node] != goal) {
            edges.push((node as u32, points.len() as u32));
            points.push(goal);
        }
    }
    (points, edges)
}
