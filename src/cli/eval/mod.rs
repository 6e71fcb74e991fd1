//! `gridjudge eval`.

mod local;
mod pieces;
mod remote;
mod results;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::batch::{self, Output};
use super::connect::{ConnectArgs, runtime};
use super::exit::Exit;
use super::records::has_ending;
use super::sink::Sink;
use crate::client::max_item_bytes;
use crate::problems::Strictness;
use local::Solver;
use pieces::Pieces;
use results::Results;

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

pub(super) fn run(args: Args) -> Result<Exit> {
    let started = Instant::now();
    let is_text = |path: &PathBuf| path.is_dir() || has_ending(path, "in");
    ensure!(
        !args.write_ans || args.files.iter().any(is_text),
        "--write-ans needs .in files, or a folder of them"
    );
    let progress = batch::progress_bar(&args.files)?;
    let sink = Sink::open(args.output.as_deref(), &args.files)?;
    let (mut output, mut results) = (Output { sink, progress }, Results::new(args.write_ans));
    let pieces = Pieces::new(args.files, output.progress.clone());
    let strictness = Strictness::strict_if(args.strict);

    let outcome = match args.connect.local() {
        Some(worker) => {
            let max_case_bytes = max_item_bytes(worker.max_request_bytes);
            let solver = Solver { strictness, max_case_bytes, write_answers: args.write_ans };
            solver.run(pieces, worker.workers.get(), &mut results, &mut output)
        }
        None => runtime()?.block_on(async {
            let client = args.connect.client(&output.progress).await?;
            remote::run(client, strictness, pieces, &mut results, &mut output).await
        }),
    };
    output.finish(outcome, results.totals.records, "cases")?;
    batch::tell(&results.summary(started.elapsed().as_secs_f64()));
    Ok(results.exit())
}
