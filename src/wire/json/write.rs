//! Writes answers and inputs as compact JSON.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::plain::first_special;
use crate::grading::Judgement;
use crate::problems::{Answer, AnswerWriter, GeneratedCase, Kind, Table, Values};

/// Writes a line of `eval`'s output. A tiny case costs little more than this, so it is put
/// together by hand.
#[inline]
pub fn write_result(
    out: &mut Vec<u8>,
    id: &str,
    kind: Kind,
    answer: impl FnOnce(&mut Vec<u8>),
    judgement: Option<&Judgement>,
) {
    out.extend_from_slice(br#"{"id":"#);
    write_string(out, id);
    out.extend_from_slice(br#","problem":""#);
    out.extend_from_slice(kind.spec().name.as_bytes());
    out.extend_from_slice(br#"","answer":"#);
    answer(out);
    if let Some(Judgement { verdict, detail }) = judgement {
        out.extend_from_slice(br#","verdict":"#);
        write_string(out, verdict.name());
        if !detail.is_empty() {
            out.extend_from_slice(br#","detail":"#);
            write_string(out, detail);
        }
    }
    out.extend_from_slice(b"}\n");
}

/// Writes a generated test as a line of a case file, without the line's end.
pub fn write_generated(out: &mut Vec<u8>, case: &GeneratedCase) {
    #[derive(serde::Serialize)]
    struct Line<'a> {
        id: &'a str,
        group: &'a str,
        points: u32,
        #[serde(flatten)]
        values: &'a Values,
    }

    let GeneratedCase { id, group, points, values } = case;
    serde_json::to_writer(&mut *out, &Line { id, group, points: *points, values })
        .expect("a case can always be written to a vector");
    out.pop();
    out.extend_from_slice(br#","expected":"#);
    write_answer(out, &case.solve());
    out.push(b'}');
}

/// Writes an array of rows, or a quoted number, which JavaScript and jq cannot round. This is most
/// of what a result costs, so it does not go through serde.
#[inline]
pub fn write_answer(out: &mut Vec<u8>, answer: &Answer) {
    answer.write(&mut Json(out));
}

struct Json<'a>(&'a mut Vec<u8>);

impl AnswerWriter for Json<'_> {
    #[inline]
    fn integer(&mut self, value: u64) {
        self.0.push(b'"');
        write_integer(self.0, value);
        self.0.push(b'"');
    }

    #[inline]
    fn rows<T: Copy + Into<u32>>(&mut self, rows: impl Iterator<Item = impl AsRef<[T]>>) {
        write_rows(self.0, rows);
    }
}

/// The statement's parameters, by their names.
impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (spec, parameters) = (self.kind().spec(), self.parameters());
        let mut map = serializer.serialize_map(None)?;
        for (name, number) in spec.numbers.iter().zip(parameters.numbers()) {
            map.serialize_entry(name, number)?;
        }
        for (own, table) in spec.tables.iter().zip(parameters.tables()) {
            map.serialize_entry(own.name, table)?;
        }
        map.end()
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows())
    }
}

/// Writes a string, quoted and escaped.
#[inline(always)]
fn write_string(out: &mut Vec<u8>, text: &str) {
    let bytes = text.as_bytes();
    if first_special(bytes).is_none() {
        out.push(b'"');
        out.extend_from_slice(bytes);
        return out.push(b'"');
    }
    serde_json::to_writer(out, text).expect("a string can always be written to a vector");
}

/// For each value below 1,000: its digits and a comma, and how many bytes those are.
static SPELLED: [([u8; 4], u8); 1_000] = {
    let (mut table, mut value) = ([([b','; 4], 0); 1_000], 0);
    while value < table.len() {
        let digits = 1 + (value > 9) as usize + (value > 99) as usize;
        let (mut place, mut rest) = (digits, value);
        while place > 0 {
            (table[value].0[place - 1], place, rest) =
                (b'0' + (rest % 10) as u8, place - 1, rest / 10);
        }
        (table[value].1, value) = (digits as u8 + 1, value + 1);
    }
    table
};

#[inline(always)]
fn write_rows<T: Copy + Into<u32>>(out: &mut Vec<u8>, rows: impl Iterator<Item = impl AsRef<[T]>>) {
    /// The most bytes of a value and its comma.
    const LONGEST: usize = 11;
    out.push(b'[');
    let (start, mut at) = (out.len(), out.len());
    for row in rows {
        // Room is made ahead, so that each value is one store of a fixed size.
        let most = LONGEST * row.as_ref().len() + 3;
        if out.len() < at + most {
            out.resize(at + most + 256, 0);
        }
        let (room, mut length) = (&mut out[at..at + most], 1);
        room[0] = b'[';
        for &value in row.as_ref() {
            length += match SPELLED.get(value.into() as usize) {
                Some((text, bytes)) => {
                    room[length..length + 4].copy_from_slice(text);
                    usize::from(*bytes)
                }
                None => write_large(&mut room[length..], value.into()),
            };
        }
        length = length.max(2);
        room[length - 1..length + 1].copy_from_slice(b"],");
        at += length + 1;
    }
    out.truncate(at - usize::from(at > start));
    out.push(b']');
}

#[cold]
fn write_large(room: &mut [u8], value: u32) -> usize {
    let text = format!("{value},");
    room[..text.len()].copy_from_slice(text.as_bytes());
    text.len()
}

fn write_integer(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}
