use std::fs;
use std::time::Duration;

use super::answer::Answer;
use super::calibration::Calibration;
use super::change::{Change, Verdict};
use super::record::Recording;
use super::result::RunResult;
use super::result::Wait;
use super::sample::Sample;
use super::scaling::{Sharing, project};
use super::search::Search;
use super::stats::Summary;
use super::suspects::Suspects;
use super::{cgroup, csv};

#[test]
fn percentiles_go_by_nearest_rank() {
    let times: Vec<f32> = (1..=200u8).rev().map(f32::from).collect();
    let summary = Summary::of(&times, 1);
    let found = [summary.mean, summary.p50, summary.p99, summary.max];
    assert_eq!(found, [100.5, 100.0, 198.0, 200.0]);
    assert_eq!(summary.p50_noise, 100.0);
    assert_eq!(Summary::of(&[3.0], 1).p99, 3.0);
    assert_eq!(Summary::of(&[], 1), Summary::default());
}

#[test]
fn with_repeats_noise_is_between_them_not_between_ticks() {
    let times = [1.0, 5.0, 9.0, 2.0, 5.0, 11.0];
    let summary = Summary::of(&times, 2);
    assert_eq!((summary.mean_noise, summary.p50_noise), (1.0, 0.0));
    assert!(Summary::of(&times, 1).mean_noise > 3.0);
}

#[test]
fn a_change_counts_only_beyond_both_noise_and_threshold() {
    let verdict = |old: [f32; 2], new: [f32; 2]| {
        Change::of_mean(&Summary::of(&old, 2), &Summary::of(&new, 2)).verdict(5.0)
    };
    assert_eq!(verdict([10.0, 10.1], [11.0, 11.1]), Verdict::Slower);
    assert_eq!(verdict([11.0, 11.1], [10.0, 10.1]), Verdict::Faster);
    assert_eq!(verdict([9.0, 11.0], [11.0, 11.1]), Verdict::WithinNoise);
    assert_eq!(
        verdict([10.0, 10.1], [10.4, 10.5]),
        Verdict::WithinThreshold
    );
}

#[test]
fn waits_come_from_their_histogram() {
    let wait = |histogram: &[u64]| (Wait::of(histogram).p50, Wait::of(histogram).max);
    assert_eq!(
        [wait(&[]), wait(&[5, 0, 5]), wait(&[1, 0, 3, 1, 0])],
        [(0, 0), (0, 2), (2, 3)]
    );
}

/// The largest count that fitted, and how many were tried.
fn search(share_of_budget: impl Fn(f64) -> f64, ceiling: u32) -> (u32, usize) {
    let (mut search, mut tried, mut best) = (Search::starting_at(1_000), Vec::new(), 0);
    while let Some(count) = search.next(ceiling) {
        assert!(
            count <= ceiling && !tried.contains(&count),
            "{count} after {tried:?}"
        );
        let share = share_of_budget(count.into());
        search.learn(count, share);
        best = if share <= 1.0 { best.max(count) } else { best };
        tried.push(count);
    }
    (best, tried.len())
}

#[test]
fn the_search_finds_any_edge_in_few_runs() {
    for edge in (0..150).map(|step| 1.11f64.powi(step).floor()) {
        for power in [0.5, 1.0, 2.0] {
            let (best, runs) = search(|count| (count / edge).powf(power), 8_000_000);
            assert!(
                (0.96 * edge..=edge).contains(&best.into()),
                "{best} for {edge}"
            );
            assert!(runs <= 15, "{runs} runs for {edge}");
        }
    }
}

#[test]
fn the_search_ends_at_its_ceiling_or_at_one_monster() {
    assert_eq!(search(|_| 0.1, 12_345).0, 12_345);
    assert_eq!(search(|_| 0.1, 7), (7, 1));
    assert_eq!(search(|_| 2.0, 12_345), (0, 5));
}

#[test]
fn the_search_is_not_misled_by_a_cliff_or_a_plateau() {
    for (below, above) in [(0.9, 50.0), (0.1, 1.1)] {
        let (best, runs) = search(
            |count| if count <= 5_000.0 { below } else { above },
            8_000_000,
        );
        assert!(
            (4_400..=5_000).contains(&best) && runs <= 25,
            "{best} in {runs} runs"
        );
    }
}

const SIGHT: usize = 2;

/// Ticks from 11 on, each spending these milliseconds in `sight`, and 1 outside any phase.
fn repeat(sight_ms: [u64; 4]) -> impl Iterator<Item = Sample> {
    (11..).zip(sight_ms).map(|(tick, ms)| {
        let mut sample = Sample {
            tick,
            total: Duration::from_millis(ms + 1),
            ..Sample::default()
        };
        sample.phases[SIGHT] = Duration::from_millis(ms);
        // Tick 13 casts more sight rays, and by a larger factor makes more searches.
        (sample.counters[0], sample.counters[4]) = if tick == 13 { (150, 90) } else { (100, 1) };
        sample
    })
}

fn sum_up(recording: &Recording) -> RunResult {
    recording.sum_up(RunResult {
        first_tick: 14,
        threads: 1,
        ..RunResult::default()
    })
}

#[test]
fn repeats_clear_the_machines_hiccups_and_keep_the_engines_spikes() {
    let mut recording = Recording::default();
    repeat([50, 1, 7, 1]).for_each(|sample| recording.add(&sample));
    assert_eq!(sum_up(&recording).steady_ms, None);
    repeat([1, 1, 8, 30]).for_each(|sample| recording.add(&sample));
    let run = sum_up(&recording);
    let steady = run.steady_ms.unwrap();
    assert_eq!([steady.mean, steady.p50, steady.max], [3.5, 2.0, 8.0]);
    assert_eq!(
        [
            run.tick_ms.max,
            run.steady_phases["sight"].max,
            run.outside_ms.mean
        ],
        [51.0, 7.0, 1.0]
    );
    assert_eq!((run.first_tick, run.ticks, run.repeats), (10, 4, 2));
    assert_eq!(recording.ticks_over(2.0), 1);

    let worst = &run.worst_ticks[0];
    let counter = worst.counter.as_ref().unwrap();
    assert_eq!(
        (worst.tick, worst.phase.name.as_str(), worst.phase.median),
        (13, "sight", 1.0)
    );
    assert_eq!(
        (counter.name.as_str(), counter.value, counter.median),
        ("sight_rays", 150.0, 100.0)
    );
    assert!(run.worst_ticks[1].counter.is_none());
}

#[test]
fn replays_and_unfinished_repeats_leave_the_raw_figures_alone() {
    let mut recording = Recording::default();
    repeat([50, 1, 7, 30]).for_each(|sample| recording.add(&sample));
    let raw = sum_up(&recording).tick_ms;
    recording.retime(&repeat([1; 4]).last().unwrap());
    recording.add(&repeat([1; 4]).next().unwrap());
    let run = sum_up(&recording);
    assert_eq!((run.tick_ms, run.repeats, run.replayed_ticks), (raw, 1, 1));
    assert_eq!(run.steady_ms.unwrap().max, 8.0);
}

#[test]
fn a_run_is_unreliable_by_the_rate_of_its_context_switches() {
    let is_unreliable = |ms, context_switches| {
        let mut recording = Recording::default();
        repeat([ms; 4]).for_each(|sample| {
            recording.add(&Sample {
                context_switches,
                ..sample
            })
        });
        sum_up(&recording).unreliable
    };
    assert_eq!(
        [
            is_unreliable(9, 2),
            is_unreliable(999, 2),
            is_unreliable(1, 1)
        ],
        [true, false, false]
    );
}

#[test]
fn handing_a_tick_to_the_pool_does_not_make_it_unreliable() {
    let is_unreliable = |context_switches| {
        let mut recording = Recording::default();
        for mut sample in repeat([9; 4]) {
            (sample.sharing[SIGHT].idle_ms, sample.context_switches) = (0.1, context_switches);
            recording.add(&sample);
        }
        sum_up(&recording).unreliable
    };
    assert_eq!([2, 4].map(is_unreliable), [false, true]);
}

#[test]
fn replays_go_first_to_a_stretch_that_could_settle_the_question() {
    // Of 300 ticks, 3 may be over the budget of 2.
    let suspects = |slow: &[usize]| {
        let time = |tick| {
            if slow.contains(&tick) {
                tick as f32
            } else {
                1.0
            }
        };
        Suspects::among((0..300).map(time), 2.0, 100)
    };
    assert_eq!(suspects(&[10, 110, 210]).next(|_| 0), None);
    let scattered = suspects(&[10, 100, 101, 210]);
    assert_eq!(
        [
            scattered.next(|_| 0),
            scattered.next(|stretch| (stretch == 0).into())
        ],
        [Some(0), Some(2)]
    );
    assert_eq!(
        (scattered.are_in(1), scattered.p99_proven_by(0)),
        (false, None)
    );
    let bunched = suspects(&[10, 110, 111, 112, 113, 114]);
    assert_eq!(
        (
            bunched.next(|stretch| stretch as u32),
            bunched.p99_proven_by(1)
        ),
        (Some(1), Some(111.0))
    );
}

#[test]
fn an_answer_rests_on_the_two_runs_at_the_edge() {
    let run = |monsters, readings: &[f32], unreliable| RunResult {
        monsters,
        calibration_us: Calibration::of(readings),
        unreliable,
        ..RunResult::default()
    };
    let (small, fits) = (run(100, &[500.0], true), run(1_000, &[80.0, 82.0], false));
    let calm = Answer::of(
        &[
            (&small, 1.0),
            (&run(1_320, &[81.0], false), 12.0),
            (&fits, 9.9),
        ],
        10.0,
    );
    assert_eq!(
        (calm.low, calm.max_monsters, calm.high),
        (975, 1_000, Some(1_100))
    );
    assert!(!calm.unreliable && !calm.speed_moved);
    let rough = Answer::of(&[(&fits, 9.9), (&run(1_320, &[100.0], true), 12.0)], 10.0);
    let text = rough.to_string();
    for words in [
        "1,000 monsters (range 800 to 1,100)",
        "speed moved by 25%",
        "unreliable",
    ] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn the_projection_shares_work_among_no_more_cores_than_it_has_tasks() {
    let phase = |serial_ms, busy_ms, tasks| Sharing {
        serial_ms,
        busy_ms,
        idle_ms: 5.0,
        tasks,
    };
    let phases = [
        phase(1.0, 0.0, 0.0),
        phase(0.0, 64.0, 100.0),
        phase(0.0, 16.0, 8.0),
    ];
    let projection = project(&super::record::named(["a", "b", "c"], phases), 1.0);
    let times: Vec<_> = projection.iter().map(|on| (on.cores, on.tick_ms)).collect();
    assert_eq!(times, [(4, 22.0), (8, 12.0), (16, 8.0), (64, 5.0)]);
    assert_eq!(projection[2].speedup, 82.0 / 8.0);
}

#[test]
fn text_in_a_csv_file_stays_one_field_and_no_formula() {
    let fields = ["a.map", "a,\"b\".map", "=1+1"].map(csv::text);
    assert_eq!(fields, ["a.map", "\"a,\"\"b\"\".map\"", "'=1+1"]);
}

/// The memory left on a file system of these files.
fn memory_left(groups: &str, mounts: &str, files: &[(&str, &str)]) -> Option<u64> {
    let root = tempfile::tempdir().unwrap();
    let process = [
        ("proc/self/cgroup", groups),
        ("proc/self/mountinfo", mounts),
    ];
    for (name, text) in process.iter().chain(files) {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    cgroup::available_memory(root.path())
}

#[test]
fn the_tightest_of_nested_cgroups_limits_the_memory() {
    let mounts =
        "1 0 8:1 / / rw - ext4 /dev/a rw\n2 1 0:2 / /cg rw shared:4 - cgroup2 cgroup2 rw\n";
    let files = [
        ("cg/a/memory.max", "1000\n"),
        ("cg/a/memory.current", "700\n"),
        ("cg/a/memory.stat", "anon 600\ninactive_file 100\n"),
        ("cg/a/b/memory.max", "max\n"),
        ("cg/a/b/c/memory.max", "900\n"),
        ("cg/a/tight/memory.max", "50\n"),
    ];
    let left = |groups| memory_left(groups, mounts, &files);
    assert_eq!(
        [left("0::/a/b/c\n"), left("0::/a/tight\n"), left("0::/\n")],
        [Some(400), Some(50), None]
    );
}

#[test]
fn a_container_with_version_1_cgroups_sees_only_its_part_of_the_tree() {
    let mounts = "2 1 0:2 /box /cg/cpu rw - cgroup cgroup rw,cpu\n\
                  3 1 0:3 /box /cg/memory rw - cgroup cgroup rw,memory\n";
    let files = [
        ("cg/memory/memory.limit_in_bytes", "9223372036854771712\n"),
        ("cg/memory/job/memory.limit_in_bytes", "1000\n"),
        ("cg/memory/job/memory.usage_in_bytes", "300\n"),
        (
            "cg/memory/job/memory.stat",
            "inactive_file 1\ntotal_inactive_file 50\n",
        ),
    ];
    assert_eq!(
        memory_left("5:cpu:/box\n4:memory:/box/job\n0::/\n", mounts, &files),
        Some(750)
    );
}
