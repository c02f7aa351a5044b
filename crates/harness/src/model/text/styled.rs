//! Lines of text with roles in place of colours. Control codes cannot get into one.

use std::fmt::{self, Display};

pub use judge_common::text::{escape, escape_byte, printable, shorten};
use unicode_width::UnicodeWidthStr;

/// Everything that is drawn fits a terminal this wide.
pub const SCREEN_WIDTH: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    Faint,
    Heading,
    Pass,
    Fail,
    Caution,
    Command,
    ExpectedCell,
    WrongCell,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    spans: Vec<(Role, String)>,
}

impl Line {
    pub fn new(role: Role, text: impl AsRef<str>) -> Line {
        Line::default().then(role, text)
    }

    pub fn then(mut self, role: Role, text: impl AsRef<str>) -> Line {
        self.push(role, text);
        self
    }

    pub fn push(&mut self, role: Role, text: impl AsRef<str>) {
        let text = printable(text.as_ref());
        match self.spans.last_mut() {
            Some((last, joined)) if *last == role => joined.push_str(&text),
            _ if text.is_empty() => {}
            _ => self.spans.push((role, text)),
        }
    }

    pub fn join(mut self, other: &Line) -> Line {
        self.spans.extend_from_slice(&other.spans);
        self
    }

    /// Adds spaces up to `width` columns.
    pub fn pad(self, width: usize) -> Line {
        let missing = width.saturating_sub(self.width());
        self.then(Role::Plain, " ".repeat(missing))
    }

    pub fn align_right(&self, width: usize) -> Line {
        Line::default().pad(width.saturating_sub(self.width())).join(self)
    }

    pub fn indented(&self) -> Line {
        Line::new(Role::Plain, "  ").join(self)
    }

    pub fn width(&self) -> usize {
        self.spans.iter().map(|(_, text)| text.width()).sum()
    }

    pub fn spans(&self) -> &[(Role, String)] {
        &self.spans
    }
}

impl Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.spans.iter().try_for_each(|(_, text)| formatter.write_str(text))
    }
}

/// What a character is, if it looks like plain text or like nothing, and no program reads it so.
pub fn lookalike(character: char) -> Option<&'static str> {
    match character {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => Some("a no-break space"),
        '\u{2000}'..='\u{200a}' | '\u{205f}' | '\u{3000}' => Some("a typographic space"),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}' => {
            Some("an invisible character")
        }
        '\u{85}' | '\u{2028}' | '\u{2029}' => Some("a typographic line break"),
        '\u{2010}'..='\u{2013}' | '\u{2212}' => Some("a typographic minus sign"),
        '\u{ff10}'..='\u{ff19}' => Some("a full-width digit"),
        _ => None,
    }
}

/// Decodes UTF-8, and escapes the bytes that are not.
pub fn decode(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| escape_byte(byte)));
    }
    text
}

/// Like [`shorten`], but keeps both ends, since long names tend to differ at the end.
pub fn shorten_name(name: &str, width: usize) -> String {
    let name = printable(name);
    if name.width() <= width {
        return name;
    }
    let head = shorten(&name, width / 3 + 1);
    let reversed: String = name.chars().rev().collect();
    let tail = shorten(&reversed, width - head.width() + 1);
    head.chars().chain(tail.chars().rev().skip(1)).collect()
}
