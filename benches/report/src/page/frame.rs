//! What a game pays beside the step.

use anyhow::Result;

use super::Page;
use crate::figures::{median, number, row, table, whole};
use crate::records::fact;
use crate::results::Results;

/// Each job's name in the results, what is timed, and the most steps that it should cost.
pub const JOBS: [(&str, &str, Option<f64>); 11] = [
    (
        "read",
        "`monsters()`, and a pass over the positions",
        Some(0.15),
    ),
    (
        "read after an edit",
        "The same again, after a death and a spawn",
        None,
    ),
    ("name", "The first `monster(id)` of a tick", Some(0.05)),
    (
        "name after an edit",
        "Another, after a death and a spawn",
        None,
    ),
    ("queries", "A frame's queries", None),
    ("frame", "A whole frame", Some(1.4)),
    ("clone", "`clone`", None),
    ("hash", "`hash`", Some(3.5)),
    ("save", "`to_snapshot`", Some(6.5)),
    (
        "restore",
        "`restore`, into a world of the same level",
        Some(8.0),
    ),
    (
        "load",
        "`from_snapshot`, which also builds the graph",
        Some(8.0),
    ),
];

pub fn fill(page: &mut Page, results: &Results) -> Result<()> {
    let (contest, mut rows) = (&results.frame, Vec::new());
    let monsters = fact(&contest.facts, "monsters")?;
    let milliseconds = |job| anyhow::Ok(median(&contest.entrant(job)?.ns) * monsters / 1e6);
    for (job, what, _) in JOBS {
        let steps = contest.ratio(job, "step")?;
        rows.push(row![what, steps, number(milliseconds(job)?)]);
    }
    page.set("frame", table(&["Job", "Cost in steps", "Raw ms"], &rows));
    page.set("frame_step", number(milliseconds("step")?));
    page.set("frame_rounds", contest.rounds());
    for size in ["queries", "deaths"] {
        page.set(&format!("frame_{size}"), fact(&contest.facts, size)?);
    }
    let found = fact(&contest.entrant("queries")?.facts, "found")?;
    page.set("frame_found", whole(found));
    let bytes = fact(&contest.entrant("save")?.facts, "bytes")?;
    page.set("snapshot_bytes", whole(bytes / monsters));
    Ok(())
}
