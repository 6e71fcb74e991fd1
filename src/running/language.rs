//! What an adapter for one language provides.
//!
//! An adapter puts a harness round the user's file, and says how to build and start it. The
//! harness speaks the [protocol](super::protocol).

use std::ffi::OsString;
use std::io;
use std::path::Path;

use super::limits::Limits;
use crate::problems::{Spec, Values};

/// One language.
pub struct Language {
    /// Its name in messages.
    pub name: &'static str,
    /// The endings of its files, in lower case.
    pub endings: &'static [&'static str],
    /// The programs that it needs.
    pub tools: &'static [Tool],
    /// Writes the harness and the user's code into [`Setup::folder`].
    pub prepare: fn(&Setup<'_>) -> io::Result<Recipe>,
    /// A call of `solution` with these values, to paste into a file of this language.
    pub call: fn(&Values) -> String,
    /// A whole file with a `solution` for this problem, which returns its first integer parameter,
    /// or else its first table. If this does not work, the fault is ours.
    pub known_good: fn(&Spec) -> String,
}

/// A compiler or an interpreter.
pub struct Tool {
    /// Its name on the `PATH`.
    pub name: &'static str,
    /// Arguments that make it print its real path, and then any other folders that it is installed
    /// in, one per line. That sees through the shims of version managers. None if it is no shim.
    pub ask_path: &'static [&'static str],
    /// Debian's package.
    pub package: &'static str,
}

/// What an adapter has to work with.
pub struct Setup<'a> {
    /// The problem.
    pub spec: &'static Spec,
    /// The user's code, without a byte-order mark.
    pub source: &'a str,
    /// Their file's name, for tracebacks. It is safe in a path, an argument and a string literal.
    pub name: &'a str,
    /// The folder that their local headers and modules may come from, if any.
    pub beside: Option<&'a Path>,
    /// An empty folder. The build runs in it, and the harness may read it.
    pub folder: &'a Path,
    /// The real path of each of [`Language::tools`].
    pub tools: &'a [&'a Path],
    pub limits: Limits,
}

/// The commands for one prepared file. Each is a program's path and its arguments.
pub struct Recipe {
    /// If it fails, what it prints is the build error.
    pub build: Option<Vec<OsString>>,
    /// Starts the harness.
    pub run: Vec<OsString>,
}
