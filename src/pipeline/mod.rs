//! Requests in, through the worker pool, responses out in order. It knows nothing of gRPC.
//!
//! A call has two halves. One cuts requests into runs and queues a job for each; the other takes
//! the finished jobs from the same bounded queue, in order. When the second stops, so does the
//! first, and that is all the back-pressure there is.

mod engine;
mod evaluate;
mod fault;
mod grade;
mod queue;
mod single;
mod tally;

pub use engine::Engine;
pub use evaluate::{batch_summary, evaluate};
pub use fault::Fault;
pub use grade::{grade, grade_summary};
pub use queue::{Outbox, Queue};
pub use single::{explain, solve};
pub use tally::{Outcome, Tally};
