//! Cases, submissions and answers as JSON.

mod case;
mod output;
mod submission;
mod values;
mod write;

pub use case::read_case;
pub use submission::{mark_submission, read_submission};
pub use values::find_id;
pub use write::{write_answer, write_parameters, write_string};
