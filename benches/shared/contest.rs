//! The raw results of the peers package, which the report reads.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub type Facts = BTreeMap<String, f64>;

/// Several ways of doing one job, timed in turns in one process.
#[derive(Debug, Serialize, Deserialize)]
pub struct Contest {
    pub name: String,
    /// The size of the job, and how it was set.
    pub facts: Facts,
    pub entrants: Vec<Entrant>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    /// Nanoseconds for a monster, a ray or a query, in each round. All entrants have every round.
    pub ns: Vec<f64>,
    /// What shows that it did the work.
    pub facts: Facts,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}
