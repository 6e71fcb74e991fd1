//! A drawing made of coloured characters, which both the terminal and the picture show.

use std::fmt::Write;

use anstyle::{Ansi256Color, AnsiColor, Style};

const GUTTER: usize = 4;

/// The tiles' colours: pale entries of the 256-colour cube, on which black text reads well.
const TILES: [u8; 12] = [153, 223, 157, 218, 189, 229, 152, 216, 183, 193, 117, 181];

/// The character for each set of arms: 1 left, 2 right, 4 up, 8 down.
pub(super) const JOINTS: [char; 16] =
    ['.', '╴', '╶', '─', '╵', '┘', '└', '┴', '╷', '┐', '┌', '┬', '│', '┤', '├', '┼'];

/// Whether a line character reaches left, right, up and down.
pub(super) fn arms(c: char) -> Option<[bool; 4]> {
    let arms = JOINTS.iter().position(|&joint| joint == c).filter(|&arms| arms > 0)?;
    Some([1, 2, 4, 8].map(|arm| arms & arm != 0))
}

/// What a character means, and so how it is coloured.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ink {
    Plain,
    Faint,
    Heading,
    Good,
    Bad,
    /// On a background that the number chooses.
    Tile(u8),
}

impl Ink {
    /// The background, as an entry of the 256-colour cube.
    pub fn background(self) -> Option<u8> {
        let Self::Tile(number) = self else { return None };
        Some(TILES[usize::from(number) % TILES.len()])
    }

    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Faint => Style::new().dimmed(),
            Self::Heading => Style::new().bold(),
            Self::Good => AnsiColor::Green.on_default().bold(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
            Self::Tile(_) => {
                Ansi256Color(16).on_default().bg_color(self.background().map(Into::into))
            }
        }
    }
}

pub(super) type Line = Vec<(char, Ink)>;

#[derive(Debug, Clone, Default)]
pub struct Canvas {
    pub(super) lines: Vec<Line>,
}

impl Canvas {
    pub(super) fn text(text: &str, ink: Ink) -> Self {
        let mut canvas = Self::default();
        canvas.line(text, ink);
        canvas
    }

    pub(super) fn titled(title: &str, body: Self) -> Self {
        let mut canvas = Self::text(title, Ink::Heading);
        canvas.lines.extend(body.lines);
        canvas
    }

    pub(super) fn has(&self, sign: char) -> bool {
        self.lines.iter().flatten().any(|&(c, _)| c == sign)
    }

    /// Adds a line at the bottom.
    pub(super) fn line(&mut self, text: &str, ink: Ink) {
        self.lines.push(Line::new());
        self.write(self.lines.len() - 1, 0, text, ink);
    }

    /// Writes over a place, growing the canvas to hold it. Characters that could drive a terminal
    /// or break the picture are spelled out, so a caller's text stays text.
    pub(super) fn write(&mut self, row: usize, column: usize, text: &str, ink: Ink) {
        let shown = text.chars().flat_map(|c| {
            let plain = matches!(c, '"' | '\'' | '\\');
            plain.then_some(c).into_iter().chain(c.escape_debug().filter(move |_| !plain))
        });
        if self.lines.len() <= row {
            self.lines.resize(row + 1, Line::new());
        }
        let line = &mut self.lines[row];
        for (at, c) in (column..).zip(shown) {
            line.resize(line.len().max(at + 1), (' ', Ink::Plain));
            line[at] = (c, ink);
        }
    }

    /// Adds `other` after a blank line.
    pub(super) fn below(&mut self, other: Self) {
        if !self.lines.is_empty() {
            self.lines.push(Line::new());
        }
        self.lines.extend(other.lines);
    }

    /// Adds `other` on the right.
    pub(super) fn beside(&mut self, other: Self) {
        let left = self.lines.iter().map(Vec::len).max().unwrap_or(0) + GUTTER;
        self.lines.resize(self.lines.len().max(other.lines.len()), Line::new());
        for (line, more) in
            self.lines.iter_mut().zip(other.lines).filter(|(_, more)| !more.is_empty())
        {
            line.resize(left, (' ', Ink::Plain));
            line.extend(more);
        }
    }

    pub fn to_ansi(&self) -> String {
        let mut text = String::new();
        for line in &self.lines {
            for run in line.chunk_by(|a, b| a.1 == b.1) {
                let (style, characters) = (run[0].1.style(), run.iter().map(|&(c, _)| c));
                _ = write!(text, "{style}{}{style:#}", characters.collect::<String>());
            }
            text.push('\n');
        }
        text
    }
}
