//! `gridjudge grade`.

#[cfg(unix)]
mod class;
mod folder;
mod names;
mod report_line;
mod reports;
mod roster;
mod scoring;
mod spreadsheet;
mod summary;
mod withdrawn;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish};

use super::batch;
use super::cases::Origin;
use super::connect::ConnectArgs;
use super::exit::Exit;
use super::feed::Feeder;
use super::records::{Records, Wanted, is_stdin};
use names::TestNames;
use reports::Format;
use roster::Entrant;
use scoring::Scoring;
use withdrawn::Withdrawn;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file with a submission per line, - for standard input, or a folder of SUBMISSION/TEST.out files
    #[cfg_attr(unix, arg(required_unless_present = "run"))]
    submissions: Option<PathBuf>,
    /// The test set: a case file, or a folder of .in files
    #[arg(long, value_name = "FILE")]
    tests: PathBuf,
    /// Leave out this test and every output for it; can be repeated
    #[arg(long, value_name = "ID")]
    ignore_test: Vec<String>,
    /// Hold the tests to the worker's limits, not the statement's
    #[arg(long)]
    wide: bool,
    /// Say why each output was not accepted, which can reveal answers
    #[arg(long)]
    detail: bool,
    /// The form of the reports [default: csv if --output ends in .csv, otherwise jsonl]
    #[arg(long)]
    format: Option<Format>,
    /// Write the reports to this file, which appears only once it is complete
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    connect: ConnectArgs,
    #[cfg(unix)]
    #[command(flatten)]
    class: class::RunArgs,
}

#[tokio::main(worker_threads = 1)]
pub(super) async fn run(args: Args) -> Result<Exit> {
    #[cfg(unix)]
    if let Some(folder) = &args.class.run {
        return class::grade(&args, folder).await;
    }
    let path = args.submissions.clone().context("no submissions are named")?;
    ensure!(
        !(is_stdin(&path) && is_stdin(&args.tests)),
        "the tests and the submissions cannot both be -"
    );
    let entrants = (!is_stdin(&path) && path.is_dir()).then(|| roster::list(&path)).transpose()?;
    let progress = match &entrants {
        Some(entrants) => {
            ProgressBar::new(entrants.len() as u64).with_finish(ProgressFinish::AndClear)
        }
        None => batch::progress_bar(std::slice::from_ref(&path))?,
    };
    let scoring = Scoring::open(&args, &path, progress.clone(), |_| {}).await?;
    let (ids, withdrawn) = (scoring.test_set().test_ids.clone(), Arc::clone(&scoring.withdrawn));
    let send = move |feeder: &mut Feeder| match entrants {
        Some(entrants) => {
            let tests = TestNames::new(&ids)?;
            send_folders(feeder, progress.wrap_iter(entrants.into_iter()), &tests, &withdrawn)
        }
        None => send_file(feeder, &path, &progress, &withdrawn),
    };
    scoring.run(send, |_| Ok(())).await
}

fn send_file(
    feeder: &mut Feeder,
    path: &Path,
    progress: &ProgressBar,
    withdrawn: &Withdrawn,
) -> Result<()> {
    let mut records = Records::open(path, Wanted::Submissions, progress)?;
    while let Some(block) = records.next_block()? {
        // Bad bytes in an output are the contestant's doing, and cost that test alone.
        feeder.push_block(&block, &None, |packer, record| match record.mended() {
            Ok(text) if withdrawn.is_empty() => packer.json_submission(&text),
            Ok(text) => packer.json_submission_with(&text, |test| !withdrawn.meet(test)),
            Err(error) => packer.refuse(&record.id(), error),
        })?;
        records.reuse(block);
    }
    Ok(())
}

fn send_folders(
    feeder: &mut Feeder,
    mut entrants: impl Iterator<Item = Entrant>,
    tests: &TestNames,
    withdrawn: &Withdrawn,
) -> Result<()> {
    entrants.try_for_each(|Entrant { id, folder }| {
        feeder.push(Origin::Folder, |packer| {
            match folder.and_then(|folder| folder::read(&folder, tests, withdrawn)) {
                Ok(outputs) => packer.outputs(&id, outputs),
                Err(error) => packer.refuse(&id, error),
            }
        })
    })
}
