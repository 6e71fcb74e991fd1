//! Reference solvers and a judge for three Programmers problems, and a gRPC worker that serves them.
//!
//! ```
//! use gridjudge::problems::ball;
//! use gridjudge::{Answer, Verdict};
//!
//! let line = r#"{"n": 2, "m": 2, "x": 0, "y": 0, "queries": [[2, 1], [0, 1]]}"#;
//! assert_eq!(gridjudge::solve(line)?, Answer::Ball(4));
//!
//! let judgement = gridjudge::judge(ball::values(2, 2, 0, 0, &[[2, 1], [0, 1]]), "5\n")?;
//! assert_eq!(judgement.verdict, Verdict::WrongAnswer);
//! assert_eq!(judgement.detail, "the count is 5, expected 4");
//! # Ok::<(), gridjudge::CaseError>(())
//! ```
//!
//! The modules are layers, and each imports only from those below it:
//!
//! | Module | Job |
//! |---|---|
//! | `cli` | The `gridjudge` commands |
//! | `running` | Builds and runs solutions, for the commands alone |
//! | [`server`] | The gRPC service, admission, access, metrics and shutdown |
//! | [`client`] | Spreads a batch over streams, and re-sends what a lost worker left unanswered |
//! | [`transport`] | HTTP/2 tuning and the bearer token, shared by those two |
//! | `pipeline` | Requests in, through the worker pool, responses out in order |
//! | `direct` | [`solve`] and [`judge`] |
//! | [`wire`] | Protobuf, JSON and text, to and from the types below |
//! | `drawing` | A case's steps, for a terminal or as a picture |
//! | [`grading`] | Verdicts and scores |
//! | [`problems`] | Apps, ball and frame: validate, solve, compare, trace, generate |
//! | [`limits`], `words` | The fixed limits, and callers' text in messages |

#[doc(hidden)]
pub mod cli;
pub mod client;
mod direct;
mod drawing;
pub mod grading;
pub mod limits;
mod pipeline;
pub mod problems;
#[cfg(unix)]
mod running;
pub mod server;
pub mod transport;
pub mod wire;
mod words;

pub use direct::{Given, judge, read_test, solve};
pub use grading::{CaseError, Detail, ErrorCode, Judgement, Verdict};
pub use problems::{Answer, Strictness};

/// The version that a worker reports.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
