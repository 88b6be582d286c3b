use std::path::Path;
use std::time::Duration;

use super::diff::{Diff, Totals};
use super::sampler::Samples;
use super::stack::{BETWEEN_PHASES, Call, WAITING, by_phase};
use super::{Flame, protobuf};

/// From `FILE SYMBOL; ...`, outermost first. A file that starts with `+` marks an inlined call.
fn calls(stack: &str) -> Vec<Call> {
    let call = |call: &str| {
        let (file, symbol) = call.trim().split_once(' ').unwrap();
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file.trim_start_matches('+'));
        Call::new(symbol.into(), Some(&path), file.starts_with('+'))
    };
    stack.split(';').map(call).collect()
}

fn names(stack: &str) -> Vec<String> {
    let frames = by_phase(&calls(stack));
    frames.into_iter().map(|frame| frame.name).collect()
}

fn flame(stacks: &[(&str, u64)], cpu_time: Duration) -> Flame {
    let stacks = stacks
        .iter()
        .map(|(stack, count)| (calls(&format!("? in_profile; {stack}")), *count));
    let samples = Samples {
        stacks: stacks.collect(),
        cpu_time,
        duration: Duration::from_secs(1),
        has_ticks: true,
    };
    Flame::new(&samples).unwrap()
}

#[test]
fn a_kernel_shows_its_inlined_passes_once_each_and_no_plumbing() {
    let stack = "src/world/mod.rs step; src/fast/fused.rs sweep; +src/fast/phases/steer/mod.rs run;
        src/base/workers.rs share<a::B, c::D>; +src/fast/phases/steer/mod.rs {closure#1};
        src/simd/mod.rs wide; +src/fast/phases/steer/mod.rs steer_in_lanes<Avx2>;
        +src/fast/phases/steer/mod.rs advance<Avx2>; +src/fast/phases/steer/slide.rs along<Avx2>;
        +src/simd/lanes.rs add<Avx2>; +/rustc/core_arch/avx2.rs _mm256_add_epi32";
    assert_eq!(names(stack), ["steer", "advance", "slide::along"]);
}

#[test]
fn the_outermost_phase_has_the_sample() {
    let script = "src/scenario/director.rs script; src/plan/queue.rs cancel; /libc.so memcpy";
    assert_eq!(names(script), ["script", "queue::cancel", "memcpy"]);
    let tail_call = "src/base/workers.rs for_each_task<W, hordekeep::fast::phases::sight::run::{closure_env#0}>";
    assert_eq!(names(tail_call), ["sight"]);
    let no_lines =
        "? hordekeep::tick::steer::run; ? <hordekeep::grid::walls::Walls as a::B<C>>::get";
    assert_eq!(names(no_lines), ["steer", "walls::get"]);
    let end = "src/world/mod.rs step; +src/model/slots.rs end_tick";
    assert_eq!(names(end), [BETWEEN_PHASES, "slots::end_tick"]);
    assert_eq!(
        names("? rayon_core::sleep::Sleep::sleep"),
        [WAITING, "sleep"]
    );
}

#[test]
fn the_cpu_time_is_the_process_s_however_many_samples_were_lost() {
    let stacks = [("src/sight.rs look", 150), ("src/steer.rs aim", 50)];
    let bytes = protobuf::write(&flame(&stacks, Duration::from_secs(4)), "", None).unwrap();
    let samples = protobuf::decode(&bytes).unwrap().sample;
    let mut values: Vec<_> = samples.into_iter().map(|sample| sample.value).collect();
    values.sort();
    assert_eq!(values, [[50, 1_000_000_000], [150, 3_000_000_000]]);
}

/// On several threads, the one that calls `step` sleeps through the tick, and has no sample.
#[test]
fn a_graph_of_ticks_has_phases_and_only_timed_work_even_with_no_sample_in_step() {
    let stacks = [
        ("? in_profile; src/fast/phases/steer/mod.rs run", 3),
        ("benches/engine/main.rs bench; src/save/hash.rs hash", 2),
    ];
    let samples = Samples {
        stacks: stacks.map(|(stack, count)| (calls(stack), count)).into(),
        has_ticks: true,
        ..Samples::default()
    };
    let functions = Flame::new(&samples).unwrap().functions();
    assert_eq!(functions, [("steer".into(), [3, 3])]);
}

#[test]
fn functions_are_ranked_by_the_samples_in_their_own_code() {
    let stacks = [
        ("src/sight.rs look", 2),
        ("src/sight.rs look; src/ray.rs cast", 5),
        ("src/steer.rs run; src/ray.rs cast", 3),
    ];
    let expected = [
        ("sight > ray::cast", [5, 5]),
        ("steer > ray::cast", [3, 3]),
        ("sight > look", [2, 7]),
    ];
    let functions = flame(&stacks, Duration::ZERO).functions();
    assert_eq!(functions[..3], expected.map(|(name, it)| (name.into(), it)));
}

/// The words after a name in a table.
fn row(diff: &Diff, name: &str) -> Option<String> {
    let table = diff.to_string();
    let line = (table.lines()).find_map(|line| line.strip_prefix(&format!("{name}  ")))?;
    Some(line.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[test]
fn a_diff_is_of_time_a_tick_and_of_each_phase_s_own_calls() {
    let (seen, steered) = (
        "src/sight.rs run; src/ray.rs cast",
        "src/steer.rs run; src/ray.rs cast",
    );
    let old = [(seen, 200), (steered, 200), ("src/plan.rs sort", 100)];
    let old = protobuf::write(&flame(&old, Duration::from_secs(5)), "", Some(1_000)).unwrap();
    let new = flame(
        &[(seen, 800), (steered, 410)],
        Duration::from_millis(12_100),
    );
    let diff = Diff::new(&protobuf::read(&old).unwrap(), &Totals::of(&new, 2_000));
    let rows = ["sight > ray::cast", "steer", "plan > sort"].map(|name| row(&diff, name).unwrap());
    let expected = [
        "2000.0 4000.0 +100%",
        "2000.0 2050.0 within the noise",
        "1000.0 0.0 -100%",
    ];
    assert_eq!(rows, expected);
    assert_eq!(row(&diff, "steer > ray::cast"), None);
    let svg = String::from_utf8(diff.svg(&new, "<b>", "").unwrap()).unwrap();
    let fill = |label: &str| {
        let (_, rest) = svg.split_once(&format!("<title>{label} (")).unwrap();
        rest.split_once("fill=\"")
            .unwrap()
            .1
            .split('"')
            .next()
            .unwrap()
    };
    assert_eq!(fill("sight: ray::cast"), "rgb(255,162,162)");
    assert_eq!(fill("steer: ray::cast"), "rgb(250,250,250)");
    assert!(!svg.contains("<b>"));
}

#[test]
fn a_released_profile_is_read_under_today_s_names() {
    let old = protobuf::read(include_bytes!("../../../../tests/samples/profile-v1.pb")).unwrap();
    assert_eq!((old.samples(), old.ticks), (167, None));
    let stacks = [
        ("src/tick/plan.rs run; src/plan/batch.rs solve", 1),
        ("src/steer.rs aim", 999),
    ];
    let new = flame(&stacks, Duration::ZERO);
    let diff = Diff::new(&old, &Totals::of(&new, 1));
    assert_eq!(row(&diff, "steer").unwrap(), "17.4 99.9 +475%");
    let svg = String::from_utf8(diff.svg(&new, "", "").unwrap()).unwrap();
    assert!(svg.contains("<title>aim (unknown to 99.9 "));
    assert!(svg.contains("<title>batch::solve (") && !svg.contains("solve (unknown"));
    assert!(!diff.to_string().contains("hordekeep") && row(&diff, "plan > batch").is_none());
}
