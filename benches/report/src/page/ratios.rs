//! The engine beside itself. Every figure here is a paired ratio.

use anyhow::Result;

use super::Page;
use super::runs::name;
use crate::charts::{self, Bar, Panel};
use crate::figures::{count, row, table, whole};
use crate::records::fact;
use crate::results::{Results, SpeedUp};

/// Each rung's name in the results and on the page, and what runs.
const RUNGS: [(&str, &str, &str); 5] = [
    (
        "reference",
        "reference",
        "The same rules written plainly: a struct a monster, a byte a tile, a bucket grid",
    ),
    (
        "reference_by_place",
        "reference in place order",
        "That engine, with the same crowd spawned in order of place",
    ),
    ("scalar", "scalar", "The fast engine, one lane wide"),
    ("simd", "simd", "The fast engine, at the CPU's vector width"),
    (
        "floor",
        "floor",
        "No simulation: one read and write of the hot columns",
    ),
];

/// Each pair's name in the results, its technique, what that replaces, and the job.
const TECHNIQUES: [[&str; 4]; 6] = [
    [
        "layout",
        "Columns",
        "structs",
        "Reading six fields of every monster",
    ],
    [
        "order",
        "Place order",
        "spawn order",
        "Counting each monster's neighbours through a grid",
    ],
    [
        "walls",
        "The bitset",
        "a byte a tile",
        "Testing the box between a ray's ends for walls",
    ],
    [
        "rays",
        "Packed rays",
        "a branchless walk for each",
        "Exact sight rays",
    ],
    [
        "routes",
        "Batched routes",
        "each as it comes",
        "A* to goals in patrol range",
    ],
    [
        "rules",
        "The mask",
        "the rules on every row",
        "The `decide` phase of each engine",
    ],
];

pub fn fill(page: &mut Page, results: &Results) -> Result<()> {
    ladder(page, results)?;
    techniques(page, results)?;
    scaling(page, results)?;
    workloads(page, results)
}

fn ladder(page: &mut Page, results: &Results) -> Result<()> {
    let mut heading = row!["Rung", "What runs"];
    let mut rows = RUNGS.map(|(_, label, what)| row![label, what]).to_vec();
    let (mut rounds, mut panels) = (row!["", "Rounds"], Vec::new());
    for (scenario, monsters) in results.ladders() {
        let (contest, mut bars) = (results.contest("ladder", scenario, monsters)?, Vec::new());
        for ((rung, label, _), row) in RUNGS.into_iter().zip(&mut rows) {
            let ratio = contest.ratio(rung, "simd")?;
            row.push(ratio.to_string());
            bars.push(Bar::ratio(
                label,
                ratio,
                !["scalar", "simd"].contains(&rung),
            ));
        }
        heading.push(name(scenario, monsters));
        rounds.push(contest.rounds().to_string());
        let title = format!("{scenario} {}: a tick's time over simd's", count(monsters));
        panels.push(Panel { title, bars });
    }
    rows.push(rounds);
    page.set("ladder", table(&heading, &rows));
    page.chart("ladder", charts::bars(&panels, &[])?);
    let floor = (results.contest("ladder", "horde", results.standard())?).entrant("floor")?;
    page.set("row_bytes", fact(&floor.facts, "row_bytes")?);
    Ok(())
}

/// A pair that has no words here yet goes by its own names.
fn techniques(page: &mut Page, results: &Results) -> Result<()> {
    let (mut rows, mut bars) = (Vec::new(), Vec::new());
    for pair in &results.techniques {
        let gain = results.gain(&pair.name)?;
        let [without, with] = [0, 1].map(|side| pair.entrants[side].name.as_str());
        let known = TECHNIQUES.into_iter().find(|[name, ..]| *name == pair.name);
        let [_, with, without, job] = known.unwrap_or(["", with, without, &pair.name]);
        let items = whole(fact(&pair.facts, "items")?);
        rows.push(row![with, without, job, items, pair.rounds(), gain]);
        bars.push(Bar::ratio(with, gain, false));
    }
    bars.push(Bar::ratio("No gain", 1.0.into(), true));
    let heading = [
        "Technique",
        "Against",
        "The job",
        "Items",
        "Rounds",
        "Times as fast",
    ];
    page.set("techniques", table(&heading, &rows));
    let title = "Times as fast with the technique as without, at its own job".into();
    page.chart("techniques", charts::bars(&[Panel { title, bars }], &[])?);
    Ok(())
}

fn scaling(page: &mut Page, results: &Results) -> Result<()> {
    let line = |up: &SpeedUp| row![name("horde", up.monsters), up.threads, up.ratio];
    let rows: Vec<_> = results.speed_ups()?.iter().map(line).collect();
    page.set(
        "speed_ups",
        table(&["", "Threads", "Times as fast as one"], &rows),
    );
    page.set("horde_growth", results.growth("horde")?);
    page.set("war_growth", results.growth("war")?);
    Ok(())
}

fn workloads(page: &mut Page, results: &Results) -> Result<()> {
    let (contest, mut rows) = (&results.workloads, Vec::new());
    for run in results
        .on_every_core()
        .filter(|run| run.scenario != "horde")
    {
        let ratio = contest.ratio(&run.scenario, "horde")?;
        rows.push(row![name(&run.scenario, run.monsters), ratio]);
    }
    page.set(
        "workloads",
        table(&["", "Cost over `horde`'s, on one thread"], &rows),
    );
    page.set("chase_factor", contest.ratio("chase", "horde")?);
    page.set("settled_factor", contest.ratio("settled", "horde")?);
    page.set(
        "settled_ticks",
        whole(fact(&contest.facts, "settled_tick")?),
    );
    Ok(())
}
