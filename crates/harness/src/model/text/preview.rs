//! Bounded views of text of any size.

use crate::model::styled::{Line, Role, decode, escape, lookalike, shorten};
use crate::model::units;

const LONGEST_LINE: usize = 240;
/// How much of a file is read for a preview.
pub const MOST_BYTES: u64 = 16 * units::KIB;

pub struct Preview {
    pub lines: Vec<Line>,
    /// Whether that is all of the file.
    pub whole: bool,
}

/// The start of a text, for a script.
#[derive(Clone)]
pub struct Excerpt {
    pub text: String,
    pub is_cut: bool,
}

impl Excerpt {
    pub const MOST_BYTES: usize = 64 << 10;

    pub fn of(bytes: &[u8]) -> Excerpt {
        let text = String::from_utf8_lossy(&bytes[..bytes.len().min(Excerpt::MOST_BYTES)]);
        Excerpt { text: text.into(), is_cut: bytes.len() > Excerpt::MOST_BYTES }
    }
}

/// From the start of a case's file, with the characters that only look plain spelled out.
pub fn of_case(bytes: &[u8], most: usize) -> Preview {
    let reveal = |c: char| if lookalike(c).is_some() { escape(c) } else { c.into() };
    let lines = head(decode(bytes).chars().map(reveal).collect::<String>().as_bytes(), most);
    let narrow = bytes.split(|&byte| byte == b'\n').all(|line| line.len() <= LONGEST_LINE);
    let whole = narrow && lines.len() <= most && (bytes.len() as u64) < MOST_BYTES;
    Preview { lines, whole }
}

pub fn head(bytes: &[u8], most: usize) -> Vec<Line> {
    let text = decode(bytes);
    let mut lines: Vec<Line> = text.lines().take(most).map(line).collect();
    if text.lines().nth(most).is_some() {
        lines.push(Line::new(Role::Faint, "…"));
    }
    lines
}

pub fn tail(bytes: &[u8], most: usize) -> Vec<Line> {
    let text = decode(bytes.trim_ascii_end());
    let line_end = |text: &str| match text.char_indices().nth_back(LONGEST_LINE - 2) {
        Some((start @ 1.., _)) => Line::new(Role::Faint, "…").then(Role::Plain, &text[start..]),
        _ => Line::new(Role::Plain, text.replace('\t', "    ")),
    };
    let mut lines: Vec<Line> = text.lines().rev().take(most).map(line_end).collect();
    if text.lines().nth(most).is_some() {
        lines.push(Line::new(Role::Faint, "…"));
    }
    lines.reverse();
    lines
}

/// The first lines and the last.
pub fn ends(bytes: &[u8], most: usize) -> Vec<Line> {
    let all = tail(bytes.trim_ascii(), usize::MAX);
    if all.len() <= most {
        return all;
    }
    [&all[..most / 2], &[Line::new(Role::Faint, "…")], &all[all.len() - most / 2..]].concat()
}

/// As [`ends`], and says how many lines lie between them.
pub fn folded(bytes: &[u8], most: usize) -> Vec<Line> {
    let (mut lines, all) = (ends(bytes, most), tail(bytes, usize::MAX).len());
    if all > most {
        lines[most / 2] =
            Line::new(Role::Faint, format!("… {}", units::count(all - most, "more line")));
    }
    lines
}

/// A title and its indented lines.
pub fn section(title: &str, lines: &[Line]) -> Vec<Line> {
    let title = Line::new(Role::Faint, format!("{title}:"));
    if lines.is_empty() {
        return vec![title.then(Role::Faint, " (empty)")];
    }
    [title].into_iter().chain(lines.iter().map(Line::indented)).collect()
}

/// A message with lines under it.
pub fn captioned(message: String, lines: &[Line]) -> String {
    lines.iter().fold(message, |text, line| format!("{text}\n{line}"))
}

/// A message from another program, for use inside one of ours.
pub fn message(bytes: &[u8]) -> String {
    let lines: Vec<String> = head(bytes.trim_ascii(), 12).iter().map(Line::to_string).collect();
    lines.join("\n")
}

fn line(text: &str) -> Line {
    Line::new(Role::Plain, shorten(&text.replace('\t', "    "), LONGEST_LINE))
}
