//! The `gridjudge` commands.

mod batch;
mod cases;
mod check;
mod connect;
mod draft_folder;
mod ending;
mod eval;
mod exit;
mod explain;
#[cfg(unix)]
mod failing_case;
mod feed;
mod file_names;
mod generate;
mod grade;
mod health;
mod in_order;
mod leftovers;
mod outputs;
mod records;
#[cfg(unix)]
mod runs;
mod serve;
mod signal;
mod sink;
#[cfg(unix)]
mod test;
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
    /// Run your own solution file, with no sandbox, and show its smallest failing case
    #[cfg(unix)]
    #[command(after_help = test::HELP)]
    Test(test::Args),
    /// Be the checker of another judge, such as DMOJ, CMS, DOMjudge or Kattis
    #[command(subcommand, after_help = check::HELP)]
    Check(check::Protocol),
    /// Draw the steps of one case
    Explain(explain::Args),
    /// Write a test set that catches wrong solutions
    Generate(generate::Args),
    /// Ask a worker whether it is serving
    Health(health::Args),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        Err(error) if check::must_refuse(&error) => return check::refuse(&error),
        Err(error) => error.exit(),
    };
    match command {
        Command::Serve(args) => run(move || serve::run(args)),
        Command::Eval(args) => run(move || eval::run(args)),
        Command::Grade(args) => run(move || grade::run(args)),
        #[cfg(unix)]
        Command::Test(args) => run(move || test::run(&args)),
        Command::Check(protocol) => check::run(&protocol),
        Command::Explain(args) => run(move || explain::run(&args)),
        Command::Generate(args) => run(move || generate::run(&args)),
        Command::Health(args) => run(move || health::run(&args)),
    }
}

/// Runs a command whose exit statuses are ours to choose, and cleans up after it.
fn run(command: impl FnOnce() -> anyhow::Result<Exit> + Send + 'static) -> ExitCode {
    let outcome = ending::wait_for(command);
    #[cfg(unix)]
    crate::running::stop_all();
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
