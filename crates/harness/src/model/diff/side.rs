//! One output's excerpt, as numbered lines.

use crate::model::check::{Check, Excerpt, Place, is_space};

/// Lines past this many are not counted.
const MOST_LINES: usize = 12_000;

pub struct Side<'a> {
    excerpt: &'a Excerpt,
    first: usize,
    /// Without whatever the check ignores at their ends. A literal check keeps the newline.
    lines: Vec<&'a [u8]>,
    /// Whether these lines go on to the end of the output.
    pub complete: bool,
}

impl<'a> Side<'a> {
    pub fn new(excerpt: &'a Excerpt, check: &Check) -> Side<'a> {
        let mut all = excerpt.bytes.split_inclusive(|&byte| byte == b'\n');
        let mut first = excerpt.origin.line;
        if excerpt.origin.column > 1 && first < excerpt.place.line {
            all.next();
            first += 1;
        }
        let trim = |line: &'a [u8]| match check {
            Check::Strict => {
                line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line)
            }
            _ if check.is_literal() => line,
            _ => trim_end(line),
        };
        let mut lines: Vec<&[u8]> = all.by_ref().take(MOST_LINES).map(trim).collect();
        let complete = excerpt.reaches_end && all.next().is_none();
        if !complete && first + lines.len() > excerpt.place.line + 1 {
            lines.pop();
        }
        while complete
            && *check != Check::Strict
            && lines.last().is_some_and(|line| line.is_empty())
        {
            lines.pop();
        }
        Side { excerpt, first, lines, complete }
    }

    pub fn fault(&self) -> Place {
        self.excerpt.place
    }

    pub fn line(&self, number: usize) -> Option<&'a [u8]> {
        self.lines.get(number.checked_sub(self.first)?).copied()
    }

    pub fn lines_from(&self, number: usize) -> &[&'a [u8]] {
        self.lines.get(number.saturating_sub(self.first)..).unwrap_or_default()
    }

    /// The number of the first line at hand.
    pub fn start(&self) -> usize {
        self.first
    }

    /// The number after that of the last line at hand.
    pub fn end(&self) -> usize {
        self.first + self.lines.len()
    }

    /// How many columns of this line lie before the excerpt.
    pub fn columns_lost(&self, number: usize) -> usize {
        if number == self.excerpt.origin.line { self.excerpt.origin.column - 1 } else { 0 }
    }

    /// Whether tokens can be paired line by line.
    pub fn is_laid_out_like(&self, other: &Side) -> bool {
        let number = self.fault().line;
        let count = |side: &Side| side.line(number).map(|line| words(line).count());
        number == other.fault().line
            && self.columns_lost(number) + other.columns_lost(number) == 0
            && count(self) == count(other)
            && (self.end() == other.end() || !self.complete && !other.complete)
    }

    /// What stands at the fault, less any blanks that the check would have forgiven.
    pub fn after_fault(&self, check: &Check) -> &'a [u8] {
        let rest = &self.excerpt.bytes[self.excerpt.fault..];
        match rest.iter().position(|&byte| byte == b'\n' || !is_space(byte)) {
            _ if check.sees_blanks() => rest,
            Some(end) if rest[end] == b'\n' => &rest[end..],
            Some(_) => rest,
            None => &[],
        }
    }

    pub fn token_at_fault(&self) -> &'a [u8] {
        self.tokens_from_fault().next().map_or(&[], |(_, token)| token)
    }

    /// The token at the fault and those after it, each with the number of its line.
    pub fn tokens_from_fault(&self) -> impl Iterator<Item = (usize, &'a [u8])> + use<'a> {
        let Excerpt { bytes, fault, place, .. } = self.excerpt;
        let start =
            bytes[..*fault].iter().rposition(|&byte| is_space(byte)).map_or(0, |space| space + 1);
        let lines = bytes[start..].split(|&byte| byte == b'\n').zip(place.line..);
        lines.flat_map(|(line, number)| words(line).map(move |word| (number, word)))
    }
}

pub fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_space(byte)).filter(|word| !word.is_empty())
}

fn trim_end(line: &[u8]) -> &[u8] {
    &line[..line.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1)]
}
