//! `gridjudge grade`.

mod folder;
mod reports;
mod spreadsheet;
mod submissions;
mod summary;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressFinish};

use super::batch;
use super::connect::{ConnectArgs, max_item_bytes};
use super::exit::Exit;
use super::feed;
use super::records::{self, Place, is_stdin};
use super::sink::Sink;
use crate::client::{self, Chunk, Client, Grader};
use crate::grading::CaseError;
use crate::limits::MAX_TESTS;
use crate::wire::{TEST_INDEX_TRAILER, pb};
use reports::{Format, Reports};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file with a submission per line, - for standard input, or a folder of SUBMISSION/TEST.out files
    submissions: PathBuf,
    /// The test set, as a case file
    #[arg(long, value_name = "FILE")]
    tests: PathBuf,
    /// Hold the tests to the worker's limits, not the statement's
    #[arg(long)]
    wide: bool,
    /// Say why each output was not accepted, which can reveal answers
    #[arg(long)]
    detail: bool,
    /// The form of the reports
    #[arg(long, default_value = "jsonl")]
    format: Format,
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
    let folders = (!is_stdin(&path) && path.is_dir()).then(|| folder::list(&path)).transpose()?;
    let progress = match &folders {
        Some(folders) => {
            ProgressBar::new(folders.len() as u64).with_finish(ProgressFinish::AndClear)
        }
        None => batch::progress_bar(std::slice::from_ref(&path))?,
    };
    let mut sink = Sink::open(args.output.as_deref(), [&args.tests, &path])?;
    // Each stream solves the tests again, and two are enough to keep the pool fed.
    let client = args.connect.client(|_| 2).await?;
    let grader = send_tests(&client, &args.tests, args.wide, args.detail).await?;

    let with_tests =
        |folders| anyhow::Ok((folders, folder::TestIds::new(&grader.test_set().test_ids)?));
    let folders = folders.map(with_tests).transpose()?;
    let mut reports = Reports::new(grader.test_set().clone(), args.format, args.detail);
    sink.write(&reports.header()?)?;
    let (max_bytes, bar) = (max_item_bytes(&client), progress.clone());
    let feed =
        feed::spawn(Chunk::of_submissions(grader.test_set().test_ids.len()), move |feeder| {
            match folders {
                Some((folders, tests)) => bar
                    .wrap_iter(folders.iter())
                    .try_for_each(|name| folder::send(feeder, &path, name, &tests, max_bytes)),
                None => submissions::send_file(feeder, &path, max_bytes, &bar),
            }
        });
    let totals = batch::print_all(
        grader.grade_chunks(feed.chunks),
        feed.ended,
        &mut reports,
        sink,
        &progress,
    )
    .await?;
    batch::tell(&reports.summary(&totals));
    Ok(totals.exit(Exit::Finished))
}

/// Reads the test set and has it checked. An error names the line of the test at fault.
async fn send_tests(client: &Client, path: &Path, wide: bool, detail: bool) -> Result<Grader> {
    let (mut tests, mut places) = (Vec::new(), Vec::new());
    let mut keep = |place: Place, text: Result<&str, CaseError>| {
        let json = text.map_err(|error| anyhow!(place.explain(&error.message)))?.into();
        ensure!(tests.len() < MAX_TESTS, "{place}: the set has more than {MAX_TESTS} tests");
        tests.push(pb::TestCase {
            input: Some(pb::test_case::Input::Json(json)),
            ..Default::default()
        });
        places.push(place);
        Ok(())
    };
    records::read(path, max_item_bytes(client), &ProgressBar::hidden(), &mut keep)?;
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
    client.grader(tests, wide, detail).await.map_err(locate).with_context(|| records::name(path))
}
