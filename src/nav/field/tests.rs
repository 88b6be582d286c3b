//! The field against Dijkstra's algorithm over tiles, and against itself when it is stored.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::*;
use crate::base::{Handle, Random};
use crate::grid::{Ground, Point, TILE, TerrainId, Terrains, Tiles};

/// Small, so that a small map needs a far flood that takes many ticks.
const BUDGET: u32 = 60;

/// Noise of some density, on a map whose sides are seldom a whole number of pages.
fn random_walls(random: &mut Random) -> Walls {
    let [width, height] = [(); 2].map(|()| random.between(2, 70) as usize);
    let percent = [0, 3, 15, 30][random.below(4) as usize];
    let is_wall = |tile| random.below(100) < percent && tile != TilePos::ZERO;
    Walls::from_fn(width, height, is_wall).unwrap()
}

fn any_tile(walls: &Walls, random: &mut Random) -> TilePos {
    let [x, y] = [walls.width(), walls.height()].map(|side| random.below(side as u32) as i32);
    TilePos::new(x, y)
}

fn any_floor(walls: &Walls, random: &mut Random) -> TilePos {
    let index = random.below(walls.floor_tiles() as u32);
    walls.floor().nth(index as usize).unwrap()
}

/// The shortest walks in tiles, by eight steps that cut no corner.
fn dijkstra(walls: &Walls, sources: &[TilePos]) -> HashMap<TilePos, f32> {
    let mut walks = HashMap::new();
    let mut open: BinaryHeap<_> =
        (sources.iter().map(|tile| Reverse((0, tile.to_array())))).collect();
    while let Some(Reverse((cost, tile))) = open.pop() {
        let tile = TilePos::from(tile);
        if walks.contains_key(&tile) {
            continue;
        }
        walks.insert(tile, cost as f32 / 1000.0);
        for step in (0..9).map(|index| TilePos::new(index % 3, index / 3) - 1) {
            if walls.box_is_floor(tile, tile + step) {
                let length = [0, 1000, 1414][step.length_squared() as usize];
                open.push(Reverse((cost + length, (tile + step).to_array())));
            }
        }
    }
    walks
}

/// The speeds of the terrains that a trial may have beside floor. The last can be broken.
const SPEEDS: [f32; 5] = [0.1, 0.4, 1.5, 2.0, 1.0];

/// Players, and no other goal.
struct Players<'a>(&'a [TilePos]);

impl Quarry for Players<'_> {
    fn list_players(&self, players: &mut Vec<Source>) {
        let who = |slot| Handle::new(slot as u64, slot);
        let source = |(slot, &cell)| Source {
            who: who(slot),
            cell,
        };
        players.extend(self.0.iter().enumerate().map(source));
    }

    fn has_news(&self, _: &Survey) -> bool {
        false
    }

    fn complete(&mut self, _: &mut Survey) {}
}

fn player_of(way: Way) -> Source {
    match way.goal {
        Goal::Player(source) => source,
        other => panic!("{other:?}"),
    }
}

/// A map and its costs.
#[derive(Clone)]
struct Land {
    tiles: Tiles,
    costs: Costs,
}

impl Land {
    fn going(&self) -> Going<'_> {
        Going {
            cells: &self.tiles.walls,
            plain: &self.tiles.walls,
            terrains: &self.tiles.terrains,
            costs: &self.costs,
        }
    }

    /// Gives the tile's grade before and after.
    fn set(&mut self, tile: TilePos, to: TerrainId) -> [Grade; 2] {
        let was = self.going().grade(tile);
        self.tiles.set(tile, to);
        [was, self.going().grade(tile)]
    }

    /// Gives it terrains, and paints a fifth of it with them.
    fn vary(&mut self, random: &mut Random) {
        let (mut speeds, mut breaks) = ([1.0; _], [None; _]);
        speeds[Ground::ALL.len()..][..SPEEDS.len()].copy_from_slice(&SPEEDS);
        breaks[TerrainId::own(SPEEDS.len() - 1).index()] = Some(40.0);
        let likes = SPEEDS.map(|it| {
            if it == 1.0 {
                Ground::Wall
            } else {
                Ground::Floor
            }
        });
        self.tiles.redefine(likes.into_iter(), &[]);
        let stops = self.tiles.terrains.those(Ground::stops_bodies);
        self.costs = Costs::new(1, stops, &speeds, &breaks);
        for _ in 0..self.tiles.walls.floor_tiles() / 5 {
            let tile = any_tile(&self.tiles.walls, random);
            if tile != TilePos::ZERO {
                self.set(tile, self.any_terrain(random));
            }
        }
    }

    fn any_terrain(&self, random: &mut Random) -> TerrainId {
        match self.tiles.terrains == Terrains::default() || random.below(3) == 0 {
            true => TerrainId(random.below(2) as u8),
            false => TerrainId::own(random.below(SPEEDS.len() as u32) as usize),
        }
    }
}

/// A field with its map and its players.
#[derive(Clone)]
struct Trial {
    land: Land,
    field: Field,
    players: Vec<TilePos>,
    tick: u32,
}

impl Trial {
    fn new(walls: Walls, players: Vec<TilePos>, range: f32) -> Self {
        let (tiles, costs) = (walls.into(), Costs::default());
        Self {
            land: Land { tiles, costs },
            field: Field::new(range),
            players,
            tick: 0,
        }
    }

    fn random(seed: u64) -> (Self, Random) {
        let mut random = Random::keyed([seed]);
        let walls = random_walls(&mut random);
        let players = (0..random.between(1, 5)).map(|_| any_floor(&walls, &mut random));
        let players = players.collect();
        (Self::new(walls, players, f32::INFINITY), random)
    }

    /// Every other one has terrains.
    fn varied(seed: u64) -> (Self, Random) {
        let (mut trial, mut random) = Self::random(seed);
        if seed % 2 == 1 {
            trial.land.vary(&mut random);
        }
        (trial, random)
    }

    fn walls(&self) -> &Walls {
        &self.land.tiles.walls
    }

    fn step(&mut self, budget: u32) -> u32 {
        let (tick, pace, fields) = (0, budget, 1);
        self.take(Turn {
            tick,
            budget,
            pace,
            fields,
        })
    }

    fn take(&mut self, turn: Turn) -> u32 {
        self.tick += 1;
        let turn = Turn {
            tick: self.tick,
            ..turn
        };
        (self.field).advance(&self.land.going(), turn, &mut Players(&self.players))
    }

    fn set(&mut self, tile: TilePos, to: TerrainId) {
        let [was, is] = self.land.set(tile, to);
        self.field.note_change(tile, was, is);
    }

    fn flip(&mut self, tile: TilePos) {
        self.set(tile, TerrainId((!self.walls().is_wall(tile)).into()));
    }

    /// Players mostly walk. Now and then one jumps or leaves, a tile changes or a jam forms.
    fn stir(&mut self, random: &mut Random) {
        let (tile, who) = (any_tile(self.walls(), random), random.below(4) as usize);
        match (random.below(150), self.players.get_mut(who)) {
            (0, Some(player)) => *player = tile,
            (0, None) => self.players.push(tile),
            (1, Some(_)) => _ = self.players.pop(),
            (2..5, _) if tile != TilePos::ZERO => self.set(tile, self.land.any_terrain(random)),
            (5..15, _) => {
                let reports = 0..random.below(80);
                reports.for_each(|_| self.field.report_jam(&self.land.tiles.walls, tile));
            }
            (15..70, Some(player)) => *player += SIDES[random.below(4) as usize],
            _ => {}
        }
    }

    fn way(&self, tile: TilePos) -> Option<Way<'_>> {
        self.field.way(self.walls(), tile, f32::INFINITY)
    }

    fn answers(&self) -> Vec<Option<(u32, Goal)>> {
        let answer = |tile| self.way(tile).map(|way| (way.distance, way.goal));
        self.walls().floor().map(answer).collect()
    }

    /// Follows legs to their end. It gives the last tile and the length, and fails on a loop.
    fn follow(&self, from: TilePos, aisle: f32) -> (TilePos, f32) {
        let (mut at, mut length) = (Point::centre(from), 0.0);
        for _ in 0..self.walls().floor_tiles() {
            let way = self.way(at.tile()).expect("a way leads off the field");
            let radius = 0.3;
            let Some(leg) = way.leg(self.walls(), Runner { at, radius, aisle }) else {
                return (at.tile(), length);
            };
            let step = (leg.heading * leg.length * TILE as f32).as_ivec2();
            let next = Point::new(at.x + step.x, at.y + step.y);
            assert!(self.walls().box_is_floor(at.tile(), next.tile()));
            (at, length) = (next, length + leg.length);
        }
        panic!("the way from {from} is a loop");
    }
}

#[test]
fn distances_and_ways_are_near_the_shortest_and_sealed_tiles_have_none() {
    for seed in 0..60 {
        let (mut trial, mut random) = Trial::random(seed);
        trial.step(BUDGET);
        let walks = dijkstra(trial.walls(), &trial.players);
        let by_player: Vec<_> = (trial
            .players
            .iter()
            .map(|&tile| dijkstra(trial.walls(), &[tile])))
        .collect();
        for tile in trial.walls().floor() {
            let context = format!("seed {seed}, {tile}");
            assert_eq!(
                trial.way(tile).is_some(),
                walks.contains_key(&tile),
                "{context}"
            );
            let Some((way, &walk)) = trial.way(tile).zip(walks.get(&tile)) else {
                continue;
            };
            // The field measures at any angle and past corners, so it may find less.
            let distance = way.distance as f32 / STEP as f32;
            assert!(
                (0.7 * walk..=walk + 0.01).contains(&distance),
                "{context}: {distance} for {walk}"
            );
            assert!(
                by_player[player_of(way).who.slot()].contains_key(&tile),
                "{context}"
            );
            if random.below(8) == 0 {
                let (end, length) = trial.follow(tile, random.fraction() as f32);
                assert!(trial.players.contains(&end), "{context}");
                assert!(
                    length <= 1.15 * walk + 0.7,
                    "{context}: {length} for {walk}"
                );
            }
        }
    }
}

#[test]
fn in_the_open_the_front_is_round_and_each_tile_knows_its_nearest_player() {
    let players = vec![
        TilePos::new(30, 40),
        TilePos::new(90, 75),
        TilePos::new(100, 10),
    ];
    let mut trial = Trial::new(Walls::from_fn(120, 100, |_| false).unwrap(), players, 45.0);
    trial.step(BUDGET);
    for tile in trial.walls().floor() {
        let straight = |to: &TilePos| tile.as_vec2().distance(to.as_vec2());
        let nearest = trial.players.iter().map(straight).fold(f32::MAX, f32::min);
        for range in [7.0, 45.0] {
            let way = trial.field.way(trial.walls(), tile, range);
            assert!(way.is_some() || nearest > 0.95 * range, "{tile}");
            assert!(way.is_none() || nearest < 1.02 * range, "{tile}");
            assert!(
                way.is_none_or(|way| straight(&way.goal.cell()) <= 1.05 * nearest + 1.0),
                "{tile}"
            );
        }
    }
}

#[test]
fn a_flood_does_not_depend_on_how_it_is_cut_nor_on_tiles_that_change_meanwhile() {
    for seed in 0..40 {
        let (
            Trial {
                mut land, players, ..
            },
            mut random,
        ) = Trial::varied(seed);
        let mut survey = Survey::default();
        Players(&players).list_players(&mut survey.players);
        for _ in 0..random.below(60) {
            let (cell, goal) = (any_tile(&land.tiles.walls, &mut random), random.below(2));
            let (cell, distance) = (crate::nav::key(cell), random.below(400) as u16);
            survey.spots.push(Spot {
                cell,
                distance,
                goal,
            });
            survey.monsters.push(survey.players[0]);
        }
        let [mut whole, mut cut] = [(); 2].map(|()| Flood::default());
        whole.start(&land.going(), &survey, u32::MAX);
        whole.run(&land.going(), u32::MAX);
        cut.start(&land.going(), &survey, u32::MAX);
        let floor: Vec<_> = land.tiles.walls.floor().collect();
        while !cut.is_done() {
            let (tile, budget) = (any_tile(&land.tiles.walls, &mut random), random.below(40));
            let [was, is] = land.set(tile, land.any_terrain(&mut random));
            cut.note_change(tile, was, is);
            assert!(cut.run(&land.going(), budget) == budget || cut.is_done());
        }
        assert_eq!(cut.record().work, whole.record().work);
        assert!(
            floor
                .iter()
                .all(|&tile| cut.distance(tile) == whole.distance(tile))
        );
    }
}

#[test]
fn a_restored_field_goes_on_as_the_original_does_and_no_way_is_ever_a_loop() {
    let mut halfway = 0;
    for seed in 0..30 {
        let (mut trial, mut random) = Trial::varied(seed);
        let mut twin = trial.clone();
        for _ in 0..200 {
            twin.stir(&mut random.clone());
            trial.stir(&mut random);
            if random.below(10) == 0 {
                twin.field = Field::new(f32::INFINITY);
                (twin.field.restore(
                    &twin.land.going(),
                    trial.field.record(),
                    Parallelism::Serial,
                ))
                .unwrap();
                assert_eq!(twin.answers(), trial.answers(), "seed {seed}");
                halfway += usize::from(!trial.field.next.is_done());
            }
            let settled = trial.step(BUDGET);
            assert!(settled == twin.step(BUDGET) && settled <= BUDGET + HURRY);
            assert_eq!(twin.field.record(), trial.field.record(), "seed {seed}");
            let tile = any_floor(trial.walls(), &mut random);
            if trial.way(tile).is_some() {
                trial.follow(tile, random.fraction() as f32);
            }
        }
    }
    assert!(halfway > 100, "only {halfway} were stored in mid-flood");
}

/// Two halls of 200,000 tiles, one above the other, and the door between them at the far end.
fn halls() -> (Trial, TilePos) {
    let door = TilePos::new(990, 200);
    let walls = Walls::from_fn(1000, 401, |tile| tile.y == door.y && tile != door).unwrap();
    let mut trial = Trial::new(walls, vec![TilePos::new(10, 10)], f32::INFINITY);
    while trial.take(Turn::new(0, 0, 1, 1)) > 0 {}
    (trial, door)
}

#[test]
fn a_running_player_is_followed_at_once_nearby_and_within_two_floods_everywhere() {
    [100, 20_000].into_iter().for_each(follow_a_running_player);
}

fn follow_a_running_player(monsters: usize) {
    let (mut trial, _) = halls();
    let (turn, corner) = (Turn::new(0, monsters, 1, 1), TilePos::new(0, 400));
    let flood_ticks = (400_001_u32.div_ceil(turn.pace) * NEAR_PERIOD).div_ceil(NEAR_PERIOD - 1) + 1;
    let mut places = vec![trial.players[0]; (2 * flood_ticks + NEAR_PERIOD) as usize];
    for tick in 0..3 * flood_ticks {
        trial.players[0].x += i32::from(tick % 4 == 0);
        places.push(trial.players[0]);
        assert!(trial.take(turn) <= turn.budget);
        for (tile, ticks) in [
            (trial.players[0] + 20, NEAR_PERIOD),
            (corner, 2 * flood_ticks + NEAR_PERIOD),
        ] {
            let recent = &places[places.len() - ticks as usize..];
            assert!(
                recent.contains(&trial.way(tile).unwrap().goal.cell()),
                "{tick}"
            );
        }
    }
}

#[test]
fn a_door_or_a_jump_is_followed_everywhere_in_a_hurry_and_a_busy_door_starves_nothing() {
    let (mut trial, door) = halls();
    let (turn, corner) = (Turn::new(0, 0, 1, 1), TilePos::new(0, 400));
    let flood_ticks = 400_001_u32.div_ceil(HURRY);
    for is_open in [false, true] {
        trial.flip(door);
        (0..flood_ticks).for_each(|_| _ = trial.take(turn));
        assert_eq!(trial.way(corner).is_some(), is_open);
    }
    for place in [TilePos::new(500, 100), TilePos::new(100, 300)] {
        trial.players[0] = place;
        for _ in 0..2 * flood_ticks {
            trial.take(turn);
            trial.flip(TilePos::new(999, 0));
        }
        assert_eq!(trial.way(corner).unwrap().goal.cell(), place);
    }
}

#[test]
fn under_a_door_that_never_rests_the_work_settles_at_little_over_the_pace() {
    for (monsters, pace) in [(0, 1_024), (20_000, 6_024)] {
        let ((mut trial, _), turn) = (halls(), Turn::new(0, monsters, 1, 1));
        let work = (0..240).map(|_| {
            trial.flip(TilePos::new(999, 0));
            trial.take(turn)
        });
        let work = Vec::from_iter(work.skip(140));
        let (mean, most) = (work.iter().sum::<u32>() / 100, work.iter().max().unwrap());
        assert!((pace..pace * 2).contains(&mean), "{mean}");
        assert!(*most < turn.budget * 7 / 2, "{most}");
    }
}

#[test]
fn a_record_with_tiles_off_the_map_is_refused() {
    let (mut trial, _) = Trial::random(1);
    trial.step(BUDGET);
    fn change(cell: u32, was: Grade) -> record::Change {
        record::Change { cell, was }
    }
    fn patch(key: u32) -> jams::Patch {
        let cells = Default::default();
        jams::Patch { key, cells }
    }
    fn spot(cell: u32, goal: u32) -> Spot {
        let distance = 0;
        Spot {
            cell,
            distance,
            goal,
        }
    }
    let faults: [fn(&mut FieldRecord); 11] = [
        |record| record.floods[0].survey.players[0].cell.x = i32::MIN,
        |record| record.floods[0].survey.tiles = vec![u32::MAX],
        |record| record.floods[0].survey.spots = vec![spot(u32::MAX, 0)],
        |record| record.floods[0].survey.spots = vec![spot(0, 99)],
        |record| record.floods[0].survey.jams = vec![patch(1)],
        |record| record.floods[1].changes = vec![change(u32::MAX, 0)],
        |record| record.floods[1].changes = vec![change(0, 25)],
        |record| record.floods[2].changes = vec![change(0, 0); 2],
        |record| record.heat = vec![patch(8_000)],
        |record| record.hurried = 3,
        |record| record.spent = u32::MAX,
    ];
    for fault in faults {
        let mut record = trial.field.record();
        fault(&mut record);
        assert!(
            Field::new(9.0)
                .restore(&trial.land.going(), record, Parallelism::Serial)
                .is_err()
        );
    }
}

#[test]
fn a_batch_gives_each_runner_the_leg_that_it_would_find_alone() {
    let (mut legs, mut counts) = (Legs::default(), [0; 2]);
    for seed in 0..40 {
        let (mut trial, mut random) = Trial::varied(seed);
        for _ in 0..30 {
            trial.stir(&mut random);
            trial.step(BUDGET);
        }
        let runner = |_| {
            let TilePos { x, y } = any_floor(trial.walls(), &mut random) * TILE;
            Runner {
                at: Point::new(
                    x + random.between(0, TILE - 1),
                    y + random.between(0, TILE - 1),
                ),
                radius: 0.499 * random.fraction() as f32,
                aisle: random.fraction() as f32,
            }
        };
        let runners: Vec<_> = (0..61).map(runner).collect();
        for isa in crate::simd::Isa::wide() {
            legs.find(isa, &trial.field, trial.walls(), runners.iter().copied());
            for (index, &runner) in runners.iter().enumerate() {
                let way = trial.way(runner.at.tile());
                let way = way.filter(|way| way.flood.distance(way.tile).is_some());
                let alone = way.map(|way| way.leg(trial.walls(), runner));
                assert_eq!(legs.get(index), alone, "seed {seed}, {runner:?}");
                counts[usize::from(trial.field.near.distance(runner.at.tile()).is_some())] +=
                    usize::from(alone.flatten().is_some());
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
fn a_flood_from_very_many_goals_reaches_as_far_as_one_from_few() {
    const SIZE: [usize; 2] = [3_000, 3];
    let land = Trial::new(
        Walls::from_fn(SIZE[0], SIZE[1], |_| false).unwrap(),
        vec![],
        0.0,
    )
    .land;
    // All but the last stand at the left end. It stands among them, and has the highest number.
    let last = TilePos::new(9, 1);
    let floods = [2, 100_000].map(|count| {
        let cells = [vec![TilePos::new(0, 1); count - 1], vec![last]].concat();
        let (mut survey, mut flood) = (Survey::default(), Flood::default());
        Players(&cells).list_players(&mut survey.players);
        flood.start(&land.going(), &survey, u32::MAX);
        while flood.run(&land.going(), BUDGET) > 0 {}
        flood
    });
    for tile in land.tiles.walls.floor() {
        let [few, many] = floods.each_ref().map(|flood| {
            let way = Way::on(flood, tile).expect("every tile is in reach");
            (way.distance, way.goal.cell())
        });
        assert_eq!(few, many, "{tile}");
    }
}
