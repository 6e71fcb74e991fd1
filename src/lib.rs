//! A gRPC batch-evaluation worker with reference solvers for three Programmers problems.
//!
//! The modules are layers, and each imports only from those below it:
//!
//! | Module | Job |
//! |---|---|
//! | [`cli`] | The `gridjudge` commands |
//! | [`server`] | The tonic service, admission, access, metrics and shutdown |
//! | [`client`] | Spreads a batch over streams, and re-sends what a lost worker left unanswered |
//! | [`transport`] | HTTP/2 tuning and the bearer token, shared by those two |
//! | `pipeline` | Requests in, through the worker pool, responses out in order |
//! | [`wire`] | Protobuf and JSON, to and from the types below |
//! | [`grading`] | Verdicts and scores |
//! | [`problems`] | Apps, ball and frame: validate, solve, compare, trace, generate |
//! | [`limits`] | The fixed limits |

pub mod cli;
pub mod client;
pub mod grading;
pub mod limits;
mod pipeline;
pub mod problems;
pub mod server;
pub mod transport;
pub mod wire;

/// The version that a worker reports.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
