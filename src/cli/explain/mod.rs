//! `gridjudge explain`.

mod apps;
mod ball;
mod canvas;
mod frame;
mod svg;
mod wall;

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;

use super::batch::{counted, tell};
use super::exit::{Exit, stdout_error};
use super::outputs;
use super::records::{self, Place, Records, Wanted};
use super::sink::Sink;
use crate::grading::{Case, CaseError, Output, Printed, Verdict, clip, quoted};
use crate::limits::MAX_PAGE_SIZE;
use crate::problems::{Answer, Input, Limits, Table, Trace};
use crate::wire::json::read_case;
use canvas::{Canvas, Ink};

const DEFAULT_STEPS: usize = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A case file; - is standard input
    file: PathBuf,
    /// The case's id, or its line number if it has none [default: the first case]
    #[arg(long)]
    id: Option<String>,
    /// Steps A up to but not including B, from 0 and at most 500; also A.., ..B and A [default: 0..20]
    #[arg(long, value_name = "A..B", value_parser = steps)]
    steps: Option<Range<usize>>,
    /// Compare the answer with the output in this file, not with the case's own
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
    let (place, text) = find(&args.file, args.id.as_deref())?;
    let mut case = Case::default();
    if let Some(path) = &args.actual {
        let actual = outputs::read(path);
        case.output = Some(actual.with_context(|| format!("cannot read {}", path.display()))?);
    }
    let invalid = |error: &CaseError| {
        tell(&format!(
            "gridjudge: {}: {}",
            records::name(&args.file),
            place.explain(&error.message)
        ));
        Ok(Exit::Invalid)
    };
    let read = text
        .as_ref()
        .map_err(CaseError::clone)
        .and_then(|text| read_case(text, Limits::Worker, &mut case));
    let input = match read.and_then(|()| case.input(Limits::Worker)) {
        Ok(input) => input,
        Err(error) => return invalid(&error),
    };

    let answer = input.solve();
    let name = if case.id.is_empty() { place.to_string() } else { case.id.to_string() };
    let mut canvas = draw_steps(&name, &input, args.steps.clone().unwrap_or(0..DEFAULT_STEPS))?;
    canvas.below(draw_ending(&case, &answer));
    if let Some(path) = &args.svg {
        let mut sink = Sink::open(Some(path), [&args.file].into_iter().chain(&args.actual))?;
        sink.write(svg::render(&canvas).as_bytes())?;
        sink.finish()?;
    }
    if !args.svg.as_deref().is_some_and(records::is_stdin) {
        // This drops the colours for a pipe and under NO_COLOR.
        anstream::stdout().write_all(canvas.to_ansi().as_bytes()).map_err(stdout_error)?;
    }
    // A setter whose `expected` is wrong needs the steps most of all, so this comes last.
    case.check_expected(&answer).map_or_else(|error| invalid(&error), |()| Ok(Exit::Finished))
}

/// The first record with the id, or the first of all.
fn find(path: &Path, id: Option<&str>) -> Result<(Place, Result<String, CaseError>)> {
    let (mut found, mut matches) = (None, 0);
    Records::open(path, Wanted::Cases, &ProgressBar::hidden())?.try_for_each(|record| {
        let has_id = |id| match record.id() {
            own if own.is_empty() => record.place.number().to_string() == id,
            own => own == id,
        };
        if id.is_none_or(has_id) {
            matches += 1;
            found.get_or_insert_with(|| (record.place, record.text().map(String::from)));
        }
        Ok(())
    })?;
    match (found, id) {
        (None, None) => bail!("there are no cases in {}", records::name(path)),
        (None, Some(id)) => bail!("no case in {} has the id {}", records::name(path), quoted(id)),
        (Some(found), _) => {
            if matches > 1 {
                let hint =
                    if id.is_some() { "with this id" } else { "in the file; --id chooses another" };
                tell(&format!("This is the first of {matches} cases {hint}."));
            }
            Ok(found)
        }
    }
}

fn draw_steps(name: &str, input: &Input<'_>, steps: Range<usize>) -> Result<Canvas> {
    let page = input.trace(steps.clone());
    let total = page.total_steps;
    let all_steps = counted(total as u64, "step");
    if steps.start >= total.max(1) {
        bail!("the case has {all_steps}, counted from 0, so there is no step {}", steps.start);
    }
    let mut canvas = Canvas::text(&format!("{name}: {}, {all_steps}", input.kind()), Ink::Heading);
    canvas.below(match (input, &page.trace) {
        (_, Trace::Apps(trace)) => apps::steps(trace),
        (Input::Ball(input), Trace::Ball(trace)) => ball::steps(input, trace, steps.start),
        (Input::Frame(input), Trace::Frame(trace)) => frame::steps(input.n(), trace),
        _ => bail!("the steps are not the input's"),
    });
    if steps.end < total {
        let next = format!("{}..{}", steps.end, total.min(steps.end + steps.len().max(1)));
        let more = counted((total - steps.end) as u64, "more step");
        canvas.below(Canvas::text(&format!("{more}; the next are --steps {next}"), Ink::Faint));
    }
    Ok(canvas)
}

/// The answer, and beside it the output if there is one.
fn draw_ending(case: &Case<'_>, answer: &Answer) -> Canvas {
    let judgement = case.judge(answer);
    let printed = match &case.output {
        Some(Output::Printed(printed)) => Some(&**printed),
        _ => None,
    };
    let table = || printed.and_then(|printed| Table::read(printed).ok());
    let (right, given) = match answer {
        Answer::Apps(board) => apps::ending(board, table().as_ref()),
        Answer::Ball(count) => {
            ball::ending(*count, printed.and_then(|printed| i64::read(printed).ok()))
        }
        Answer::Frame(pieces) => frame::ending(pieces, table().as_ref()),
    };
    let mut ending = Canvas::titled("Answer", right);
    if let Some(output) = given.or_else(|| printed.map(excerpt)) {
        ending.beside(Canvas::titled("Output", output));
    }
    if let Some(judgement) = judgement {
        let ink = if judgement.verdict == Verdict::Accepted { Ink::Good } else { Ink::Bad };
        let colon = if judgement.detail.is_empty() { "" } else { ": " };
        ending.below(Canvas::text(
            &format!("{}{colon}{}", judgement.verdict.name(), judgement.detail),
            ink,
        ));
    }
    ending
}

/// The start of an output that cannot be drawn.
fn excerpt(printed: &[u8]) -> Canvas {
    const LINES: usize = 16;
    let (text, mut canvas) = (encoding_rs::UTF_8.decode(printed).0, Canvas::default());
    for (index, line) in text.lines().take(LINES + 1).enumerate() {
        canvas.line(&clip(if index < LINES { line } else { "..." }, 64), Ink::Bad);
    }
    canvas
}
