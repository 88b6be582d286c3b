//! A seeded level, with monsters and players such as a game might have.

use std::collections::HashSet;

use glam::{IVec2, Vec2};
use hordekeep::internals::Random;
use hordekeep::{Config, Kind, Level, MonsterId, Order, PlayerId, Terrain, Tile, World};

const KINDS: u32 = 3;

pub struct Stage {
    pub world: World,
    pub monsters: Vec<MonsterId>,
    players_move: bool,
    /// The command that each monster was given last, unless that released it.
    pub orders: Vec<Option<Order>>,
    pub last_command: Option<u32>,
    gives_commands: bool,
    strollers: Vec<Stroller>,
    random: Random,
}

/// A player who walks straight to a place nearby, waits a while, and walks on.
struct Stroller {
    id: PlayerId,
    at: Vec2,
    to: Vec2,
    /// Tiles a tick.
    speed: f32,
    /// The ticks that he will wait when he gets there.
    pause: i32,
}

fn number(random: &mut Random, low: f32, high: f32) -> f32 {
    low + (high - low) * random.fraction() as f32
}

/// A kind that a designer might make: nothing is at an extreme.
fn kind(random: &mut Random, index: u32) -> Kind {
    let base = [Kind::skeleton, Kind::skeleton, Kind::archer, Kind::imp][random.below(4) as usize];
    let mut kind = base().named(format!("kind {index}"));
    (kind.fov, kind.sight) = (
        number(random, 60.0, 400.0).min(360.0),
        number(random, 5.0, 14.0),
    );
    (kind.walk_speed, kind.run_speed) = (number(random, 1.0, 2.5), number(random, 2.5, 7.0));
    (kind.radius, kind.turn_rate) = (number(random, 0.15, 0.49), number(random, 180.0, 900.0));
    let wide = number(random, 0.5, 1.2);
    let mut one_in = |odds| random.below(odds) == 0;
    (kind.roams, kind.surround) = (!one_in(3), one_in(4));
    kind.returns = !kind.roams && one_in(2);
    if one_in(8) {
        kind.radius = wide;
    }
    if one_in(8) {
        let crossed = ["water", "mud", "wall"].map(String::from);
        (kind.crosses, kind.layer) = (crossed[..if one_in(2) { 2 } else { 3 }].into(), 1);
    }
    let mut seldom = |value| if one_in(4) { value } else { 0.0 };
    (kind.shares_alert, kind.leash) = (seldom(6.0), seldom(8.0));
    (kind.touch, kind.loyalty, kind.swarms) = (seldom(1.0), seldom(1.0), seldom(30.0));
    kind
}

fn level(random: &mut Random) -> Level {
    let (width, height) = (random.between(8, 30), random.between(3, 20));
    let odds = random.between(5, 20) as u32;
    let level = match random.below(3) {
        0 => Level::dungeon(random.bits(), 400),
        _ => Level::from_fn(width as usize, height as usize, |x, _| {
            x > 0 && random.below(odds) == 0
        }),
    };
    level.unwrap()
}

fn terrain(name: &str, speed: f32) -> Terrain {
    let mut terrain = Terrain::new(name);
    terrain.speed = speed;
    terrain
}

impl Stage {
    pub fn new(seed: u64) -> Self {
        let (mut random, mut config) = (Random::keyed([seed]), Config::default());
        config.seed = random.bits();
        config.kinds = (0..KINDS).map(|index| kind(&mut random, index)).collect();
        config.terrains = vec![terrain("mud", 0.4), terrain("road", 1.5)];
        let mut stage = Self {
            world: World::new(level(&mut random), config).unwrap(),
            monsters: Vec::new(),
            players_move: random.below(3) > 0,
            orders: Vec::new(),
            last_command: None,
            gives_commands: random.below(3) == 0,
            strollers: Vec::new(),
            random,
        };
        (0..stage.random.below(5)).for_each(|_| stage.add_patch());
        (0..stage.random.between(1, 10)).for_each(|_| stage.add_monster());
        (0..stage.random.below(4)).for_each(|_| stage.add_player());
        stage
    }

    fn add_patch(&mut self) {
        let name = ["water", "cover", "mud", "road"][self.random.below(4) as usize];
        let (terrain, corner) = (self.world.terrain_id(name).unwrap(), self.floor());
        let mut size = [self.random.between(1, 2), 6];
        size.rotate_left(self.random.below(2) as usize);
        for index in 0..size[0] * size[1] {
            let tile = corner.as_ivec2() + IVec2::new(index % size[0], index / size[0]);
            // A patch may run off the map.
            _ = self.world.set_terrain(tile.x, tile.y, terrain);
        }
    }

    fn add_monster(&mut self) {
        let name = format!("kind {}", self.random.below(KINDS));
        let (kind, at) = (self.world.kind_id(&name).unwrap(), self.floor());
        // A wide body does not fit everywhere.
        let monster = (self.world).spawn(kind, at, number(&mut self.random, 0.0, 360.0));
        self.monsters.extend(monster);
        self.orders.resize(self.monsters.len(), None);
    }

    fn add_player(&mut self) {
        let at = self.floor();
        self.strollers.push(Stroller {
            id: self.world.add_player(at).unwrap(),
            at,
            to: at,
            speed: number(&mut self.random, 1.0, 5.0) / 60.0,
            pause: 0,
        });
    }

    fn floor(&mut self) -> Vec2 {
        loop {
            let [x, y] = (self.world.map_size()).map(|side| self.random.below(side as u32) as i32);
            if !self.world.is_wall(x, y) {
                let within = [(); 2].map(|()| number(&mut self.random, 0.3, 0.7));
                return IVec2::new(x, y).as_vec2() + Vec2::from(within);
            }
        }
    }

    /// If not, whatever a monster does over and over is its own doing.
    pub fn is_lively(&self) -> bool {
        self.players_move || self.gives_commands
    }

    /// What the game does before a tick.
    pub fn play(&mut self) {
        if self.gives_commands && self.random.below(240) == 0 {
            self.command();
        }
        if self.players_move {
            (self.strollers.iter_mut()).for_each(|it| it.stroll(&mut self.world, &mut self.random));
        }
    }

    /// Gives about half of the monsters one command.
    fn command(&mut self) {
        let place = self.floor();
        let order = match (self.random.below(6), self.strollers.first()) {
            (0, Some(player)) => Order::Attack(player.id.into()),
            (1, _) => Order::AttackMove(place),
            (2, _) => Order::Hold,
            (3, _) => Order::Release,
            _ => Order::Move(place),
        };
        let mut group = Vec::new();
        for (&id, last) in self.monsters.iter().zip(&mut self.orders) {
            if self.random.below(2) == 0 {
                group.push(id);
                *last = Some(order).filter(|&it| it != Order::Release);
            }
        }
        self.world.command(&group, order).unwrap();
        self.last_command = Some(self.world.tick());
    }

    /// Whether a monster has some way to a place from which it could strike there. This asks the
    /// engine for nothing but the tiles.
    pub fn can_get_at(&self, kind: &Kind, from: Vec2, to: Vec2, reach: f32) -> bool {
        let width = (2.0 * kind.radius).ceil() as i32;
        let fits = |corner: &IVec2| {
            let mut tiles =
                (0..width * width).map(|at| corner + IVec2::new(at % width, at / width));
            tiles.all(|tile| self.can_stand_on(kind, tile))
        };
        let half = width as f32 / 2.0;
        let mut open = vec![(from - half).round().as_ivec2()];
        let mut seen = HashSet::new();
        while let Some(corner) = open.pop() {
            let centre = corner.as_vec2() + half;
            let is_on_it = corner == (to - half).round().as_ivec2();
            if is_on_it || centre.distance(to) < reach && self.is_clear(centre, to) {
                return true;
            }
            let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| corner + side);
            open.extend(sides.into_iter().filter(|it| fits(it) && seen.insert(*it)));
        }
        false
    }

    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        self.world.rays_are_clear([(from, to)]).unwrap()[0]
    }

    fn can_stand_on(&self, kind: &Kind, IVec2 { x, y }: IVec2) -> bool {
        let ([width, height], terrain) = (self.world.map_size(), self.world.terrain(x, y));
        let is_crossed = |name: &String| self.world.terrain_id(name) == Some(terrain);
        (0..width as i32).contains(&x)
            && (0..height as i32).contains(&y)
            && (matches!(self.world.tile(x, y), Tile::Floor | Tile::Cover)
                || kind.crosses.iter().any(is_crossed))
    }
}

impl Stroller {
    fn stroll(&mut self, world: &mut World, random: &mut Random) {
        if self.at != self.to {
            self.at = self.at.move_towards(self.to, self.speed);
            world.move_player(self.id, self.at).unwrap();
        } else if self.pause > 0 {
            self.pause -= 1;
        } else {
            let to = self.at + Vec2::from([(); 2].map(|()| number(random, -8.0, 8.0)));
            let is_floor = |step| {
                let at = self.at.lerp(to, step as f32 / 100.0);
                let corners = [[-0.29, -0.29], [-0.29, 0.29], [0.29, -0.29], [0.29, 0.29]];
                let tiles = corners.map(|corner| (at + Vec2::from(corner)).floor().as_ivec2());
                tiles.iter().all(|tile| !world.is_wall(tile.x, tile.y))
            };
            if to.distance(self.at) > 2.0 && (0..=100).all(is_floor) {
                (self.to, self.pause) = (to, random.between(-200, 400));
            }
        }
    }
}
