//! Scores `Submission` messages against one test set, for `Grade` and `GradeOne` alike.

use std::borrow::Cow;

use super::tally::{Outcome, Tally};
use crate::grading::{CaseError, Detail, Sheet, TestSet, check_id, guarded};
use crate::wire::protobuf::{Writer, report, submission};
use crate::words::quoted;

/// A submission, or as much of one as has come.
pub(super) struct Marked {
    id: String,
    sheet: Sheet,
}

pub(super) struct Grader {
    pub set: TestSet,
    pub detail: Detail,
}

impl Grader {
    /// Judges the outputs of one `Submission`, on top of its `earlier` parts.
    pub fn mark(&self, message: &[u8], earlier: Option<Marked>) -> Marked {
        let (earlier_id, mut sheet) = match earlier {
            Some(Marked { id, sheet }) => (Some(id), sheet),
            None => (None, Sheet::new(&self.set, self.detail)),
        };
        let mut id = Cow::default();
        let read = guarded(|| {
            submission::mark(message, &mut id, &self.set, &mut sheet)?;
            check_id("the id", &id)?;
            earlier_id.filter(|earlier| *earlier != id).map_or(Ok(()), |earlier| {
                Err(CaseError::invalid(format!(
                    "the submission_part before it has the id {}",
                    quoted(&earlier)
                )))
            })
        });
        if let Err(error) = read {
            sheet.refuse(error);
        }
        Marked { id: id.into_owned(), sheet }
    }

    /// Writes the report as the field `tag`.
    pub fn report(
        &self,
        out: &mut Writer,
        tag: u32,
        tally: &mut Tally,
        Marked { id, sheet }: Marked,
        index: u64,
    ) {
        let score = sheet.score();
        out.message(tag, |out| report::write_report(out, &self.set, &id, index, &score));
        tally.items += 1;
        let Ok(score) = score else {
            tally.errors += 1;
            return;
        };
        tally.perfect += u64::from(score.is_perfect());
        for (test, judgement) in self.set.tests().iter().zip(&score.judgements) {
            tally.record(Some(test.kind), Outcome::Judged(judgement.verdict));
        }
    }
}
