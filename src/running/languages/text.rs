//! The pieces of source text that the adapters share.

use std::ops::Range;

use crate::problems::{Spec, Values};

/// The arguments of a call. Each table starts with `before_table`, and lists use these brackets.
pub fn arguments(values: &Values, before_table: &str, [open, close]: [char; 2]) -> String {
    let list = |items: Vec<String>| format!("{open}{}{close}", items.join(", "));
    let parameters = values.parameters();
    let tables = parameters.tables().iter().map(|table| {
        let rows = table.rows().map(|row| list(row.iter().map(i32::to_string).collect()));
        format!("{before_table}{}", list(rows.collect()))
    });
    parameters.numbers().iter().map(i64::to_string).chain(tables).collect::<Vec<_>>().join(", ")
}

/// The parameters of a declaration, each after the text for its type.
pub fn parameters(spec: &Spec, number: &str, table: &str) -> String {
    let numbers = spec.numbers.iter().map(|name| format!("{number}{name}"));
    let tables = spec.tables.iter().map(|spec| format!("{table}{}", spec.name));
    numbers.chain(tables).collect::<Vec<_>>().join(", ")
}

/// The name of the first parameter.
pub fn first(spec: &Spec) -> &'static str {
    spec.keys().next().unwrap_or_default()
}

/// C++ or Java with spaces in place of comments and literals. Every other byte keeps its offset.
pub fn code_only(source: &str) -> String {
    let mut code = String::with_capacity(source.len());
    while let Some(next) = source[code.len()..].chars().next() {
        let rest = &source[code.len()..];
        match comment_or_literal(rest) {
            Some(length) => code.push_str(&blank(&rest[..length])),
            None => code.push(next),
        }
    }
    code
}

/// As many bytes as `text`, with nothing but its line ends.
pub fn blank(text: &str) -> String {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
}

/// The offsets of a whole word.
pub fn find_word<'a>(code: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    code.match_indices(word).map(|(at, _)| at).filter(move |&at| {
        !code[..at].ends_with(in_name) && !code[at + word.len()..].starts_with(in_name)
    })
}

/// The offsets of a whole word in [`code_only`] text, outside all braces.
pub fn top_level<'a>(code: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let (mut depth, mut counted) = (0, 0);
    find_word(code, word).filter(move |&at| {
        depth += code[counted..at].chars().map(nesting).sum::<i32>();
        counted = at;
        depth == 0
    })
}

/// What is between the braces of the function whose heading has this offset in [`code_only`] text.
pub fn body(code: &str, heading: usize) -> Option<Range<usize>> {
    let open = heading + code[heading..].find(['{', '}', ';', '='])?;
    let is_function = code[heading..open].contains('(') && code[open..].starts_with('{');
    let mut depth = 0;
    let length = code.get(open..).filter(|_| is_function)?.find(|c| {
        depth += nesting(c);
        depth == 0
    })?;
    Some(open + 1..open + length)
}

/// What a character adds to the depth of braces.
fn nesting(c: char) -> i32 {
    i32::from(c == '{') - i32::from(c == '}')
}

/// The length of the one that `text` starts with.
fn comment_or_literal(text: &str) -> Option<usize> {
    let between = |start: &str, end: &str| {
        let rest = text.strip_prefix(start)?;
        Some(rest.find(end).map_or(text.len(), |at| start.len() + at + end.len()))
    };
    let long = [("//", "\n"), ("/*", "*/"), ("R\"(", ")\""), ("\"\"\"", "\"\"\"")];
    long.into_iter().find_map(|(start, end)| between(start, end)).or_else(|| quoted(text))
}

fn quoted(text: &str) -> Option<usize> {
    let mut characters = text.char_indices();
    let (_, quote) = characters.next().filter(|&(_, c)| c == '"' || c == '\'')?;
    // The apostrophe in 1'000 opens nothing.
    if quote == '\'' && !text[1..].starts_with('\\') && text.chars().nth(2) != Some('\'') {
        return None;
    }
    loop {
        match characters.next()? {
            (_, '\n') => return None,
            (_, '\\') => _ = characters.next(),
            (at, c) if c == quote => return Some(at + 1),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_and_words_count_only_in_code() {
        let source = "/* { */ a('{', \"\\\"{\", 1'000, '\\'') // 가 {\n{ a } ab a";
        let code = code_only(source);
        assert_eq!(code.len(), source.len());
        assert_eq!(top_level(&code, "a").collect::<Vec<_>>(), [8, source.len() - 1]);
    }
}
