//! The heavy tests: `cargo test --test soak`. They need Linux and HAProxy, stay on loopback, and
//! stop by themselves.
#![cfg(target_os = "linux")]

mod balancer;
mod load;
mod memory;
mod shortages;
#[path = "../support/mod.rs"]
mod support;
