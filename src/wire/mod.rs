//! Protobuf, JSON and text, to and from the types of [`problems`](crate::problems) and
//! [`grading`](crate::grading).
//!
//! Moving a case costs more than solving it, so requests are not decoded into the generated
//! types of [`pb`]. They are walked in place, and a packed column is used where it lies.

mod codec;
mod codes;
pub(crate) mod json;
pub(crate) mod protobuf;
pub(crate) mod text;

pub(crate) use codec::BytesCodec;

/// The schema's messages, and a plain tonic client for it.
#[allow(missing_docs, clippy::all, reason = "generated code")]
pub mod pb {
    include!(concat!(env!("OUT_DIR"), "/gridjudge.v1.rs"));
}

/// The schema's field numbers.
#[allow(dead_code, reason = "generated code")]
pub(crate) mod tags {
    include!(concat!(env!("OUT_DIR"), "/tags.rs"));
}

/// The schema as an encoded `FileDescriptorSet`.
pub(crate) const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// The trailer in which a failed `Grade` call gives the position of the test at fault.
pub const TEST_INDEX_TRAILER: &str = "gridjudge-test-index";
