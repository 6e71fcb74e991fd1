//! One adapter per language, and its harness.

mod cpp;
mod java;
mod javascript;
mod python;
mod text;

use super::language::Language;

/// Every language.
pub static ALL: &[&Language] = &[&python::PYTHON, &cpp::CPP, &java::JAVA, &javascript::JAVASCRIPT];

/// A command, from any mix of paths and strings.
macro_rules! command {
    ($($word:expr),* $(,)?) => {
        vec![$(std::ffi::OsString::from($word)),*]
    };
}
use command;
