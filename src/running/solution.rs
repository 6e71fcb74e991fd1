//! A solution that has been built, and the runs of it.

use std::ffi::OsString;
use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, bail, ensure};

use super::language::{Language, Recipe};
use super::limits::{Failure, Limits};
use super::process::{Ending, Process, Until};
use super::protocol::{self, Reply};
use super::site::{Role, Site, Started};
use crate::problems::Values;

static NEVER: AtomicBool = AtomicBool::new(false);

/// A run that returned nothing.
#[derive(Debug, Clone)]
pub struct Failed {
    pub failure: Failure,
    /// What tells one crash from another: the exception's class, or how the process ended.
    pub cause: String,
    /// The traceback, or the last that it printed. The solution chose this text.
    pub report: String,
}

impl From<Failure> for Failed {
    fn from(failure: Failure) -> Self {
        Self { failure, cause: String::new(), report: String::new() }
    }
}

impl fmt::Display for Failed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}",
            format!("{} {}\n{}", self.failure.word(), self.cause, self.report).trim_end()
        )
    }
}

/// What a run returned, as an output.
pub type Outcome = Result<Vec<u8>, Failed>;

/// Threads may share it, with a [`Runner`] each.
pub struct Solution {
    site: Site,
    /// A plain program has none, and no harness.
    language: Option<&'static Language>,
    command: Vec<OsString>,
}

impl Solution {
    pub(super) fn program(site: Site, command: Vec<OsString>) -> Self {
        Self { site, language: None, command }
    }

    /// The inner error is the compiler's words.
    pub(super) fn build(
        site: Site,
        language: &'static Language,
        recipe: Recipe,
    ) -> Result<Result<Self, String>> {
        if let Some(command) = &recipe.build {
            let process = &mut site.start(Role::Build, command)?.process;
            let ending = process.exchange(&[], Until::Exit, Limits::BUILD, &NEVER)?;
            let words = site.tidy(&process.printed.text());
            match ending {
                Ending::Exited(status, _) if status.success() => {}
                Ending::Exceeded(failure) => {
                    return Ok(Err(format!("{words}\nthe build was stopped: {}", failure.word())));
                }
                _ if words.starts_with("bwrap: ") || site.is_disk_full() => {
                    bail!("cannot build: {words}")
                }
                _ => return Ok(Err(words)),
            }
        }
        let solution = Self { site, language: Some(language), command: recipe.run };
        let greeted = solution.start_harness()?.map(drop);
        Ok(greeted.map(|()| solution))
    }

    pub fn language(&self) -> Option<&'static Language> {
        self.language
    }

    pub fn limits(&self) -> Limits {
        self.site.limits
    }

    /// A runner that has seen no case. It must stay on this thread: a sandbox ends with the thread
    /// that started it.
    pub fn runner(&self) -> Runner<'_> {
        Runner { solution: self, limits: self.site.limits, cancel: &NEVER, warm: None }
    }

    /// None of the user's code has run before the greeting, so any other ending is our fault.
    fn start_harness(&self) -> Result<Result<Started, String>> {
        let mut started = self.site.start(Role::Harness, &self.command)?;
        match started.process.exchange(&[], Until::Reply, Limits::BUILD, &NEVER)? {
            Ending::Replied(Reply::Ready) => Ok(Ok(started)),
            Ending::Replied(Reply::Unbuilt(words)) => Ok(Err(self.site.tidy(&words))),
            _ => bail!("the harness did not start: {}", started.process.printed.text()),
        }
    }
}

/// Runs one case after another.
pub struct Runner<'a> {
    solution: &'a Solution,
    pub limits: Limits,
    /// Once this is set, a run in progress ends with an error.
    pub cancel: &'a AtomicBool,
    warm: Option<Started>,
}

impl Runner<'_> {
    /// With `explain`, a crash's traceback is made even if that is slow. An error is our fault.
    pub fn run(&mut self, values: &Values, explain: bool) -> Result<Outcome> {
        if self.solution.language.is_none() {
            return self.run_program(values);
        }
        let request = protocol::request(&arguments(values)?, explain);
        if let Some(started) = self.warm.take() {
            let outcome = self.ask(started, &request)?;
            // Earlier cases may have left memory or threads behind, so such an end is not believed.
            let is_sure = self.warm.is_some()
                || outcome.as_ref().is_err_and(|failed| {
                    matches!(failed.failure, Failure::TimeLimit | Failure::OutputLimit)
                });
            if is_sure {
                return Ok(outcome);
            }
        }
        self.ask(self.solution.start_harness()?.map_err(anyhow::Error::msg)?, &request)
    }

    /// Keeps the harness if it is still sound.
    fn ask(&mut self, mut started: Started, request: &[u8]) -> Result<Outcome> {
        let process = &mut started.process;
        let outcome = match process.exchange(request, Until::Reply, self.limits, self.cancel)? {
            Ending::Replied(Reply::Returned(output)) => Ok(output),
            Ending::Replied(Reply::Raised { cause, traceback }) => Err(Failed {
                failure: Failure::Crash,
                cause,
                report: self.solution.site.tidy(&traceback),
            }),
            ending => return Ok(Err(self.failed(&ending, process))),
        };
        self.warm = Some(started);
        Ok(outcome)
    }

    fn run_program(&self, values: &Values) -> Result<Outcome> {
        let process = &mut self.solution.site.start(Role::Program, &self.solution.command)?.process;
        let input = values.to_string();
        match process.exchange(input.as_bytes(), Until::Exit, self.limits, self.cancel)? {
            Ending::Exited(status, output) if status.success() => Ok(Ok(output)),
            ending => {
                let failed = self.failed(&ending, process);
                ensure!(!failed.report.starts_with("sh: 1: exec: "), "{}", failed.report);
                Ok(Err(failed))
            }
        }
    }

    fn failed(&self, ending: &Ending, process: &Process) -> Failed {
        const OUT_OF_MEMORY: [&str; 4] =
            ["out of memory", "OutOfMemoryError", "bad_alloc", "MemoryError"];
        let report = self.solution.site.tidy(&process.printed.text());
        let cause = match ending {
            Ending::Exceeded(failure) => return (*failure).into(),
            Ending::Replied(Reply::TooLong) => return Failure::OutputLimit.into(),
            Ending::Replied(Reply::Memory) => return Failure::MemoryLimit.into(),
            _ if OUT_OF_MEMORY.iter().any(|sign| report.contains(sign)) => {
                return Failure::MemoryLimit.into();
            }
            Ending::Replied(_) => "a write to the harness's channel".into(),
            Ending::Exited(status, _) => ended(*status),
        };
        Failed { failure: Failure::Crash, cause, report }
    }
}

fn ended(status: ExitStatus) -> String {
    match (status.code(), status.signal()) {
        (Some(code), _) => format!("exit status {code}"),
        (None, signal) => format!("signal {}", signal.unwrap_or_default()),
    }
}

/// The arguments of `solution`, as one JSON array.
fn arguments(values: &Values) -> Result<Vec<u8>> {
    let parameters = values.parameters();
    let numbers = parameters.numbers().iter().map(serde_json::to_string);
    let all = numbers.chain(parameters.tables().iter().map(serde_json::to_string));
    Ok(format!("[{}]", all.collect::<Result<Vec<_>, _>>()?.join(",")).into())
}
