//! `gridjudge eval`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;

use super::batch::{self, Printer, Totals};
use super::cases::Origin;
use super::connect::ConnectArgs;
use super::exit::Exit;
use super::feed::{self, Feeder};
use super::records::{self, Records, Wanted, has_ending};
use super::sink::Sink;
use super::text_cases::{self, TextCase};
use crate::grading::{IgnoredKeys, Judgement, Verdict};
use crate::problems::{Strictness, text_form};
use crate::wire::json::write_result;
use crate::wire::pb;
use crate::wire::pb::case_result::Outcome;
use crate::words::counted;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Case files (JSON Lines or .json), .in files, or folders of .in files; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also refuse what the statement rules out, and unknown keys
    #[arg(long)]
    strict: bool,
    /// Write NAME.ans beside each valid NAME.in that has none
    #[arg(long)]
    write_ans: bool,
    /// Write the results to this file, which appears only once it is complete
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    connect: ConnectArgs,
}

#[tokio::main(worker_threads = 1)]
pub(super) async fn run(args: Args) -> Result<Exit> {
    let started = Instant::now();
    let is_text = |path: &PathBuf| path.is_dir() || has_ending(path, "in");
    ensure!(
        !args.write_ans || args.files.iter().any(is_text),
        "--write-ans needs .in files, or a folder of them"
    );
    let progress = batch::progress_bar(&args.files)?;
    let sink = Sink::open(args.output.as_deref(), &args.files)?;
    // A large case is a chunk by itself, so it takes a stream per worker to keep them all busy.
    let client = args.connect.client(&progress, |workers| workers + 2).await?;

    let (bar, max_bytes) = (progress.clone(), client.max_item_bytes());
    let feed = feed::spawn(client.packer(Strictness::strict_if(args.strict)), move |feeder| {
        for path in &args.files {
            match text_cases::list(path)? {
                Some(cases) => send_text_cases(feeder, cases, max_bytes, &bar)?,
                None => {
                    let file = (args.files.len() > 1).then(|| records::name(path).into());
                    let records = Records::open(path, Wanted::Cases, &bar)?;
                    feeder.push_all(records, file, |packer, record| match record.text() {
                        Ok(text) => packer.json_case(text),
                        Err(error) => packer.refuse(&record.id(), error),
                    })?;
                }
            }
        }
        Ok(())
    });
    let mut lines =
        ResultLines { answers_written: args.write_ans.then_some(0), ..Default::default() };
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

fn send_text_cases(
    feeder: &mut Feeder,
    cases: Vec<TextCase>,
    max_bytes: usize,
    progress: &ProgressBar,
) -> Result<()> {
    cases.into_iter().map(Arc::new).try_for_each(|case| {
        feeder.push(Origin::Text(Arc::clone(&case)), |packer| match case.read(max_bytes) {
            Ok(read) => {
                progress.inc(prost::Message::encoded_len(&read) as u64);
                packer.case(read);
            }
            Err(error) => packer.refuse(&case.id, error),
        })
    })
}

#[derive(Default)]
struct ResultLines {
    /// Counts them, if they are wanted.
    answers_written: Option<u64>,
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
        parts.extend(self.answers_written.map(|count| counted(count, ".ans file") + " written"));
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

    fn success(
        &mut self,
        out: &mut Vec<u8>,
        id: &str,
        origin: &Origin,
        result: &pb::CaseResult,
    ) -> Result<()> {
        let (
            Some(Outcome::Answer(pb::Answer { value: Some(pb::answer::Value::Json(answer)) })),
            Some(kind),
        ) = (&result.outcome, result.problem().known())
        else {
            bail!("the worker's result for {id:?} has no JSON answer to a known problem");
        };
        result.ignored_keys.iter().for_each(|key| self.ignored_keys.add(key));
        if let (Some(written), Origin::Text(case)) = (&mut self.answers_written, origin)
            && case.answer.is_none()
        {
            case.write_answer(&text_form::of_json_answer(answer).map_err(anyhow::Error::msg)?)?;
            *written += 1;
        }
        let judgement = match &result.judgement {
            Some(judgement) => {
                let verdict = judgement.verdict().known();
                let verdict =
                    verdict.with_context(|| format!("the verdict on {id:?} is unknown"))?;
                self.verdicts[verdict as usize] += 1;
                Some(Judgement { verdict, detail: judgement.detail.clone() })
            }
            None => None,
        };
        write_result(out, id, kind, |out| out.extend(answer.as_bytes()), judgement.as_ref());
        Ok(())
    }
}
