//! The phases of some ticks, thread by thread, in the Chrome trace format that Perfetto opens.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use hordekeep::Simulation;
use hordekeep::internals::inspect;
use serde_json::{Value, json};

use super::sample::SCRIPT;
use crate::interrupt;

/// The track of the thread that calls `step`. The workers' tracks follow it.
const CALLER: usize = 0;

pub fn record(mut simulation: Simulation, ticks: u32) -> Result<Vec<u8>> {
    let origin = Instant::now();
    let slice = |name: &str, track: usize, start: Instant, time: Duration| {
        let [ts, dur] = [start - origin, time].map(|time| time.as_nanos() as f64 / 1e3);
        json!({"ph": "X", "name": name, "pid": 1, "tid": track, "ts": ts, "dur": dur})
    };
    let (mut events, mut workers) = (vec![track_name(CALLER, "ticks")], BTreeSet::new());
    inspect::take_spans(simulation.world_mut());
    for _ in 0..ticks {
        interrupt::check()?;
        let start = Instant::now();
        simulation.step()?;
        let mut tick = slice("tick", CALLER, start, start.elapsed());
        tick["args"] = json!({"tick": simulation.world().tick()});
        events.extend([tick, slice(SCRIPT, CALLER, start, simulation.script_time())]);
        for span in inspect::take_spans(simulation.world_mut()) {
            let track = CALLER + 1 + span.worker;
            if workers.insert(span.worker) {
                events.push(track_name(track, &format!("worker {}", span.worker)));
            }
            events.push(slice(
                span.phase.name(),
                track,
                span.start,
                span.end - span.start,
            ));
        }
    }
    Ok(serde_json::to_vec(&json!({"traceEvents": events}))?)
}

fn track_name(track: usize, name: &str) -> Value {
    json!({"ph": "M", "name": "thread_name", "pid": 1, "tid": track, "args": {"name": name}})
}
