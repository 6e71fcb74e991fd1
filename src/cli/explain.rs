//! `gridjudge explain`.

use std::cell::Cell;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use prost::Message;

use super::batch::tell;
use super::cases::{self, Origin, Stored};
use super::exit::{Exit, stdout_error};
use super::outputs;
use super::records;
use super::sink::Sink;
use super::text_cases::MAX_CASE_BYTES;
use crate::drawing::{Canvas, default_steps, draw};
use crate::grading::{Case, CaseError, Solved, check_expected};
use crate::limits::MAX_PAGE_SIZE;
use crate::problems::Strictness;
use crate::wire::pb;
use crate::wire::protobuf::case;
use crate::words::quoted;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A case file, an .in file or a folder of those; - is standard input
    file: PathBuf,
    /// The case's id, or its line number if it has none [default: the first case]
    #[arg(long)]
    id: Option<String>,
    /// Steps A up to but not including B, from 0 and at most 500; also A.., ..B and A [default: 20 steps,
    /// from 0, or for a wrong frame output from an operation on a piece that differs]
    #[arg(long, value_name = "A..B", value_parser = steps)]
    steps: Option<Range<usize>>,
    /// Compare the answer with the output in this file, not with the case's own. For X.out, an
    /// X.failure beside it is used if there is one
    #[arg(long, value_name = "FILE")]
    actual: Option<PathBuf>,
    /// Also write the drawing to this file as a picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

fn steps(text: &str) -> Result<Range<usize>, &'static str> {
    let bound = |text: &str, open| if text.is_empty() { Ok(open) } else { text.parse::<usize>() };
    let range = match text.split_once("..") {
        Some((start, end)) => bound(start, 0).and_then(|start| Ok(start..bound(end, usize::MAX)?)),
        None => text.parse::<usize>().map(|step| step..step.saturating_add(1)),
    };
    let range = range
        .ok()
        .filter(|range| range.start <= range.end)
        .ok_or("expected A..B, with A at most B")?;
    Ok(range.start..range.end.min(range.start.saturating_add(MAX_PAGE_SIZE)))
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let (origin, found) = find(&args.file, args.id.as_deref())?;
    let actual_path = args.actual.as_deref().map(outputs::prefer_failure);
    let actual = actual_path
        .as_ref()
        .map(|path| outputs::read(path).with_context(|| format!("cannot read {}", path.display())));
    let (actual, message) = (actual.transpose()?, found.map(|case| case.encode_to_vec()));
    // A setter whose `expected` is wrong needs the steps most of all, so that is checked last.
    let expected = Cell::new(None);
    let drawn = Case::default().solve(
        Strictness::Wide,
        |case| {
            case::read(message.as_ref().map_err(Clone::clone)?, Strictness::Wide, case)?;
            case.output = actual.or(case.output.take());
            expected.set(case.expected.take());
            Ok(())
        },
        |solved| {
            let name = match (&origin, &*solved.case.id) {
                (Origin::Record(place, _), "") => &place.to_string(),
                (_, id) => id,
            };
            let canvas = draw(name, &solved, args.steps.clone().unwrap_or_else(|| chosen(&solved)));
            let checked = expected.take().map_or(Ok(()), |own| check_expected(solved.answer, &own));
            Ok((canvas, checked))
        },
    );
    let checked = match drawn {
        Ok((canvas, checked)) => show(&canvas?, args, actual_path.as_ref()).map(|()| checked)?,
        Err(error) => Err(error),
    };
    let Err(error) = checked else { return Ok(Exit::Finished) };
    tell(&format!("gridjudge: {}", origin.explain(&error)));
    Ok(Exit::Invalid)
}

/// The default steps, with a word on why if they are not the first.
fn chosen(solved: &Solved<'_, '_>) -> Range<usize> {
    let steps = default_steps(solved);
    if steps.start > 0 {
        tell(&format!(
            "Step {} is the last operation on a piece that differs; --steps 0.. starts at the first.",
            steps.start
        ));
    }
    steps
}

fn show(canvas: &Canvas, args: &Args, actual_path: Option<&PathBuf>) -> Result<()> {
    if let Some(path) = &args.svg {
        let inputs = [&args.file].into_iter().chain(&args.actual).chain(actual_path);
        let mut sink = Sink::open(Some(path), inputs)?;
        sink.write(canvas.to_svg().as_bytes())?;
        sink.finish()?;
    }
    if !args.svg.as_deref().is_some_and(records::is_stdin) {
        // This drops the colours for a pipe and under NO_COLOR.
        anstream::stdout().write_all(canvas.to_ansi().as_bytes()).map_err(stdout_error)?;
    }
    Ok(())
}

/// The first case with the id, or the first of all.
fn find(path: &Path, id: Option<&str>) -> Result<(Origin, Result<pb::TestCase, CaseError>)> {
    let (mut found, mut matches) = (None, 0);
    cases::for_each(path, |case| {
        let has_id = |id| match (case.id(), &case) {
            (own, Stored::Record(record, _)) if own.is_empty() => {
                record.place.number().to_string() == id
            }
            (own, _) => own == id,
        };
        if id.is_none_or(has_id) {
            matches += 1;
            found.get_or_insert_with(|| (case.origin(), case.read(MAX_CASE_BYTES)));
        }
        Ok(())
    })?;
    match (found, id) {
        (None, None) => bail!("there are no cases in {}", records::name(path)),
        (None, Some(id)) => bail!("no case in {} has the id {}", records::name(path), quoted(id)),
        (Some(found), _) => {
            if matches > 1 {
                let hint =
                    if id.is_some() { "with this id" } else { "there; --id chooses another" };
                tell(&format!("This is the first of {matches} cases {hint}."));
            }
            Ok(found)
        }
    }
}
