//! `gridjudge test`.

mod report;
mod set;
mod spread;
mod stress;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::exit::Exit;
use super::failing_case::harmless;
use super::generate::problem;
use super::runs::{LimitArgs, Task, read_tasks, seconds};
use super::sink::Sink;
use crate::problems::{DEFAULT_GENERATED, DEFAULT_SEED, Kind, Strictness, generate};
use crate::words::counted;
use report::say;

pub(super) const HELP: &str = "\
This runs your file as you, with no sandbox. For other people's files, use `grade --run`.

Exit status:
  0  every case is accepted
  1  some case is not
  2  did not finish
  3  the file does not build";

#[derive(clap::Args)]
pub(super) struct Args {
    /// apps, ball or frame
    #[arg(value_parser = problem)]
    problem: Kind,
    /// A file with a `solution` function, in Python, C++, Java or JavaScript
    #[arg(required_unless_present = "program", conflicts_with = "program")]
    file: Option<PathBuf>,
    /// Or any program that reads an .in file on standard input, and prints an output
    #[arg(last = true)]
    program: Vec<OsString>,
    /// A case file, or a folder of .in files [default: the generated set]
    #[arg(long, value_name = "FILE")]
    tests: Option<PathBuf>,
    /// The seed of the generated cases
    #[arg(long, default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// If the set passes, try small cases for this long, or until one fails
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    stress: Option<Duration>,
    /// Write the smallest failing case to this file, as a case line with its output
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let inputs = args.file.iter().chain(&args.tests);
    let save = args.save.as_deref().map(|path| Sink::open(Some(path), inputs)).transpose()?;
    let (_folder, workshop) = args.limits.workshop(None)?;
    // The tests are made while the compiler works.
    let (tasks, built) = std::thread::scope(|scope| {
        let tasks = scope.spawn(|| tasks(args));
        let built = match &args.file {
            Some(file) => workshop.build(file, Some(folder_of(file)), args.problem),
            None => workshop.program(&args.program).map(Ok),
        };
        (tasks.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), built)
    });
    let (tasks, solution) = match (tasks?, built?) {
        (tasks, Ok(solution)) => (tasks, solution),
        (_, Err(words)) => {
            say(&format!("The file does not build:\n\n{}", harmless(&words)));
            return Ok(Exit::Invalid);
        }
    };
    let source = args
        .tests
        .as_ref()
        .map_or(format!("seed {}", args.seed), |path| format!("from {}", path.display()));
    say(&format!("{}: {}, {source}\n", args.problem, counted(tasks.len() as u64, "case")));

    let mut failing = set::run(&solution, &tasks)?;
    if let Some(time) = args.stress.filter(|_| failing.is_none()) {
        failing = stress::run(&solution, args.problem, args.seed, time)?;
    }
    let Some((name, first)) = failing else { return Ok(Exit::Finished) };
    let shown = report::explain(&solution, &name, first)?;
    if let Some(mut sink) = save {
        sink.write(&report::case_line(&shown)?)?;
        sink.finish()?;
    }
    Ok(Exit::NotAccepted)
}

fn tasks(args: &Args) -> Result<Vec<Task>> {
    let Some(path) = &args.tests else {
        return Ok(generate(args.problem, &[], DEFAULT_GENERATED, args.seed)?
            .map(Task::from)
            .collect());
    };
    let mut tasks = read_tasks(path, Strictness::Wide, |_| false)?;
    tasks.retain(|task| task.values.kind() == args.problem);
    ensure!(!tasks.is_empty(), "there are no {} cases in {}", args.problem, path.display());
    Ok(tasks)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
