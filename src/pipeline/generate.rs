//! Plans a test set on the pool, and then streams its cases.

use std::sync::Arc;

use bytes::Bytes;
use prost::Message;

use super::engine::Slice;
use super::fault::Fault;
use super::queue::{Queue, ResponseSize};
use super::tally::Tally;
use crate::grading::CaseError;
use crate::limits::MIB;
use crate::problems::{DEFAULT_GENERATED, DEFAULT_SEED, GenerateError, Plan, Planner};
use crate::wire::protobuf::Writer;
use crate::wire::tags::{GenerateResponse, TestCase};
use crate::wire::{json, pb};

/// More than any sound request takes. It bounds what decoding a list of families can cost.
const MAX_REQUEST_BYTES: usize = 4 << 10;
/// A line takes at most this many bytes for each integer of its input, its answer included.
const BYTES_PER_VALUE: usize = 12;
const BYTES_PER_CASE: usize = 512;

/// Queues the cases that a `GenerateRequest` asks for.
pub async fn generate(request: Bytes, queue: Queue) -> Result<(), Fault> {
    if request.len() > MAX_REQUEST_BYTES {
        return Err(Fault::TooLarge(1, format!("it is longer than {MAX_REQUEST_BYTES} bytes")));
    }
    let invalid = |cause: &str| Fault::Invalid(1, cause.into());
    let asked = pb::GenerateRequest::decode(&*request).map_err(|e| invalid(&e.to_string()))?;
    let plan = Arc::new(plan(&asked, &queue).await?);
    queue.account.keep(plan.size());
    if !asked.fingerprint.is_empty() && asked.fingerprint != plan.fingerprint() {
        return Err(invalid("this worker makes another set than the one to resume; start again"));
    }
    let mut next = asked.skip as usize;
    if next > plan.count() {
        return Err(invalid(&format!("skip is {next}, expected at most {}", plan.count())));
    }
    while next < plan.count() {
        let (first, mut most) = (next, 0);
        while next < plan.count() {
            let bytes = BYTES_PER_CASE + BYTES_PER_VALUE * plan.integers(next);
            if most + bytes > MIB && next > first {
                break;
            }
            (next, most) = (next + 1, most + bytes);
        }
        queue
            .push(ResponseSize { likely: most / 4, most }, write(Arc::clone(&plan), first..next))
            .await?;
    }
    Ok(())
}

async fn plan(asked: &pb::GenerateRequest, queue: &Queue) -> Result<Plan, Fault> {
    let refused = |error: GenerateError| Fault::from(CaseError::invalid(error.to_string()));
    let kind = asked.problem().known();
    let kind = kind.ok_or_else(|| Fault::Invalid(1, "problem is not set to a known one".into()))?;
    let families: Vec<&str> = asked.families.iter().map(String::as_str).collect();
    let count = asked.count.map_or(DEFAULT_GENERATED, |count| count as usize);
    let planner = Planner::new(kind, &families, count, asked.seed.unwrap_or(DEFAULT_SEED));
    let mut planner = Some(planner.map_err(refused)?);
    let job = queue.turns.start(move |slice| {
        loop {
            match planner.as_mut()?.step() {
                Ok(true) if slice.has_time() => {}
                Ok(true) => return None,
                Ok(false) => return planner.take().map(|planner| Ok(planner.finish())),
                Err(error) => return Some(Err(error)),
            }
        }
    });
    job.await.map_err(|_| Fault::Lost)?.map_err(refused)
}

fn write(
    plan: Arc<Plan>,
    mut cases: std::ops::Range<usize>,
) -> impl FnMut(&mut Writer, &mut Tally, &mut Slice) -> bool {
    move |out, tally, slice| {
        for index in cases.by_ref() {
            let case = plan.case(index);
            out.message(GenerateResponse::CASES, |out| {
                out.bytes(TestCase::ID, &case.id);
                out.text(TestCase::JSON, |text| json::write_generated(text, &case));
            });
            tally.items += 1;
            if !slice.has_time() {
                return false;
            }
        }
        out.bytes(GenerateResponse::FINGERPRINT, plan.fingerprint());
        true
    }
}

/// The last response of a `Generate` call.
pub fn generate_summary(tally: &Tally) -> Vec<u8> {
    let summary = Some(pb::GenerateSummary { cases: tally.items });
    pb::GenerateResponse { summary, ..Default::default() }.encode_to_vec()
}
