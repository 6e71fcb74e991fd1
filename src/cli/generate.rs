//! `gridjudge generate`.

use std::path::PathBuf;

use anyhow::Result;
use indicatif::DecimalBytes;

use super::batch::{add_key, add_string, close_line, counted, open_line, tell};
use super::draft_folder::DraftFolder;
use super::exit::Exit;
use super::sink::Sink;
use crate::problems::{
    Answer, DEFAULT_GENERATED, GeneratedCase, Kind, Limits, Parameters, Table, generate,
};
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
    let families: Vec<&str> = args.family.iter().map(String::as_str).collect();
    let solved = generate(kind, &families, args.count, args.seed)?.map(|case| {
        let answer = kind.read(&case.parameters)?.validate(Limits::Statement)?.solve();
        anyhow::Ok((case, answer))
    });
    let mut bytes = 0;
    if let Some(path) = &args.out_dir {
        let mut folder = DraftFolder::open(path)?;
        for solved in solved {
            let (case, answer) = solved?;
            let files =
                [("in", plain_input(kind, &case.parameters)), ("ans", plain_answer(&answer))];
            for (ending, text) in files {
                folder.write(format!("{}.{ending}", case.id), text.as_bytes())?;
                bytes += text.len() as u64;
            }
        }
        folder.finish()?;
    } else {
        let mut sink = Sink::open(args.output.as_deref(), [])?;
        for solved in solved {
            let (case, answer) = solved?;
            let line = case_line(kind, &case, &answer);
            sink.write(&line)?;
            bytes += line.len() as u64;
        }
        sink.finish()?;
    }
    tell(&format!("{} written, {}", counted(args.count as u64, "case"), DecimalBytes(bytes)));
    Ok(Exit::Finished)
}

fn case_line(kind: Kind, case: &GeneratedCase, answer: &Answer) -> Vec<u8> {
    let mut line = Vec::new();
    open_line(&mut line, &case.id);
    add_string(&mut line, "group", &case.group);
    add_key(&mut line, "points");
    line.extend_from_slice(itoa::Buffer::new().format(case.points).as_bytes());
    write_parameters(&mut line, kind, &case.parameters);
    add_key(&mut line, "expected");
    write_answer(&mut line, answer);
    close_line(&mut line);
    line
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
