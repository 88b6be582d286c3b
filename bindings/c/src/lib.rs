//! hordekeep as a C library.
//!
//! `generate/` writes `include/hordekeep.h` and the C# imports from these sources, so the doc comments
//! are for those readers. `cbindgen.toml` holds the head of the header: **the rules for pointers**, on
//! which every `unsafe` block here relies.

// The header lists the functions in this order, and the blank lines keep rustfmt from sorting it.
mod boundary;

mod config;

mod level;

mod world;

mod population;

mod commands;

mod read;

mod queries;

mod handles;
mod threads;
mod values;
