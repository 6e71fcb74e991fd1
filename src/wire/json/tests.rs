//! Holds the walker equal to serde_json: the same case or submission, or the same error.
//!
//! A byte-order mark makes the walker say "not mine", and serde_json's reader skips it.

use std::borrow::Cow;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};

use super::cursor::Cursor;
use super::{read_case, read_submission};
use crate::grading::Case;
use crate::limits::MAX_TESTS;
use crate::problems::Strictness;

const CASES: [&str; 3] = [
    r#"{"id":"a","board":[[1,0],[0,2]],"commands":[[1,1],[2,4]],"expected":[[0,1],[2,0]]}"#,
    r#"{"id":7,"n":2,"m":2,"x":0,"y":0,"queries":[[2,1],[0,1000000000]],"output":"4\n"}"#,
    r#"{"problem":"frame","n":5,"build_frame":[[1,0,0,1]],"group":"é","points":10,"note":{}}"#,
];
const SUBMISSION: &str =
    r#"{"id":"kim","outputs":{"a":[[0,1],[2,0]],"b":"4\n","c":4,"d":{"failure":"x"}},"e":null}"#;

const KEYS: &str = r#"id n m x y queries board commands build_frame problem expected result output
    outputs group points note é \u0069d querie\u0073 output\u0073 \"queries\":[[1,1]] \ud800 \x"#;
const VALUES: &str = r#"0 7 00 01 -0 -1 +1 1.0 1. 1e2 1E 1x 2147483648 18446744073709551616 null
    nul nullx true "" "ball" "한글" "a\"b" "a\\" "\u0041" "\ud800" "\x" "\"queries\":[[1,1]]"
    "[[1,1]]" [] [[]] [1] [[1,2]] [[1,2],[3]] [[1,2],[]] [[1,2],] [[01,2]] [[-1,2]] [[1.0,2]]
    [[1,2147483647]] [[1,2147483648]] [[1,99999999999999999999]] [[1,"2"]] [[[1]]] [[1,2]]] {}
    {"a":1,"a":2} {"\u0061":1} {"a":1,} {"queries":[[1,1]]} {"failure":"timeout"}"#;

fn check(text: &str) {
    let marked = format!("\u{feff}{text}");
    for strictness in [Strictness::Strict, Strictness::default()] {
        let case = |text| {
            let mut case = Case::default();
            (read_case(text, strictness, &mut case), format!("{case:?}"))
        };
        assert_eq!(case(text), case(&marked), "{text}");
    }
    let submission = |text| {
        let mut id = Cow::default();
        (read_submission(text, &mut id), id)
    };
    assert_eq!(submission(text), submission(&marked), "{text}");
}

fn spacings(compact: &str) -> [String; 3] {
    let python = compact.replace(',', ", ").replace(':', ": ");
    let pretty = python.replace(", ", " ,\r\n\t").replace('[', "[\n  ").replace(']', "\n]");
    [compact.into(), python, format!(" {pretty}\n")]
}

fn object(members: impl Iterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> String {
    let members: Vec<_> =
        members.map(|(key, value)| format!("\"{}\":{}", key.as_ref(), value.as_ref())).collect();
    format!("{{{}}}", members.join(","))
}

#[test]
fn walks_plain_objects_and_scans_their_rows() {
    for text in CASES.into_iter().flat_map(spacings) {
        let mut tables = 0;
        let walked = Cursor::whole_object(&text, |cursor| {
            cursor.key()?;
            cursor.rows(&mut Default::default()).map(|(_, scanned)| tables += u32::from(scanned))
        });
        assert!(walked.is_some() && tables > 0, "{text}");
        assert_eq!(read_case(&text, Strictness::default(), &mut Case::default()), Ok(()));
        check(&text);
    }
    let walk = |text: &str| {
        Cursor::whole_object(text, |cursor| cursor.key().and(cursor.value()).map(drop))
    };
    for text in spacings(SUBMISSION) {
        assert_eq!((walk(&text), walk(&format!("\u{feff}{text}"))), (Some(()), None));
        assert_eq!(read_submission(&text, &mut Cow::default()).unwrap().len(), 4);
        check(&text);
    }
}

#[test]
fn agrees_on_text_damaged_at_any_character() {
    for text in CASES.into_iter().chain([SUBMISSION]).flat_map(spacings) {
        for (at, character) in text.char_indices() {
            let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
            check(before);
            check(&[before, after].concat());
            for stray in "\"\\{}[],:01-.e \n\0\x0c\x1f\x7fé".chars() {
                check(&format!("{before}{stray}{after}"));
                check(&format!("{before}{character}{stray}{after}"));
            }
        }
    }
}

#[test]
fn agrees_on_any_members_in_any_order() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut below = |count: usize| rng.next_u32() as usize % count;
    let [keys, values] = [KEYS, VALUES].map(|words| words.split_whitespace().collect::<Vec<_>>());
    for text in CASES.into_iter().chain([SUBMISSION]).cycle().take(8_000) {
        let mut members = Vec::new();
        Cursor::whole_object(text, |cursor| {
            let key = cursor.key()?;
            cursor.value().map(|value| members.insert(below(members.len() + 1), (key, value)))
        })
        .unwrap();
        for _ in 0..below(3) {
            let (at, value) = (below(members.len()), values[below(values.len())]);
            match below(2) {
                0 => members[at].1 = value,
                _ => members.insert(at, (keys[below(keys.len())], value)),
            }
        }
        check(&spacings(&object(members.into_iter()))[below(3)]);
    }
}

#[test]
fn agrees_on_strings_of_every_length() {
    for padding in (0..=130).map(|length| "a".repeat(length)) {
        for end in ["", "é", "!#[]", "\\\"", "\\\\", "\\", "\"", "\t", "\x1f", " "] {
            check(&format!(r#"{{"id":"{padding}{end}"}}"#));
            check(&format!(r#"{{"outputs":{{"{padding}{end}":1}}}}"#));
            check(&format!(r#"{{"{padding}{end}":1,"n":5,"build_frame":[[1,0,0,1]]}}"#));
        }
    }
}

#[test]
fn agrees_at_the_limits_on_keys() {
    let filler = |count: usize| (0..count).map(|key| (key.to_string(), "1"));
    for count in 252..=257 {
        let needed = [("n", "5"), ("build_frame", "[]"), ("outputs", r#"{"a":1}"#)];
        check(&object(filler(count).chain(needed.map(|(key, value)| (key.into(), value)))));
    }
    for count in 2 * MAX_TESTS - 1..=2 * MAX_TESTS + 1 {
        check(&format!(r#"{{"outputs":{}}}"#, object(filler(count))));
    }
}
