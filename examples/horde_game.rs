//! A horde game with no window. Waves of zombies swarm on a fort, which a bot holds with a gun,
//! grenades, a frost spell and a door. Run it with `cargo run --release --example horde_game`.

use hordekeep::{
    Config, EventKind, Kind, KindId, Level, MonsterId, PlayerId, Result, State, TICKS_PER_SECOND,
    Tile, Vec2, World,
};

const SECOND: u32 = TICKS_PER_SECOND;
const SIDE: usize = 96;
const CENTRE: Vec2 = Vec2::splat(SIDE as f32 / 2.0);
/// In the fort's west wall. The breach in its east wall never shuts.
const DOOR: [i32; 2] = [38, 48];
const WAVE: usize = 2_000;
const ZOMBIE_HEALTH: u64 = 3;
const HALF_SCREEN: Vec2 = Vec2::new(16.0, 9.0);

/// A field of pillars, with a square fort in the middle.
fn is_wall(x: usize, y: usize) -> bool {
    match x.abs_diff(SIDE / 2).max(y.abs_diff(SIDE / 2)) {
        10 => y != SIDE / 2,
        14..40 => x % 8 < 2 && y % 8 < 2,
        _ => false,
    }
}

fn main() -> Result<()> {
    let mut game = Game::new()?;
    for tick in 0..40 * SECOND {
        let every = |ticks| tick % ticks == 0;
        if every(15 * SECOND) {
            game.send_wave()?;
        }
        if every(10 * SECOND) {
            game.work_door()?;
        }
        game.walk(Vec2::from_angle(tick as f32 / 200.0))?;
        if every(3 * SECOND) {
            game.cast_frost()?;
        }
        if let Some(target) = game.nearest_zombie() {
            if every(SECOND / 10) {
                game.shoot(target)?;
            }
            if every(SECOND) {
                game.throw_grenade(target)?;
            }
        }
        game.step();
        if every(5 * SECOND) {
            game.draw();
        }
    }
    Ok(())
}

struct Game {
    world: World,
    zombie: KindId,
    player: PlayerId,
    at: Vec2,
    frozen: Vec<MonsterId>,
    kills: usize,
    bites: usize,
}

impl Game {
    fn new() -> Result<Self> {
        let mut zombie = Kind::skeleton().named("zombie");
        zombie.swarms = f32::INFINITY;
        let mut config = Config::default();
        config.kinds = vec![zombie];
        let mut world = World::new(Level::from_fn(SIDE, SIDE, is_wall)?, config)?;
        Ok(Self {
            zombie: world.kind_id("zombie").expect("just defined"),
            player: world.add_player(CENTRE)?,
            world,
            at: CENTRE,
            frozen: Vec::new(),
            kills: 0,
            bites: 0,
        })
    }

    /// Each zombie's hit points are its user data.
    fn send_wave(&mut self) -> Result<()> {
        for n in 0..WAVE {
            let place = CENTRE + Vec2::from_angle(n as f32) * (40.0 + (n % 7) as f32);
            let [x, y] = self.world.nearest_floor(place.x as i32, place.y as i32);
            let place = Vec2::new(x as f32, y as f32) + 0.5;
            let id = self.world.spawn(self.zombie, place, 0.0)?;
            self.world.set_user_data(id, ZOMBIE_HEALTH)?;
        }
        Ok(())
    }

    /// While it is shut, the horde goes round to the breach.
    fn work_door(&mut self) -> Result<()> {
        let [x, y] = DOOR;
        let is_shut = self.world.tile(x, y) == Tile::Wall;
        self.world
            .set_tile(x, y, if is_shut { Tile::Floor } else { Tile::Wall })
    }

    fn walk(&mut self, stick: Vec2) -> Result<()> {
        self.at = self.world.slide(self.at, stick * 4.5 / SECOND as f32, 0.3);
        self.world.move_player(self.player, self.at)
    }

    fn nearest_zombie(&self) -> Option<Vec2> {
        let distance = |place: &Vec2| place.distance_squared(self.at);
        let near = self.world.monsters_in_circle(self.at, 12.0);
        (near.map(|one| one.position)).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The bullet stops at the first wall or body.
    fn shoot(&mut self, target: Vec2) -> Result<()> {
        match self.world.cast(self.at, target).and_then(|hit| hit.monster) {
            Some(id) => self.hurt(id, 1),
            None => Ok(()),
        }
    }

    fn throw_grenade(&mut self, target: Vec2) -> Result<()> {
        const RADIUS: f32 = 3.0;
        // A query borrows the world, so it is collected before anything is changed.
        let caught: Vec<_> = self.world.monsters_in_circle(target, RADIUS).collect();
        for one in caught {
            let away = (one.position - target).normalize_or_zero();
            self.world.push(one.id, away * 15.0)?;
            self.hurt(one.id, 2)?;
        }
        Ok(())
    }

    /// Slows those near the player, until the next casting.
    fn cast_frost(&mut self) -> Result<()> {
        for id in self.frozen.drain(..) {
            if self.world.monster(id).is_some() {
                self.world.set_speed_scale(id, 1.0)?;
            }
        }
        let near = self.world.monsters_in_circle(self.at, 6.0);
        self.frozen.extend(near.map(|one| one.id));
        (self.frozen.iter()).try_for_each(|&id| self.world.set_speed_scale(id, 0.3))
    }

    fn hurt(&mut self, id: MonsterId, damage: u64) -> Result<()> {
        let health = self.world.monster(id).map_or(0, |one| one.user_data);
        if health > damage {
            return self.world.set_user_data(id, health - damage);
        }
        self.kills += 1;
        self.world.despawn(id)
    }

    fn step(&mut self) {
        self.world.step();
        let events = self.world.events().iter();
        self.bites += events.filter(|it| it.kind == EventKind::Attack).count();
    }

    /// A renderer would put a sprite at each. It pays for a screenful, however large the horde.
    fn draw(&self) {
        let (min, max) = (self.at - HALF_SCREEN, self.at + HALF_SCREEN);
        let (mut on_screen, mut chasing) = (0, 0);
        for one in self.world.monsters_in_rect(min, max) {
            on_screen += 1;
            chasing += usize::from(one.state == State::Chase);
        }
        println!(
            "{:2} s: {} zombies, {on_screen} on screen, {chasing} of them chasing; {} kills, {} bites",
            self.world.tick() / SECOND,
            self.world.monster_count(),
            self.kills,
            self.bites
        );
    }
}
