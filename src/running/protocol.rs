//! What a harness and its runner say to each other.
//!
//! Requests come on descriptor 3 and replies leave on 4, so nothing that a solution prints or reads
//! can be taken for either. Each is a line `WORD CAUSE LENGTH`, and then that many bytes.
//!
//! | Word | Is sent | Its bytes |
//! |---|---|---|
//! | `ready` | First, before any of the user's code runs | |
//! | `unbuilt` | In place of that | Why the file cannot be used |
//! | `case` | By the runner. Its cause is `explain` if a slow traceback is worth making | The arguments, as one JSON array |
//! | `returned` | Once for each case | The value, as an output |
//! | `raised` | In place of that. Its cause is the exception's class or the signal | The traceback |
//! | `memory` | In place of that, if an allocation failed | |

use crate::limits::MAX_OUTPUT_BYTES;

const MAX_HEADER_BYTES: usize = 1 << 10;

/// A harness's reply.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Reply {
    Ready,
    Unbuilt(String),
    Returned(Vec<u8>),
    Raised {
        cause: String,
        traceback: String,
    },
    Memory,
    /// It announces more than an output may have.
    TooLong,
    Garbled,
}

pub(super) fn request(input: &[u8], explain: bool) -> Vec<u8> {
    let cause = if explain { "explain" } else { "-" };
    [format!("case {cause} {}\n", input.len()).as_bytes(), input].concat()
}

/// The reply in `bytes`, once it is whole.
pub(super) fn reply(bytes: &[u8]) -> Option<Reply> {
    let Some(end) = bytes.iter().take(MAX_HEADER_BYTES).position(|&byte| byte == b'\n') else {
        return (bytes.len() >= MAX_HEADER_BYTES).then_some(Reply::Garbled);
    };
    let (header, body) = (String::from_utf8_lossy(&bytes[..end]), &bytes[end + 1..]);
    let &[word, cause, length] = &header.split(' ').collect::<Vec<_>>()[..] else {
        return Some(Reply::Garbled);
    };
    let text = || String::from_utf8_lossy(body).into_owned();
    Some(match (word, length.parse::<usize>()) {
        (_, Ok(length)) if length > MAX_OUTPUT_BYTES => Reply::TooLong,
        (_, Ok(length)) if body.len() < length => return None,
        (_, length) if length != Ok(body.len()) => Reply::Garbled,
        ("ready", _) => Reply::Ready,
        ("unbuilt", _) => Reply::Unbuilt(text()),
        ("returned", _) => Reply::Returned(body.into()),
        ("raised", _) => Reply::Raised { cause: cause.into(), traceback: text() },
        ("memory", _) => Reply::Memory,
        _ => Reply::Garbled,
    })
}
