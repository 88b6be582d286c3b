//! Saving a world, hashing it, and going on from where it was. [`crate::save`] has the format.

mod restore;
mod write;

use super::{Execution, World};
use crate::Result;
use crate::model::Monster;
use crate::save::{self, Hasher, Reader, Writer};
use crate::sim::Map;

/// A little more than a monster of a usual horde takes in a snapshot, with its route.
const BYTES_PER_MONSTER: usize = 200;

impl World {
    /// The whole world as bytes, in a versioned and checksummed format that every later release
    /// reads. It does not depend on the engine, the machine or the layout of memory.
    pub fn to_snapshot(&self) -> Vec<u8> {
        self.to_sections().into_snapshot()
    }

    /// The world that [`to_snapshot`](Self::to_snapshot) saved. It goes on exactly as that one
    /// would have, and the same handles name the same monsters and players.
    ///
    /// # Errors
    /// If the bytes are no snapshot, are damaged, or hold something that only a later release knows.
    pub fn from_snapshot(bytes: &[u8], execution: Execution) -> Result<Self> {
        Self::open(bytes, execution, None)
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
        let mut world = Self::open(bytes, self.execution.clone(), Some(&self.sim.map))?;
        world.count_work_by_kind(self.watch.kinds > 0);
        world.record_spans(self.watch.spans.is_some());
        *self = world;
        Ok(())
    }

    /// A fingerprint of the state: the tiles, the monsters and their user data, the players, their
    /// trails, the rings of chasers, the routes, the queue for them and the swarm field. It is the
    /// same on any machine and any [`Execution`], so it can show that two peers of a game are in
    /// step. The kinds and the waypoints are not in it, and show once they have changed the state.
    pub fn hash(&self) -> u64 {
        let mut hasher = Hasher::default();
        self.write_state(&mut hasher);
        hasher.0
    }

    /// A scenario adds its own sections to these.
    pub(crate) fn to_sections(&self) -> Writer {
        let mut writer = Writer::new(BYTES_PER_MONSTER * self.monster_count());
        self.write_unhashed(&mut writer);
        self.write_state(&mut writer);
        writer
    }

    fn open(bytes: &[u8], execution: Execution, like: Option<&Map>) -> Result<Self> {
        let body = save::open(bytes)?;
        let mut sections = Reader::new(&body)?;
        let world = Self::from_sections(&mut sections, execution, like)?;
        sections.skip("scenario.");
        sections.finish().map(|()| world)
    }
}

/// Where two worlds first differ, if their hashes do: a monster and its field, or else a section.
pub fn first_difference(a: &World, b: &World) -> Option<String> {
    (a.hash() != b.hash()).then(|| {
        let place = differing_monster(a, b).unwrap_or_else(|| differing_sections(a, b));
        format!("tick {}, {place}", a.tick())
    })
}

fn differing_monster(a: &World, b: &World) -> Option<String> {
    let [ours, theirs] = [a, b].map(|world| &world.sim.population.monsters);
    let mut shared = ours.in_slot_order().filter(|&id| theirs.contains(id));
    shared.find_map(|id| {
        let [ours, mut theirs]: [Monster; 2] = [a, b].map(|world| world.backend.get(id.slot()));
        // When the rules wake is no part of the state.
        theirs.intent.wake_tick = ours.intent.wake_tick;
        theirs.intent.wake_distance = ours.intent.wake_distance;
        let [left, right] =
            (ours != theirs).then(|| [ours, theirs].map(|it| format!("{it:#?}")))?;
        let field = left
            .lines()
            .zip(right.lines())
            .find(|(x, y)| x != y)?
            .0
            .trim();
        Some(format!(
            "monster {}, {field}\n{ours:?}\n{theirs:?}",
            id.number()
        ))
    })
}

fn differing_sections(a: &World, b: &World) -> String {
    let list = |world: &World| save::list_sections(&world.to_snapshot()).unwrap_or_default();
    let (ours, theirs) = (list(a), list(b));
    let is_unshared = |it: &&(String, _)| !(ours.contains(it) && theirs.contains(it));
    let names = ours
        .iter()
        .chain(&theirs)
        .filter(is_unshared)
        .map(|it| &it.0);
    format!("in {:?}", std::collections::BTreeSet::from_iter(names))
}
