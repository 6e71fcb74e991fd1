//! The commands, as a user runs them.

mod eval;
mod explain;
mod files;
mod generate;
mod grade;
#[path = "../support/mod.rs"]
mod support;
