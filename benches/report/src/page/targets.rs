//! The project's speed targets, each worked out from the raw results.

use anyhow::Result;

use super::Page;
use super::frame::JOBS;
use super::peers::{OURS, batch_name};
use super::runs::name;
use crate::figures::{Ratio, count, number, percent, row, table, threads, whole};
use crate::records::fact;
use crate::results::Results;

pub fn fill(page: &mut Page, results: &Results) -> Result<()> {
    let mut targets = Targets::default();
    for part in [engine, scaling, scenarios, frame, peers] {
        part(&mut targets, results)?;
    }
    page.set("targets_met", targets.met);
    page.set("target_count", targets.rows.len());
    page.set(
        "targets",
        table(&["Figure", "Target", "Measured", ""], &targets.rows),
    );
    Ok(())
}

fn engine(targets: &mut Targets, results: &Results) -> Result<()> {
    for ((scenario, monsters), least) in results.ladders().into_iter().zip([12.0, 20.0, 8.0]) {
        let name = name(scenario, monsters);
        let what = format!("{name}, one thread: times as fast as the reference engine");
        let ladder = results.contest("ladder", scenario, monsters)?;
        targets.at_least(what, ladder.ratio("reference", "simd")?, least);
    }
    let (large, name) = (results.large(), name("horde", results.large()));
    for cores in [1, results.cores()] {
        let steady = &results.run("horde", large, cores)?.steady_ms;
        let what = format!("{name}, {}: p99 tick over p50", threads(cores));
        targets.at_most(what, steady.p99 / steady.p50, 1.5);
    }
    let peak = results.run("horde", large, results.cores())?.peak_rss_bytes;
    let what = format!("{name}: peak bytes a monster, level included");
    targets.at_most(what, peak as f64 / large as f64, 400.0);
    let what = format!("{name}, one thread: percent of the tick that is serial, script included");
    targets.at_most(
        what,
        100.0 * results.run("horde", large, 1)?.serial_share(),
        2.0,
    );
    let set_up = (results.contest("set-up", "horde", large)?).ratio("set-up", "simd")?;
    targets.at_most(
        format!("{name}, one thread: set-up, in ticks"),
        set_up,
        100.0,
    );
    Ok(())
}

fn scaling(targets: &mut Targets, results: &Results) -> Result<()> {
    let (standard, large) = (results.standard(), results.large());
    for up in results.speed_ups()? {
        let (name, threads) = (name("horde", up.monsters), threads(up.threads));
        let what = format!("{name}: {threads}, times as fast as one");
        match up.monsters >= standard {
            true => targets.at_least(what, up.ratio, 1.8),
            false => targets.no_slower(what, up.ratio),
        }
    }
    let (standard, large) = (count(standard), count(large));
    for (name, most) in [("horde", 1.15), ("war", 1.3)] {
        let what =
            format!("`{name}`, one thread: cost a monster at {large} over that at {standard}");
        targets.at_most(what, results.growth(name)?, most);
    }
    Ok(())
}

fn scenarios(targets: &mut Targets, results: &Results) -> Result<()> {
    let over_horde = |name| results.workloads.ratio(name, "horde");
    for (name, most) in [
        ("pileup", 3.0),
        ("chase", 3.0),
        ("churn", 2.0),
        ("siege", 1.5),
    ] {
        let what = format!("`{name}`, one thread: cost a monster over `horde`'s");
        targets.at_most(what, over_horde(name)?, most);
    }
    let siege = results.run("siege", results.standard(), results.cores())?;
    let what = format!("`siege`, {}: worst tick over p50", threads(siege.threads));
    targets.at_most(what, siege.steady_ms.max / siege.steady_ms.p50, 2.0);
    let storm = |cores| results.run("pathstorm", results.standard(), cores);
    // The turns give a median tick over a median tick, and the repeats the worst over the median.
    for (entrant, cores) in [("pathstorm", 1), ("pathstorm threads", results.cores())] {
        let (steady, threads) = (&storm(cores)?.steady_ms, threads(cores));
        let what = format!("`pathstorm`, {threads}: worst tick over `horde`'s one-thread p50");
        targets.at_most(
            what,
            over_horde(entrant)?.times(steady.max / steady.p50),
            3.0,
        );
    }
    // Every monster asks on the first tick and the oldest request goes first, so once there has
    // been a search for each monster, all the first requests are served.
    let storm = storm(1)?;
    let searches = storm.per_tick.get("path_searches").unwrap_or(&0.0) * storm.ticks as f64;
    targets.add(
        "`pathstorm`: first requests served".into(),
        format!("all, within {} ticks", storm.ticks),
        format!(
            "{} searches; longest wait {} ticks; {} waiting at the end",
            whole(searches),
            storm.path_wait_ticks.max,
            percent(storm.waiting_for_path)
        ),
        storm.waiting_for_path == 0.0 || searches.round() >= storm.monsters as f64,
    );
    Ok(())
}

fn frame(targets: &mut Targets, results: &Results) -> Result<()> {
    let name = name("horde", fact(&results.frame.facts, "monsters")? as u64);
    for (job, what, most) in JOBS {
        if let Some(most) = most {
            let what = format!("{what}: steps of {name}");
            targets.at_most(what, results.frame.ratio(job, "step")?, most);
        }
    }
    Ok(())
}

fn peers(targets: &mut Targets, results: &Results) -> Result<()> {
    let what = "Sight rays: times as fast as the scalar walk";
    targets.at_least(what.into(), results.gain("rays")?, 2.5);
    for routes in &results.routes {
        let what = format!(
            "A*, {}: times as fast as `pathfinding`",
            batch_name(routes)?
        );
        targets.at_least(what, routes.ratio("pathfinding", OURS)?, 5.0);
    }
    let agents = count(fact(&results.crowd.facts, "agents")? as u64);
    let what = format!("`patrol` {agents}, one thread: times as fast as DetourCrowd");
    targets.at_least(what, results.crowd.ratio("DetourCrowd", OURS)?, 50.0);
    let mut longest: f64 = 0.0;
    for map in &results.maps {
        longest = longest.max(fact(&map.entrant(OURS)?.facts, "length_ratio")?);
        if ["den520d", "brc202d"].contains(&map.name.as_str()) {
            for (peer, least) in [("pathfinding", 50.0), ("grid_pathfinding", 5.0)] {
                let what = format!("Routes on {}: times as fast as `{peer}`", map.name);
                targets.at_least(what, map.ratio(peer, OURS)?, least);
            }
        }
    }
    targets.at_most(
        "Routes on the worst map: mean length over the optimum".into(),
        longest,
        1.08,
    );
    Ok(())
}

#[derive(Default)]
struct Targets {
    rows: Vec<Vec<String>>,
    met: usize,
}

impl Targets {
    fn at_least(&mut self, what: String, figure: impl Into<Ratio>, least: f64) {
        let figure = figure.into();
        let target = format!("at least {least}");
        self.add(what, target, beside(figure, least), figure.value >= least);
        self.doubt(figure, least);
    }

    fn at_most(&mut self, what: String, figure: impl Into<Ratio>, most: f64) {
        let figure = figure.into();
        let target = format!("at most {most}");
        self.add(what, target, beside(figure, most), figure.value <= most);
        self.doubt(figure, most);
    }

    /// Two equal costs give a ratio on either side of 1, so it is the interval that decides.
    fn no_slower(&mut self, what: String, speed_up: Ratio) {
        let target = "an interval that reaches 1".into();
        self.add(what, target, speed_up.to_string(), speed_up.high >= 1.0);
    }

    /// Says so, if the last verdict could have gone the other way.
    fn doubt(&mut self, figure: Ratio, bound: f64) {
        if let Some([.., verdict]) = self.rows.last_mut().map(Vec::as_mut_slice)
            && figure.low < bound
            && bound < figure.high
        {
            *verdict += ", within the noise";
        }
    }

    fn add(&mut self, what: String, target: String, measured: String, is_met: bool) {
        self.met += usize::from(is_met);
        self.rows.push(row![
            what,
            target,
            measured,
            if is_met { "met" } else { "**missed**" }
        ]);
    }
}

/// With more digits where it would otherwise read as equal to its bound.
fn beside(figure: Ratio, bound: f64) -> String {
    match number(figure.value) == number(bound) {
        true => format!("{figure:.4}"),
        false => figure.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_is_a_miss_and_reads_as_one() {
        let mut targets = Targets::default();
        targets.at_least(String::new(), 1.699, 1.7);
        targets.at_most(String::new(), 1.2, 1.3);
        let around = |value: f64| Ratio {
            value,
            low: value - 0.1,
            high: value + 0.1,
        };
        targets.no_slower(String::new(), around(0.95));
        targets.no_slower(String::new(), around(0.85));
        targets.at_most(String::new(), around(1.35), 1.3);
        let verdicts: Vec<&str> = targets.rows.iter().map(|row| row[3].as_str()).collect();
        let doubtful = "**missed**, within the noise";
        assert_eq!(
            verdicts,
            ["**missed**", "met", "met", "**missed**", doubtful]
        );
        assert_eq!((targets.met, targets.rows[0][2].as_str()), (2, "1.6990"));
    }
}
