//! The workloads that suit the engine least.

use anyhow::{Context, Result};

use super::Page;
use crate::figures::{count, number, row, table};
use crate::results::Results;

/// What each name of the `cliffs` example stands for.
const MEANINGS: [(&str, &str); 19] = [
    ("sight-64", "`sight = 64` on open ground"),
    ("long-trails", "`trail.life = 60` and `smell = 30`"),
    ("stacked-2k", "All spawned on one point"),
    ("stacked-5k", "The same"),
    ("stacked-20k", "The same"),
    ("maze-cold", "A maze 567 tiles a side, from tick 0"),
    ("maze-cold-200k", "One of 1,791 a side, from tick 0"),
    ("maze-churn", "`churn` in the smaller maze"),
    ("maze-loops-cold", "That maze with loops, from tick 0"),
    ("maze-loops-churn", "`churn` in the maze with loops"),
    ("noise-100x10", "100 noises of loudness 10 a tick"),
    ("noise-10x64", "10 noises of loudness 64 a tick"),
    ("noise-10x64-200", "The same"),
    ("noise-pillars-100x10", "The quieter noises among pillars"),
    ("noise-pillars-10x64", "The louder noises among pillars"),
    ("door-200", "A door a tick in the larger maze"),
    ("set-up-open", "Open ground, 4,096 tiles a side"),
    ("set-up-maze", "A maze, 4,095 tiles a side"),
    ("set-up-maze-loops", "That maze with loops"),
];

pub fn fill(page: &mut Page, results: &Results) -> Result<()> {
    let (mut workloads, mut set_ups) = (Vec::new(), Vec::new());
    for it in &results.cliffs.workloads {
        let [mean, worst, ratio] = [it.mean_ms, it.worst_ms, it.over_horde].map(number);
        let most = format!("`{}` {:.0}%", it.phase, 100.0 * it.share);
        let (what, monsters) = (meaning(&it.name)?, count(it.monsters));
        workloads.push(row![what, monsters, mean, worst, ratio, most]);
    }
    for it in &results.cliffs.set_ups {
        let [one, all] = [it.one_thread_s, it.all_threads_s].map(number);
        set_ups.push(row![meaning(&it.name)?, one, all]);
    }
    let heading = [
        "Workload",
        "Monsters",
        "Mean ms",
        "Worst ms",
        "A monster's cost over `horde`",
        "Largest part",
    ];
    page.set("cliffs", table(&heading, &workloads));
    let heading = ["Level", "Seconds on one thread", "On every core"];
    page.set("large_set_ups", table(&heading, &set_ups));
    Ok(())
}

fn meaning(name: &str) -> Result<&'static str> {
    let found = MEANINGS.iter().find(|pair| pair.0 == name);
    Ok(found
        .with_context(|| format!("nothing describes {name}"))?
        .1)
}
