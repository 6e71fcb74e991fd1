//! The answer to `Describe`.

use super::options::Options;
use crate::limits;
use crate::problems::{Bounds, Kind};
use crate::wire::pb;

pub(super) fn describe(options: &Options) -> pb::DescribeResponse {
    let limits = pb::Limits {
        workers: options.workers.get() as u32,
        max_calls: options.max_calls,
        max_request_bytes: options.max_request_bytes as u32,
        max_request_items: limits::MAX_REQUEST_ITEMS as u32,
        max_id_bytes: limits::MAX_ID_BYTES as u32,
        max_output_bytes: limits::MAX_OUTPUT_BYTES as u32,
        max_response_bytes: limits::MAX_RESPONSE_BYTES as u32,
        max_tests: limits::MAX_TESTS as u32,
        max_test_set_bytes: limits::MAX_TEST_SET_BYTES as u32,
        max_page_size: limits::MAX_PAGE_SIZE as u32,
        stall_seconds: options.stall.as_secs() as u32,
        max_memory_bytes: options.memory_bytes() as u64,
        drain_seconds: options.drain.as_secs() as u32,
    };
    pb::DescribeResponse {
        version: crate::VERSION.into(),
        problems: Kind::ALL.map(problem).into(),
        limits: Some(limits),
    }
}

fn problem(kind: Kind) -> pb::ProblemInfo {
    let bounds = |&Bounds { name, worker: (min, max), statement: (strict_min, strict_max) }| {
        pb::Bounds { name: name.into(), min, max, strict_min, strict_max }
    };
    let spec = kind.spec();
    pb::ProblemInfo {
        problem: pb::Problem::from(kind).into(),
        name: spec.name.into(),
        number: spec.number,
        bounds: spec.bounds.iter().map(bounds).collect(),
    }
}
