//! The heavy tests: `cargo test --test soak`. They need Linux, HAProxy and nginx, stay on
//! loopback, and stop by themselves.
#![cfg(target_os = "linux")]

mod balancer;
mod inputs;
mod load;
mod memory;
mod nginx;
mod patience;
mod shortages;
#[path = "../support/mod.rs"]
mod support;
