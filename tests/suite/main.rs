//! The integration tests, in one binary to keep builds short.

mod battle;
mod behaviour;
mod cli;
mod cli_compare;
mod cli_conflicts;
mod cli_input;
mod cli_measure;
mod cli_page;
#[cfg(unix)]
mod cli_process;
#[cfg(all(unix, target_pointer_width = "64"))]
mod cli_profile;
mod cli_steady;
mod cli_sweep;
mod cli_versus;
mod counters;
mod crowded;
mod inspection;
mod layers;
mod levels;
mod library;
mod operations;
mod pictures;
mod promises;
mod queries;
mod rays;
mod restore;
mod samples;
mod scene;
mod sieges;
mod sweeps;
mod ways;

use hordekeep::internals::engines;
