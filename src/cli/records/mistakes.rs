//! Tells from its start that a file is not what is wanted, so that it gets one message, and not one
//! for each of its lines.

use std::fmt;

use anyhow::{Result, bail};

use super::buffer::Buffer;
use super::lines::{body, is_whole};
use crate::problems::Kind;

pub(super) const ONE_PER_LINE: &str =
    "put each object on one line, or give the file a name that ends in .json";

/// How much of a file is looked at.
const HEAD_BYTES: usize = 64 << 10;

/// What a file should hold.
#[derive(Clone, Copy)]
pub(in crate::cli) enum Wanted {
    Cases,
    Submissions,
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cases => {
                r#"a case file with one JSON object per line, such as {"n": 5, "build_frame": [[0,0,0,1]]}"#
            }
            Self::Submissions => {
                r#"a folder of outputs, or one JSON object per line, such as {"id": "s1", "outputs": {"t1": 4}}"#
            }
        })
    }
}

/// Refuses what is not JSON at all.
pub(super) fn check_kind(buffer: &mut Buffer, wanted: Wanted) -> Result<()> {
    let head = head(buffer, |lines| !lines.is_empty())?;
    let has = |part: &str| memchr::memmem::find(head, part.as_bytes()).is_some();
    let has_lists = has("[[") || Kind::ALL.iter().any(|kind| has(kind.spec().last_key()));
    let is_plain = head.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace());
    let found = match head {
        [b'P', b'K', 3 | 5, 4 | 6, ..] => "a zip archive or an Excel workbook",
        [0x1f, 0x8b, ..] => "a gzip archive",
        [b'{' | b'[', 0, _, 0, ..] | [0, b'{' | b'[', 0, ..] => {
            bail!("this is UTF-16 without a byte-order mark; save the file as UTF-8")
        }
        _ if has_lists && !has("{") => "a table",
        [b'0'..=b'9', ..] if is_plain && matches!(wanted, Wanted::Cases) => {
            bail!("this looks like a text case; to read it as one, give it a name that ends in .in")
        }
        _ => return Ok(()),
    };
    bail!("this is {found}, expected {wanted}")
}

/// Refuses JSON that is not one object per line. A first line that is merely broken is let through.
pub(super) fn check_lines(buffer: &mut Buffer) -> Result<()> {
    let only_opens = |line: &[u8]| matches!(line, b"{" | b"[" | b"[{");
    let head = head(buffer, |lines| lines.iter().any(|line| !only_opens(line)))?;
    match lines(head)[..] {
        [first, ..] if memchr::memmem::find(first, b"\r{").is_some() => {
            bail!("the lines end in a carriage return alone; save the file with LF or CRLF")
        }
        [first, second, ..] if only_opens(first) && !is_whole(second) => {
            bail!("this is pretty-printed JSON, not JSON Lines; {ONE_PER_LINE}")
        }
        _ => Ok(()),
    }
}

/// The start of the file. Standard input may be slow, so it is read only until the lines that have
/// ended are `enough`.
fn head(buffer: &mut Buffer, enough: impl Fn(&[&[u8]]) -> bool) -> Result<&[u8]> {
    loop {
        let held = buffer.held();
        let ended = &held[..memchr::memrchr(b'\n', held).unwrap_or(0)];
        if held.len() >= HEAD_BYTES || enough(&lines(ended)) || !buffer.fill()? {
            return Ok(&buffer.held()[..buffer.held().len().min(HEAD_BYTES)]);
        }
    }
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split(|&byte| byte == b'\n').map(body).filter(|line| !line.is_empty()).collect()
}
