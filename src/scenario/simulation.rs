//! A scenario in motion.

use std::collections::BTreeMap;
use std::time::Duration;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::director::Director;
use super::file::{Loader, Spawns};
use super::script::Action;
use super::setup::Cast;
use super::{Scenario, scatter, setup, workload};
use crate::base::{now, since};
use crate::save::{self, Reader, Sink};
use crate::{Error, Execution, Level, PlayerId, Result, World, limits};

/// A [`World`], and what a [`Scenario`] does to it: bots, scripted players, doors, noises, churn.
///
/// ```
/// use hordekeep::{Execution, Scenario, Simulation};
///
/// let mut demo = Simulation::new(&Scenario::built_in("demo")?, Execution::default())?;
/// for _ in 0..60 {
///     demo.step()?;
/// }
/// assert_eq!(demo.world().tick(), 60);
/// # Ok::<(), hordekeep::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Simulation {
    world: World,
    origin: Origin,
    director: Director,
    script_time: Duration,
    notes: Vec<String>,
    warnings: Vec<String>,
}

/// What a simulation remembers of its scenario, beyond what its world and director hold.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Origin {
    name: String,
    seed: u64,
    ticks: u32,
    workload: BTreeMap<String, String>,
}

impl Simulation {
    /// Sets a scenario up, as it is before its first tick.
    ///
    /// # Errors
    /// If its level cannot be had, something that it places is in a wall or off the map, or it has
    /// too many monsters or players.
    pub fn new(scenario: &Scenario, execution: Execution) -> Result<Self> {
        Self::build(scenario, execution, &mut |path, options| {
            Level::load_with(path, options)
        })
    }

    /// [`Simulation::new`] where there is no disk. `read` is asked for the scenario's `map.file`, and
    /// for the files that it links to, as by [`Level::from_pack`].
    ///
    /// ```
    /// # use hordekeep::{Execution, Scenario, Simulation};
    /// let scenario = Scenario::parse("maps/trial.toml", "map.file = 'keep.txt'")?;
    /// let read = |path: &str| (path == "maps/keep.txt").then(|| b"#..#".to_vec());
    /// let trial = Simulation::from_pack(&scenario, Execution::default(), read)?;
    /// assert_eq!(trial.world().floor_tiles(), 2);
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `new`.
    pub fn from_pack(
        scenario: &Scenario,
        execution: Execution,
        mut read: impl FnMut(&str) -> Option<Vec<u8>> + Send,
    ) -> Result<Self> {
        Self::build(scenario, execution, &mut |path, options| {
            Level::from_pack(
                &path.to_string_lossy().replace('\\', "/"),
                options,
                &mut read,
            )
        })
    }

    pub(super) fn build(
        scenario: &Scenario,
        execution: Execution,
        load: &mut Loader,
    ) -> Result<Self> {
        let outline = &scenario.outline;
        // A crowd that is too large for the least floor is too large for any, so no level is built.
        setup::crowd_counts(outline, &Spawns::default(), 0)?;
        let level = execution.install(|parallelism| scenario.level_with(load, parallelism))?;
        let cast = Cast::new(outline, &level)?;
        let origin = Origin {
            name: scenario.name.clone(),
            seed: outline.config.seed,
            ticks: outline.ticks,
            workload: workload::describe(outline, &level, &cast)?,
        };
        let (mut notes, mut warnings) = (level.notes.clone(), level.warnings.clone());
        if cast.indoors.is_some() {
            notes.push(
                "the crowd keeps within the outer wall; crowd.area = \"all\" lets it out".into(),
            );
        }
        warnings.extend(cast.spawns.warning.clone());
        warnings.extend(cast.pockets(outline, &level));
        let (world, director) = setup::build(outline, level, cast, execution)?;
        let (monsters, floor_tiles) = (
            world.monster_count(),
            director.homes.crowd.size(world.walls()),
        );
        warnings.extend(setup::idle_keys(outline, &world, &director.homes));
        if monsters + world.player_count() == 0 && outline.crowd.is_none() {
            warnings.push("the scenario is empty: add a [crowd] or a [[monster]]".into());
        }
        if monsters > floor_tiles {
            warnings.push(format!(
                "{monsters} monsters on {floor_tiles} floor tiles is more than one a tile: \
                 expect a crush; use fewer monsters or a larger map"
            ));
        }
        Ok(Self {
            notes,
            warnings,
            ..Self::assemble(world, origin, director)
        })
    }

    fn assemble(world: World, origin: Origin, director: Director) -> Self {
        Self {
            world,
            origin,
            director,
            script_time: Duration::ZERO,
            notes: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Plays the scenario's part of the next tick, and then steps the world.
    ///
    /// # Errors
    /// If the world refuses a door, or has reached [`limits::TICKS`].
    #[inline(never)]
    pub fn step(&mut self) -> Result<()> {
        let (start, tick) = (now(), self.world.tick() + 1);
        if tick > limits::TICKS {
            return Err(Error::invalid(format!(
                "a world lasts {} ticks",
                limits::TICKS
            )));
        }
        self.director.script(&mut self.world, tick)?;
        self.script_time = since(start);
        self.world.step();
        let start = now();
        self.director.count_blows(&self.world);
        self.script_time += since(start);
        Ok(())
    }

    /// How long the scenario's part of the last tick took. [`World::profile`] has the rest.
    pub fn script_time(&self) -> Duration {
        self.script_time
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to change between ticks. Step it through [`Simulation::step`] only.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Hands over the first player that a script or a bot still moves, for the caller to move.
    pub fn take_player(&mut self) -> Option<PlayerId> {
        self.director.release_player()
    }

    /// Spawns more monsters at random places, in the mix of kinds that the world has now. Churn
    /// leaves them alone.
    ///
    /// # Errors
    /// If the world becomes full. Those that fitted stay.
    pub fn add_monsters(&mut self, count: usize) -> Result<()> {
        scatter::add_monsters(&mut self.world, &self.director.homes, count)
    }

    /// The centre of a random floor tile, such as for a player to join at. The seed, the tick and
    /// the number of players decide which.
    ///
    /// ```
    /// # use hordekeep::{Execution, Scenario, Simulation};
    /// let mut simulation = Simulation::new(&Scenario::built_in("demo")?, Execution::default())?;
    /// let place = simulation.random_place();
    /// simulation.world_mut().add_player(place)?;
    /// assert_ne!(simulation.random_place(), place);
    /// simulation.add_monsters(100)?;
    /// println!("{} has {} ticks", simulation.scenario_name(), simulation.scenario_ticks());
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn random_place(&self) -> Vec2 {
        scatter::random_place(&self.world, &self.director.homes.crowd)
            .expect("a world's last floor tile cannot be shut")
    }

    /// The place and the loudness of each noise that the scenario made in the last tick.
    pub fn noises(&self) -> impl Iterator<Item = (Vec2, f32)> + '_ {
        let cues = self.director.cues_at(self.world.tick());
        cues.filter_map(|cue| match cue.action {
            Action::Noise { loudness } => Some((cue.at.to_vec2(), loudness)),
            Action::Door { .. } => None,
        })
    }

    /// Its scenario's [`name`](Scenario::name), which a snapshot keeps.
    pub fn scenario_name(&self) -> &str {
        &self.origin.name
    }

    /// Its scenario's [`ticks`](Scenario::ticks), which a snapshot keeps.
    pub fn scenario_ticks(&self) -> u32 {
        self.origin.ticks
    }

    /// What was set up, as values by scenario key; a long one, such as the map, is a checksum. Two
    /// simulations whose workloads are equal do the same work, so their timings can be compared.
    pub fn workload(&self) -> &BTreeMap<String, String> {
        &self.origin.workload
    }

    /// How the level's walls were found, in sentences for a person.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What was doubtful about the level or the scenario.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The whole simulation as bytes, which need no scenario or level file to go on from.
    pub fn to_snapshot(&self) -> Vec<u8> {
        let mut sections = self.world.to_sections();
        sections.put("scenario.origin", &Some(&self.origin));
        self.director.write_sections(&mut sections);
        sections.into_snapshot()
    }

    /// Goes on from a snapshot exactly as the saved simulation would have.
    ///
    /// # Errors
    /// If the bytes are damaged, of a later format, or the snapshot of a bare [`World`].
    pub fn from_snapshot(bytes: &[u8], execution: Execution) -> Result<Self> {
        let body = save::open(bytes)?;
        let mut sections = Reader::new(&body)?;
        let origin = sections
            .take::<Option<_>>("scenario.origin")?
            .ok_or_else(|| {
                Error::invalid(
                    "this snapshot holds a world and no scenario; World::from_snapshot reads it",
                )
            })?;
        let world = World::from_sections(&mut sections, execution, None)?;
        let director = Director::from_sections(&mut sections)?;
        sections.finish()?;
        save::require(director.is_sound(&world), "its scenario is wrong")?;
        Ok(Self::assemble(world, origin, director))
    }
}
