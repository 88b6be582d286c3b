//! Routes on Moving AI maps: the waypoint graph, A* over tiles, and jump point search.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::{IVec2, Vec2};
use grid_pathfinding::PathingGrid;
use grid_util::grid::ValueGrid;
use hordekeep::internals::bench::{Contest, Facts, Race, Rung, facts, timed};
use hordekeep::internals::{ScenQuery, read_scen};
use hordekeep::{Config, Level, World};

/// Of each file, evenly spaced: A* over tiles takes minutes over a whole one.
const MOST_QUERIES: usize = 250;
/// The costs of a straight and of a diagonal step, whose ratio is the root of 2 to five places.
const STEP_COSTS: [u32; 2] = [408, 577];

type Routes = Vec<Option<Vec<Vec2>>>;

/// One for each `NAME.map` of the folder that has a `NAME.map.scen`.
pub fn contests(folder: &Path) -> Result<Vec<Contest>> {
    let entries = fs::read_dir(folder).with_context(|| folder.display().to_string())?;
    let mut maps: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    maps.retain(|map| map.with_added_extension("scen").is_file());
    maps.sort();
    ensure!(
        !maps.is_empty(),
        "{}: no NAME.map has a NAME.map.scen beside it",
        folder.display()
    );
    maps.iter().map(|map| contest(map)).collect()
}

fn contest(map: &Path) -> Result<Contest> {
    let mut all = read_scen(map.with_added_extension("scen"))?;
    all.retain(|query| query.optimal_length > 0.0);
    ensure!(!all.is_empty(), "{}: no query has a length", map.display());
    let queries: Vec<_> = all
        .iter()
        .copied()
        .step_by(all.len().div_ceil(MOST_QUERIES))
        .collect();
    let count = queries.len();

    let level = Level::load(map)?;
    let is_wall = |x: usize, y: usize| level.is_wall(x as i32, y as i32);
    // From the bare walls, so that placing the waypoints counts too.
    let build = || {
        let level = Level::from_fn(level.width(), level.height(), is_wall)?;
        World::with_execution(level, Config::default(), Rung::Simd.execution())
    };
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let (world, our_ms) = quickest(|| one_thread.install(build));
    let world = world?;
    let (grid, grid_ms) = quickest(|| Grid::of(&world));
    let (jumps, jumps_ms) = quickest(|| jump_grid(&level));

    let centre = |tile: [i32; 2]| IVec2::from(tile).as_vec2() + 0.5;
    let ends = || {
        queries
            .iter()
            .map(|query| (centre(query.start), centre(query.goal)))
    };
    let ours = || world.routes(ends()).unwrap_or_default();
    let over_tiles = || queries.iter().map(|query| grid.route(query)).collect();
    let jumping = || {
        queries
            .iter()
            .map(|query| jump_route(&jumps, query))
            .collect()
    };
    let mut race = Race::default();
    race.enter_job("hordekeep", count, ours, |routes| {
        judge(&queries, &routes, our_ms)
    });
    race.enter_job("pathfinding", count, over_tiles, |routes| {
        judge(&queries, &routes, grid_ms)
    });
    race.enter_job("grid_pathfinding", count, jumping, |routes| {
        judge(&queries, &routes, jumps_ms)
    });
    let name = map.file_stem().unwrap_or_default().to_string_lossy();
    let job = facts([
        ("queries", count as f64),
        ("queries_in_file", all.len() as f64),
    ]);
    race.run(&name, job, 3..=15, 2)
}

/// A value, and the least of the milliseconds that it took to build several times.
fn quickest<T>(build: impl Fn() -> T) -> (T, f64) {
    const BUILDS: usize = 5;
    let builds = (0..BUILDS).map(|_| timed(&build));
    let (time, value) = builds.min_by_key(|it| it.0).expect("it was built");
    (value, time.as_secs_f64() * 1e3)
}

/// Requires every route to join its query's tiles, and sets its length against the published one.
fn judge(queries: &[ScenQuery], routes: &Routes, setup_ms: f64) -> Result<Facts> {
    let mut ratios = 0.0;
    for (index, query) in queries.iter().enumerate() {
        let route = routes
            .get(index)
            .and_then(Option::as_deref)
            .unwrap_or_default();
        let ends = [route.first(), route.last()].map(|end| end.map(|at| at.as_ivec2().to_array()));
        ensure!(
            ends == [Some(query.start), Some(query.goal)],
            "no route for line {}",
            query.line
        );
        let length: f32 = route.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        ratios += f64::from(length) / query.optimal_length;
    }
    Ok(facts([
        ("length_ratio", ratios / queries.len() as f64),
        ("setup_ms", setup_ms),
    ]))
}

fn jump_grid(level: &Level) -> PathingGrid {
    let mut grid = PathingGrid::new(level.width(), level.height(), true);
    grid.improved_pruning = false;
    for y in 0..level.height() as i32 {
        for x in (0..level.width() as i32).filter(|x| !level.is_wall(*x, y)) {
            grid.set(x, y, false);
        }
    }
    grid.initialize();
    grid.generate_components();
    grid
}

/// Its jump points only, as listing every tile would cost it more.
fn jump_route(grid: &PathingGrid, query: &ScenQuery) -> Option<Vec<Vec2>> {
    let [start, goal] = [query.start, query.goal].map(|[x, y]| grid_util::point::Point::new(x, y));
    let points = grid.get_waypoints_single_goal(start, goal, false)?;
    Some(
        points
            .iter()
            .map(|at| Vec2::new(at.x as f32, at.y as f32))
            .collect(),
    )
}

/// A byte a tile, with a border of wall.
pub struct Grid {
    stride: i32,
    walls: Vec<bool>,
}

impl Grid {
    pub fn of(world: &World) -> Self {
        let [width, height] = world.map_size().map(|side| side as i32);
        let row = |y| (-1..=width).map(move |x| world.is_wall(x, y));
        Self {
            stride: width + 2,
            walls: (-1..=height).flat_map(row).collect(),
        }
    }

    pub fn is_wall(&self, tile: IVec2) -> bool {
        self.walls[((tile.y + 1) * self.stride + tile.x + 1) as usize]
    }

    /// Eight directions and no corner cut, as the published lengths have it.
    fn route(&self, query: &ScenQuery) -> Option<Vec<Vec2>> {
        const WAYS: [[i32; 2]; 8] = [
            [1, 0],
            [-1, 0],
            [0, 1],
            [0, -1],
            [1, 1],
            [1, -1],
            [-1, 1],
            [-1, -1],
        ];
        let (goal, [straight, diagonal]) = (IVec2::from(query.goal), STEP_COSTS);
        let steps = |&at: &IVec2| {
            WAYS.into_iter().filter_map(move |[x, y]| {
                let passed = [[x, y], [x, 0], [0, y]].map(|way| at + IVec2::from(way));
                let cost = if x != 0 && y != 0 { diagonal } else { straight };
                (!passed.iter().any(|tile| self.is_wall(*tile))).then_some((passed[0], cost))
            })
        };
        let octile = |at: &IVec2| {
            let span = (*at - goal).abs().as_uvec2();
            span.max_element() * straight + span.min_element() * (diagonal - straight)
        };
        let found =
            pathfinding::prelude::astar(&query.start.into(), steps, octile, |at| *at == goal);
        Some(found?.0.into_iter().map(IVec2::as_vec2).collect())
    }
}
