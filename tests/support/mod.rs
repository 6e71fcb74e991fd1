//! What the test targets and the benchmarks share.
#![allow(dead_code, reason = "each target uses a part")]

pub mod arbitrary;
pub mod calls;
pub mod case;
pub mod command;
pub mod faulty;
pub mod frames;
pub mod oracle;
#[path = "../../src/problems/rng.rs"]
pub mod rng;
pub mod worker;
pub mod workloads;
