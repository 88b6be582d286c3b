//! The behaviour: a percept and a memory go in, and an intent comes out. Start at `think.rs`.
//!
//! Both engines call these same rules. The reference calls them for every monster on every tick;
//! the fast engine only for those that [`may_change`] picks out.

mod agent;
mod aisles;
mod breach;
mod breaking;
mod chase;
mod choice;
mod commands;
mod dodge;
pub mod glancing;
mod guard;
mod hunt;
mod journey;
mod leash;
mod linger;
pub mod listening;
mod manoeuvre;
mod march;
mod obey;
mod progress;
mod pursue;
mod settle;
mod shore;
mod shy;
mod swarm;
mod think;
mod wake;
mod walk;
mod wedge;

pub use agent::{Agent, Neighbours};
pub use swarm::runner;
pub use think::{prefers_scent, should_smell};
use wake::Wake;
pub use wake::may_change;
