//! The parts of the page that set the engine beside another way of doing its job.

use anyhow::Result;

use super::Page;
use crate::charts::{self, Bar, Panel};
use crate::contest::{Contest, Entrant};
use crate::figures::{count, number, percent, row, table, whole};
use crate::results::{Results, fact};

pub const OURS: &str = "hordekeep";

/// A unit of time, and how many of it make a nanosecond.
type Unit = (&'static str, f64);
/// A column's heading, the fact that it shows, and how.
type Column = (&'static str, &'static str, fn(f64) -> String);

const NS: Unit = ("ns", 1.0);
const MICROS: Unit = ("µs", 1e-3);

pub fn fill(page: &mut Page, results: &Results) -> Result<()> {
    ladder(page, results)?;
    let (rays, crowd) = (&results.rays, &results.crowd);
    page.set("ray_count", whole(fact(&rays.facts, "rays")?));
    page.set("longest_ray", fact(&rays.facts, "longest")?);
    page.set("clear_rays", percent(fact(&rays.facts, "clear")?));
    let columns: [Column; 1] = [("Answers that differ", "differing", |share| {
        format!("{:.3}%", 100.0 * share)
    })];
    page.set(
        "rays",
        standings(&[(String::new(), rays)], NS, "ray", &columns)?,
    );

    page.set(
        "graph_nodes",
        whole(fact(&results.routes[0].facts, "nodes")?),
    );
    let routes = results
        .routes
        .iter()
        .map(|contest| Ok((batch_name(contest)?, contest)));
    let routes = routes.collect::<Result<Vec<_>>>()?;
    page.set(
        "routes",
        standings(
            &routes,
            MICROS,
            "route",
            &[("Mean length, tiles", "mean_length", number)],
        )?,
    );

    page.set("agents", whole(fact(&crowd.facts, "agents")?));
    page.set("crowd_floor", whole(fact(&crowd.facts, "floor_tiles")?));
    page.set("walk_speed", fact(&crowd.facts, "walk_speed")?);
    page.set("neighbourhood", fact(&crowd.facts, "neighbourhood")? as f32);
    let columns: [Column; 4] = [
        ("Tiles a second", "speed", number),
        ("Inside walls", "in_walls", percent),
        ("Warm-up ticks", "warmup", whole),
        ("Ticks a round", "ticks", whole),
    ];
    page.set(
        "crowd",
        standings(&[(String::new(), crowd)], NS, "body", &columns)?,
    );

    let maps = results
        .maps
        .iter()
        .map(|contest| Ok((map_name(contest)?, contest)));
    let columns: [Column; 2] = [
        ("Length over optimum", "length_ratio", |ratio| {
            format!("{ratio:.3}")
        }),
        ("Preprocessing, ms", "setup_ms", number),
    ];
    page.set(
        "maps",
        standings(
            &maps.collect::<Result<Vec<_>>>()?,
            MICROS,
            "route",
            &columns,
        )?,
    );

    let mut panels = vec![panel("Sight rays", rays, NS, "ray")];
    panels.extend(
        routes
            .iter()
            .map(|(name, contest)| panel(&format!("A*, {name}"), contest, MICROS, "route")),
    );
    panels.push(panel("Crowd tick", crowd, NS, "body"));
    page.chart("peers", charts::bars(&panels, &[])?);
    Ok(())
}

pub fn batch_name(routes: &Contest) -> Result<String> {
    let queries = whole(fact(&routes.facts, "queries")?);
    Ok(match fact(&routes.facts, "range")? {
        0.0 => format!("{queries} goals anywhere"),
        range => format!("{queries} goals within {range} tiles"),
    })
}

fn map_name(map: &Contest) -> Result<String> {
    let (taken, all) = (
        fact(&map.facts, "queries")?,
        fact(&map.facts, "queries_in_file")?,
    );
    Ok(format!("{}, {} of {}", map.name, whole(taken), whole(all)))
}

fn ladder(page: &mut Page, results: &Results) -> Result<()> {
    let (mut rows, mut panels) = (Vec::new(), Vec::new());
    for contest in &results.ladder {
        let name = format!(
            "{} {}",
            contest.name,
            count(fact(&contest.facts, "monsters")? as u64)
        );
        let (ticks, hash) = (
            fact(&contest.facts, "ticks")?,
            contest.hash.as_deref().unwrap_or_default(),
        );
        let mut heading = format!("{name}, {ticks} ticks to `{hash}`");
        for rung in &contest.entrants {
            let lead = contest
                .lead(&rung.name, "reference")
                .map(number)
                .unwrap_or_default();
            rows.push(row![
                std::mem::take(&mut heading),
                rung.name,
                rung.ns.len(),
                rung.spread(),
                lead
            ]);
        }
        if contest.entrant("reference").is_ok() {
            panels.push(panel(&name, contest, NS, "monster a tick"));
        }
    }
    page.set(
        "ladder",
        table(
            &[
                "Workload",
                "Rung",
                "Rounds",
                "ns a monster",
                "Times the reference",
            ],
            &rows,
        ),
    );
    page.set(
        "row_bytes",
        fact(&results.ladder[0].entrant("floor")?.facts, "row_bytes")?,
    );
    page.chart("ladder", charts::bars(&panels, &[])?);
    Ok(())
}

/// A row for each entrant. Where there are several contests, the first column names them.
fn standings(
    contests: &[(String, &Contest)],
    (unit, scale): Unit,
    item: &str,
    columns: &[Column],
) -> Result<String> {
    let cost = format!("{unit} a {item}");
    let mut heading = vec!["Queries", "", "Rounds", &cost, "Times ours"];
    heading.extend(columns.iter().map(|column| column.0));
    let mut rows = Vec::new();
    for (name, contest) in contests {
        let mut name = name.clone();
        for entrant in &contest.entrants {
            let (cost, lead) = (
                entrant.spread().times(scale),
                contest.lead(OURS, &entrant.name)?,
            );
            let mut row = row![
                std::mem::take(&mut name),
                label(entrant),
                cost.count,
                cost,
                number(lead)
            ];
            for (_, name, write) in columns {
                row.push(write(fact(&entrant.facts, name)?));
            }
            rows.push(row);
        }
    }
    if rows.iter().all(|row| row[0].is_empty()) {
        heading.remove(0);
        rows.iter_mut().for_each(|row| drop(row.remove(0)));
    }
    Ok(table(&heading, &rows))
}

fn label(entrant: &Entrant) -> String {
    match &entrant.version {
        Some(version) if entrant.name != OURS => format!("`{}` {version}", entrant.name),
        _ => entrant.name.clone(),
    }
}

fn panel(title: &str, contest: &Contest, (unit, scale): Unit, item: &str) -> Panel {
    let bar = |entrant: &Entrant| Bar {
        label: entrant.name.clone(),
        parts: vec![entrant.spread().median * scale],
        is_grey: ![OURS, "scalar", "simd", "threads"].contains(&entrant.name.as_str()),
    };
    Panel {
        title: format!("{title}: {unit} a {item}"),
        bars: contest.entrants.iter().map(bar).collect(),
    }
}
