//! BENCHMARKS.md: `template.md`, with each `{{name}}` filled in from the raw results.

mod browser;
mod cliffs;
mod frame;
mod method;
mod peers;
mod ratios;
mod runs;
mod targets;
mod trial;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use crate::results::Results;

/// The text of the page and of its charts, by path.
pub fn files(results: &Results) -> Result<Vec<(String, String)>> {
    let mut page = Page::default();
    for fill in [
        runs::fill,
        ratios::fill,
        frame::fill,
        cliffs::fill,
        browser::fill,
        peers::fill,
        targets::fill,
        method::fill,
        trial::fill,
    ] {
        fill(&mut page, results)?;
    }
    let text = page.expand(include_str!("template.md"))?;
    page.files.push(("BENCHMARKS.md".into(), text));
    Ok(page.files)
}

#[derive(Default)]
struct Page {
    values: BTreeMap<String, String>,
    files: Vec<(String, String)>,
}

impl Page {
    fn set(&mut self, name: &str, value: impl ToString) {
        self.values.insert(name.into(), value.to_string());
    }

    /// Its path is then `{{NAME_chart}}`.
    fn chart(&mut self, name: &str, svg: String) {
        let path = format!("benches/charts/{name}.svg");
        self.set(&format!("{name}_chart"), &path);
        self.files.push((path, svg));
    }

    fn expand(&self, template: &str) -> Result<String> {
        for name in self.values.keys() {
            ensure!(
                template.contains(&format!("{{{{{name}}}}}")),
                "the template leaves out {name}"
            );
        }
        let mut pieces = template.split("{{");
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, rest) = piece
                .split_once("}}")
                .context("the template has an unclosed {{")?;
            text += self
                .values
                .get(name)
                .with_context(|| format!("nothing fills {name}"))?;
            text += rest;
        }
        Ok(text)
    }
}
