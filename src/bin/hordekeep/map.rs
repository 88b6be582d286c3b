//! `hordekeep map`.

use std::collections::BTreeMap;

use anyhow::Result;
use hordekeep::{Config, Level, Marker, Terrain, Tile, World};
use serde::Serialize;

use crate::args::WorldArgs;
use crate::measure::units::{counted, grouped};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// Print the rows, the areas, the markers, the waypoint graph and the rooms as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldArgs,
}

/// Two indices into the nodes, the lower first.
type Edge = (usize, usize);

#[derive(Serialize)]
struct Map<'a> {
    width: usize,
    height: usize,
    rows: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    terrains: Vec<Lettered<'a>>,
    /// How many separate areas the floor has.
    areas: usize,
    markers: Vec<Place>,
    /// The nodes of the graph.
    waypoints: Vec<[f64; 2]>,
    edges: Vec<Edge>,
    /// The waypoints that monsters patrol between.
    goals: Vec<[f64; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rooms: Vec<[i32; 4]>,
}

/// One of the scenario's own terrains, and what stands for it in the rows.
#[derive(Serialize)]
struct Lettered<'a> {
    letter: char,
    #[serde(flatten)]
    terrain: &'a Terrain,
}

#[derive(Serialize)]
struct Place {
    name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    class: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    layer: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    values: Vec<String>,
    x: f32,
    y: f32,
}

impl From<&Marker> for Place {
    fn from(marker: &Marker) -> Self {
        Self {
            name: marker.name.clone(),
            class: marker.class.clone(),
            layer: marker.layer.clone(),
            values: marker.values.clone(),
            x: marker.position.x,
            y: marker.position.y,
        }
    }
}

pub fn main(args: &Args) -> Result<()> {
    let scenario = args.world.scenario("horde")?;
    let (level, terrains) = (scenario.level()?, lettered(&scenario.config().terrains));
    let rows = rows(&level, &terrains);
    let areas = level.area_sizes();
    let mut notes = level.notes().to_vec();
    // A generated dungeon is always one area, and has no markers.
    if level.rooms().is_empty() {
        notes.push(describe_areas(&areas));
        notes.extend(describe_markers(level.markers()));
    }
    notes.extend(terrains.iter().map(|it| describe_terrain(it, &rows)));
    output::tell_remarks(&notes, level.warnings());
    if !args.json {
        return output::print(rows.join("\n") + "\n");
    }
    let rooms = level.rooms().to_vec();
    let markers = level.markers().iter().map(Place::from).collect();
    let mut config = Config::default();
    config.terrains.clone_from(&scenario.config().terrains);
    let world = World::new(level, config)?;
    let ([width, height], (waypoints, edges)) = (world.map_size(), graph(&world));
    output::print_json(&Map {
        width,
        height,
        rows,
        terrains,
        areas: areas.len(),
        markers,
        waypoints,
        edges,
        goals: world.exact_waypoints().collect(),
        rooms,
    })
}

/// Given their sizes, largest first.
fn describe_areas(areas: &[usize]) -> String {
    let (largest, floor) = (areas[0] as u64, areas.iter().sum::<usize>() as u64);
    let tiles = counted(floor, "tile");
    match areas.len() as u64 {
        1 => format!("floor: {tiles} in 1 area"),
        count => format!(
            "floor: {tiles} in {} separate areas, of which the largest has {}",
            grouped(count),
            grouped(largest)
        ),
    }
}

/// Counts them by name or, where that would be a long list, by class.
fn describe_markers(markers: &[Marker]) -> Option<String> {
    const MOST_LISTED: usize = 20;
    let mut counts = tally(markers, |it| {
        match it.class.is_empty() || it.class == it.name {
            true => format!("{:?}", it.name),
            false => format!("{:?} (class {:?})", it.name, it.class),
        }
    });
    if counts.len() > MOST_LISTED {
        counts = tally(markers, |it| match it.class.is_empty() {
            true => format!("{:?}", it.name),
            false => format!("{:?}", it.class),
        });
    }
    if counts.len() > MOST_LISTED {
        counts.splice(MOST_LISTED.., ["and more".into()]);
    }
    (!counts.is_empty()).then(|| {
        let counts = counts.join(", ");
        format!("markers: {counts}; `spawns` in a scenario's [map] makes them monsters and bots")
    })
}

fn tally(markers: &[Marker], label: impl Fn(&Marker) -> String) -> Vec<String> {
    let mut counts = BTreeMap::<String, u64>::new();
    for marker in markers {
        *counts.entry(label(marker)).or_default() += 1;
    }
    let counts = counts.into_iter();
    counts
        .map(|(label, count)| format!("{count} {label}"))
        .collect()
}

/// Gives each terrain its initial, in either case, or else the first letter that is free.
fn lettered(terrains: &[Terrain]) -> Vec<Lettered<'_>> {
    let mut all: Vec<Lettered> = Vec::new();
    for terrain in terrains {
        let initial = terrain.name.chars().find(char::is_ascii_alphabetic);
        let cases = initial.map(|it| [it.to_ascii_lowercase(), it.to_ascii_uppercase()]);
        let mut letters = cases.into_iter().flatten().chain('a'..='z');
        let free = letters.find(|letter| all.iter().all(|it| it.letter != *letter));
        let letter = free.expect("there are more letters than terrains");
        all.push(Lettered { letter, terrain });
    }
    all
}

fn describe_terrain(&Lettered { letter, terrain }: &Lettered, rows: &[String]) -> String {
    let tiles = rows.iter().map(|row| row.matches(letter).count() as u64);
    let like = format!("{:?}", terrain.like).to_lowercase();
    let (name, tiles) = (&terrain.name, counted(tiles.sum::<u64>(), "tile"));
    let speed = (terrain.speed != 1.0).then(|| format!(", speed {}", terrain.speed));
    format!(
        "'{letter}' is {name:?}: {tiles}, like {like}{}",
        speed.unwrap_or_default()
    )
}

fn rows(level: &Level, terrains: &[Lettered]) -> Vec<String> {
    let tile = |x, y| {
        let (x, y) = (x as i32, y as i32);
        let own = (terrains.iter()).find(|it| it.terrain.name == level.terrain(x, y));
        match (own, level.tile(x, y)) {
            (Some(own), _) => own.letter,
            (_, Tile::Floor) => '.',
            (_, Tile::Water) => '~',
            (_, Tile::Cover) => '%',
            _ => '#',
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
    for goal in world.exact_waypoints() {
        let node = node_at(goal.map(|side| side as i32));
        if let Some(node) = node.filter(|node| points[*node] != goal) {
            edges.push((node, points.len()));
            points.push(goal);
        }
    }
    (points, edges)
}
