//! Solves cases in this process, straight from a file's bytes to lines of output.

use std::sync::Arc;

use anyhow::Result;
use prost::Message;

use super::pieces::{Piece, Pieces};
use super::results::Results;
use crate::cli::batch::Output;
use crate::cli::cases::Origin;
use crate::cli::in_order;
use crate::client::{Unfit, fit_case, fit_json_case};
use crate::grading::{Case, CaseError};
use crate::limits::MAX_ID_BYTES;
use crate::problems::Strictness;
use crate::wire::{json, pb, protobuf};
use crate::words::clip;

#[derive(Clone, Copy)]
pub(super) struct Solver {
    pub strictness: Strictness,
    /// A case that a worker with this limit would refuse is refused here too.
    pub max_case_bytes: usize,
    pub write_answers: bool,
}

impl Solver {
    pub fn run(
        self,
        pieces: Pieces,
        threads: usize,
        all: &mut Results,
        output: &mut Output,
    ) -> Result<()> {
        for solved in in_order::map(pieces, threads, move |piece| self.piece(piece))? {
            let (lines, results) = solved?;
            output.write(&lines)?;
            all.add(&results);
        }
        Ok(())
    }

    fn piece(self, piece: &Piece) -> Result<(Vec<u8>, Results)> {
        let (mut out, mut results) = (Vec::new(), Results::new(self.write_answers));
        match piece {
            Piece::Records(block, file) => {
                out.reserve(block.size().min(256 * block.count()));
                for record in block.records() {
                    let origin = Origin::Record(record.place, file.clone());
                    let fitted = match record.text() {
                        Ok(text) if text.len() <= self.max_case_bytes => {
                            let read = |case: &mut _| json::read_case(text, self.strictness, case);
                            self.case(&mut out, &mut results, &origin, read)?;
                            continue;
                        }
                        Ok(text) => fit_json_case(text, self.max_case_bytes),
                        Err(error) => Err(Unfit { id: record.id(), error }),
                    };
                    self.message(&mut out, &mut results, &origin, fitted)?;
                }
            }
            Piece::Text(cases) => {
                for case in cases {
                    let read = case
                        .read(self.max_case_bytes)
                        .map_err(|error| Unfit { id: case.id.clone(), error });
                    let fitted = read.and_then(|read| fit_case(read, self.max_case_bytes));
                    self.message(&mut out, &mut results, &Origin::Text(Arc::clone(case)), fitted)?;
                }
            }
        }
        Ok((out, results))
    }

    #[inline(never)]
    fn message(
        self,
        out: &mut Vec<u8>,
        results: &mut Results,
        origin: &Origin,
        fitted: Result<pb::TestCase, Unfit>,
    ) -> Result<()> {
        match fitted.map(|case| case.encode_to_vec()) {
            Ok(message) => self.case(out, results, origin, |case| {
                protobuf::case::read(&message, self.strictness, case)
            }),
            Err(Unfit { id, error }) => {
                results.failed(out, (&clip(&id, MAX_ID_BYTES), origin), &error)
            }
        }
    }

    #[inline(always)]
    fn case<'a>(
        self,
        out: &mut Vec<u8>,
        results: &mut Results,
        origin: &Origin,
        read: impl FnOnce(&mut Case<'a>) -> Result<(), CaseError>,
    ) -> Result<()> {
        let (mut case, start) = (Case::default(), out.len());
        let written = case.solve(self.strictness, read, |solved| {
            solved.case.ignored_keys.iter().for_each(|key| results.ignored_keys.add(key));
            let answer = |out: &mut _| json::write_answer(out, solved.answer);
            let (name, kind) = ((&*solved.case.id, origin), solved.input.kind());
            Ok(results.answered(out, name, kind, answer, solved.judgement().as_ref()))
        });
        written.unwrap_or_else(|error| {
            out.truncate(start);
            results.failed(out, (&clip(&case.id, MAX_ID_BYTES), origin), &error)
        })
    }
}
