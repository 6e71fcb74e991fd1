//! Writes a `CaseResult`, and a page of a case's steps.

use std::ops::Range;

use super::problems::Typed;
use super::writer::Writer;
use crate::grading::{Case, CaseError, Judgement, Solved, Source};
use crate::limits::MAX_ID_BYTES;
use crate::problems::{Input, Problem, for_any};
use crate::wire::tags::{self, CaseResult, ExplainResponse};
use crate::wire::{json, pb};
use crate::words::clip;

/// Writes the result of a case that has an answer, which is typed if the case was.
#[inline]
pub fn write_answer(out: &mut Writer, solved: &Solved<'_, '_>, judgement: Option<&Judgement>) {
    let answer = solved.answer;
    out.message(CaseResult::ANSWER, |out| match solved.case.source {
        Some(Source::Typed(_)) => {
            for_any!(answer as Answer<P>(answer) => P::write_typed_answer(out, answer))
        }
        _ => out.text(tags::Answer::JSON, |text| json::write_answer(text, answer)),
    });
    if let Some(Judgement { verdict, detail }) = judgement {
        out.message(CaseResult::JUDGEMENT, |out| {
            out.uint(tags::Judgement::VERDICT, pb::Verdict::from(*verdict) as u64);
            out.bytes(tags::Judgement::DETAIL, detail);
        });
    }
}

/// Writes the fields that tell which case a result is for.
#[inline(always)]
pub fn write_identity(out: &mut Writer, case: &Case<'_>, index: u64) {
    out.bytes(CaseResult::ID, clip(&case.id, MAX_ID_BYTES).as_bytes());
    out.uint(CaseResult::INDEX, index);
    out.uint(CaseResult::PROBLEM, case.kind.map_or(0, |kind| pb::Problem::from(kind) as u64));
    case.ignored_keys.iter().for_each(|key| out.bytes(CaseResult::IGNORED_KEYS, key));
}

/// Writes a `CaseError` as the field `tag`.
pub fn write_error(out: &mut Writer, tag: u32, error: &CaseError) {
    out.message(tag, |out| {
        out.bytes(tags::CaseError::MESSAGE, &error.message);
        out.uint(tags::CaseError::CODE, pb::ErrorCode::from(error.code) as u64);
    });
}

/// Writes the fields of an `ExplainResponse` that are about `steps`, and tells `total_steps`.
pub fn write_page(out: &mut Writer, input: &Input<'_>, steps: Range<usize>) -> usize {
    let total_steps = for_any!(input as Input<P>(input) => {
        let page = P::trace(input, steps.clone());
        P::write_trace(out, &page.trace);
        page.total_steps
    });
    out.uint(ExplainResponse::TOTAL_STEPS, total_steps as u64);
    if steps.end < total_steps {
        out.uint(ExplainResponse::NEXT_STEP, steps.end as u64);
    }
    total_steps
}
