//! `gridjudge grade`.

mod folder;
mod names;
mod reports;
mod roster;
mod spreadsheet;
mod summary;
mod withdrawn;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressFinish};

use super::batch;
use super::connect::ConnectArgs;
use super::exit::Exit;
use super::feed::{self, Feeder};
use super::records::{self, Records, Wanted, is_stdin};
use super::sink::Sink;
use crate::client::{self, Client, Grader};
use crate::grading::CaseError;
use crate::limits::MAX_TESTS;
use crate::wire::{TEST_INDEX_TRAILER, pb};
use names::TestNames;
use reports::{Format, Reports};
use roster::Entrant;
use withdrawn::Withdrawn;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file with a submission per line, - for standard input, or a folder of SUBMISSION/TEST.out files
    submissions: PathBuf,
    /// The test set, as a case file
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
}

#[tokio::main(worker_threads = 1)]
pub(super) async fn run(args: Args) -> Result<Exit> {
    let path = args.submissions.clone();
    ensure!(
        !(is_stdin(&path) && is_stdin(&args.tests)),
        "the tests and the submissions cannot both be -"
    );
    let format = args.format.map_or_else(|| Format::of(args.output.as_deref()), Ok)?;
    let entrants = (!is_stdin(&path) && path.is_dir()).then(|| roster::list(&path)).transpose()?;
    let progress = match &entrants {
        Some(entrants) => {
            ProgressBar::new(entrants.len() as u64).with_finish(ProgressFinish::AndClear)
        }
        None => batch::progress_bar(std::slice::from_ref(&path))?,
    };
    let sink = Sink::open(args.output.as_deref(), [&args.tests, &path])?;
    // Each stream solves the tests again, and two are enough to keep the pool fed.
    let client = args.connect.client(&progress, |_| 2).await?;
    let withdrawn = Arc::new(Withdrawn::new(&args.ignore_test));
    let grader = send_tests(&client, &args, &withdrawn).await?;

    let set = grader.test_set().clone();
    let mut reports = Reports::new(set.clone(), format, args.detail, Arc::clone(&withdrawn));
    let bar = progress.clone();
    let feed = feed::spawn(grader.packer(), move |feeder| {
        match entrants {
            Some(entrants) => {
                let tests = TestNames::new(&set.test_ids)?;
                send_folders(feeder, bar.wrap_iter(entrants.into_iter()), &tests, &withdrawn)?;
            }
            None => send_file(feeder, &path, &bar, &withdrawn)?,
        }
        withdrawn.check_all_met()
    });
    let replies = grader.grade_chunks(feed.chunks);
    let totals = batch::print_all(replies, feed.ended, &mut reports, sink, &progress).await?;
    batch::tell(&reports.summary(&totals));
    Ok(totals.exit(Exit::Finished))
}

/// Reads the test set and has it checked. An error names the line of the test at fault.
async fn send_tests(client: &Client, args: &Args, withdrawn: &Withdrawn) -> Result<Grader> {
    let (mut tests, max_bytes) = (Vec::new(), client.max_item_bytes());
    Records::open(&args.tests, Wanted::Cases, &ProgressBar::hidden())?.try_for_each(|record| {
        let fits = |text: &str| {
            (text.len() <= max_bytes).then(|| text.into()).ok_or(CaseError::too_long(max_bytes))
        };
        let json = match record.text().and_then(fits) {
            Ok(json) => json,
            Err(_) if withdrawn.meet(&record.id()) => return Ok(()),
            Err(error) => return Err(anyhow!(record.place.explain(&error.message))),
        };
        let most = MAX_TESTS + args.ignore_test.len();
        ensure!(tests.len() < most, "{}: the set has more than {MAX_TESTS} tests", record.place);
        let input = Some(pb::test_case::Input::Json(json));
        tests.push((record.place, pb::TestCase { input, ..Default::default() }));
        Ok(())
    })?;
    withdrawn.drop_tests(&mut tests);

    let (places, tests): (Vec<_>, _) = tests.into_iter().unzip();
    let locate = |error: client::Error| {
        let client::Error::Refused(status) = &error else { return error.into() };
        let index = status
            .metadata()
            .get(TEST_INDEX_TRAILER)
            .and_then(|index| index.to_str().ok()?.parse().ok());
        match index.and_then(|index: usize| places.get(index)) {
            Some(place) => anyhow!(place.explain(status.message())),
            None => error.into(),
        }
    };
    let grader = client.grader(tests, args.wide, args.detail).await;
    grader.map_err(locate).with_context(|| records::name(&args.tests))
}

fn send_file(
    feeder: &mut Feeder,
    path: &Path,
    progress: &ProgressBar,
    withdrawn: &Withdrawn,
) -> Result<()> {
    // Bad bytes in an output are the contestant's doing, and cost that test alone.
    feeder.push_all(Records::open(path, Wanted::Submissions, progress)?, |packer, record| {
        match record.mended() {
            Ok(text) if withdrawn.is_empty() => packer.json_submission(&text),
            Ok(text) => packer.json_submission_with(&text, |test| !withdrawn.meet(test)),
            Err(error) => packer.refuse(&record.id(), error),
        }
    })
}

fn send_folders(
    feeder: &mut Feeder,
    mut entrants: impl Iterator<Item = Entrant>,
    tests: &TestNames,
    withdrawn: &Withdrawn,
) -> Result<()> {
    entrants.try_for_each(|Entrant { id, folder }| {
        feeder.push(None, |packer| {
            match folder.and_then(|folder| folder::read(&folder, tests, withdrawn)) {
                Ok(outputs) => packer.outputs(&id, outputs),
                Err(error) => packer.refuse(&id, error),
            }
        })
    })
}
