//! One simulation, and the user's part in it.

use glam::{IVec2, Vec2};
use hordekeep::{MonsterId, Order, Phase, PlayerId, Simulation, TICKS_PER_SECOND, World};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::bodies::{self, PLAYER_RADIUS};
use crate::marks::Marks;
use crate::setup::{Files, Setup, execution};
use crate::squad::Squad;
use crate::view::View;
use crate::{ground, overlays};

/// Tiles a tick: as fast as a bot.
const STRIDE: f32 = 4.5 / TICKS_PER_SECOND as f32;

/// What the user does to the world with a tool.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Act {
    /// A terrain, the terrains that it may replace, and the tiles.
    Paint(String, Vec<String>, Vec<IVec2>),
    Move(Vec2),
    /// The nearest monster within so many tiles of a point, or else all on the way to that point.
    Attack(Vec2, f32),
    Hold,
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct Session {
    simulation: Simulation,
    warmup: u32,
    view: View,
    marks: Marks,
    you: Option<PlayerId>,
    chosen: Option<MonsterId>,
    squad: Squad,
    /// Whether the user has changed the world, which then differs from the tool's.
    has_joined: bool,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(setup: &str, files: &mut Files) -> Result<Self, JsError> {
        let setup: Setup = serde_json::from_str(setup)?;
        let scenario = setup.scenario()?;
        let simulation = setup.start(&scenario, files)?;
        let squad = setup.squad.map(|it| Squad::new(simulation.world(), &it));
        Ok(Self {
            simulation,
            warmup: scenario.warmup(),
            view: View::default(),
            marks: Marks::default(),
            you: None,
            chosen: None,
            squad: squad.unwrap_or_default(),
            has_joined: false,
        })
    }

    /// A copy that goes on from here, with SIMD or without.
    pub fn fork(&self, simd: bool) -> Self {
        let mut fork = self.clone();
        fork.simulation
            .world_mut()
            .set_execution(execution(simd))
            .expect("any CPU has these instructions");
        fork
    }

    /// What stays the same from tick to tick.
    pub fn about(&self) -> String {
        let world = self.world();
        let mut kinds = vec![None; world.config().kinds.len()];
        for kind in world.monsters().kinds() {
            kinds[kind.index()] = Some(&world.config().kinds[kind.index()].name);
        }
        json!({
            "size": world.map_size(),
            "bounds": ground::bounds(world),
            "kinds": kinds,
            "terrains": ground::terrains(world),
            "simd": world.execution().simd_name(),
            "warmup": self.warmup,
            "ticks": self.simulation.scenario_ticks(),
            "notes": self.simulation.notes(),
            "warnings": self.simulation.warnings(),
        })
        .to_string()
    }

    pub fn tick(&self) -> u32 {
        self.world().tick()
    }

    pub fn hash(&self) -> String {
        format!("{:016x}", self.world().hash())
    }

    pub fn step(&mut self) -> Result<(), JsError> {
        self.simulation.step()?;
        self.marks.update(self.simulation.world(), &self.view);
        self.squad.update(self.simulation.world());
        Ok(())
    }

    /// The milliseconds of each phase of the last tick, and then of all the rest.
    pub fn times(&self) -> Vec<f32> {
        let profile = self.world().profile();
        let phases = Phase::ALL.iter().map(|phase| profile.time(*phase));
        let times = phases.chain([profile.overhead() + self.simulation.script_time()]);
        times.map(|time| time.as_secs_f32() * 1e3).collect()
    }

    /// How many monsters are in each state.
    pub fn state_counts(&self) -> Vec<usize> {
        self.world()
            .state_counts()
            .map(|(_, count)| count)
            .collect()
    }

    /// Moves the user by one tick's walk. The first step takes a player over, or adds one.
    pub fn walk(&mut self, x: f32, y: f32) -> Result<(), JsError> {
        let you = match self.you.or_else(|| self.simulation.take_player()) {
            Some(you) => you,
            None => {
                let at = self.simulation.random_place();
                self.simulation.world_mut().add_player(at)?
            }
        };
        (self.you, self.has_joined) = (Some(you), true);
        let world = self.simulation.world_mut();
        // A script may have put the player in rock, or a door have shut on it.
        let from = on_floor(world, world.player_position(you).unwrap_or_default());
        let step = Vec2::new(x, y).clamp_length_max(1.0) * STRIDE;
        Ok(world.move_player(you, world.slide(from, step, PLAYER_RADIUS))?)
    }

    pub fn act(&mut self, act: &str) -> Result<(), JsError> {
        self.has_joined = true;
        let order = match serde_json::from_str(act)? {
            Act::Paint(terrain, over, tiles) => return self.paint(&terrain, &over, &tiles),
            Act::Move(to) => Order::Move(on_floor(self.world(), to)),
            Act::Attack(at, reach) => match self.nearest(at, reach, |id| !self.squad.has(id)) {
                Some(enemy) => Order::Attack(enemy.into()),
                None => Order::AttackMove(on_floor(self.world(), at)),
            },
            Act::Hold => Order::Hold,
        };
        Ok(self.squad.command(self.simulation.world_mut(), order)?)
    }

    /// Chooses the nearest monster within `reach` tiles, or none.
    pub fn choose(&mut self, x: f32, y: f32, reach: f32) {
        self.chosen = self.nearest(Vec2::new(x, y), reach, |_| true);
    }

    /// Chooses the monster of this number, if it is alive.
    pub fn choose_number(&mut self, number: f64) {
        let mut ids = self.world().monsters().ids().iter().copied();
        self.chosen = ids.find(|id| id.number() as f64 == number);
    }

    /// Chooses the monster in view that has the next higher number, or else the lowest.
    pub fn choose_next(&mut self) {
        let after = self.chosen.map(MonsterId::number);
        let in_view = self.world().monsters_in_rect(self.view.min, self.view.max);
        let ids = in_view.map(|one| one.id);
        self.chosen = ids.min_by_key(|id| (Some(id.number()) <= after, id.number()));
    }

    pub fn look(&mut self, view: &str) -> Result<(), JsError> {
        self.view = serde_json::from_str(view)?;
        Ok(())
    }

    /// All of a frame but its bodies and its ground.
    pub fn scene(&self) -> String {
        let world = self.world();
        let mut shapes = overlays::shapes(world, &self.view, self.chosen);
        self.marks.draw(world.tick(), &mut shapes);
        self.squad.draw(world, &mut shapes);
        json!({
            "tick": world.tick(),
            "monsters": world.monster_count(),
            "players": world.player_count(),
            "you": self.you.and_then(|you| world.player_position(you)),
            "hasJoined": self.has_joined,
            "chosen": self.chosen.and_then(|id| self.explain(id)),
            "shapes": shapes,
        })
        .to_string()
    }

    pub fn bodies(&self) -> Vec<u8> {
        bodies::instances(self.world(), &self.view)
    }

    pub fn ground(&self, left: i32, top: i32, width: i32, height: i32, stride: usize) -> Vec<u8> {
        ground::picture(self.world(), [left, top, width, height], stride)
    }
}

impl Session {
    fn paint(&mut self, terrain: &str, over: &[String], tiles: &[IVec2]) -> Result<(), JsError> {
        let world = self.simulation.world_mut();
        let over: Vec<_> = over.iter().filter_map(|it| world.terrain_id(it)).collect();
        let terrain = (world.terrain_id(terrain)).ok_or_else(|| JsError::new("no such terrain"))?;
        for &IVec2 { x, y } in tiles {
            let old = world.terrain(x, y);
            if old != terrain && over.contains(&old) {
                // A stroke may leave the map or reach the last of the floor, which the world refuses.
                _ = world.set_terrain(x, y, terrain);
            }
        }
        Ok(())
    }

    fn nearest(
        &self,
        at: Vec2,
        reach: f32,
        counts: impl Fn(MonsterId) -> bool,
    ) -> Option<MonsterId> {
        let near = self.world().monsters_in_circle(at, reach);
        let near = near.filter(|one| counts(one.id));
        let near = near.map(|one| (one.position.distance(at), one.id));
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }

    fn explain(&self, id: MonsterId) -> Option<Value> {
        let mut reasons = self.world().explain(id, self.you)?;
        if self.marks.is_guessing(id) {
            reasons.motive = "It has lost its target, so it walks to its best guess.";
        }
        let monster = self.world().monster(id)?;
        Some(json!({
            "number": id.number(),
            "at": monster.position,
            "target": monster.last_detected,
            "reasons": reasons,
        }))
    }

    fn world(&self) -> &World {
        self.simulation.world()
    }
}

/// This point or, if nobody can stand there, the middle of the nearest floor tile.
fn on_floor(world: &World, at: Vec2) -> Vec2 {
    let tile = at.floor().as_ivec2();
    match world.nearest_floor(tile.x, tile.y) {
        floor if tile == floor.into() => at,
        floor => IVec2::from(floor).as_vec2() + 0.5,
    }
}
