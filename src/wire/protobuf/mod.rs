//! The hand-written side of the protobuf wire. Tests hold it equal to the generated code.

pub mod case;
pub mod items;
pub mod key;
pub mod report;
pub mod result;
pub mod submission;

mod column;
mod problems;
mod reader;
mod writer;

pub use problems::Typed;
pub use reader::{Field, Fields, Undecodable};
pub use writer::Writer;
