//! Writes answers and inputs as compact JSON.

use crate::problems::{Answer, Kind, Parameters};

/// Writes an array of rows, or for ball a quoted number, which JavaScript and jq cannot round.
pub fn write_answer(out: &mut Vec<u8>, answer: &Answer) {
    match answer {
        Answer::Apps(board) => write_rows(out, board.each_row()),
        Answer::Ball(count) => {
            out.push(b'"');
            write_integer(out, *count);
            out.push(b'"');
        }
        Answer::Frame(pieces) => write_rows(out, pieces.iter().map(|piece| piece.row())),
    }
}

/// Writes `,"name":value` for each of the statement's parameters.
pub fn write_parameters(out: &mut Vec<u8>, kind: Kind, parameters: &Parameters) {
    let key = |out: &mut Vec<u8>, name: &str| {
        out.push(b',');
        write_string(out, name);
        out.push(b':');
    };
    for (name, number) in kind.spec().numbers.iter().zip(parameters.numbers) {
        key(out, name);
        write_integer(out, number);
    }
    for (name, table) in kind.spec().tables.iter().zip(&parameters.tables) {
        key(out, name);
        write_rows(out, table.rows());
    }
}

/// Writes a string, quoted and escaped.
pub fn write_string(out: &mut Vec<u8>, text: &str) {
    serde_json::to_writer(out, text).expect("a string can always be written to a vector");
}

fn write_rows<T: itoa::Integer + Copy + Into<i64>>(
    out: &mut Vec<u8>,
    rows: impl Iterator<Item = impl AsRef<[T]>>,
) {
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
                _ => {
                    write_integer(out, value);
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
