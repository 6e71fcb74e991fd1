//! The hand-written side of the protobuf wire. Tests hold it equal to the generated code.

pub mod case;
pub mod explain;
pub mod items;
pub mod marks;
pub mod report;
pub mod result;
pub mod submission;

mod column;
mod input;
mod reader;
mod writer;

pub use reader::{Fields, Undecodable};
pub use writer::Writer;
