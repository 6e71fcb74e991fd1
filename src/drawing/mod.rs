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
use crate::problems::{Problem, Registered, for_any};
use crate::words::{clip, counted};

/// How one problem is drawn.
trait Draw: Problem {
    /// Some steps, of which the first has the number `first`.
    fn steps(input: &Self::Input<'_>, trace: &Self::Trace, first: usize) -> Canvas;

    /// The answer, and the output too if it can be drawn. Both have their differences marked.
    fn ending(answer: &Self::Answer, claim: Option<&Self::Claim>) -> (Canvas, Option<Canvas>);
}

/// The steps asked for start after the case's last.
#[derive(Debug, thiserror::Error)]
#[error("the case has {}, counted from 0, so there is no step {first}", counted(*total as u64, "step"))]
pub struct NoSuchStep {
    total: usize,
    first: usize,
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
    let title = format!("{name}: {}, {}", P::KIND, counted(total as u64, "step"));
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
    let printed = match output {
        Some(Output::Printed(printed)) => Some(&**printed),
        _ => None,
    };
    let claim = printed.and_then(|printed| read_claim::<P>(printed).ok()?);
    let (right, given) = P::ending(answer, claim.as_ref());
    let mut ending = Canvas::titled("Answer", right);
    if let Some(output) = given.or_else(|| printed.map(excerpt)) {
        ending.beside(Canvas::titled("Output", output));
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
