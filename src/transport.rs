//! What the server and the client must agree on below the schema: HTTP/2 tuning and the token.

use std::fmt;
use std::time::Duration;

use subtle::ConstantTimeEq;
use tonic::metadata::{AsciiMetadataValue, MetadataMap};

/// h2 charges every unread DATA frame under 256 bytes to a budget of half the connection window,
/// and drops the connection when that is spent. So the connection window is the largest there is,
/// and the stream windows alone bound what is unread.
pub(crate) const CONNECTION_WINDOW: u32 = (1 << 31) - 1;
pub(crate) const STREAM_WINDOW: u32 = 1 << 20;
pub(crate) const MAX_FRAME: u32 = 256 << 10;

/// A quiet peer is pinged after this long, and given as long again to answer.
pub(crate) const KEEPALIVE: Duration = Duration::from_secs(20);

/// A streaming call with this key in its metadata gets an empty response every few seconds, while
/// it has work waiting or a request arriving. That tells a busy worker from a frozen one.
pub const HEARTBEATS: &str = "gridjudge-heartbeats";

const HEADER: &str = "authorization";
const SCHEME: &str = "Bearer ";

/// A bearer token. It never shows in debug output.
#[derive(Clone)]
pub struct Token(AsciiMetadataValue);

/// Why a text cannot be a token.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum TokenError {
    /// It is blank, which would let anyone in.
    #[error("the token is empty")]
    Empty,
    /// It cannot travel in a header.
    #[error("the token must be one line of printable ASCII")]
    NotPrintable,
}

impl Token {
    /// A token from a text, less any white space around it.
    pub fn new(text: &str) -> Result<Self, TokenError> {
        let text = text.trim();
        if text.is_empty() {
            return Err(TokenError::Empty);
        }
        let header = format!("{SCHEME}{text}").parse().ok().filter(|_| text.is_ascii());
        let mut header: AsciiMetadataValue = header.ok_or(TokenError::NotPrintable)?;
        header.set_sensitive(true);
        Ok(Self(header))
    }

    pub(crate) fn attach(&self, metadata: &mut MetadataMap) {
        metadata.insert(HEADER, self.0.clone());
    }

    /// Whether a call carries this token. The time taken says nothing of its characters.
    pub(crate) fn is_in(&self, metadata: &MetadataMap) -> bool {
        let sent = metadata
            .get(HEADER)
            .and_then(|header| header.as_bytes().split_at_checked(SCHEME.len()));
        sent.is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case(SCHEME.as_bytes())
                && token.ct_eq(&self.0.as_bytes()[SCHEME.len()..]).into()
        })
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}
