//! The public API: build a world, fill it, step it, and read it.

mod check;
mod clock;
mod commands;
mod config;
mod control;
mod effects;
mod events;
mod explain;
mod formation;
mod kinds;
mod monsters;
mod noise;
mod ordered;
mod orders;
mod population;
mod queries;
mod read;
mod regions;
mod snapshot;
mod sweeps;
mod terrain;
mod tiles;

pub use clock::Advance;
pub use config::{Config, Engine, Execution, Threads};
pub use explain::Explanation;
pub use monsters::Monsters;
pub use read::{KindId, MonsterInfo};
pub use regions::MonsterView;
pub use snapshot::first_difference;
pub use sweeps::Hit;

use crate::base::{Cached, Span, Stopwatch, TickProfile};
use crate::fast::FastBackend;
use crate::grid::{Point, Tiles, Walls};
use crate::model::{BySlot, Event, KindTable, Mobility, TerrainTable, TrailRule, ticks};
use crate::nav::Graph;
use crate::reference::ReferenceBackend;
use crate::sim::{Backend, Map, Outbox, SimState};
use crate::{Error, Level, Result, limits};

/// With fewer monsters than this, waking a second thread costs more than it saves.
const FEWEST_FOR_THREADS: usize = 4_096;

/// A level, its monsters and its players.
///
/// One tile is one unit, x runs right and y runs down, and a tick is 1/60 s. The same calls in the
/// same order give the same results on any machine, whatever the [`Execution`].
#[derive(Clone)]
pub struct World {
    sim: SimState,
    backend: Box<dyn Backend>,
    config: Config,
    execution: Execution,
    /// The game's own number for each monster.
    user_data: BySlot<u64>,
    events: Vec<Event>,
    watch: Stopwatch,
    /// Frame time not yet simulated, in ticks.
    owed: f64,
    view: Cached<Monsters>,
    outbox: Outbox,
    earshot: noise::Earshot,
}

impl World {
    /// An empty world that uses SIMD and the caller's rayon pool.
    ///
    /// # Errors
    /// If a kind, a terrain or the trail's life is past its limits, a kind names an unknown faction,
    /// or a kind or the level names an unknown terrain.
    pub fn new(level: Level, config: Config) -> Result<Self> {
        Self::with_execution(level, config, Execution::default())
    }

    /// [`World::new`], with a choice of threads, instructions and engine.
    ///
    /// # Errors
    /// As for `new`, and if this CPU lacks the instruction set.
    pub fn with_execution(level: Level, config: Config, execution: Execution) -> Result<Self> {
        TerrainTable::new(&config.terrains)?;
        let (tiles, goals) = level.suited_to(&config.likes())?.into_map();
        Self::build(tiles, &goals, config, execution, None)
    }

    /// The tiles must know the config's terrains. `like` is a map whose graphs may serve.
    fn build(
        tiles: Tiles,
        goals: &[Point],
        config: Config,
        execution: Execution,
        like: Option<&Map>,
    ) -> Result<Self> {
        execution.check()?;
        let terrains = TerrainTable::new(&config.terrains)?;
        let (kinds, life) = (KindTable::new(&config.kinds, &terrains)?, config.trail_life);
        if !(0.0..=limits::TRAIL_LIFE).contains(&life) {
            return Err(Error::invalid(format!(
                "a trail life of {life}: must be from 0 to {} seconds",
                limits::TRAIL_LIFE
            )));
        }
        let graph = |mobility: Mobility, cells: &Walls, goals: Vec<Point>| {
            let mut known = like.into_iter().flat_map(|map| &map.footings);
            let known = known.find(|footing| footing.mobility == mobility);
            (known.and_then(|footing| footing.graph_for(cells, &goals))).unwrap_or_else(|| {
                execution.install(|parallelism| Graph::build(cells, goals, parallelism))
            })
        };
        let map = Map::new(tiles, terrains, kinds.mobilities(), goals, graph);
        let sim = SimState::new(config.seed, map, kinds, TrailRule { life: ticks(life) });
        Ok(Self {
            backend: new_backend(execution.engine, &sim),
            sim,
            config,
            execution,
            user_data: BySlot::default(),
            events: Vec::new(),
            watch: Stopwatch::default(),
            owed: 0.0,
            view: Cached::default(),
            outbox: Outbox::default(),
            earshot: noise::Earshot::default(),
        })
    }

    /// Runs one tick: every monster senses, decides and moves.
    ///
    /// A world that has reached [`limits::TICKS`] stands still.
    pub fn step(&mut self) {
        self.events.clear();
        self.run_tick();
    }

    fn run_tick(&mut self) {
        if self.sim.tick >= limits::TICKS {
            return;
        }
        self.forget_the_departed();
        let from_calls = self.sim.events.len();
        let Self {
            sim,
            backend,
            watch,
            ..
        } = self;
        watch.start();
        sim.tick += 1;
        let large = sim.population.monsters.len() >= FEWEST_FOR_THREADS;
        self.execution.run(large, |exec| {
            watch.lap_overhead();
            sim.plan(&**backend, exec.threads, watch);
            backend.step(sim, exec, watch);
        });
        sim.population.end_tick();
        sim.effects.end_tick();
        self.publish_events(from_calls);
        self.view.invalidate();
        self.watch.lap_overhead();
    }

    /// How many ticks have run.
    #[must_use = "this only reads the count; `step` runs a tick"]
    pub fn tick(&self) -> u32 {
        self.sim.tick
    }

    /// What happened in the last [`step`](Self::step) or [`advance`](Self::advance). In each tick,
    /// the events that the game's own calls caused come first, and then the rest by monster.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What the last tick cost.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, Phase, World};
    /// # let mut world = World::new(Level::from_text("........")?, Config::default())?;
    /// world.step();
    /// let profile = world.profile();
    /// for &phase in Phase::ALL {
    ///     let (name, serial) = (phase.name(), profile.serial_time(phase));
    ///     println!("{name}: {:?}, of which {serial:?} is serial", profile.time(phase));
    ///     let (busy, idle) = (profile.busy_time(phase), profile.idle_time(phase));
    ///     println!("  {} tasks kept workers busy for {busy:?}, idle for {idle:?}", profile.tasks(phase));
    /// }
    /// println!("{:?} of {:?} is outside the phases", profile.overhead(), profile.total());
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn profile(&self) -> &TickProfile {
        &self.watch.profile
    }

    /// Whether later ticks fill [`TickProfile::counters_by_kind`]. It slows them a little, and is
    /// off at first.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// # let mut world = World::new(Level::from_text("........")?, Config::default())?;
    /// # let skeleton = world.kind_id("skeleton").unwrap();
    /// world.spawn(skeleton, [1.5, 0.5], 0.0)?;
    /// world.count_work_by_kind(true);
    /// let mut work = hordekeep::Counters::default();
    /// for _ in 0..60 {
    ///     world.step();
    ///     work += world.profile().counters_by_kind()[skeleton.index()];
    /// }
    /// assert!(work.decisions > 0);
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn count_work_by_kind(&mut self, on: bool) {
        self.watch.kinds = if on { self.config.kinds.len() } else { 0 };
    }

    /// Whether later ticks record their [`spans`](Self::spans). It slows them a little, and is off
    /// at first.
    pub fn record_spans(&mut self, on: bool) {
        self.watch.spans = on.then(Vec::new);
    }

    /// What each thread did when in the last tick, for a timeline, in no particular order. A thread
    /// takes a block of monsters through several phases before the next, so a phase has many spans.
    /// Empty unless [`record_spans`](Self::record_spans) has asked for them, and where there is
    /// no clock.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// # let mut world = World::new(Level::from_text("........")?, Config::default())?;
    /// world.record_spans(true);
    /// world.step();
    /// for span in world.spans() {
    ///     println!("worker {}: {} for {:?}", span.worker, span.phase.name(), span.end - span.start);
    /// }
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn spans(&self) -> &[Span] {
        self.watch.spans.as_deref().unwrap_or_default()
    }

    /// What this world simulates.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// How this world is executed.
    pub fn execution(&self) -> &Execution {
        &self.execution
    }

    /// Changes the threads, the instructions or the engine, and nothing of the results.
    ///
    /// # Errors
    /// If this CPU lacks the instruction set. Nothing then changes.
    pub fn set_execution(&mut self, execution: Execution) -> Result<()> {
        execution.check()?;
        let changes_engine = execution.engine != self.execution.engine;
        self.execution = execution;
        if changes_engine {
            self.switch_backend();
        }
        Ok(())
    }

    /// Sorts the monsters spawned so far and claims memory, which the next tick would otherwise do. It
    /// changes no result; call it after loading a level to keep that cost out of the first frame.
    pub fn prepare(&mut self) {
        if self.sim.tick == 0 {
            self.sim.expect_requests();
            // Those that roam will at once want routes all over the map.
            let roaming = self
                .sim
                .kinds
                .iter()
                .filter(|kind| kind.roams && kind.swarms == 0.0);
            let footings = roaming.map(|kind| &self.sim.map.footings[usize::from(kind.footing)]);
            for times in footings.filter_map(|footing| footing.times()) {
                (self.execution).install(|parallelism| times.prepare(parallelism));
            }
        }
        let (sim, backend) = (&self.sim, &mut self.backend);
        let large = sim.population.monsters.len() >= FEWEST_FOR_THREADS;
        self.execution.run(large, |exec| backend.prepare(sim, exec));
        self.view.invalidate();
    }

    /// Makes room for a first crowd, which spares the heap the holes that growing would leave. Nothing may
    /// search by place until [`Self::prepare`].
    #[cfg(feature = "scenario")]
    pub(crate) fn expect_crowd(&mut self, monsters: usize) {
        self.backend.expect_crowd(monsters);
    }

    pub(crate) fn walls(&self) -> &Walls {
        &self.sim.map.plain().walls
    }

    /// What the tiles mean to the kind with this index.
    #[cfg(feature = "scenario")]
    pub(crate) fn footing(&self, kind: usize) -> &crate::sim::Footing {
        self.sim.footing(kind as u8)
    }

    pub(crate) fn graph(&self) -> &Graph {
        &self.sim.map.plain().graph
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World")
            .field("tick", &self.tick())
            .field("monsters", &self.monster_count())
            .field("players", &self.player_count())
            .finish_non_exhaustive()
    }
}

fn new_backend(engine: Engine, sim: &SimState) -> Box<dyn Backend> {
    match engine {
        Engine::Fast => Box::new(FastBackend::new(sim)),
        Engine::Reference => Box::new(ReferenceBackend::new(sim)),
    }
}
