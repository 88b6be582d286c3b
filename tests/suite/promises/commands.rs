//! The manual's commands and scenarios, run with every flag as written but with small numbers.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;
use std::path::Path;

use hordekeep::Scenario;

use super::{ROOT, blocks, pages};
use crate::cli::{Desk, Outcome};

const HAS_PROFILER: bool = cfg!(all(unix, target_pointer_width = "64"));

/// The flags that decide how long a command takes, and the value that each gets here.
const SMALL: [(&str, &str); 8] = [
    ("--monsters", "200"),
    ("--warmup", "1"),
    ("--ticks", "12"),
    ("--max", "400"),
    ("--seconds", "0.1"),
    ("--counts", "100,200"),
    ("--soak", "0.1"),
    ("--repeat", "2"),
];

/// What stands for any Tiled level that a page names: a room, with two kinds of marker.
const LEVEL: &str = r#"<map orientation="orthogonal" width="5" height="4" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="set" tilewidth="8" tileheight="8" tilecount="1" columns="1"/>
<layer name="Walls" width="5" height="4">
<data encoding="csv">1,1,1,1,1,1,0,0,0,1,1,0,0,0,1,1,1,1,1,1</data></layer>
<objectgroup name="Spawns">
<object name="zombie" x="12" y="12"><point/></object><object name="start" x="28" y="20"><point/></object>
</objectgroup></map>"#;

/// One use of the tool, and the file that its output is sent to.
struct Call {
    args: Vec<String>,
    output: Option<String>,
}

impl Call {
    /// `None` if the command is another program's.
    fn parse(command: &str) -> Option<Self> {
        let words = shlex::split(command.trim().trim_start_matches("$ "))?;
        let start = match words.first()?.as_str() {
            tool if tool.rsplit('/').next() == Some("hordekeep") => 1,
            _ if command.starts_with("cargo run --release -- ") => 4,
            _ => return None,
        };
        let end = words.iter().position(|word| word == ">" || word == "|");
        let output = end.filter(|&end| words[end] == ">");
        Some(Self {
            args: words[start..end.unwrap_or(words.len())].into(),
            output: output.map(|end| words[end + 1].clone()),
        })
    }

    fn mentions(&self, any_of: &[&str]) -> bool {
        (self.args.iter()).any(|arg| any_of.iter().any(|text| arg.contains(text)))
    }

    /// Lowers the numbers that it has, and adds those whose defaults are large.
    fn shrink(&mut self, help: &str) {
        for (flag, small) in SMALL {
            let is_wanted = match flag {
                "--monsters" => !self.mentions(&["monsters", "--counts", "--resume"]),
                "--max" => !self.mentions(&["--counts", "--soak"]),
                "--ticks" => !self.mentions(&["--soak"]) && !help.contains("  --seconds "),
                "--seconds" | "--warmup" => true,
                _ => false,
            };
            match self.args.iter().position(|arg| arg == flag) {
                Some(at) => self.args[at + 1] = small.into(),
                None if is_wanted && help.contains(&format!("  {flag} ")) => {
                    self.args.extend([flag, small].map(String::from));
                }
                None => {}
            }
        }
        for arg in &mut self.args {
            if arg.starts_with("monsters=") {
                *arg = "monsters=100,200".into();
            }
        }
    }

    fn run(mut self, desk: &Desk) -> Result<(), String> {
        let command = self.args[0].clone();
        self.shrink(&Outcome::of(desk.command(&command).arg("--help")).stdout);
        self.args.iter().for_each(|arg| provide(desk, arg));
        // Without a window or a profiler, only the flags can be checked.
        if command == "play" || command == "profile" && !HAS_PROFILER {
            self.args.push("--help".into());
        }
        let outcome = Outcome::of(desk.command("").args(&self.args));
        if let Some(file) = &self.output {
            desk.write(file, &outcome.stdout);
        }
        // Exit 1 from these is a verdict on timings, which are noise at this size.
        let judges = self.mentions(&["versus", "compare", "--budget-ms"]);
        match outcome.code {
            Some(0) => Ok(()),
            Some(1) if judges => Ok(()),
            _ => Err(format!("{:?}: {}", self.args, outcome.stderr)),
        }
    }
}

/// Makes the inputs that a text names: files of the repository, levels, and other builds of the tool.
fn provide(desk: &Desk, text: &str) {
    for word in text.split([' ', '"', '\n']) {
        let (path, original) = (desk.path().join(word), Path::new(ROOT).join(word));
        if path.exists() || Path::new(word).is_absolute() || word.contains("..") {
            continue;
        }
        if word == "./before" || word.ends_with("/hordekeep") {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            symlink(env!("CARGO_BIN_EXE_hordekeep"), path).unwrap();
        } else if original.is_file() {
            desk.write(word, fs::read(original).unwrap());
        } else if word.ends_with(".tmx") {
            desk.write(word, LEVEL);
        }
    }
}

/// The commands of a page share a folder, since one may read what an earlier one wrote.
#[test]
fn each_command_runs() {
    let (mut count, mut failures) = (0, Vec::new());
    for (path, page) in pages() {
        let desk = Desk::with([]);
        let script = blocks(&page, &["sh", "console"])
            .concat()
            .replace("\\\n", "");
        let commands = script.lines().flat_map(|line| line.split("&& "));
        for call in commands.filter_map(Call::parse) {
            count += 1;
            failures.extend(
                call.run(&desk)
                    .err()
                    .map(|error| format!("{path}: {error}")),
            );
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(count >= 20, "only {count} commands were found");
}

#[test]
fn each_scenario_runs() {
    let mut count = 0;
    for (path, page) in pages() {
        let is_cargos =
            |block: &str| block.contains("dependencies]") || block.contains("[profile.");
        for block in blocks(&page, &["toml"])
            .into_iter()
            .filter(|it| !is_cargos(it))
        {
            let desk = Desk::with([("shown.toml", block)]);
            provide(&desk, block);
            let scenario = Scenario::parse(&path, block).unwrap();
            let has_crowd = scenario.crowd_monsters() != Some(0);
            let crowd = if has_crowd { "--monsters 200" } else { "" };
            desk.ok(&format!("run shown.toml --check {crowd}"));
            count += 1;
        }
    }
    assert!(count > 0);
}

/// These are the flags in the first column of a table.
#[test]
fn each_listed_flag_is_in_some_commands_help() {
    let desk = Desk::with([]);
    let overview = desk.ok("--help");
    let commands = overview.split("Commands:\n").nth(1).unwrap().lines();
    let commands = commands.map_while(|line| line.split_whitespace().next());
    let help: String = commands
        .map(|name| desk.ok(&format!("help {name}")))
        .collect();
    let flags = |text: &str| {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        Vec::from_iter(
            words
                .filter(|word| word.starts_with("--"))
                .map(String::from),
        )
    };
    let (known, mut count) = (flags(&help), 0);
    for (path, page) in pages() {
        let rows = page.lines().filter(|line| line.starts_with("| `--"));
        for flag in rows.flat_map(|row| flags(row.split(" | ").next().unwrap())) {
            assert!(known.contains(&flag), "{path} lists {flag}");
            count += 1;
        }
    }
    assert!(count > 0);
}
