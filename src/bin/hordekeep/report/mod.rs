//! What results say to a person. A terminal and a page show the same tables and sentences.

pub mod change;
pub mod run;
pub mod runs;
mod table;

pub use table::{Table, csv_line};
