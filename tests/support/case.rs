//! A case in the statement's own shape, and its two forms on the wire.

use std::path::{Path, PathBuf};

use gridjudge::problems::{self, Table, Values, apps, ball, frame};
use gridjudge::wire::pb::{self, answer, case_result::Outcome, test_case::Input};
use serde::{Deserialize, Serialize};

pub type Rows = Vec<Vec<i64>>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Case {
    Apps { board: Rows, commands: Vec<[i64; 2]> },
    Ball { n: i64, m: i64, x: i64, y: i64, queries: Vec<[i64; 2]> },
    Frame { n: i64, build_frame: Vec<[i64; 4]> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Answer {
    Rows(Rows),
    Count(i64),
}

/// A line of `tests/cases/`.
#[derive(Deserialize)]
pub struct Known {
    pub id: String,
    #[serde(flatten)]
    pub case: Case,
    pub result: Answer,
}

pub fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn case_file(name: &str) -> String {
    std::fs::read_to_string(project_file(&format!("tests/cases/{name}.jsonl"))).unwrap()
}

pub fn known_cases() -> Vec<Known> {
    let text = ["official", "writeups", "wide"].map(case_file).concat();
    let known: Vec<Known> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(known.len() > 900);
    known
}

pub fn json_case(text: impl Into<String>) -> pb::TestCase {
    pb::TestCase { input: Some(Input::Json(text.into())), ..Default::default() }
}

pub fn text_output(text: &str) -> Option<pb::Output> {
    Some(pb::Output { value: Some(pb::output::Value::Text(text.into())) })
}

impl Case {
    /// A small ball case whose answer is `answer`.
    pub fn counting(answer: i64) -> Self {
        Self::Ball { n: 1, m: 1_000_000_000, x: 0, y: 0, queries: vec![[0, answer - 1]] }
    }

    pub fn line(&self) -> String {
        serde_json::to_string(self).unwrap()
    }

    pub fn json(&self) -> pb::TestCase {
        json_case(self.line())
    }

    pub fn typed(&self) -> pb::TestCase {
        fn column<T: TryFrom<i64>, const N: usize>(rows: &[[i64; N]], index: usize) -> Vec<T> {
            rows.iter().map(|row| row[index].try_into().ok().unwrap()).collect()
        }
        let input = match self {
            Self::Apps { board, commands } => Input::Apps(pb::AppsInput {
                board: Some(pb::Board {
                    rows: board.len() as u32,
                    columns: board[0].len() as u32,
                    cells: board.iter().flatten().map(|&id| id as u32).collect(),
                }),
                app_ids: column(commands, 0),
                arrows: column(commands, 1),
            }),
            Self::Ball { n, m, x, y, queries } => Input::Ball(pb::BallInput {
                n: *n as u32,
                m: *m as u32,
                x: Some(*x as u32),
                y: Some(*y as u32),
                directions: column(queries, 0),
                distances: column(queries, 1),
            }),
            Self::Frame { n, build_frame } => Input::Frame(pb::FrameInput {
                n: *n as u32,
                xs: column(build_frame, 0),
                ys: column(build_frame, 1),
                kinds: column(build_frame, 2),
                actions: column(build_frame, 3),
            }),
        };
        pb::TestCase { input: Some(input), ..Default::default() }
    }

    pub fn values(&self) -> Values {
        match self {
            Self::Apps { board, commands } => apps::values(board, commands),
            Self::Ball { n, m, x, y, queries } => ball::values(*n, *m, *x, *y, queries),
            Self::Frame { n, build_frame } => frame::values(*n, build_frame),
        }
    }

    pub fn from_values(values: &Values) -> Self {
        fn rows<Row: TryFrom<Vec<i64>>>(table: &Table) -> Vec<Row> {
            let row =
                |row: &[i32]| row.iter().map(|&cell| cell.into()).collect::<Vec<_>>().try_into();
            table.rows().map(|cells| row(cells).ok().unwrap()).collect()
        }
        match (values.parameters().numbers(), values.parameters().tables()) {
            ([], [board, commands]) => Self::Apps { board: rows(board), commands: rows(commands) },
            (&[n, m, x, y], [queries]) => Self::Ball { n, m, x, y, queries: rows(queries) },
            (&[n], [operations]) => Self::Frame { n, build_frame: rows(operations) },
            _ => unreachable!(),
        }
    }

    /// The library's answer.
    pub fn solve(&self, strictness: problems::Strictness) -> Result<Answer, problems::InputError> {
        Ok(match self.values().validate(strictness)?.solve() {
            problems::Answer::Apps(board) => Answer::Rows(
                board.each_row().map(|row| row.iter().map(|&id| id.into()).collect()).collect(),
            ),
            problems::Answer::Ball(count) => Answer::Count(count as i64),
            problems::Answer::Frame(pieces) => {
                Answer::Rows(pieces.iter().map(|piece| piece.row().map(i64::from).into()).collect())
            }
        })
    }
}

impl Answer {
    /// The answer in a result, which must have one.
    pub fn of(result: &pb::CaseResult) -> Self {
        let Some(Outcome::Answer(pb::Answer { value: Some(value) })) = &result.outcome else {
            panic!("no answer in {result:?}");
        };
        match value {
            answer::Value::Apps(board) => Self::Rows(board_rows(board)),
            answer::Value::Ball(count) => Self::Count(*count as i64),
            answer::Value::Frame(structure) => Self::Rows(structure_rows(structure)),
            answer::Value::Json(text) => Self::printed(serde_json::from_str(text).unwrap()),
        }
    }

    /// An answer as the worker prints it, in which a count is quoted.
    pub fn printed(value: serde_json::Value) -> Self {
        match value.as_str() {
            Some(count) => Self::Count(count.parse().unwrap()),
            None => Self::Rows(serde_json::from_value(value).unwrap()),
        }
    }
}

pub fn board_rows(board: &pb::Board) -> Rows {
    assert_eq!(board.cells.len() as u32, board.rows * board.columns);
    let row = |cells: &[u32]| cells.iter().map(|&id| id.into()).collect();
    board.cells.chunks(board.columns as usize).map(row).collect()
}

pub fn structure_rows(pb::Structure { xs, ys, kinds }: &pb::Structure) -> Rows {
    assert!(xs.len() == ys.len() && xs.len() == kinds.len());
    (0..xs.len()).map(|at| vec![xs[at].into(), ys[at].into(), kinds[at].into()]).collect()
}

/// The error in a result, which must have one.
pub fn error_of(result: &pb::CaseResult) -> (pb::ErrorCode, &str) {
    let Some(Outcome::Error(error)) = &result.outcome else { panic!("no error in {result:?}") };
    (error.code(), &error.message)
}
