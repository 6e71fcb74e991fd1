//! Holds the scanner equal to the general readers, and checks that it takes what it should.

use super::{lines, skip_json};
use crate::problems::rng::Rng;
use crate::problems::{Table, grammar, text_form};

type Rows = Vec<Vec<u32>>;

/// Integers at the scanner's edges, and words that look like integers.
const WORDS: &str = "0 00 01 007 -0 -1 +1 1- 1.0 1. .5 1e2 1E2 1n 0x1 / : é null \"1\" [] [1] \
    99 100 099 9999999 10000000 99999999 100000000 099999999 999999999 1000000000 0000000001 \
    2000000000 2099999999 2100000000 2147483647 2147483648 -2147483648 4294967295 4294967297 \
    9999999999 10000000000 10000000001 10000000000000001 100000000000000001 \
    9223372036854775807 9223372036854775808 18446744073709551617";

/// The grammar's own bytes, their neighbors, and bytes that share their low bits.
const STRAYS: &[u8] = b"[],019 \t\n\r-.e/:\"{}()*Z\\\0\x0b\x0c\x10\x1a\x89\xa0\xb1\xdb\xff";

fn plain_rows(rng: &mut Rng, height: u32, width: u32) -> Rows {
    let most_digits = rng.pick(&[1, 2, 2, 3, 8, 9, 10]);
    let mut cell = || {
        let digits = rng.between(1, most_digits);
        let largest = 10_u32.checked_pow(digits).map_or(2_000_000_000, |power| power - 1);
        if rng.chance(10) { rng.pick(&[0, largest]) } else { rng.between(0, largest) }
    };
    (0..height).map(|_| (0..width).map(|_| cell()).collect()).collect()
}

/// Compact, as Python writes it, and pretty-printed in two ways.
fn json(text: &[u8], start: usize) -> Option<(Table, usize)> {
    let mut table = Table::default();
    super::json(text, start, &mut table).map(|end| (table, end))
}

fn as_json(rows: &Rows) -> [String; 4] {
    let compact = serde_json::to_string(rows).unwrap();
    let pretty = serde_json::to_string_pretty(rows).unwrap();
    let windows = pretty.replace("  ", "\t").replace('\n', "\r\n").replace(',', " ,");
    [compact.replace(',', ", "), compact, pretty, windows]
}

fn as_lines(rows: &Rows) -> [String; 4] {
    [(" ", "\n", "\n"), (" ", "\n", ""), (" ", " \r\n", "\r\n"), ("\t ", "\n\n ", " ")].map(
        |(space, between, after)| {
            let line = |row: &Vec<u32>| row.iter().map(u32::to_string).collect::<Vec<_>>();
            let lines: Vec<_> = rows.iter().map(|row| line(row).join(space)).collect();
            lines.join(between) + after
        },
    )
}

fn by_serde(text: &[u8]) -> Option<(Table, usize)> {
    let mut values = serde_json::Deserializer::from_slice(text).into_iter::<Vec<Vec<i64>>>();
    Some((values.next()?.ok()?.into_iter().collect(), values.byte_offset()))
}

fn by_splitting(text: &[u8]) -> Option<Table> {
    let row = |line: &str| line.split_ascii_whitespace().map(|word| word.parse().ok()).collect();
    let rows: Option<Vec<Vec<i64>>> =
        str::from_utf8(text).ok()?.split(['\n', '\r']).map(row).collect();
    Some(rows?.into_iter().filter(|row| !row.is_empty()).collect())
}

/// Whatever the scanner takes of `text`, the general readers must read the same.
fn check(text: &[u8]) {
    let shown = text.escape_ascii();
    if let Some(scanned) = json(text, 0) {
        assert_eq!(skip_json(text, 0), Some(scanned.1), "{shown}");
        assert_eq!(Some(scanned), by_serde(text), "{shown}");
    } else if let Some(end) = skip_json(text, 0) {
        // Integers of any size can be skipped.
        let rows = serde_json::from_slice::<Vec<Vec<f64>>>(&text[..end]);
        assert!(rows.is_ok() && text[end - 1] == b']', "{shown}");
    }
    if let Some(scanned) = lines(text) {
        assert_eq!(Some(scanned), by_splitting(text), "{shown}");
    }
}

/// `text` cut short at each byte, without each byte, and with strays at each byte.
fn damaged(text: &str) -> impl Iterator<Item = Vec<u8>> {
    let text = text.as_bytes();
    (0..text.len()).flat_map(move |at| {
        let (before, from, after) = (&text[..at], &text[at..], &text[at + 1..]);
        let strays = STRAYS
            .chunks(1)
            .flat_map(move |stray| [from, after].map(|rest| [before, stray, rest].concat()));
        [before.to_vec(), [before, after].concat()].into_iter().chain(strays)
    })
}

/// Small tables, most of which cross a block boundary.
fn samples(seed: u64) -> impl Iterator<Item = Rows> {
    let mut rng = Rng::new([seed; 4]);
    [(1, 1), (9, 1), (12, 2), (4, 2), (7, 3), (5, 4), (2, 10)]
        .into_iter()
        .map(move |(height, width)| plain_rows(&mut rng, height, width))
}

#[test]
fn takes_plain_rows_in_every_spacing_at_every_offset() {
    let mut rng = Rng::new([1; 4]);
    for shift in 0..=130 {
        for width in [1, 2, 3, 4, 10, 1 + shift as u32 % 64] {
            let height = rng.between(1, 2 + 100 / width);
            let (rows, gap) = (plain_rows(&mut rng, height, width), " ".repeat(shift));
            let table = Table::from_iter(rows.clone());
            for text in as_json(&rows) {
                // What stands around the rows must not count.
                let before = "7".repeat(rng.between(0, 20) as usize);
                let after = rng.pick(&["", "]", "00", ",[1]]", ",\"a\":[[01,99999999999]]}"]);
                let text = format!("{before}[{gap}{}{after}", &text[1..]);
                let (start, end) = (before.len(), text.len() - after.len());
                assert_eq!(json(text.as_bytes(), start), Some((table.clone(), end)), "{text}");
                assert_eq!(skip_json(text.as_bytes(), start), Some(end), "{text}");
            }
            for text in as_lines(&rows) {
                let text = gap.clone() + &text;
                assert_eq!(lines(text.as_bytes()), Some(table.clone()), "{text}");
            }
        }
    }
    assert_eq!(json(b"[],", 0), Some((Table::default(), 2)));
    assert_eq!(lines(b""), Some(Table::default()));
}

#[test]
fn takes_gaps_longer_than_a_block() {
    let table = Table::from_iter([[1, 234], [5, 0]]);
    for gap in (0..=130).map(|length| " ".repeat(length)) {
        let text = "[_[_1_,_234_]_,_[_5_,_0_]_]".replace('_', &gap);
        assert_eq!(json(text.as_bytes(), 0), Some((table.clone(), text.len())), "{text}");
        let text = "_1 _234_\n_\n_5 _0_".replace('_', &gap);
        assert_eq!(lines(text.as_bytes()), Some(table.clone()), "{text}");
    }
}

#[test]
fn agrees_on_edge_integers_at_every_offset() {
    let forms = ["[_[#]]", "[[1,_#],[#,2]]", "[[123456789,_#,1]]", "_#", "1 _#\n# 123456789\n"];
    for gap in (0..=130).map(|length| " ".repeat(length)) {
        for word in WORDS.split(' ') {
            for form in forms {
                check(form.replace('_', &gap).replace('#', word).as_bytes());
            }
        }
    }
}

#[test]
fn agrees_on_broken_punctuation_at_every_offset() {
    let texts = "[_] [_[]] [[_],[]] [[1],_[]] [[],_[1]] [[1,_]] [[_,1]] [[1],_] [_,[1]] [[1]_[2]] \
        [[1,_,2]] [[1],_,[2]] [[1_2]] [_1] [[1],_2] [[1]_2] [_[[1]]] [[1,_[2]]] [[1_[2]] [[1]_ [[1_";
    for gap in (0..=130).map(|length| " ".repeat(length)) {
        texts.split(' ').for_each(|text| check(text.replace('_', &gap).as_bytes()));
    }
}

#[test]
fn leaves_ragged_rows_alone_at_any_width() {
    let mut rng = Rng::new([2; 4]);
    for width in (1..=70).chain([127, 128, 129, 300]) {
        let even = plain_rows(&mut rng, 4, width);
        for text in as_json(&even).into_iter().chain(as_lines(&even)) {
            check(text.as_bytes());
        }
        for row in 0..even.len() {
            let (mut longer, mut doubled) = (even.clone(), even.clone());
            longer[row].push(1);
            doubled[row].extend(&even[row]);
            // This one has as many cells as a whole table has.
            let mut moved = longer.clone();
            moved[(row + 1) % even.len()].pop();
            for rows in [longer, doubled, moved] {
                for text in as_json(&rows) {
                    assert_eq!(json(text.as_bytes(), 0), None, "{text}");
                }
                for text in as_lines(&rows) {
                    assert_eq!(lines(text.as_bytes()), None, "{text}");
                }
            }
        }
    }
}

#[test]
fn agrees_on_text_damaged_at_any_byte() {
    for rows in samples(3) {
        for text in as_json(&rows)[..3].iter().chain(&as_lines(&rows)[1..3]) {
            damaged(text).for_each(|text| check(&text));
        }
    }
}

// A form feed is white space to the general readers, and makes the scanner say "not mine".

#[test]
fn printed_rows_read_the_same_without_the_scanner() {
    let check = |text: &str| {
        let general = grammar::rows(&format!("\x0c{text}"));
        assert_eq!(grammar::rows(text).ok(), general.ok(), "{text:?}");
    };
    assert_eq!(lines(b"\x0c1"), None);
    ["", " \n", "[]", "[ ]", "[[]]", "[][]", "[[1]] ", "[[1]],[[2]]"].into_iter().for_each(check);
    WORDS.split(' ').for_each(|word| check(&format!("1 {word}\n2 3")));
    for rows in samples(4) {
        for text in [&as_json(&rows)[0], &as_lines(&rows)[0]] {
            check(text);
            damaged(text).flat_map(String::from_utf8).for_each(|text| check(&text));
        }
    }
}

#[test]
fn in_files_read_the_same_without_the_scanner() {
    let read = |text: &str| {
        let mut kind = None;
        (text_form::read(text, &mut kind), kind)
    };
    let check = |text: &str| {
        // It goes at the end of the last line, so that no line's number changes.
        let (body, end) = text.split_at(text.trim_end_matches(['\n', '\r']).len());
        assert_eq!(read(text), read(&format!("{body}\x0c{end}")), "{text:?}");
    };
    assert_eq!(lines(b"1\x0c\n"), None);
    ["5\n0\n", "5\n0", "5\n0\n1 0 0 1\n", "5\n1\n", "0 0\n0\n"].into_iter().for_each(check);
    WORDS.split(' ').for_each(|word| check(&format!("2 2 0 0\n1\n3 {word}\n")));
    let mut rng = Rng::new([5; 4]);
    for (head, width) in [("2 2\n1 0\n0 2\n", 2), ("2 2 0 0\n", 2), ("5\n", 4)] {
        for rows in as_lines(&plain_rows(&mut rng, 6, width)) {
            let text = format!("{head}6\n{rows}");
            assert!(read(&text).0.is_ok(), "{text:?}");
            check(&text);
            damaged(&text).flat_map(String::from_utf8).for_each(|text| check(&text));
        }
    }
}
