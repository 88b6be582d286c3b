//! A page's markup. Every method takes plain text, and escapes it.

use anyhow::Result;
use html_escape::{encode_double_quoted_attribute as attribute, encode_text as text};

use super::chart::{self, Chart, Ink, Mark};
use crate::report::Table;

/// The page needs no script and no other file, and the browser is told to allow neither.
const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"#;

#[derive(Clone, Copy)]
pub enum Tone {
    Good,
    Bad,
    Plain,
}

/// A page's answer, and the sentences that back it.
pub struct Headline(pub Tone, pub String, pub String);

/// A label, parts that are laid end to end, and the figure after them.
pub struct Bar(pub String, pub Vec<f64>, pub String);

pub struct Page(String);

impl Page {
    pub fn new(command: &str, title: &str, subtitle: &str) -> Self {
        let (command, title, subtitle) = (text(command), text(title), text(subtitle));
        let (style, inks) = (include_str!("style.css"), chart::ink_rules());
        Self(format!(
            "{HEAD}<title>{title}: hordekeep {command}</title>\n<style>\n{style}{inks}</style>\n\
             <main>\n<header><p>hordekeep {command}</p><h1>{title}</h1><p>{subtitle}</p></header>\n"
        ))
    }

    pub fn finish(self) -> String {
        self.0 + "</main>\n</html>\n"
    }

    pub fn headline(&mut self, Headline(tone, answer, detail): &Headline) {
        let class = match tone {
            Tone::Good => "good",
            Tone::Bad => "bad",
            Tone::Plain => "plain",
        };
        let (answer, detail) = (text(answer), text(detail));
        self.0 += &format!(
            "<div class=\"verdict {class}\"><strong>{answer}</strong><p>{detail}</p></div>\n"
        );
    }

    pub fn warning(&mut self, warning: &str) {
        self.0 += &format!("<p class=\"warning\">{}</p>\n", text(warning));
    }

    /// A heading over several sections.
    pub fn part(&mut self, title: &str) {
        self.0 += &format!("<h2 class=\"part\">{}</h2>\n", text(title));
    }

    pub fn section(&mut self, title: &str, caption: &str) {
        self.0 += &format!("<h2>{}</h2>\n", text(title));
        if !caption.is_empty() {
            self.0 += &format!("<p class=\"note\">{}</p>\n", text(caption));
        }
    }

    pub fn chart(&mut self, chart: &Chart) -> Result<()> {
        self.0 += "<figure>";
        let series = chart.series.iter();
        self.legend(series.map(|series| (series.name.as_str(), series.ink, series.mark)));
        self.picture("wide", chart, chart::WIDE)?;
        self.picture("narrow", chart, chart::NARROW)?;
        self.0 += "</figure>\n";
        Ok(())
    }

    /// Charts side by side, each under its name and a figure.
    pub fn small_charts(&mut self, charts: &[(String, String, Chart)]) -> Result<()> {
        self.0 += "<div class=\"multiples\">";
        for (name, figure, chart) in charts {
            let (name, figure) = (text(name), text(figure));
            self.0 += &format!("<figure><figcaption><b>{name}</b> {figure}</figcaption>");
            self.picture("small", chart, chart::SMALL)?;
            self.0 += "</figure>";
        }
        self.0 += "</div>\n";
        Ok(())
    }

    fn picture(&mut self, class: &str, chart: &Chart, size: (u32, u32)) -> Result<()> {
        let label = format!("{} by {}", chart.y_unit, chart.x_unit);
        let (label, svg) = (attribute(&label), chart.svg(size)?);
        self.0 +=
            &format!("<div class=\"{class}\" role=\"img\" aria-label=\"{label}\">{svg}</div>");
        Ok(())
    }

    fn legend<'a>(&mut self, keys: impl Iterator<Item = (&'a str, Ink, Mark)>) {
        self.0 += "<ul class=\"legend\">";
        for (name, ink, mark) in keys.filter(|(name, ..)| !name.is_empty()) {
            let class = match mark {
                Mark::Area => "area",
                Mark::Line | Mark::Dots => "line",
                Mark::Dashes => "dashes",
            };
            let (name, colour) = (text(name), ink.css());
            self.0 += &format!("<li><i class=\"{class}\" style=\"color:{colour}\"></i>{name}</li>");
        }
        self.0 += "</ul>";
    }

    /// Bars on one scale, whose parts have these names and this unit.
    pub fn bars(&mut self, names: &[&str], unit: &str, bars: &[Bar]) {
        let totals = bars.iter().map(|Bar(_, parts, _)| parts.iter().sum());
        let longest = totals.fold(f64::MIN_POSITIVE, f64::max);
        let is_used = |index: usize| bars.iter().any(|Bar(_, parts, _)| parts[index] > 0.0);
        let used = || {
            names
                .iter()
                .enumerate()
                .filter(|(index, _)| is_used(*index))
        };
        self.0 += "<figure>";
        self.legend(used().map(|(index, name)| (*name, Ink::Series(index), Mark::Area)));
        self.0 += "<div class=\"bars\">";
        for Bar(label, parts, figure) in bars {
            self.0 += &format!("<span>{}</span><div>", text(label));
            for (index, name) in used() {
                let (part, colour) = (parts[index], Ink::Series(index).css());
                let tip = format!("{name}: {} {unit}", super::figure::amount(part));
                let (tip, width) = (attribute(&tip), 100.0 * part / longest);
                self.0 +=
                    &format!("<i title=\"{tip}\" style=\"width:{width:.2}%;color:{colour}\"></i>");
            }
            self.0 += &format!("</div><b>{}</b>\n", text(figure));
        }
        self.0 += "</div></figure>\n";
    }

    /// A section of its own, under the table's title and caption.
    pub fn table(&mut self, table: &Table) {
        self.section(table.title, &table.caption);
        self.0 += "<div class=\"table\"><table>\n";
        for (index, row) in table.rows().enumerate() {
            let tag = if index == 0 { "th" } else { "td" };
            let cells = row
                .iter()
                .map(|cell| format!("<{tag}>{}</{tag}>", text(cell)));
            self.0 += &format!("<tr>{}</tr>\n", cells.collect::<String>());
        }
        self.0 += "</table></div>\n";
    }

    pub fn facts<'a>(&mut self, facts: impl IntoIterator<Item = (&'a str, String)>) {
        self.0 += "<dl>";
        for (name, value) in facts {
            self.0 += &format!("<dt>{}</dt><dd>{}</dd>\n", text(name), text(&value));
        }
        self.0 += "</dl>\n";
    }

    /// What `fill` adds stays hidden until the reader asks for it.
    pub fn folded(&mut self, summary: &str, fill: impl FnOnce(&mut Self)) {
        self.0 += &format!("<details><summary>{}</summary>", text(summary));
        fill(self);
        self.0 += "</details>\n";
    }
}
