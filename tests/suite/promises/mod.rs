//! What a release made public stays. Each release adds a file here and a list in `tests/samples`,
//! and neither is edited afterwards.
//!
//! The library's files name each item with its type, so a break stops them from compiling.
#![allow(clippy::type_complexity)]

/// Functions and constants. A generic function is named at one choice of its arguments.
macro_rules! items {
    ($Owner:ident { $($name:ident: $Type:ty,)+ }) => {
        $(const _: $Type = $Owner::$name;)+
    };
}

/// Methods that return an iterator, whose type has no name.
macro_rules! iterators {
    ($Owner:ident { $($name:ident($($argument:expr),*): $Trait:path,)+ }) => {
        $(const _: fn(&$Owner) = |owner| {
            fn check(_: impl $Trait) {}
            check(owner.$name($($argument),*));
        };)+
    };
}

macro_rules! fields {
    ($Owner:ident { $($($name:ident)+: $Type:ty,)+ }) => {
        $($(const _: fn($Owner) -> $Type = |owner| owner.$name;)+)+
    };
}

/// Variants from this number on. Casts with `as`, and binary serde formats, know one by its number.
macro_rules! variants {
    ($Owner:ident from $first:literal: $($name:ident)+) => {
        const _: () = {
            let next = $first;
            $(assert!($Owner::$name as usize == next); let next = next + 1;)+
            _ = next;
        };
    };
}

macro_rules! traits {
    ($($Type:ident)+: $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$Type>();)+
        };
    };
}

mod library_0_1;
mod library_0_2;
mod tool;
