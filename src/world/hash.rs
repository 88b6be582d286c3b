//! One number for the whole state. It walks canonical records in the order of spawning, and names
//! everyone by spawn number, so no layout, slot or engine shows in it.

use super::World;
use crate::base::{Target, TargetKey, mix};
use crate::grid::Point;
use crate::model::{Gait, Monster};

struct Hasher(u64);

impl Hasher {
    fn word(&mut self, word: u64) {
        self.0 = mix(self.0.wrapping_add(1) ^ word);
    }
}

impl World {
    /// A fingerprint of the state: the walls, the monsters, the players, their trails, the rings of
    /// chasers, the routes and the queue for them. It is the same on any machine and any
    /// [`Execution`](crate::Execution), so it can show that two peers of a game are in step. The
    /// kinds and the waypoints are not in it, and show only once they have changed the state.
    pub fn hash(&self) -> u64 {
        let (sim, mut hasher) = (&self.sim, Hasher(self.sim.seed));
        hasher.word(sim.tick.into());
        self.hash_walls(&mut hasher);
        for monster in self.records() {
            self.fields(&monster)
                .into_iter()
                .for_each(|(_, word)| hasher.word(word));
        }
        for id in sim.players.slots.in_spawn_order() {
            let (at, previous) = (sim.players.at(id.slot()), sim.players.previous(id.slot()));
            let words = [
                self.ring_word(TargetKey::player(id.slot())) << 48 | id.number(),
                place(at),
                place(previous),
                self.trail_hash(TargetKey::player(id.slot())),
            ];
            words.into_iter().for_each(|word| hasher.word(word));
        }
        for request in sim.planner.requests() {
            let words = [
                request.monster.number(),
                place(request.from),
                request.asked.into(),
            ];
            words.into_iter().for_each(|word| hasher.word(word));
        }
        hasher.0
    }

    /// A monster as named words. Its alarm is left out, since that only saves work.
    fn fields(&self, monster: &Monster) -> [(&'static str, u64); 21] {
        let Monster {
            kind,
            body,
            intent,
            memory,
        } = monster;
        let halves = |[x, y]: [i16; 2]| u64::from(x as u16) << 16 | u64::from(y as u16);
        let target = intent.target.map(|key| match self.sim.target(key) {
            Target::Player(player) => 2 * player.number(),
            Target::Monster(monster) => 2 * monster.number() + 1,
        });
        [
            ("id", memory.id.number() << 8 | u64::from(*kind)),
            ("state", intent.state as u64),
            ("target", target.unwrap_or(u64::MAX)),
            ("sense", intent.sense as u64),
            ("gait", (intent.gait as u64) << 1 | u64::from(intent.queues)),
            ("aim", place(intent.aim)),
            ("goal", memory.goal.map_or(u64::MAX, place)),
            ("route", self.route_hash(monster)),
            (
                "leg",
                u64::from(memory.leg) << 1 | u64::from(memory.hugs_corner),
            ),
            (
                "orders",
                u64::from(memory.steady_until) << 1 | u64::from(memory.is_diverted),
            ),
            (
                "place",
                self.ring_word(TargetKey::monster(memory.id.slot())) << 16
                    | u64::from(self.sim.rings.place(memory.id.slot())) << 8
                    | u64::from(intent.ring_bearing),
            ),
            ("timer", memory.timer.into()),
            ("cooldown", memory.ready.into()),
            (
                "distress",
                u64::from(memory.distress) << 32 | u64::from(memory.distress_since),
            ),
            (
                "progress",
                u64::from(memory.mark.to_bits()) << 8 | u64::from(memory.stalls),
            ),
            ("last sighting", place(memory.sighting.at)),
            (
                "last seen velocity",
                halves(memory.sighting.velocity) << 32 | u64::from(memory.sighting.tick),
            ),
            ("position", place(body.at)),
            ("velocity", halves(body.velocity)),
            ("facing", halves([body.facing as i16, intent.spin])),
            (
                "trail",
                self.trail_hash(TargetKey::monster(memory.id.slot())),
            ),
        ]
    }

    fn ring_word(&self, owner: TargetKey) -> u64 {
        self.sim.rings.round(owner).into()
    }

    fn hash_walls(&self, hasher: &mut Hasher) {
        let walls = self.walls();
        hasher.word(place(Point::new(walls.width(), walls.height())));
        for y in 0..walls.height() {
            for x in (0..walls.width()).step_by(32) {
                hasher.word((walls.run_from([x, y].into()) as u32).into());
            }
        }
    }

    fn route_hash(&self, monster: &Monster) -> u64 {
        let mut hasher = Hasher(0);
        if matches!(monster.intent.gait, Gait::Wait | Gait::Walk)
            && let Some(route) = self.sim.planner.answer(monster.memory.id.slot())
        {
            (0..route.len()).for_each(|leg| hasher.word(place(route.point(leg))));
        }
        hasher.0
    }

    fn trail_hash(&self, owner: TargetKey) -> u64 {
        let mut hasher = Hasher(0);
        for crumb in self.crumbs(owner) {
            hasher.word(place(crumb.at));
            hasher.word(crumb.tick.into());
        }
        hasher.0
    }
}

/// The first monster and field in which two worlds differ, if their hashes do.
pub fn first_difference(a: &World, b: &World) -> Option<String> {
    if a.hash() == b.hash() {
        return None;
    }
    let differ = |(ours, theirs): (Monster, Monster)| {
        let ((field, _), _) = a
            .fields(&ours)
            .into_iter()
            .zip(b.fields(&theirs))
            .find(|(x, y)| x != y)?;
        Some(format!(
            "monster {}, {field}:\n{ours:?}\n{theirs:?}",
            ours.memory.id.number()
        ))
    };
    let place = a.records().zip(b.records()).find_map(differ);
    Some(format!(
        "tick {}, {}",
        a.tick(),
        place
            .as_deref()
            .unwrap_or("the walls, the players or the queue")
    ))
}

fn place(at: Point) -> u64 {
    u64::from(at.x as u32) << 32 | u64::from(at.y as u32)
}
