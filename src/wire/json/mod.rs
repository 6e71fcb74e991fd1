//! Cases, submissions and answers as JSON.

mod case;
mod cursor;
mod keys;
mod members;
mod object;
mod plain;
mod rows;
mod submission;
#[cfg(test)]
mod tests;
mod values;
mod write;

pub use case::{find_id, read_case, take_output};
pub use submission::read_submission;
pub use values::output;
pub use write::{write_answer, write_generated, write_result};
