//! `hordekeep map`.

use anyhow::Result;
use hordekeep::{Config, Level, World};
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

/// Two indices into the nodes, the lower first.
type Edge = (usize, usize);

#[derive(Serialize)]
struct Map {
    width: usize,
    height: usize,
    rows: Vec<String>,
    /// The nodes of the graph.
    waypoints: Vec<[f64; 2]>,
    edges: Vec<Edge>,
    /// The waypoints that monsters patrol between.
    goals: Vec<[f64; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rooms: Vec<[i32; 4]>,
}

pub fn main(args: &Args) -> Result<()> {
    let level = args.world.scenario("horde")?.level()?;
    output::tell_remarks(level.notes(), level.warnings());
    if !args.json {
        return output::print(rows(&level).join("\n") + "\n");
    }
    let (rows, rooms) = (rows(&level), level.rooms().to_vec());
    let world = World::new(level, Config::default())?;
    let ([width, height], (waypoints, edges)) = (world.map_size(), graph(&world));
    output::print_json(&Map {
        width,
        height,
        rows,
        waypoints,
        edges,
        goals: world.waypoints().collect(),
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

/// The nodes, row by row, and the edges. A goal off its tile's centre is one more node, joined to
/// that centre.
fn graph(world: &World) -> (Vec<[f64; 2]>, Vec<Edge>) {
    let [width, height] = world.map_size().map(|side| side as i32);
    let tiles = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
    let (tiles, neighbours): (Vec<_>, Vec<_>) = tiles
        .filter_map(|[x, y]| Some(([x, y], world.graph_neighbours(x, y)?)))
        .unzip();
    let node_at = |[x, y]: [i32; 2]| tiles.binary_search_by_key(&[y, x], |&[x, y]| [y, x]).ok();
    let mut edges = Vec::new();
    for (node, ends) in neighbours.into_iter().enumerate() {
        let later = ends
            .into_iter()
            .filter_map(node_at)
            .filter(|end| *end > node);
        edges.extend(later.map(|end| (node, end)));
    }
    edges.sort_unstable();

    let centre = |tile: &[i32; 2]| tile.map(|side| f64::from(side) + 0.5);
    let mut points: Vec<_> = tiles.iter().map(centre).collect();
    for goal in world.waypoints() {
        let node = node_at(goal.map(|side| side as i32));
        if let Some(node) = node.filter(|node| points[*node] != goal) {
            edges.push((node, points.len()));
            points.push(goal);
        }
    }
    (points, edges)
}
