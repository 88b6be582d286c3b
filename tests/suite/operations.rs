//! Seeded random operations on random maps and kinds, against the invariants and the reference.

use hordekeep::internals::{Domain, KIND_KEYS, Random, Value};
use hordekeep::{
    Config, ErrorKind, Kind, Level, MonsterId, Order, PlayerId, Terrain, Tile, Vec2, World,
};

use crate::engines::{assert_same, fast, reference};
use crate::queries::{checked_circle, checked_rect};
use crate::sweeps::{checked_cast, checked_slide};

/// The terrains that a trial may have beside floor. The last four are the world's own.
const TERRAINS: [&str; 7] = ["wall", "water", "cover", "mud", "road", "gate", "any"];

struct Dice(Random);

impl Dice {
    fn one_in(&mut self, odds: u32) -> bool {
        self.0.below(odds) == 0
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items
            .get(self.0.below(items.len() as u32) as usize)
            .cloned()
    }

    /// A number in the range, and often one of its ends.
    fn number(&mut self, low: f32, high: f32) -> f32 {
        match self.0.below(8) {
            0 => low,
            1 => high,
            _ => low + (high - low) * self.0.fraction() as f32,
        }
    }

    /// A number of about the size of a key's default. A key that is off by default mostly stays off.
    fn setting(&mut self, default: f32, low: f32, high: f32) -> f32 {
        if default == 0.0 && !self.one_in(3) {
            return 0.0;
        }
        if high.is_infinite() && self.one_in(3) {
            return high;
        }
        let usual = if default == 0.0 { 4.0 } else { default };
        let most = usual * self.pick(&[0.3, 1.0, 2.0, 3.0, 8.0]).unwrap();
        self.number(low, most.clamp(low, high))
    }

    /// Often a tile's centre, so that ties and stacked bodies occur.
    fn place(&mut self, size: [usize; 2]) -> [f32; 2] {
        let centred = self.one_in(2);
        size.map(|side| {
            self.0.between(-1, side as i32) as f32
                + if centred { 0.5 } else { self.number(0.0, 1.0) }
        })
    }

    fn level(&mut self) -> Level {
        if self.one_in(4) {
            return Level::dungeon(self.0.bits(), 600).unwrap();
        }
        let (width, height, odds) = (
            self.0.between(3, 70),
            self.0.between(3, 40),
            self.0.between(3, 20),
        );
        Level::from_fn(width as usize, height as usize, |x, y| {
            self.one_in(odds as u32) && x + y > 0
        })
        .unwrap()
    }

    /// Mostly none of these terrains, and otherwise one or several.
    fn terrains(&mut self, known: &[&str]) -> Vec<String> {
        let count = self.pick(&[0, 0, 0, 1, 1, 4]).unwrap();
        Vec::from_iter(
            (0..count)
                .filter_map(|_| self.pick(known))
                .map(String::from),
        )
    }

    fn kind(&mut self, index: usize, factions: &[String], terrains: &[&str]) -> Kind {
        let mut kind = Kind::skeleton().named(format!("kind {index}"));
        for key in KIND_KEYS {
            let value = match (key.domain, (key.get)(&kind)) {
                (Domain::Flag, _) => Value::Flag(self.one_in(2)),
                (Domain::Number(low, high, _), Value::Number(default)) => {
                    Value::Number(self.setting(default, low, high))
                }
                (Domain::Choice(words), _) if self.one_in(2) => {
                    Value::Word(self.pick(words).unwrap().into())
                }
                (Domain::Byte, _) if self.one_in(4) => Value::Number(self.0.below(3) as f32),
                _ => continue,
            };
            // A value that is at odds with an earlier key's is not taken.
            let mut changed = kind.clone();
            (key.set)(&mut changed, value).unwrap();
            if changed.validate().is_ok() {
                kind = changed;
            }
        }
        (kind.crosses, kind.raids) = (self.terrains(terrains), self.terrains(terrains));
        let breaks = self.terrains(terrains).into_iter();
        kind.breaks = breaks.map(|name| (name, self.number(0.0, 20.0))).collect();
        kind.faction = factions[index % factions.len()].clone();
        if self.one_in(2) {
            let sides = factions.iter().cloned().chain(["players".into()]);
            let minded: Vec<_> = sides.filter(|_| !self.one_in(3)).collect();
            let (hunts, fears) = minded.into_iter().partition(|_| !self.one_in(3));
            (kind.hunts, kind.fears) = (Some(hunts), Some(fears));
        }
        kind
    }

    fn config(&mut self, terrains: &[&str]) -> Config {
        // Past eight kinds, the kernels look traits up in another way.
        let kinds = self.pick(&[1, 2, 3, 5, 8, 11]).unwrap();
        let factions: Vec<_> = (0..kinds.min(3))
            .map(|faction| format!("faction {faction}"))
            .collect();
        let mut config = Config::default();
        (config.seed, config.trail_life) = (self.0.bits(), self.number(0.0, 3.0));
        config.kinds = (0..kinds)
            .map(|index| self.kind(index, &factions, terrains))
            .collect();
        for &name in terrains.iter().skip(3) {
            let mut terrain = Terrain::new(name);
            let any = self
                .pick(&[Tile::Floor, Tile::Wall, Tile::Water, Tile::Cover])
                .unwrap();
            (terrain.like, terrain.speed) = match name {
                "mud" => (Tile::Floor, self.number(0.1, 1.0)),
                "road" => (Tile::Floor, self.number(1.0, 2.0)),
                "gate" => (Tile::Wall, 1.0),
                _ => (any, self.number(0.1, 2.0)),
            };
            config.terrains.push(terrain);
        }
        config
    }
}

/// The same world on each engine, and every handle that it has ever given out.
struct Trial {
    dice: Dice,
    worlds: [World; 3],
    monsters: Vec<(MonsterId, bool)>,
    players: Vec<PlayerId>,
    /// Those that it lays, and that its kinds name.
    terrains: &'static [&'static str],
}

impl Trial {
    fn new(seed: u64) -> Self {
        let mut dice = Dice(Random::keyed([seed]));
        let terrains = &TERRAINS[..[0, 3, TERRAINS.len(), TERRAINS.len()][seed as usize % 4]];
        let (level, config) = (dice.level(), dice.config(terrains));
        let world =
            |execution| World::with_execution(level.clone(), config.clone(), execution).unwrap();
        let worlds = [reference(), fast(1, true), fast(1, false)].map(world);
        Self {
            dice,
            worlds,
            monsters: Vec::new(),
            players: Vec::new(),
            terrains,
        }
    }

    /// Makes one call on every world, and holds them to one answer.
    fn call<T: PartialEq + std::fmt::Debug>(&mut self, call: impl FnMut(&mut World) -> T) -> T {
        let [expected, wide, scalar] = self.worlds.each_mut().map(call);
        assert_eq!([&wide, &scalar], [&expected; 2]);
        expected
    }

    fn spawn(&mut self) {
        let (at, facing) = (
            self.dice.place(self.worlds[0].map_size()),
            self.dice.number(0.0, 360.0),
        );
        let name = self.dice.pick(&self.worlds[0].config().kinds).unwrap().name;
        if let Ok(id) = self.call(|world| world.spawn(world.kind_id(&name).unwrap(), at, facing)) {
            self.call(|world| world.set_user_data(id, id.number() + 1_000))
                .unwrap();
            self.monsters.push((id, true));
        }
    }

    fn operate(&mut self) {
        let (at, amount) = (
            self.dice.place(self.worlds[0].map_size()),
            self.dice.number(0.0, 1.0),
        );
        let (monster, other) = (
            self.dice.pick(&self.monsters),
            self.dice.pick(&self.monsters),
        );
        match (
            self.dice.0.below(28),
            monster.zip(other),
            self.dice.pick(&self.players),
        ) {
            (0..=2, ..) => self.spawn(),
            (3..=4, Some(((id, is_alive), _)), _) => self.despawn(id, is_alive),
            (5, Some(((id, _), _)), _) => _ = self.call(|world| world.teleport(id, at)),
            (6, Some(((id, _), _)), _) => _ = self.call(|world| world.order(id, at)),
            (7, Some(((id, _), _)), _) => _ = self.call(|world| world.stun(id, amount)),
            (8, Some(((id, _), (other, _))), _) => _ = self.call(|world| world.alert(id, other)),
            (9, Some(((id, _), _)), Some(player)) => _ = self.call(|world| world.alert(id, player)),
            (10, _, Some(player)) => _ = self.call(|world| world.move_player(player, at)),
            (11, _, Some(player)) => _ = self.call(|world| world.remove_player(player)),
            (12, ..) => _ = self.call(|world| world.make_noise(at, amount * 15.0)),
            (13..=14, ..) => {
                _ = self.call(|world| world.set_wall(at[0] as i32, at[1] as i32, amount < 0.5))
            }
            (15, Some(((id, _), _)), _) => _ = self.call(|world| world.face(id, amount * 360.0)),
            (16, Some(((id, _), _)), _) => {
                let name = self.dice.pick(&self.worlds[0].config().kinds).unwrap().name;
                _ = self.call(|world| world.set_kind(id, world.kind_id(&name).unwrap()));
            }
            (17, Some(((id, _), _)), _) => {
                let size = self.worlds[0].map_size();
                let stops =
                    Vec::from_iter((0..self.dice.0.below(4)).map(|_| self.dice.place(size)));
                _ = self.call(|world| world.set_round(id, stops.clone()));
            }
            (18 | 22, ..) => self.lay_terrain(at),
            (24..=26, Some((_, (other, _))), player) => self.command(at.into(), other, player),
            (23, ..) => self.replace_kind(),
            (19..=20, Some(((id, _), _)), _) => {
                let velocity = [(); 2].map(|()| self.dice.number(-40.0, 40.0) * amount);
                _ = self.call(|world| world.push(id, velocity));
            }
            (21, Some(((id, _), _)), _) => {
                let scale = self.dice.pick(&[0.0, amount, 1.0, 30.0 * amount]).unwrap();
                _ = self.call(|world| world.set_speed_scale(id, scale));
            }
            _ if self.worlds[0].player_count() < 4 => {
                let player = self.call(|world| world.add_player(at)).unwrap();
                self.players.push(player);
            }
            _ => {}
        }
    }

    /// Commands a few monsters, or all that are alive.
    fn command(&mut self, at: Vec2, other: MonsterId, player: Option<PlayerId>) {
        let target = player
            .filter(|_| self.dice.one_in(2))
            .map_or(other.into(), Into::into);
        let orders = [
            Order::Move(at),
            Order::AttackMove(at),
            Order::Attack(target),
            Order::Hold,
            Order::Release,
        ];
        let (order, odds) = (
            self.dice.pick(&orders).unwrap(),
            self.dice.pick(&[1, 4, 20]).unwrap(),
        );
        let alive = self.monsters.iter().filter(|&&(_, is_alive)| is_alive);
        let group = Vec::from_iter(alive.map(|&(id, _)| id).filter(|_| self.dice.one_in(odds)));
        _ = self.call(|world| world.command(&group, order));
    }

    /// A line or a patch of one terrain. A trial that has none clears the ground.
    fn lay_terrain(&mut self, at: [f32; 2]) {
        let name = self.dice.pick(self.terrains).unwrap_or("floor");
        let terrain = self.worlds[0].terrain_id(name).unwrap();
        let width = self.dice.pick(&[1, 4, 16]).unwrap();
        for step in 0..self.dice.0.between(1, 16) {
            let (x, y) = (at[0] as i32 + step % width, at[1] as i32 + step / width);
            _ = self.call(|world| world.set_terrain(x, y, terrain));
        }
    }

    /// Changes one key of a kind, or all of them. A refusal must change nothing.
    fn replace_kind(&mut self) {
        let config = self.worlds[0].config().clone();
        let index = self.dice.0.below(config.kinds.len() as u32) as usize;
        let mut factions = Vec::from_iter(config.kinds.iter().map(|kind| kind.faction.clone()));
        factions.reverse();
        let (old, mut new) = (
            &config.kinds[index],
            self.dice.kind(index, &factions, self.terrains),
        );
        if self.dice.one_in(2) {
            let key = &KIND_KEYS[self.dice.0.below(KIND_KEYS.len() as u32) as usize];
            let value = (key.get)(&std::mem::replace(&mut new, old.clone()));
            (key.set)(&mut new, value).unwrap();
        }
        let (id, hash) = (
            self.worlds[0].kind_id(&old.name).unwrap(),
            self.worlds[0].hash(),
        );
        if self
            .call(|world| world.replace_kind(id, new.clone()))
            .is_err()
        {
            assert_eq!(
                (self.worlds[0].config(), self.worlds[0].hash()),
                (&config, hash)
            );
        }
    }

    fn despawn(&mut self, id: MonsterId, is_alive: bool) {
        let result = self
            .call(|world| world.despawn(id))
            .map_err(|error| error.kind());
        assert_eq!(
            result,
            if is_alive {
                Ok(())
            } else {
                Err(ErrorKind::Stale)
            }
        );
        self.monsters[id.number() as usize].1 = false;
    }

    fn step(&mut self) {
        for (player, at) in self.worlds[0].players().collect::<Vec<_>>() {
            let (sin, cos) =
                (player.number() as f32 + self.worlds[0].tick() as f32 / 40.0).sin_cos();
            self.call(|world| world.move_player(player, [at.x + cos / 10.0, at.y + sin / 10.0]))
                .unwrap();
        }
        self.call(World::step);
    }

    /// Each query gives what brute force does, on every engine. It has dice of its own.
    fn query(&mut self, dice: &mut Dice) {
        let [a, b] = [0; 2].map(|_| Vec2::from(dice.place(self.worlds[0].map_size())));
        let radius = dice.number(0.0, 1.0);
        self.call(|world| {
            let circle = checked_circle(world, a, 12.0 * radius).len();
            let rect = checked_rect(world, a.min(b), a.max(b)).len();
            let slid = checked_slide(world, a, (b - a) / 8.0, radius);
            (circle, rect, checked_cast(world, a, b), slid)
        });
    }

    /// Every handle names the monster that it always did, or none.
    fn assert_handles_hold(&mut self) {
        for (id, is_alive) in self.monsters.clone() {
            let data = self
                .call(|world| world.monster(id))
                .map(|monster| monster.user_data);
            assert_eq!(data, is_alive.then_some(id.number() + 1_000));
        }
        let view = self.worlds[1].monsters();
        assert_eq!(
            view.ids().len(),
            self.monsters.iter().filter(|monster| monster.1).count()
        );
        assert!(
            view.ids()
                .iter()
                .zip(view.user_data())
                .all(|(id, &data)| data == id.number() + 1_000)
        );
    }
}

#[test]
fn random_operations_keep_the_invariants_and_match_the_reference() {
    let seeds = std::env::var("HORDEKEEP_SEEDS").map_or(120, |seeds| seeds.parse().unwrap());
    let mut states_seen = std::collections::HashSet::new();
    for seed in 0..seeds {
        let (mut trial, context) = (Trial::new(seed), format!("seed {seed}"));
        for _ in 0..trial.dice.pick(&[0, 3, 20]).unwrap() {
            let at = trial.dice.place(trial.worlds[0].map_size());
            trial.lay_terrain(at);
        }
        for _ in 0..trial.dice.pick(&[0, 1, 7, 9, 40, 150]).unwrap() {
            trial.spawn();
        }
        let calm = trial.dice.pick(&[1, 3, 20]).unwrap();
        let mut query_dice = Dice(Random::keyed([seed, 1]));
        for tick in 0..240 {
            while trial.dice.one_in(calm + 1) {
                trial.operate();
            }
            if tick % 80 == 40 {
                // Saving, and changing engine, between the game's calls and the tick changes nothing.
                trial.worlds[2] = World::from_snapshot(&trial.worlds[1].to_snapshot(), reference())
                    .expect(&context);
                trial.worlds[2].set_execution(fast(1, false)).unwrap();
                trial.assert_handles_hold();
            }
            if tick % 4 == 0 {
                trial.query(&mut query_dice);
            }
            trial.step();
            let [expected, wide, scalar] = &trial.worlds;
            wide.check().expect(&context);
            assert_same(wide, expected, &context);
            assert_same(scalar, expected, &context);
            states_seen.extend(wide.monsters().states().iter().copied());
        }
    }
    assert_eq!(
        states_seen.len(),
        hordekeep::State::ALL.len(),
        "the trials reached only {states_seen:?}"
    );
}
