//! The engine beside itself. Every figure here is a paired ratio.

use anyhow::Result;

use super::Page;
use super::runs::name;
use crate::charts::{self, Bar};
use crate::figures::{number, row, table, whole};
use crate::records::fact;
use crate::results::{Results, SpeedUp};

/// Each rung's name in the results, and what runs.
const RUNGS: [(&str, &str); 4] = [
    (
        "reference",
        "The reference engine: the same rules, a struct a monster, a byte a tile and a bucket grid",
    ),
    (
        "reference_by_place",
        "That engine, with the same crowd spawned in order of place",
    ),
    ("scalar", "The fast engine, one lane wide"),
    ("simd", "The fast engine, with SIMD"),
];

/// Each pair's name in the results, its technique, what that replaces, and the job.
const TECHNIQUES: [[&str; 4]; 6] = [
    [
        "layout",
        "Monsters in columns",
        "structs",
        "Reading six fields of every monster",
    ],
    [
        "order",
        "Monsters sorted by place",
        "spawn order",
        "Counting each monster's neighbours through a grid",
    ],
    [
        "walls",
        "Walls in a bitset",
        "a byte a tile",
        "Testing the box between a ray's ends for walls",
    ],
    [
        "rays",
        "Rays packed into SIMD lanes",
        "a branchless walk for each",
        "Exact sight rays",
    ],
    [
        "routes",
        "Routes in sorted batches",
        "each as it comes",
        "A* to goals in patrol range",
    ],
    [
        "rules",
        "Rules only on the rows that need them",
        "the rules on every row",
        "The `decide` phase of each engine",
    ],
];

pub fn fill(page: &mut Page, results: &Results) -> Result<()> {
    ladder(page, results)?;
    techniques(page, results)?;
    scaling(page, results)?;
    instruction_sets(page, results)?;
    drift(page, results)
}

fn ladder(page: &mut Page, results: &Results) -> Result<()> {
    let floor = (results.contest("ladder", "horde", results.standard())?).entrant("floor")?;
    let bytes = fact(&floor.facts, "row_bytes")?;
    let floor = format!("No simulation: one read and write of each monster's {bytes} hot bytes");
    let rungs: Vec<_> = RUNGS.into_iter().chain([("floor", &*floor)]).collect();
    let mut rows: Vec<_> = rungs.iter().map(|(_, what)| row![what]).collect();
    let (mut heading, mut rounds) = (row!["What runs"], row!["Rounds"]);
    for (scenario, monsters) in results.ladders() {
        let contest = results.contest("ladder", scenario, monsters)?;
        for ((rung, _), row) in rungs.iter().zip(&mut rows) {
            row.push(contest.ratio(rung, "simd")?.to_string());
        }
        heading.push(name(scenario, monsters));
        rounds.push(contest.rounds().to_string());
    }
    rows.push(rounds);
    page.set("ladder", table(&heading, &rows));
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
    let title = "Times as fast with each technique as without it, at its own job";
    page.chart("techniques", charts::bars(title, &bars, &[])?);
    Ok(())
}

fn scaling(page: &mut Page, results: &Results) -> Result<()> {
    let line = |up: &SpeedUp| row![name("horde", up.monsters), up.threads, up.ratio];
    let mut rows: Vec<_> = results.speed_ups()?.iter().map(line).collect();
    let storm = results.workloads.ratio("pathstorm", "pathstorm threads")?;
    rows.push(row![
        name("pathstorm", results.standard()),
        results.cores(),
        storm
    ]);
    page.set(
        "speed_ups",
        table(&["", "Threads", "Times as fast as one"], &rows),
    );
    let set_up = results.contest("set-up", "horde", results.large())?;
    page.set("set_up", set_up.ratio("set-up", "simd")?);
    page.set("war_growth", results.growth("war")?);
    Ok(())
}

fn instruction_sets(page: &mut Page, results: &Results) -> Result<()> {
    let Some(sets) = &results.instruction_sets else {
        page.set(
            "instruction_sets",
            "They have not been compared for this page.",
        );
        return Ok(());
    };
    let ladder = results.contest("ladder", "horde", results.standard())?;
    let mut rows = vec![row!["`off`", ladder.ratio("scalar", "simd")?]];
    rows.extend(
        sets.others
            .iter()
            .map(|(set, ratio)| row![format!("`{set}`"), ratio]),
    );
    if sets.picked != "off" {
        rows.push(row![format!("`{}`", sets.picked), number(1.0)]);
    }
    let horde = name("horde", results.standard());
    let heading = format!("Time over `{}`'s, in {horde} on one thread", sets.picked);
    page.set("instruction_sets", table(&["`--simd`", &heading], &rows));
    Ok(())
}

fn drift(page: &mut Page, results: &Results) -> Result<()> {
    let contest = &results.workloads;
    page.set("settled_factor", contest.ratio("settled", "horde")?);
    page.set(
        "settled_ticks",
        whole(fact(&contest.facts, "settled_tick")?),
    );
    Ok(())
}
