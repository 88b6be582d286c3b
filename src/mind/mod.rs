//! What monsters are, and the rules that they follow.

pub mod kind;
