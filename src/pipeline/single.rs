//! The calls that are about one case.

use std::borrow::Cow;
use std::ops::Range;

use bytes::Bytes;

use super::engine::Turns;
use super::evaluate::answer;
use super::fault::Fault;
use super::tally::Tally;
use crate::drawing::draw;
use crate::grading::{CaseError, Solved};
use crate::limits::{MAX_PAGE_SIZE, MAX_RESPONSE_BYTES};
use crate::problems::Strictness;
use crate::wire::protobuf::{Fields, Undecodable, Writer, result};
use crate::wire::tags::{self, ExplainRequest, ExplainResponse};

// A `Solve` is an `Explain` without the steps.
const _: () = assert!(
    ExplainRequest::TEST_CASE == tags::SolveRequest::TEST_CASE
        && ExplainRequest::STRICT == tags::SolveRequest::STRICT
        && ExplainResponse::RESULT == tags::SolveResponse::RESULT
);

/// A request this small skips the pool's queue. It is mostly solved in less time than a hand-off
/// takes, and at worst holds up an I/O thread for about a millisecond.
const INLINE_BYTES: usize = 1 << 10;
const DEFAULT_PAGE_SIZE: usize = 100;
/// Room for a result, besides four bytes for each that its answer takes in memory.
const RESULT_BYTES: usize = 16 << 10;

/// Answers a `SolveRequest`.
pub async fn solve(turns: Turns, request: Bytes) -> Result<Vec<u8>, Fault> {
    let (inline, observer) = (request.len() <= INLINE_BYTES, turns.clone());
    let work = move || Ok(Request::read(&request)?.answer(&observer, &mut |_| {})?.into_vec());
    if inline { work() } else { turns.start_whole(work).await.map_err(|_| Fault::Lost)? }
}

/// Answers an `ExplainRequest`.
pub async fn explain(turns: Turns, request: Bytes) -> Result<Vec<u8>, Fault> {
    let observer = turns.clone();
    let work = move || {
        let request = Request::read(&request)?;
        let size = match request.page_size as usize {
            0 => DEFAULT_PAGE_SIZE,
            size => size.min(MAX_PAGE_SIZE),
        };
        let first = request.first_step as usize;
        let (steps, mut page) = (first..first.saturating_add(size), Ok(Writer::default()));
        let mut write_page =
            |solved: &Solved| page = self::page(solved, steps.clone(), request.picture);
        let result = request.answer(&observer, &mut write_page)?;
        Ok([result.into_vec(), page?.into_vec()].concat())
    };
    turns.start_whole(work).await.map_err(|_| Fault::Lost)?
}

/// The fields of an `ExplainResponse` that are about `steps`, or as many of them as fit.
fn page(solved: &Solved, mut steps: Range<usize>, picture: bool) -> Result<Writer, CaseError> {
    let room = MAX_RESPONSE_BYTES - RESULT_BYTES - 4 * solved.answer.size();
    let name = if solved.case.id.is_empty() { "case" } else { &solved.case.id };
    loop {
        let mut out = Writer::default();
        let total = result::write_page(&mut out, solved.input, steps.clone());
        if picture {
            let canvas = draw(name, solved, steps.clone());
            let canvas = canvas.map_err(|error| CaseError::invalid(error.to_string()))?;
            out.bytes(ExplainResponse::SVG, canvas.to_svg());
        }
        match steps.end.min(total).saturating_sub(steps.start) {
            _ if out.len() <= room => return Ok(out),
            ..=1 => return Err(CaseError::limit("the picture does not fit a response")),
            // Steps differ in size, so it aims a little low.
            count => steps.end = steps.start + (count * room / out.len() * 15 / 16).max(1),
        }
    }
}

#[derive(Default)]
struct Request<'a> {
    case: Cow<'a, [u8]>,
    strictness: Strictness,
    first_step: u32,
    page_size: u32,
    picture: bool,
}

impl<'a> Request<'a> {
    fn read(message: &'a [u8]) -> Result<Self, Fault> {
        Self::decode(Fields::new(message)).map_err(|cause| Fault::bad_request(1, cause))
    }

    fn decode(mut fields: Fields<'a>) -> Result<Self, Undecodable> {
        let mut request = Self::default();
        while let Some(field) = fields.read()? {
            match field.tag {
                ExplainRequest::TEST_CASE => field.merge_into(&mut request.case)?,
                ExplainRequest::STRICT => request.strictness = Strictness::strict_if(field.flag()?),
                ExplainRequest::FIRST_STEP => request.first_step = field.uint32()?,
                ExplainRequest::PAGE_SIZE => request.page_size = field.uint32()?,
                ExplainRequest::PICTURE => request.picture = field.flag()?,
                _ => {}
            }
        }
        Ok(request)
    }

    /// A response that holds the case's result.
    fn answer(&self, observer: &Turns, inspect: &mut dyn FnMut(&Solved)) -> Result<Writer, Fault> {
        let (mut out, mut tally, mut outcome) =
            (Writer::with_capacity(256), Tally::default(), Ok(()));
        out.message(ExplainResponse::RESULT, |out| {
            outcome = answer(out, &mut tally, &self.case, 0, self.strictness, Some(inspect));
        });
        observer.observe(&tally);
        outcome.map(|()| out).map_err(Fault::Case)
    }
}
