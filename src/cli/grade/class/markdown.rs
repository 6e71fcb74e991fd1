//! Puts other people's text into Markdown, where it stays text.

/// For a heading, a sentence or a table's cell.
pub(super) fn inline(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        match c {
            '-' | ',' => shown.push(c),
            _ if c.is_ascii_punctuation() => shown.extend(['\\', c]),
            _ => shown.extend(c.escape_debug()),
        }
    }
    shown
}

/// A block of code, with a fence that nothing in it can close.
pub(super) fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{text}\n{fence}")
}
