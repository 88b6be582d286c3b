//! A fort defence with no window. Waves of zombies, giants and harpies come by road and through mud
//! for the houses of a fort. A bot commands its garrison, throws grenades and rebuilds.
//! Run it with `cargo run --release --example horde_game`.

use std::collections::BTreeMap;

use hordekeep::{
    Config, EventKind, Kind, KindId, Level, MonsterId, Order, Result, TICKS_PER_SECOND, Target,
    Terrain, Tile, Vec2, World,
};

const SECOND: u32 = TICKS_PER_SECOND;
const SIDE: usize = 97;
const CENTRE: Vec2 = Vec2::splat(SIDE as f32 / 2.0);
/// From the middle of the fort to its palisade, in tiles.
const FORT: usize = 12;
/// The damage that a tile of palisade, gate or house withstands.
const TILE_HEALTH: u64 = 10;
const WAVE: [Troop; 3] = [("zombie", 2_000, 2), ("giant", 6, 60), ("harpy", 30, 2)];
const HALF_SCREEN: Vec2 = Vec2::new(24.0, 14.0);

/// A kind, how many there are, and the hit points of each.
type Troop = (&'static str, u32, u64);

/// Two roads cross a boggy field, and enter the fort by its gates.
fn terrain_at(x: usize, y: usize) -> &'static str {
    let [dx, dy] = [x, y].map(|side| side.abs_diff(SIDE / 2));
    match (dx.min(dy), dx.max(dy)) {
        (0..=1, FORT) => "gate",
        (_, FORT) => "palisade",
        (0..=1, _) => "road",
        (3..=5, 3..=5) => "house",
        (_, 16..) if (x / 7 + y / 9).is_multiple_of(3) => "mud",
        _ => "floor",
    }
}

fn terrains() -> Vec<Terrain> {
    let [mut road, mut mud, mut palisade, mut gate, mut house] =
        ["road", "mud", "palisade", "gate", "house"].map(Terrain::new);
    (road.speed, mud.speed) = (1.5, 0.4);
    (palisade.like, gate.like, house.like) = (Tile::Wall, Tile::Wall, Tile::Wall);
    vec![road, mud, palisade, gate, house]
}

fn kinds() -> Vec<Kind> {
    let mut zombie = Kind::skeleton().named("zombie");
    (zombie.faction, zombie.hunts) = ("horde".into(), Some(vec!["garrison".into()]));
    (zombie.swarms, zombie.raids) = (f32::INFINITY, vec!["house".into()]);
    zombie.breaks = [("palisade".into(), 10.0), ("gate".into(), 6.0)].into();
    let mut giant = zombie.clone().named("giant");
    (giant.radius, giant.mass, giant.reach, giant.run_speed) = (1.0, 20.0, 1.8, 2.5);
    let mut harpy = zombie.clone().named("harpy");
    (harpy.layer, harpy.run_speed) = (1, 4.5);
    harpy.crosses = ["palisade", "gate", "mud"].map(String::from).into();

    let [mut guard, mut archer] = [Kind::skeleton().named("guard"), Kind::archer()];
    for kind in [&mut guard, &mut archer] {
        (kind.faction, kind.hunts) = ("garrison".into(), Some(vec!["horde".into()]));
        (kind.roams, kind.fov, kind.cooldown) = (false, 360.0, 0.5);
    }
    // The gates are open to guards alone, and no foe slips through their ranks.
    (guard.crosses, guard.blocks, guard.mass) = (vec!["gate".into()], true, 4.0);
    // Archers see over the palisade, and are told to stay behind it.
    archer.crosses = vec!["palisade".into()];
    vec![zombie, giant, harpy, guard, archer]
}

fn main() -> Result<()> {
    let mut game = Game::new()?;
    for tick in 0..60 * SECOND {
        // Each wave comes from the other side. The guards march out to meet it, and then fall back.
        let front = Vec2::X * if tick < 30 * SECOND { 1.0 } else { -1.0 };
        match (tick / SECOND % 30, tick % SECOND) {
            (0, 0) => game.send_wave(front)?,
            (1, 0) => game.command("guard", Order::AttackMove(CENTRE + front * 18.0))?,
            (8, 0) => game.command("guard", Order::Move(CENTRE + front * 8.0))?,
            (12, 0) => game.command("guard", Order::Release)?,
            (_, 0) => game.throw_grenade(CENTRE + front * 14.0)?,
            _ => {}
        }
        game.step()?;
        if game.world.tick().is_multiple_of(5 * SECOND) {
            game.draw();
        }
    }
    Ok(())
}

struct Game {
    world: World,
    /// The damage that each tile has taken.
    cracks: BTreeMap<[i32; 2], u64>,
    kills: usize,
}

impl Game {
    fn new() -> Result<Self> {
        let mut config = Config::default();
        (config.terrains, config.kinds) = (terrains(), kinds());
        let mut level = Level::from_fn(SIDE, SIDE, |_, _| false)?;
        for Terrain { name, .. } in &config.terrains {
            level = level.with_terrain(name, |x, y| terrain_at(x, y) == name)?;
        }
        let (world, cracks) = (World::new(level, config)?, BTreeMap::new());
        let mut game = Self {
            world,
            cracks,
            kills: 0,
        };
        game.spawn(("guard", 60, 40), |turn| turn * 2.0)?;
        game.spawn(("archer", 80, 10), |turn| turn * 9.5)?;
        game.command("archer", Order::Hold)?;
        Ok(game)
    }

    fn kind(&self, name: &str) -> KindId {
        self.world.kind_id(name).expect("it is in the config")
    }

    /// `place` turns a direction into an offset from the centre. Hit points are kept as user data.
    fn spawn(&mut self, (name, count, health): Troop, place: impl Fn(Vec2) -> Vec2) -> Result<()> {
        for n in 0..count {
            let at = CENTRE + place(Vec2::from_angle(n as f32) * (1.0 - (n % 8) as f32 / 64.0));
            let id = self.world.spawn(self.kind(name), at, 0.0)?;
            self.world.set_user_data(id, health)?;
        }
        Ok(())
    }

    /// The garrison first rebuilds what has fallen.
    fn send_wave(&mut self, front: Vec2) -> Result<()> {
        for [x, y] in std::mem::take(&mut self.cracks).into_keys() {
            let terrain = self.world.terrain_id(terrain_at(x as usize, y as usize));
            self.world.set_terrain(x, y, terrain.expect("listed"))?;
        }
        let place = |turn: Vec2| front * 38.0 + turn * Vec2::new(8.0, 40.0);
        WAVE.into_iter().try_for_each(|it| self.spawn(it, place))
    }

    fn command(&mut self, name: &str, order: Order) -> Result<()> {
        let (kind, all) = (self.kind(name), self.world.monsters());
        let members = all.ids().iter().zip(all.kinds()).filter(|it| *it.1 == kind);
        let squad: Vec<MonsterId> = members.map(|it| *it.0).collect();
        self.world.command(&squad, order)
    }

    /// It hurts the horde, and throws it back.
    fn throw_grenade(&mut self, target: Vec2) -> Result<()> {
        let friends = [self.kind("guard"), self.kind("archer")];
        // A query borrows the world, so it is collected before anything is changed.
        let near = self.world.monsters_in_circle(target, 3.0);
        let caught: Vec<_> = near.filter(|one| !friends.contains(&one.kind)).collect();
        for one in caught {
            let away = (one.position - target).normalize_or_zero();
            self.world.push(one.id, away * 15.0)?;
            self.hurt(one.id, 1)?;
        }
        Ok(())
    }

    /// The engine says who attacks what, and the game decides what comes of it.
    fn step(&mut self) -> Result<()> {
        self.world.step();
        let mut attacks = self.world.events().to_vec();
        attacks.retain(|event| event.kind == EventKind::Attack);
        let giant = Some(self.kind("giant"));
        for attack in attacks {
            let kind = self.world.monster(attack.monster).map(|one| one.kind);
            let damage = if kind == giant { 10 } else { 1 };
            match (attack.target, attack.tile) {
                (Some(Target::Monster(victim)), _) => self.hurt(victim, damage)?,
                (_, Some(tile)) => self.batter(tile, damage)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn hurt(&mut self, id: MonsterId, damage: u64) -> Result<()> {
        match self.world.monster(id).map(|one| one.user_data) {
            Some(health) if health > damage => self.world.set_user_data(id, health - damage),
            Some(_) => {
                self.kills += 1;
                self.world.despawn(id)
            }
            // An earlier blow of this tick has killed it.
            None => Ok(()),
        }
    }

    fn batter(&mut self, tile @ [x, y]: [i32; 2], damage: u64) -> Result<()> {
        let taken = self.cracks.entry(tile).or_default();
        *taken += damage;
        match *taken >= TILE_HEALTH {
            true => self.world.set_tile(x, y, Tile::Floor),
            false => Ok(()),
        }
    }

    /// A renderer would put a sprite at each. It pays for a screenful, however large the horde.
    fn draw(&self) {
        let (world, mut counts) = (&self.world, BTreeMap::<&str, u32>::new());
        for one in world.monsters_in_rect(CENTRE - HALF_SCREEN, CENTRE + HALF_SCREEN) {
            let name = &world.config().kinds[one.kind.index()].name;
            *counts.entry(name).or_default() += 1;
        }
        let is_ruin = |taken: &&u64| **taken >= TILE_HEALTH;
        let ruins = self.cracks.values().filter(is_ruin).count();
        let (seconds, kills) = (world.tick() / SECOND, self.kills);
        println!("{seconds:2} s: {kills} dead, {ruins} tiles in ruins; on screen {counts:?}");
    }
}
