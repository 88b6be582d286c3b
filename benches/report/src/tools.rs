//! The programs that do the measuring.

use std::ffi::OsStr;
use std::fmt::Display;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::repository;

pub struct Tool(PathBuf);

impl Tool {
    /// Has cargo bring a package's `--bin` or `--example` up to date, in its release profile.
    pub fn build(package: &str, kind: &str, name: &str) -> Result<Self> {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(repository().join(package));
        cargo.args(["build", "--release", kind, name]);
        let messages = output(cargo.arg("--message-format=json-render-diagnostics"))?;
        let executable = |line| {
            let message: Value = serde_json::from_str(line).ok()?;
            let path = message["executable"].as_str()?;
            (message["target"]["name"] == name).then(|| Self(path.into()))
        };
        let tool = messages.lines().find_map(executable);
        tool.with_context(|| format!("cargo built no {name}"))
    }

    /// A script of the repository, which builds what it needs by itself.
    pub fn script(path: &str) -> Self {
        Self(repository().join(path))
    }

    /// Whether it runs with these words. What it says if not is left unprinted.
    pub fn accepts(&self, words: &str) -> bool {
        let output = Command::new(&self.0).args(words.split(' ')).output();
        output.is_ok_and(|output| output.status.success())
    }

    /// Runs it with the `words`, and then `path` if there is one, and gives what it prints.
    pub fn text(&self, words: &str, path: Option<&OsStr>) -> Result<String> {
        eprintln!("  {} {words}", self.name());
        output(
            Command::new(&self.0)
                .args(words.split_whitespace())
                .args(path),
        )
    }

    pub fn json(&self, words: &str, path: Option<&OsStr>) -> Result<Value> {
        let text = self.text(words, path)?;
        serde_json::from_str(&text)
            .with_context(|| format!("the output of {} {words}", self.name()))
    }

    /// `versus` exits 1 when b is slower, which here is a result like any other.
    pub fn versus(&self, words: &str, [a, b]: [String; 2]) -> Result<Value> {
        eprintln!("  {} {words} --a '{a}' --b '{b}'", self.name());
        let mut command = Command::new(&self.0);
        command
            .args(words.split_whitespace())
            .args(["--a", &a, "--b", &b]);
        let output = command.stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("cannot run {command:?}"))?;
        let result: Value = serde_json::from_slice(&output.stdout)
            .with_context(|| format!("{command:?} ended with {}", output.status))?;
        ensure!(result["same_hash"] == true, "the sides' hashes differ");
        Ok(result)
    }

    fn name(&self) -> impl Display {
        self.0.file_name().unwrap_or_default().display()
    }
}

/// The commit that is checked out, and whether the engine has been changed since.
pub fn revision() -> String {
    let git = |words: &str| {
        output(
            Command::new("git")
                .current_dir(repository())
                .args(words.split(' ')),
        )
    };
    match (
        git("rev-parse --short HEAD"),
        git("status --porcelain src Cargo.toml"),
    ) {
        (Ok(commit), Ok(changes)) if changes.is_empty() => commit.trim().into(),
        (Ok(commit), _) => format!("{}, changed", commit.trim()),
        _ => "unknown".into(),
    }
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} ended with {}",
        output.status
    );
    Ok(String::from_utf8(output.stdout)?)
}
