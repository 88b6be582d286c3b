use super::change::{Change, Verdict};
use super::result::Wait;
use super::search::Search;
use super::stats::Summary;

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
