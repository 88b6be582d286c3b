//! Profiles in the format that `pprof` and speedscope read.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use pprof::protos::{Message, Profile, Sample};
use pprof::{Frames, Report, Symbol};

use super::diff::Totals;
use super::stack::{Frame, short_name};
use super::{Flame, TICK};

/// The keys of the comments that a profile of ticks has. Those of release 0.1.0 have none.
const TITLE: &str = "title: ";
const TICKS: &str = "ticks: ";
/// Far beyond any real profile, so that a damaged one cannot take long.
const MOST_FRAMES: usize = 1 << 20;
const LONGEST_TEXT: usize = 4096;

pub fn write(flame: &Flame, title: &str, ticks: Option<u64>) -> Result<Vec<u8>> {
    let mut profile = report(flame).pprof()?;
    // pprof would take the period to be the one that was asked for.
    profile.period = flame.period.as_nanos() as i64;
    for sample in &mut profile.sample {
        sample.value[1] = sample.value[0] * profile.period;
    }
    let ticks = ticks.map(|ticks| format!("{TICKS}{ticks}"));
    for comment in [format!("{TITLE}{title}")].into_iter().chain(ticks) {
        profile.comment.push(profile.string_table.len() as i64);
        profile.string_table.push(comment);
    }
    Ok(profile.write_to_bytes()?)
}

fn report(flame: &Flame) -> Report {
    let mut report = Report {
        data: HashMap::new(),
        timing: Default::default(),
    };
    report.timing.start_time = SystemTime::now() - flame.duration;
    report.timing.duration = flame.duration;
    let symbol = |frame: &Frame| Symbol {
        name: Some(frame.name.clone().into()),
        addr: None,
        lineno: None,
        filename: frame.file.clone(),
    };
    for (frames, count) in &flame.stacks {
        let stack = Frames {
            frames: (frames.iter().rev().map(|frame| vec![symbol(frame)])).collect(),
            thread_name: flame.root.into(),
            thread_id: 0,
            sample_timestamp: SystemTime::UNIX_EPOCH,
        };
        *report.data.entry(stack).or_default() += *count as isize;
    }
    report
}

/// Reads a profile of ticks that this release or an earlier one wrote.
pub fn read(bytes: &[u8]) -> Result<Totals> {
    let profile = Profile::parse_from_bytes(bytes).ok();
    profile.as_ref().and_then(totals).context(
        "this is damaged, or is not a profile of ticks; name a .pb file that `hordekeep profile` wrote",
    )
}

fn totals(profile: &Profile) -> Option<Totals> {
    let frames = profile.sample.iter().map(|sample| sample.location_id.len());
    if frames.sum::<usize>() > MOST_FRAMES {
        return None;
    }
    let comment = |key| {
        let mut comments = profile.comment.iter();
        comments.find_map(|index| text(profile, *index)?.strip_prefix(key))
    };
    let mut totals = Totals::default();
    totals.title = comment(TITLE).map(|title| title.replace(char::is_control, " "));
    totals.ticks = comment(TICKS).and_then(|ticks| ticks.parse().ok().filter(|ticks| *ticks > 0));
    // The period is among the last fields, so this also finds a truncated file.
    let period = u64::try_from(profile.period).ok();
    totals.period = Duration::from_nanos(period.filter(|period| *period > 0)?);
    let functions = functions(profile)?;
    for sample in &profile.sample {
        let count = u32::try_from(*sample.value.first()?).ok()?;
        totals.add(&stack(profile, sample, &functions)?, count.into());
    }
    (totals.samples() > 0).then_some(totals)
}

/// The name and the file of each location's function.
type Functions<'a> = HashMap<u64, (&'a str, &'a str)>;

fn functions(profile: &Profile) -> Option<Functions<'_>> {
    let functions = profile.function.iter();
    let functions: HashMap<_, _> = functions.map(|function| (function.id, function)).collect();
    let locations = profile.location.iter().map(|location| {
        let function = functions.get(&location.line.first()?.function_id)?;
        let [name, file] = [function.name, function.filename].map(|index| text(profile, index));
        Some((location.id, (name?, file?)))
    });
    locations.collect()
}

/// The phase first.
fn stack(profile: &Profile, sample: &Sample, functions: &Functions) -> Option<Vec<String>> {
    if text(profile, sample.label.first()?.str)? != TICK {
        return None;
    }
    let (phase, _) = functions.get(sample.location_id.last()?)?;
    let mut names = Vec::new();
    for location in sample.location_id.iter().rev() {
        let (name, file) = functions.get(location)?;
        names.extend(shortened(phase, name, file));
    }
    (!names.is_empty()).then_some(names)
}

/// Release 0.1.0 wrote whole paths, and for a closure, which is now left out, that of its module.
fn shortened(phase: &str, name: &str, file: &str) -> Option<String> {
    let mut parts = name.rsplit("::");
    let (function, module) = (parts.next()?, parts.next().unwrap_or(""));
    let Some(path) = name.strip_prefix("hordekeep::") else {
        return Some(name.replace(char::is_control, " "));
    };
    let own_module = file.trim_end_matches(".rs").trim_end_matches("/mod");
    let is_closure = own_module.ends_with(&format!("src/{}", path.replace("::", "/")));
    (!is_closure).then(|| short_name(phase, module, function).replace(char::is_control, " "))
}

fn text(profile: &Profile, index: i64) -> Option<&str> {
    let text = profile.string_table.get(usize::try_from(index).ok()?)?;
    (text.len() <= LONGEST_TEXT).then_some(text)
}
