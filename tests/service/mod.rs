//! The gRPC API, through real sockets and the real binary.

mod access;
mod client;
mod encodings;
mod evaluate;
mod explain;
mod failures;
mod faulty;
mod generate;
mod grade;
mod json;
mod keys;
mod monitoring;
mod mutations;
mod sharing;
mod verdicts;
