//! A table that is built column by column, and shown as text, as CSV or on a page.

use std::fmt::{self, Display, Formatter};

use crate::measure::units::{decimals_for, printable};

/// No column is narrower, so that rows which are printed one at a time line up.
const LEAST_WIDTH: usize = 7;

#[derive(Default)]
pub struct Table {
    pub title: &'static str,
    pub caption: String,
    /// Each starts with its heading.
    columns: Vec<Vec<String>>,
}

impl Table {
    pub fn new(title: &'static str, caption: impl Into<String>) -> Self {
        let (caption, columns) = (caption.into(), Vec::new());
        Self {
            title,
            caption,
            columns,
        }
    }

    /// Adds a column, unless there is one with this heading already.
    pub fn column(&mut self, heading: impl Display, cells: impl IntoIterator<Item: Display>) {
        let (heading, cells) = (heading.to_string(), cells.into_iter());
        if self.columns.iter().all(|column| column[0] != heading) {
            let cells = cells.map(|cell| cell.to_string());
            self.columns
                .push([heading].into_iter().chain(cells).collect());
        }
    }

    /// Adds a column of numbers, with the decimals that show about four digits of `typical`.
    pub fn numbers(
        &mut self,
        heading: impl Display,
        typical: f64,
        numbers: impl IntoIterator<Item: Into<Option<f64>>>,
    ) {
        let show = |number| format!("{number:.*}", decimals_for(typical));
        let numbers = numbers.into_iter().map(Into::into);
        self.column(heading, numbers.map(|it| it.map_or("-".into(), show)));
    }

    /// The headings, and then each row. A column that is short has empty cells at its end.
    pub fn rows(&self) -> impl Iterator<Item = Vec<&str>> {
        (0..self.columns.first().map_or(0, Vec::len)).map(|row| {
            let columns = self.columns.iter();
            columns
                .map(|cells| cells.get(row).map_or("", String::as_str))
                .collect()
        })
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let widths = self.columns.iter().map(|cells| {
            let lengths = cells.iter().map(|cell| printable(cell).chars().count());
            lengths.fold(LEAST_WIDTH, usize::max)
        });
        let widths: Vec<usize> = widths.collect();
        self.rows().try_for_each(|row| {
            let mut line = format!("{:1$}", printable(row[0]), widths[0]);
            for (cell, width) in row.iter().zip(&widths).skip(1) {
                line += &format!("  {:>width$}", printable(cell));
            }
            writeln!(f, "{}", line.trim_end())
        })
    }
}

/// Quotes the fields that need it, and keeps a spreadsheet from running text as a formula.
pub fn csv_line(fields: impl IntoIterator<Item: AsRef<str>>) -> String {
    let escape = |text: &str| {
        let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']);
        let guard = if is_formula && text.parse::<f64>().is_err() {
            "'"
        } else {
            ""
        };
        match text.contains([',', '"', '\n', '\r']) {
            true => format!("\"{guard}{}\"", text.replace('"', "\"\"")),
            false => format!("{guard}{text}"),
        }
    };
    let fields = fields.into_iter().map(|field| escape(field.as_ref()));
    fields.collect::<Vec<_>>().join(",") + "\n"
}

#[test]
fn text_in_a_csv_file_stays_one_field_and_no_formula() {
    let line = csv_line(["a.map", "a,\"b\".map", "=1+1", "-1", "-1+1"]);
    assert_eq!(line, "a.map,\"a,\"\"b\"\".map\",'=1+1,-1,'-1+1\n");
}
