//! Draws the steps of a case, and its answer beside an output, for a terminal or as a picture.

mod apps;
mod ball;
mod canvas;
mod frame;
mod svg;

use std::ops::Range;

pub use canvas::Canvas;
use canvas::Ink;

use crate::grading::{Output, Solved, Verdict, read_claim};
use crate::problems::{Problem, Registered, Table, for_any};
use crate::words::{clip, counted};

/// How many steps are drawn for someone who names none.
const DEFAULT_STEPS: usize = 20;

/// How one problem is drawn.
trait Draw: Problem {
    /// Some steps, of which the first has the number `first`.
    fn steps(input: &Self::Input<'_>, trace: &Self::Trace, first: usize) -> Canvas;

    /// The answer, and the output too if it can be drawn. Both have their differences marked.
    fn ending(answer: &Self::Answer, claim: Option<&Self::Claim>) -> (Canvas, Option<Canvas>);

    /// The step at which to start looking for the cause of a wrong output.
    fn first_suspect(_: &Self::Input<'_>, _: &Self::Claim) -> usize {
        0
    }
}

/// The steps asked for start after the case's last.
#[derive(Debug, thiserror::Error)]
#[error("the case has {}, counted from 0, so there is no step {first}", counted(*total as u64, "step"))]
pub struct NoSuchStep {
    total: usize,
    first: usize,
}

/// The steps to draw for someone who names none: the first, unless the output points at others.
pub fn default_steps(solved: &Solved<'_, '_>) -> Range<usize> {
    let (input, output) = (&solved.input, solved.case.output.as_ref());
    let first = for_any!(input as Input<P>(input) => {
        claim::<P>(output).map_or(0, |claim| P::first_suspect(input, &claim))
    });
    first..first + DEFAULT_STEPS
}

/// Draws `steps` of the case called `name`, and then its answer and its output.
pub fn draw(
    name: &str,
    solved: &Solved<'_, '_>,
    steps: Range<usize>,
) -> Result<Canvas, NoSuchStep> {
    let Solved { input, answer, .. } = solved;
    let mut canvas = for_any!(input as Input<P>(input) => draw_steps::<P>(name, input, steps))?;
    let output = solved.case.output.as_ref();
    canvas.below(for_any!(answer as Answer<P>(answer) => draw_ending::<P>(answer, output)));
    if let Some(judgement) = solved.judgement() {
        let ink = if judgement.verdict == Verdict::Accepted { Ink::Good } else { Ink::Bad };
        let colon = if judgement.detail.is_empty() { "" } else { ": " };
        let verdict = format!("{}{colon}{}", judgement.verdict.name(), judgement.detail);
        canvas.below(Canvas::text(&verdict, ink));
    }
    Ok(canvas)
}

fn draw_steps<P: Draw + Registered>(
    name: &str,
    input: &P::Input<'_>,
    steps: Range<usize>,
) -> Result<Canvas, NoSuchStep> {
    let page = P::trace(input, steps.clone());
    let total = page.total_steps;
    if steps.start >= total.max(1) {
        return Err(NoSuchStep { total, first: steps.start });
    }
    let mut title = format!("{name}: {}, {}", P::KIND, counted(total as u64, "step"));
    let listed = P::parameters(input).tables().last().map_or(0, Table::height);
    if total < listed {
        title += &format!(" of {listed} until the answer is known");
    }
    let mut canvas = Canvas::text(&title, Ink::Heading);
    canvas.below(P::steps(input, &page.trace, steps.start));
    if steps.end < total {
        let next = format!("{}..{}", steps.end, total.min(steps.end + steps.len().max(1)));
        let more = counted((total - steps.end) as u64, "more step");
        canvas.below(Canvas::text(&format!("{more}; the next are --steps {next}"), Ink::Faint));
    }
    Ok(canvas)
}

/// The answer, and beside it the output if there is one.
fn draw_ending<P: Draw>(answer: &P::Answer, output: Option<&Output<'_>>) -> Canvas {
    let (right, given) = P::ending(answer, claim::<P>(output).as_ref());
    let marked = given.as_ref().is_some_and(|given| given.has('!') || right.has('!'));
    let mut ending = Canvas::titled("Answer", right);
    if let Some(output) = given.or_else(|| printed(output).map(excerpt)) {
        ending.beside(Canvas::titled("Output", output));
    }
    if marked {
        ending.line("! the answer and the output differ here", Ink::Faint);
    }
    ending
}

fn printed<'a>(output: Option<&'a Output<'_>>) -> Option<&'a [u8]> {
    match output? {
        Output::Printed(printed) => Some(printed),
        _ => None,
    }
}

fn claim<P: Problem>(output: Option<&Output<'_>>) -> Option<P::Claim> {
    read_claim::<P>(printed(output)?).ok()?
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
