//! The phases of some ticks, thread by thread, in the Chrome trace format that Perfetto opens.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use hordekeep::Simulation;
use serde_json::{Value, json};

use super::sample::SCRIPT;
use crate::interrupt;

/// The track of the thread that calls `step`. The workers' tracks follow it. Older
/// releases of Perfetto merge a thread 0 with thread 1.
const CALLER: usize = 1;

/// Records `ticks`, or as many whole ones as fit in `most_spans`, and always the first. A tick has
/// several spans for each thousand monsters.
pub fn record(
    mut simulation: Simulation,
    title: &str,
    ticks: u32,
    most_spans: usize,
) -> Result<Vec<u8>> {
    let origin = Instant::now();
    let slice = |name: &str, track: usize, start: Instant, time: Duration| {
        let [ts, dur] = [start - origin, time].map(|time| time.as_nanos() as f64 / 1e3);
        json!({"ph": "X", "name": name, "pid": 1, "tid": track, "ts": ts, "dur": dur})
    };
    let (mut events, mut workers) = (vec![track_name(CALLER, "ticks")], BTreeSet::new());
    simulation.world_mut().record_spans(true);
    let mut spans = 0;
    for done in 0..ticks {
        interrupt::check()?;
        let start = Instant::now();
        simulation.step()?;
        let mut tick = slice("tick", CALLER, start, start.elapsed());
        spans += simulation.world().spans().len();
        if spans > most_spans && done > 0 {
            break;
        }
        tick["args"] = json!({"tick": simulation.world().tick()});
        events.extend([tick, slice(SCRIPT, CALLER, start, simulation.script_time())]);
        for span in simulation.world().spans() {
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
    events.push(json!({"ph": "M", "name": "process_name", "pid": 1, "args": {"name": title}}));
    Ok(serde_json::to_vec(&json!({"traceEvents": events}))?)
}

fn track_name(track: usize, name: &str) -> Value {
    json!({"ph": "M", "name": "thread_name", "pid": 1, "tid": track, "args": {"name": name}})
}

#[cfg(test)]
mod tests {
    use hordekeep::{Execution, Scenario, Threads};

    use super::*;

    #[test]
    fn a_timeline_ends_with_the_last_whole_tick_that_fits() {
        let mut execution = Execution::default();
        execution.threads = Threads::One;
        let scenario = Scenario::built_in("patrol").unwrap();
        let scenario = scenario.with([("crowd.monsters", "3k")]).unwrap();
        let simulation = Simulation::new(&scenario, execution).unwrap();
        let ticks_and_spans = |most_spans| {
            let bytes = record(simulation.clone(), "patrol", 10, most_spans).unwrap();
            let timeline: Value = serde_json::from_slice(&bytes).unwrap();
            let events = timeline["traceEvents"].as_array().unwrap().iter();
            assert!(events.clone().all(|event| event["tid"] != 0));
            let slices = events.filter(|event| event["ph"] == "X");
            let ticks = slices.clone().filter(|slice| slice["name"] == "tick");
            let spans = slices.filter(|slice| slice["tid"] != CALLER);
            (ticks.count(), spans.count())
        };
        let (one, each) = ticks_and_spans(0);
        assert!(one == 1 && each > 0);
        assert_eq!(ticks_and_spans(4 * each - 1), (3, 3 * each));
        assert_eq!(ticks_and_spans(usize::MAX), (10, 10 * each));
    }
}
