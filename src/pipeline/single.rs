//! The calls that are about one case.

use std::borrow::Cow;

use bytes::Bytes;

use super::engine::Turns;
use super::evaluate::answer;
use super::fault::Fault;
use super::tally::Tally;
use crate::grading::Solved;
use crate::limits::MAX_PAGE_SIZE;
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
        let (first, mut page) = (request.first_step as usize, Writer::default());
        let steps = first..first.saturating_add(size);
        let mut write_page =
            |solved: &Solved| result::write_page(&mut page, solved.input, steps.clone());
        let result = request.answer(&observer, &mut write_page)?;
        Ok([result.into_vec(), page.into_vec()].concat())
    };
    turns.start_whole(work).await.map_err(|_| Fault::Lost)?
}

#[derive(Default)]
struct Request<'a> {
    case: Cow<'a, [u8]>,
    strictness: Strictness,
    first_step: u32,
    page_size: u32,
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
