//! The limits that are the same for every worker. Those on inputs belong to each problem.

/// Bytes in a mebibyte.
pub const MIB: usize = 1 << 20;

/// Cases, tests or submissions in one request.
pub const MAX_REQUEST_ITEMS: usize = 262_144;
/// Bytes in an id or a group's name.
pub const MAX_ID_BYTES: usize = 256;
/// Bytes in one output.
pub const MAX_OUTPUT_BYTES: usize = 4 * MIB;
/// Bytes in one response: what stock clients accept by default.
pub const MAX_RESPONSE_BYTES: usize = 4 * MIB;
/// Bytes in an error's message or a verdict's detail.
pub const MAX_TEXT_BYTES: usize = 400;
/// Tests in one test set. With the limits on ids and texts, a report on them fits one response.
pub const MAX_TESTS: usize = 4_096;
/// Bytes of answers kept for one test set.
pub const MAX_TEST_SET_BYTES: usize = 32 * MIB;
/// Points of one group. With [`MAX_TESTS`], a score fits 32 bits.
pub const MAX_POINTS: u32 = 1_000_000;
/// Steps in one page of an explanation.
pub const MAX_PAGE_SIZE: usize = 500;
