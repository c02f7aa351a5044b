//! A line as a row of cells, one for each column, each of them visible.

use unicode_width::UnicodeWidthChar;

use crate::model::styled::{escape, escape_byte};

/// Enough to reach past a fault from the start of any excerpt.
const MOST_BYTES: usize = 12 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cell {
    Character(char),
    Invalid(u8),
}

impl Cell {
    pub fn text(self) -> String {
        match self {
            Cell::Invalid(byte) => escape_byte(byte),
            Cell::Character(character) if is_invisible(character) => escape(character),
            Cell::Character(character) => character.into(),
        }
    }

    pub fn width(self) -> usize {
        match self {
            Cell::Character(character) if !is_invisible(character) => {
                character.width().unwrap_or(1)
            }
            _ => self.text().len(),
        }
    }

    pub fn is_space(self) -> bool {
        matches!(self, Cell::Character(' ' | '\t'..='\r'))
    }
}

#[derive(Default)]
pub struct Row {
    pub cells: Vec<Cell>,
    /// One for each cell, and one more for something missing at the end.
    pub wrong: Vec<bool>,
}

impl Row {
    pub fn new(line: &[u8]) -> Row {
        let cells: Vec<Cell> = cells(&line[..line.len().min(MOST_BYTES)]).collect();
        Row { wrong: vec![false; cells.len() + 1], cells }
    }

    /// For a line whose newline is not in question.
    pub fn without_newline(line: &[u8]) -> Row {
        Row::new(line.strip_suffix(b"\n").unwrap_or(line))
    }

    pub fn mark(&mut self, index: usize) {
        self.wrong[index.min(self.cells.len())] = true;
    }
}

/// Names the first thing in `bytes`, so that it cannot be taken for anything else.
pub fn name_first(bytes: &[u8]) -> String {
    let name = match cells(&bytes[..bytes.len().min(4)]).next() {
        None => "the end of the output",
        Some(Cell::Invalid(byte)) => {
            return format!("the byte {}, which is not UTF-8", escape_byte(byte));
        }
        Some(Cell::Character(character)) => match character {
            '\n' => "the end of the line",
            ' ' => "a space",
            '\t' => "a tab",
            '\r' => "a carriage return",
            '\0' => "a NUL byte",
            '\x1b' => "an escape code",
            '\u{a0}' => "a no-break space",
            '\u{200b}' => "a zero-width space",
            '\u{feff}' => "a byte-order mark",
            _ if is_invisible(character) => {
                return format!("the invisible U+{:04X}", character as u32);
            }
            _ if character.is_ascii() => return format!("`{character}`"),
            _ => return format!("`{character}` (U+{:04X})", character as u32),
        },
    };
    name.into()
}

fn cells(bytes: &[u8]) -> impl Iterator<Item = Cell> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let invalid = chunk.invalid().iter().copied().map(Cell::Invalid);
        chunk.valid().chars().map(Cell::Character).chain(invalid)
    })
}

fn is_invisible(character: char) -> bool {
    character != ' ' && (character.is_whitespace() || character.width().unwrap_or(0) == 0)
}
