//! Judges one output against one answer.

use std::fmt::Display;

use super::output::{Output, read_claim, too_large};
use crate::limits::MAX_TEXT_BYTES;
use crate::problems::{Answer, Problem, for_any};
use crate::words::clip;

/// Whether a verdict comes with its reason, which can reveal the answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Detail {
    /// The verdict alone.
    #[default]
    Hidden,
    /// Also why an output was not accepted.
    Full,
}

impl Detail {
    /// What the schema's or the command line's `detail` flag asks for.
    pub(crate) fn full_if(detail: bool) -> Self {
        if detail { Self::Full } else { Self::Hidden }
    }
}

/// The verdicts on an output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// Equal to the answer.
    Accepted,
    /// Integers in the right form, but not the answer.
    WrongAnswer,
    /// Anything else that was printed.
    MalformedOutput,
    /// There is no output.
    MissingOutput,
    /// The sandbox reported a failure.
    FailedRun,
}

impl Verdict {
    /// Every verdict, in the order of their discriminants.
    pub const ALL: [Self; 5] = [
        Self::Accepted,
        Self::WrongAnswer,
        Self::MalformedOutput,
        Self::MissingOutput,
        Self::FailedRun,
    ];

    /// The verdict's name in JSON and in metrics.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::WrongAnswer => "wrong_answer",
            Self::MalformedOutput => "malformed_output",
            Self::MissingOutput => "missing_output",
            Self::FailedRun => "failed_run",
        }
    }
}

/// A verdict and its reason.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Judgement {
    /// The verdict.
    pub verdict: Verdict,
    /// Why the output was not accepted, if that was asked for. It can reveal the answer.
    pub detail: String,
}

impl Judgement {
    pub(super) fn bare(verdict: Verdict) -> Self {
        Self { verdict, detail: String::new() }
    }

    fn new<D: Display>(verdict: Verdict, detail: Detail, reason: impl FnOnce() -> D) -> Self {
        match detail {
            Detail::Hidden => Self::bare(verdict),
            Detail::Full => {
                Self { verdict, detail: clip(&reason().to_string(), MAX_TEXT_BYTES).into() }
            }
        }
    }
}

/// Compares an output with the answer by value.
pub fn judge(answer: &Answer, output: &Output<'_>, detail: Detail) -> Judgement {
    match output {
        Output::Printed(text) => {
            for_any!(answer as Answer<P>(answer) => compare::<P>(answer, text, detail))
        }
        Output::Failure(word) => Judgement::new(Verdict::FailedRun, detail, || word),
        Output::Oversized => Judgement::new(Verdict::MalformedOutput, detail, too_large),
        Output::Missing => Judgement::bare(Verdict::MissingOutput),
    }
}

fn compare<P: Problem>(answer: &P::Answer, printed: &[u8], detail: Detail) -> Judgement {
    match read_claim::<P>(printed) {
        Ok(Some(claim)) if P::matches(answer, &claim) => Judgement::bare(Verdict::Accepted),
        Ok(Some(claim)) => {
            Judgement::new(Verdict::WrongAnswer, detail, || P::difference(answer, &claim))
        }
        Ok(None) if P::may_be_blank(answer) => Judgement::bare(Verdict::Accepted),
        Ok(None) => Judgement::new(Verdict::MalformedOutput, detail, || "it is blank"),
        Err(cause) => Judgement::new(Verdict::MalformedOutput, detail, || cause),
    }
}
