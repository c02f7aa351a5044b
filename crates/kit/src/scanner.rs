use crate::{Error, Grid, Result};
use std::fmt::Display;
use std::io::{ErrorKind, Read};
use std::ops::RangeInclusive;
use std::str::FromStr;

const BUFFER_SIZE: usize = 1 << 16;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Reads values separated by any whitespace. Every error names its line.
///
/// It never waits for more input than the value at hand, so it serves interactive problems too.
pub struct Scanner {
    source: Box<dyn Read>,
    buffer: Vec<u8>,
    /// The unread bytes are `buffer[start..end]`.
    start: usize,
    end: usize,
    line: usize,
    at_line_start: bool,
    strict: bool,
}

impl Scanner {
    pub fn new(source: impl Read + 'static) -> Scanner {
        Scanner {
            source: Box::new(source),
            buffer: vec![0; BUFFER_SIZE],
            start: 0,
            end: 0,
            line: 1,
            at_line_start: true,
            strict: false,
        }
    }

    /// From now on lines break only at [`Scanner::end_line`], one space separates values, and
    /// [`Scanner::int_in`] refuses a plus sign or leading zeros.
    pub fn strict(&mut self) {
        self.strict = true;
    }

    pub fn int<T: FromStr + Ord>(&mut self) -> Result<T> {
        self.parse("an integer")
    }

    pub fn ints<T: FromStr + Ord>(&mut self, count: usize) -> Result<Vec<T>> {
        (0..count).map(|_| self.int()).collect()
    }

    /// Reads the integer that the statement calls `name`.
    pub fn int_in<T>(&mut self, range: RangeInclusive<T>, name: &str) -> Result<T>
    where
        T: FromStr + Ord + Display,
    {
        let length = self.find_token(name)?;
        let token = &self.unread()[..length];
        let padded = self.strict && matches!(token, [b'+', ..] | [b'0', _, ..] | [b'-', b'0', ..]);
        match parse(token) {
            Some(value) if range.contains(&value) && !padded => {
                self.start += length;
                Ok(value)
            }
            _ => {
                let (low, high) = range.into_inner();
                let wanted = format!("{name}, a plain integer from {low} to {high}");
                Err(self.unexpected(&wanted, length))
            }
        }
    }

    pub fn float(&mut self) -> Result<f64> {
        self.parse("a number")
    }

    pub fn word(&mut self) -> Result<String> {
        self.parse("a word")
    }

    /// Reads `height` rows of any `width` bytes.
    pub fn grid(&mut self, height: usize, width: usize) -> Result<Grid> {
        self.rows(height, width, "", |cell| !cell.is_ascii_whitespace())
    }

    /// Reads `height` rows of `width` cells, each one of `alphabet`.
    pub fn grid_of<const N: usize>(
        &mut self,
        height: usize,
        width: usize,
        alphabet: &[u8; N],
    ) -> Result<Grid> {
        let letters = *alphabet;
        let allows = move |cell| letters.iter().fold(false, |seen, &c| seen | (c == cell));
        self.rows(height, width, &String::from_utf8_lossy(alphabet), allows)
    }

    /// Marks where the statement ends a line. Only a strict scanner insists on it.
    pub fn end_line(&mut self) -> Result {
        if !self.strict {
            return Ok(());
        }
        self.skip(|byte| byte != b'\n' && byte.is_ascii_whitespace())?;
        match self.peek(0)? {
            Some(b'\n') => self.start += 1,
            Some(_) => return self.refuse_token("the end of the line"),
            None => {}
        }
        self.line += 1;
        self.at_line_start = true;
        Ok(())
    }

    /// Whether nothing but whitespace is left.
    pub fn at_end(&mut self) -> Result<bool> {
        self.skip(|byte| byte.is_ascii_whitespace())?;
        Ok(self.peek(0)?.is_none())
    }

    /// Fails if there is data left over.
    pub fn finish(&mut self) -> Result {
        if self.at_end()? {
            return Ok(());
        }
        self.refuse_token("the end of the input")
    }

    /// An error at the current line, for rules that the scanner cannot know.
    pub fn error(&self, message: impl Display) -> Error {
        Error(format!("line {}: {message}", self.line))
    }

    fn parse<T: FromStr>(&mut self, wanted: &str) -> Result<T> {
        let length = self.find_token(wanted)?;
        let value = parse(&self.unread()[..length]).ok_or_else(|| self.unexpected(wanted, length));
        self.start += length;
        value
    }

    fn rows(
        &mut self,
        height: usize,
        width: usize,
        alphabet: &str,
        allows: impl Fn(u8) -> bool,
    ) -> Result<Grid> {
        // The sizes may be a lie, so memory grows only with the rows that really come.
        let claimed = height.saturating_mul(width.saturating_add(1));
        let mut text = Vec::with_capacity(claimed.min(BUFFER_SIZE));
        for row in 1..=height {
            self.skip_separator()?;
            // No early exit from the fold: that lets the compiler vectorise it.
            let unread = self.unread();
            let whole = unread.get(width).is_some_and(u8::is_ascii_whitespace)
                && unread[..width].iter().fold(true, |ok, &c| ok & allows(c));
            if !whole {
                let wanted = format!("row {row} of {height}, {width} wide");
                self.inspect_row(width, &wanted, alphabet, &allows)?;
            }
            text.extend_from_slice(&self.unread()[..width]);
            text.push(b'\n');
            self.start += width;
            self.end_line()?;
        }
        Ok(Grid::from_text(width, text))
    }

    /// Buffers a row that has not fully arrived, or says what is wrong with it.
    fn inspect_row(
        &mut self,
        width: usize,
        wanted: &str,
        alphabet: &str,
        allows: &dyn Fn(u8) -> bool,
    ) -> Result {
        let length = self.token_length()?;
        let row = &self.unread()[..length];
        if let Some(column) = row.iter().position(|&cell| !allows(cell)) {
            let found = quote(&row[column..], 1);
            let (line, column) = (self.line, column + 1);
            return Err(Error(format!(
                "line {line}, column {column}: expected one of `{alphabet}`, found {found}"
            )));
        }
        if length != width {
            return Err(self.unexpected(wanted, length));
        }
        Ok(())
    }

    /// Moves to the next token and returns its length.
    fn find_token(&mut self, wanted: &str) -> Result<usize> {
        self.skip_separator()?;
        match self.token_length()? {
            0 => Err(self.unexpected(wanted, 0)),
            length => Ok(length),
        }
    }

    fn token_length(&mut self) -> Result<usize> {
        let mut length = 0;
        while matches!(self.peek(length)?, Some(byte) if !byte.is_ascii_whitespace()) {
            length += 1;
        }
        Ok(length)
    }

    fn skip_separator(&mut self) -> Result {
        let at_line_start = std::mem::take(&mut self.at_line_start);
        if at_line_start && self.line == 1 && self.peek(0)? == Some(BYTE_ORDER_MARK[0]) {
            self.peek(2)?;
            if self.unread().starts_with(BYTE_ORDER_MARK) {
                self.start += BYTE_ORDER_MARK.len();
            }
        }
        if !self.strict {
            return self.skip(|byte| byte.is_ascii_whitespace());
        }
        if !at_line_start && self.peek(0)? == Some(b' ') {
            self.start += 1;
        }
        Ok(())
    }

    fn skip(&mut self, skips: impl Fn(u8) -> bool) -> Result {
        while let Some(byte) = self.peek(0)?.filter(|&byte| skips(byte)) {
            self.line += usize::from(byte == b'\n');
            self.start += 1;
        }
        Ok(())
    }

    fn unread(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    #[inline]
    fn peek(&mut self, ahead: usize) -> Result<Option<u8>> {
        while self.start + ahead >= self.end {
            if !self.read_more()? {
                return Ok(None);
            }
        }
        Ok(Some(self.buffer[self.start + ahead]))
    }

    fn read_more(&mut self) -> Result<bool> {
        self.buffer.copy_within(self.start..self.end, 0);
        self.end -= std::mem::take(&mut self.start);
        if self.end == self.buffer.len() {
            self.buffer.resize(2 * self.end, 0);
        }
        match self.source.read(&mut self.buffer[self.end..]) {
            Ok(count) => {
                self.end += count;
                Ok(count > 0)
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => Ok(true),
            Err(error) => Err(self.error(error)),
        }
    }

    fn refuse_token(&mut self, wanted: &str) -> Result {
        let length = self.token_length()?;
        Err(self.unexpected(wanted, length))
    }

    fn unexpected(&self, wanted: &str, length: usize) -> Error {
        let found = match self.unread().first() {
            _ if length > 0 => quote(&self.unread()[..length], 24),
            None => "the end of the input".to_string(),
            Some(b'\r' | b'\n') => "the end of the line".to_string(),
            Some(_) => "a stray space or tab".to_string(),
        };
        self.error(format!("expected {wanted}, found {found}"))
    }
}

fn parse<T: FromStr>(token: &[u8]) -> Option<T> {
    std::str::from_utf8(token).ok()?.parse().ok()
}

fn quote(token: &[u8], most: usize) -> String {
    let text = String::from_utf8_lossy(token);
    let shown: String = text.chars().take(most).collect();
    if most > 1 && shown.len() < text.len() {
        return format!("`{}…` ({} long)", shown.escape_debug(), token.len());
    }
    format!("`{}`", shown.escape_debug())
}
