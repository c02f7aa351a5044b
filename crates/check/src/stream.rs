//! A window that slides over an output and knows which line and column it is at.

use std::io::{self, Read};

use super::common_prefix;

/// How much is kept before the cursor, and read after it, to explain a mismatch.
const BEFORE: usize = 8 << 10;
const AFTER: usize = 2 << 20;
/// The buffer starts small, since most outputs are, and doubles up to this.
const FULL_BUFFER: usize = 128 << 10;

/// Counts from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    fn after(self, bytes: &[u8]) -> Place {
        match bytecount::count(bytes, b'\n') {
            0 => Place { column: self.column + bytecount::num_chars(bytes), ..self },
            newlines => {
                let last_line = bytes.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
                Place { line: self.line + newlines, column: 1 + bytecount::num_chars(last_line) }
            }
        }
    }
}

/// A bounded piece of an output, around a fault.
pub struct Excerpt {
    pub bytes: Vec<u8>,
    /// The place of `bytes[0]`.
    pub origin: Place,
    /// The index of the fault in `bytes`, and its place.
    pub fault: usize,
    pub place: Place,
    pub reaches_end: bool,
}

pub struct Stream<'a> {
    source: &'a mut dyn Read,
    buffer: Vec<u8>,
    origin: Place,
    cursor: usize,
    end: usize,
    exhausted: bool,
}

impl<'a> Stream<'a> {
    pub fn new(source: &'a mut dyn Read) -> Self {
        let origin = Place { line: 1, column: 1 };
        Stream { source, buffer: vec![0; 1024], origin, cursor: 0, end: 0, exhausted: false }
    }

    /// The bytes after the cursor: at least `least` of them, unless the output ends sooner.
    #[inline]
    pub fn ahead(&mut self, least: usize) -> io::Result<&[u8]> {
        while self.end - self.cursor < least && !self.exhausted {
            self.read_more(least)?;
        }
        Ok(&self.buffer[self.cursor..self.end])
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead(1)?.first().copied())
    }

    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.cursor += count;
    }

    pub fn is_within_a_line(&self) -> bool {
        self.buffer[..self.cursor].last().is_some_and(|&byte| byte != b'\n')
    }

    /// Goes back as far as what is kept allows.
    pub fn retreat(&mut self, count: usize) {
        self.cursor -= count.min(self.cursor);
    }

    /// Returns how many bytes it passed.
    #[inline]
    pub fn skip_while(&mut self, skips: impl Fn(u8) -> bool) -> io::Result<usize> {
        let mut count = 0;
        while self.peek()?.is_some_and(&skips) {
            self.cursor += 1;
            count += 1;
        }
        Ok(count)
    }

    /// Moves both to the first byte where they differ, or where one ends.
    pub fn skip_common(&mut self, other: &mut Stream) -> io::Result<()> {
        loop {
            let (ours, theirs) = (self.ahead(1)?, other.ahead(1)?);
            let (same, shorter) = (common_prefix(ours, theirs), ours.len().min(theirs.len()));
            self.advance(same);
            other.advance(same);
            if same < shorter || shorter == 0 {
                return Ok(());
            }
        }
    }

    pub fn into_excerpt(mut self) -> io::Result<Excerpt> {
        self.ahead(AFTER)?;
        self.retreat(unfinished_character(&self.buffer[..self.cursor]));
        let start = self.cursor.saturating_sub(BEFORE);
        self.forget(start - unfinished_character(&self.buffer[..start]));
        self.buffer.truncate(self.end);
        Ok(Excerpt {
            place: self.origin.after(&self.buffer[..self.cursor]),
            origin: self.origin,
            fault: self.cursor,
            reaches_end: self.exhausted,
            bytes: self.buffer,
        })
    }

    fn read_more(&mut self, least: usize) -> io::Result<()> {
        if self.end == self.buffer.len() {
            // A little extra, so that an excerpt can start and end on whole characters.
            self.forget(self.cursor.saturating_sub(BEFORE + 8));
            let size = self.buffer.len();
            if size < FULL_BUFFER || size < self.cursor + least {
                // Not `resize`, which a dev build fills byte by byte.
                let mut larger =
                    vec![0; (2 * size).min(FULL_BUFFER).max(self.cursor + least.min(8 * size))];
                larger[..self.end].copy_from_slice(&self.buffer[..self.end]);
                self.buffer = larger;
            }
        }
        let count = self.source.read(&mut self.buffer[self.end..])?;
        self.end += count;
        self.exhausted = count == 0;
        Ok(())
    }

    fn forget(&mut self, count: usize) {
        self.origin = self.origin.after(&self.buffer[..count]);
        self.buffer.copy_within(count..self.end, 0);
        self.cursor -= count;
        self.end -= count;
    }
}

/// How many bytes at the end begin a UTF-8 character without finishing it.
fn unfinished_character(bytes: &[u8]) -> usize {
    let lead = bytes.iter().rev().take(3).zip(1..).find(|(byte, _)| byte.leading_ones() != 1);
    lead.filter(|&(byte, count)| byte.leading_ones() as usize > count).map_or(0, |(_, count)| count)
}
