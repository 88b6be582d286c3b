//! What is simulated, and apart from that, how it is executed.

use std::sync::Arc;

use rayon::ThreadPool;

use crate::base::Parallelism;
use crate::sim::ExecContext;
use crate::simd::{InstructionSet, Isa};
use crate::{Error, Kind, Result, Terrain};

/// What is simulated, besides the level.
///
/// ```
/// let mut config = hordekeep::Config::default();
/// config.seed = 7;
/// config.kinds.push(hordekeep::Kind::skeleton().named("hound"));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Config {
    /// Decides every random choice. The default is 1.
    pub seed: u64,
    /// Seconds that a breadcrumb lives. The default is 2; about 8 suits `alert-level` pursuit.
    pub trail_life: f32,
    /// The kinds that can be spawned. The default is the skeleton, the imp and the archer.
    pub kinds: Vec<Kind>,
    /// The sorts of tile beside floor, wall, water and cover. The default is none.
    pub terrains: Vec<Terrain>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            seed: 1,
            trail_life: 2.0,
            kinds: vec![Kind::skeleton(), Kind::imp(), Kind::archer()],
            terrains: Vec::new(),
        }
    }
}

impl Config {
    /// Each terrain's name, and what it is like.
    pub(crate) fn likes(&self) -> Vec<(&str, crate::Tile)> {
        let terrains = self.terrains.iter();
        terrains.map(|it| (it.name.as_str(), it.like)).collect()
    }
}

/// How a world is executed. Nothing here ever changes a result.
///
/// ```
/// use hordekeep::{Execution, InstructionSet, Threads};
///
/// let mut execution = Execution::default();
/// execution.threads = Threads::One;
/// if InstructionSet::Avx2.is_available() {
///     execution.instruction_set = Some(InstructionSet::Avx2);
///     assert_eq!(execution.simd_name(), InstructionSet::Avx2.name());
/// }
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Execution {
    /// Where the work runs.
    pub threads: Threads,
    /// Whether the kernels use the CPU's vector instructions, if it has them. On by default.
    pub simd: bool,
    /// The instruction set to use in place of the best one, for comparing them. A world refuses
    /// one that this CPU lacks. With `simd` off, the kernels take the scalar path whatever this is.
    pub instruction_set: Option<InstructionSet>,
    /// Which implementation runs the tick.
    pub engine: Engine,
}

impl Default for Execution {
    fn default() -> Self {
        Self {
            threads: Threads::default(),
            simd: true,
            instruction_set: None,
            engine: Engine::default(),
        }
    }
}

/// Where a world's work runs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Threads {
    /// On the rayon pool of the caller, which is the global one unless it is inside another.
    #[default]
    Current,
    /// On the calling thread alone. No other is started, not even to set the world up.
    One,
    /// On a pool of the game's own.
    Pool(Arc<ThreadPool>),
}

/// An implementation of the tick. Both give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Struct-of-arrays, SIMD and parallel.
    #[default]
    Fast,
    /// Plain scalar code on one thread: the oracle for tests, and the baseline for benchmarks.
    Reference,
}

impl Execution {
    /// Refuses an instruction set that this CPU lacks.
    pub(crate) fn check(&self) -> Result<()> {
        match self.instruction_set {
            Some(set) if self.simd && !set.is_available() => Err(Error::invalid(format!(
                "this CPU or this build lacks the instruction set {}: the best that it has is {}",
                set.name(),
                Isa::best().set().name()
            ))),
            _ => Ok(()),
        }
    }

    fn isa(&self) -> Isa {
        match self.instruction_set {
            _ if !self.simd => Isa::Scalar,
            Some(set) => Isa::of(set).unwrap_or(Isa::Scalar),
            None => Isa::best(),
        }
    }

    /// The [name](InstructionSet::name) of the instructions that the kernels will use.
    pub fn simd_name(&self) -> &'static str {
        match self.engine {
            Engine::Fast => self.isa().set().name(),
            Engine::Reference => InstructionSet::Scalar.name(),
        }
    }

    /// Runs `work` on this execution's threads or, if it is not `large`, on the calling one.
    pub(crate) fn run<R: Send>(
        &self,
        large: bool,
        work: impl FnOnce(ExecContext) -> R + Send,
    ) -> R {
        let isa = self.isa();
        let threads = match &self.threads {
            _ if !large || self.engine == Engine::Reference => 1,
            Threads::One => 1,
            Threads::Current => rayon::current_num_threads(),
            Threads::Pool(pool) => pool.current_num_threads(),
        };
        let work = move || work(ExecContext { isa, threads });
        // Entering the pool once keeps its threads awake from one phase to the next.
        match &self.threads {
            _ if threads == 1 => work(),
            Threads::Pool(pool) => pool.install(work),
            _ => rayon::scope(|_| work()),
        }
    }

    /// Runs set-up on this execution's threads.
    pub(crate) fn install<R: Send>(&self, work: impl FnOnce(Parallelism) -> R + Send) -> R {
        match &self.threads {
            Threads::One => work(Parallelism::Serial),
            Threads::Current => work(Parallelism::CurrentPool),
            Threads::Pool(pool) => pool.install(|| work(Parallelism::CurrentPool)),
        }
    }
}
