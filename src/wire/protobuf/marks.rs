//! Reads a `Report` without the names in it, which repeat those of the `TestSet`.

use prost::Message;

use super::reader::{Field, Fields, Undecodable};
use crate::grading::Verdict;
use crate::wire::pb;
use crate::wire::tags::{GradeResponse, GroupScore, Report, Score, TestVerdict};

/// One report. Its lists are in the order of the test set's.
#[derive(Debug, Default)]
pub struct Marks {
    pub id: String,
    pub index: u64,
    /// Why there is no score.
    pub error: Option<pb::CaseError>,
    pub points: u32,
    pub groups: Vec<u32>,
    pub verdicts: Vec<Verdict>,
    /// The positions of the tests that have a detail, and their details.
    pub details: Vec<(usize, String)>,
}

/// The reports in a `GradeResponse`, and the count of all if it is the summary.
pub fn read(response: &[u8]) -> Result<(Vec<Marks>, Option<u64>), Undecodable> {
    let (mut fields, mut reports, mut total) = (Fields::new(response), Vec::new(), None);
    while let Some(field) = fields.read()? {
        match field.tag {
            GradeResponse::REPORTS => reports.push(report(field.message()?)?),
            GradeResponse::SUMMARY => {
                total = Some(generated::<pb::GradeSummary>(field)?.submissions)
            }
            _ => {}
        }
    }
    Ok((reports, total))
}

fn report(mut fields: Fields<'_>) -> Result<Marks, Undecodable> {
    let mut marks = Marks::default();
    while let Some(field) = fields.read()? {
        match field.tag {
            Report::ID => marks.id = field.text()?.into(),
            Report::INDEX => marks.index = field.varint()?,
            Report::ERROR => marks.error = Some(generated(field)?),
            Report::SCORE => score(field.message()?, &mut marks)?,
            _ => {}
        }
    }
    Ok(marks)
}

fn score(mut fields: Fields<'_>, marks: &mut Marks) -> Result<(), Undecodable> {
    while let Some(field) = fields.read()? {
        match field.tag {
            Score::POINTS => marks.points = field.uint32()?,
            Score::GROUPS => marks.groups.push(group_points(field.message()?)?),
            Score::VERDICTS => verdict(field.message()?, marks)?,
            _ => {}
        }
    }
    Ok(())
}

fn group_points(mut fields: Fields<'_>) -> Result<u32, Undecodable> {
    let mut points = 0;
    while let Some(field) = fields.read()? {
        if field.tag == GroupScore::POINTS {
            points = field.uint32()?;
        }
    }
    Ok(points)
}

fn verdict(mut fields: Fields<'_>, marks: &mut Marks) -> Result<(), Undecodable> {
    let (mut code, mut detail) = (0, None);
    while let Some(field) = fields.read()? {
        match field.tag {
            TestVerdict::VERDICT => code = field.uint32()?,
            TestVerdict::DETAIL => detail = Some(field.text()?),
            _ => {}
        }
    }
    let verdict = pb::Verdict::try_from(code as i32).ok().and_then(pb::Verdict::known);
    marks.details.extend(detail.map(|detail| (marks.verdicts.len(), detail.into())));
    marks.verdicts.push(verdict.ok_or(Undecodable::Malformed)?);
    Ok(())
}

fn generated<T: Message + Default>(field: Field<'_>) -> Result<T, Undecodable> {
    T::decode(field.bytes()?).map_err(|_| Undecodable::Malformed)
}
