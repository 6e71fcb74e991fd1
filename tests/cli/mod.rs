//! The commands, as a user runs them.

mod check;
mod eval;
mod explain;
mod files;
mod folders;
mod generate;
mod grade;
mod output_files;
mod outputs;
mod text_cases;
