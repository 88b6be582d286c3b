//! The project's speed targets, each worked out from the raw results.

use anyhow::Result;

use super::Page;
use super::contests::{OURS, batch_name};
use crate::figures::{Spread, count, number, percent, row, table, threads, whole};
use crate::results::{Results, fact};

pub fn fill(page: &mut Page, results: &Results) -> Result<()> {
    let mut targets = Targets::default();
    for part in [engine, scaling, scenarios, peers] {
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
    let (standard, large) = (results.standard(), results.large());
    for (name, monsters, least) in [
        ("horde", standard, 12.0),
        ("horde", large, 20.0),
        ("war", standard, 8.0),
    ] {
        let what = format!(
            "`{name}` {}, one thread: times as fast as the reference engine",
            count(monsters)
        );
        targets.at_least(
            what,
            results.ladder(name, monsters)?.lead("simd", "reference")?,
            least,
        );
    }
    let (alone, name) = (
        results.horde(large, 1)?,
        format!("`horde` {}", count(large)),
    );
    for cores in [1, results.most_threads()] {
        let ratio = results
            .horde(large, cores)?
            .spread(|run| run.tick_ms.p99 / run.tick_ms.p50);
        targets.at_most(
            format!("{name}, {}: p99 tick over p50", threads(cores)),
            ratio.median,
            1.5,
        );
    }
    let peak = results
        .horde(large, results.most_threads())?
        .spread(|run| run.peak_rss_bytes as f64);
    targets.at_most(
        format!("{name}: peak bytes a monster, level included"),
        peak.most / large as f64,
        500.0,
    );
    let setup = alone.spread(|run| run.setup_ms / run.tick_ms.mean);
    targets.at_most(
        format!("{name}, one thread: set-up, in ticks"),
        setup.median,
        100.0,
    );
    Ok(())
}

fn scaling(targets: &mut Targets, results: &Results) -> Result<()> {
    let (standard, large) = (results.standard(), results.large());
    for monsters in results.counts() {
        let (one, two) = (results.horde(monsters, 1)?, results.horde(monsters, 2)?);
        let what = format!(
            "`horde` {}: two threads, times as fast as one",
            count(monsters)
        );
        if monsters >= standard {
            targets.at_least(what, one.ns().median / two.ns().median, 1.7);
        } else {
            // One interruption sways the mean of a run this short, and would widen the ranges.
            let [one, two] = [one, two].map(|series| series.spread(|run| run.tick_ms.p50));
            targets.no_slower(what + ", at p50", two, one);
        }
    }
    let horde = |monsters| anyhow::Ok(results.horde(monsters, 1)?.ns().median);
    let war = |monsters| {
        anyhow::Ok(
            results
                .ladder("war", monsters)?
                .entrant("simd")?
                .spread()
                .median,
        )
    };
    let ratios = [
        ("horde", horde(large)? / horde(standard)?),
        ("war", war(large)? / war(standard)?),
    ];
    for (name, ratio) in ratios {
        let what = format!(
            "`{name}`, one thread: cost a monster at {} over that at {}",
            count(large),
            count(standard)
        );
        targets.at_most(what, ratio, 1.3);
    }
    Ok(())
}

fn scenarios(targets: &mut Targets, results: &Results) -> Result<()> {
    let horde = results.scenario("horde", 1)?;
    for (name, most) in [("pileup", 3.0), ("chase", 3.0), ("churn", 2.0)] {
        let ratio = results.scenario(name, 1)?.ns().median / horde.ns().median;
        targets.at_most(
            format!("`{name}`, one thread: cost a monster over `horde`'s"),
            ratio,
            most,
        );
    }
    for cores in [1, results.most_threads()] {
        let worst = results
            .scenario("pathstorm", cores)?
            .spread(|run| run.tick_ms.max);
        let what = format!(
            "`pathstorm`, {}: worst tick over `horde`'s one-thread p50",
            threads(cores)
        );
        targets.at_most(
            what,
            worst.median / horde.spread(|run| run.tick_ms.p50).median,
            3.0,
        );
    }
    // Every monster asks on the first tick and the oldest request goes first, so once there has
    // been a search for each monster, all the first requests are served.
    let storm = results.scenario("pathstorm", 1)?;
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

fn peers(targets: &mut Targets, results: &Results) -> Result<()> {
    let what = "Sight rays: times as fast as the scalar walk";
    targets.at_least(what.into(), results.rays.lead(OURS, "scalar walk")?, 2.5);
    for routes in &results.routes {
        let what = format!(
            "A*, {}: times as fast as `pathfinding`",
            batch_name(routes)?
        );
        targets.at_least(what, routes.lead(OURS, "pathfinding")?, 5.0);
    }
    let agents = count(fact(&results.crowd.facts, "agents")? as u64);
    let what = format!("`patrol` {agents}, one thread: times as fast as DetourCrowd");
    targets.at_least(what, results.crowd.lead(OURS, "DetourCrowd")?, 50.0);
    let mut longest: f64 = 0.0;
    for map in &results.maps {
        longest = longest.max(fact(&map.entrant(OURS)?.facts, "length_ratio")?);
        if ["den520d", "brc202d"].contains(&map.name.as_str()) {
            for (peer, least) in [("pathfinding", 50.0), ("grid_pathfinding", 5.0)] {
                let what = format!("Routes on {}: times as fast as `{peer}`", map.name);
                targets.at_least(what, map.lead(OURS, peer)?, least);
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
    fn at_least(&mut self, what: String, value: f64, least: f64) {
        self.add(
            what,
            format!("at least {least}"),
            beside(value, least),
            value >= least,
        );
    }

    fn at_most(&mut self, what: String, value: f64, most: f64) {
        self.add(
            what,
            format!("at most {most}"),
            beside(value, most),
            value <= most,
        );
    }

    /// Two equal costs give medians either way round, so it is the ranges that decide.
    fn no_slower(&mut self, what: String, cost: Spread, other: Spread) {
        let target = "at least 1, or ranges that overlap".into();
        self.add(
            what,
            target,
            number(other.median / cost.median),
            cost.least <= other.most,
        );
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
fn beside(value: f64, bound: f64) -> String {
    if number(value) == number(bound) {
        format!("{value:.4}")
    } else {
        number(value)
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
        let range = |least: f64| Spread::of([least, least + 2.0].into_iter());
        targets.no_slower(String::new(), range(11.0), range(10.0));
        targets.no_slower(String::new(), range(13.0), range(10.0));
        let verdicts: Vec<&str> = targets.rows.iter().map(|row| row[3].as_str()).collect();
        assert_eq!(verdicts, ["**missed**", "met", "met", "**missed**"]);
        assert_eq!((targets.met, targets.rows[0][2].as_str()), (2, "1.6990"));
    }
}
