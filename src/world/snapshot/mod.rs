//! Saving a world, hashing it, and going on from where it was. [`crate::save`] has the format.

mod monsters;
mod restore;

use self::monsters::MonsterRecords;
use super::{Execution, World};
use crate::Result;
use crate::base::{Handle, TargetKey};
use crate::grid::{Tile, Walls};
use crate::save::{self, Saved, latest};

impl World {
    /// The whole world as bytes, in a versioned and checksummed format that every later release
    /// reads. It does not depend on the engine, the machine or the layout of memory.
    pub fn to_snapshot(&self) -> Vec<u8> {
        self.to_snapshot_with(None)
    }

    /// The world that [`to_snapshot`](Self::to_snapshot) saved. It goes on exactly as that one
    /// would have, and the same handles name the same monsters and players.
    ///
    /// # Errors
    /// If the bytes are no snapshot, are damaged, or come from a later format version.
    pub fn from_snapshot(bytes: &[u8], execution: Execution) -> Result<Self> {
        Self::from_snapshot_with(bytes, execution).map(|(world, _)| world)
    }

    /// Becomes the world that [`to_snapshot`](Self::to_snapshot) saved: a rollback, or a quick load.
    /// It keeps its own [`Execution`], and what it has been asked to count and record.
    ///
    /// The result is that of [`from_snapshot`](Self::from_snapshot), much sooner if the snapshot is
    /// of this level, since the graph is not built again. Doors may have changed in between.
    ///
    /// Spawn numbers go back too: drop the handles of whoever was spawned after the snapshot, since
    /// they will name those who are spawned next.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// # let mut world = World::new(Level::from_text("........")?, Config::default())?;
    /// let (saved, hash) = (world.to_snapshot(), world.hash());
    /// world.step();
    /// world.restore(&saved)?;
    /// assert_eq!((world.tick(), world.hash()), (0, hash));
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `from_snapshot`. The world is then as it was.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let ((snapshot, monsters), like) = (save::open(bytes)?, Some(&self.sim.terrain));
        let world = Self::from_records(snapshot, monsters, self.execution.clone(), like);
        let mut world = world.map_err(save::damaged)?;
        world.count_work_by_kind(self.watch.kinds > 0);
        world.record_spans(self.watch.spans.is_some());
        *self = world;
        Ok(())
    }

    /// A fingerprint of the state: the tiles, the monsters, the players, their trails, the rings of
    /// chasers, the routes, the queue for them and the swarm field. It is the same on any machine
    /// and any [`Execution`], so it can show that two peers of a game are in step. User data is not
    /// in it. Nor are the kinds and the waypoints, which show only once they have changed the state.
    pub fn hash(&self) -> u64 {
        save::hash(&self.snapshot(MonsterRecords(self)))
    }

    pub(crate) fn to_snapshot_with(&self, scenario: Option<latest::Scenario>) -> Vec<u8> {
        save::write(&latest::Snapshot {
            scenario,
            ..self.snapshot(MonsterRecords(self))
        })
    }

    pub(crate) fn from_snapshot_with(
        bytes: &[u8],
        execution: Execution,
    ) -> Result<(Self, Option<latest::Scenario>)> {
        let (mut snapshot, monsters) = save::open(bytes)?;
        let scenario = snapshot.scenario.take();
        let world =
            Self::from_records(snapshot, monsters, execution, None).map_err(save::damaged)?;
        Ok((world, scenario))
    }

    fn snapshot<M>(&self, monsters: M) -> latest::Snapshot<M> {
        let (sim, walls) = (&self.sim, self.walls());
        let player = |id: Handle| latest::Player {
            at: sim.population.players.at(id.slot()).save(),
            previous: sim.population.players.previous(id.slot()).save(),
            crumbs: self.crumbs(TargetKey::player(id.slot())).save(),
        };
        let players = sim.population.players.slots.in_spawn_order();
        latest::Snapshot {
            seed: self.config.seed,
            trail_life: self.config.trail_life,
            kinds: self.config.kinds.save(),
            size: [walls.width() as u32, walls.height() as u32],
            walls: pack_walls(walls),
            opaque: match sim.terrain.has_layers() {
                true => pack_walls(sim.terrain.opaque()),
                false => Vec::new(),
            },
            waypoints: self.graph().goals().iter().map(Saved::save).collect(),
            has_doors: sim.terrain.has_doors,
            tick: sim.tick,
            owed: self.owed,
            monster_slots: sim.population.monsters.record().save(),
            player_slots: sim.population.players.slots.record().save(),
            monsters,
            players: players.into_iter().map(player).collect(),
            requests: sim.planner.requests().map(|asked| asked.save()).collect(),
            rings: sim.rings.save(),
            field: sim.field.as_ref().map(|field| field.record().save()),
            effects: self.save_effects(),
            events: sim.events.save(),
            scenario: None,
        }
    }
}

/// The first monster and field in which two worlds differ, if their hashes do.
pub fn first_difference(a: &World, b: &World) -> Option<String> {
    (a.hash() != b.hash()).then(|| {
        let [ours, theirs] = [a, b].map(|world| world.snapshot(MonsterRecords(world).to_vec()));
        let difference = save::first_difference(&ours, &theirs);
        format!("tick {}, {difference}", a.tick())
    })
}

fn pack_walls(walls: &Walls) -> Vec<u8> {
    let mut bytes = Vec::new();
    for y in 0..walls.height() {
        let columns = 0..(walls.width() + 7) / 8;
        bytes.extend(columns.map(|column| walls.run_from(Tile::new(8 * column, y)) as u8));
    }
    bytes
}
