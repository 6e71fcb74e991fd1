//! A canvas as a picture. Tiles and line characters become shapes, so no font can leave gaps.

use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

use super::canvas::{Canvas, Ink, arms};

/// The size of a character's cell. The font is chosen to advance by the same width.
const WIDTH: usize = 9;
const HEIGHT: usize = 22;
const FONT_SIZE: usize = 15;
const MARGIN: usize = 16;

impl Canvas {
    pub fn to_svg(&self) -> String {
        render(self)
    }
}

fn render(canvas: &Canvas) -> String {
    let (mut shapes, mut words, mut widest) = (String::new(), String::new(), 0);
    for (row, line) in canvas.lines.iter().enumerate() {
        let (mut x, y) = (MARGIN, MARGIN + row * HEIGHT);
        for run in line.chunk_by(|a, b| a.1 == b.1) {
            let (ink, left) = (run[0].1, x);
            // Each word is placed by itself, so columns line up in any monospace font.
            for word in run.chunk_by(|a, b| is_letter(a.0) && is_letter(b.0)) {
                match (word[0].0, arms(word[0].0)) {
                    (' ', _) => {}
                    (_, Some(arms)) => strokes(&mut shapes, x, y, arms, ink),
                    _ => text(&mut words, x, y, word, ink),
                }
                x += WIDTH * word.iter().map(|&(c, _)| c.width().unwrap_or(1)).sum::<usize>();
            }
            if let Some(colour) = ink.background() {
                let (width, fill) = (x - left, cube_colour(colour));
                _ = writeln!(
                    shapes,
                    r#"<rect x="{left}" y="{y}" width="{width}" height="{HEIGHT}" fill="{fill}"/>"#
                );
            }
        }
        widest = widest.max(x);
    }
    let (width, height) = (widest + MARGIN, 2 * MARGIN + canvas.lines.len() * HEIGHT);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
         <g shape-rendering=\"crispEdges\" stroke-width=\"3\" stroke-linecap=\"square\">\n{shapes}</g>\n\
         <g font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\" font-size=\"{FONT_SIZE}\">\n{words}</g>\n\
         </svg>\n"
    )
}

fn is_letter(c: char) -> bool {
    c != ' ' && arms(c).is_none()
}

fn text(out: &mut String, x: usize, y: usize, word: &[(char, Ink)], ink: Ink) {
    let weight = if matches!(ink, Ink::Heading | Ink::Good | Ink::Bad) {
        r#" font-weight="bold""#
    } else {
        ""
    };
    _ = write!(out, r#"<text x="{x}" y="{}" fill="{}"{weight}>"#, y + HEIGHT * 3 / 4, colour(ink));
    for &(c, _) in word {
        match c {
            '<' | '>' | '&' => _ = write!(out, "&#{};", u32::from(c)),
            _ => out.push(c),
        }
    }
    out.push_str("</text>\n");
}

/// Lines from the cell's middle to the edges that a line character reaches.
fn strokes(out: &mut String, x: usize, y: usize, arms: [bool; 4], ink: Ink) {
    let (mid_x, mid_y) = (x + WIDTH / 2, y + HEIGHT / 2);
    let ends = [(x, mid_y), (x + WIDTH, mid_y), (mid_x, y), (mid_x, y + HEIGHT)];
    let path = ends
        .iter()
        .zip(arms)
        .filter(|(_, drawn)| *drawn)
        .map(|((x, y), _)| format!("M{mid_x} {mid_y}L{x} {y}"));
    _ = writeln!(out, r#"<path d="{}" stroke="{}"/>"#, path.collect::<String>(), colour(ink));
}

fn colour(ink: Ink) -> &'static str {
    match ink {
        Ink::Faint => "#8c959f",
        Ink::Good => "#1a7f37",
        Ink::Bad => "#cf222e",
        Ink::Plain | Ink::Heading | Ink::Tile(_) => "#1f2328",
    }
}

/// The colour that terminals give an entry of the 256-colour cube.
fn cube_colour(entry: u8) -> String {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let cube = entry - 16;
    format!("#{:02x}{:02x}{:02x}", level(cube / 36), level(cube / 6 % 6), level(cube % 6))
}
