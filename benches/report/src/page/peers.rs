//! The engine beside other libraries. Only its own cost is given as a time, and theirs as a ratio.

use anyhow::Result;

use super::Page;
use crate::charts::{self, Bar};
use crate::contest::{Contest, Entrant};
use crate::figures::{Ratio, median, number, percent, range, row, table, whole};
use crate::records::fact;
use crate::results::Results;

pub const OURS: &str = "hordekeep";

/// A unit of time, and how many of it make a nanosecond.
type Unit = (&'static str, f64);
/// A column's heading, the fact that it shows, and how.
type Column = (&'static str, &'static str, fn(f64) -> String);

const NS: Unit = ("ns", 1.0);
const MICROS: Unit = ("µs", 1e-3);

pub fn fill(page: &mut Page, results: &Results) -> Result<()> {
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

    page.chart("peers", chart(results)?);
    Ok(())
}

/// A bar for each peer at each job.
fn chart(results: &Results) -> Result<String> {
    let mut jobs = vec![
        ("A crowd's tick".to_owned(), &results.crowd),
        ("Sight rays".into(), &results.rays),
    ];
    for routes in &results.routes {
        jobs.push((format!("A* to {}", goals(routes)?), routes));
    }
    let mut bars = Vec::new();
    for (job, contest) in jobs {
        for peer in peers(contest) {
            bars.push(bar(&job, peer, contest.ratio(peer, OURS)?));
        }
    }
    for peer in peers(&results.maps[0]) {
        bars.push(bar(
            "Routes on a real map",
            peer,
            median_map(&results.maps, peer)?,
        ));
    }
    let title = "Times as fast as other libraries, which solve more general problems";
    charts::bars(title, &bars, &[])
}

fn peers(contest: &Contest) -> impl Iterator<Item = &str> {
    let names = contest.entrants.iter().map(|entrant| entrant.name.as_str());
    names.filter(|name| *name != OURS)
}

fn bar(job: &str, peer: &str, ratio: Ratio) -> Bar {
    Bar::ratio(format!("{job}, against {peer}"), ratio, false)
}

/// Of two in the middle, it is the one that flatters us less.
fn median_map(maps: &[Contest], peer: &str) -> Result<Ratio> {
    let ratios = maps.iter().map(|map| map.ratio(peer, OURS));
    let mut ratios = ratios.collect::<Result<Vec<_>>>()?;
    ratios.sort_by(|a, b| a.value.total_cmp(&b.value));
    Ok(ratios[(ratios.len() - 1) / 2])
}

pub fn goals(routes: &Contest) -> Result<String> {
    Ok(match fact(&routes.facts, "range")? {
        0.0 => "goals anywhere".into(),
        range => format!("goals within {range} tiles"),
    })
}

fn batch_name(routes: &Contest) -> Result<String> {
    let queries = whole(fact(&routes.facts, "queries")?);
    Ok(format!("{queries} {}", goals(routes)?))
}

fn map_name(map: &Contest) -> Result<String> {
    let (taken, all) = (
        fact(&map.facts, "queries")?,
        fact(&map.facts, "queries_in_file")?,
    );
    Ok(format!("{}, {} of {}", map.name, whole(taken), whole(all)))
}

/// A row for each entrant. Where there are several contests, the first column names them.
fn standings(
    contests: &[(String, &Contest)],
    (unit, scale): Unit,
    item: &str,
    columns: &[Column],
) -> Result<String> {
    let cost = format!("{unit} a {item}");
    let mut heading = vec!["Queries", "", "Rounds", &cost, "Raw", "Time over ours"];
    heading.extend(columns.iter().map(|column| column.0));
    let mut rows = Vec::new();
    for (name, contest) in contests {
        let mut name = name.clone();
        for entrant in &contest.entrants {
            let ratio = contest.ratio(&entrant.name, OURS)?;
            let ours = |ns: f64| match entrant.name == OURS {
                true => number(ns * scale),
                false => String::new(),
            };
            let mut row = row![
                std::mem::take(&mut name),
                label(entrant),
                contest.rounds(),
                ours(range(entrant.ns.iter().copied()).0),
                ours(median(&entrant.ns)),
                ratio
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
