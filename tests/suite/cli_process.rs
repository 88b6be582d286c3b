//! The tool as a Unix process: its streams, the links that it writes through, and signals.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::cli::{Desk, Outcome, SMALL};

/// Each signal, and how the process ends after it.
const SIGNALS: [(&str, End); 3] = [
    ("INT", End::Signal(2)),
    ("TERM", End::Signal(15)),
    ("HUP", End::Signal(1)),
];
/// Its first row comes at once, and its second takes minutes.
const LONG_STRESS: &str =
    "stress --counts 1,200k --warmup 0 --ticks 20k --threads 1 --csv c.csv --html p.html";

#[derive(Debug, PartialEq)]
enum End {
    Code(i32),
    Signal(i32),
}

/// A shell line, in which `$0` is the tool.
fn shell(desk: &Desk, line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line, env!("CARGO_BIN_EXE_hordekeep")]);
    command.current_dir(desk.path());
    command
}

fn run_in_shell(desk: &Desk, line: &str) {
    let output = shell(desk, line).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
}

/// Ends with the test, even one that fails.
struct Running(Child);

impl Running {
    fn start(mut command: Command) -> Self {
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        Self(command.spawn().unwrap())
    }

    fn await_line(&mut self, with: &str) {
        let mut lines = BufReader::new(self.0.stdout.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains(with)));
    }

    fn send(&self, signal: &str) {
        let line = format!("kill -{signal} {}", self.0.id());
        let status = Command::new("sh").args(["-c", &line]).status().unwrap();
        assert!(status.success());
    }

    fn end(&mut self) -> End {
        await_that(|| self.0.try_wait().unwrap().is_some());
        let status = self.0.wait().unwrap();
        let signal = || End::Signal(status.signal().unwrap());
        status.code().map_or_else(signal, End::Code)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

fn await_that(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never did");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn files(desk: &Desk) -> Vec<String> {
    let entries = fs::read_dir(desk.path()).unwrap();
    let mut names: Vec<String> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn an_output_to_a_redirected_stream_keeps_all_else_that_is_written_there() {
    let desk = Desk::with([]);
    desk.ok(&format!("run {SMALL} --trace plain"));
    let trace = desk.read("plain");
    symlink("/dev/stdout", desk.path().join("link")).unwrap();
    let mut cases = vec![
        (1, "/dev/stdout"),
        (1, "/dev/fd/1"),
        (1, "link"),
        (1, "log"),
        (2, "/dev/stderr"),
        (2, "/dev/fd/2"),
    ];
    if cfg!(target_os = "linux") {
        cases.push((2, "/proc/self/fd/2"));
    }
    for (stream, name) in cases {
        let run = format!("\"$0\" run {SMALL} --json --trace {name}");
        let line = format!("{{ echo before >&{stream}; {run}; echo after >&{stream}; }}");
        run_in_shell(&desk, &format!("{line} {stream}> log"));
        let log = desk.read("log");
        let (before, after) = log.split_once(&trace).expect(name);
        assert!(before.starts_with("before\n"), "{name}");
        let result = after.strip_suffix("after\n").expect(name);
        assert_eq!(result.starts_with("{\"format\""), stream == 1, "{name}");
    }
    symlink("/dev/fd/3", desk.path().join("third")).unwrap();
    desk.write("log", "before\n");
    run_in_shell(&desk, &format!("\"$0\" run {SMALL} --trace third 3>> log"));
    assert!(desk.read("log") == format!("before\n{trace}"));
}

#[test]
fn two_outputs_share_a_stream_in_whole_rows() {
    let desk = Desk::with([]);
    let run = "run --monsters 9 --warmup 0 --ticks 900 --json";
    let outputs = "--trace /dev/stdout --timings /dev/stdout";
    run_in_shell(&desk, &format!("\"$0\" {run} {outputs} > log"));
    let log = desk.read("log");
    let is_json = |line: &&str| serde_json::from_str::<serde_json::Value>(line).is_ok();
    let (json, csv): (Vec<&str>, Vec<&str>) = log.lines().partition(is_json);
    assert_eq!((json.len(), csv.len()), (902, 901));
}

#[test]
fn an_output_goes_through_a_dangling_link_and_leaves_it_a_link() {
    let desk = Desk::with([("in/other", "")]);
    let link = |name: &str, target: &str| symlink(target, desk.path().join(name)).unwrap();
    link("first", "in/second");
    link("in/second", "new.csv");
    let run = format!("run {SMALL} --timings");
    desk.refuses(&format!("{run} first --trace in/new.csv"), "also the");
    desk.ok(&format!("{run} first"));
    assert!(desk.read("in/new.csv").starts_with("tick,"));
    assert!(desk.path().join("first").is_symlink() && desk.path().join("in/second").is_symlink());

    link("lost", "nowhere/new.csv");
    desk.refuses(&format!("{run} lost"), "nowhere; create it first");
    link("loop", "loop");
    desk.refuses(&format!("{run} loop"), "in a loop");
    desk.refuses(&format!("{run} new/"), "name a file");
}

#[test]
fn each_signal_keeps_the_rows_so_far() {
    for (name, end) in SIGNALS {
        let desk = Desk::with([]);
        let mut stress = Running::start(desk.command(LONG_STRESS));
        stress.await_line(" MB ");
        stress.send(name);
        assert_eq!(stress.end(), end);
        assert_eq!(files(&desk), ["c.csv", "p.html"]);
        assert!(desk.read("p.html").contains("The test ended early"));
        assert_eq!(desk.read("c.csv").lines().count(), 2);
    }
}

#[test]
fn a_stopped_command_leaves_the_older_file_and_no_draft() {
    let commands = [
        ("run --html", "old.html"),
        ("render --out", "old.png"),
        ("profile --out", "old.svg"),
    ];
    for ((command, file), (name, end)) in commands.into_iter().zip(SIGNALS) {
        let desk = Desk::with([(file, "old")]);
        let line = format!("{command} {file} horde --monsters 5k --warmup 1m --threads 1");
        let mut running = Running::start(desk.command(&line));
        // Any moment will do, but this one is most likely after the outputs have been opened.
        std::thread::sleep(Duration::from_millis(500));
        running.send(name);
        assert_eq!(running.end(), end, "{line}");
        assert_eq!(
            (files(&desk), desk.read(file)),
            (vec![file.into()], "old".into())
        );
    }
}

#[test]
fn a_second_signal_ends_a_command_that_is_stuck_and_leaves_no_draft() {
    let desk = Desk::with([]);
    // The pipe fills up, as nobody reads past the first line.
    let mut run =
        Running::start(desk.command("run --monsters 5k --timings t.csv --trace /dev/stdout"));
    run.await_line("tick");
    await_that(|| {
        run.send("TERM");
        run.0.try_wait().unwrap().is_some()
    });
    assert_eq!(run.end(), End::Signal(15));
    assert!(files(&desk).iter().all(|name| !name.starts_with('.')));
}

#[test]
fn under_nohup_a_hang_up_is_ignored() {
    let desk = Desk::with([]);
    let line = "exec nohup \"$0\" stress --monsters 9 --warmup 0 --soak 1";
    let mut soak = Running::start(shell(&desk, line));
    soak.await_line(" MB ");
    soak.send("HUP");
    assert_eq!(soak.end(), End::Code(0));
}

#[test]
fn ctrl_c_does_not_wait_for_a_set_up() {
    for command in [
        "run",
        "stress --counts 1",
        "sweep --vary seed=1",
        "render --out p.png",
    ] {
        let desk = Desk::with([]);
        // Reading a map from a pipe is a set-up that never ends while the pipe is open.
        run_in_shell(&desk, "mkfifo map.txt");
        let mut running = Running::start(desk.command(&format!("{command} --map map.txt")));
        let _writer = fs::File::create(desk.path().join("map.txt")).unwrap();
        running.send("INT");
        assert_eq!(
            (running.end(), files(&desk)),
            (End::Signal(2), vec!["map.txt".into()])
        );
    }
}

#[test]
fn a_command_that_nobody_reads_stops_unless_it_has_a_file_to_write() {
    let desk = Desk::with([]);
    for (line, code) in [
        ("run --warmup 1000m --timings /dev/stdout", 0),
        ("sweep --warmup 1000m --vary seed=1 --csv /dev/stdout", 0),
        ("stress --soak 1e6", 2),
        (
            "run --warmup 0 --ticks 50 --trace /dev/stdout --timings t.csv",
            0,
        ),
    ] {
        let mut running = Running::start(desk.command(&format!("{line} --monsters 50")));
        running.0.stdout = None;
        assert_eq!(running.end(), End::Code(code), "{line}");
    }
    assert_eq!(desk.read("t.csv").lines().count(), 51);
}

#[test]
fn an_output_that_cannot_be_written_loses_no_measurement_and_no_other_output() {
    let desk = Desk::with([("big", "old")]);
    for line in [
        "run --monsters 2k --save big --timings rows",
        "run --monsters 50 --html big --timings rows",
        "run --monsters 50 --trace big --timings rows",
        "stress --counts 50 --html big --csv rows",
        "sweep --vary monsters=50 --html big --csv rows",
    ] {
        desk.write("rows", "");
        let line = format!("ulimit -f 8; exec \"$0\" {line} --warmup 0 --ticks 5 --json");
        let Outcome {
            code,
            stdout,
            stderr,
        } = Outcome::of(&mut shell(&desk, &line));
        assert!(
            code == Some(2) && stderr.contains("big: cannot write"),
            "{line}: {stderr}"
        );
        assert!(
            stdout.contains("\"tick_ms\"") && desk.read("rows").lines().count() > 1,
            "{line}"
        );
        assert_eq!(
            (files(&desk).len(), &*desk.read("big")),
            (2, "old"),
            "{line}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn under_a_memory_cap_a_world_is_refused_with_its_size_and_the_rows_are_kept() {
    for cap in ["-v", "-d"] {
        let desk = Desk::with([]);
        let capped = |line: &str| {
            let line =
                format!("ulimit {cap} 250000; exec \"$0\" {line} --warmup 0 --ticks 1 --threads 1");
            Outcome::of(&mut shell(&desk, &line))
        };
        for line in [
            "run --monsters 2m --timings t",
            "render horde --monsters 2m --out p.png",
            "sweep --vary monsters=1,2m",
            "versus --monsters 2m",
            "run war --monsters 100k --set trail.life=60",
            "run --monsters 10 --set map.floor_tiles=50m",
        ] {
            capped(line).assert_refused(line, "MB of memory, and ");
        }
        let maps = Desk::with([("open.txt", &*(".".repeat(500) + "\n").repeat(500))]);
        let line = format!(
            "ulimit {cap} 250000; exec \"$0\" run --map open.txt --set crowd.floor_per_monster=0.25 --threads 1"
        );
        Outcome::of(&mut shell(&maps, &line)).assert_refused(&line, "MB of memory, and ");
        // Nothing foretells the size of this picture, so an allocation fails.
        capped("render demo --window 0,0,100,100 --scale 99 --out p.png")
            .assert_refused(cap, "memory");
        assert_eq!(files(&desk), [""; 0]);
        let listed = capped("stress --counts 10,2m,20 --csv c.csv");
        assert!(listed.code == Some(2) && listed.stderr.contains("2,000,000 monsters left out"));
        assert_eq!(desk.read("c.csv").lines().count(), 3);
        let search = capped("stress --monsters 8m --repeat 1 --budget-ms 1e6");
        assert!(
            search.code == Some(0) && search.stderr.contains("free memory"),
            "{}",
            search.stderr
        );
    }
}
