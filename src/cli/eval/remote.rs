//! Has workers solve the cases.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::pieces::{Piece, Pieces};
use super::results::Results;
use crate::cli::batch::Output;
use crate::cli::cases::Origin;
use crate::cli::feed::{self, Feeder};
use crate::cli::in_order::Source;
use crate::client::Client;
use crate::grading::Judgement;
use crate::problems::Strictness;
use crate::wire::pb::{self, answer::Value, case_result::Outcome};

pub(super) async fn run(
    client: Client,
    strictness: Strictness,
    mut pieces: Pieces,
    results: &mut Results,
    output: &mut Output,
) -> Result<()> {
    let max_bytes = client.max_item_bytes();
    let feed = feed::spawn(client.packer(strictness), move |feeder| {
        let mut spent = None;
        while let Some(piece) = pieces.next(spent)? {
            send(feeder, &piece, max_bytes)?;
            spent = Some(piece);
        }
        Ok(())
    });
    let mut out = Vec::new();
    feed.for_each_chunk(
        |chunks| client.evaluate_chunks(chunks),
        |replies| {
            out.clear();
            for (origin, result) in replies {
                write(&mut out, results, &origin, result)?;
            }
            output.write(&out)
        },
    )
    .await
}

fn send(feeder: &mut Feeder, piece: &Piece, max_bytes: usize) -> Result<()> {
    match piece {
        Piece::Records(block, file) => {
            feeder.push_block(block, file, |packer, record| match record.text() {
                Ok(text) => packer.json_case(text),
                Err(error) => packer.refuse(&record.id(), error),
            })
        }
        Piece::Text(cases) => cases.iter().try_for_each(|case| {
            feeder.push(Origin::Text(Arc::clone(case)), |packer| match case.read(max_bytes) {
                Ok(read) => packer.case(read),
                Err(error) => packer.refuse(&case.id, error),
            })
        }),
    }
}

fn write(
    out: &mut Vec<u8>,
    results: &mut Results,
    origin: &Origin,
    result: pb::CaseResult,
) -> Result<()> {
    let (kind, id) = (result.problem().known(), &*result.id);
    match (result.outcome, kind) {
        (Some(Outcome::Error(error)), _) => results.failed(out, (id, origin), &error.into()),
        (Some(Outcome::Answer(pb::Answer { value: Some(Value::Json(answer)) })), Some(kind)) => {
            let known = |judgement: pb::Judgement| {
                let verdict = judgement.verdict().known();
                let verdict =
                    verdict.with_context(|| format!("the verdict on {id:?} is unknown"))?;
                anyhow::Ok(Judgement { verdict, detail: judgement.detail })
            };
            let judgement = result.judgement.map(known).transpose()?;
            result.ignored_keys.iter().for_each(|key| results.ignored_keys.add(key));
            let answer = |out: &mut Vec<u8>| out.extend_from_slice(answer.as_bytes());
            results.answered(out, (id, origin), kind, answer, judgement.as_ref())
        }
        _ => bail!("the worker's result for {id:?} has no JSON answer to a known problem"),
    }
}
