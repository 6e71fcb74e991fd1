//! Requests in, through the worker pool, responses out in order. It knows nothing of gRPC.
//!
//! A call has two halves. One cuts requests into runs and queues a job for each; the other takes
//! the finished jobs from the same bounded queue, in order. When the second stops, so does the
//! first.

mod budget;
mod engine;
mod evaluate;
mod fault;
mod generate;
mod grade;
mod grade_one;
mod grader;
mod queue;
mod single;
mod tally;
mod test_set;

pub use budget::{Account, Budget, Share};
pub use engine::Engine;
pub use evaluate::{batch_summary, evaluate};
pub use fault::Fault;
pub use generate::{generate, generate_summary};
pub use grade::{grade, grade_summary};
pub use grade_one::grade_one;
pub use queue::{Outbox, Queue, Reply};
pub use single::{explain, solve};
pub use tally::{Outcome, Tally};
