//! `gridjudge eval`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};

use super::batch::{self, Printer, Totals, add_key, add_string, close_line, counted, open_line};
use super::connect::{ConnectArgs, max_item_bytes};
use super::exit::Exit;
use super::feed::{self, Feeder};
use super::records::{self, Place, Visitor};
use super::sink::Sink;
use crate::client::Chunk;
use crate::grading::{CaseError, Verdict};
use crate::wire::pb::case_result::Outcome;
use crate::wire::{pb, tags};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Case files: JSON Lines, or JSON if the name ends in .json; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also refuse what the statement rules out, and unknown keys
    #[arg(long)]
    strict: bool,
    /// Write the results to this file, which appears only once it is complete
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    connect: ConnectArgs,
}

#[tokio::main(worker_threads = 1)]
pub(super) async fn run(args: Args) -> Result<Exit> {
    let started = Instant::now();
    let progress = batch::progress_bar(&args.files)?;
    let sink = Sink::open(args.output.as_deref(), &args.files)?;
    // A large case is a chunk by itself, so it takes a stream per worker to keep them all busy.
    let client = args.connect.client(|workers| workers + 2).await?;

    let (max_bytes, bar) = (max_item_bytes(&client), progress.clone());
    let feed = feed::spawn(Chunk::of_cases(args.strict), move |feeder| {
        for path in &args.files {
            if args.files.len() > 1 {
                feeder.start_file(&records::name(path))?;
            }
            records::read(path, max_bytes, &bar, &mut Cases(feeder))?;
        }
        Ok(())
    });
    let mut lines = ResultLines::default();
    let totals = batch::print_all(
        client.evaluate_chunks(feed.chunks),
        feed.ended,
        &mut lines,
        sink,
        &progress,
    )
    .await?;

    batch::tell(&format!("{} in {:.2} s", lines.summary(&totals), started.elapsed().as_secs_f64()));
    let rejected = lines.verdicts.iter().sum::<u64>() > lines.verdicts[Verdict::Accepted as usize];
    Ok(totals.exit(if rejected { Exit::NotAccepted } else { Exit::Finished }))
}

/// Sends each record on as a `json` case.
struct Cases<'a>(&'a mut Feeder);

impl Visitor for Cases<'_> {
    fn record(&mut self, place: Place, text: Result<&str, CaseError>) -> Result<()> {
        match text {
            Ok(text) => {
                self.0.push(Some(place), text.len(), |case| case.bytes(tags::TestCase::JSON, text))
            }
            Err(error) => self.0.refuse(Some(place), String::new(), error),
        }
    }

    fn damaged(&mut self, place: Place, text: &str, error: CaseError) -> Result<()> {
        self.0.refuse(Some(place), records::intact_id(text).unwrap_or_default(), error)
    }

    fn pause(&mut self) -> Result<()> {
        self.0.flush()
    }
}

#[derive(Default)]
struct ResultLines {
    verdicts: [u64; Verdict::ALL.len()],
}

impl ResultLines {
    fn summary(&self, totals: &Totals) -> String {
        let unjudged = totals.records - totals.errors - self.verdicts.iter().sum::<u64>();
        let verdicts = Verdict::ALL.map(Verdict::name).into_iter().zip(self.verdicts);
        let mut parts: Vec<String> = ([("answered", unjudged)].into_iter().chain(verdicts))
            .filter(|&(_, count)| count > 0)
            .map(|(name, count)| format!("{count} {name}"))
            .collect();
        parts.push(counted(totals.errors, "error"));
        format!("{}: {}", counted(totals.records, "case"), parts.join(", "))
    }
}

impl Printer for ResultLines {
    type Reply = pb::CaseResult;
    const NOUN: &'static str = "cases";

    fn split(result: &mut pb::CaseResult) -> (String, Option<pb::CaseError>) {
        let error = match &mut result.outcome {
            Some(Outcome::Error(error)) => Some(std::mem::take(error)),
            _ => None,
        };
        (std::mem::take(&mut result.id), error)
    }

    fn success(&mut self, out: &mut Vec<u8>, id: &str, result: &pb::CaseResult) -> Result<()> {
        let (
            Some(Outcome::Answer(pb::Answer { value: Some(pb::answer::Value::Json(answer)) })),
            Some(kind),
        ) = (&result.outcome, result.problem().known())
        else {
            bail!("the worker's result for {id:?} has no JSON answer to a known problem");
        };
        open_line(out, id);
        add_string(out, "problem", kind.spec().name);
        add_key(out, "answer");
        out.extend_from_slice(answer.as_bytes());
        if let Some(judgement) = &result.judgement {
            let Some(verdict) = judgement.verdict().known() else {
                bail!("the verdict on {id:?} is unknown")
            };
            self.verdicts[verdict as usize] += 1;
            add_string(out, "verdict", verdict.name());
            if !judgement.detail.is_empty() {
                add_string(out, "detail", &judgement.detail);
            }
        }
        close_line(out);
        Ok(())
    }
}
