use std::fs;

use super::cgroup;
use super::machine::CpuTime;
use super::record::Recording;
use super::result::{RunResult, Wait};
use super::sample::{Sample, Sharing, named};
use super::stats::Summary;

#[test]
fn percentiles_go_by_nearest_rank() {
    let times: Vec<f32> = (1..=200u8).rev().map(f32::from).collect();
    let summary = Summary::of(&times);
    assert_eq!(summary.figures(), [100.5, 100.0, 198.0, 200.0]);
    assert_eq!(summary.p50_noise, 100.0);
    assert_eq!(Summary::of(&[3.0]).p99, 3.0);
    assert_eq!(Summary::of(&[]), Summary::default());
}

#[test]
fn waits_come_from_their_histogram() {
    let wait = |histogram: &[u64]| (Wait::of(histogram).p50, Wait::of(histogram).max);
    assert_eq!(
        [wait(&[]), wait(&[5, 0, 5]), wait(&[1, 0, 3, 1, 0])],
        [(0, 0), (0, 2), (2, 3)]
    );
}

const SIGHT: usize = 2;

/// Ticks from 11 on, each spending these milliseconds in `sight`, and 1 outside any phase.
fn repeat(sight_ms: [u8; 4]) -> impl Iterator<Item = Sample> {
    (11..).zip(sight_ms).map(|(tick, ms)| {
        let mut sample = Sample::default();
        (sample.tick, sample.ms, sample.phase_ms[SIGHT]) = (tick, f64::from(ms + 1), ms.into());
        // Tick 13 casts more sight rays, and by a larger factor makes more searches.
        (sample.counters[1], sample.counters[7]) = if tick == 13 { (150, 90) } else { (100, 1) };
        sample
    })
}

/// Against a budget of 2 ms.
fn sum_up(samples: impl Iterator<Item = Sample>) -> RunResult {
    let (mut recording, first_tick) = (Recording::default(), 14);
    samples.for_each(|sample| recording.add(&sample));
    recording.sum_up(
        RunResult {
            first_tick,
            ..RunResult::default()
        },
        2.0,
    )
}

#[test]
fn repeats_clear_the_machines_hiccups_and_keep_the_engines_spikes() {
    assert_eq!(sum_up(repeat([50, 1, 7, 1])).steady_ms, None);
    let run = sum_up(repeat([50, 1, 7, 1]).chain(repeat([1, 1, 8, 30])));
    assert_eq!(run.steady_ms.unwrap().figures(), [3.5, 2.0, 8.0, 8.0]);
    let sight = run.steady_phases["sight"];
    assert_eq!(
        [run.tick_ms.max, sight.max, run.outside_ms.mean],
        [51.0, 7.0, 1.0]
    );
    assert_eq!(
        [
            run.first_tick,
            run.ticks,
            run.repeats,
            run.ticks_over_budget
        ],
        [10, 4, 2, 1]
    );

    let worst = &run.worst_ticks[0];
    let (phase, counter) = (&worst.phase, worst.counter.as_ref().unwrap());
    assert_eq!((worst.tick, &*phase.name, phase.median), (13, "sight", 1.0));
    assert_eq!(
        (&*counter.name, counter.value, counter.median),
        ("sight_rays", 150.0, 100.0)
    );
    assert!(run.worst_ticks[1].counter.is_none());
}

#[test]
fn one_slow_repeat_adds_to_the_raw_noise_and_not_to_the_steady() {
    let repeats = [[1, 5, 9, 1], [2, 5, 12, 1], [21, 25, 29, 21]];
    let run = sum_up(repeats.into_iter().flat_map(repeat));
    let steady = run.steady_ms.unwrap();
    assert_eq!(
        [run.tick_ms.mean_noise, steady.mean_noise, steady.p99_noise],
        [20.0, 1.0, 3.0]
    );
}

#[test]
fn an_unfinished_repeat_is_left_out() {
    let run = sum_up(repeat([50, 1, 7, 30]).chain(repeat([1; 4]).take(3)));
    assert_eq!(run.tick_ms, sum_up(repeat([50, 1, 7, 30])).tick_ms);
    assert_eq!((run.repeats, run.steady_ms), (1, None));
}

#[test]
fn a_run_is_unreliable_by_the_cpu_time_that_it_received() {
    let is_unreliable = |[wanted, received]: [f64; 2]| {
        let cpu = CpuTime { wanted, received };
        sum_up(repeat([9; 4]).map(|sample| Sample { cpu, ..sample })).unreliable
    };
    let cases = [[38.0, 7.0], [100.0, 95.0], [1.0, 0.5], [38.0, 0.0]];
    assert_eq!(cases.map(is_unreliable), [true, false, false, false]);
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
    let projection = super::causes::project(&named(["a", "b", "c"], phases), 1.0);
    let times: Vec<_> = projection.iter().map(|on| (on.cores, on.tick_ms)).collect();
    assert_eq!(times, [(4, 22.0), (8, 12.0), (16, 8.0), (64, 5.0)]);
    assert_eq!(projection[2].speedup, 82.0 / 8.0);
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
