//! `gridjudge eval`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};

use super::batch::{self, Printer, Totals, add_key, add_string, close_line, counted, open_line};
use super::connect::ConnectArgs;
use super::exit::Exit;
use super::feed;
use super::records::{self, Records, Wanted};
use super::sink::Sink;
use crate::grading::{IgnoredKeys, Verdict};
use crate::wire::pb;
use crate::wire::pb::case_result::Outcome;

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
    let client = args.connect.client(&progress, |workers| workers + 2).await?;

    let bar = progress.clone();
    let feed = feed::spawn(client.packer(args.strict), move |feeder| {
        for path in &args.files {
            feeder.file = (args.files.len() > 1).then(|| records::name(path).into());
            let records = Records::open(path, Wanted::Cases, &bar)?;
            feeder.push_all(records, |packer, record| match record.text() {
                Ok(text) => packer.json_case(text),
                Err(error) => packer.refuse(&record.id(), error),
            })?;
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

    let (seconds, keys) = (started.elapsed().as_secs_f64(), lines.ignored_keys.iter());
    batch::tell(&format!(
        "{} in {seconds:.2} s{}",
        lines.summary(&totals),
        batch::ignored_keys(keys)
    ));
    let rejected = lines.verdicts.iter().sum::<u64>() > lines.verdicts[Verdict::Accepted as usize];
    Ok(totals.exit(if rejected { Exit::NotAccepted } else { Exit::Finished }))
}

#[derive(Default)]
struct ResultLines {
    verdicts: [u64; Verdict::ALL.len()],
    ignored_keys: IgnoredKeys,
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
        result.ignored_keys.iter().for_each(|key| self.ignored_keys.add(key));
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
