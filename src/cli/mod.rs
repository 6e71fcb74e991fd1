//! The `gridjudge` commands.

mod batch;
mod cases;
mod connect;
mod draft_folder;
mod ending;
mod eval;
mod exit;
mod explain;
mod feed;
mod file_names;
mod generate;
mod grade;
mod health;
mod leftovers;
mod outputs;
mod records;
mod serve;
mod signal;
mod sink;
mod text_cases;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use exit::Exit;

/// Reference solvers and a gRPC batch judge for three Programmers problems.
#[derive(Parser)]
#[command(name = "gridjudge", version, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the gRPC API
    Serve(serve::Args),
    /// Solve the cases in files, and judge their outputs
    Eval(eval::Args),
    /// Score submissions against a test set
    Grade(grade::Args),
    /// Draw the steps of one case
    Explain(explain::Args),
    /// Write a test set that catches wrong solutions
    Generate(generate::Args),
    /// Ask a worker whether it is serving
    Health(health::Args),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let outcome = ending::wait_for(|| match command {
        Command::Serve(args) => serve::run(args),
        Command::Eval(args) => eval::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Explain(args) => explain::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Health(args) => health::run(&args),
    });
    leftovers::sweep();
    let exit = outcome.unwrap_or_else(|error| {
        if error.is::<exit::StdoutClosed>() {
            return Exit::Finished;
        }
        _ = writeln!(std::io::stderr(), "gridjudge: {error:#}");
        Exit::Unfinished
    });
    ExitCode::from(exit as u8)
}
