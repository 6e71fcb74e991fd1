//! Reads a file of cases or submissions as records of JSON text, without parsing them.

mod block;
mod buffer;
mod document;
mod lines;
mod mistakes;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use indicatif::ProgressBar;

pub(super) use block::{Block, Place, Record};
pub(super) use mistakes::Wanted;

use buffer::Buffer;
use document::Document;
use lines::Lines;

/// UTF-16 with a byte-order mark becomes UTF-8. Anything else passes as it is, less its mark.
pub(super) fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path == "-"
}

pub(super) fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// A file's name as messages give it.
pub(super) fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".into() } else { path.display().to_string() }
}

/// An open file of records.
pub(super) struct Records {
    name: String,
    wanted: Wanted,
    buffer: Buffer,
    layout: Layout,
}

enum Layout {
    Lines(Lines),
    Document(Document),
}

impl Records {
    /// Opens `path`, or standard input for `-`, and checks that it starts as `wanted` should.
    pub fn open(path: &Path, wanted: Wanted, progress: &ProgressBar) -> Result<Self> {
        let name = name(path);
        let source: Box<dyn Read + Send> = if is_stdin(path) {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path).with_context(|| format!("cannot read {name}"))?)
        };
        let mut buffer = Buffer::new(Box::new(decoded(progress.wrap_read(source))));
        let mut start = || {
            mistakes::check_kind(&mut buffer, wanted)?;
            if has_ending(path, "json") {
                return Ok(Layout::Document(Document::default()));
            }
            mistakes::check_lines(&mut buffer).map(|()| Layout::Lines(Lines::default()))
        };
        let layout = start().with_context(|| name.clone())?;
        Ok(Self { name, wanted, buffer, layout })
    }

    /// Reads the next block into this one's memory.
    pub fn reuse(&mut self, spent: Block) {
        self.buffer.reuse(spent.bytes);
    }

    /// The next records. It waits for no more than one.
    pub fn next_block(&mut self) -> Result<Option<Block>> {
        let block = match &mut self.layout {
            Layout::Lines(lines) => lines.next_block(&mut self.buffer),
            Layout::Document(document) => document.next_block(&mut self.buffer),
        };
        let block = block.with_context(|| self.name.clone())?;
        Ok(match self.wanted {
            Wanted::Cases => block,
            Wanted::Submissions => block.map(Block::mend_large_records),
        })
    }
}
