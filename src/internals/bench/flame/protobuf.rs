//! Profiles in the format that `pprof` and speedscope read: a protocol buffer, gzipped.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use indexmap::IndexSet;
use prost::Message;

use super::diff::Totals;
use super::schema::{Function, Label, Line, Location, Profile, Sample, ValueType};
use super::stack::short_name;
use super::{Flame, TICK};

/// The keys of the comments that a profile of ticks has. Those of release 0.1.0 have none.
const TITLE: &str = "title: ";
const TICKS: &str = "ticks: ";
/// Far beyond any real profile, so that a damaged one cannot take long.
const MOST_FRAMES: usize = 1 << 20;
const LONGEST_TEXT: usize = 4096;
const MOST_UNZIPPED_BYTES: u64 = 16 << 20;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

pub fn write(flame: &Flame, title: &str, ticks: Option<u64>) -> Result<Vec<u8>> {
    // The format wants the empty string first.
    let mut strings = IndexSet::from([String::new()]);
    let mut index = |text: &str| strings.insert_full(text.into()).0 as i64;
    let [count, cpu] = [["samples", "count"], ["cpu", "nanoseconds"]].map(|texts| {
        let [name, unit] = texts.map(&mut index);
        ValueType { name, unit }
    });
    let [key, str] = ["thread", flame.root].map(&mut index);
    let start = (SystemTime::now() - flame.duration).duration_since(SystemTime::UNIX_EPOCH);
    let ticks = ticks.map(|ticks| format!("{TICKS}{ticks}"));
    let comments = [format!("{TITLE}{title}")].into_iter().chain(ticks);
    let mut profile = Profile {
        sample_type: vec![count, cpu],
        time_nanos: start.unwrap_or_default().as_nanos() as i64,
        duration_nanos: flame.duration.as_nanos() as i64,
        period_type: Some(cpu),
        period: flame.period.as_nanos() as i64,
        comment: comments.map(|comment| index(&comment)).collect(),
        ..Profile::default()
    };
    let mut ids = HashMap::new();
    for (frames, count) in &flame.stacks {
        let locations = frames.iter().rev().map(|frame| {
            let file = frame.file.as_deref().unwrap_or("Unknown".as_ref());
            let [name, file] = [&frame.name, &*file.to_string_lossy()].map(&mut index);
            *(ids.entry(name)).or_insert_with(|| add_function(&mut profile, name, file))
        });
        let location_id = locations.collect();
        profile.sample.push(Sample {
            location_id,
            value: vec![*count as i64, *count as i64 * profile.period],
            label: vec![Label { key, str }],
        });
    }
    profile.string_table = strings.into_iter().collect();
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(&profile.encode_to_vec())?;
    Ok(gzip.finish()?)
}

/// A function has one location, and they share the id that this returns.
fn add_function(profile: &mut Profile, name: i64, filename: i64) -> u64 {
    let id = profile.function.len() as u64 + 1;
    profile.function.push(Function {
        id,
        name,
        system_name: name,
        filename,
    });
    let line = vec![Line { function_id: id }];
    profile.location.push(Location { id, line });
    id
}

/// Reads a profile of ticks that this release or an earlier one wrote.
pub fn read(bytes: &[u8]) -> Result<Totals> {
    decode(bytes).as_ref().and_then(totals).context(
        "this is damaged, or is not a profile of ticks; name a .pb file that `hordekeep profile` wrote",
    )
}

/// Releases before 0.3 did not gzip their profiles.
pub(super) fn decode(bytes: &[u8]) -> Option<Profile> {
    if !bytes.starts_with(&GZIP_MAGIC) {
        return Profile::decode(bytes).ok();
    }
    let (mut gzip, mut plain) = (GzDecoder::new(bytes).take(MOST_UNZIPPED_BYTES), Vec::new());
    gzip.read_to_end(&mut plain).ok()?;
    Profile::decode(&*plain).ok().filter(|_| gzip.limit() > 0)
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
