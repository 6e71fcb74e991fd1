//! Reads a file of cases or submissions as records of JSON text, without parsing them.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use indicatif::ProgressBar;
use serde_json::value::RawValue;

use crate::grading::CaseError;
use crate::limits::MAX_OUTPUT_BYTES;
use crate::wire::json::find_id;

const BUFFER_BYTES: usize = 256 << 10;
const ONE_PER_LINE: &str =
    "put each object on one line, or give the file a name that ends in .json";

/// Where in its file a record is, from 1.
#[derive(Debug, Clone, Copy)]
pub(super) enum Place {
    Line(u64),
    /// A line that does not hold a whole object, perhaps because it was meant to run on.
    PartialLine(u64),
    /// A position in a `.json` file.
    Item(u64),
}

impl Place {
    /// The id of a record that has none.
    pub fn number(self) -> u64 {
        let (Self::Line(number) | Self::PartialLine(number) | Self::Item(number)) = self;
        number
    }

    /// An error's message, with this place before it.
    pub fn explain(self, cause: &str) -> String {
        match self {
            Self::PartialLine(_) => format!(
                "{self}: {cause} (if the file is pretty-printed or an array, {ONE_PER_LINE})"
            ),
            Self::Line(_) | Self::Item(_) => format!("{self}: {cause}"),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if matches!(self, Self::Item(_)) { "item" } else { "line" };
        write!(f, "{unit} {}", self.number())
    }
}

/// Takes what a file holds.
pub(super) trait Visitor {
    /// The next record, or why it cannot be passed on.
    fn record(&mut self, place: Place, text: Result<&str, CaseError>) -> Result<()>;

    /// A line that is not UTF-8, with its bad bytes replaced.
    fn damaged(&mut self, place: Place, _text: &str, error: CaseError) -> Result<()> {
        self.record(place, Err(error))
    }

    /// Reading may now block, so what has been gathered should not wait.
    fn pause(&mut self) -> Result<()> {
        Ok(())
    }
}

impl<F: FnMut(Place, Result<&str, CaseError>) -> Result<()>> Visitor for F {
    fn record(&mut self, place: Place, text: Result<&str, CaseError>) -> Result<()> {
        self(place, text)
    }
}

/// UTF-16 with a byte-order mark becomes UTF-8. Anything else passes as it is, less its mark.
pub(super) fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// What a program printed, read no further than shows that it is over the limit.
pub(super) fn read_output(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let most = MAX_OUTPUT_BYTES as u64 + 1;
    let mut output = Vec::with_capacity(file.metadata()?.len().min(most) as usize + 1);
    decoded(file).take(most).read_to_end(&mut output)?;
    Ok(output)
}

/// The id in a damaged line, unless the damage is in it.
pub(super) fn intact_id(text: &str) -> Option<String> {
    find_id(text).filter(|id| !id.contains(char::REPLACEMENT_CHARACTER)).map(String::from)
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path == "-"
}

/// A file's name as messages give it.
pub(super) fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".into() } else { path.display().to_string() }
}

/// Reads `path`, or standard input for `-`. A record over `max_bytes` is an error, and is not held.
pub(super) fn read(
    path: &Path,
    max_bytes: usize,
    progress: &ProgressBar,
    visitor: &mut impl Visitor,
) -> Result<()> {
    let source: Box<dyn Read> = if is_stdin(path) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(|| format!("cannot read {}", name(path)))?)
    };
    let source = decoded(progress.wrap_read(source));
    let read = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        read_document(source, max_bytes, visitor)
    } else {
        Lines { max_bytes, number: 0, state: State::Start }.read(source, visitor)
    };
    read.with_context(|| name(path))
}

/// Objects, or arrays of them, laid out in any way.
fn read_document(
    mut source: impl Read,
    max_bytes: usize,
    visitor: &mut impl Visitor,
) -> Result<()> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    let mut number = 0;
    for value in serde_json::Deserializer::from_slice(&bytes).into_iter::<&RawValue>() {
        let value = value.context("invalid JSON")?;
        let items = if value.get().starts_with('[') {
            serde_json::from_str(value.get())?
        } else {
            vec![value]
        };
        for text in items.into_iter().map(RawValue::get) {
            number += 1;
            let text = if text.len() > max_bytes { Err(too_long(max_bytes)) } else { Ok(text) };
            visitor.record(Place::Item(number), text)?;
        }
    }
    Ok(())
}

fn too_long(max_bytes: usize) -> CaseError {
    CaseError::limit(format!("it is longer than the limit of {max_bytes} bytes"))
}

struct Lines {
    max_bytes: usize,
    number: u64,
    state: State,
}

/// How far the check for a pretty-printed file has got.
enum State {
    Start,
    /// The first line only opens a value. If the second is no whole object either, all are pieces.
    Opened(Place, String),
    Lines,
}

impl Lines {
    fn read(&mut self, source: impl Read, visitor: &mut impl Visitor) -> Result<()> {
        let mut source = BufReader::with_capacity(BUFFER_BYTES, source);
        // The start of a line that runs on past the buffer.
        let mut begun = Vec::new();
        loop {
            let buffer = match source.fill_buf() {
                Ok([]) => break,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                buffer => buffer?,
            };
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', buffer) {
                if begun.is_empty() {
                    self.line(&buffer[start..end], visitor)?;
                } else {
                    self.hold(&mut begun, &buffer[start..end]);
                    self.line(&begun, visitor)?;
                    begun.clear();
                }
                start = end + 1;
            }
            self.hold(&mut begun, &buffer[start..]);
            let read = buffer.len();
            source.consume(read);
            visitor.pause()?;
        }
        self.line(&begun, visitor)?;
        self.release_opener(visitor)
    }

    /// Keeps no more of a line than shows that it is too long.
    fn hold(&self, begun: &mut Vec<u8>, more: &[u8]) {
        let room = self.max_bytes.saturating_add(1) - begun.len();
        begun.extend_from_slice(&more[..more.len().min(room)]);
    }

    fn line(&mut self, line: &[u8], visitor: &mut impl Visitor) -> Result<()> {
        self.number += 1;
        let text = match str::from_utf8(line) {
            _ if line.len() > self.max_bytes => Err(too_long(self.max_bytes)),
            Ok(text) => Ok(text.trim_ascii_end()),
            Err(error) => Err(CaseError::invalid(format!(
                "invalid UTF-8 at byte {}; save the file as UTF-8",
                error.valid_up_to() + 1
            ))),
        };
        let body = text.as_ref().ok().map(|text| text.trim_start_matches('\u{feff}').trim());
        let whole = body.is_none_or(|body| body.starts_with('{') && body.ends_with('}'));
        let place = if whole { Place::Line(self.number) } else { Place::PartialLine(self.number) };
        match (&self.state, body) {
            (_, Some("")) => return Ok(()),
            (State::Start, Some(opener @ ("{" | "[" | "[{"))) => {
                self.state = State::Opened(place, opener.into());
                return Ok(());
            }
            (State::Start, Some(body)) if body.contains("\r{") => {
                bail!("the lines end in a carriage return alone; save the file with LF or CRLF")
            }
            (State::Start, _) if matches!(line, [b'{', 0, _, 0, ..] | [0, b'{', 0, ..]) => {
                bail!("this is UTF-16 without a byte-order mark; save the file as UTF-8")
            }
            (State::Opened(..), _) if !whole => {
                bail!("this is pretty-printed JSON, not JSON Lines; {ONE_PER_LINE}")
            }
            _ => self.release_opener(visitor)?,
        }
        match text {
            Err(error) if line.len() <= self.max_bytes => {
                visitor.damaged(place, &String::from_utf8_lossy(line), error)
            }
            text => visitor.record(place, text),
        }
    }

    /// Passes on a first line that was held back, and turned out to be merely broken.
    fn release_opener(&mut self, visitor: &mut impl Visitor) -> Result<()> {
        match std::mem::replace(&mut self.state, State::Lines) {
            State::Opened(place, opener) => visitor.record(place, Ok(&opener)),
            State::Start | State::Lines => Ok(()),
        }
    }
}
