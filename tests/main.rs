//! All that `cargo test` runs from outside the crate. It is one program, so that `support` and the
//! libraries' generic code are compiled once.

mod cli;
mod problems;
mod service;
mod support;
