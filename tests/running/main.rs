//! `test` and `grade --run`: `cargo test --test running`. They need Linux, bubblewrap, Python, g++,
//! Java and Node.
#![cfg(target_os = "linux")]

mod hand_ins;
mod languages;
#[path = "../support/mod.rs"]
mod support;
mod test;
