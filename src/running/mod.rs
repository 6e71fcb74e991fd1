//! Builds and runs solutions, for the command line alone. The worker never gets here.
//!
//! A [`Workshop`] turns a file into a [`Solution`], whose runners try it on cases. Each runner
//! keeps a harness warm, which gives every case fresh state.

mod capacity;
mod family;
mod language;
mod languages;
mod limits;
mod meter;
mod process;
mod protocol;
mod sandbox;
mod site;
mod solution;
mod toolchain;
mod trial;
mod workshop;

pub use language::Language;
pub use limits::{Failure, Limits, MAX_PRINTED_BYTES};
pub use process::stop_all;
pub use sandbox::Sandbox;
pub use solution::{Failed, Solution};
pub use trial::{Trial, smallest};
pub use workshop::{Workshop, known_endings, language_of};
