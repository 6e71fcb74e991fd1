//! The commands, as a user runs them.

mod check;
mod eval;
mod explain;
mod files;
mod folders;
mod generate;
mod grade;
#[cfg(target_os = "linux")]
mod hand_ins;
mod languages;
mod output_files;
mod outputs;
mod test;
mod text_cases;
