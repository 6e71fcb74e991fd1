//! Scores one submission with an answer key.

use std::borrow::Cow;

use bytes::Bytes;

use super::engine::Turns;
use super::fault::Fault;
use super::grader::Grader;
use super::tally::Tally;
use crate::grading::Detail;
use crate::wire::protobuf::{Fields, Undecodable, Writer, key};
use crate::wire::tags::{GradeOneRequest, GradeOneResponse};

/// Nothing is solved, so the work follows the request's size. Up to this size, it takes about as
/// long as a hand-off to the pool.
const INLINE_BYTES: usize = 32 << 10;

/// Answers a `GradeOneRequest`.
pub async fn grade_one(turns: Turns, request: Bytes) -> Result<Vec<u8>, Fault> {
    let (inline, observer) = (request.len() <= INLINE_BYTES, turns.clone());
    let work = move || {
        let Request { key, submission, detail } =
            Request::read(Fields::new(&request)).map_err(|cause| Fault::bad_request(1, cause))?;
        let grader = Grader { set: key::read(&key)?, detail };
        let submission =
            submission.ok_or_else(|| Fault::Invalid(1, "it has no submission".into()))?;
        let (mut out, mut tally) = (Writer::default(), Tally::default());
        out.reserve(key.len().min(INLINE_BYTES));
        grader.report(
            &mut out,
            GradeOneResponse::REPORT,
            &mut tally,
            grader.mark(&submission, None),
            0,
        );
        observer.observe(&tally);
        Ok(out.into_vec())
    };
    if inline { work() } else { turns.start_whole(work).await.map_err(|_| Fault::Lost)? }
}

#[derive(Default)]
struct Request<'a> {
    key: Cow<'a, [u8]>,
    submission: Option<Cow<'a, [u8]>>,
    detail: Detail,
}

impl<'a> Request<'a> {
    fn read(mut fields: Fields<'a>) -> Result<Self, Undecodable> {
        let mut request = Self::default();
        while let Some(field) = fields.read()? {
            match field.tag {
                GradeOneRequest::ANSWER_KEY => field.merge_into(&mut request.key)?,
                GradeOneRequest::SUBMISSION => {
                    field.merge_into(request.submission.get_or_insert_default())?
                }
                GradeOneRequest::DETAIL => request.detail = Detail::full_if(field.flag()?),
                _ => {}
            }
        }
        Ok(request)
    }
}
