//! `gridjudge generate`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::batch::{add_key, add_string, close_line, open_line};
use super::exit::Exit;
use super::sink::Sink;
use crate::problems::{Answer, GeneratedCase, Kind, Limits, Parameters, Table, generate};
use crate::wire::json::{write_answer, write_parameters};

#[derive(clap::Args)]
#[command(after_help = families())]
pub(super) struct Args {
    /// apps, ball or frame
    #[arg(value_parser = problem)]
    problem: Kind,
    /// The same seed gives the same bytes on any platform
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The number of cases
    #[arg(long, default_value_t = 40)]
    count: usize,
    /// Draw on this family alone
    #[arg(long)]
    family: Option<String>,
    /// Write the case lines to this file, which appears only once it is complete
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write an ID.in and an ID.ans per case into this new or empty folder, and no case lines
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out_dir: Option<PathBuf>,
}

fn problem(name: &str) -> Result<Kind, String> {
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
    let cases = generate(kind, args.family.as_deref(), args.count, args.seed)?;
    let mut sink = Sink::open(args.output.as_deref(), [])?;
    if let Some(dir) = &args.out_dir {
        let failed = || format!("cannot write into {}", dir.display());
        fs::create_dir_all(dir).with_context(failed)?;
        ensure!(
            fs::read_dir(dir).with_context(failed)?.next().is_none(),
            "{} is not empty",
            dir.display()
        );
    }
    let digits = args.count.to_string().len();
    for (GeneratedCase { family, parameters }, number) in cases.zip(1..) {
        let id = format!("{kind}-{number:0digits$}-{family}");
        let answer = kind.read(&parameters)?.validate(Limits::Statement)?.solve();
        if let Some(dir) = &args.out_dir {
            create(&dir.join(format!("{id}.in")), &plain_input(kind, &parameters))?;
            create(&dir.join(format!("{id}.ans")), &plain_answer(&answer))?;
            continue;
        }
        let mut line = Vec::new();
        open_line(&mut line, &id);
        // The problem is part of the name, so that sets for several problems can be joined.
        add_string(&mut line, "group", &format!("{kind}-{family}"));
        write_parameters(&mut line, kind, &parameters);
        add_key(&mut line, "expected");
        write_answer(&mut line, &answer);
        close_line(&mut line);
        sink.write(&line)?;
    }
    sink.finish().map(|()| Exit::Finished)
}

fn create(path: &Path, text: &str) -> Result<()> {
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// The integer parameters on one line, then each table after a line with its size.
fn plain_input(kind: Kind, parameters: &Parameters) -> String {
    let spec = kind.spec();
    let mut text =
        plain_rows(Some(&parameters.numbers[..spec.numbers.len()]).filter(|row| !row.is_empty()));
    for (&name, table) in spec.tables.iter().zip(&parameters.tables) {
        let size = [table.height() as i64, table.width() as i64];
        text += &plain_rows([if name == spec.list() { &size[..1] } else { &size }]);
        text += &plain_rows(table.rows());
    }
    text
}

/// The answer as a contestant may print it.
fn plain_answer(answer: &Answer) -> String {
    let table: Table = match answer {
        Answer::Apps(board) => board.to_table(),
        Answer::Ball(count) => return format!("{count}\n"),
        Answer::Frame(pieces) if pieces.is_empty() => return "[]\n".into(),
        Answer::Frame(pieces) => pieces.iter().map(|piece| piece.row()).collect(),
    };
    plain_rows(table.rows())
}

fn plain_rows<'a>(rows: impl IntoIterator<Item = &'a [i64]>) -> String {
    let mut text = String::new();
    for row in rows {
        for (index, &value) in row.iter().enumerate() {
            text += itoa::Buffer::new().format(value);
            text.push(if index + 1 == row.len() { '\n' } else { ' ' });
        }
    }
    text
}
