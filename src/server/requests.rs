//! A call's incoming messages, numbered, with tonic's errors put in our own words.

use std::error::Error;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use tonic::{Code, Status, Streaming};

use crate::pipeline::Fault;

/// Messages and their numbers, from 1.
pub(super) type Requests = BoxStream<'static, Result<(u64, Bytes), Fault>>;

pub(super) fn numbered(messages: Streaming<Bytes>, max_bytes: usize) -> Requests {
    let mut number = 0;
    let numbered = messages.map(move |message| {
        number += 1;
        message
            .map(|bytes| (number, bytes))
            .map_err(|status| unreadable(number, &status, max_bytes))
    });
    numbered.boxed()
}

fn unreadable(number: u64, status: &Status, max_bytes: usize) -> Fault {
    let too_large =
        |when| Fault::TooLarge(number, format!("it is over the limit of {max_bytes} bytes{when}"));
    match status.code() {
        // Only an error of the connection has another beneath it.
        _ if status.source().is_some() => Fault::Cancelled,
        Code::OutOfRange => too_large(""),
        Code::ResourceExhausted => too_large(" once decompressed"),
        _ => Fault::Invalid(number, status.message().into()),
    }
}

/// The one message of a call that takes one, and keeps its slot only for so long without sending it.
pub(super) async fn only(mut requests: Requests, patience: Duration) -> Result<Bytes, Fault> {
    let missing = || Fault::Invalid(1, "the call ended, expected one request".into());
    let read = async {
        let (_, request) = requests.try_next().await?.ok_or_else(missing)?;
        // A second would otherwise be lost silently.
        match requests.try_next().await? {
            Some((number, _)) => {
                Err(Fault::Invalid(number, "this method takes one request".into()))
            }
            None => Ok(request),
        }
    };
    tokio::time::timeout(patience, read).await.map_err(|_| Fault::Unsent(patience))?
}
