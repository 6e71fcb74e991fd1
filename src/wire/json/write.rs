//! Writes answers and inputs as compact JSON.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::grading::Judgement;
use crate::problems::{Answer, AnswerWriter, Kind, Table, Values};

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
fn write_string(out: &mut Vec<u8>, text: &str) {
    serde_json::to_writer(out, text).expect("a string can always be written to a vector");
}

fn write_rows<T: Copy + Into<u32>>(out: &mut Vec<u8>, rows: impl Iterator<Item = impl AsRef<[T]>>) {
    out.push(b'[');
    for row in rows {
        out.push(b'[');
        for &value in row.as_ref() {
            match value.into() {
                // Nearly every value is this small, and needs no copy of unknown length.
                small @ 0..100 => {
                    let (tens, ones) = (b'0' + small as u8 / 10, b'0' + small as u8 % 10);
                    let short = small < 10;
                    out.extend_from_slice(&if short {
                        [ones, b',', 0]
                    } else {
                        [tens, ones, b',']
                    });
                    out.truncate(out.len() - usize::from(short));
                }
                large => {
                    write_integer(out, large);
                    out.push(b',');
                }
            }
        }
        close(out);
        out.push(b',');
    }
    close(out);
}

/// Ends an array each of whose elements was followed by a comma.
#[inline]
fn close(out: &mut Vec<u8>) {
    out.pop_if(|byte| *byte == b',');
    out.push(b']');
}

fn write_integer(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}
