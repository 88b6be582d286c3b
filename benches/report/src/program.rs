//! The programs that do the measuring.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::repository;

pub struct Program(pub PathBuf);

impl Program {
    /// Has cargo bring some targets up to date in the release profile, and gives each by its name.
    /// One call for them all compiles the library once.
    pub fn build(targets: &str) -> Result<HashMap<String, Self>> {
        let cargo = Self(std::env::var_os("CARGO").unwrap_or("cargo".into()).into());
        let words = format!("build --release --message-format=json-render-diagnostics {targets}");
        let executable = |line| {
            let message: Value = serde_json::from_str(line).ok()?;
            let name = message["target"]["name"].as_str()?.into();
            Some((name, Self(message["executable"].as_str()?.into())))
        };
        let messages = cargo.text(&words, &[])?;
        Ok(messages.lines().filter_map(executable).collect())
    }

    /// Whether it runs with these words. What it says if not is left unprinted.
    pub fn accepts(&self, words: &str) -> bool {
        let output = Command::new(&self.0).args(words.split(' ')).output();
        output.is_ok_and(|output| output.status.success())
    }

    /// Runs it in the repository with the `words` and then the `rest`, which may have spaces in
    /// them, and gives what it prints.
    pub fn text(&self, words: &str, rest: &[&str]) -> Result<String> {
        let mut command = Command::new(&self.0);
        command.args(words.split_whitespace()).args(rest);
        let name = self.0.file_name().unwrap_or_default().display();
        let line = format!("{name} {words} {}", rest.join(" "));
        eprintln!("  {line}");
        command.current_dir(repository()).stderr(Stdio::inherit());
        let output = (command.output()).with_context(|| format!("cannot run {line}"))?;
        // `versus` exits 1 when b is slower, which here is a result like any other.
        let is_slower = words.starts_with("versus") && output.status.code() == Some(1);
        let status = output.status;
        ensure!(status.success() || is_slower, "{line} ended with {status}");
        Ok(String::from_utf8(output.stdout)?)
    }

    pub fn json(&self, words: &str, rest: &[&str]) -> Result<Value> {
        let text = self.text(words, rest)?;
        serde_json::from_str(&text).with_context(|| format!("the output of {words}"))
    }
}

/// The commit that is checked out, and whether the engine has been changed since.
pub fn revision() -> String {
    let git = |words| Program("git".into()).text(words, &[]);
    let changes = git("status --porcelain src Cargo.toml");
    match (git("rev-parse --short HEAD"), changes) {
        (Ok(commit), Ok(changes)) if changes.is_empty() => commit.trim().into(),
        (Ok(commit), _) => format!("{}, changed", commit.trim()),
        _ => "unknown".into(),
    }
}
