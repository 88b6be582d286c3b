//! The options that say how a simulation is executed.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::{Args, FromArgMatches, ValueEnum};
use hordekeep::{Engine, Execution, InstructionSet, Threads};

use super::thread_count;

/// How it is executed, apart from the threads, of which `stress` takes a list.
#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = EXECUTION)]
pub struct EngineArgs {
    /// The vector instructions that the kernels use [default: auto]
    #[arg(long, value_enum)]
    simd: Option<Simd>,
    /// The tuned engine, or the plain one that checks it [default: fast]
    #[arg(long, value_enum)]
    engine: Option<EngineName>,
}

/// How it is executed.
#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = EXECUTION)]
pub struct ExecArgs {
    /// Threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<u32>,
    #[command(flatten)]
    engine: EngineArgs,
}

pub const EXECUTION: &str = "How it is executed (never changes a result)";

#[derive(ValueEnum, Clone, Copy, Default, PartialEq, Eq)]
pub enum Simd {
    #[default]
    Auto,
    Off,
    Avx2,
    Avx512,
    Neon,
}

impl Simd {
    /// The default execution, on these instructions.
    pub fn execution(self) -> Result<Execution> {
        let mut execution = Execution::default();
        execution.simd = self != Self::Off;
        execution.instruction_set = self.instruction_set();
        ensure!(
            (execution.instruction_set).is_none_or(InstructionSet::is_available),
            "--simd {}: this CPU or this build lacks it; `auto` picks {} here",
            value_name(self),
            Execution::default().simd_name()
        );
        Ok(execution)
    }

    fn instruction_set(self) -> Option<InstructionSet> {
        match self {
            Self::Auto | Self::Off => None,
            Self::Avx2 => Some(InstructionSet::Avx2),
            Self::Avx512 => Some(InstructionSet::Avx512),
            Self::Neon => Some(InstructionSet::Neon),
        }
    }
}

#[derive(ValueEnum, Clone, Copy, Default)]
enum EngineName {
    #[default]
    Fast,
    Reference,
}

impl ExecArgs {
    pub fn execution(&self) -> Result<Execution> {
        self.engine.on_threads(self.threads)
    }

    /// These options, overridden by arguments such as `--threads=2`.
    pub fn with(mut self, words: &[String]) -> Result<Self> {
        let command = Self::augment_args(clap::Command::new("").no_binary_name(true));
        let matches = command.try_get_matches_from(words).map_err(super::cause)?;
        self.update_from_arg_matches(&matches)?;
        Ok(self)
    }

    /// Whether the option of this name was given.
    pub fn chooses(&self, option: &str) -> bool {
        self.given().any(|(given, _)| given == option)
    }

    /// The arguments that give another process these options.
    pub fn words(&self) -> Vec<String> {
        self.given()
            .map(|(option, value)| format!("--{option}={value}"))
            .collect()
    }

    fn given(&self) -> impl Iterator<Item = (&str, String)> {
        let options = [
            ("threads", self.threads.map(|threads| threads.to_string())),
            ("simd", self.engine.simd.map(value_name)),
            ("engine", self.engine.engine.map(value_name)),
        ];
        options
            .into_iter()
            .filter_map(|(option, value)| Some((option, value?)))
    }
}

impl EngineArgs {
    pub fn on_threads(&self, threads: Option<u32>) -> Result<Execution> {
        let mut execution = self.simd.unwrap_or_default().execution()?;
        execution.engine = match self.engine.unwrap_or_default() {
            EngineName::Fast => Engine::Fast,
            EngineName::Reference => Engine::Reference,
        };
        execution.threads = match threads {
            None => Threads::Current,
            Some(1) => Threads::One,
            Some(threads) => {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize);
                let pool = pool
                    .build()
                    .with_context(|| format!("--threads {threads}"))?;
                Threads::Pool(Arc::new(pool))
            }
        };
        Ok(execution)
    }
}

fn value_name(value: impl ValueEnum) -> String {
    let value = value.to_possible_value().expect("no value is skipped");
    value.get_name().into()
}
