//! Writes `eval`'s lines and counts them, wherever the cases were solved.

use anyhow::Result;

use crate::cli::batch::{self, Totals};
use crate::cli::cases::Origin;
use crate::cli::exit::Exit;
use crate::grading::{CaseError, IgnoredKeys, Judgement, Verdict};
use crate::problems::{Kind, text_form};
use crate::wire::json::write_result;
use crate::words::counted;

/// The counts of some results.
#[derive(Default)]
pub(super) struct Results {
    pub totals: Totals,
    verdicts: [u64; Verdict::ALL.len()],
    pub ignored_keys: IgnoredKeys,
    /// Counts the `.ans` files written, if they are wanted.
    answers_written: Option<u64>,
}

impl Results {
    pub fn new(write_answers: bool) -> Self {
        Self { answers_written: write_answers.then_some(0), ..Self::default() }
    }

    /// Writes the line of a case whose `answer` adds itself as JSON.
    #[inline(always)]
    pub fn answered(
        &mut self,
        out: &mut Vec<u8>,
        (id, origin): (&str, &Origin),
        kind: Kind,
        answer: impl Fn(&mut Vec<u8>),
        judgement: Option<&Judgement>,
    ) -> Result<()> {
        if let (Some(written), Origin::Text(case)) = (&mut self.answers_written, origin)
            && case.answer.is_none()
        {
            let mut json = Vec::new();
            answer(&mut json);
            case.write_answer(
                &text_form::of_json_answer(str::from_utf8(&json)?).map_err(anyhow::Error::msg)?,
            )?;
            *written += 1;
        }
        self.totals.records += 1;
        if let Some(judgement) = judgement {
            self.verdicts[judgement.verdict as usize] += 1;
        }
        write_result(out, &name(id, origin), kind, answer, judgement);
        Ok(())
    }

    pub fn failed(
        &mut self,
        out: &mut Vec<u8>,
        (id, origin): (&str, &Origin),
        error: &CaseError,
    ) -> Result<()> {
        self.totals.add_error(error.code);
        batch::error_line(out, &name(id, origin), error.code, &origin.explain(error))
    }

    pub fn add(&mut self, other: &Self) {
        self.totals.add(&other.totals);
        self.verdicts.iter_mut().zip(other.verdicts).for_each(|(all, more)| *all += more);
        other.ignored_keys.iter().for_each(|key| self.ignored_keys.add(key));
        self.answers_written = self.answers_written.zip(other.answers_written).map(|(a, b)| a + b);
    }

    pub fn summary(&self, seconds: f64) -> String {
        let Totals { records, errors, .. } = self.totals;
        let unjudged = records - errors - self.verdicts.iter().sum::<u64>();
        let verdicts = Verdict::ALL.map(Verdict::name).into_iter().zip(self.verdicts);
        let mut parts: Vec<String> = ([("answered", unjudged)].into_iter().chain(verdicts))
            .filter(|&(_, count)| count > 0)
            .map(|(name, count)| format!("{count} {name}"))
            .collect();
        parts.push(counted(errors, "error"));
        parts.extend(self.answers_written.map(|count| counted(count, ".ans file") + " written"));
        let keys = batch::ignored_keys(self.ignored_keys.iter());
        format!("{}: {} in {seconds:.2} s{keys}", counted(records, "case"), parts.join(", "))
    }

    pub fn exit(&self) -> Exit {
        let rejected =
            self.verdicts.iter().sum::<u64>() > self.verdicts[Verdict::Accepted as usize];
        self.totals.exit(if rejected { Exit::NotAccepted } else { Exit::Finished })
    }
}

/// A case without an id goes by its line's number.
#[inline(always)]
fn name<'a>(id: &'a str, origin: &Origin) -> std::borrow::Cow<'a, str> {
    match origin {
        Origin::Record(place, _) if id.is_empty() => {
            itoa::Buffer::new().format(place.number()).to_owned().into()
        }
        _ => id.into(),
    }
}
