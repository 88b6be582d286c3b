//! Monsters and players come and go.

use super::{KindId, World, new_backend};
use crate::base::{MonsterId, PlayerId, Target, TargetKey};
use crate::grid::{Ground, Point, TILE, angle};
use crate::model::{Crumb, DropSchedule, Effect, Monster, Post};
use crate::nav::RouteCommand;
use crate::sim::Footing;
use crate::{Error, ErrorKind, Kind, Result, limits};

impl World {
    /// Adds a monster that faces `facing` degrees: 0 is +x, and 90 is +y. If its body would overlap
    /// a wall, it is moved just clear.
    ///
    /// # Errors
    /// If its centre is in a wall, it does not fit there, a number is not finite, or the world is full.
    pub fn spawn(
        &mut self,
        kind: KindId,
        at: impl Into<[f32; 2]>,
        facing: f32,
    ) -> Result<MonsterId> {
        self.spawn_at(kind, point(at)?, facing.into())
    }

    pub(crate) fn spawn_at(&mut self, kind: KindId, at: Point, facing: f64) -> Result<MonsterId> {
        let (kind, facing) = (self.own_kind(kind)?, facing_of(facing)?);
        let at = self.place_body(at, kind)?;
        let id = self
            .sim
            .population
            .monsters
            .admit(limits::MONSTERS, "monsters")?;
        let params = &self.sim.kinds[kind];
        if params.keeps_post() {
            self.sim.extras.posts.set(id.slot(), Post { at, facing });
        }
        self.insert_monster(&Monster::new(id, kind, params.roams, at, facing), &[]);
        self.sim.population.count_in(kind);
        Ok(MonsterId(id))
    }

    /// Removes a monster. Those that hunted or feared it give up on the next tick.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn despawn(&mut self, monster: MonsterId) -> Result<()> {
        let slot = self.key(monster.into())?.slot();
        if self.sim.kinds[self.sim.population.kind_by_slot[slot]].leaves_trail {
            self.backend
                .close_trail(TargetKey::monster(slot), self.sim.tick);
        }
        self.sim.planner.run(&RouteCommand::Cancel(monster.0));
        self.sim.population.release(monster.0);
        self.sim.rings.vacate(slot);
        self.sim.extras.vacate(slot);
        self.user_data.set(slot, 0);
        self.sim.effects.set(slot, Effect::NONE);
        self.backend.remove(slot);
        self.view.invalidate();
        Ok(())
    }

    /// Keeps a number of the game's own with a monster: an entity, say. It starts as 0, and the
    /// simulation never reads it.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn set_user_data(&mut self, monster: MonsterId, data: u64) -> Result<()> {
        let slot = self.key(monster.into())?.slot();
        self.user_data.set(slot, data);
        self.view.invalidate();
        Ok(())
    }

    /// Adds a player. Players may be anywhere, even in a wall, and are never pushed.
    ///
    /// # Errors
    /// If the place is not finite or is far off the map, or the world is full.
    pub fn add_player(&mut self, at: impl Into<[f32; 2]>) -> Result<PlayerId> {
        self.add_player_at(point(at)?)
    }

    pub(crate) fn add_player_at(&mut self, at: Point) -> Result<PlayerId> {
        let id = self
            .sim
            .population
            .players
            .slots
            .admit(limits::PLAYERS, "players")?;
        self.sim.population.players.place(id.slot(), at, at);
        self.backend
            .open_trail(TargetKey::player(id.slot()), DropSchedule::PLAYER, &[]);
        Ok(PlayerId(id))
    }

    /// Puts a player somewhere, however far away.
    ///
    /// # Errors
    /// If the handle is stale, or the place is not finite or is far off the map.
    pub fn move_player(&mut self, player: PlayerId, to: impl Into<[f32; 2]>) -> Result<()> {
        self.move_player_to(player, point(to)?)
    }

    pub(crate) fn move_player_to(&mut self, player: PlayerId, to: Point) -> Result<()> {
        let slot = self.key(player.into())?.slot();
        self.sim.population.players.move_to(slot, to);
        Ok(())
    }

    /// Removes a player and the trail. Those that hunted or feared it give up on the next tick.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn remove_player(&mut self, player: PlayerId) -> Result<()> {
        let key = self.key(player.into())?;
        self.backend.close_trail(key, self.sim.tick);
        self.sim.population.players.slots.release(player.0);
        Ok(())
    }

    /// `None` if it is gone.
    #[cfg(feature = "scenario")]
    pub(crate) fn kind_of(&self, MonsterId(id): MonsterId) -> Option<KindId> {
        let population = &self.sim.population;
        (population.monsters.contains(id)).then(|| KindId(population.kind_by_slot[id.slot()]))
    }

    pub(crate) fn own_kind(&self, kind: KindId) -> Result<u8> {
        match usize::from(kind.0) < self.config.kinds.len() {
            true => Ok(kind.0),
            false => Err(Error::invalid("that kind belongs to another world")),
        }
    }

    /// The key of someone who is alive.
    pub(super) fn key(&self, who: Target) -> Result<TargetKey> {
        let (slots, handle, key, noun) = match who {
            Target::Player(PlayerId(id)) => (
                &self.sim.population.players.slots,
                id,
                TargetKey::player(id.slot()),
                "player",
            ),
            Target::Monster(MonsterId(id)) => (
                &self.sim.population.monsters,
                id,
                TargetKey::monster(id.slot()),
                "monster",
            ),
        };
        match slots.contains(handle) {
            true => Ok(key),
            false => Err(Error::new(
                ErrorKind::Stale,
                format!("{noun} {} is gone", handle.number()),
            )),
        }
    }

    /// Where a body of this kind goes when it is asked to stand at `at`.
    pub(super) fn place_body(&self, at: Point, kind: u8) -> Result<Point> {
        let (footing, params) = (self.sim.footing(kind), &self.sim.kinds[kind]);
        self.require_ground(footing, at)?;
        require_room(footing, &self.config.kinds[usize::from(kind)])?;
        // Stepping clear of a corner takes a body no further than this.
        let room = 1.5 * params.radius + 0.5 * TILE as f32;
        let is_near = |place: &Point| {
            at.distance_squared(*place) <= room * room && footing.solid().ray_is_clear(at, *place)
        };
        let place = footing.nearest_floor(at, footing.mobility.width);
        let place = place.map(|_| footing.settle(at, params.core));
        (place.filter(|place| footing.mobility.width == 1 || is_near(place))).ok_or_else(|| {
            let (name, width) = (
                &self.config.kinds[usize::from(kind)].name,
                footing.mobility.width,
            );
            Error::invalid(format!(
                "kind {name:?} does not fit at {}: it needs {width} x {width} tiles of floor",
                at.to_vec2()
            ))
        })
    }

    /// The footing of a monster that is alive.
    pub(super) fn footing_of(&self, monster: MonsterId) -> Result<&Footing> {
        let slot = self.key(monster.into())?.slot();
        Ok(self.sim.footing(self.sim.population.kind_by_slot[slot]))
    }

    /// Refuses a place that is off the map, or whose terrain stops this footing.
    pub(super) fn require_ground(&self, footing: &Footing, at: Point) -> Result<()> {
        let (map, walls) = (&self.sim.map, self.walls());
        let terrain = map.terrain(at.tile());
        let fault = if !walls.contains(at.tile()) {
            let (width, height) = (walls.width(), walls.height());
            format!("off the map of {width} x {height} tiles")
        } else if !footing.stops.contains(terrain) {
            return Ok(());
        } else if terrain == Ground::Wall.into() {
            "in a wall".to_owned()
        } else {
            format!("in {}", map.table.name(terrain).unwrap_or_default())
        };
        Err(Error::invalid(format!(
            "{} is {fault}: choose a floor tile",
            at.to_vec2()
        )))
    }

    /// Gives the engine a monster whose handle is alive.
    pub(super) fn insert_monster(&mut self, monster: &Monster, crumbs: &[Crumb]) {
        let slot = monster.memory.id.slot();
        self.sim
            .population
            .kind_by_slot
            .resize(self.sim.population.monsters.capacity(), 0);
        self.sim.population.kind_by_slot[slot] = monster.kind;
        self.backend.insert(monster);
        if self.sim.kinds[monster.kind].leaves_trail {
            self.backend
                .open_trail(TargetKey::monster(slot), monster.schedule(), crumbs);
        }
        self.view.invalidate();
    }

    /// Moves everyone into a new engine of the execution's choice.
    pub(super) fn switch_backend(&mut self) {
        let old = std::mem::replace(
            &mut self.backend,
            new_backend(self.execution.engine, &self.sim),
        );
        (self.backend).expect_crowd(self.sim.population.monsters.capacity());
        let now = self.sim.tick;
        let trail = |owner| old.trail(owner, now);
        for id in self.sim.population.monsters.in_spawn_order() {
            self.insert_monster(&old.get(id.slot()), &trail(TargetKey::monster(id.slot())));
        }
        for owner in self
            .sim
            .population
            .players
            .slots
            .live_slots()
            .map(TargetKey::player)
        {
            self.backend
                .open_trail(owner, DropSchedule::PLAYER, &trail(owner));
        }
        self.prepare();
    }
}

/// Refuses a kind whose body fits nowhere on its footing.
pub(super) fn require_room(footing: &Footing, kind: &Kind) -> Result<()> {
    if footing.walls.floor_tiles() > 0 {
        return Ok(());
    }
    let (name, width) = (&kind.name, footing.mobility.width);
    Err(Error::invalid(format!(
        "kind {name:?} fits nowhere on this map: it needs {width} x {width} tiles of floor"
    )))
}

pub(super) fn point(at: impl Into<[f32; 2]>) -> Result<Point> {
    Point::from_tiles(at.into().map(f64::from))
}

pub(super) fn facing_of(degrees: f64) -> Result<u16> {
    match degrees.is_finite() {
        true => Ok(angle::from_degrees(degrees)),
        false => Err(Error::invalid(format!(
            "a facing of {degrees}: must be a number of degrees"
        ))),
    }
}
