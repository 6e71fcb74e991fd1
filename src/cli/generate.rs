//! `gridjudge generate`.

use std::path::PathBuf;

use anyhow::Result;
use indicatif::DecimalBytes;

use super::batch::tell;
use super::draft_folder::DraftFolder;
use super::exit::Exit;
use super::sink::Sink;
use crate::problems::{DEFAULT_GENERATED, DEFAULT_SEED, Kind, generate};
use crate::wire::json::write_generated;
use crate::words::counted;

#[derive(clap::Args)]
#[command(after_help = families())]
pub(super) struct Args {
    /// apps, ball or frame
    #[arg(value_parser = problem)]
    problem: Kind,
    /// The same seed gives the same bytes on any platform
    #[arg(long, default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// The number of cases
    #[arg(long, default_value_t = DEFAULT_GENERATED)]
    count: usize,
    /// Draw on this family; repeat it for several [default: all]
    #[arg(long)]
    family: Vec<String>,
    /// Write the case lines to this file, which appears only once it is complete
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write an ID.in and an ID.ans per case into this new or empty folder, and no case lines
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out_dir: Option<PathBuf>,
}

pub(super) fn problem(name: &str) -> Result<Kind, String> {
    Kind::find(name).ok_or_else(|| {
        format!("expected one of {}", Kind::ALL.map(|kind| kind.spec().name).join(", "))
    })
}

fn families() -> String {
    let line = |kind: Kind| format!("\n  {kind:6}{}", kind.spec().family_names());
    format!("Families:{}", Kind::ALL.map(line).concat())
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let kind = args.problem;
    let families: Vec<&str> = args.family.iter().map(String::as_str).collect();
    let cases = generate(kind, &families, args.count, args.seed)?;
    let mut bytes = 0;
    if let Some(path) = &args.out_dir {
        let mut folder = DraftFolder::open(path)?;
        for case in cases {
            let files = [("in", case.values.to_string()), ("ans", case.solve().to_string())];
            for (ending, text) in files {
                folder.write(format!("{}.{ending}", case.id), text.as_bytes())?;
                bytes += text.len() as u64;
            }
        }
        folder.finish()?;
    } else {
        let mut sink = Sink::open(args.output.as_deref(), [])?;
        for case in cases {
            let mut line = Vec::new();
            write_generated(&mut line, &case);
            line.push(b'\n');
            sink.write(&line)?;
            bytes += line.len() as u64;
        }
        sink.finish()?;
    }
    tell(&format!("{} written, {}", counted(args.count as u64, "case"), DecimalBytes(bytes)));
    Ok(Exit::Finished)
}
