//! Judges one output against one answer.

use std::borrow::Cow;
use std::fmt::Display;

use super::error::clip;
use super::printed::{Printed, is_blank, too_large};
use crate::limits::{MAX_OUTPUT_BYTES, MAX_TEXT_BYTES};
use crate::problems::apps::Apps;
use crate::problems::ball::Ball;
use crate::problems::frame::Frame;
use crate::problems::{Answer, Problem};

/// What a contestant's program returned.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Output<'a> {
    /// What it printed, which may be anything.
    Printed(Cow<'a, [u8]>),
    /// The sandbox's word for how the run failed.
    Failure(Cow<'a, str>),
    /// It printed too much to be sent.
    Oversized,
    /// Nothing is known of it.
    #[default]
    Missing,
}

impl<'a> Output<'a> {
    /// Printed text.
    pub fn text(text: &'a str) -> Self {
        Self::Printed(text.as_bytes().into())
    }

    /// An output that gets the same verdict, borrows nothing, and is within the limits on size.
    pub fn into_bounded(self) -> Output<'static> {
        match self {
            Self::Printed(text) if text.len() > MAX_OUTPUT_BYTES => Output::Oversized,
            Self::Printed(text) => Output::Printed(text.into_owned().into()),
            Self::Failure(word) => Output::Failure(clip(&word, MAX_TEXT_BYTES).into_owned().into()),
            Self::Oversized => Output::Oversized,
            Self::Missing => Output::Missing,
        }
    }

    /// The bytes that it holds.
    pub fn size(&self) -> usize {
        match self {
            Self::Printed(text) => text.len(),
            Self::Failure(word) => word.len(),
            Self::Oversized | Self::Missing => 0,
        }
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
    fn new<D: Display>(verdict: Verdict, detailed: bool, detail: impl FnOnce() -> D) -> Self {
        let detail = detailed.then(|| clip(&detail().to_string(), MAX_TEXT_BYTES).into_owned());
        Self { verdict, detail: detail.unwrap_or_default() }
    }
}

/// Compares an output with the answer by value, and gives the reason if `detailed`.
pub fn judge(answer: &Answer, output: &Output<'_>, detailed: bool) -> Judgement {
    match (output, answer) {
        // A program that prints a row per line prints nothing for an empty frame.
        (Output::Printed(text), Answer::Frame(pieces)) if pieces.is_empty() && is_blank(text) => {
            Judgement::new(Verdict::Accepted, false, String::new)
        }
        (Output::Printed(text), Answer::Apps(answer)) => read::<Apps>(answer, text, detailed),
        (Output::Printed(text), Answer::Ball(answer)) => read::<Ball>(answer, text, detailed),
        (Output::Printed(text), Answer::Frame(answer)) => read::<Frame>(answer, text, detailed),
        (Output::Failure(word), _) => Judgement::new(Verdict::FailedRun, detailed, || word),
        (Output::Oversized, _) => Judgement::new(Verdict::MalformedOutput, detailed, too_large),
        (Output::Missing, _) => Judgement::new(Verdict::MissingOutput, false, String::new),
    }
}

fn read<P: Problem<Printed: Printed>>(
    answer: &P::Answer,
    text: &[u8],
    detailed: bool,
) -> Judgement {
    match P::Printed::read(text) {
        Ok(printed) => compare::<P>(answer, &printed, detailed),
        Err(cause) => Judgement::new(Verdict::MalformedOutput, detailed, || cause),
    }
}

fn compare<P: Problem>(answer: &P::Answer, printed: &P::Printed, detailed: bool) -> Judgement {
    if P::matches(answer, printed) {
        return Judgement::new(Verdict::Accepted, false, String::new);
    }
    Judgement::new(Verdict::WrongAnswer, detailed, || P::difference(answer, printed))
}
