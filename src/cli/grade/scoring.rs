//! The way from submissions to written reports, wherever the submissions come from.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use indicatif::ProgressBar;

use super::Args;
use super::reports::{Format, Reports};
use super::withdrawn::Withdrawn;
use crate::cli::batch::{self, Output};
use crate::cli::exit::Exit;
use crate::cli::feed::{self, Feeder};
use crate::cli::sink::Sink;
use crate::cli::{cases, records};
use crate::client::{self, Client, Grader};
use crate::grading::{CaseError, Detail};
use crate::limits::MAX_TESTS;
use crate::problems::Strictness;
use crate::wire::{TEST_INDEX_TRAILER, pb};

/// A grader that has accepted the tests, and where its reports go.
pub(super) struct Scoring {
    pub withdrawn: Arc<Withdrawn>,
    _client: Client,
    grader: Grader,
    reports: Reports,
    output: Output,
}

impl Scoring {
    /// `see` gets each test that can be read, also if it is withdrawn.
    pub async fn open(
        args: &Args,
        submissions: &Path,
        progress: ProgressBar,
        see: impl FnMut(&pb::TestCase),
    ) -> Result<Self> {
        let format = args.format.map_or_else(|| Format::of(args.output.as_deref()), Ok)?;
        let sink = Sink::open(args.output.as_deref(), [&args.tests, &submissions.into()])?;
        let client = args.connect.client(&progress).await?;
        let withdrawn = Arc::new(Withdrawn::new(&args.ignore_test));
        let grader = send_tests(&client, args, &withdrawn, see).await?;
        let reports = Reports::new(grader.test_set().clone(), format, Detail::full_if(args.detail));
        Ok(Self { withdrawn, _client: client, grader, reports, output: Output { sink, progress } })
    }

    pub fn test_set(&self) -> &pb::TestSet {
        self.grader.test_set()
    }

    /// Grades what `send` feeds from a thread of its own. `see` gets each report, in order.
    pub async fn run(
        self,
        send: impl FnOnce(&mut Feeder) -> Result<()> + Send + 'static,
        mut see: impl FnMut(&pb::Report) -> Result<()>,
    ) -> Result<Exit> {
        let Self { withdrawn, _client, grader, mut reports, mut output } = self;
        let (feed, mut out) = (feed::spawn(grader.packer(), send), reports.header()?);
        let print = feed.for_each_chunk(
            |chunks| grader.grade_chunks(chunks),
            |replies| {
                for (origin, report) in replies {
                    see(&report)?;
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
}

/// Reads the test set and has it checked. An error names the line of the test at fault.
async fn send_tests(
    client: &Client,
    args: &Args,
    withdrawn: &Withdrawn,
    mut see: impl FnMut(&pb::TestCase),
) -> Result<Grader> {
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
    tests.iter().for_each(|(_, test)| see(test));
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
