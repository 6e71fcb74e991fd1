//! The cases of all the files that `eval` is given, in pieces that one thread can take.

use std::path::PathBuf;
use std::sync::Arc;
use std::vec;

use anyhow::Result;
use indicatif::ProgressBar;

use crate::cli::in_order::Source;
use crate::cli::records::{self, Block, Records, Wanted};
use crate::cli::text_cases::{self, TextCase};

/// The most `.in` files in a piece. They are read by whoever takes it.
const TEXT_CASES: usize = 4;

pub(super) enum Piece {
    /// Records, and their file's name if there are several files.
    Records(Block, Option<Arc<str>>),
    Text(Vec<Arc<TextCase>>),
}

pub(super) struct Pieces {
    paths: vec::IntoIter<PathBuf>,
    names_files: bool,
    open: Open,
    progress: ProgressBar,
}

enum Open {
    Records(Box<Records>, Option<Arc<str>>),
    Text(vec::IntoIter<TextCase>),
}

impl Pieces {
    pub fn new(paths: Vec<PathBuf>, progress: ProgressBar) -> Self {
        let (names_files, open) = (paths.len() > 1, Open::Text(vec::IntoIter::default()));
        Self { paths: paths.into_iter(), names_files, open, progress }
    }
}

impl Source for Pieces {
    type Piece = Piece;

    fn next(&mut self, mut spent: Option<Piece>) -> Result<Option<Piece>> {
        loop {
            match &mut self.open {
                Open::Records(records, file) => {
                    if let Some(Piece::Records(block, _)) = spent.take() {
                        records.reuse(block);
                    }
                    if let Some(block) = records.next_block()? {
                        return Ok(Some(Piece::Records(block, file.clone())));
                    }
                }
                Open::Text(cases) if cases.len() > 0 => {
                    self.progress.tick();
                    return Ok(Some(Piece::Text(cases.take(TEXT_CASES).map(Arc::new).collect())));
                }
                Open::Text(_) => {}
            }
            let Some(path) = self.paths.next() else { return Ok(None) };
            self.open = match text_cases::list(&path)? {
                Some(cases) => Open::Text(cases.into_iter()),
                None => {
                    let records = Records::open(&path, Wanted::Cases, &self.progress)?;
                    Open::Records(
                        records.into(),
                        self.names_files.then(|| records::name(&path).into()),
                    )
                }
            };
        }
    }
}
