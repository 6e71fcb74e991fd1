//! What the streaming RPCs send back.

use bytes::Bytes;
use prost::Message;

use super::error::Error;
use crate::wire::pb;

/// The reply to one item.
pub(super) trait Reply: Sized + Send + 'static {
    /// The replies in one response, and the count of all if it is the summary.
    fn unpack(response: Bytes) -> Result<(Vec<Self>, Option<u64>), Error>;

    /// The reply to an item that could not be sent.
    fn refusal(id: String, error: pb::CaseError) -> Self;

    /// Its item's position.
    fn index(&mut self) -> &mut u64;
}

impl Reply for pb::CaseResult {
    fn unpack(response: Bytes) -> Result<(Vec<Self>, Option<u64>), Error> {
        let response = pb::EvaluateResponse::decode(&*response)?;
        Ok((response.results, response.summary.map(|summary| summary.cases)))
    }

    fn refusal(id: String, error: pb::CaseError) -> Self {
        Self { id, outcome: Some(pb::case_result::Outcome::Error(error)), ..Self::default() }
    }

    fn index(&mut self) -> &mut u64 {
        &mut self.index
    }
}

impl Reply for pb::Report {
    fn unpack(response: Bytes) -> Result<(Vec<Self>, Option<u64>), Error> {
        let response = pb::GradeResponse::decode(&*response)?;
        Ok((response.reports, response.summary.map(|summary| summary.submissions)))
    }

    fn refusal(id: String, error: pb::CaseError) -> Self {
        Self { id, outcome: Some(pb::report::Outcome::Error(error)), ..Self::default() }
    }

    fn index(&mut self) -> &mut u64 {
        &mut self.index
    }
}
