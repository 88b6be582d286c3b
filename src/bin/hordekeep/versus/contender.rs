//! A side as the user gives it: a build, and options of its own.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

pub struct Contender {
    /// `a` or `b`.
    pub name: &'static str,
    /// As it was typed.
    pub text: String,
    pub program: PathBuf,
    pub options: Vec<String>,
    built: Option<SystemTime>,
}

impl Contender {
    pub fn new(name: &'static str, text: &str) -> Result<Self> {
        // A path alone needs no quoting, whatever spaces and backslashes it has.
        let mut options = if Path::new(text).is_file() {
            vec![text.to_owned()]
        } else {
            shlex::split(text).with_context(|| format!("--{name} {text}: a quote is not closed"))?
        };
        let program = match options.first() {
            Some(word) if !word.starts_with('-') => build(&options.remove(0)),
            _ => std::env::current_exe().context("cannot find this program's own file")?,
        };
        Ok(Self {
            name,
            text: text.trim().into(),
            built: modified(&program),
            program,
            options,
        })
    }

    /// A side is started many times, and must be the same build each time.
    pub fn refuse_rebuilt(&self) -> Result<()> {
        ensure!(
            modified(&self.program) == self.built,
            "{} changed during the comparison; compare a copy of it",
            self.program.display()
        );
        Ok(())
    }
}

/// A file in this folder wins over a program of the same name on the `PATH`.
fn build(word: &str) -> PathBuf {
    let path = Path::new(word);
    if path.is_file() && path.components().count() == 1 {
        return Path::new(".").join(path);
    }
    path.into()
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
