//! `versus`, and what it says to its sides.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::cli::{Desk, Outcome, SMALL, items, number};

/// Runs the fewest rounds of a small world. A side has spaces in it, so it is given apart.
fn versus(desk: &Desk, options: &str, b: &str) -> Outcome {
    let mut command = desk.command(&format!("versus {SMALL} --seconds 0.001 {options}"));
    Outcome::of(command.args(["--b", b]))
}

fn result(outcome: &Outcome) -> Value {
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr))
}

fn refuses(desk: &Desk, options: &str, b: &str, expected: &str) {
    versus(desk, options, b).assert_refused(b, expected);
}

#[test]
fn the_heading_gives_both_counts_and_a_name_as_it_was_typed() {
    let desk = Desk::with([("Bob's.txt", "..........\n")]);
    let table = versus(&desk, "--map Bob's.txt", "--monsters 100").stdout;
    assert!(
        table.starts_with("horde on Bob's.txt: 300 monsters in a and 100 in b,"),
        "{table}"
    );
}

#[test]
fn each_side_runs_its_own_options_and_ends_where_run_would() {
    let desk = Desk::with([]);
    let shared = "chase --seed 3 --threads 2 --simd auto --json";
    let found = result(&versus(
        &desk,
        shared,
        "--simd off --threads 1 --monsters 200",
    ));
    for (side, monsters) in [("a", 300), ("b", 200)] {
        let ticks = &found["ticks"];
        let run = desk.json(&format!(
            "run chase --seed 3 --monsters {monsters} --warmup 5 --ticks {ticks}"
        ));
        assert_eq!(found[side]["hash"], run["hash"]);
        let names = |of: &Value| {
            of["phases"]
                .as_object()
                .unwrap()
                .keys()
                .cloned()
                .collect::<Vec<_>>()
        };
        assert_eq!(names(&found), names(&run));
    }
    assert_eq!(
        (&found["a"]["threads"], &found["b"]["threads"]),
        (&json!(2), &json!(1))
    );
    assert_eq!(
        (&found["b"]["simd"], &found["same_hash"]),
        (&json!("off"), &json!(false))
    );
    for part in [&found, &found["phases"]["steer"]] {
        assert!(
            ["low", "ratio", "high"]
                .map(|key| number(&part[key]))
                .is_sorted()
        );
    }
    let table = versus(&desk, "", "--engine reference").stdout;
    assert!(
        table.contains("on both sides") && table.contains("(reference, SIMD off"),
        "{table}"
    );
}

#[test]
fn bad_sides_are_refused_by_name() {
    let desk = Desk::with([]);
    for (b, expected) in [
        ("--simd quick", "side b: invalid value 'quick'"),
        ("--set kind.skeleton.sihgt=3", "sight"),
        ("--json", "side b: unexpected argument"),
        ("--threads 1 chase", "both sides share the scenario"),
        ("--ticks 9", "the same ticks"),
        ("--set 'seed=1", "a quote is not closed"),
        ("old/hordekeep", "side b: old/hordekeep cannot be started"),
    ] {
        refuses(&desk, "", b, expected);
    }
    desk.refuses("versus demo --ticks 0", "at least one timed tick");
    desk.refuses("versus demo --seconds 0", "--seconds");
}

/// Every later build must answer these very lines, as an older `versus` sends them.
#[test]
fn a_side_speaks_version_1_and_ignores_fields_that_it_does_not_know() {
    let desk = Desk::with([]);
    let mut command = desk.command("versus-side");
    let mut side = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let requests = r#"{"do":"set_up","shared":["--set=ticks=7","--set=warmup=3","--","demo"],"own":["--seed","2","--handicap","900"],"bytes":0,"new":1}
        {"do":"step","ticks":10,"new":1}
        {"do":"hash","new":1}
        {"do":"save"}"#;
    writeln!(side.stdin.take().unwrap(), "{requests}").unwrap();
    let output = side.wait_with_output().unwrap().stdout;
    let parts: Vec<&[u8]> = output.splitn(6, |byte| *byte == b'\n').collect();
    let [greeting, world, turn, hashed, saved] =
        std::array::from_fn(|line| serde_json::from_slice::<Value>(parts[line]).unwrap());
    assert!(items(&greeting["hordekeep_protocols"]).contains(&json!(1)));
    assert_eq!((&world["warmup"], &world["ticks"]), (&json!(3), &json!(7)));
    let last = &items(&turn["ticks"])[9];
    // The handicap's spin is within the tick's time.
    let in_phases: f64 = last["phases"]
        .as_object()
        .unwrap()
        .values()
        .map(number)
        .sum();
    assert!(in_phases > 0.0 && number(&last["ms"]) >= 10.0 * in_phases);
    assert_eq!(
        hashed["hash"],
        desk.json("run demo --seed 2 --warmup 3 --ticks 7")["hash"]
    );
    assert_eq!(saved["bytes"], parts[5].len());
}

/// Shell scripts stand in for other builds.
#[cfg(unix)]
mod other_builds {
    use std::process::Command;
    use std::thread;
    use std::time::Duration;

    use super::*;

    const GREET: &str = r#"echo '{"hordekeep_protocols":[1,2],"new":1}'"#;

    fn install(desk: &Desk, name: &str, script: &str) {
        desk.write("draft", format!("#!/bin/sh\n{script}\n"));
        // A file that this process has written may still be open in another test's child, and so
        // could not be executed.
        let mut install = Command::new("install");
        let status = install
            .args(["draft", name])
            .current_dir(desk.path())
            .status();
        assert!(status.unwrap().success());
    }

    /// A build of version 1 whose ticks all take `ms`, with the phases `steer` and `own`.
    fn build(ms: u32, own: &str, hash: &str) -> String {
        format!(
            r#"{GREET}
            while read -r line; do case $line in
              *set_up*) echo '{{"warmup":2,"ticks":6,"new":1}}' ;;
              *step*) count=${{line##*\"ticks\":}}; count=${{count%%[!0-9]*}}; ticks=
                while [ $((count -= 1)) -ge 0 ]; do
                  ticks=$ticks',{{"ms":{ms},"phases":{{"{own}":1,"steer":2}},"new":1}}'
                done
                echo "{{\"ticks\":[${{ticks#,}}]}}" ;;
              *hash*) echo "{{\"hash\":\"{hash}\"}}" ;;
            esac; done"#
        )
    }

    #[test]
    fn the_verdict_and_the_exit_code_follow_the_times_that_the_sides_report() {
        let desk = Desk::with([]);
        install(&desk, "old", &build(100, "sight", "1"));
        install(&desk, "new build", &build(105, "senses", "1"));
        let slower = versus(&desk, "--a old --json", "new build");
        let found = result(&slower);
        assert_eq!(
            (slower.code, &found["verdict"]),
            (Some(1), &json!("slower"))
        );
        assert!((number(&found["ratio"]) - 1.05).abs() < 1e-6);
        assert_eq!(found["phases"].as_object().unwrap().len(), 1);
        assert_eq!(found["phases"]["steer"]["ratio"], 1.0);
        assert_eq!(found["b"]["own_phases"], json!(["senses"]));
        assert_eq!(
            (&found["same_hash"], &found["rounds"]),
            (&json!(true), &json!(5))
        );
        let same = versus(
            &desk,
            "--a old --threshold 6%",
            "'./new build' --a-later-option",
        );
        assert!(same.code == Some(0) && same.stdout.contains("the same as a, within 6%"));
        install(&desk, "quick", &build(50, "sight", "2"));
        let faster = versus(&desk, "--a old", "quick");
        assert!(
            faster.code == Some(0)
                && faster
                    .stdout
                    .contains("faster than a: its time differs by -50.0%")
        );
        assert!(faster.stdout.contains("different states"));
        install(&desk, "random", &build(100, "sight", "$$"));
        let random = versus(&desk, "--a old", "random");
        assert!(random.code == Some(1) && random.stderr.contains("side b ended its second round"));
    }

    #[test]
    fn a_side_that_cannot_take_turns_is_explained() {
        let desk = Desk::with([]);
        install(&desk, "sound", &build(1, "sight", "1"));
        let released = "echo \"error: unrecognized subcommand '$1'\n\nUsage: odd <COMMAND>\" >&2";
        for (script, expected) in [
            (released, "too old to take turns"),
            ("echo hello", "not a build of hordekeep"),
            ("exec yes", "not a build of hordekeep"),
            ("exit 0", "not a build of hordekeep"),
            (r#"echo '{"hordekeep_protocols":[9]}'"#, "too new"),
            (&format!("{GREET}; read -r line; kill -9 $$"), "side b: it "),
            (
                &format!("{GREET}; read -r line; echo '[]'"),
                "makes no sense",
            ),
            (
                &format!("touch -t 200001010000 odd; {}", build(1, "sight", "1")),
                "changed during",
            ),
        ] {
            install(&desk, "odd", script);
            refuses(&desk, "--a sound", "odd", expected);
        }
        install(&desk, "odd", &format!("{GREET}; exec sleep 600"));
        refuses(&desk, "--a odd --timeout 0.5", "odd", "answer");
        refuses(&desk, "/dev/stdin", "", "not a pipe");
    }

    #[test]
    fn ctrl_c_leaves_no_side_running() {
        let desk = Desk::with([("pid", "")]);
        install(
            &desk,
            "stuck",
            &format!("{GREET}; echo $$ > pid; exec sleep 600"),
        );
        let versus = desk
            .command("versus demo --b stuck")
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        while !desk.read("pid").ends_with('\n') {
            thread::sleep(Duration::from_millis(10));
        }
        let kill = |arguments: String| {
            let output = Command::new("sh")
                .args(["-c", &format!("kill {arguments}")])
                .output();
            output.unwrap().status.success()
        };
        assert!(kill(format!("-INT {}", versus.id())));
        let stderr = String::from_utf8(versus.wait_with_output().unwrap().stderr).unwrap();
        assert!(stderr.contains("interrupted"), "{stderr}");
        assert!(!kill(format!("-0 {}", desk.read("pid"))));
    }
}
