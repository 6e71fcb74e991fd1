//! `gridjudge grade`.

mod folder;
mod names;
mod report_line;
mod reports;
mod roster;
mod spreadsheet;
mod summary;
mod withdrawn;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish};

use super::batch::{self, Output};
use super::cases::{self, Origin};
use super::connect::ConnectArgs;
use super::exit::Exit;
use super::feed::{self, Feeder};
use super::records::{self, Records, Wanted, is_stdin};
use super::sink::Sink;
use crate::client::{self, Client, Grader};
use crate::grading::{CaseError, Detail};
use crate::limits::MAX_TESTS;
use crate::problems::Strictness;
use crate::wire::TEST_INDEX_TRAILER;
use names::TestNames;
use reports::{Format, Reports};
use roster::Entrant;
use withdrawn::Withdrawn;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file with a submission per line, - for standard input, or a folder of SUBMISSION/TEST.out files
    submissions: PathBuf,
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
    let client = args.connect.client(&progress).await?;
    let withdrawn = Arc::new(Withdrawn::new(&args.ignore_test));
    let grader = send_tests(&client, &args, &withdrawn).await?;

    let set = grader.test_set().clone();
    let mut reports = Reports::new(set.clone(), format, Detail::full_if(args.detail));
    let (bar, left_out) = (progress.clone(), Arc::clone(&withdrawn));
    let feed = feed::spawn(grader.packer(), move |feeder| match entrants {
        Some(entrants) => {
            let tests = TestNames::new(&set.test_ids)?;
            send_folders(feeder, bar.wrap_iter(entrants.into_iter()), &tests, &left_out)
        }
        None => send_file(feeder, &path, &bar, &left_out),
    });
    let (mut output, mut out) = (Output { sink, progress }, reports.header()?);
    let print = feed.for_each_chunk(
        |chunks| grader.grade_chunks(chunks),
        |replies| {
            for (origin, report) in replies {
                reports.write(&mut out, &origin, report)?;
            }
            // A mistyped `--ignore-test` must give no scores, since they would count the faulty test.
            if withdrawn.check_all_met().is_ok() {
                output.write(&out)?;
                out.clear();
            }
            Ok(())
        },
    );
    let outcome = print.await.and_then(|()| withdrawn.check_all_met());
    let written = if withdrawn.check_all_met().is_ok() { reports.totals.records } else { 0 };
    output.finish(outcome, written, "submissions")?;
    batch::tell(&reports.summary());
    Ok(reports.totals.exit(Exit::Finished))
}

/// Reads the test set and has it checked. An error names the line of the test at fault.
async fn send_tests(client: &Client, args: &Args, withdrawn: &Withdrawn) -> Result<Grader> {
    let (mut tests, max_bytes) = (Vec::new(), client.max_item_bytes());
    cases::for_each(&args.tests, |case| {
        let most = MAX_TESTS + args.ignore_test.len();
        let too_many = || CaseError::limit(format!("the set has more than {MAX_TESTS} tests"));
        match if tests.len() < most { case.read(max_bytes) } else { Err(too_many()) } {
            Ok(test) => tests.push((case.origin(), test)),
            Err(_) if withdrawn.meet(&case.id()) => {}
            Err(error) => bail!(case.origin().explain(&error)),
        }
        Ok(())
    })?;
    withdrawn.drop_tests(&mut tests);

    let (origins, tests): (Vec<_>, _) = tests.into_iter().unzip();
    let locate = |error: client::Error| {
        if let client::Error::Refused(status) = &error
            && let Some(index) = status.metadata().get(TEST_INDEX_TRAILER)
            && let Some(index) = index.to_str().ok().and_then(|index| index.parse::<usize>().ok())
            && let Some(origin) = origins.get(index)
        {
            return anyhow!(origin.explain(&CaseError::invalid(status.message())));
        }
        anyhow!(error).context(records::name(&args.tests))
    };
    let strictness = Strictness::strict_if(!args.wide);
    client.grader(tests, strictness, Detail::full_if(args.detail)).await.map_err(locate)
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
